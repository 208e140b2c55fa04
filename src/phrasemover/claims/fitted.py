"""The fitted weights of the comparison. scripts/fit_comparison.py writes data/comparison.json."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from math import exp, log, prod
from typing import NamedTuple

Features = dict[str, float]
Weights = Mapping[str, float]

_SUREST = 1e-3
"""A judge's probabilities say no more beyond this distance from 0 and 1."""


class Stage(NamedTuple):
    """The weights for one amount of evidence."""

    edit: Weights
    """Of the log odds that an edit changes the claim."""
    rewritten: Weights
    """What is added to those, in proportion to how much of the sentence is rewritten."""
    adds: Weights
    opposite: Weights
    """Of the log odds of these relations against "different". "drops" is "adds" backwards."""
    sure: tuple[float, float]
    """Outside these chances of a change, no further stage is asked."""

    def is_sure(self, change: float) -> bool:
        return not self.sure[0] < change < self.sure[1]

    def chance(self, features: Features, rewritten: float) -> float:
        """The chance that an edit changes the claim."""
        return logistic(score(self.edit, features) + rewritten * score(self.rewritten, features))


class Model(NamedTuple):
    words: Stage
    """From the words alone. This is all that there is without a judge."""
    judged: Stage
    """With the default judge's reading of the sentences."""
    careful: Stage
    """With the larger judge's reading of each edit too."""


@cache
def fitted_model() -> Model:
    stored = json.loads((files("phrasemover") / "data" / "comparison.json").read_text("utf-8"))
    return Model(*(Stage(**stored[name]) for name in Model._fields))


def score(weights: Weights, features: Features) -> float:
    """The weighted sum, with the weight "bias" added."""
    terms = (weights.get(name, 0.0) * value for name, value in features.items() if value)
    return weights.get("bias", 0.0) + sum(terms)


def logistic(log_odds: float) -> float:
    return 1.0 / (1.0 + exp(-max(log_odds, -50.0)))


def log_odds(probability: float) -> float:
    return log((probability + _SUREST) / (1.0 - probability + _SUREST))


def any_of(chances: Iterable[float]) -> float:
    """The chance that at least one edit changes the claim, so that no edit can hide another."""
    return 1.0 - prod(1.0 - chance for chance in chances)
