"""Groups of texts that make the same claim: cheap candidates first, and then the comparison.

1. Each text is paired with the few earlier texts whose mean vectors are nearest to its own.
2. Transport, without the judge, orders those pairs and drops the far ones.
3. The comparison reads them, closest first. Two groups merge only if it finds the same claim
   between the members of one and those of the other, so no chain of small changes forms a group.
"""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from phrasemover.corpus.close_pairs import ClosePairs, joined
from phrasemover.corpus.cluster import Workers
from phrasemover.corpus.shards import Advance, Shards, encode_shard, faults_in
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.transport.clouds import Floats, Integers, Vectors

_SHARD_TEXTS = 4_096
_NEIGHBOURS = 4
_REACH = 0.03, 0.6
"""Nearer texts differ in little but punctuation, and further ones in their claim."""
_LEAST_PAIRS = 300
_PAIRS_A_TEXT = 0.06
"""How many judged pairs are enough: they take about as long as encoding the corpus did."""
_UNJUDGED_PAIR = 0.05
"""What a pair counts for if its words settle it."""
_WITNESSES = 8
"""How many members of a group, from its first on, stand for it when it merges."""
_BATCH_PAIRS = 64
_JOB_PAIRS = 16


class _Shard(NamedTuple):
    batch: Batch
    means: Vectors
    """The mean vector of each text at unit length, or zeros if it cannot be scored."""


class ClaimSearch:
    """Some distinct texts of one language, which are named by their places in the list."""

    def __init__(self, workers: Workers, items: list[Any]) -> None:
        self._workers = workers
        self._work = 0.0
        self._texts = [workers.engine.written(item) for item in items]
        self._shards = Shards(workers, _encoded, items, _SHARD_TEXTS)
        self.faults = self._shards.by_position(self._shards.each(faults_in))
        self._group_of = [[text] for text in range(len(items))]
        self.reasons: dict[tuple[int, int], str | None] = {}
        """For each pair that was read, why its claims differ, or None if they are the same."""

    def group(self, threshold: float | None, advance: Advance) -> tuple[Integers, float]:
        """For each text a number that its group shares, and the distance that the search reached.

        Without a threshold, it stops when enough pairs have been read.
        """
        candidates = self._measured(*self._nearest_earlier(advance))
        firsts, seconds, distances = candidates.take(np.lexsort(candidates))
        enough = max(_LEAST_PAIRS, _PAIRS_A_TEXT * len(self._texts))
        reach = _REACH[1] if threshold is None else threshold
        pairs = list(zip(firsts.tolist(), seconds.tolist(), strict=True))
        del pairs[np.searchsorted(distances, reach, "right") :]
        for start in range(0, len(pairs), _BATCH_PAIRS):
            if threshold is None and self._work >= enough and distances[start] > _REACH[0]:
                reach = math.floor(1_000 * distances[start]) / 1_000
                break
            self._merge(pairs[start : start + _BATCH_PAIRS])
        return np.array([group[0] for group in self._group_of], np.int64), reach

    def _merge(self, pairs: list[tuple[int, int]]) -> None:
        """Read some pairs, and merge the groups of those that make the same claim."""
        group_of = self._group_of
        pairs = [(a, b) for a, b in pairs if self._may_merge(group_of[a], group_of[b])]
        self._read(pairs)
        for a, b in pairs:
            large, small = sorted((group_of[a], group_of[b]), key=len, reverse=True)
            if not self.reasons[a, b] and self._agree(large, small):
                large += small
                for text in small:
                    group_of[text] = large

    def same_pairs(self) -> ClosePairs:
        """The pairs that were read and make the same claim, with their distances."""
        same = [pair for pair, reason in self.reasons.items() if reason is None]
        return self._measured(*np.array(same, np.int64).reshape(-1, 2).T)

    def _may_merge(self, group: list[int], other: list[int]) -> bool:
        """Whether they are two groups, with no known difference between their witnesses."""
        return group is not other and not any(map(self.reasons.get, _across(group, other)))

    def _agree(self, group: list[int], other: list[int]) -> bool:
        if not self._may_merge(group, other):
            return False
        self._read(_across(group, other))
        return self._may_merge(group, other)

    def _read(self, pairs: list[tuple[int, int]]) -> None:
        unread = [pair for pair in pairs if pair not in self.reasons]
        jobs = [unread[start : start + _JOB_PAIRS] for start in range(0, len(unread), _JOB_PAIRS)]
        texts = self._texts
        tasks = (([(texts[a], texts[b]) for a, b in job],) for job in jobs)
        for job, (reasons, work) in zip(jobs, self._workers.map(_reasons, tasks), strict=True):
            self.reasons.update(zip(job, reasons, strict=True))
            self._work += work

    def _nearest_earlier(self, advance: Advance) -> tuple[Integers, Integers]:
        """Pairs of an earlier and a later text."""
        parts = self._shards.parts
        nearest = np.zeros((len(self._texts), _NEIGHBOURS), np.int64)
        cosines = np.zeros(nearest.shape)
        for i, j, found in self._shards.tiles(_nearest, advance):
            texts = np.hstack([nearest[parts[j]], found[0] + parts[i].start])
            values = np.hstack([cosines[parts[j]], found[1]])
            best = np.argsort(-values, axis=1, kind="stable")[:, :_NEIGHBOURS]
            nearest[parts[j]] = np.take_along_axis(texts, best, axis=1)
            cosines[parts[j]] = np.take_along_axis(values, best, axis=1)
        later, rank = np.nonzero(cosines > 0)
        return nearest[later, rank], later

    def _measured(self, firsts: Integers, seconds: Integers) -> ClosePairs:
        """Pairs of an earlier and a later text with their distances, a tile at a time."""
        shards, starts = self._shards.handles, np.array([part.start for part in self._shards.parts])
        rows, columns = (np.searchsorted(starts, side, "right") - 1 for side in (firsts, seconds))
        tile_of = rows * len(starts) + columns
        order = np.argsort(tile_of, kind="stable")
        by_tile = np.split(order, np.flatnonzero(np.diff(tile_of[order])) + 1) if len(order) else []
        jobs = (
            (shards[i], shards[j], firsts[tile] - starts[i], seconds[tile] - starts[j])
            for tile in by_tile
            for i, j in [(rows[tile[0]], columns[tile[0]])]
        )
        found = zip(by_tile, self._workers.map(_distances, jobs), strict=True)
        return joined([ClosePairs(firsts[tile], seconds[tile], values) for tile, values in found])


def _across(group: list[int], other: list[int]) -> list[tuple[int, int]]:
    """The pairs of two groups' witnesses, each with its earlier text first."""
    return [(min(pair), max(pair)) for pair in product(group[:_WITNESSES], other[:_WITNESSES])]


# The tasks, which run in this process or on a cluster.


def _encoded(engine: Engine, texts: list[Any]) -> _Shard:
    batch = encode_shard(engine, texts).batch
    return _Shard(batch, batch.centroids(np.arange(len(batch))))


def _nearest(engine: Engine, earlier: _Shard, later: _Shard | None) -> tuple[Integers, Floats]:
    """For each later text its nearest earlier ones, and their cosines, which are 0 for none."""
    cosines = (later or earlier).means @ earlier.means.T
    if later is None:
        cosines = np.tril(cosines, -1)
    rows = np.arange(len(cosines))
    nearest = np.empty((len(rows), _NEIGHBOURS), np.int64)
    values = np.empty(nearest.shape)
    for rank in range(_NEIGHBOURS):
        nearest[:, rank] = best = cosines.argmax(axis=1)
        values[:, rank] = cosines[rows, best]
        cosines[rows, best] = 0
    return nearest, values


def _distances(engine: Engine, left: _Shard, right: _Shard, a: Integers, b: Integers) -> Floats:
    return engine.distances(left.batch, right.batch, a, b)


def _reasons(engine: Engine, pairs: list[tuple[str, str]]) -> tuple[list[str | None], float]:
    """Why each pair is kept apart, or None if it makes one claim; and the work that this took."""
    olds, news = zip(*pairs, strict=True)
    comparisons = engine.compare(olds, news, detail="sameness")
    reasons = [
        None if found.relation == "same" else next((e.reason for e in found.edits), "meaning")
        for found in comparisons
    ]
    return reasons, sum(1.0 if found.entailment else _UNJUDGED_PAIR for found in comparisons)
