"""One pair of sentences, with the evidence gathered on it so far."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from phrasemover.claims.evidence import Evidence
from phrasemover.claims.findings import find
from phrasemover.claims.fitted import Features, Stage, any_of, log_odds, logistic, score
from phrasemover.claims.judging import Answer, Question
from phrasemover.claims.pairs import Pair
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.results.comparison import Relation

_MOST_IN_PARTS = 32
"""Of the edits of a pair too long for the judge. With more, the words alone decide."""


class Case:
    def __init__(self, pair: Pair, lexicon: Lexicon | None, with_lists: bool = True) -> None:
        self.findings = find(pair, lexicon, with_lists)
        if len(self.findings) < len(pair.edits):  # no judge is shown the edits that cancel
            weighed = [finding.edit for finding in self.findings]
            cancelled = (edit for edit in pair.edits if edit not in weighed)
            pair = replace(pair, harmless=(*pair.harmless, *cancelled))
        self.pair = pair
        self.evidence = Evidence(pair, self.findings)
        self.features = [dict(own) for own in (*self.evidence.edits, self.evidence.whole)]
        """The numbers of each edit, and last of the whole pair. The judges' answers are added."""
        self.states: NDArray[np.float32] | None = None
        """Likewise a row for each, with the states of the default judges side by side."""
        self.answers: tuple[Answer, Answer] | None = None
        """The default judge's, from the old text to the new and back."""
        self.chances: list[float] = []
        """For each edit, the chance that it changes the claim."""

    @property
    def change(self) -> float:
        return any_of(self.chances)

    @property
    def probes(self) -> list[str]:
        """The name of the probe for each row of `states`."""
        return [f"{self.pair.lang}, {part}" for part in ["edit"] * len(self.findings) + ["whole"]]

    def weigh(self, stage: Stage) -> None:
        self.chances = self.chances_under(stage)

    def chances_under(self, stage: Stage) -> list[float]:
        states = [None] * len(self.features) if self.states is None else self.states
        rows = zip(self.features, self.evidence.rewritten, self.probes, states, strict=True)
        *chances, whole = (
            logistic(stage.odds(features, rewritten) + stage.probe(probe, state))
            for features, rewritten, probe, state in rows
        )
        chances = [1.0 if f.is_exact else c for f, c in zip(self.findings, chances, strict=True)]
        if chances:  # doubt about the whole is charged to the likeliest edit
            likeliest = chances.index(max(chances))
            chances[likeliest] = any_of([chances[likeliest], whole])
        return chances

    def kind_of_change(self, stage: Stage) -> Relation:
        """The likeliest relation, given that the claim changed."""
        forward, backward = self.directions()
        opposite = (score(stage.opposite, forward) + score(stage.opposite, backward)) / 2
        odds: dict[Relation, float] = {
            "different": 0.0,
            "adds": score(stage.adds, forward),
            "drops": score(stage.adds, backward),
            "opposite": opposite + stage.probe(f"{self.pair.lang}, opposite", self.summary),
        }
        # Only a judge can tell that two subjects are one.
        has_two_subjects = bool(forward.get("subject exchanged")) and not self.answers
        has_two_subjects |= self.pair.is_translation and self.findings[0].is_unmatched
        if has_two_subjects or self._is_matter_of_degree:
            del odds["opposite"]
        return max(odds, key=odds.__getitem__)

    @property
    def _is_matter_of_degree(self) -> bool:
        """Whether the change is a step to one side of a ladder, which judges take for a denial."""
        if any(f.reverses or f.negates or f.conflicts for f in self.findings):
            return False
        return self.findings[self.chances.index(max(self.chances))].regrades

    @property
    def summary(self) -> NDArray[np.float32] | None:
        """The default judge's mean state of the edits, and its state of the whole."""
        states = _mean_states(*self.answers) if self.answers else None
        return None if states is None else np.concatenate([states[:-1].mean(axis=0), states[-1]])

    def directions(self) -> tuple[Features, Features]:
        """The numbers from which the change is named, forwards and backwards."""
        forward, backward = self.evidence.direction(False), self.evidence.direction(True)
        for features, answers in (
            (forward, self.answers),
            (backward, self.answers and self.answers[::-1]),
        ):
            if answers:
                chances = sorted(answer.contradiction or 0.0 for answer in answers)
                features["old entails new"] = log_odds(answers[0].entailment)
                features["new entails old"] = log_odds(answers[1].entailment)
                features["contradiction both ways"] = log_odds(chances[0])
                features["contradiction one way"] = log_odds(chances[1])
                if not features.get("subject exchanged"):
                    features[f"contradiction on one subject, {self.pair.lang}"] = chances[1]
        return forward, backward

    def whole_questions(self) -> list[Question]:
        """The pair both ways, with the places of its edits."""
        old, new = self.pair.excerpts
        ways = (old, new), (new, old)
        return [Question(a.text, b.text, self.pair.lang, b.spans) for a, b in ways]

    def questions_in_parts(self) -> list[Question]:
        """The close-up of each edit, both ways."""
        edits = self.pair.edits if len(self.pair.edits) <= _MOST_IN_PARTS else []
        parts = map(self.pair.close_up, edits)
        return [Question(*way, self.pair.lang) for part in parts for way in (part, part[::-1])]

    def hear(
        self, questions: list[Question], answers: Mapping[Question, Answer], adapted: bool = False
    ) -> bool:
        """Take in a judge's answers, if it gave them all. Of parts, the least entailed counts."""
        if not questions or any(question not in answers for question in questions):
            return False
        ways = ([answers[question] for question in questions[way::2]] for way in (0, 1))
        forward, backward = (min(way, key=lambda answer: answer.entailment) for way in ways)
        states = _mean_states(forward, backward)
        if adapted:
            self.states = np.c_[self.states, states]
        else:
            self.answers, self.states = (forward, backward), states
        self._add_entailment("adapted judge" if adapted else "judge", forward, backward)
        return True

    def _add_entailment(self, judge: str, *answers: Answer) -> None:
        """Each language's judges have their own weights, and others again for qualifiers."""
        lang = "translation" if self.pair.is_translation else self.pair.lang
        lesser, greater = sorted(log_odds(answer.entailment) for answer in answers)

        def numbers(name: str) -> Features:
            return {f"{name}, lesser": lesser, f"{name}, greater": greater}

        for finding, features in zip(self.findings, self.features, strict=False):
            # No entailment can clear a "not" that is the only turn in a pair.
            if not (features.get("negates") and features["only turn"]):
                features |= numbers(
                    f"{judge}, {lang}" + (", qualifier" if finding.qualifies else "")
                )
        if self.evidence.is_unexplained:
            self.features[-1] |= numbers(f"whole: {judge}, {lang}")
            self.features[-1]["whole: denial"] = max(0.0, -lesser)


def _mean_states(forward: Answer, backward: Answer) -> NDArray[np.float32] | None:
    """The mean of both directions. Added or removed words have a state in only one of them."""
    if forward.states is None or backward.states is None:
        return None
    both = np.array([forward.states, backward.states])
    seen = both.any(axis=2, keepdims=True).sum(axis=0, dtype=np.float32)
    return np.asarray(both.sum(axis=0) / seen.clip(1))
