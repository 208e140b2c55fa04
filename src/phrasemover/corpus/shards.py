"""A corpus cut into shards of consecutive texts, each of which is encoded once.

A tile is the work of comparing one shard with another. The cuts depend on the texts alone, so one
machine and a cluster do the same work.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from phrasemover.batching import batch_slices
from phrasemover.corpus.cluster import Result, Workers
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.transport.clouds import Integers

Advance = Callable[[int], None]
"""A function that is told how many more pairs of texts are done."""

_SHARD_CHARACTERS = 1_000_000


class Shard(NamedTuple):
    """Encoded texts. Nothing in a shard refers to the model, so it is light to send."""

    batch: Batch
    texts: list[str]
    """The texts as written if a judge has to read them, and otherwise empty."""

    def texts_at(self, places: Integers) -> Iterator[str]:
        return (self.texts[place] for place in places)


def encode_shard(engine: Engine, texts: Sequence[Any]) -> Shard:
    batch, places = engine.gather(texts)
    if not np.array_equal(places, np.arange(len(batch))):
        batch = batch.take(places)
    written = [engine.written(text) for text in texts] if engine.judges_distance else []
    return Shard(replace(batch, layouts=[]), written)


class Shards:
    """What a task made of each shard. On a cluster, that stays with the workers."""

    def __init__(
        self, workers: Workers, encode: Callable[..., Any], texts: list[Any], most_texts: int
    ) -> None:
        self._workers = workers
        self.parts = batch_slices(texts, most_texts, _SHARD_CHARACTERS)
        self.handles = workers.keep(encode, [texts[part] for part in self.parts])

    def each(self, task: Callable[..., Result]) -> list[Result]:
        return list(self._workers.map(task, ((shard,) for shard in self.handles)))

    def tiles(
        self,
        task: Callable[..., Result],
        advance: Advance,
        arguments: Callable[[int, int], tuple[Any, ...]] = lambda i, j: (),
    ) -> Iterator[tuple[int, int, Result]]:
        """The task's result for shards i and j, wherever i <= j. It gets None for j if i == j."""
        shards, sizes = self.handles, [part.stop - part.start for part in self.parts]
        tiles = list(combinations_with_replacement(range(len(shards)), 2))
        jobs = ((shards[i], None if i == j else shards[j], *arguments(i, j)) for i, j in tiles)
        for (i, j), result in zip(tiles, self._workers.map(task, jobs), strict=True):
            yield i, j, result
            advance(sizes[i] * (sizes[i] - 1) // 2 if i == j else sizes[i] * sizes[j])

    def by_position(self, faults: Iterable[dict[int, str]]) -> dict[int, str]:
        """Merge the shards' reasons for not scoring texts, by position in the whole corpus."""
        return {
            part.start + place: fault
            for part, of_shard in zip(self.parts, faults, strict=True)
            for place, fault in sorted(of_shard.items())
        }


def faults_in(engine: Engine, shard: Any) -> dict[int, str]:
    """A task for any shard that has a `batch`."""
    return dict(shard.batch.faults)
