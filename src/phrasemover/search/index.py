"""The Index: encode a corpus once, and find the texts nearest to a query."""

import os
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.files import as_texts
from phrasemover.files.source import StrPath
from phrasemover.mover import Mover, Text, require_mover
from phrasemover.results.alignment import Alignment
from phrasemover.results.hit import Hit, Id
from phrasemover.scoring import snapshot
from phrasemover.scoring.measure import Batch
from phrasemover.search.cascade import nearest
from phrasemover.search.contents import Contents
from phrasemover.search.contextual import ContextualCollection
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.records import entries
from phrasemover.search.updating import update_folder


class Index:
    """Encoded texts, searched exactly. Make one with `Index.build` or `Index.load`."""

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
        texts: Iterable[Text | None],
        ids: Iterable[Id] | None = None,
        extras: Any = None,
        *,
        path: StrPath | None = None,
    ) -> "Index":
        """ids: a string or whole number for each text; by default its position.
        extras: a dict for each text, or a DataFrame, that its hits carry.
        path: build straight into this folder, so that an interrupted build can resume.

        A text that cannot be scored keeps its position and is in `problems`, but is no hit.
        """
        engine = require_mover(mover).engine
        if path is not None:
            return cls(update_folder(_folder(path), engine, entries(texts, ids, extras))[0])
        index = cls(Contents(engine, Store()))
        index.add(texts, ids, extras)
        return index

    @classmethod
    def load(cls, path: StrPath, mover: Mover | None = None) -> "Index":
        """The index knows its own model, method and lexicon; a `mover` must have the same."""
        if mover is None:
            return cls(Contents.open(_folder(path)))
        given = require_mover(mover).engine
        contents = Contents.open(_folder(path), given.model, given.threads)
        snapshot.check_same(contents.engine, given)
        return cls(contents)

    def save(self, path: StrPath) -> None:
        """Write a folder, replacing the index in it in one step."""
        self.contents.save(_folder(path))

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
        records = self.contents.records
        found = (records[position] for position in records.unusable.tolist())
        return {record.id: str(record.reason) for record in found}

    def add(
        self, texts: Iterable[Text | None], ids: Iterable[Id] | None = None, extras: Any = None
    ) -> None:
        """Append texts, as `build` takes them: all of them, or after an error none."""
        self.contents.add(entries(texts, ids, extras))

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Take out every text with one of these ids. The others keep their ids and positions."""
        self.contents.remove(self.contents.records.positions_of(ids))

    def search(self, query: Text, k: int = 10, candidates: int | None = None) -> list[Hit]:
        """The k nearest texts, nearest first; ties go by position.

        candidates: rank only this many texts, chosen by a quick estimate. That is approximate.
        """
        _check_count("k", k)
        if candidates is not None:
            _check_count("candidates", candidates)
        (source,) = as_texts([query], "[query]")
        batch, (place,) = self.contents.engine.gather([source])
        if place in batch.problems:
            shown = self.contents.engine.written(source)[:40]
            raise PhrasemoverError(
                f"the query, {shown!r}, cannot be scored: {batch.problems[place]}"
            )
        collection, records = self.contents.collection, self.contents.records
        k, candidates = int(k), candidates and int(candidates)
        positions, distances = nearest(collection, batch, place, k, candidates)
        found = dict(zip(positions.tolist(), distances.tolist(), strict=True))
        if isinstance(collection, ContextualCollection):
            found = self._unrounded(source, batch, place, found, collection.resolution())
        hits = []
        for position, distance in sorted(found.items(), key=lambda item: item[::-1])[:k]:
            own = records[position]
            fields = own.id, distance, own.text, position, own.extra, bool(candidates)
            hits.append(Hit(*fields, similarity=float(self.contents.engine.similarity(distance))))
        return hits

    def _unrounded(
        self, query: Any, batch: Batch, place: int, found: dict[int, float], resolution: float
    ) -> dict[int, float]:
        """Rounding shows most near 0, so such hits are encoded again. Equal texts score alike."""
        records, engine = self.contents.records, self.contents.engine
        scores: dict[str, float] = {}
        for position, distance in found.items():
            source = records[position].source
            if source == query:
                distance = 0.0
            elif distance < resolution and repr(source) not in scores:
                own, places = engine.gather([source])
                again = float(engine.distances(batch, own, np.array([place]), places)[0])
                # A measure made from tokens is stored as text, which may be read another way.
                distance = again if abs(again - distance) < resolution else distance
            found[position] = scores.setdefault(repr(source), distance)
        return found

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


def _folder(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise PhrasemoverError(f"the path of an index names a folder, not {path!r:.60}")
    return Path(path).expanduser()


def _check_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise PhrasemoverError(f"{name} must be a whole number, 1 or more, not {value!r}")
