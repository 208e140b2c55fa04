"""The distances between all texts of a corpus, a tile at a time.

The corpus is cut into shards, each encoded once, and a tile is one shard against another. The cuts
depend on the texts alone, so one machine and a cluster do the same work.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import IO, Any

import numpy as np

from phrasemover.batching import batch_slices
from phrasemover.corpus.cluster import Workers
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.transport.clouds import Floats

Advance = Callable[[int], None]
"""Takes how many more pairs of texts are done."""

_SHARD_TEXTS = 512
_STRUCTURED_SHARD_TEXTS = 128
SHARD_CHARACTERS = 1_000_000
_CELL = np.dtype("<f8")


def encode_shard(engine: Engine, texts: Sequence[Any]) -> Batch:
    """Arrays alone: nothing in the batch leads back to the model, so it is light to send."""
    batch, places = engine.gather(texts)
    if not np.array_equal(places, np.arange(len(batch))):
        batch = batch.take(places)
    return replace(batch, layouts=[])


def tiles(count: int) -> Iterator[tuple[int, int]]:
    """The pairs of shards on and above the diagonal."""
    return ((i, j) for i in range(count) for j in range(i, count))


def pairs_in(rows: slice, columns: slice) -> int:
    """How many pairs of two different texts a tile has."""
    height, width = rows.stop - rows.start, columns.stop - columns.start
    return height * (height - 1) // 2 if rows == columns else int(height * width)


def matrix_bytes(count: int) -> int:
    return count * count * _CELL.itemsize


def write_matrix(
    workers: Workers, texts: list[Any], stream: IO[bytes], advance: Advance
) -> dict[int, str]:
    """Write the square matrix to a seekable stream as .npy. Returns why some rows are NaN."""
    count = len(texts)
    header = {"descr": _CELL.str, "fortran_order": False, "shape": (count, count)}
    np.lib.format.write_array_header_1_0(stream, header)
    origin = stream.tell()

    def put(tile: Floats, top: int, left: int) -> None:
        for row, cells in enumerate(np.ascontiguousarray(tile, _CELL), top):
            stream.seek(origin + (row * count + left) * _CELL.itemsize)
            stream.write(cells.tobytes())

    structured = workers.engine.settings.structured
    most = _STRUCTURED_SHARD_TEXTS if structured else _SHARD_TEXTS
    parts = batch_slices(texts, most, SHARD_CHARACTERS)
    shards = workers.keep(encode_shard, [texts[part] for part in parts])
    jobs = ((shards[i], None if i == j else shards[j]) for i, j in tiles(len(parts)))
    for (i, j), tile in zip(tiles(len(parts)), workers.map(_tile, jobs), strict=True):
        put(tile, parts[i].start, parts[j].start)
        if i != j:
            put(tile.T, parts[j].start, parts[i].start)
        advance(pairs_in(parts[i], parts[j]))
    found = workers.map(_problems, ((shard,) for shard in shards))
    return {
        part.start + place: problem
        for part, problems in zip(parts, found, strict=True)
        for place, problem in sorted(problems.items())
    }


def matrix_rows(stream: IO[bytes]) -> Iterator[Floats]:
    """The rows that `write_matrix` wrote, one at a time."""
    stream.seek(0)
    np.lib.format.read_magic(stream)
    count = np.lib.format.read_array_header_1_0(stream)[0][0]
    for _ in range(count):
        yield np.frombuffer(stream.read(count * _CELL.itemsize), _CELL)


def _problems(engine: Engine, shard: Batch) -> dict[int, str]:
    return shard.problems


def _tile(engine: Engine, left: Batch, right: Batch | None) -> Floats:
    """With no right shard, the left one against itself."""
    if right is not None:
        rows, columns = np.divmod(np.arange(len(left) * len(right)), len(right))
        return engine.distances(left, right, rows, columns).reshape(len(left), len(right))
    rows, columns = map(np.ascontiguousarray, np.triu_indices(len(left)))
    tile = np.empty((len(left), len(left)))
    tile[rows, columns] = tile[columns, rows] = engine.distances(left, left, rows, columns)
    return tile
