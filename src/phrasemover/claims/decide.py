"""Deciding the relation of each pair, with no more evidence than it needs.

The words settle the plain pairs, the default judge reads the rest, and the larger judge reads
those that are still in doubt. A pair is the same only if its edits are likelier harmless than not.
"""

from collections.abc import Sequence
from dataclasses import replace

from phrasemover.claims.case import Case
from phrasemover.claims.fitted import fitted_model
from phrasemover.claims.judging import Answer, Judges, Question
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
        doubtful = [case for case in doubtful if case.answers]
        for case in doubtful:
            case.weigh(model.judged)
        doubtful = [c for c in doubtful if not (model.judged.is_sure(c.change) or c.is_denied)]
        answers: dict[Question, Answer] = {}
        for both_ways in (False, True):  # one direction is often enough to show a change
            heard = hear_carefully(doubtful, judges, answers, both_ways)
            for case in heard:
                case.weigh(model.careful)
            doubtful = [case for case in heard if case.change < 0.5]
    return [
        _comparison(case, case.pair is not pair) for case, pair in zip(cases, pairs, strict=True)
    ]


def hear(cases: Sequence[Case], judges: Judges) -> None:
    """Have the default judge read each pair both ways, in parts if it is too long."""
    for questions_of in (Case.whole_questions, Case.questions_in_parts):
        asked = [(case, questions_of(case)) for case in cases if not case.answers]
        answers = judges.ask([question for _, questions in asked for question in questions])
        for case, questions in asked:
            case.hear(questions, answers)


def hear_carefully(
    cases: Sequence[Case], judges: Judges, answers: dict[Question, Answer], both_ways: bool
) -> list[Case]:
    """Have the larger judge read each edit, and give the cases that it could read.

    Only English has a larger judge, and a judge that the user chose stands alone. The new answers
    are added to `answers`.
    """
    cases = [case for case in cases if case.pair.lang == "en" and not judges.name]
    asked = [(case, case.careful_questions()) for case in cases]
    wanted = (q for _, questions in asked for q in questions[:: 1 if both_ways else 2])
    answers |= judges.ask(
        [question for question in wanted if question not in answers], careful=True
    )
    return [case for case, questions in asked if case.hear_carefully(questions, answers)]


def _kind_of_change(case: Case) -> Relation:
    """The judge helps to name a change only if it tells a contradiction from a difference."""
    model = fitted_model()
    is_judged = case.answers and case.answers[0].contradiction is not None
    return case.kind_of_change(model.judged if is_judged else model.words)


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
