"""The parts of an alignment: units, flows, links, edits, and how much each word changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

EditKind = Literal["value", "insertion", "deletion", "replacement", "swap"]


@dataclass(frozen=True)
class Span:
    """`text` is the original text from `start` to `end`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Unit(Span):
    """A word or phrase. A model's special token has its name as text, and an empty span."""

    phrase: bool = False
    meaning: str | None = None
    """What the phrase was read as, if not word for word."""


@dataclass(frozen=True)
class Skipped(Span):
    """A word that the model has no vector for."""

    side: str
    """"source" or "target"."""
    reason: str


@dataclass(frozen=True)
class Flow:
    """Mass that moves from one unit to another. Costs are per unit of mass."""

    source: Unit
    target: Unit
    mass: float
    word_cost: float
    structure_cost: float = 0.0

    @property
    def cost(self) -> float:
        return self.word_cost + self.structure_cost


@dataclass(frozen=True)
class Link:
    """Two words or phrases that correspond."""

    source: Span
    target: Span


@dataclass(frozen=True)
class Edit:
    """A difference between two texts. An insertion has no `source`, and a deletion no `target`."""

    source: Span | None
    target: Span | None
    share: float
    """How much of the verdict rests on this edit, from 0 to 1. The shares add up to 1."""
    kind: EditKind = "replacement"
    weight: float = 0.0
    """The chance that this edit changes the claim, from 0 to 1."""
    reason: str = "meaning"
    """What it changes, such as "negation" or "number". docs/claim.md lists the reasons."""
    step: int = 0
    """1 where a graded wording moved up its ladder, -1 where it moved down, and else 0."""


def with_shares(edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """The edits from the largest share down, with their shares scaled to add up to 1."""
    total = sum(edit.share for edit in edits)
    ordered = sorted(edits, key=lambda edit: -edit.share)
    return tuple(replace(edit, share=edit.share / total) for edit in ordered)


@dataclass(frozen=True, eq=False)
class AlignedText:
    """One text of a pair, with its units in order."""

    text: str
    units: tuple[Unit, ...]
    mass: NDArray[np.float64] = field(repr=False)
    directions: NDArray[np.float32] = field(repr=False)
    """Each unit's vector, at unit length."""
    attention: NDArray[np.float64] | None = field(default=None, repr=False)
    """From unit to unit, averaged over the method's heads, if it has any."""

    def places(self, units: Sequence[Unit]) -> list[int]:
        """The position of each of some of this text's units."""
        known = {unit: place for place, unit in enumerate(self.units)}
        return [known[unit] for unit in units]


@dataclass(frozen=True)
class ScoredWord(Span):
    score: float
    """From 0 to 1; higher is more changed."""
    edited: bool
    """Whether an ordinary diff of the words would mark it."""


@dataclass(frozen=True)
class WordChanges:
    """Every word of both texts, in order."""

    source: list[ScoredWord]
    target: list[ScoredWord]
