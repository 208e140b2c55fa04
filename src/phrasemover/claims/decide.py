"""Deciding the relation of each pair, with no more evidence than it needs.

The words settle the plain pairs, the default judge reads the rest, and the adapted judge reads
those that are still in doubt. A pair is the same only if its edits are likelier harmless than not.
"""

from collections.abc import Sequence
from dataclasses import replace

from phrasemover.claims.case import Case
from phrasemover.claims.fitted import Stage, fitted_model, logistic
from phrasemover.claims.judging import Judges
from phrasemover.claims.pairs import Pair
from phrasemover.claims.reasons import explained_edits
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.results.comparison import MIRRORED, Comparison, Detail, Relation

_FEW_EDITS = 3
"""More make a rewrite, on which the adapted judge is slow and adds nothing."""
_PLAINLY_CHANGED, _REWRITE, _NOT_ENTAILED = 0.9, 0.6, 0.05
"""The chance of a change, the overlap and the entailment at which one reading is enough."""
_MOST_TRIED = 12
"""Of the edits of one pair. Each trial takes two readings."""
_LEAST_DENIAL = 0.1
"""What a change counts for, beside a certain denial, if the judge finds it entailed."""


def decide(
    pairs: Sequence[Pair],
    lexicon: Lexicon | None,
    judges: Judges | None,
    detail: Detail = "relation",
) -> list[Comparison]:
    """Compare pairs of sentences. Exchanging the texts of a pair mirrors its result."""
    model = fitted_model()
    cases = [Case(pair.mirrored() if pair.old > pair.new else pair, lexicon) for pair in pairs]
    for case in cases:
        case.weigh(model.words)
    if judges:
        doubtful = [case for case in cases if not model.words.is_sure(case.change)]
        changed = [case for case in cases if case.change >= model.words.sure[1]]
        hear(doubtful if detail == "sameness" else doubtful + changed, judges)
        for case in doubtful:
            case.weigh(_stage(case))
        doubtful = [case for case in doubtful if not model.probed.is_sure(case.change)]
        doubtful = [case for case in doubtful if len(case.findings) <= _FEW_EDITS]
        for case in hear_adapted(doubtful, judges):
            case.weigh(model.adapted)
    return [
        _comparison(
            case,
            pair.old > pair.new,
            _tried_alone(case, lexicon, judges) if detail == "edits" and judges else None,
        )
        for case, pair in zip(cases, pairs, strict=True)
    ]


def hear(cases: Sequence[Case], judges: Judges) -> None:
    """Have the default judge read each pair both ways, in parts if it is too long.

    One way is enough for a rewrite that the words show to be changed, if its longer text does
    not entail the shorter: then the shorter hardly ever entails the longer.
    """
    rewrites = {
        case: max(case.whole_questions(), key=lambda question: len(question.premise))
        for case in cases
        if case.change >= _PLAINLY_CHANGED and case.pair.overlap < _REWRITE
    }
    answers = judges.ask(list(rewrites.values()))
    for case, question in rewrites.items():
        if question in answers and answers[question].entailment < _NOT_ENTAILED:
            case.hear([question, question], answers)
    for questions_of in (Case.whole_questions, Case.questions_in_parts):
        asked = [(case, questions_of(case)) for case in cases if not case.answers]
        answers |= judges.ask([q for _, questions in asked for q in questions if q not in answers])
        for case, questions in asked:
            case.hear(questions, answers)


def hear_adapted(cases: Sequence[Case], judges: Judges) -> list[Case]:
    """Have the adapted judge read the pairs, and give those that it could read.

    A judge that the user chose stands alone.
    """
    asked = [(case, case.whole_questions()) for case in cases if case.states is not None]
    answers = judges.ask([question for _, own in asked for question in own], adapted=True)
    return [case for case, questions in asked if case.hear(questions, answers, adapted=True)]


def _stage(case: Case) -> Stage:
    """The weights for as much as the first judge has told."""
    model = fitted_model()
    if not case.answers:
        return model.words
    return model.judged if case.answers[0].states is None else model.probed


def _kind_of_change(case: Case) -> Relation:
    """The judge helps to name a change only if it tells a contradiction from a difference."""
    has_two_labels = case.answers and case.answers[0].contradiction is None
    return case.kind_of_change(fitted_model().words if has_two_labels else _stage(case))


def _tried_alone(
    case: Case, lexicon: Lexicon | None, judges: Judges
) -> list[tuple[float, float]] | None:
    """Each edit's weight and importance, from a reading of the pair with the others made alike."""
    pair = case.pair
    if case.change < 0.5 or not 1 < len(pair.edits) <= _MOST_TRIED:
        return None
    others = ([other for other in pair.edits if other != edit] for edit in pair.edits)
    trials = [Case(replace(pair, harmless=(*pair.harmless, *rest)), lexicon) for rest in others]
    hear(trials, judges)
    found = []
    for trial in trials:
        trial.weigh(_stage(trial))
        denial = 1.0 - min((answer.entailment for answer in trial.answers or ()), default=0.0)
        found.append((trial.change, trial.change * (_LEAST_DENIAL + denial)))
    return found


def _read_together(case: Case) -> list[tuple[float, float]]:
    """A judge's doubt about a whole sentence is charged to the likeliest of its edits alone."""
    by_words = case.chances_under(fitted_model().words)
    heaviest = max(case.chances, default=0.0)
    both = zip(case.chances, by_words, strict=True)
    weights = (chance if chance == heaviest else min(chance, plain) for chance, plain in both)
    return [(weight, weight) for weight in weights]


def _comparison(
    case: Case, is_mirrored: bool, tried: list[tuple[float, float]] | None
) -> Comparison:
    relation: Relation = _kind_of_change(case) if case.change >= 0.5 else "same"
    findings, pair, answers = case.findings, case.pair, case.answers
    if is_mirrored:
        relation, pair = MIRRORED.get(relation, relation), pair.mirrored()
        findings, answers = [f.mirrored() for f in findings], answers and answers[::-1]
    edits = explained_edits(pair, findings, tried or _read_together(case))
    found = Comparison(relation, case.change, edits, pair.overlap)
    if not answers:
        return found
    entailment = answers[0].entailment, answers[1].entailment
    contradiction = max(answer.contradiction or 0.0 for answer in answers)
    return replace(found, entailment=entailment, contradiction=contradiction, gap=_gap(case))


def _gap(case: Case) -> float | None:
    stage, name = _stage(case), f"{case.pair.lang}, gap"
    return logistic(stage.probe(name, case.summary)) if name in stage.probes else None
