"""The Index: encode a corpus once, and find the texts nearest to a query."""

import os
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover import methods, migrate
from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import StrPath
from phrasemover.models.load import load_model
from phrasemover.mover import Mover, Text, require_mover
from phrasemover.results.alignment import Alignment
from phrasemover.results.check import Passage
from phrasemover.results.hit import Hit, Hits, Id
from phrasemover.scoring import snapshot
from phrasemover.scoring.engine import Engine
from phrasemover.search import updating
from phrasemover.search.filters import Where
from phrasemover.search.finding import find, passages_for
from phrasemover.search.index_contents import Contents, stored_engine
from phrasemover.search.metadata import Metadata
from phrasemover.search.passages import sample_of
from phrasemover.search.sources import originals
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.folder import VERSION
from phrasemover.search.store.layout import IndexLayout
from phrasemover.search.store.records import entries
from phrasemover.text.language import look_ahead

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

        If the mover was given no method, searches rank by how well a text covers the query.
        Otherwise they give the nearest texts by that method.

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
        layout = IndexLayout(passages, compact, require_mover(mover).method_is_default)
        first, items = look_ahead(iter(_items(layout, texts, ids, extras, metadata)))
        engine, rows = mover.topic_engine_for(sample_of(first)), Metadata.given(metadata)
        if path is None:
            contents = Contents.empty(engine, layout)
            contents.apply(contents.change(items, (), rows))
            return cls(contents.with_judge(mover.engines.judge))
        folder = _folder(path)
        if passages and isinstance(texts, str | os.PathLike):
            updating.check_outside(folder, Path(texts).expanduser())
        outcome = updating.build_folder(folder, engine, layout, items, updating.Work(), rows)
        return cls(outcome.contents.with_judge(mover.engines.judge))

    @classmethod
    def load(cls, path: StrPath, mover: Mover | None = None) -> "Index":
        """The index knows its own model, method and lexicon; a `mover` must have the same.

        The judge reads only the texts, so a `mover` may bring another. An index from an earlier
        release is brought up to date, in its folder too unless that is read-only.
        """
        if mover is None:
            return cls(updating.open_folder(_folder(path)))
        asked = require_mover(mover).engines
        contents = updating.open_folder(
            _folder(path),
            model=asked.model,
            threads=asked.threads,
            device=asked.loading[0],
            by_coverage=mover.method_is_default or asked.method != methods.Meaning(),
        )
        stored = contents.engine
        if asked.model is None:
            asked = asked.changed(model=load_model(stored.model, *asked.loading))
        if mover.method_is_default and stored.settings.name != "claim":
            asked = asked.changed(method=methods.Meaning())
        snapshot.check_same(stored, asked.for_language(stored.lang))
        return cls(contents.with_judge(asked.judge))

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the files of a saved index, and static vectors whole."""
        engine, store = self.contents.engine, updating.whole_store(self.contents)
        files = {name: store[name].content() for name in store.marks()}
        return {
            "version": VERSION,
            "files": files,
            "vectors": snapshot.vector_files(engine.model),
            "threads": engine.threads,
            "judge": self.contents.chosen_judge,
            "by_coverage": self.contents.by_coverage,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = migrate.index_state(state)
        vectors, store = Store.of_files(state["vectors"]), Store.of_files(state["files"])

        def thaw(store: Store) -> Engine:
            return stored_engine(Store(store | vectors), threads=state["threads"])

        contents = Contents.of_version(state["version"], store, thaw, state["by_coverage"])
        self.contents = contents.with_judge(state["judge"])

    def save(self, path: StrPath) -> None:
        """Write a folder, replacing the index in it in one step. Removed texts are left out."""
        updating.save(self.contents, _folder(path))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.contents.records.present))

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts, {self.signature}>"

    @property
    def signature(self) -> str:
        return self.contents.signature

    @property
    def mover(self) -> Mover:
        """A Mover with the index's model, method, lexicon and fit."""
        return Mover.wrapping(self.contents.engine, self.contents.by_coverage)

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
        self.contents.apply(self.contents.change(items, (), Metadata.given(metadata)))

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
        """The k best texts, best first; ties go by position.

        candidates: rank only this many texts, chosen by a quick estimate. That is approximate.
            Ranking by coverage or by `claim` always does so, and this widens its shortlist.
        where: only the texts that meet a condition such as "year>=2020", all of a list of
            conditions, or a dict of column to value.
        stance: only the texts that "agree" with the query's claim, or "oppose" it. There may be
            fewer than k, and those that make the very same claim come first.
        most_judged: with a stance or under `claim`, how many texts the judge may read; by default
            50, or 5 k if that is more.
        """
        k = check_count("k", k)
        if candidates is not None:
            candidates = check_count("candidates", candidates)
        if most_judged is not None:
            most_judged = check_count("most_judged", most_judged)
        return find(self.contents, query, k, candidates, where, stance, most_judged)

    def passages_for(self, text: str, k: int) -> list[Passage]:
        """Internal: the passages that `check` reads for a statement."""
        return passages_for(self.contents, text, k)

    def align(self, query: Text, hit: Hit) -> Alignment:
        """The alignment of a query with a hit, under the index's method."""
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
        return originals(texts, ids, extras)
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


def check_count(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise PhrasemoverError(f"{name} must be a whole number, 1 or more, not {value!r}")
    return int(value)
