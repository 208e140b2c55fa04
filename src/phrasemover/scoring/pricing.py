"""What the comparison of a pair adds to its distance under `claim`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.claims.pairs import SAME_FRAME
from phrasemover.methods.grading import Grading
from phrasemover.results.comparison import Comparison, Relation
from phrasemover.transport.clouds import Floats

SIMILARITIES: dict[Relation, tuple[float, float]] = {
    "same": (0.75, 1.0),
    "adds": (0.0, 0.95),
    "drops": (0.0, 0.95),
    "different": (0.0, 0.9),
    "opposite": (0.0, 0.75),
}
"""The range of each relation, so that the relation and the similarity never contradict."""
_KNEE = 16
"""How sharply a distance bends at the ceiling of its relation."""
_UNLIKELY, _NEGLIGIBLE = 1e-3, 3e-4
"""The probabilities of entailment and of contradiction below which nothing more is told."""
_NEAR_COPY = (0.87, 0.95)
"""The overlap of wording at which a pair begins to count as a near copy, and counts in full."""
_FEW_WORDS = (0.8, 0.87)
"""The overlap that a bare "not" leaves to a text of four words, and to one of seven."""
_ROUGH_READING = 0.5
"""How much the doubts count where an idiom was read as its gloss."""
_CONCAVITY = 3
"""A slight chance of contradiction already sets a changed claim apart from a paraphrase, whereas
people rate a certain contradiction as hardly further than that."""


class Judged(NamedTuple):
    """Pairs with all that their price depends on, so that fitting can try many gradings."""

    stage_one: Floats
    doubts: Floats
    ranges: Floats
    """The least and the greatest similarity of each pair's relation."""
    is_alike: NDArray[np.bool_]
    """Short texts can be far apart for one word, so those of much the same wording count fully."""

    @classmethod
    def of(cls, stage_one: Floats, found: Sequence[Comparison]) -> "Judged":
        ranges = np.reshape([SIMILARITIES[own.relation] for own in found], (-1, 2))
        is_alike = np.array([own.overlap >= SAME_FRAME for own in found], bool)
        return cls(stage_one, doubts(found), ranges, is_alike)

    def distances(self, grading: Grading) -> Floats:
        """The whole distances. Pairs that share a ceiling keep their order under it."""
        with np.errstate(divide="ignore"):
            furthest, nearest = grading.judged_distance(self.ranges.T)
        trust = np.maximum(np.interp(self.stage_one, grading.fading, [1.0, 0.0]), self.is_alike)
        price = trust * (self.doubts @ grading.weights) + (1.0 - trust) * grading.unrelated
        distances = np.minimum(self.stage_one + price, furthest)
        bent = (distances**_KNEE + nearest**_KNEE) ** (1 / _KNEE)
        return np.asarray(np.where(nearest > 0, bent, distances))


def added_distances(grading: Grading, stage_one: Floats, found: Sequence[Comparison]) -> Floats:
    """The fitted price of each comparison, moved into the range of its relation."""
    return Judged.of(stage_one, found).distances(grading) - stage_one


def doubts(found: Sequence[Comparison]) -> Floats:
    """Five values from 0 to 1 for each pair.

    They say that one direction is not entailed; how far apart people would rate the texts, or
    failing that, that neither is entailed; that one is contradicted; how likely the claim changed;
    and that a near copy changed, whose few edits were meant to matter.
    """
    forward, backward, contradiction = np.reshape([_reading(own) for own in found], (-1, 3)).T
    lacking = _surprise(np.array([forward, backward]), _UNLIKELY)
    opposed = 1.0 - _surprise(contradiction, _NEGLIGIBLE) ** _CONCAVITY
    change = np.array([own.change for own in found])
    near_copy = np.array([_near_copy(own) for own in found])
    gaps = np.array([own.gap for own in found], float)
    gaps = np.where(np.isnan(gaps), lacking.min(axis=0), gaps)
    columns = lacking.max(axis=0), gaps, opposed, change, change * near_copy
    factors = [[_ROUGH_READING if own.is_rough else 1.0] for own in found]
    return np.asarray(np.column_stack(columns).clip(0) * np.reshape(factors, (-1, 1)))


def _near_copy(comparison: Comparison) -> float:
    """From 0 to 1. A text of a few words is one despite its low overlap, if it is only negated."""
    edits = [(edit.reason, edit.kind) for edit in comparison.edits]
    is_negated = edits in ([("negation", "insertion")], [("negation", "deletion")])
    short = np.interp(comparison.overlap, _FEW_WORDS, [1.0, 0.0]) if is_negated else 0.0
    return float(max(short, np.interp(comparison.overlap, _NEAR_COPY, [0.0, 1.0])))


def _reading(comparison: Comparison) -> tuple[float, float, float]:
    """The entailment both ways and the contradiction. Without a judge, the relation gives them."""
    if comparison.entailment:
        return *comparison.entailment, comparison.contradiction
    relation = comparison.relation
    return relation in ("same", "drops"), relation in ("same", "adds"), relation == "opposite"


def _surprise(probability: Floats, least: float) -> Floats:
    """On a logarithmic scale from 0, for what is certain, to 1."""
    return np.asarray(np.log(probability + least * (1.0 - probability)) / np.log(least))
