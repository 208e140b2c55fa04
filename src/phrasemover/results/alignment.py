"""What moved where, and what it cost."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from phrasemover.results.changes import WordChanges


@dataclass(frozen=True)
class Unit:
    """A word or phrase: `text` is the original text from `start` to `end`.

    A model's special token has its name as text, and an empty span.
    """

    text: str
    start: int
    end: int
    phrase: bool = False
    meaning: str | None = None
    """What the phrase was read as, if not word for word."""


@dataclass(frozen=True)
class Flow:
    """Costs are per unit of mass."""

    source: Unit
    target: Unit
    mass: float
    word_cost: float
    structure_cost: float = 0.0

    @property
    def cost(self) -> float:
        return self.word_cost + self.structure_cost


@dataclass(frozen=True)
class Skipped:
    """A word that the model has no vector for."""

    text: str
    start: int
    end: int
    side: str
    """"source" or "target"."""
    reason: str


@dataclass(frozen=True, eq=False)
class Side:
    """One text of a pair, with its units in order."""

    text: str
    units: tuple[Unit, ...]
    mass: NDArray[np.float64] = field(repr=False)
    directions: NDArray[np.float32] = field(repr=False)
    """Each unit's vector, at unit length."""
    attention: NDArray[np.float64] | None = field(default=None, repr=False)
    """From unit to unit, averaged over the method's heads, if it has any."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """Mass times cost over the flows, plus the terms, adds up to the distance."""

    distance: float
    source: Side
    target: Side
    flows: tuple[Flow, ...]
    terms: dict[str, float]
    """The parts of the distance that belong to no flow, by name."""
    skipped: tuple[Skipped, ...]
    method: str
    signature: str
    lang: str

    @property
    def similarity(self) -> float:
        return float(similarity(self.distance))

    @cached_property
    def plan(self) -> NDArray[np.float64]:
        """The mass moved from each source unit to each target unit."""
        plan = np.zeros((len(self.source.units), len(self.target.units)))
        plan[self.flow_places] = [flow.mass for flow in self.flows]
        return plan

    @cached_property
    def flow_places(self) -> tuple[list[int], list[int]]:
        """The row and the column of each flow in the plan."""
        rows = {unit: row for row, unit in enumerate(self.source.units)}
        columns = {unit: column for column, unit in enumerate(self.target.units)}
        return [rows[f.source] for f in self.flows], [columns[f.target] for f in self.flows]

    @cached_property
    def changes(self) -> "WordChanges":
        """A change score for every word of `.source` and `.target`, skipped ones too."""
        from phrasemover.results.changes import word_changes

        return word_changes(self)

    def to_html(self) -> str:
        """A page that needs no other file."""
        from phrasemover.render.pages.alignment import alignment_page

        return alignment_page(self)

    def _repr_html_(self) -> str:
        from phrasemover.render.pages.templating import framed

        return framed(self.to_html(), "Alignment")


def similarity(distance: Any) -> Any:
    """1 for identical texts, falling towards 0. Takes a number or an array."""
    return 1.0 / (1.0 + distance)
