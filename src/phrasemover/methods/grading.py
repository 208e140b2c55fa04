"""How `claim` prices a comparison, and how its distance becomes a similarity."""

from dataclasses import astuple, dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Grading:
    weights: tuple[float, ...]
    """One for each of the doubts in scoring/pricing.py. None is negative."""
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

    def similarity(self, distances: Any, judged: bool) -> Any:
        scale, power = self.judged_curve if judged else self.curve
        return np.exp(-((np.asarray(distances) / scale) ** power))

    def judged_distance(self, similarity: Any) -> Any:
        """The whole distance that has this similarity."""
        scale, power = self.judged_curve
        return scale * (0.0 - np.log(similarity)) ** (1.0 / power)
