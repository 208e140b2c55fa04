"""What the comparison of a pair adds to its distance under `claim`."""

from collections.abc import Sequence

import numpy as np

from phrasemover.methods.grading import Grading
from phrasemover.results.comparison import Comparison, Relation
from phrasemover.transport.clouds import Floats

SIMILARITIES: dict[Relation, tuple[float, float]] = {
    "same": (0.75, 1.0),
    "adds": (0.0, 0.9),
    "drops": (0.0, 0.9),
    "different": (0.0, 0.75),
    "opposite": (0.0, 0.6),
}
"""The range of each relation, so that the relation and the similarity never contradict."""
_UNLIKELY, _NEGLIGIBLE = 1e-3, 3e-4
"""The probabilities of entailment and of contradiction below which nothing more is told."""
_CONCAVITY = 3
"""A slight chance of contradiction already sets a changed claim apart from a paraphrase, whereas
people rate a certain contradiction as hardly further than that."""


def added_distances(grading: Grading, stage_one: Floats, found: Sequence[Comparison]) -> Floats:
    """The fitted price of each comparison, moved into the range of its relation."""
    return (
        within_ranges(grading, stage_one, doubts(found), [own.relation for own in found])
        - stage_one
    )


def within_ranges(
    grading: Grading, stage_one: Floats, doubt: Floats, relations: Sequence[Relation]
) -> Floats:
    """The whole distances. Pairs that share a ceiling keep their order under it."""
    floors, ceilings = np.reshape([SIMILARITIES[relation] for relation in relations], (-1, 2)).T
    with np.errstate(divide="ignore"):
        furthest, nearest = grading.judged_distance(floors), grading.judged_distance(ceilings)
    trust = np.interp(stage_one, grading.fading, [1.0, 0.0])
    price = trust * (doubt @ grading.weights) + (1.0 - trust) * grading.unrelated
    distances = np.minimum(stage_one + price, furthest)
    return np.asarray(np.where(nearest > 0, (distances**8 + nearest**8) ** (1 / 8), distances))


def doubts(found: Sequence[Comparison]) -> Floats:
    """Five values from 0 to 1 for each pair.

    They say that one direction is not entailed; that neither is; that one is contradicted; how
    likely the claim changed; and that it changed in a single edit, which was then meant to matter.
    """
    forward, backward, contradiction = np.reshape([_reading(own) for own in found], (-1, 3)).T
    lacking = _surprise(np.array([forward, backward]), _UNLIKELY)
    opposed = 1.0 - _surprise(contradiction, _NEGLIGIBLE) ** _CONCAVITY
    change = np.array([own.change for own in found])
    alone = np.array([own.edits[0].share ** 4 if own.edits else 0.0 for own in found])
    columns = lacking.max(axis=0), lacking.min(axis=0), opposed, change, change * alone
    return np.column_stack(columns).clip(0)


def _reading(comparison: Comparison) -> tuple[float, float, float]:
    """The entailment both ways and the contradiction. Without a judge, the relation gives them."""
    if comparison.entailment:
        return *comparison.entailment, comparison.contradiction
    relation = comparison.relation
    return relation in ("same", "drops"), relation in ("same", "adds"), relation == "opposite"


def _surprise(probability: Floats, least: float) -> Floats:
    """On a logarithmic scale from 0, for what is certain, to 1."""
    return np.asarray(np.log(probability + least * (1.0 - probability)) / np.log(least))
