"""Texts to the plain arrays that an index stores, a bounded chunk at a time."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.search.store import packing
from phrasemover.search.store.arrays import Store, dtype_of
from phrasemover.transport.clouds import Floats, Vectors
from phrasemover.transport.terms import centres_of_mass

EncodedChunk = tuple[dict[str, NDArray[Any]], dict[int, str]]
"""Arrays by the name of their file, and why some of the chunk's texts cannot be scored."""


def chunk_limits(engine: Engine) -> tuple[int, int]:
    """The most texts and characters in a chunk."""
    return (1_024, 100_000) if engine.model.contextual else (8_192, 1_000_000)


def encode_chunk(engine: Engine, texts: Sequence[Any]) -> EncodedChunk:
    """The result depends on the engine and the texts alone, wherever it is worked out."""
    batch, places = engine.gather(texts)
    batch = batch.take(places)
    arrays: dict[str, NDArray[Any]] = {
        "readings.i4": np.diff(batch.readings),
        "sizes.i4": np.diff(batch.clouds.starts),
        "surcharges.f8": batch.surcharges,
    }
    for term in engine.settings.terms:
        arrays |= term.store(batch.features[term.key])
    own = _contextual if engine.model.contextual else _static
    return arrays | own(engine, batch), batch.faults


def _static(engine: Engine, batch: Batch) -> dict[str, NDArray[Any]]:
    """Equal rows become one, except within a reading, whose problem must keep its exact shape."""
    table, weights, tags, rows, starts = batch.clouds
    known: dict[bytes, int] = {}
    same = [known.setdefault(key, row) for row, key in enumerate(_keys(table, weights, tags))]
    content, size = np.array(same, np.int64), max(len(same), 1)
    reading = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    uses, use_of = np.unique(reading * size + rows, return_inverse=True)
    groups = uses - uses % size + content[uses % size]
    order = np.argsort(groups, kind="stable")
    copy = np.empty(len(uses), np.int64)
    copy[order] = np.arange(len(uses)) - np.searchsorted(groups[order], groups[order])
    kept, merged = np.unique(copy * size + groups % size, return_inverse=True)
    kept %= size
    arrays = {
        "tokens.i4": merged[use_of],
        "vectors.f4": table[kept],
        "weights.f8": weights[kept],
        "tags.i8": tags[kept],
    }
    if engine.settings.sentence:
        arrays["mean-lengths.f4"] = np.linalg.norm(centres_of_mass(batch.clouds), axis=1)
    return arrays


def _contextual(engine: Engine, batch: Batch) -> dict[str, NDArray[Any]]:
    settings, clouds = engine.settings, batch.clouds
    arrays = packing.pack("sentence", sentence_vectors(batch))
    if not settings.words:
        return arrays
    vectors = clouds.table[clouds.rows]
    arrays |= packing.pack("unit", vectors)
    if settings.same_word != 1 or settings.structured:
        arrays["tags.i8"] = clouds.tags[clouds.rows]
    if not settings.structured:
        return arrays | {"weights.f4": clouds.weights[clouds.rows]}
    # What a plan says of structure can jump when a cost barely moves, so nothing is rounded.
    arrays |= {"vectors.f4": vectors, "weights.f8": clouds.weights[clouds.rows]}
    arrays["sentences.f4"] = batch.sentence_vectors
    if len(batch.attention):
        arrays["attention.f4"] = np.concatenate([own.reshape(-1) for own in batch.attention])
    return arrays


def sentence_vectors(batch: Batch) -> Vectors:
    """The method's own; if it has none, each reading's centre of mass."""
    if batch.sentence_vectors.shape[1]:
        return batch.sentence_vectors
    return centres_of_mass(batch.clouds).astype(np.float32)


def _keys(table: Vectors, weights: Floats, tags: NDArray[np.int64]) -> Iterator[bytes]:
    for vector, weight, tag in zip(table, weights, tags, strict=True):
        yield hashlib.sha256(vector.data).digest()[:16] + weight.tobytes() + tag.tobytes()


def table_file(compact: bool) -> str:
    """A compact index keeps static vectors in half precision."""
    return "vectors.f2" if compact else "vectors.f4"


class Vocabulary:
    """Merges the tables of a static index's chunks into one that grows."""

    def __init__(self, store: Store, dimensions: int, compact: bool) -> None:
        self._rows: dict[tuple[bytes, int], int] = {}
        self._file = table_file(compact)
        table = store.array(self._file, dimensions)
        self._place(table, store.array("weights.f8"), store.array("tags.i8"))

    def merged(self, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """The chunk with only its new rows, and its tokens as rows of the whole table."""
        arrays, kind = dict(arrays), dtype_of(self._file)
        most = np.finfo(kind).max if kind.itemsize < 4 else np.inf
        arrays[self._file] = arrays.pop("vectors.f4").clip(-most, most).astype(kind)
        table = {name: arrays[name] for name in (self._file, "weights.f8", "tags.i8")}
        before = len(self._rows)
        rows = self._place(*table.values())
        new = {name: values[rows >= before] for name, values in table.items()}
        return arrays | new | {"tokens.i4": rows[arrays["tokens.i4"]]}

    def _place(self, table: Vectors, weights: Floats, tags: NDArray[np.int64]) -> NDArray[np.int32]:
        copies: Counter[bytes] = Counter()
        rows = []
        for key in _keys(table, weights, tags):
            copies[key] += 1
            rows.append(self._rows.setdefault((key, copies[key]), len(self._rows)))
        return np.array(rows, np.int32)
