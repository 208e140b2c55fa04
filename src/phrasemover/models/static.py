"""A table of word vectors, and how a word of a text is found in it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.text.language import is_japanese
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word


class StaticVectors:
    """Keys in their source's order, which is by falling frequency in all the usual formats.

    A key's place in that order is its *rank*; `rows` leads from a rank to a row of `vectors`.
    """

    contextual = False
    """A word has the same vector in every text."""
    depth = heads = 0
    """A table has no layers and no attention."""

    precision = "float32"
    prefix = ""
    revision = device = None

    def __init__(
        self,
        name: str,
        keys: Sequence[str],
        vectors: NDArray[Any],
        rows: NDArray[np.int64] | None = None,
        ranks: Mapping[str, int] | None = None,
        fingerprint: str | None = None,
    ) -> None:
        self.name = name
        self.keys = keys
        self.vectors = vectors
        self.rows = np.arange(len(keys)) if rows is None else rows
        self.ranks = dict(zip(keys, range(len(keys)), strict=True)) if ranks is None else ranks
        self.dimensions: int = vectors.shape[1]
        self._fingerprint = fingerprint
        # Tables such as chiVe hold Sudachi's standard spellings: 為る, never する or し.
        standard, usual = (self.ranks.get(form, len(keys)) for form in ("為る", "する"))
        self._standard_spelling = standard < usual

    @classmethod
    def from_mapping(cls, table: Mapping[Any, Any]) -> "StaticVectors":
        if not table or not all(isinstance(key, str) for key in table):
            raise PhrasemoverError("a dict of vectors needs at least one key, and only str keys")
        try:
            with np.errstate(over="ignore"):
                vectors = np.array(list(table.values()), np.float32)
        except (TypeError, ValueError) as error:
            raise PhrasemoverError(
                f"the dict's vectors must be lists of numbers of one length: {error}"
            ) from error
        if vectors.ndim != 2 or not vectors.shape[1]:
            raise PhrasemoverError("the dict's vectors must be lists of numbers of one length")
        loaded = cls("dict", list(table), vectors)
        loaded.take(np.arange(len(table)))
        return loaded

    @classmethod
    def from_keyed_vectors(cls, table: Any) -> "StaticVectors":
        """Shares gensim's arrays: nothing is copied."""
        return cls("KeyedVectors", table.index_to_key, table.vectors, ranks=table.key_to_index)

    @cached_property
    def fingerprint(self) -> str:
        if self._fingerprint:
            return self._fingerprint
        digest = hashlib.sha256(json.dumps(list(self.keys), default=str).encode())
        digest.update(np.ascontiguousarray(self.rows, np.int64).data)
        for start in range(0, len(self.vectors), 2**14):
            block = self.vectors[start : start + 2**14]
            digest.update(np.ascontiguousarray(block, np.float32).data)
        return digest.hexdigest()[:12]

    def has_fingerprint(self, stored: str, download: bool = False) -> bool:
        return stored == self.fingerprint

    @property
    def knows_japanese(self) -> bool:
        return any(is_japanese(str(key)) for key in self.keys[:1_000])

    def take(self, ranks: NDArray[np.int64]) -> NDArray[np.float32]:
        """A copy of the vectors of some ranks; 0 for the rank -1."""
        vectors = np.asarray(self.vectors[self.rows[ranks]], np.float32)
        vectors[ranks < 0] = 0.0
        finite = np.isfinite(vectors).all(axis=1)
        if not finite.all():
            key = self.keys[ranks[np.argmin(finite)]]
            raise PhrasemoverError(f"{self.name}: the vector of {key!r} holds NaN or infinity")
        return vectors

    def find_token(self, token: str) -> int | None:
        """A token that the user cut is looked up as given, or in its usual Unicode form."""
        rank = self.ranks.get(token)
        return self.ranks.get(normalise(token).text) if rank is None else rank

    def find_word(self, word: Word) -> int | None:
        form = word.form.replace("’", "'").replace("−", "-").replace("‐", "-")
        forms = [word.form, form, form.lower()]
        if self._standard_spelling and word.normal:
            forms.insert(0, word.normal)
        for candidate in (*forms, word.base, word.normal):
            if candidate and candidate in self.ranks:
                return self.ranks[candidate]
        return None
