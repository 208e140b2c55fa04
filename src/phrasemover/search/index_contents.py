"""What an index holds. Index is its public face."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from phrasemover.corpus.cluster import Workers
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.results.hit import Id
from phrasemover.scoring import snapshot
from phrasemover.scoring.engine import Engine
from phrasemover.search.collection import Collection
from phrasemover.search.contextual import CompactCollection, ContextualCollection
from phrasemover.search.metadata import Metadata
from phrasemover.search.passages import DocumentChange, Written
from phrasemover.search.reencoding import upgraded
from phrasemover.search.selection import Selector
from phrasemover.search.static import StaticCollection
from phrasemover.search.store import building
from phrasemover.search.store import folder as folders
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.keys import Keys
from phrasemover.search.store.layout import IndexLayout
from phrasemover.search.store.places import Places
from phrasemover.search.store.records import Records, known_ids

INCONSISTENT = ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError


class Contents:
    """The stored arrays, read as encoded texts (`collection`), written ones (`records`) and, in an
    index of passages, documents (`places`)."""

    def __init__(self, engine: Engine, store: Store) -> None:
        self.engine, self.store = engine, store
        self.layout = IndexLayout.of(store).checked(engine)
        self.by_coverage = self.layout.coverage
        """False also where the caller asked for the distances of `meaning` by name."""
        self.origins: dict[Path, folders.Manifest] = {}
        """What each folder held when these contents were last loaded from it or saved to it."""
        self.chosen_judge: object = None
        """The judge that the caller named, or False if the caller turned it off."""
        self._read_arrays()

    def _read_arrays(self) -> None:
        self.places = Places(self.store)
        used = self.places.positions if self.layout.passages else None
        self.records = Records(self.engine.lang, self.store, used)
        self.keys = Keys(self.store) if self.layout.coverage else None
        self.collection = _collection(self.engine, self.store, self.layout.compact)
        places = self.places if self.layout.passages else None
        self.selector = Selector(self.records, places, self.collection.text_of)

    @property
    def written(self) -> Written:
        return Written(self.records, self.places)

    @property
    def signature(self) -> str:
        return self.engine.signature + ("|ranking:coverage" if self.by_coverage else "")

    @classmethod
    def empty(cls, engine: Engine, layout: IndexLayout) -> Self:
        store = Store()
        store.extend(layout.checked(engine).arrays())
        return cls(engine, store)

    @classmethod
    def open(
        cls,
        folder: Path,
        model: object = None,
        threads: int | None = None,
        device: str | None = None,
        by_coverage: bool = True,
    ) -> Self:
        """Load a folder. `model` says where the index's model is now.

        Without `by_coverage`, an index of `meaning` ranks by that method's distance.
        """
        manifest, store = folders.read(folder)
        with _as_damage(folder):
            thaw = partial(stored_engine, model=model, threads=threads, device=device)
            contents = cls.of_version(manifest.version, store, thaw, by_coverage)
        contents.origins[folder.resolve()] = manifest
        return contents

    @classmethod
    def of_version(
        cls, version: int, store: Store, thaw: Callable[[Store], Engine], by_coverage: bool
    ) -> Self:
        is_old = version < folders.VERSION
        contents = cls(*upgraded(store, thaw, by_coverage)) if is_old else cls(thaw(store), store)
        contents.by_coverage &= by_coverage
        return contents

    @classmethod
    def just_written(cls, folder: Path, engine: Engine) -> Self:
        manifest, store = folders.read(folder, verified=False)
        with _as_damage(folder):
            contents = cls(engine, store)
        contents.origins[folder.resolve()] = manifest
        return contents

    def with_judge(self, judge: object) -> Self:
        """These contents, from now on read by another judge. None keeps the one they have."""
        if judge is not None:
            self.engine, self.chosen_judge = self.engine.with_judge(judge), judge
        return self

    def unchanged_origin(self, folder: Path) -> folders.Manifest | None:
        """The folder's manifest as it was loaded or saved. An error if it has changed since."""
        current = origin = self.origins.get(folder.resolve())
        with suppress(PhrasemoverError):
            current = folders.read_manifest(folder)
        if origin not in (None, current):
            raise PhrasemoverError(
                f"the index {folder} was changed by another writer since this one was loaded "
                "or saved: load it again, or save to another folder"
            )
        return origin

    def change(
        self,
        items: Iterable[Any],
        removed: Id | Iterable[Id] = (),
        metadata: Metadata | None = None,
    ) -> building.IndexUpdate:
        """The change that removes some ids, then adds entries or, as passages, documents."""
        if not self.layout.passages:
            return building.TextChange(items, self.records.positions_of(removed))
        known = self.places.documents.keys() | self.places.waiting_metadata.keys()
        dropped = known_ids(removed, known, "document")
        return DocumentChange(self.layout.passages, self.written, items, metadata, dropped)

    def apply(self, change: building.IndexUpdate) -> None:
        """Make all of a change in memory or, after an error, none of it."""
        marks, first = self.store.marks(), len(self.records.present)
        chunks = building.chunked(self.engine, change.entries())
        try:
            for _ in building.append(Workers(self.engine), self.store, self.layout, chunks):
                pass
            self.store.extend(change.closing_arrays())
            try:
                self._read_arrays()
            except ValueError as error:
                raise PhrasemoverError(
                    f"the texts' vectors are too large to store, or the index is damaged: {error}"
                ) from error
        except BaseException:
            self.store.rewind(marks)
            self._read_arrays()
            raise
        self.report_unusable(first)

    def problems(self) -> dict[Id, str]:
        """Why each document could not be read, and why each text cannot be scored."""
        found = {file.id: file.reason for file in self.places.documents.values() if file.reason}
        return found | dict(map(self._unusable, self.records.unusable.tolist()))

    def report_unusable(self, first: int) -> None:
        """Warn of the texts that cannot be scored, from position `first` on."""
        unusable = self.records.unusable[self.records.unusable >= first]
        if len(unusable):
            key, reason = self._unusable(int(unusable[0]))
            warn(
                f"{len(unusable):,} of {len(self.records.present) - first:,} texts cannot be "
                f"scored, and will never be found (the first has id {key!r}: {reason})"
            )

    def _unusable(self, position: int) -> tuple[Id, str]:
        record = self.records[position]
        if not self.layout.passages:
            return record.id, str(record.reason)
        place = self.places.of(position, self.records)[0]
        return f"{place.file}:{place.start}-{place.end}", str(record.reason)

    def holds_removed(self) -> bool:
        """Whether the arrays still have something of a text or document that was removed."""
        return self.places.superseded or bool(np.any(self.records.filled & ~self.records.present))


def stored_engine(
    store: Store, model: object = None, threads: int | None = None, device: str | None = None
) -> Engine:
    frozen = {name: store[name].content() for name in snapshot.FILES if store.count(name)}
    return snapshot.thaw(frozen, model, threads, device)


def _collection(engine: Engine, store: Store, compact: bool) -> Collection:
    if not engine.model.contextual:
        return StaticCollection(engine, store, compact)
    return CompactCollection(engine, store) if compact else ContextualCollection(engine, store)


@contextmanager
def _as_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except PhrasemoverError:
        raise
    except INCONSISTENT as error:
        raise folders.damaged(folder, error) from error
