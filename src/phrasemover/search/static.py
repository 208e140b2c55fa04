"""Texts as rows of one vocabulary. A query's costs to all its words are worked out once."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from phrasemover.engine import Engine
from phrasemover.jit import fast_kernel
from phrasemover.measure import Batch, ragged_take
from phrasemover.parallel import run_ranges
from phrasemover.search.collection import Collection, Scan, checked, sized
from phrasemover.search.columns import Columns
from phrasemover.transport.bounds import Targets, raised_bounds, relaxed_bounds, summarise_rows
from phrasemover.transport.bounds_table import Codes, Query, Shorts, aligned, coded, costs_into
from phrasemover.transport.clouds import Clouds, Floats, Integers, Vectors, means_into

TABLE_CELLS = 2**27
"""A longer query has its costs worked out text by text, so that it takes bounded memory."""

_DOT_ERROR = 1e-4


class StaticCollection(Collection):
    def __init__(self, engine: Engine, columns: Columns) -> None:
        super().__init__(engine, columns)
        dimensions = engine.model.dimensions
        self.weights = checked(columns, "weights.f8", None, 1e-300, 1e100).copy()
        words = len(self.weights)
        self.table = (
            checked(columns, "vectors.f4", words * dimensions).reshape(-1, dimensions).copy()
        )
        self.tags = sized(columns, "tags.i8", words).copy()
        self.tokens = checked(columns, "tokens.i4", int(self.starts[-1]), 0, words - 1)
        if engine.settings.sentence:
            self._mean_lengths = checked(columns, "mean-lengths.f4", self.count, 0)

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

    def _coded(self, points: Integers) -> tuple[Codes, Floats]:
        rows = self.tokens[points]
        return Codes(*(part[rows] for part in self.codes)), self.weights[rows]  # type: ignore[arg-type]

    def scan(self, query: Batch, reading: int) -> Scan:
        settings = self.engine.settings
        prepared = self._prepared(query, reading, self._longest)
        tabled = settings.words and len(prepared.mass) * len(self.table) <= TABLE_CELLS
        if not tabled:
            # The sentence term comes from the same pass, which one point of the query will do for.
            whole, prepared = prepared, self._first_point(query, reading)
        targets, moved, means = self._relaxed(prepared, query.pooled[reading])
        terms = self._sentence_terms(query.pooled[reading], means)
        self._add_exact_terms(query, reading, terms)
        if not settings.words:
            return Scan(terms, terms, lambda readings, cutoff: terms[readings])
        if not tabled:
            promise = terms + settings.words * moved
            return Scan(terms, promise, partial(self._tighter_by_blocks, whole, terms))
        moved *= settings.words
        moved += terms
        return Scan(moved, moved, partial(self._tighter, prepared, targets, terms))

    def _first_point(self, query: Batch, reading: int) -> Query:
        first = query.clouds.starts[reading]
        clouds = query.clouds._replace(starts=np.array([first, first + 1]))
        return self._prepared(replace(query, clouds=clouds), 0, self._longest)

    def _relaxed(self, query: Query, sentence: Vectors) -> tuple[Targets, Floats, Floats]:
        """The costs, each reading's bound, and its mean product with the sentence vector."""
        words, codes, threads = len(self.table), self.codes, self.engine.threads
        costs = aligned((words, len(query.mass)), np.int16)
        targets = Targets(costs, self.weights, self.tokens, self.starts)
        products, sums = np.zeros(words), aligned((words, 4), np.float64)
        moved, means = np.empty(self.count), np.empty(self.count)

        def price(start: int, stop: int) -> None:
            costs_into(query, codes, start, stop, costs)
            if len(sentence):
                _products_into(codes.pairs.view(np.int16), codes, sentence, start, stop, products)
            summarise_rows(targets, products, start, stop, sums)

        def bound(start: int, stop: int) -> None:
            relaxed_bounds(query, targets, sums, start, stop, moved, means)

        run_ranges(price, words, threads, 2_048)
        run_ranges(bound, self.count, threads, 4_096)
        return targets, moved, means

    def _sentence_terms(self, sentence: Vectors, means: Floats) -> Floats:
        """Reuses `means`. A centre of mass with no direction counts as being on the query's."""
        if not sentence.any():
            return np.zeros(self.count)
        with np.errstate(divide="ignore", invalid="ignore"):
            means /= self._mean_lengths
        np.subtract(1.0 - _DOT_ERROR, means, out=means)
        np.fmax(means, 0.0, out=means)
        means[self._cancelled] = 0.0
        means *= self.engine.settings.sentence
        return means

    @cached_property
    def _cancelled(self) -> Integers:
        return np.flatnonzero(self._mean_lengths < 1e-30)

    def _tighter(
        self, query: Query, targets: Targets, terms: Floats, readings: Integers, cutoff: float
    ) -> Floats:
        share, own = self.engine.settings.words, terms[readings]
        moved = (cutoff - own) / share

        def work(start: int, stop: int) -> None:
            raised_bounds(query, targets, readings[start:stop], moved[start:stop])

        run_ranges(work, len(readings), self.engine.threads, 512)
        return own + share * moved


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
