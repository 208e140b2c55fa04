"""Word vectors on disk in a form that opens at once: parsed one time, memory-mapped afterwards."""

import hashlib
import json
import logging
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.cache import cache_dir
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io import atomic_path
from phrasemover.models import spacy_vectors
from phrasemover.models.static import StaticVectors
from phrasemover.models.vector_files import read_vectors

_VERSION = 1
_SMALL_BYTES = 2**20


def open_vector_file(path: Path) -> StaticVectors:
    name = str(path.resolve())
    if path.stat().st_size < _SMALL_BYTES:
        keys, vectors = zip(*read_vectors(path), strict=True)
        return StaticVectors(name, keys, np.array(vectors))

    def parse(stem: Path) -> StaticVectors:
        keys = _write_rows(read_vectors(path), stem.with_suffix(".f32"))
        return StaticVectors(name, keys, _map_rows(stem, len(keys)))

    return _cached(name, path, parse, _map_rows)


def open_spacy(vocab: Path, name: str) -> StaticVectors:
    def vectors(*_: object) -> NDArray[Any]:
        try:
            return np.asarray(np.load(vocab / "vectors", mmap_mode="r", allow_pickle=False))
        except (ValueError, EOFError) as error:
            raise PhrasemoverError(f"{vocab / 'vectors'} is damaged: {error}") from error

    def parse(_: Path) -> StaticVectors:
        keys, rows = spacy_vectors.read_keys(vocab)
        table = vectors()
        if table.ndim != 2 or max(rows) >= len(table):
            raise PhrasemoverError(f"{vocab / 'vectors'} has fewer rows than its keys need")
        return StaticVectors(name, keys, table, np.array(rows))

    return _cached(name, vocab / "vectors", parse, vectors)


def _cached(
    name: str,
    source: Path,
    parse: Callable[[Path], StaticVectors],
    vectors: Callable[[Path, int], NDArray[Any]],
) -> StaticVectors:
    """The cache can always be made again, so an unreadable one is rebuilt."""
    status = source.stat()
    key = f"{_VERSION} {source.resolve()} {status.st_size} {status.st_mtime_ns}"
    stem = cache_dir("vectors") / hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:32]
    try:
        listing = json.loads(stem.with_suffix(".json").read_bytes())
        keys, notes = listing["keys"], listing["warnings"]
        rows = np.load(stem.with_suffix(".npy"), allow_pickle=False)
        table = vectors(stem, len(keys))
        if table.shape[1] != listing["dimensions"] or len(rows) != len(keys):
            raise ValueError("the cache is cut off")
        loaded = StaticVectors(name, keys, table, rows, fingerprint=listing["fingerprint"])
    except (OSError, ValueError, KeyError, EOFError):
        logging.getLogger("phrasemover").info("reading %s (once; it is cached afterwards)", name)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            loaded = parse(stem)
        notes = [str(warning.message) for warning in caught]
        _write_listing(loaded, notes, stem)
    for note in notes:
        warn(note)
    return loaded


def _write_listing(table: StaticVectors, notes: list[str], stem: Path) -> None:
    with atomic_path(stem.with_suffix(".npy")) as temporary, temporary.open("wb") as stream:
        np.save(stream, table.rows)
    listing = {
        "fingerprint": table.fingerprint,
        "dimensions": table.dimensions,
        "warnings": notes,
        "keys": table.keys,
    }
    with atomic_path(stem.with_suffix(".json")) as temporary:
        temporary.write_text(json.dumps(listing), "ascii")


def _write_rows(rows: Iterable[tuple[str, NDArray[np.float32]]], path: Path) -> list[str]:
    keys = []
    with atomic_path(path) as temporary, temporary.open("wb") as stream:
        for key, vector in rows:
            keys.append(key)
            stream.write(vector.tobytes())
    return keys


def _map_rows(stem: Path, count: int) -> NDArray[np.float32]:
    return np.asarray(np.memmap(stem.with_suffix(".f32"), np.float32, "r")).reshape(count, -1)
