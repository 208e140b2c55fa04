"""Word vectors on disk in a form that opens at once: parsed one time, memory-mapped afterwards."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.cache import cache_dir
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io import atomic_path
from phrasemover.models import vector_files
from phrasemover.models.prepared import cache_key, remembered
from phrasemover.models.static import StaticVectors
from phrasemover.models.vector_files import read_vectors

_SMALL_BYTES = 2**20


def open_vector_file(path: Path) -> StaticVectors:
    name = str(path.resolve())
    if path.stat().st_size < _SMALL_BYTES:
        keys, vectors = zip(*read_vectors(path), strict=True)
        return StaticVectors(name, keys, np.array(vectors))
    copy = cache_dir("vectors") / f"{cache_key([path])}.f32"

    def mapped(count: int) -> NDArray[np.float32]:
        return np.asarray(np.memmap(copy, np.float32, "r")).reshape(count, -1)

    def parse() -> StaticVectors:
        keys = []
        with atomic_path(copy) as temporary, temporary.open("wb") as stream:
            for key, vector in read_vectors(path):
                keys.append(key)
                stream.write(vector.tobytes())
        return StaticVectors(name, keys, mapped(len(keys)))

    def is_whole(listing: Any) -> bool:
        size = 4 * len(listing["keys"]) * listing["dimensions"]
        return copy.is_file() and copy.stat().st_size == size

    listing = remembered([path], "vectors", lambda: _listing(name, parse), is_whole)
    return _table(name, listing, mapped(len(listing["keys"])))


def open_spacy(vocab: Path, name: str) -> StaticVectors:
    path = vocab / "vectors"
    try:
        vectors = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except (ValueError, EOFError) as error:
        raise PhrasemoverError(f"{path} is damaged: {error}") from error

    def parse() -> StaticVectors:
        keys, rows = vector_files.spacy_keys(vocab)
        if vectors.ndim != 2 or max(rows) >= len(vectors):
            raise PhrasemoverError(f"{path} has fewer rows than its keys need")
        return StaticVectors(name, keys, vectors, np.array(rows))

    return _table(name, remembered([path], "vectors", lambda: _listing(name, parse)), vectors)


def _listing(name: str, parse: Callable[[], StaticVectors]) -> dict[str, Any]:
    """All of a table but its vectors, with the warnings that reading it gave."""
    logging.getLogger("phrasemover").info("reading %s (once; it is cached afterwards)", name)
    with warnings.catch_warnings(record=True, action="always") as caught:
        table = parse()
    return {
        "fingerprint": table.fingerprint,
        "dimensions": table.dimensions,
        "warnings": [str(warning.message) for warning in caught],
        "keys": table.keys,
        "rows": table.rows.tolist(),
    }


def _table(name: str, listing: Any, vectors: NDArray[Any]) -> StaticVectors:
    for message in listing["warnings"]:
        warn(message)
    rows = np.array(listing["rows"], np.int64)
    return StaticVectors(name, listing["keys"], vectors, rows, fingerprint=listing["fingerprint"])
