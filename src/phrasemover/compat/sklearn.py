"""A scikit-learn transformer from texts to a graph of their nearest neighbours."""

from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_matrix

from phrasemover import migrate
from phrasemover.batching import batches
from phrasemover.errors import PhrasemoverError, require, warn
from phrasemover.mover import Mover
from phrasemover.search.index import Index, check_count
from phrasemover.tables import as_texts
from phrasemover.transport.clouds import Floats, Integers

if not TYPE_CHECKING:
    require("sklearn", "sklearn", "phrasemover.compat.sklearn")

from sklearn import get_config
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

__all__ = ["NeighborsTransformer"]

_FAR = float(np.finfo(np.float32).max)
_QUERIES_AT_ONCE = 512


class NeighborsTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """What `KNeighborsTransformer` is to vectors, for steps with `metric="precomputed"`.

    Each row has the distances to the nearest `n_neighbors + 1` training texts, nearest first: a
    training text is its own first neighbour. A text that cannot be scored is reported in a
    warning, and is at the largest single-precision distance from the first training texts.

    candidates: as in `Index.search`; by default the neighbours are exact, except under `claim`.
    The other parameters are those of `Mover`. A pickle holds them and the training texts, which
    are encoded again on first use.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        model: Any = None,
        method: Any = "meaning",
        lang: str = "auto",
        lexicon: Any = None,
        candidates: int | None = None,
        threads: int | None = None,
        precision: str = "float32",
        prefix: str | None = None,
        judge: Any = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.model = model
        self.method = method
        self.lang = lang
        self.lexicon = lexicon
        self.candidates = candidates
        self.threads = threads
        self.precision = precision
        self.prefix = prefix
        self.judge = judge

    def fit(self, X: Any, y: Any = None) -> "NeighborsTransformer":
        texts = as_texts(X, "X")
        self._check_counts()
        arguments = self.model, self.method, self.lang, self.lexicon
        options: dict[str, Any] = {n: getattr(self, n) for n in ("precision", "prefix", "judge")}
        index = Index.build(Mover(*arguments, threads=self.threads, **options), texts)
        usable = len(texts) - len(index.problems)
        if usable < self.n_neighbors:
            raise PhrasemoverError(
                f"n_neighbors is {self.n_neighbors}, but only {usable:,} texts can be scored"
            )
        self._index: Index | None = index
        self._arguments, self._options, self._texts = arguments, options, texts
        self.signature_, self.n_samples_fit_ = index.signature, len(texts)
        return self

    def transform(self, X: Any) -> Any:
        """A sparse matrix with a row for each text and a column for each training text.

        A DataFrame, which `set_output` can ask for, is dense: texts that are not neighbours are
        at the largest single-precision distance.
        """
        check_is_fitted(self)
        self._check_counts()
        index, texts = self._ready_index(), as_texts(X, "X")
        width = min(self.n_neighbors + 1, len(index) - len(index.problems))
        columns = np.tile(np.arange(width), (len(texts), 1))
        distances = np.full(columns.shape, _FAR)
        candidates = self.candidates and max(self.candidates, width)
        unusable = []
        queries = chain.from_iterable(map(index.mover.encode, batches(texts, _QUERIES_AT_ONCE)))
        for row, query in enumerate(queries):
            if query.problem:
                unusable.append(f"X[{row}]: {query.problem}")
                continue
            hits = index.search(query, width, candidates)
            columns[row] = [hit.position for hit in hits]
            distances[row] = [hit.distance for hit in hits]
        if unusable:
            warn(
                f"{len(unusable):,} of {len(texts):,} texts cannot be scored, so their neighbours "
                f"are arbitrary (the first is {unusable[0]})"
            )
        return self._graph(columns, distances)

    def _graph(self, columns: Integers, distances: Floats) -> Any:
        shape = len(columns), self.n_samples_fit_
        chosen = getattr(self, "_sklearn_output_config", {})
        if chosen.get("transform", get_config()["transform_output"]) == "default":
            starts = np.arange(len(columns) + 1) * columns.shape[1]
            return csr_matrix((distances.ravel(), columns.ravel(), starts), shape)
        dense = np.full(shape, _FAR)
        np.put_along_axis(dense, columns, distances, axis=1)
        return dense

    @property
    def _n_features_out(self) -> int:
        return self.n_samples_fit_

    def _check_counts(self) -> None:
        check_count("n_neighbors", self.n_neighbors)
        if self.candidates is not None:
            check_count("candidates", self.candidates)

    def _ready_index(self) -> Index:
        if self._index is None:
            mover = Mover(*self._arguments, threads=self.threads, **self._options)
            index = Index.build(mover, self._texts)
            _check_model(index, self.signature_)
            self._index = index
        return self._index

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_index": None, "version": 3}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migrate.neighbors_state(state))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _check_model(index: Index, signature: str) -> None:
    """A name on the hub, or a path, may by now hold another model than the one that was fitted."""
    parts = dict(part.partition(":")[::2] for part in signature.split("|"))
    if not index.mover.engine.model.has_fingerprint(parts["model"].rpartition("@")[2]):
        raise PhrasemoverError(
            f"this was fitted with {signature}, but its parameters now give {index.signature}: "
            "fit it again"
        )
