"""The tasks of a search for duplicates: encoding a shard, and finding the close pairs of a tile."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from phrasemover.corpus.close_pairs import ClosePairs, components, joined
from phrasemover.corpus.duplicates_pruning import Sketches, TileBounds, sketch
from phrasemover.corpus.shards import Shard, encode_shard
from phrasemover.models.encoders.space import lengths
from phrasemover.parallel import run_ranges
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.pricing import SIMILARITIES
from phrasemover.transport.clouds import Integers

_CROWDED_PAIRS = 8_192
"""A block of rows is crowded if it has about this many close pairs, or more."""
_SAMPLE_PAIRS = 64


class Summary(NamedTuple):
    """What the caller needs to know about a shard, which itself may stay on a cluster."""

    measure_of: Integers
    """For each text, the number of its measure within the shard."""
    faults: dict[int, str]
    """Why some texts cannot be scored."""
    total_length: float
    points: int
    """The sum of the lengths of the word vectors, and how many there are."""


@dataclass(frozen=True, eq=False)
class SketchedShard:
    """A shard that holds one text for each distinct measure."""

    shard: Shard
    sketches: Sketches
    summary: Summary


def sketch_shard(engine: Engine, texts: list[Any]) -> SketchedShard:
    shard = encode_shard(engine, texts)
    batch, numbers = shard.batch, dict[Hashable, int]()
    # The judge reads words that have no vector, so under it only equal texts are alike.
    keys = [text if shard.texts else _measure_key(batch, text) for text in range(len(batch))]
    measure_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
    vector_lengths = lengths(batch.clouds.table)[batch.clouds.rows]
    summary = Summary(measure_of, batch.faults, float(vector_lengths.sum()), len(vector_lengths))
    if len(numbers) < len(batch):
        shard = Shard(batch.take(np.unique(measure_of, return_index=True)[1]), [])
    return SketchedShard(shard, sketch(engine.settings, shard.batch), summary)


def _measure_key(batch: Batch, text: int) -> Hashable:
    """Equal for texts that are encoded alike, as when they differ only in unknown words."""
    first, stop = batch.readings[text : text + 2].tolist()
    if stop != first + 1:
        return text
    runs = [(batch.clouds.rows, batch.clouds.starts), *batch.features.values()]
    return tuple(values[starts[first] : starts[stop]].tobytes() for values, starts in runs)


def summary_of(engine: Engine, shard: SketchedShard) -> Summary:
    return shard.summary


def close_pairs(
    engine: Engine,
    left: SketchedShard,
    right: SketchedShard | None,
    threshold: float,
    list_all: bool,
    labels: tuple[Integers, Integers] | None,
) -> tuple[ClosePairs, bool]:
    """The close pairs of two shards, or within the left one, and whether that is all of them.

    list_all: if false, a crowded block gives only enough pairs to connect the same measures.
    labels: one for each measure of each side. Only pairs with equal labels are then looked for.
    """
    if not len(left.sketches.vectors) or not len((right or left).sketches.vectors):
        return joined([]), True
    tile = _Tile(engine, left, right, threshold, labels)
    found: list[ClosePairs] = []
    crowded: list[int] = []

    def work(first_block: int, stop: int) -> None:
        for block in range(first_block, stop):
            a, b = tile.candidates(block)
            if not list_all and tile.is_crowded(a, b):
                crowded.append(block)
            else:
                found.append(tile.close(a, b, tile.bounds.block_threads))

    run_ranges(work, tile.bounds.blocks, engine.threads, 1)
    return tile.connect(tile.judged(joined(found)), sorted(crowded)), not crowded


class _Tile:
    """Two shards. `a` and `b` are paired readings of each, and results are pairs of measures."""

    def __init__(
        self,
        engine: Engine,
        left: SketchedShard,
        right: SketchedShard | None,
        threshold: float,
        labels: tuple[Integers, Integers] | None,
    ) -> None:
        self.engine, self.threshold, self.labels = engine, threshold, labels
        self.within_left, right = right is None, right or left
        self.left, self.right = left.shard, right.shard
        self.bounds = TileBounds(engine, left.sketches, right.sketches, _reach(engine, threshold))
        self.left_owners, self.right_owners = (
            np.repeat(np.arange(len(side.batch)), np.diff(side.batch.readings))
            for side in (self.left, self.right)
        )

    def candidates(self, block: int) -> tuple[Integers, Integers]:
        a, b = self.bounds.candidates(block, self.within_left)
        if self.within_left:
            kept = self.left_owners[a] < self.right_owners[b]
            a, b = a[kept], b[kept]
        if self.labels:
            kept = self.labels[0][self.left_owners[a]] == self.labels[1][self.right_owners[b]]
            a, b = a[kept], b[kept]
        return a, b

    def close(self, a: Integers, b: Integers, threads: int) -> ClosePairs:
        a, b, distances = self.bounds.within_threshold(a, b, threads)
        return ClosePairs(self.left_owners[a], self.right_owners[b], distances)

    def is_crowded(self, a: Integers, b: Integers) -> bool:
        if len(a) < _CROWDED_PAIRS:
            return False
        sample = _sample(len(a), _SAMPLE_PAIRS)
        close = self.close(a[sample], b[sample], 1)
        return len(close.firsts) * len(a) >= _CROWDED_PAIRS * len(sample) and len(close.firsts) > 2

    def judged(self, pairs: ClosePairs) -> ClosePairs:
        """Keep each pair once, at its least distance, if it is close with the judge's cost too."""
        pairs = pairs.take(np.lexsort(pairs[::-1]))
        new = (np.diff(pairs.firsts, prepend=-1) != 0) | (np.diff(pairs.seconds, prepend=-1) != 0)
        firsts, seconds, distances = pairs.take(np.flatnonzero(new))
        xs, ys = self.left.texts_at(firsts), self.right.texts_at(seconds)
        distances = self.engine.whole_distances(xs, ys, distances)
        return ClosePairs(firsts, seconds, distances).take(
            np.flatnonzero(distances <= self.threshold)
        )

    def connect(self, pairs: ClosePairs, blocks: list[int]) -> ClosePairs:
        """Add pairs from these blocks until no other pair there would connect anything more."""
        offset = 0 if self.within_left else len(self.left.batch)
        for block in blocks:
            a, b = self.candidates(block)
            misses = 0
            while True:
                parts = components(offset + len(self.right.batch), pairs[0], pairs[1] + offset)
                ends = parts[self.left_owners][a], parts[self.right_owners + offset][b]
                apart = np.flatnonzero(ends[0] != ends[1])
                if not len(apart):
                    break
                # Try about one pair for each part, and more each time that few turn out close.
                count = max(int(np.count_nonzero(np.bincount(end[apart]))) for end in ends)
                tried = _sample(len(apart), count << misses)
                new = self.judged(self.close(a[apart[tried]], b[apart[tried]], self.engine.threads))
                misses += 2 * len(new.firsts) < len(tried)
                pairs, apart = joined([pairs, new]), np.delete(apart, tried)
                a, b = a[apart], b[apart]
        return pairs


def _reach(engine: Engine, threshold: float) -> float:
    """How far apart transport alone may put a pair that ends within the threshold.

    The judge only adds distance, except that it brings any pair with one claim to a fixed one.
    """
    grading = engine.settings.grading
    if not (grading and engine.judges_distance):
        return threshold
    return math.inf if threshold >= grading.judged_distance(SIMILARITIES["same"][0]) else threshold


def _sample(total: int, count: int) -> Integers:
    """Some numbers below `total`, in order, and the same on every run."""
    return np.sort(np.random.default_rng(0).choice(total, min(count, total), replace=False))
