"""How `claim` prices the judge's verdict, and how its distance becomes a similarity."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from phrasemover.transport.clouds import Floats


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
        if len(values) != 11 or not ((values >= 0) & (values < 1e6)).all() or min(positive) <= 0:
            raise ValueError("the weights for the judge are not usable")

    def trust(self, stage_one: Floats) -> Floats:
        """How much the verdict counts, from 1 down to 0. It is 0 for a pair with no distance."""
        return np.nan_to_num(np.interp(stage_one, self.fading, [1.0, 0.0]))

    def costs(self, stage_one: Floats, doubt: Floats) -> Floats:
        trust = self.trust(stage_one)
        return np.asarray(trust * (doubt @ self.weights) + (1.0 - trust) * self.unrelated)

    def similarity(self, distances: Any, judged: bool) -> Any:
        scale, power = self.judged_curve if judged else self.curve
        return np.exp(-((np.asarray(distances) / scale) ** power))


def doubts(entailment: Floats, contradiction: Floats) -> Floats:
    """From the probabilities of both directions, a row of four for each pair.

    They say that one direction is not entailed, that neither is, that one direction is
    contradicted, and that both are.
    """
    lacking = 1.0 - entailment
    return np.column_stack(
        [lacking.max(1), lacking.min(1), contradiction.max(1), contradiction.min(1)]
    )
