"""How `claim` prices the judge's verdict, and how its distance becomes a similarity."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from phrasemover.transport.clouds import Floats

_UNLIKELY, _NEGLIGIBLE = 1e-3, 3e-4
"""The probabilities of entailment and of contradiction below which nothing more is told."""
_CONCAVITY = 3
"""A slight chance of contradiction already sets a changed claim apart from a paraphrase, whereas
people rate a certain contradiction as hardly further than that."""
_ROUGH_READING = (0.5, 1.0, 0.5, 0.0, 0.5)
"""An idiom's meaning, put in its place, reads roughly. Such a pair's doubts count for less."""
_CERTAIN = (0.99, 0.999)
"""The entailment at which the judge begins to count as certain of a paraphrase, and is."""
_SAME_SUBJECT = 0.55
_NEAR_COPY = (0.87, 0.95)
"""The overlap of wording at which a pair begins to count as a near copy, and counts in full."""


@dataclass(frozen=True)
class Grading:
    weights: tuple[float, ...]
    """One for each of the `doubts`. None is negative, so the judge only ever adds distance."""
    fading: tuple[float, float]
    """Between these two distances of stage one, the verdict gives way to `unrelated`."""
    unrelated: float
    """What is added for texts that are too far apart to be worth judging."""
    curve: tuple[float, float]
    judged_curve: tuple[float, float]
    """similarity = exp(-(distance / scale) ** power), for stage one alone and with the judge."""

    def __post_init__(self) -> None:
        values = np.hstack(astuple(self)).astype(np.float64)
        positive = (*self.curve, *self.judged_curve, self.fading[1] - self.fading[0])
        if len(values) != 12 or not ((values >= 0) & (values < 1e6)).all() or min(positive) <= 0:
            raise ValueError("the weights for the judge are not usable")

    def trust(self, stage_one: Floats, overlap: Floats) -> Floats:
        """How much the verdict counts, from 1 down to 0. It is 0 for a pair with no distance.

        Short texts can be far apart for one word, so those with much the same wording count fully.
        """
        related = np.where(overlap >= _SAME_SUBJECT, 0.0 * stage_one, stage_one)
        return np.nan_to_num(np.interp(related, self.fading, [1.0, 0.0]))

    def costs(self, trust: Floats, doubt: Floats) -> Floats:
        return np.asarray(trust * (doubt @ self.weights) + (1.0 - trust) * self.unrelated)

    def similarity(self, distances: Any, judged: bool) -> Any:
        scale, power = self.judged_curve if judged else self.curve
        return np.exp(-((np.asarray(distances) / scale) ** power))

    def judged_distance(self, similarity: float) -> float:
        """The whole distance that has this similarity."""
        scale, power = self.judged_curve
        return float(scale * (-np.log(similarity)) ** (1.0 / power))


def doubts(entailment: Floats, contradiction: Floats, overlap: Floats, rough: Any) -> Floats:
    """Five values from 0 to 1 for each pair, from the probabilities of both directions.

    They say that one direction is not entailed; that neither is; that one is contradicted; that a
    near copy is neither, for where only a word or two differ, those were meant to matter; and that
    the judge is short of certain, which is what sets the Japanese judge's paraphrases apart.
    """
    lacking = _surprise(entailment, _UNLIKELY)
    opposed = 1.0 - _surprise(contradiction.max(axis=1), _NEGLIGIBLE) ** _CONCAVITY
    neutral = (1.0 - entailment.min(axis=1)) * (1.0 - contradiction.max(axis=1))
    edited = np.interp(overlap, _NEAR_COPY, [0.0, 1.0]) * neutral
    unsure = np.interp(entailment.min(axis=1), _CERTAIN, [1.0, 0.0])
    columns = lacking.max(axis=1), lacking.min(axis=1), opposed, edited, unsure
    found = np.column_stack(columns).clip(0)
    found[rough] *= _ROUGH_READING
    return found


def _surprise(probability: Floats, least: float) -> Floats:
    """On a logarithmic scale from 0, for what is certain, to 1."""
    return np.asarray(np.log(probability + least * (1.0 - probability)) / np.log(least))
