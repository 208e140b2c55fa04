"""The distances between all texts of a corpus, a tile at a time.

The corpus is cut into shards of consecutive texts, and each shard is encoded once. A tile is the
part of the matrix that compares one shard with another. The cuts depend on the texts alone, so
one machine and a cluster do the same work.
"""

import errno
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from phrasemover.batching import batch_slices
from phrasemover.corpus.cluster import open_workers
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.transport.clouds import Floats, Integers

Advance = Callable[[int], None]
"""A function that is told how many more pairs of texts are done."""

_SHARD_TEXTS = 512
_STRUCTURED_SHARD_TEXTS = 128
SHARD_CHARACTERS = 1_000_000
_CELL = np.dtype("<f8")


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


def tiles(count: int) -> Iterator[tuple[int, int]]:
    """The pairs of shards on and above the diagonal."""
    return ((i, j) for i in range(count) for j in range(i, count))


def pairs_in(rows: slice, columns: slice) -> int:
    """How many pairs of two different texts a tile has."""
    height, width = rows.stop - rows.start, columns.stop - columns.start
    return height * (height - 1) // 2 if rows == columns else int(height * width)


def check_room(folder: Path, count: int) -> None:
    """Raise OSError now, not after hours, if the folder has no room for so many texts' matrix."""
    needed, free = count * count * _CELL.itemsize, shutil.disk_usage(folder).free
    if needed > free:
        raise OSError(
            errno.ENOSPC,
            f"a matrix of {count:,} texts takes {needed / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB "
            "is free (duplicates finds the close pairs without it)",
            str(folder),
        )


def write_matrix(
    engine: Engine, texts: list[Any], stream: IO[bytes], scheduler: str | None, advance: Advance
) -> dict[int, str]:
    """Write the square matrix to a seekable stream as .npy.

    Returns the position of each text that cannot be scored, whose row is NaN, with the reason.
    """
    count = len(texts)
    header = {"descr": _CELL.str, "fortran_order": False, "shape": (count, count)}
    np.lib.format.write_array_header_1_0(stream, header)
    origin = stream.tell()

    def put(tile: Floats, top: int, left: int) -> None:
        for row, cells in enumerate(np.ascontiguousarray(tile, _CELL), top):
            stream.seek(origin + (row * count + left) * _CELL.itemsize)
            stream.write(cells.tobytes())

    most = _STRUCTURED_SHARD_TEXTS if engine.settings.structured else _SHARD_TEXTS
    parts = batch_slices(texts, most, SHARD_CHARACTERS)
    with open_workers(engine, scheduler) as workers:
        shards = workers.keep(encode_shard, [texts[part] for part in parts])
        jobs = ((shards[i], None if i == j else shards[j]) for i, j in tiles(len(parts)))
        for (i, j), tile in zip(tiles(len(parts)), workers.map(_tile, jobs), strict=True):
            put(tile, parts[i].start, parts[j].start)
            if i != j:
                put(tile.T, parts[j].start, parts[i].start)
            advance(pairs_in(parts[i], parts[j]))
        return by_position(parts, workers.map(_faults, ((shard,) for shard in shards)))


def by_position(parts: list[slice], faults: Iterable[dict[int, str]]) -> dict[int, str]:
    """Merge the shards' reasons for not scoring texts, keyed by position in the whole corpus."""
    return {
        part.start + place: fault
        for part, of_shard in zip(parts, faults, strict=True)
        for place, fault in sorted(of_shard.items())
    }


def matrix_rows(stream: IO[bytes]) -> Iterator[Floats]:
    """The rows that `write_matrix` wrote, one at a time."""
    stream.seek(0)
    np.lib.format.read_magic(stream)
    count = np.lib.format.read_array_header_1_0(stream)[0][0]
    for _ in range(count):
        yield np.frombuffer(stream.read(count * _CELL.itemsize), _CELL)


def _faults(engine: Engine, shard: Shard) -> dict[int, str]:
    return shard.batch.faults


def _tile(engine: Engine, left: Shard, right: Shard | None) -> Floats:
    """The distances between two shards or, if there is no right one, within the left one."""
    other = left if right is None else right
    tile = np.empty((len(left.batch), len(other.batch)))
    if right is None:
        rows, columns = map(np.ascontiguousarray, np.triu_indices(len(tile)))
    else:
        rows, columns = np.divmod(np.arange(tile.size), tile.shape[1])
    distances = engine.distances(left.batch, other.batch, rows, columns)
    distances = engine.whole_distances(left.texts_at(rows), other.texts_at(columns), distances)
    tile[rows, columns] = distances
    if right is None:
        tile[columns, rows] = distances
    return tile
