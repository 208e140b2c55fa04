"""Texts as rows of one vocabulary. A query's costs to all its words are worked out once."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import fast_kernel, kernel
from phrasemover.methods.settings import transport_share
from phrasemover.parallel import run_ranges
from phrasemover.ragged import ragged_take
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.search.collection import Collection, Scan, checked, sized
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.chunks import table_file
from phrasemover.transport.bounds import (
    Targets,
    fixed_point,
    floors_into,
    raised_bounds,
    relaxed_bounds,
    sums_into,
)
from phrasemover.transport.bounds_table import Codes, Query, Shorts, aligned, coded, costs_into
from phrasemover.transport.clouds import Clouds, Floats, Integers, Rows, Vectors, means_into

TABLE_CELLS = 2**27
"""A longer query has its costs worked out text by text, so that it takes bounded memory."""

_DOT_ERROR = 1e-4


class StaticCollection(Collection):
    def __init__(self, engine: Engine, store: Store, compact: bool) -> None:
        super().__init__(engine, store)
        dimensions = engine.model.dimensions
        self.weights = checked(store, "weights.f8", None, 1e-300, 1e100).copy()
        words = len(self.weights)
        table = checked(store, table_file(compact), words * dimensions)
        self.table = table.reshape(-1, dimensions).astype(np.float32)
        self.tags = sized(store, "tags.i8", words).copy()
        self.tokens = checked(store, "tokens.i4", int(self.starts[-1]), 0, words - 1)
        if engine.settings.sentence:
            self._mean_lengths = checked(store, "mean-lengths.f4", self.count, 0)

    @cached_property
    def codes(self) -> Codes:
        return coded(self.table, self.tags)

    @cached_property
    def _longest(self) -> float:
        return float(self.codes.norms.max())

    def _points(self, readings: Integers) -> tuple[Clouds, Vectors, list[Vectors]]:
        points, starts = ragged_take(self.starts, readings)
        clouds = Clouds(self.table, self.weights, self.tags, self.tokens[points], starts)
        width = self.table.shape[1] if self.engine.settings.sentence else 0
        pooled = np.empty((len(readings), width), np.float32)
        if width:
            means_into(clouds, pooled)
        return clouds, pooled, []

    def arrays_of(self, readings: Integers) -> dict[str, NDArray[Any]]:
        used, tokens = np.unique(
            self.tokens[ragged_take(self.starts, readings)[0]], return_inverse=True
        )
        arrays = super().arrays_of(readings) | {
            "tokens.i4": tokens,
            "vectors.f4": self.table[used],
            "weights.f8": self.weights[used],
            "tags.i8": self.tags[used],
        }
        if self.engine.settings.sentence:
            arrays["mean-lengths.f4"] = self._mean_lengths[readings]
        return arrays

    def _coded(self, points: Integers) -> tuple[Codes, Floats]:
        rows = self.tokens[points]
        return Codes(*(part[rows] for part in self.codes)), self.weights[rows]

    def scan(self, query: Batch, reading: int, barred: Vectors | None = None) -> Scan:
        words, threads = transport_share(self.engine.settings), self.engine.threads
        terms = self._sentence_terms(query.sentence_vectors[reading])
        self._add_exact_terms(query, reading, terms)
        if not words:
            return Scan(terms, terms)
        prepared = self._prepared(query, reading, self._longest)
        if len(prepared.mass) * len(self.table) > TABLE_CELLS:
            return Scan(terms, terms, tighter=partial(self._tighter_by_blocks, prepared, terms))
        targets, floors = self._targets(prepared)
        paid = self._sums(self.weights * floors * prepared.unit, self._shares)
        bounds = words * paid
        bounds += terms

        def closer(readings: Integers) -> Floats:
            moved = paid[readings]

            def work(start: int, stop: int) -> None:
                relaxed_bounds(prepared, targets, floors, readings[start:stop], moved[start:stop])

            run_ranges(work, len(readings), threads, 4_096)
            return terms[readings] + words * moved

        def tighter(readings: Integers, cutoff: float) -> Floats:
            moved = (cutoff - terms[readings]) / words

            def work(start: int, stop: int) -> None:
                raised_bounds(prepared, targets, readings[start:stop], moved[start:stop])

            run_ranges(work, len(readings), threads, 512)
            return terms[readings] + words * moved

        return Scan(bounds, bounds, closer, tighter)

    def _targets(self, query: Query) -> tuple[Targets, Shorts]:
        """With the least cost of each word."""
        codes, count = self.codes, len(self.table)
        costs, floors = aligned((count, len(query.mass)), np.int16), np.empty(count, np.int16)

        def work(start: int, stop: int) -> None:
            costs_into(query, codes, start, stop, costs)
            floors_into(costs, start, stop, floors)

        run_ranges(work, count, self.engine.threads, 2_048)
        return Targets(costs, self.weights, self.tokens, self.starts), floors

    def _sums(self, values: Floats, shares: Floats) -> Floats:
        """For each reading, no more than the sum of its words' values, times its share."""
        (whole, unit), out = fixed_point(values), np.empty(self.count)

        def work(start: int, stop: int) -> None:
            starts = self.starts[start : stop + 1]
            sums_into(self.tokens, starts, whole, unit, shares[start:stop], out[start:stop])

        run_ranges(work, self.count, self.engine.threads, 8_192)
        return out

    @cached_property
    def _shares(self) -> Floats:
        """One over each reading's total weight."""
        return 1.0 / _totals(self.tokens, self.starts, self.weights)

    @cached_property
    def _sentence_shares(self) -> Floats:
        """One over the length of each reading's weighted sum of vectors."""
        with np.errstate(divide="ignore", over="ignore"):
            return np.asarray(self._shares / self._mean_lengths)

    def _sentence_terms(self, sentence: Vectors) -> Floats:
        """A sentence vector is a sum of words, so its product with the query's is a sum too."""
        if not sentence.any():
            return np.zeros(self.count)
        codes, products = self.codes, np.empty(len(self.table))

        def work(start: int, stop: int) -> None:
            _products_into(codes.pairs.view(np.int16), codes, sentence, start, stop, products)

        run_ranges(work, len(products), self.engine.threads, 8_192)
        terms = self._sums(-self.weights * products, self._sentence_shares)
        terms += 1.0 - _DOT_ERROR
        terms[~(terms > 0.0) | (terms > 2.0)] = 0.0  # also where the words' vectors cancel
        terms *= self.engine.settings.sentence
        return terms


@kernel
def _totals(rows: Rows, starts: Integers, weights: Floats) -> Floats:
    totals = np.zeros(len(starts) - 1)
    for cloud in range(len(totals)):
        for row in rows[starts[cloud] : starts[cloud + 1]]:
            totals[cloud] += weights[row]
    return totals


@fast_kernel
def _products_into(
    integers: Shorts, codes: Codes, unit: Vectors, start: int, stop: int, out: Floats
) -> None:
    """No less than each row's product with a unit vector."""
    for row in range(start, stop):
        own, total = integers[row], np.float32(0.0)
        for k in range(len(unit)):
            total += unit[k] * np.float32(own[k])
        out[row] = total * codes.scales[row] + codes.errors[row] + _DOT_ERROR * codes.norms[row]
