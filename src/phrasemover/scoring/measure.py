"""Encoded texts, kept in batches of flat arrays that the kernels read directly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from phrasemover.lexicon.reading import TextOrTokens
from phrasemover.models.encoders.points import Layout
from phrasemover.ragged import Ragged, joined_starts, ragged_take, starts_of
from phrasemover.transport.clouds import Clouds, Floats, Integers, Vectors, means_into


@dataclass(frozen=True, eq=False)
class Batch:
    """Text t has the readings `readings[t]` up to `readings[t + 1]`, each of them a cloud.

    Most texts have one reading. A text has several if its phrases have meanings, and none if it
    cannot be scored. The distance between two texts is the least over pairs of their readings.
    """

    readings: Integers
    faults: dict[int, str]
    """Why a text has no reading."""

    # The rest has an item for each reading.
    clouds: Clouds
    surcharges: Floats
    """Added to every distance from the reading."""
    features: dict[str, Ragged]
    """What each of the method's terms keeps, by the term's key."""
    attention: Sequence[Vectors]
    """(heads, points, points); empty if the method has no heads."""
    layouts: Sequence[Callable[[], Layout]]
    """Made on demand, since only alignments need them."""

    def __len__(self) -> int:
        return len(self.readings) - 1

    @property
    def sentence_vectors(self) -> Vectors:
        """Of unit length, with no columns if the method does not use them."""
        found = self.features.get("sentence")
        return found.values if found else np.empty((len(self.surcharges), 0), np.float32)

    def centroids(self, texts: Integers) -> Vectors:
        """The mean word vector of each of some texts as written, at unit length, or zeros."""
        means = np.zeros((len(self.surcharges) + 1, self.clouds.table.shape[1]), np.float32)
        means_into(self.clouds, means[:-1])
        first, stop = self.readings[texts], self.readings[texts + 1]
        return means[np.where(first < stop, first, -1)]

    def take(self, texts: Integers) -> "Batch":
        """A batch of some texts, with only the table rows that they use."""
        chosen, readings = ragged_take(self.readings, texts)
        faults = {
            place: self.faults[text]
            for place, text in enumerate(texts.tolist())
            if text in self.faults
        }
        return self.regrouped(chosen, readings, faults)

    def regrouped(self, chosen: Integers, readings: Integers, faults: dict[int, str]) -> "Batch":
        """A batch of the chosen readings, which `readings` groups into texts."""
        points, starts = ragged_take(self.clouds.starts, chosen)
        used, rows = np.unique(self.clouds.rows[points], return_inverse=True)
        table, weights, tags = self.clouds[:3]
        return Batch(
            readings,
            faults,
            Clouds(table[used], weights[used], tags[used], rows.astype(np.int32), starts),
            self.surcharges[chosen],
            {key: kept.take(chosen) for key, kept in self.features.items()},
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
        joined_starts([batch.readings for batch in batches]),
        {
            first + text: fault
            for first, batch in zip(first_texts, batches, strict=False)
            for text, fault in batch.faults.items()
        },
        Clouds(
            np.concatenate([cloud.table for cloud in clouds]),
            np.concatenate([cloud.weights for cloud in clouds]),
            np.concatenate([cloud.tags for cloud in clouds]),
            np.concatenate([c.rows + first for c, first in zip(clouds, first_rows, strict=False)]),
            joined_starts([cloud.starts for cloud in clouds]),
        ),
        np.concatenate([batch.surcharges for batch in batches]),
        {key: Ragged.joined([b.features[key] for b in batches]) for key in batches[0].features},
        [matrices for batch in batches for matrices in batch.attention],
        [layout for batch in batches for layout in batch.layouts],
    )


@dataclass(frozen=True, eq=False, slots=True)
class Measure:
    """An encoded text. A Mover with the same signature accepts it wherever it accepts a text."""

    text: str
    problem: str | None
    """Why the text cannot be scored, if it cannot."""
    origin: "Origin" = field(repr=False)
    """Internal: where its arrays are."""


class Origin(NamedTuple):
    """Where a measure's arrays are, and what they were made from."""

    engine: Any
    source: TextOrTokens | None
    batch: Batch
    place: int
