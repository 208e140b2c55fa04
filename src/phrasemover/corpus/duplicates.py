"""The pairs of texts at or under a distance, and the groups that they form."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from phrasemover import limits
from phrasemover.batching import batch_slices
from phrasemover.corpus.cluster import Workers, open_workers
from phrasemover.corpus.duplicates_pruning import (
    ClosePairs,
    Shard,
    close_pairs,
    joined,
    sketch_shard,
)
from phrasemover.corpus.matrix import SHARD_CHARACTERS, by_position, pairs_in, tiles
from phrasemover.errors import PhrasemoverError
from phrasemover.files import as_texts
from phrasemover.methods.settings import check_range, transport_share
from phrasemover.models.encoders.space import lengths
from phrasemover.mover import Mover, require_mover
from phrasemover.ragged import ragged_take, starts_of
from phrasemover.scoring.engine import Engine
from phrasemover.transport.clouds import Integers

_SHARD_TEXTS = 4_096
_USUAL_THRESHOLD = 0.1

logger = logging.getLogger("phrasemover")


@dataclass(frozen=True, eq=False)
class Duplicates:
    """Texts are named by their positions. Copies of a text are held once, however many."""

    threshold: float
    problems: dict[int, str] = field(repr=False)
    """Why some texts cannot be scored. They are in no pair."""
    _originals: Integers = field(repr=False)
    """For each position, which of the distinct texts stands there."""
    _pairs: ClosePairs = field(repr=False)
    """Between distinct texts, each pair once. A text that has copies is paired with itself."""

    @cached_property
    def groups(self) -> list[list[int]]:
        """Texts that a chain of close pairs connects, in the order of their first members."""
        firsts, seconds, _ = self._pairs
        shape = (len(self._copies),) * 2
        graph = coo_array((np.ones(len(firsts), bool), (firsts, seconds)), shape)
        labels = connected_components(graph, directed=False)[1]
        members = self._paired_positions()
        groups: dict[int, list[int]] = {}
        owners = labels[self._originals[members]].tolist()
        for position, label in zip(members.tolist(), owners, strict=True):
            groups.setdefault(label, []).append(position)
        return list(groups.values())

    @property
    def pair_count(self) -> int:
        firsts, seconds, _ = self._pairs
        a, b = self._copies[firsts], self._copies[seconds]
        return int(np.where(firsts == seconds, a * (a - 1) // 2, a * b).sum())

    def pairs(self) -> Iterator[tuple[int, int, float]]:
        """Each (first, second, distance) with first < second, in order, made as it is read."""
        neighbours, pair_starts = self._neighbours()
        positions, copy_starts = np.argsort(self._originals, kind="stable"), starts_of(self._copies)
        for first in self._paired_positions().tolist():
            own = slice(*pair_starts[self._originals[first] :][:2])
            places, starts = ragged_take(copy_starts, neighbours.seconds[own])
            seconds = positions[places]
            distances = np.repeat(neighbours.distances[own], np.diff(starts))
            later = np.flatnonzero(seconds > first)
            later = later[np.argsort(seconds[later])]
            for pair in zip(seconds[later].tolist(), distances[later].tolist(), strict=True):
                yield (first, *pair)

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, with the command's JSON keys and positions for ids."""
        return {
            "threshold": self.threshold,
            "unscored": [{"id": place, "status": fault} for place, fault in self.problems.items()],
            "groups": self.groups,
            "pairs": [{"first": a, "second": b, "distance": d} for a, b, d in self.pairs()],
        }

    @cached_property
    def _copies(self) -> Integers:
        return np.bincount(self._originals)

    def _paired_positions(self) -> Integers:
        paired = np.zeros(len(self._copies), bool)
        paired[self._pairs.firsts] = paired[self._pairs.seconds] = True
        return np.flatnonzero(paired[self._originals])

    def _neighbours(self) -> tuple[ClosePairs, Integers]:
        """The pairs both ways, sorted by their first texts, and where each text's start."""
        firsts, seconds, distances = self._pairs
        apart = firsts != seconds
        both = joined([self._pairs, ClosePairs(seconds[apart], firsts[apart], distances[apart])])
        order = np.argsort(both.firsts, kind="stable")
        starts = starts_of(np.bincount(both.firsts, minlength=len(self._copies)))
        return ClosePairs(both.firsts[order], both.seconds[order], both.distances[order]), starts


def duplicates(
    mover: Mover,
    texts: Iterable[Any],
    threshold: float | None = None,
    *,
    scheduler: str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Duplicates:
    """Exactly the pairs that `mover.matrix(texts)` has at or under the threshold, by pruning.

    threshold: by default about one word in ten: 0.1, times the mean length of the vectors if
        the method's cost is Euclidean.
    scheduler: the address of a Dask scheduler, to do the work there.
    progress: takes how many more of the n * (n - 1) / 2 pairs are done.
    """
    engine = require_mover(mover).engine
    if threshold is not None:
        threshold = check_range("threshold", threshold, math.inf)
    elif engine.settings.fused and not transport_share(engine.settings):
        raise PhrasemoverError(f"{engine.settings.name} has no usual threshold: give one")
    distinct, originals = _distinct(as_texts(texts, "texts"))
    advance = progress or (lambda count: None)
    advance(math.comb(len(originals), 2) - math.comb(len(distinct), 2))
    parts = batch_slices(distinct, _SHARD_TEXTS, SHARD_CHARACTERS)
    engine.space  # noqa: B018  (worked out now, with the BLAS as it is for every other call)
    # Our own threads share out whole blocks; the BLAS's would only compete with them.
    with open_workers(engine, scheduler) as workers, threadpool_limits(1, "blas"):
        shards = workers.keep(sketch_shard, [distinct[part] for part in parts])
        summaries = list(workers.map(_summary, ((shard,) for shard in shards)))
        if threshold is None:
            threshold = _usual_threshold(engine, [summary[1:] for summary in summaries])
        pairs = _find_pairs(workers, parts, shards, threshold, advance)
    faults = by_position(parts, (summary[0] for summary in summaries))
    unusable = np.flatnonzero(np.isin(originals, list(faults))).tolist()
    problems = {position: faults[int(originals[position])] for position in unusable}
    copied = np.setdiff1d(np.flatnonzero(np.bincount(originals) > 1), np.array([*faults], np.int64))
    pairs.append(ClosePairs(copied, copied, np.zeros(len(copied))))
    return Duplicates(threshold, problems, originals, joined(pairs))


def _distinct(items: list[Any]) -> tuple[list[Any], Integers]:
    places: dict[Any, int] = {}
    distinct: list[Any] = []
    originals = []
    for item in items:
        key = item if isinstance(item, str) else tuple(item) if isinstance(item, list) else id(item)
        originals.append(places.setdefault(key, len(places)))
        if len(distinct) < len(places):
            distinct.append(item)
    return distinct, np.array(originals, np.int64)


def _summary(engine: Engine, shard: Shard) -> tuple[dict[int, str], float, int]:
    """A shard's unusable texts, and the total length and the number of its points' vectors."""
    clouds = shard.batch.clouds
    return shard.batch.problems, float(lengths(clouds.table)[clouds.rows].sum()), len(clouds.rows)


def _usual_threshold(engine: Engine, sizes: list[tuple[float, int]]) -> float:
    settings = engine.settings
    scale = transport_share(settings) if settings.fused else 1.0
    if not settings.cosine and (points := sum(count for _, count in sizes)):
        scale *= sum(length for length, _ in sizes) / points
    threshold = float(f"{_USUAL_THRESHOLD * scale:.2g}")
    logger.info("threshold: %g, about one word in ten (--threshold sets it)", threshold)
    return threshold


def _find_pairs(
    workers: Workers,
    parts: list[slice],
    shards: list[Any],
    threshold: float,
    advance: Callable[[int], None],
) -> list[ClosePairs]:
    jobs = ((shards[i], None if i == j else shards[j], threshold) for i, j in tiles(len(parts)))
    found, count = [], 0
    for (i, j), pairs in zip(tiles(len(parts)), workers.map(close_pairs, jobs), strict=True):
        firsts, seconds, distances = pairs
        if len(distances):
            found.append(ClosePairs(firsts + parts[i].start, seconds + parts[j].start, distances))
        if (count := count + len(distances)) > limits.CLOSE_PAIRS:
            raise PhrasemoverError(
                f"over {limits.CLOSE_PAIRS:,} pairs of different texts are within {threshold:g}: "
                "lower the threshold, or use matrix"
            )
        advance(pairs_in(parts[i], parts[j]))
    return found
