"""What an index holds. Index is its public face."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from phrasemover.errors import PhrasemoverError
from phrasemover.scoring import snapshot
from phrasemover.scoring.engine import Engine
from phrasemover.search.contextual import ContextualCollection
from phrasemover.search.static import StaticCollection
from phrasemover.search.store import building
from phrasemover.search.store import folder as folders
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.records import Entry, Records
from phrasemover.text.lexicon import combine

_INCONSISTENT = ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError


class Contents:
    """The stored arrays, read as encoded texts (`collection`) and as written ones (`records`)."""

    def __init__(self, engine: Engine, store: Store) -> None:
        self.engine, self.store = engine, store
        self.origins: dict[Path, folders.Manifest] = {}
        """What each folder held when these contents were last loaded from it or saved to it."""
        self._read_arrays()

    def _read_arrays(self) -> None:
        self.records = Records(self.engine, self.store)
        kind = ContextualCollection if self.engine.model.contextual else StaticCollection
        self.collection = kind(self.engine, self.store)

    @classmethod
    def open(
        cls,
        folder: Path,
        model: object = None,
        threads: int | None = None,
        device: str | None = None,
    ) -> Self:
        """Load a folder. `model` says where the index's model is now."""
        manifest, store = folders.read(folder)
        frozen = {name: store[name].content() for name in snapshot.FILES if name in store}
        try:
            contents = cls(snapshot.thaw(frozen, model, threads, device), store)
        except PhrasemoverError:
            raise
        except _INCONSISTENT as error:
            raise folders.damaged(folder, error) from error
        contents.origins[folder.resolve()] = manifest
        return contents

    def check_options(self, method: str | None, fit: list[str] | None, **given: Any) -> None:
        """Refuse, by name, an option that would score differently. None means the index's own."""
        stored = self.engine
        asked = {name: value for name, value in given.items() if value is not None}
        if lexicon := asked.pop("lexicon", None):
            asked["lexicon"] = combine(lexicon)
        if asked.get("layer", 0) < 0:
            asked["layer"] += getattr(stored.model, "depth", 0)
        snapshot.check_same(stored, replace(stored, **asked))
        if method is not None:
            snapshot.check_same(stored, stored.with_method(method))
        if fit is not None:
            snapshot.check_same(stored, stored.fitted(fit, True, True))

    def save(self, folder: Path) -> None:
        store = Store(self.store)
        if "engine.json" not in store:
            store.put(snapshot.freeze(self.engine))
        with folders.locked(folder):
            self.unchanged_origin(folder)
            self.origins[folder.resolve()] = folders.write(folder, store, self.engine.signature)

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

    def add(self, entries: Iterable[Entry]) -> None:
        """Append all the entries or, after an error, none."""
        marks, first = self.store.marks(), len(self.records.present)
        chunks = building.chunked(self.engine, entries)
        try:
            for _ in building.append(self.engine, self.store, chunks):
                pass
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
        building.report_unusable(self.records, first)

    def remove(self, positions: list[int]) -> None:
        self.store.extend({"removed.i8": positions})
        self._read_arrays()
