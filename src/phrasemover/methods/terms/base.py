"""What every term can do: encode, score, bound, store and explain itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from phrasemover.models.encoders.points import Extractor, Points
from phrasemover.ragged import Ragged, starts_of
from phrasemover.transport.clouds import Clouds, Floats, Integers


@dataclass(frozen=True)
class Term(ABC):
    """A weighted part of a distance. It is never negative, and 0 between a text and itself.

    A term keeps some values for each reading of a text: its features. Most terms need only say
    which values (`extractor`), and how two readings' values compare (`compare`).
    """

    weight: float

    key: ClassVar[str]
    """Names the term in stored files. A term that scores differently needs a new key."""
    name: ClassVar[str]
    """Names the term to users, in `Alignment.terms`."""
    files: ClassVar[tuple[str, ...]] = ()
    """Where an index keeps the number of values of each reading, and the values."""

    @property
    def extractor(self) -> Extractor | None:
        """The function from a reading to its values, if they come from its words."""
        return None

    def encode(self, points: Points, clouds: Clouds) -> Ragged:
        return Ragged.of(points.extracted[self.key])

    @abstractmethod
    def compare(self, left: Ragged, right: Ragged, a: Integers, b: Integers) -> Floats:
        """The unweighted term between reading `a[k]` on the left and `b[k]` on the right."""

    def score(self, left: Ragged, right: Ragged, a: Integers, b: Integers) -> Floats:
        return self.weight * self.compare(left, right, a, b)

    def add_bounds(self, query: Ragged, reading: int, stored: Ragged, bounds: Floats) -> None:
        """Add a lower bound on the term, from one reading to each stored reading."""
        others = np.arange(len(bounds))
        bounds += self.score(query, stored, np.full(len(others), reading), others)

    def store(self, features: Ragged) -> dict[str, NDArray[Any]]:
        return dict(zip(self.files, (np.diff(features.starts), features.values), strict=False))

    def restore(self, read: Callable[[str], NDArray[Any]], readings: int) -> Ragged:
        """The stored features again. Files that disagree raise ValueError."""
        counts, values = map(read, self.files)
        sound = len(counts) == readings and counts.min(initial=0) >= 0
        if not sound or counts.sum() != len(values) or np.isnan(values).any():
            raise ValueError(f"{' or '.join(self.files)} does not match the other files")
        return Ragged(values.copy(), starts_of(counts))

    def explain(self, value: float) -> dict[str, float]:
        """The term's entries in `Alignment.terms`."""
        return {self.name: value} if value else {}
