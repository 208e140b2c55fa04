"""Asking the entailment models about pairs of texts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.models.judge import (
    CAREFUL_JUDGES,
    DEFAULT_JUDGES,
    Spans,
    load_adapted_judge,
    load_judge,
)

LAYER = 10
"""Of the 12 of each default judge. Its states still say which words lack support, whereas the last
ones say little more than the labels do."""


class Question(NamedTuple):
    premise: str
    hypothesis: str
    lang: str
    spans: Spans | None = None
    """The parts of the hypothesis whose states are wanted."""

    def reversed(self) -> "Question":
        return Question(self.hypothesis, self.premise, self.lang)


class Answer(NamedTuple):
    """A judge's probabilities."""

    entailment: float
    contradiction: float | None
    """None from a judge with two labels."""
    states: NDArray[np.float32] | None = None
    """For each span and for the whole. Only the default judges give them."""


class OneWayAnswer(NamedTuple):
    """What a judge says of a statement, given evidence that may say much more."""

    entailment: float
    contradiction: float | None
    """None from a judge with two labels."""
    doubts: NDArray[np.float64] | None
    """The log odds that each word lacks support. Only the default judges give them."""


ENTAILED = Answer(1.0, 0.0)


@dataclass(frozen=True)
class Judges:
    """A choice of judges. Each is loaded when a pair first needs it."""

    name: str | None = None
    """The one judge to use. None stands for the defaults of each pair's language."""
    precision: str | None = None
    threads: int | None = None
    device: str | None = None

    def ask(self, questions: Sequence[Question], careful: bool = False) -> dict[Question, Answer]:
        """The answer to each question that the judge can read whole. No text is ever cut."""
        answers, by_judge = {}, defaultdict(list)
        for question in dict.fromkeys(questions):
            if question.premise == question.hypothesis:
                answers[question] = ENTAILED
            else:
                defaults = CAREFUL_JUDGES if careful else DEFAULT_JUDGES
                by_judge[self.name or defaults[question.lang]].append(question)
        for name, asked in by_judge.items():
            answers |= self._read(name, asked)
        return answers

    def ask_one_way(
        self, premises: Iterable[str], statement: str, lang: str, words: Spans
    ) -> OneWayAnswer | None:
        """The answer on the first of the premises that the judge can read whole, if any."""
        if self.name:
            judge = load_judge(self.name, self.precision, self.device)
        else:
            judge = load_adapted_judge(lang)
        for premise in premises:
            if judge.can_read([(premise, statement)])[0]:
                layer = None if self.name else LAYER
                ((chances, states),) = judge.read(
                    [(premise, statement, words)], self.threads, layer
                )
                return OneWayAnswer(
                    float(chances[0]),
                    float(chances[2]) if judge.tells_contradiction else None,
                    None if states is None else judge.doubts(states[:-1]),
                )
        return None

    def _read(self, name: str, questions: list[Question]) -> dict[Question, Answer]:
        judge = load_judge(name, self.precision, self.device)
        fitting = list(compress(questions, judge.can_read([q[:2] for q in questions])))
        layer = LAYER if not self.name and any(q.spans is not None for q in fitting) else None
        pairs = [(q.premise, q.hypothesis, q.spans or ()) for q in fitting]
        answers = {}
        for question, reading in zip(fitting, judge.read(pairs, self.threads, layer), strict=True):
            entailment, _, contradiction = reading.probabilities.tolist()
            told = contradiction if judge.tells_contradiction else None
            answers[question] = Answer(entailment, told, reading.states)
        return answers
