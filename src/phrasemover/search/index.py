"""The Index: encode a corpus once, and find the texts nearest to a query."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.files import as_texts
from phrasemover.files.source import StrPath
from phrasemover.mover import Mover, Text, require_mover
from phrasemover.results.alignment import Alignment, similarity
from phrasemover.scoring import snapshot
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.search.cascade import nearest, open_collection
from phrasemover.search.collection import Collection
from phrasemover.search.contextual import ContextualCollection
from phrasemover.search.store import building
from phrasemover.search.store import folder as folders
from phrasemover.search.store.columns import Columns
from phrasemover.search.store.records import Id, Records, checked_id, entries, listed


@dataclass(frozen=True)
class Hit:
    id: Id
    """As given when the text was added; by default its position."""
    distance: float
    text: str
    position: int
    """From 0, among all the texts that were ever added."""
    extra: dict[str, Any] = field(default_factory=dict, hash=False)
    """The text's other columns."""
    approximate: bool = False
    """Whether the search looked at candidates only, and so may have missed nearer texts."""

    @property
    def similarity(self) -> float:
        return float(similarity(self.distance))


class Index:
    """Encoded texts, searched exactly. Make one with `Index.build` or `Index.load`."""

    def __init__(self, engine: Engine, columns: Columns) -> None:
        if not isinstance(engine, Engine):
            raise PhrasemoverError(
                "make an index with Index.build(mover, texts) or Index.load(path)"
            )
        self._engine, self._columns = engine, columns
        self._views: tuple[Collection, Records] | None = None
        self._origins: dict[Path, folders.Manifest] = {}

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
        if path is None:
            index = cls(engine, Columns())
            index.add(texts, ids, extras)
            return index
        folder = _folder(path)
        with folders.locked(folder):
            building.write_update(
                folder, engine, None, building.Update(entries(texts, ids, extras))
            )
            index = cls.load(folder, mover)
        building.report_unusable(records_of(index), 0)
        return index

    @classmethod
    def load(cls, path: StrPath, mover: Mover | None = None) -> "Index":
        """The index knows its own model, method and lexicon; a `mover` must have the same."""
        if mover is None:
            return open_index(_folder(path))
        given = require_mover(mover).engine
        index = open_index(_folder(path), given.model, given.threads)
        snapshot.check_same(index._engine, given)
        return index

    def save(self, path: StrPath) -> None:
        """Write a folder, replacing the index in it in one step."""
        folder = _folder(path)
        columns = Columns(self._columns)
        if "engine.json" not in columns:
            columns.put(snapshot.freeze(self._engine))
        with folders.locked(folder):
            current = origin = self._origins.get(folder.resolve())
            with suppress(PhrasemoverError):
                current = folders.read_manifest(folder)
            if origin not in (None, current):
                raise PhrasemoverError(
                    f"the index {folder} was changed by another writer since this one was loaded "
                    "or saved: load it again, or save to another folder"
                )
            self._origins[folder.resolve()] = folders.write(folder, columns, self.signature)

    def __len__(self) -> int:
        return int(np.count_nonzero(records_of(self).present))

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts, {self.signature}>"

    @property
    def signature(self) -> str:
        return self._engine.signature

    @property
    def mover(self) -> Mover:
        """A Mover that scores as the index does."""
        return Mover.wrapping(self._engine)

    @property
    def problems(self) -> dict[Id, str]:
        """The texts that can never be hits, by id, each with the reason."""
        records = records_of(self)
        found = (records[position] for position in records.unusable.tolist())
        return {record.id: str(record.problem) for record in found}

    def add(
        self, texts: Iterable[Text | None], ids: Iterable[Id] | None = None, extras: Any = None
    ) -> None:
        """Append texts, as `build` takes them: all of them, or after an error none."""
        marks, first = self._columns.marks(), len(records_of(self).present)
        chunks = building.chunked(self._engine, entries(texts, ids, extras))
        try:
            for _ in building.append(self._engine, self._columns, chunks):
                pass
            self._views = None
            records = _added_records(self)
        except BaseException:
            self._columns.rewind(marks)
            self._views = None
            raise
        building.report_unusable(records, first)

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Take out every text with one of these ids. The others keep their ids and positions."""
        self._columns.extend({"removed.i8": positions_of(self, ids)})
        self._views = None

    def search(self, query: Text, k: int = 10, candidates: int | None = None) -> list[Hit]:
        """The k nearest texts, nearest first; ties go by position.

        candidates: rank only this many texts, chosen by a quick estimate. That is approximate.
        """
        _check_count("k", k)
        if candidates is not None:
            _check_count("candidates", candidates)
        (source,) = as_texts([query], "[query]")
        batch, (place,) = self._engine.gather([source])
        if place in batch.problems:
            shown = self._engine.written(source)[:40]
            raise PhrasemoverError(
                f"the query, {shown!r}, cannot be scored: {batch.problems[place]}"
            )
        collection, records = views_of(self)
        k, candidates = int(k), candidates and int(candidates)
        positions, distances = nearest(collection, batch, place, k, candidates)
        found = dict(zip(positions.tolist(), distances.tolist(), strict=True))
        if isinstance(collection, ContextualCollection):
            found = self._unrounded(source, batch, place, found, collection.resolution())
        hits = []
        for position, distance in sorted(found.items(), key=lambda item: item[::-1])[:k]:
            own = records[position]
            hits.append(Hit(own.id, distance, own.text, position, own.extra, bool(candidates)))
        return hits

    def _unrounded(
        self, query: Any, batch: Batch, place: int, found: dict[int, float], resolution: float
    ) -> dict[int, float]:
        """Rounding shows most near 0, so such hits are encoded again. Equal texts score alike."""
        records, engine = records_of(self), self._engine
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
        records = records_of(self)
        if not (
            isinstance(hit, Hit)
            and 0 <= hit.position < len(records.present)
            and records[hit.position].text == hit.text
        ):
            raise PhrasemoverError("align takes a query and one of this index's hits")
        return self.mover.align(query, records[hit.position].source)


def open_index(
    folder: Path, model: object = None, threads: int | None = None, device: str | None = None
) -> Index:
    """`model` says where the index's model is now."""
    manifest, columns = folders.read(folder)
    frozen = {name: columns[name].content() for name in snapshot.FILES if name in columns}
    with _as_damage(folder):
        index = Index(snapshot.thaw(frozen, model, threads, device), columns)
        views_of(index)
    index._origins[folder.resolve()] = manifest
    return index


@contextmanager
def _as_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except PhrasemoverError:
        raise
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RuntimeError,
    ) as error:
        raise folders.damaged(folder, error) from error


def views_of(index: Index) -> tuple[Collection, Records]:
    """For the package's own modules: the encoded texts, for `cascade`, and the written ones."""
    if index._views is None:
        engine, columns = index._engine, index._columns
        index._views = open_collection(engine, columns), Records(engine, columns)
    return index._views


def records_of(index: Index) -> Records:
    return views_of(index)[1]


def _added_records(index: Index) -> Records:
    try:
        return records_of(index)
    except ValueError as error:
        raise PhrasemoverError(
            f"the texts' vectors are too large to store, or the index is damaged: {error}"
        ) from error


def positions_of(index: Index, ids: Id | Iterable[Id]) -> list[int]:
    known = records_of(index).positions
    found: set[int] = set()
    for key in map(checked_id, [ids] if isinstance(ids, str | Integral) else listed(ids, "ids")):
        if str(key) not in known:
            raise PhrasemoverError(
                f"the index has no text with the id {key!r}: nothing was removed"
            )
        found.update(known[str(key)])
    return sorted(found)


def _folder(path: StrPath) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise PhrasemoverError(f"the path of an index names a folder, not {path!r:.60}")
    return Path(path).expanduser()


def _check_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise PhrasemoverError(f"{name} must be a whole number, 1 or more, not {value!r}")
