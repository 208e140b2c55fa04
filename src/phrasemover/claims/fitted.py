"""The fitted weights of the comparison. scripts/fit_comparison.py writes data/comparison.json."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from math import exp, log, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
    probes: Mapping[str, NDArray[np.float64]]
    """Weights that turn a judge's states into more log odds, with a constant last. Their names
    are a language and "edit", "whole", "opposite" or "gap"."""
    sure: tuple[float, float]
    """Outside these chances of a change, no further stage is asked."""

    def is_sure(self, change: float) -> bool:
        return not self.sure[0] < change < self.sure[1]

    def odds(self, features: Features, rewritten: float) -> float:
        """The log odds that an edit changes the claim, before the judge's states are read."""
        return score(self.edit, features) + rewritten * score(self.rewritten, features)

    def probe(self, name: str, state: NDArray[np.float32] | None) -> float:
        """What a state adds to the log odds. Zeros stand for words that the judge did not see."""
        weights = self.probes.get(name)
        if weights is None or state is None or not state.any():
            return 0.0
        return float(state @ weights[:-1] + weights[-1])


class Model(NamedTuple):
    words: Stage
    """From the words alone. This is all that there is without a judge."""
    judged: Stage
    """With the probabilities of any judge."""
    probed: Stage
    """With the default judge's probabilities and its states."""
    adapted: Stage
    """With those of the adapted judge too."""


@cache
def fitted_model() -> Model:
    stored = json.loads((files("phrasemover") / "data" / "comparison.json").read_text("utf-8"))
    for stage in stored.values():
        stage["probes"] = {name: np.array(own) for name, own in stage["probes"].items()}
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
