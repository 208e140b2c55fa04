"""The parts of a distance that need no transport plan. To add one, list its class in `TERMS`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from phrasemover.lexicon.reading import Reading
from phrasemover.models.encoders.points import Extractor, Points, tag
from phrasemover.models.encoders.space import normalise_rows
from phrasemover.ragged import Ragged, starts_of
from phrasemover.text.numbers import distinct_values
from phrasemover.text.quantities import may_have_amounts, quantities_in
from phrasemover.transport.clouds import Clouds, Floats, Integers, means_into
from phrasemover.transport.terms import conflict_pairs, cosine_pairs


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


class SentenceGap(Term):
    """1 - cosine of the model's own sentence vectors or, if it has none, of the words' means.

    It has no files: an index stores and bounds sentence vectors with the word vectors, since it
    also chooses candidates by them under every method.
    """

    key = name = "sentence"

    def encode(self, points: Points, clouds: Clouds) -> Ragged:
        vectors = points.sentence_vectors
        if vectors is None:
            vectors = np.empty((len(clouds.starts) - 1, clouds.table.shape[1]), np.float32)
            means_into(clouds, vectors)
        else:
            normalise_rows(vectors)
        return Ragged.of_rows(vectors)

    def compare(self, left: Ragged, right: Ragged, a: Integers, b: Integers) -> Floats:
        gaps = np.empty(len(a))
        cosine_pairs(left.values, right.values, a, b, gaps)
        return gaps

    def explain(self, value: float) -> dict[str, float]:
        return {self.name: value}


class Numbers(Term):
    """Of the text with fewer distinct figures, the share that the other text lacks.

    Each subclass says what the figures of a text are.
    """

    name = "numbers"
    files = ("number-counts.i4", "numbers.f8")

    def compare(self, left: Ragged, right: Ragged, a: Integers, b: Integers) -> Floats:
        shares = np.empty(len(a))
        conflict_pairs(*left, *right, a, b, shares)
        return shares

    def add_bounds(self, query: Ragged, reading: int, stored: Ragged, bounds: Floats) -> None:
        if query.starts[reading] < query.starts[reading + 1]:  # no figures, no conflict
            super().add_bounds(query, reading, stored, bounds)


class Quantities(Numbers):
    """`Numbers`, with scale words applied: $1.2 billion is $1,200 million, and 1億 is 10,000万."""

    key = "quantities"

    @property
    def extractor(self) -> Extractor:
        return _amounts


def _amounts(reading: Reading) -> list[float]:
    """The figures in dates and identifiers count as they are written."""
    found = may_have_amounts(reading.text) and quantities_in(reading.text, reading.words)
    if not found:
        return distinct_values(reading.words)
    amounts = [amount for amount in found if isinstance(amount.value, float)]
    inside = {place for amount in amounts for place in range(amount.start, amount.end)}
    others = distinct_values(word for word in reading.words if word.start not in inside)
    return sorted({*others, *(a.value for a in amounts if isinstance(a.value, float))})


class Values(Numbers):
    """`Numbers` for every kind of quantity, with its unit: 5 mg is not 5 g, nor AA+ AA-."""

    key = "values"
    name = "quantities"

    @property
    def extractor(self) -> Extractor:
        return _spellings


def _spellings(reading: Reading) -> list[float]:
    """A hash of each quantity's standard spelling, short enough for a float to hold exactly."""
    found = quantities_in(reading.text, reading.words)
    return sorted({float(tag(quantity.standard) >> 12) for quantity in found})


TERMS: dict[str, type[Term]] = {term.key: term for term in (SentenceGap, Quantities, Values)}
