"""Encoded texts. They are kept in batches of flat arrays, which the kernels read directly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from phrasemover.text.reading import Reading
from phrasemover.transport.clouds import Clouds, Floats, Integers, Vectors


class Layout(NamedTuple):
    """Where the points of a reading stand in its text."""

    reading: Reading
    spans: Sequence[Sequence[int]] | Integers
    """For each point, a span of `reading.text`."""
    skipped: Sequence[tuple[int, int, str]]
    """Spans likewise, each with a reason."""
    special: dict[int, str]
    """The points that are a model's special tokens, with their names."""


class Maker(Protocol):
    @property
    def signature(self) -> str: ...

    @property
    def lang(self) -> str: ...


@dataclass(frozen=True, eq=False)
class Batch:
    """Text t has the readings `readings[t]` up to `readings[t + 1]`, each of them a cloud.

    Most texts have one reading. A text has several if its phrases have meanings, and none if it
    cannot be scored. The distance between two texts is the least over pairs of their readings.
    """

    maker: Maker
    readings: Integers
    problems: dict[int, str]
    """Why a text has no reading."""

    # The rest has an item for each reading.
    clouds: Clouds
    surcharges: Floats
    """Added to every distance from the reading."""
    pooled: Vectors
    """Sentence vectors of unit length, with no columns if the method does not use them."""
    numbers: Floats
    number_starts: Integers
    """Reading r mentions the sorted values `numbers[number_starts[r]:number_starts[r + 1]]`."""
    attention: Sequence[Vectors]
    """(heads, points, points); empty if the method has no heads."""
    layouts: Sequence[Callable[[], Layout]]
    """Made on demand, since only alignments need them."""

    def __len__(self) -> int:
        return len(self.readings) - 1

    def take(self, texts: Integers) -> "Batch":
        """A batch of some texts, with only the table rows that they use."""
        chosen, readings = ragged_take(self.readings, texts)
        problems = {
            place: self.problems[text]
            for place, text in enumerate(texts.tolist())
            if text in self.problems
        }
        return self.regrouped(chosen, readings, problems)

    def regrouped(self, chosen: Integers, readings: Integers, problems: dict[int, str]) -> "Batch":
        """A batch of the chosen readings, which `readings` groups into texts."""
        points, starts = ragged_take(self.clouds.starts, chosen)
        used, rows = np.unique(self.clouds.rows[points], return_inverse=True)
        table, weights, tags = self.clouds[:3]
        numbers, number_starts = ragged_take(self.number_starts, chosen)
        return Batch(
            self.maker,
            readings,
            problems,
            Clouds(table[used], weights[used], tags[used], rows.astype(np.int32), starts),
            self.surcharges[chosen],
            self.pooled[chosen],
            self.numbers[numbers],
            number_starts,
            [self.attention[reading] for reading in chosen] if len(self.attention) else [],
            [self.layouts[reading] for reading in chosen] if len(self.layouts) else [],
        )


def concatenate(batches: Sequence[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    clouds = [batch.clouds for batch in batches]
    first_rows = starts_of([len(cloud.table) for cloud in clouds]).tolist()
    first_texts = starts_of([len(batch) for batch in batches]).tolist()
    return Batch(
        batches[0].maker,
        _joined_starts([batch.readings for batch in batches]),
        {
            first + text: problem
            for first, batch in zip(first_texts, batches, strict=False)
            for text, problem in batch.problems.items()
        },
        Clouds(
            np.concatenate([cloud.table for cloud in clouds]),
            np.concatenate([cloud.weights for cloud in clouds]),
            np.concatenate([cloud.tags for cloud in clouds]),
            np.concatenate([c.rows + first for c, first in zip(clouds, first_rows, strict=False)]),
            _joined_starts([cloud.starts for cloud in clouds]),
        ),
        np.concatenate([batch.surcharges for batch in batches]),
        np.concatenate([batch.pooled for batch in batches]),
        np.concatenate([batch.numbers for batch in batches]),
        _joined_starts([batch.number_starts for batch in batches]),
        [matrices for batch in batches for matrices in batch.attention],
        [layout for batch in batches for layout in batch.layouts],
    )


def starts_of(lengths: Sequence[int] | NDArray[Any]) -> Integers:
    """Where each of some consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = np.cumsum(lengths)
    return starts


def ragged_take(starts: Integers, runs: Integers) -> tuple[Integers, Integers]:
    """The positions of the items of some runs, and the starts of those runs once taken."""
    lengths = starts[runs + 1] - starts[runs]
    taken = starts_of(lengths)
    return np.repeat(starts[runs] - taken[:-1], lengths) + np.arange(taken[-1]), taken


def _joined_starts(parts: Sequence[Integers]) -> Integers:
    return starts_of(np.concatenate([np.diff(starts) for starts in parts]))


@dataclass(frozen=True, eq=False, slots=True)
class Measure:
    """An encoded text. A Mover with the same signature accepts it wherever it accepts a text."""

    text: str
    problem: str | None
    """Why the text cannot be scored, if it cannot."""
    _batch: Batch = field(repr=False)
    _index: int = field(repr=False)


def locate(measure: Measure) -> tuple[Batch, int]:
    return measure._batch, measure._index
