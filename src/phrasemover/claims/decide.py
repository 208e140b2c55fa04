"""Deciding the relation of each pair, with no more evidence than it needs.

The words settle the plain pairs, the default judge reads the rest, and the larger judge reads
those that are still in doubt. A pair is the same only if its edits are likelier harmless than not.
"""

from collections.abc import Sequence
from dataclasses import replace

from phrasemover.claims.case import Case
from phrasemover.claims.fitted import Stage, fitted_model
from phrasemover.claims.judging import Judges
from phrasemover.claims.pairs import Pair
from phrasemover.claims.reasons import explained_edits
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.results.comparison import MIRRORED, Comparison, Relation


def decide(
    pairs: Sequence[Pair], lexicon: Lexicon | None, judges: Judges | None, name_changes: bool = True
) -> list[Comparison]:
    """Compare pairs of sentences. Exchanging the texts of a pair mirrors its result.

    Without `name_changes`, no judge reads a pair only to tell which kind of change it has.
    """
    model = fitted_model()
    cases = [Case(pair.mirrored() if pair.old > pair.new else pair, lexicon) for pair in pairs]
    for case in cases:
        case.weigh(model.words)
    if judges:
        doubtful = [case for case in cases if not model.words.is_sure(case.change)]
        unnamed = [case for case in cases if name_changes and case.change >= model.words.sure[1]]
        hear(doubtful + unnamed, judges)
        for case in doubtful:
            case.weigh(_stage(case))
        doubtful = [case for case in doubtful if not model.adapted.is_sure(case.change)]
        for case in hear_carefully(doubtful, judges):
            case.weigh(model.careful)
    return [_comparison(case, pair.old > pair.new) for case, pair in zip(cases, pairs, strict=True)]


def hear(cases: Sequence[Case], judges: Judges) -> None:
    """Have the default judge read each pair both ways, in parts if it is too long."""
    for questions_of in (Case.whole_questions, Case.questions_in_parts):
        asked = [(case, questions_of(case)) for case in cases if not case.answers]
        answers = judges.ask([question for _, questions in asked for question in questions])
        for case, questions in asked:
            case.hear(questions, answers)


def hear_carefully(cases: Sequence[Case], judges: Judges) -> list[Case]:
    """Have the larger judge read the pairs that it is for, and give those that it could read.

    Only English has a larger judge, and a judge that the user chose stands alone.
    """
    asked = [
        (case, case.whole_questions())
        for case in cases
        if case.pair.lang == "en" and case.states is not None
    ]
    answers = judges.ask([question for _, own in asked for question in own], careful=True)
    return [case for case, questions in asked if case.hear(questions, answers, careful=True)]


def _stage(case: Case) -> Stage:
    """The weights for as much as the first judge has told."""
    model = fitted_model()
    if not case.answers:
        return model.words
    return model.judged if case.answers[0].states is None else model.adapted


def _kind_of_change(case: Case) -> Relation:
    """The judge helps to name a change only if it tells a contradiction from a difference."""
    has_two_labels = case.answers and case.answers[0].contradiction is None
    return case.kind_of_change(fitted_model().words if has_two_labels else _stage(case))


def _weights(case: Case) -> list[float]:
    """A judge's doubt about a whole sentence is charged to the likeliest of its edits alone."""
    by_words = case.chances_under(fitted_model().words)
    heaviest = max(case.chances, default=0.0)
    both = zip(case.chances, by_words, strict=True)
    return [chance if chance == heaviest else min(chance, plain) for chance, plain in both]


def _comparison(case: Case, is_mirrored: bool) -> Comparison:
    relation: Relation = _kind_of_change(case) if case.change >= 0.5 else "same"
    findings, pair, answers = case.findings, case.pair, case.answers
    if is_mirrored:
        relation, pair = MIRRORED.get(relation, relation), pair.mirrored()
        findings, answers = [f.mirrored() for f in findings], answers and answers[::-1]
    edits = explained_edits(pair, findings, _weights(case))
    found = Comparison(relation, case.change, edits, pair.overlap)
    if not answers:
        return found
    entailment = answers[0].entailment, answers[1].entailment
    contradiction = max(answer.contradiction or 0.0 for answer in answers)
    return replace(found, entailment=entailment, contradiction=contradiction)
