"""Exact search: cheap bounds on every text, dearer ones on fewer, and solves on the last few."""

from collections.abc import Iterator

import numpy as np

from phrasemover.scoring.distances import reading_distances
from phrasemover.scoring.measure import Batch
from phrasemover.search.collection import Collection, Scan
from phrasemover.transport.clouds import Floats, Integers, Vectors

_MOST_SOLVED_POINTS = 50_000
"""At once: it bounds the memory that unpacked vectors take."""


def nearest(
    collection: Collection,
    query: Batch,
    text: int,
    k: int,
    candidates: int | None,
    barred: Vectors | None,
) -> tuple[Integers, Floats]:
    """The positions and distances of the k texts nearest to one of a batch; ties by position.

    If the collection has noise, the texts that are within it of the last one follow.
    `barred` is infinity for each stored reading that may not be found, and 0 for the others.
    """
    return _Search(collection, query, k).run(text, candidates, barred)


class _Search:
    """Invariant: a text that belongs in the result is no further than `cutoff`."""

    def __init__(self, collection: Collection, query: Batch, k: int) -> None:
        self.collection, self.query, self.k, self.cutoff = collection, query, k, np.inf
        self.texts, self.distances = np.empty(0, np.int64), np.empty(0)

    def run(
        self, text: int, candidates: int | None, barred: Vectors | None
    ) -> tuple[Integers, Floats]:
        own = range(self.query.readings[text], self.query.readings[text + 1])
        for reading in own if self.collection.count else ():
            scan = self.collection.scan(self.query, reading, barred)
            if barred is not None:
                np.add(scan.bounds, barred, out=scan.bounds)
                if scan.promise is not scan.bounds:
                    np.add(scan.promise, barred, out=scan.promise)
            if candidates is not None:
                self._narrow(reading, scan, self._candidates(scan, candidates))
                continue
            if self.cutoff == np.inf:
                seeds = _likeliest(scan, 2 * self.k + 4)
                self._solve(reading, seeds, scan.bounds[seeds])
                scan.bounds[seeds] = np.inf
            self._narrow(reading, scan, np.flatnonzero(scan.bounds <= self._limit))
        return self.texts, self.distances

    @property
    def _limit(self) -> float:
        """The cutoff with room for rounding; finite, since infinity marks what is not wanted."""
        return min(self.cutoff * (1 + 1e-9) + 1e-9, 1e300)

    def _candidates(self, scan: Scan, count: int) -> Integers:
        """The likeliest readings, as many as make `count` texts."""
        readings = _likeliest(scan, count)
        while (found := len(np.unique(self.collection.text_of[readings]))) < count:
            more = _likeliest(scan, len(readings) + count - found)
            if len(more) == len(readings):
                break
            readings = more
        return readings

    def _narrow(self, reading: int, scan: Scan, readings: Integers) -> None:
        """The likeliest come first, so that the cutoff falls early."""
        if scan.closer:
            bounds = promise = scan.closer(readings)
        else:
            bounds, promise = scan.bounds[readings], scan.promise[readings]
        left = np.flatnonzero(bounds <= self._limit)
        size = 2 * self.k + 4 if self.cutoff == np.inf else 128
        while len(left):
            block, left = left, left[:0]
            if len(block) > 2 * size:
                order = np.argpartition(promise[block], size)
                block, left = np.sort(block[order[:size]]), np.sort(block[order[size:]])
            best = bounds[block]
            if scan.tighter and self.cutoff < np.inf:
                best = np.maximum(best, scan.tighter(readings[block], self._limit))
            self._solve(reading, readings[block], best)
            left = left[bounds[left] <= self._limit]
            size *= 8

    def _solve(self, reading: int, readings: Integers, bounds: Floats) -> None:
        engine = self.collection.engine
        order = np.flatnonzero(bounds <= self._limit)
        order = order[np.argsort(bounds[order], kind="stable")]
        for piece in self._pieces(order, self.collection.sizes[readings[order]]):
            chosen = readings[piece[bounds[piece] <= self._limit]]
            if not len(chosen):
                return
            distances = reading_distances(
                engine.settings,
                self.query,
                self.collection.batch(chosen),
                np.full(len(chosen), reading),
                np.arange(len(chosen)),
                engine.threads,
                self._limit if self.cutoff < np.inf else np.inf,
            )
            self._keep(self.collection.text_of[chosen], distances)

    def _pieces(self, order: Integers, sizes: Integers) -> Iterator[Integers]:
        ends = np.cumsum(sizes)
        start, most = 0, 2 * self.k + 44
        while start < len(order):
            fitting = np.searchsorted(ends, ends[start] + _MOST_SOLVED_POINTS, "right")
            stop = min(start + most, int(fitting))
            yield order[start:stop]
            start, most = stop, 2 * most

    def _keep(self, texts: Integers, distances: Floats) -> None:
        near = distances <= self.cutoff
        if not near.any():
            return
        texts = np.concatenate([self.texts, texts[near]])
        distances = np.concatenate([self.distances, distances[near]])
        order = np.lexsort((texts, distances))
        order = order[np.sort(np.unique(texts[order], return_index=True)[1])]
        if len(order) >= self.k:
            noise = self.collection.noise
            self.cutoff = float(distances[order[self.k - 1]]) + noise
            order = order[distances[order] <= self.cutoff] if noise else order[: self.k]
        self.texts, self.distances = texts[order], distances[order]


def _likeliest(scan: Scan, count: int) -> Integers:
    if scan.closer is None:
        return lowest(scan.promise, count)
    readings = lowest(scan.promise, max(4 * count, len(scan.promise) // 64))
    return readings[lowest(scan.closer(readings), count)]


def lowest(values: Floats, count: int) -> Integers:
    """The places of the lowest finite values, rising. A sample gives a ceiling for them."""
    ceiling = 1e300
    if len(values) > 32 * (count + 16):
        rank = count // 12 + 16
        ceiling = min(ceiling, np.partition(values[::16], rank)[rank])
    places = np.flatnonzero(values <= ceiling)
    if len(places) < count:
        places = np.flatnonzero(values <= 1e300)
    if len(places) > count:
        places = np.sort(places[np.argpartition(values[places], count)[:count]])
    return places
