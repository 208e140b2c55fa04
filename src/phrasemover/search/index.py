"""The Index: encode a corpus once, and find the texts nearest to a query."""

import os
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import StrPath
from phrasemover.mover import Mover, Text, require_mover
from phrasemover.results.alignment import Alignment
from phrasemover.results.hit import Hit, Hits, Id
from phrasemover.scoring import snapshot
from phrasemover.search import updating
from phrasemover.search.contents import Contents
from phrasemover.search.filters import Where
from phrasemover.search.finding import find
from phrasemover.search.metadata import joined
from phrasemover.search.sources import originals
from phrasemover.search.store.layout import IndexLayout
from phrasemover.search.store.records import entries

Texts = Iterable[Text | StrPath | None] | StrPath


class Index:
    """Encoded texts to search. Make one with `Index.build` or `Index.load`."""

    def __init__(self, contents: Contents, *mistaken: object) -> None:
        if not isinstance(contents, Contents):
            raise PhrasemoverError(
                "make an index with Index.build(mover, texts) or Index.load(path)"
            )
        self.contents = contents
        """Internal: what the package's other modules use."""

    @classmethod
    def build(
        cls,
        mover: Mover,
        texts: Texts,
        ids: Iterable[Id] | None = None,
        extras: Any = None,
        *,
        path: StrPath | None = None,
        passages: str | None = None,
        compact: bool = False,
        metadata: Any = None,
    ) -> "Index":
        """Encode texts, or the passages of documents.

        ids: a string or whole number for each text; by default its position.
        extras: a dict for each text, or a DataFrame: the columns that hits carry and filters read.
        path: build straight into this folder, so that an interrupted build can resume. Passages
            that the folder's index already has are not encoded again.
        passages: "sentence" or "paragraph". Then `texts` is a folder, or a list of documents, each
            a `pathlib.Path` or its text as a string.
        compact: store about a sixth as much, and search approximately.
        metadata: with `passages`, columns for each file: the path of a table, a DataFrame, or a
            dict of dicts by file name.

        A text that cannot be scored, or a file that cannot be read, is in `problems`.
        """
        engine, layout = require_mover(mover).engine, IndexLayout(passages, compact)
        if path is None:
            index = cls(Contents.empty(engine, layout))
            index.add(texts, ids, extras, metadata=metadata)
            return index
        items, folder = _items(layout, texts, ids, extras, metadata), _folder(path)
        if passages and isinstance(texts, str | os.PathLike):
            updating.check_outside(folder, Path(texts).expanduser())
        outcome = updating.build_folder(folder, engine, layout, items, updating.Work())
        return cls(outcome.contents)

    @classmethod
    def load(cls, path: StrPath, mover: Mover | None = None) -> "Index":
        """The index knows its own model, method and lexicon; a `mover` must have the same.

        The judge reads only the texts, so a `mover` may bring another.
        """
        if mover is None:
            return cls(Contents.open(_folder(path)))
        given = require_mover(mover).engine
        contents = Contents.open(_folder(path), given.model, given.threads)
        snapshot.check_same(contents.engine, given)
        contents.engine = contents.engine.with_judge(given.judge)
        return cls(contents)

    def save(self, path: StrPath) -> None:
        """Write a folder, replacing the index in it in one step. Removed texts are left out."""
        updating.save(self.contents, _folder(path))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.contents.records.present))

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts, {self.signature}>"

    @property
    def signature(self) -> str:
        return self.contents.engine.signature

    @property
    def mover(self) -> Mover:
        """A Mover that scores as the index does."""
        return Mover.wrapping(self.contents.engine)

    @property
    def problems(self) -> dict[Id, str]:
        """The texts that can never be hits, by id, each with the reason."""
        return self.contents.problems()

    def add(
        self,
        texts: Texts,
        ids: Iterable[Id] | None = None,
        extras: Any = None,
        *,
        metadata: Any = None,
    ) -> None:
        """Append texts or documents, as `build` takes them: all of them, or after an error none."""
        items = _items(self.contents.layout, texts, ids, extras, metadata)
        self.contents.apply(self.contents.change(items))

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Take out every text or document with one of these ids. No position changes."""
        self.contents.apply(self.contents.change((), ids))

    def search(
        self,
        query: Text,
        k: int = 10,
        candidates: int | None = None,
        *,
        where: Where = None,
        stance: str | None = None,
        most_judged: int | None = None,
    ) -> Hits:
        """The k nearest texts, nearest first; ties go by position.

        candidates: rank only this many texts, chosen by a quick estimate. That is approximate.
        where: only the texts that meet a condition such as "year>=2020", all of a list of
            conditions, or a dict of column to value.
        stance: only the texts that "agree" with the query's claim, or "oppose" it. There may be
            fewer than k, and those that make the very same claim come first.
        most_judged: with a stance or under `claim`, how many texts the judge may read; by default
            50, or 5 k if that is more.
        """
        _check_count("k", k)
        for name, count in (("candidates", candidates), ("most_judged", most_judged)):
            if count is not None:
                _check_count(name, count)
        candidates, most_judged = candidates and int(candidates), most_judged and int(most_judged)
        return find(self.contents, query, int(k), candidates, where, stance, most_judged)

    def align(self, query: Text, hit: Hit) -> Alignment:
        """Why a hit is as near as it is."""
        records = self.contents.records
        if not (
            isinstance(hit, Hit)
            and 0 <= hit.position < len(records.present)
            and records[hit.position].text == hit.text
        ):
            raise PhrasemoverError("align takes a query and one of this index's hits")
        return self.mover.align(query, records[hit.position].source)


def _items(layout: IndexLayout, texts: Any, ids: Any, extras: Any, metadata: Any) -> Iterable[Any]:
    if layout.passages:
        return joined(originals(texts, ids, extras), metadata)
    if metadata is not None:
        raise PhrasemoverError("metadata is for an index of passages: give texts their extras")
    if isinstance(texts, os.PathLike):
        raise PhrasemoverError(
            "to index a folder or a file, give passages='sentence' or 'paragraph'"
        )
    return entries(texts, ids, extras)


def _folder(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise PhrasemoverError(f"the path of an index names a folder, not {path!r:.60}")
    return Path(path).expanduser()


def _check_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise PhrasemoverError(f"{name} must be a whole number, 1 or more, not {value!r}")
