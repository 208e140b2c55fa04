"""gensim's Word Mover's Distance, for code that changes only an import.

It departs from gensim where gensim is wrong: words that share a vector are at distance 0, not
infinity; a zero vector is skipped with a warning; and a string in place of tokens is an error.
"""

import os
import pickle
import threading
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import IO, Any
from uuid import uuid4

import numpy as np

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io import atomic_path
from phrasemover.models.encoders.space import lengths
from phrasemover.models.static import StaticVectors
from phrasemover.mover import Mover
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.weighing import too_many_units
from phrasemover.search.index import Index
from phrasemover.tables import as_texts
from phrasemover.transport.clouds import (
    Clouds,
    Floats,
    Ground,
    Integers,
    Vectors,
    solve_pairs,
    transport_pairs,
)

__all__ = ["WmdSimilarity", "wmdistance"]

_EUCLIDEAN = Ground(False, 1.0)
_FIRST, _SECOND = np.array([0], np.int64), np.array([1], np.int64)


def wmdistance(
    kv: Any, document1: Iterable[str], document2: Iterable[str], norm: bool = True
) -> float:
    """`kv.wmdistance(document1, document2, norm)`: infinity if a side has no known token."""
    kv = _keyed_vectors(kv)
    sides = _tokens(document1, "document1"), _tokens(document2, "document2")
    known = [token for token in dict.fromkeys(sides[0] + sides[1]) if token in kv]
    table = _vectors_of(kv, known, norm)
    usable = np.any(table, axis=1)
    places = {token: row for row, token in enumerate(known) if usable[row]}
    first, second = ([places[token] for token in side if token in places] for side in sides)
    if not first or not second:
        return float("inf")
    if len(places) > limits.UNITS and (units := max(len({*first}), len({*second}))) > limits.UNITS:
        raise PhrasemoverError(too_many_units(units))
    rows = np.array(first + second, np.int32)
    starts = np.array([0, len(first), len(rows)], np.int64)
    clouds = Clouds(table, np.ones(len(table)), np.zeros(len(table), np.int64), rows, starts)
    distance = np.array([np.inf])
    solve_pairs(transport_pairs, clouds, clouds, _FIRST, _SECOND, _EUCLIDEAN, distance)
    if np.isnan(distance[0]):
        raise PhrasemoverError("the solver did not finish: the vectors are too large to compare")
    return float(distance[0])


class WmdSimilarity:
    """`gensim.similarities.WmdSimilarity`: 1 / (1 + distance) from queries to a corpus of tokens.

    `index[query]` is an array, or with `num_best` a list of (position, similarity), best first and
    without zeros. A list of queries gives one result each. The corpus is encoded once, here.
    """

    def __init__(
        self,
        corpus: Iterable[Iterable[str]],
        kv_model: Any,
        num_best: int | None = None,
        chunksize: int = 256,
    ) -> None:
        self.corpus = [_tokens(text, f"corpus[{place}]") for place, text in enumerate(corpus)]
        self.wv = _keyed_vectors(kv_model)
        self.num_best = num_best
        self.chunksize = chunksize
        self._mover = Mover(_UnitVectors(self.wv), "wmd", "en")
        if num_best is None:
            self._encoded_corpus  # noqa: B018  (done now, so that the first query is quick)
        else:
            self._index  # noqa: B018

    def __len__(self) -> int:
        return len(self.corpus)

    def __str__(self) -> str:
        return f"WmdSimilarity<{len(self)} docs, {self.wv.vectors.shape[1]} features>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.corpus, self.wv, self.num_best, self.chunksize)

    def save(self, fname_or_handle: str | os.PathLike[str] | IO[bytes], *_: Any, **__: Any) -> None:
        """Write the corpus and the vectors to one pickle. gensim's further arguments are unused."""
        from gensim import utils

        if not isinstance(fname_or_handle, str | os.PathLike):
            return pickle.dump(self, fname_or_handle)
        with atomic_path(fname_or_handle) as path:
            utils.pickle(self, str(path))

    @classmethod
    def load(cls, fname: str | os.PathLike[str], mmap: str | None = None) -> "WmdSimilarity":
        """Read a pickle from `save`, or from gensim's own class. Load only files that you trust."""
        from gensim import similarities, utils

        found = utils.unpickle(os.fspath(fname))
        if isinstance(found, similarities.WmdSimilarity):
            found = similarities.WmdSimilarity.load(os.fspath(fname), mmap)
            return cls(found.corpus, found.wv, found.num_best, found.chunksize)
        if not isinstance(found, cls):
            raise PhrasemoverError(f"{fname} holds a {type(found).__name__}, not a WmdSimilarity")
        return found

    def __getitem__(self, query: Any) -> Any:
        if self.num_best is None:
            return self.get_similarities(query)
        best = [self._best(tokens, self.num_best) for tokens in self._queries(query)]
        return best[0] if len(best) == 1 else best

    def __iter__(self) -> Iterator[Any]:
        """The result for each text of the corpus as a query."""
        return (self[tokens] for tokens in self.corpus)

    def get_similarities(self, query: Any) -> Floats:
        """To every text, whatever `num_best` is; a row for each query, if there are several."""
        engine, corpus = self._mover.engine, self._encoded_corpus
        queries = engine.encode(self._queries(query))
        result, texts = np.empty((len(queries), len(self))), np.arange(len(self))
        for place, row in enumerate(result):
            distances = engine.distances(queries, corpus, np.full(len(self), place), texts)
            row[:] = np.nan_to_num(1.0 / (1.0 + distances))
        return result[0] if len(result) == 1 else result

    @cached_property
    def _index(self) -> Index:
        return Index.build(self._mover, self.corpus)

    @cached_property
    def _encoded_corpus(self) -> Batch:
        return self._mover.engine.encode(self.corpus)

    def _queries(self, query: Any) -> list[list[str]]:
        """As in gensim, an array of numbers names texts of the corpus."""
        if isinstance(query, np.ndarray | np.integer) and query.dtype.kind in "iu":
            return [self.corpus[place] for place in query.reshape(-1)]
        items = _tokens(query, "a query")
        several = items and isinstance(items[0], list | tuple | np.ndarray)
        return as_texts(
            [_tokens(item, "a query") for item in items] if several else [items], "query"
        )

    def _best(self, tokens: list[str], count: int) -> list[tuple[int, float]]:
        (query,) = self._mover.engine.measures([tokens])
        if query.problem or count <= 0:
            return []
        return [(hit.position, hit.similarity) for hit in self._index.search(query, count)]


def _tokens(document: Any, name: str) -> list[Any]:
    if isinstance(document, str | bytes) or not isinstance(document, Iterable):
        raise PhrasemoverError(
            f"{name} must be a list of tokens, not {type(document).__name__}: write text.split()"
        )
    return list(document)


def _keyed_vectors(model: Any) -> Any:
    kv = getattr(model, "wv", model)
    if not (hasattr(kv, "key_to_index") and hasattr(kv, "vectors")):
        raise PhrasemoverError(f"expected gensim's KeyedVectors, not {type(model).__name__}")
    return kv


def _vectors_of(kv: Any, tokens: list[Any], norm: bool) -> Vectors:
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


class _UnitVectors(StaticVectors):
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
        table[ranks >= 0] = _vectors_of(self._kv, known, True)
        return table
