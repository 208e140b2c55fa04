"""What the comparison of two texts found."""

from dataclasses import dataclass
from typing import Literal

from phrasemover.results.units import Edit

Relation = Literal["same", "adds", "drops", "opposite", "different"]
""""adds" means that the second text says more than the first, and "drops" that it says less."""
MIRRORED: dict[Relation, Relation] = {"adds": "drops", "drops": "adds"}
"""The relations that become another when the texts are exchanged."""
Detail = Literal["sameness", "relation", "edits"]
"""What a caller needs, from the quickest to find: whether the relation is "same"; which relation
it is; or also each edit's own part in a change, for which the judge reads each edit alone."""


@dataclass(frozen=True)
class Comparison:
    relation: Relation
    change: float
    """The chance that the claim changed, from 0 to 1."""
    edits: tuple[Edit, ...] = ()
    """The largest share first."""
    overlap: float = 0.0
    """The share of their wording that the two texts have in common."""
    entailment: tuple[float, float] | None = None
    """The judge's probability from the first text to the second, and back, if it read them."""
    contradiction: float = 0.0
    """The judge's probability, in the direction where it is greater."""
    gap: float | None = None
    """How far apart people would rate the texts, from 0 to 1, from a default judge."""
    is_rough: bool = False
    """Whether an idiom was read as its gloss, which is seldom the word that a writer would use."""


UNRELATED = Comparison("different", 1.0)
"""Of texts that are too far apart to be worth comparing."""
