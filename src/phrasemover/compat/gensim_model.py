"""gensim's KeyedVectors as its own Word Mover's Distance reads them."""

import threading
from typing import Any
from uuid import uuid4

import numpy as np

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.models.encoders.space import lengths
from phrasemover.models.static import StaticVectors
from phrasemover.transport.clouds import Integers, Vectors


def keyed_vectors(model: Any) -> Any:
    kv = getattr(model, "wv", model)
    if not (hasattr(kv, "key_to_index") and hasattr(kv, "vectors")):
        raise PhrasemoverError(f"expected gensim's KeyedVectors, not {type(model).__name__}")
    return kv


def vectors_of(kv: Any, tokens: list[Any], norm: bool) -> Vectors:
    """A copy of the vectors of some known tokens alone, however large the table is."""
    try:
        table = kv.vectors.take([kv.key_to_index[token] for token in tokens], axis=0)
    except KeyError:  # fastText makes vectors for words that it has not seen.
        table = np.array([kv.get_vector(token) for token in tokens])
    table = np.ascontiguousarray(table, np.float32)
    sizes = lengths(table)
    if len(sizes) and not 0 < sizes.min() <= sizes.max() < np.inf:
        _report_faults(tokens, sizes.tolist())
        sizes[sizes == 0] = 1.0
    if norm:
        table /= sizes.astype(np.float32)[:, None]
    return table


def _report_faults(tokens: list[Any], sizes: list[float]) -> None:
    for token, size in zip(tokens, sizes, strict=True):
        if not size < np.inf:
            raise PhrasemoverError(f"the vector of {token!r} holds NaN or infinity")
        if size == 0:
            warn(f"{token!r} is skipped: its vector is zero")


class UnitVectors(StaticVectors):
    """KeyedVectors scaled to unit length, without a copy. Tokens are looked up exactly as given."""

    def __init__(self, kv: Any) -> None:
        self._kv, self._lock = kv, threading.Lock()
        self._met: list[str] = []
        self._numbers: dict[str, int] = {}
        # Its measures are never stored, so a table of gigabytes need not be hashed.
        super().__init__("gensim", self._met, kv.vectors, None, self._numbers, uuid4().hex[:12])

    def find_token(self, token: str) -> int | None:
        with self._lock:
            if token not in self._numbers and token in self._kv:
                self._met.append(token)
                self._numbers[token] = len(self._met) - 1
        return self._numbers.get(token)

    def take(self, ranks: Integers) -> Vectors:
        table = np.zeros((len(ranks), self.dimensions), np.float32)
        known = [self._met[rank] for rank in ranks.tolist() if rank >= 0]
        table[ranks >= 0] = vectors_of(self._kv, known, True)
        return table
