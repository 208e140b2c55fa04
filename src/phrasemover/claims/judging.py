"""Asking the entailment models about pairs of texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from phrasemover.models.judge import CAREFUL_JUDGES, DEFAULT_JUDGES, load_judge


class Question(NamedTuple):
    premise: str
    hypothesis: str
    lang: str

    def reversed(self) -> "Question":
        return Question(self.hypothesis, self.premise, self.lang)


class Answer(NamedTuple):
    """A judge's probabilities."""

    entailment: float
    contradiction: float | None
    """None from a judge with two labels."""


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

    def _read(self, name: str, questions: list[Question]) -> dict[Question, Answer]:
        judge = load_judge(name, self.precision, self.device)
        fitting = [q for q in questions if judge.fits(q.premise, q.hypothesis)]
        premises, hypotheses = [q.premise for q in fitting], [q.hypothesis for q in fitting]
        rows = judge.probabilities(premises, hypotheses, self.threads).tolist()
        return {
            question: Answer(entailment, contradiction if judge.tells_contradiction else None)
            for question, (entailment, _, contradiction) in zip(fitting, rows, strict=True)
        }
