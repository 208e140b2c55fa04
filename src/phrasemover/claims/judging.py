"""Asking the entailment models about pairs of texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.models.judge import (
    DEFAULT_JUDGES,
    Judge,
    Marks,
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
    marks: Marks | None = None
    """Only the adapted judges give them."""


ENTAILED = Answer(1.0, 0.0)


@dataclass(frozen=True)
class Judges:
    """A choice of judges. Each is loaded when a pair first needs it."""

    name: str | None = None
    """The one judge to use. None stands for the defaults of each pair's language."""
    precision: str | None = None
    threads: int | None = None
    device: str | None = None

    def ask(self, questions: Sequence[Question], adapted: bool = False) -> dict[Question, Answer]:
        """The answer to each question that the judge can read whole. No text is ever cut.

        With `adapted`, the adapted judge is asked in place of the default one.
        """
        answers, by_language = {}, defaultdict(list)
        for question in dict.fromkeys(questions):
            if question.premise == question.hypothesis:
                answers[question] = ENTAILED
            else:
                by_language[question.lang].append(question)
        for lang, asked in by_language.items():
            answers |= self._read(self._load(lang, adapted), asked)
        return answers

    def _load(self, lang: str, adapted: bool) -> Judge:
        if adapted and not self.name:
            return load_adapted_judge(lang, self.device)
        return load_judge(self.name or DEFAULT_JUDGES[lang], self.precision, self.device)

    def _read(self, judge: Judge, questions: list[Question]) -> dict[Question, Answer]:
        fitting = list(compress(questions, judge.can_read([q[:2] for q in questions])))
        layer = LAYER if not self.name and any(q.spans is not None for q in fitting) else None
        pairs = [(q.premise, q.hypothesis, q.spans or ()) for q in fitting]
        answers = {}
        for question, reading in zip(fitting, judge.read(pairs, self.threads, layer), strict=True):
            entailment, _, contradiction = reading.probabilities.tolist()
            told = contradiction if judge.tells_contradiction else None
            answers[question] = Answer(entailment, told, reading.states, reading.marks)
        return answers
