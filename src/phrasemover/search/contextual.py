"""Texts with a vector of their own for every unit, packed."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover import limits
from phrasemover.methods.settings import transport_share
from phrasemover.parallel import run_ranges
from phrasemover.ragged import ragged_take, starts_of
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.search.collection import Collection, Scan, checked, sized
from phrasemover.search.store import packing
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.chunks import sentence_vectors
from phrasemover.search.store.packing import COMPONENTS, SIGNS, decoded
from phrasemover.transport.bounds_table import Codes
from phrasemover.transport.clouds import Clouds, Floats, Integers, Vectors

_EUCLIDEAN_SPREAD, _COSINE_SPREAD = 0.05, 0.25
"""Of two texts whose centres are equally far from the query's, the more compact is likely
the nearer. These shares of its spread gave MiniLM's candidates the best recall."""


class ContextualCollection(Collection):
    noise = 1e-4  # a transformer rounds differently in each batch

    def __init__(self, engine: Engine, store: Store) -> None:
        super().__init__(engine, store)
        settings, self._dimensions = engine.settings, engine.model.dimensions
        units = int(self.starts[-1]) if settings.words else 0
        self.sentences = self._packed(store, "sentence", self.count)
        self._open_units(store, units)
        self._weights_file = f"weights.f{8 if settings.structured else 4}"
        self._weights = checked(store, self._weights_file, units, 1e-45)
        tagged = settings.same_word != 1 or settings.structured
        self._tags = sized(store, "tags.i8", units if tagged else 0)
        if settings.words:
            checked(store, "sizes.i4", None, 1, limits.UNITS)
        if settings.structured:
            self._open_unrounded(store, units)

    def _open_units(self, store: Store, units: int) -> None:
        self._units = self._packed(store, "unit", units)
        self._longest = float(self._unit_lengths().max(initial=0.0))

    def _unit_lengths(self) -> Vectors:
        return self._units.scales[:, 1]

    def _unit_vectors(self, points: Integers) -> Vectors:
        return packing.unpack(self._units, points, self._dimensions)

    def _unit_arrays(self, points: Integers) -> dict[str, NDArray[Any]]:
        return packing.rows_of(self._units, "unit", points)

    def arrays_of(self, readings: Integers) -> dict[str, NDArray[Any]]:
        arrays = super().arrays_of(readings) | packing.rows_of(self.sentences, "sentence", readings)
        if not self.engine.settings.words:
            return arrays
        points = ragged_take(self.starts, readings)[0]
        arrays |= self._unit_arrays(points) | {self._weights_file: self._weights[points]}
        if len(self._tags):
            arrays["tags.i8"] = self._tags[points]
        if self.engine.settings.structured:
            arrays["vectors.f4"] = self._vectors[points]
            arrays["sentences.f4"] = self._pooled[readings]
            arrays["attention.f4"] = self._attention[
                ragged_take(self._attention_starts, readings)[0]
            ]
        return arrays

    def _packed(self, store: Store, kind: str, count: int) -> packing.Packed:
        half = (self._dimensions + 1) // 2
        high, low, scales = packing.file_names(kind)
        return packing.Packed(
            sized(store, high, 2 * half * count).reshape(count, 2 * half),
            sized(store, low, half * count).reshape(count, half),
            checked(store, scales, 2 * count, 0, 1e30).reshape(count, 2),
        )

    def _open_unrounded(self, store: Store, units: int) -> None:
        settings, dimensions = self.engine.settings, self._dimensions
        self._vectors = sized(store, "vectors.f4", units * dimensions).reshape(units, dimensions)
        width = dimensions if settings.sentence else 0
        pooled = checked(store, "sentences.f4", self.count * width)
        self._pooled = pooled.reshape(self.count, width)
        averaged = settings.fused and settings.fused.average_attention
        self._heads = 1 if averaged else len(settings.heads)
        self._attention_starts = starts_of(self._heads * self.sizes.astype(np.int64) ** 2)
        self._attention = sized(store, "attention.f4", int(self._attention_starts[-1]))

    def resolution(self) -> float:
        settings = self.engine.settings
        if settings.structured:
            return 0.0
        return 1e-4 if settings.cosine else 0.02 * self._longest

    def _tags_of(self, points: Integers) -> Integers:
        return self._tags[points] if len(self._tags) else np.zeros(len(points), np.int64)

    def _coded(self, points: Integers) -> tuple[Codes, Floats]:
        codes = packing.codes(self._units, points, self._tags_of(points))
        return codes, self._weights[points].astype(np.float64)

    def _points(self, readings: Integers) -> tuple[Clouds, Vectors, list[Vectors]]:
        settings = self.engine.settings
        points, starts = ragged_take(self.starts, readings)
        if not settings.words:
            points, starts = points[:0], np.zeros_like(starts)
        attention = []
        if settings.structured:
            table, pooled = self._vectors[points], self._pooled[readings]
            attention = [self._attention_of(reading) for reading in readings if self._heads]
        else:
            table = self._unit_vectors(points)
            pooled = packing.unpack(self.sentences, readings, self._dimensions)
        weights, rows = self._weights[points].astype(np.float64), np.arange(len(points))
        clouds = Clouds(table, weights, self._tags_of(points), rows.astype(np.int32), starts)
        return clouds, pooled, attention

    def _attention_of(self, reading: int) -> Vectors:
        start, stop = self._attention_starts[reading : reading + 2]
        return self._attention[start:stop].reshape(self._heads, self.sizes[reading], -1).copy()

    def scan(self, query: Batch, reading: int, barred: Vectors | None = None) -> Scan:
        settings, sentence = self.engine.settings, sentence_vectors(query)[reading]
        gaps = np.zeros(self.count) if barred is None else (barred > 0).astype(np.float64)

        def work(start: int, stop: int) -> None:
            packing.rough_gaps(self.sentences, sentence, start, stop, gaps)

        run_ranges(work, self.count, self.engine.threads, 4_096)
        terms = np.zeros(self.count)
        self._add_exact_terms(query, reading, terms)
        # The words' transport mostly follows the gap between the sentences.
        promise = terms + (settings.sentence + settings.words) * gaps
        if not settings.sentence:
            share = _COSINE_SPREAD if settings.cosine else _EUCLIDEAN_SPREAD
            promise += share * settings.words * self._spreads
        else:
            terms += settings.sentence * np.maximum(gaps - self._unrounded_margin, 0.0)
        if not (transport_share(settings) and self.coded):
            return Scan(terms, promise)
        prepared = self._prepared(query, reading, self._longest)
        return Scan(terms, promise, tighter=partial(self._tighter_by_blocks, prepared, terms))

    @cached_property
    def _spreads(self) -> Floats:
        """The mean squared distance of each reading's units from their centre of mass."""
        weights, firsts = self._weights.astype(np.float64), self.starts[:-1]
        squares = np.add.reduceat(weights * self._unit_lengths() ** 2, firsts)
        return np.asarray(
            squares / np.add.reduceat(weights, firsts) - self.sentences.scales[:, 1] ** 2
        )

    @property
    def _unrounded_margin(self) -> float:
        """How much nearer than its packed copy a sentence vector of unit length can be."""
        if not self.engine.settings.structured:
            return 0.0
        scale = float(self.sentences.scales[:, 0].max())
        return 2.01 * scale * packing.error_per_scale(self.sentences)


class CompactCollection(ContextualCollection):
    """The stored signs estimate the cost of moving the words well enough to choose a few texts.

    The search encodes those again to get their distances.
    """

    coded = False

    def _open_units(self, store: Store, units: int) -> None:
        width = -(-self._dimensions // 8)
        self._signs = sized(store, SIGNS, units * width).reshape(units, width)
        self._components = checked(store, COMPONENTS, 2 * units, -1e30, 1e30).reshape(units, 2)

    def _unit_lengths(self) -> Vectors:
        return np.asarray(np.hypot(*self._components.T))

    def _unit_vectors(self, points: Integers) -> Vectors:
        readings, own = np.unique(
            np.searchsorted(self.starts, points, "right") - 1, return_inverse=True
        )
        sentences = packing.unpack(self.sentences, readings, self._dimensions)[own]
        return decoded(self._signs[points], self._components[points], sentences)

    def _unit_arrays(self, points: Integers) -> dict[str, NDArray[Any]]:
        return {SIGNS: self._signs[points], COMPONENTS: self._components[points]}
