"""The distances between all texts of a corpus, a tile at a time."""

import errno
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from phrasemover.corpus.cluster import open_workers
from phrasemover.corpus.shards import Advance, Shard, Shards, encode_shard, faults_in
from phrasemover.scoring.engine import Engine
from phrasemover.transport.clouds import Floats

_SHARD_TEXTS = 512
_STRUCTURED_SHARD_TEXTS = 128
_CELL = np.dtype("<f8")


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
    with open_workers(engine, scheduler) as workers:
        shards = Shards(workers, encode_shard, texts, most)
        for i, j, tile in shards.tiles(_tile, advance):
            put(tile, shards.parts[i].start, shards.parts[j].start)
            if i != j:
                put(tile.T, shards.parts[j].start, shards.parts[i].start)
        return shards.by_position(shards.each(faults_in))


def matrix_rows(stream: IO[bytes]) -> Iterator[Floats]:
    """The rows that `write_matrix` wrote, one at a time."""
    stream.seek(0)
    np.lib.format.read_magic(stream)
    count = np.lib.format.read_array_header_1_0(stream)[0][0]
    for _ in range(count):
        yield np.frombuffer(stream.read(count * _CELL.itemsize), _CELL)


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
