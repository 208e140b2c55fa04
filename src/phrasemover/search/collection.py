"""An index's encoded texts, with bounds on their distances from a query."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.methods.settings import transport_share
from phrasemover.parallel import run_ranges
from phrasemover.ragged import Ragged, ragged_take, starts_of
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import ground
from phrasemover.search.store.arrays import Store
from phrasemover.transport import bounds_table
from phrasemover.transport.bounds import Targets, raised_bounds
from phrasemover.transport.bounds_table import Codes, Query, aligned, costs_into
from phrasemover.transport.clouds import Clouds, Floats, Integers, Vectors

_LARGEST = float(np.finfo(np.float32).max)
_BLOCK_POINTS = 2_048
"""Points whose vectors and costs are made at once, and stay in the processor's cache."""


class Scan(NamedTuple):
    """What is known of the distances from one reading of a query to every stored reading."""

    bounds: Floats
    promise: Floats
    """Lower for the readings that are likelier to be near."""
    closer: Callable[[Integers], Floats] | None = None
    """Better bounds for some readings, still cheap."""
    tighter: Callable[[Integers, float], Floats] | None = None
    """The best bounds for some readings, raised until they pass a cutoff."""


class Collection(ABC):
    """Readings are numbered through all texts. Inconsistent arrays raise ValueError."""

    noise = 0.0
    """By how much the distances of two copies of a text may differ."""
    coded = True
    """Whether the units' vectors are stored precisely enough for lower bounds."""

    def __init__(self, engine: Engine, store: Store) -> None:
        self.engine = engine
        counts = checked(store, "readings.i4", None, 0)
        self.text_readings = starts_of(counts)
        self.count = int(self.text_readings[-1])
        self.sizes = checked(store, "sizes.i4", self.count, 1)
        self.starts = starts_of(self.sizes)
        self.surcharges = checked(store, "surcharges.f8", self.count, 0)
        self._stored_terms = [term for term in engine.settings.terms if term.files]
        self._features = {t.key: t.restore(store.array, self.count) for t in self._stored_terms}
        self.text_of = np.repeat(np.arange(len(counts)), counts)
        self._surcharged = np.flatnonzero(self.surcharges)

    @abstractmethod
    def scan(self, query: Batch, reading: int, barred: Vectors | None = None) -> Scan:
        """Readings that are `barred`, by a value other than 0, need no useful bounds."""

    @abstractmethod
    def _points(self, readings: Integers) -> tuple[Clouds, Vectors, list[Vectors]]:
        """The clouds, sentence vectors and attention of some readings."""

    @abstractmethod
    def _coded(self, points: Integers) -> tuple[Codes, Floats]:
        """A row and a weight for each of some points."""

    def resolution(self) -> float:
        """A distance below this is visibly changed by the rounding of the stored vectors."""
        return 0.0

    def arrays_of(self, readings: Integers) -> dict[str, NDArray[Any]]:
        """What is stored of some readings, as `chunks.encode_chunk` would give it."""
        arrays = {"sizes.i4": self.sizes[readings], "surcharges.f8": self.surcharges[readings]}
        for term in self._stored_terms:
            arrays |= term.store(self._features[term.key].take(readings))
        return arrays

    def batch(self, readings: Integers) -> Batch:
        """Some readings as the solvers take them, each as a text of its own."""
        clouds, pooled, attention = self._points(readings)
        features = {key: own.take(readings) for key, own in self._features.items()}
        return Batch(
            readings=np.arange(len(readings) + 1),
            faults={},
            clouds=clouds,
            surcharges=self.surcharges[readings],
            features=features | {"sentence": Ragged.of_rows(pooled)},
            attention=attention,
            layouts=[],
        )

    def _add_exact_terms(self, query: Batch, reading: int, terms: Floats) -> None:
        """Add the parts of the distance that need no vectors, such as conflicting numbers."""
        terms[self._surcharged] += self.surcharges[self._surcharged]
        if query.surcharges[reading]:
            terms += query.surcharges[reading]
        for term in self._stored_terms:
            term.add_bounds(query.features[term.key], reading, self._features[term.key], terms)

    def _prepared(self, query: Batch, reading: int, longest: float) -> Query:
        table, weights, tags, rows, starts = query.clouds
        used, uses = np.unique(rows[starts[reading] : starts[reading + 1]], return_counts=True)
        mass = weights[used] * uses
        costs = ground(self.engine.settings)
        return bounds_table.prepare(table[used], mass / mass.sum(), tags[used], costs, longest)

    def _tighter_by_blocks(
        self, query: Query, terms: Floats, readings: Integers, cutoff: float
    ) -> Floats:
        """Works out the costs of just these readings' points."""
        share = transport_share(self.engine.settings)
        moved = (cutoff - terms[readings]) / share
        edges = np.flatnonzero(np.diff(starts_of(self.sizes[readings]) // _BLOCK_POINTS)) + 1
        edges = np.unique(np.r_[0, edges, len(readings)])

        def work(first: int, last: int) -> None:
            for start, stop in zip(edges[first:last], edges[first + 1 : last + 1], strict=True):
                points, starts = ragged_take(self.starts, readings[start:stop])
                codes, weights = self._coded(points)
                table = aligned((len(points), len(query.mass)), np.int16)
                costs_into(query, codes, 0, len(points), table)
                rows = np.arange(len(points), dtype=np.int32)
                rows.flags.writeable = False  # as stored rows are, so one compiled kernel serves
                targets = Targets(table, weights, rows, starts)
                raised_bounds(query, targets, np.arange(stop - start), moved[start:stop])

        run_ranges(work, len(edges) - 1, self.engine.threads, 1)
        return terms[readings] + share * moved


def checked(
    store: Store, name: str, count: int | None, least: float = -_LARGEST, most: float = _LARGEST
) -> NDArray[Any]:
    """An array that kernels may trust: they do not check their indices."""
    values = sized(store, name, count)
    if len(values) and not float(least) <= float(values.min()) <= float(values.max()) <= most:
        raise ValueError(f"{name} holds an impossible value")
    return values


def sized(store: Store, name: str, count: int | None) -> NDArray[Any]:
    values = store.array(name)
    if count is not None and len(values) != count:
        raise ValueError(f"{name} does not match the other files")
    return values
