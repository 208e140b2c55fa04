"""Writing an index's folder, under its lock: building, changing and saving."""

import json
import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phrasemover.corpus.cluster import open_workers
from phrasemover.errors import PhrasemoverError
from phrasemover.ragged import ragged_take, starts_of
from phrasemover.results.hit import Id
from phrasemover.scoring import snapshot
from phrasemover.scoring.engine import Engine
from phrasemover.search.index_contents import INCONSISTENT, Contents, stored_engine
from phrasemover.search.metadata import Metadata
from phrasemover.search.passages import DocumentChange, Written
from phrasemover.search.reencoding import upgraded_options
from phrasemover.search.sources import Original
from phrasemover.search.store import building
from phrasemover.search.store import folder as folders
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.layout import IndexLayout
from phrasemover.search.store.places import Places
from phrasemover.search.store.records import Entry, Records

_log = logging.getLogger("phrasemover")
_UNITS_AT_ONCE = 50_000


class Work(NamedTuple):
    """Where texts are encoded, and who is told how many more are done."""

    scheduler: str | None = None
    advance: Callable[[int], None] = lambda count: None


class Outcome(NamedTuple):
    contents: Contents
    added: int = 0
    removed: int = 0
    documents: Mapping[str, int] | None = None
    """In an index of passages, how many were added, changed, unchanged, removed and unreadable."""


def open_folder(folder: Path, **how: Any) -> Contents:
    """As `Contents.open`. An index of an earlier format is then replaced, if it can be."""
    contents = Contents.open(folder, **how)
    if _is_old(contents, folder):
        try:
            if not folder.stat().st_mode & 0o222:
                raise PhrasemoverError("it is read-only")
            save(contents, folder)
        except (PhrasemoverError, OSError) as error:
            _log.warning("%s stays in its old format (%s): save it elsewhere", folder, error)
    return contents


def _is_old(contents: Contents, folder: Path) -> bool:
    return contents.origins[folder.resolve()].version < folders.VERSION


def build_folder(
    folder: Path,
    engine: Engine,
    layout: IndexLayout,
    items: Iterable[Any],
    work: Work,
    metadata: Metadata | None = None,
) -> Outcome:
    """Replace the folder's index. It keeps its metadata, and under the same engine its vectors."""
    empty = Contents.empty(engine, layout)
    with folders.locked(folder):
        if not layout.passages:
            return _write(folder, empty, empty.change(items), work)
        start = _reusable(folder, empty)
        earlier = stored_texts(folder) if start is empty else None
        change = DocumentChange(layout.passages, start.written, items, metadata, None, earlier)
        return _write(folder, start, change, work)


def change_folder(
    folder: Path,
    contents: Contents,
    items: Iterable[Any],
    removed: Iterable[Id],
    work: Work,
    metadata: Metadata | None = None,
) -> Outcome:
    """Remove and add in the folder that `contents` were loaded from."""
    with folders.locked(folder):
        if _is_old(contents, folder):
            contents = _replace(contents, folder)
        return _write(folder, contents, contents.change(items, removed, metadata), work)


def whole_store(contents: Contents, compact: bool = False) -> Store:
    """All the files of an index, without what was removed. With `compact`, of a compact one."""
    store = Store(contents.store)
    if contents.holds_removed() or (compact and not contents.layout.compact):
        store = rewritten(contents, compact)
    if not store.count("engine.json"):
        store.update(Store.of_files(snapshot.freeze(contents.engine)))
    return Store(store | _moved_model(contents))


def rewritten(contents: Contents, compact: bool) -> Store:
    """A copy of the arrays, in which a removed text has nothing but its position.

    No text is encoded again. With `compact`, an exact index becomes a compact one.
    """
    engine, collection, records = contents.engine, contents.collection, contents.records
    layout = contents.layout._replace(compact=compact or contents.layout.compact).checked(engine)
    store = Store({name: contents.store[name] for name in snapshot.FILES if name in contents.store})
    store.extend(layout.arrays())
    appender = building.Appender(engine, store, layout)
    kept = np.flatnonzero(records.present)
    readings = ragged_take(collection.text_readings, kept)[0]
    edges = np.flatnonzero(np.diff(starts_of(collection.sizes[readings]) // _UNITS_AT_ONCE)) + 1
    for part in np.split(readings, edges):
        if len(part):
            appender.extend(collection.arrays_of(part))
    store.extend({"readings.i4": np.diff(collection.text_readings) * records.present})
    for arrays in records.present_arrays():
        store.extend(arrays)
    if contents.keys:
        store.extend(contents.keys.of(records.present))
    if layout.passages:
        store.extend(contents.places.renumbered())
    else:
        store.extend({"removed.i8": np.flatnonzero(~records.present)})
    return store


def _moved_model(contents: Contents) -> Store:
    """The files that change because the model was found under another name or path."""
    stored = contents.store.array("engine.json").tobytes()
    return Store.of_files(snapshot.renamed(stored, contents.engine.model) if stored else {})


def save(contents: Contents, folder: Path, compact: bool = False) -> None:
    with folders.locked(folder):
        contents.origins |= _replace(contents, folder, compact).origins


def _replace(contents: Contents, folder: Path, compact: bool = False) -> Contents:
    """Write all the files of a locked folder anew."""
    contents.unchanged_origin(folder)
    folders.write(folder, whole_store(contents, compact), contents.signature)
    return Contents.just_written(folder, contents.engine)


def check_outside(folder: Path, corpus: Path) -> None:
    if folder.resolve().is_relative_to(corpus.resolve()):
        raise PhrasemoverError(f"{folder} would lie in the input {corpus}: choose another folder")


def stored_options(folder: Path, model: str | None) -> tuple[Engine | None, IndexLayout]:
    """How the folder's index was built, as far as it has one and its model is still at hand."""
    try:
        manifest, store = folders.read(folder)
    except PhrasemoverError:
        return None, IndexLayout(coverage=True)
    for given in dict.fromkeys([None, model]):  # The same model may have moved.
        thaw = partial(stored_engine, model=given)
        try:
            if manifest.version < folders.VERSION:
                return upgraded_options(store, thaw, by_coverage=True)
            return thaw(store), IndexLayout.of(store)
        except PhrasemoverError:
            if model is None:
                raise
    _log.warning("the model of the index in %s is gone: only the flags given now count", folder)
    return None, IndexLayout.of(store)._replace(coverage=True)


def stored_texts(folder: Path) -> Written | None:
    """The texts and documents of the folder's index, if it has one that can be read."""
    with suppress(*INCONSISTENT):
        store = folders.read(folder)[1]
        lang = json.loads(store.array("engine.json").tobytes())["lang"]
        return Written(Records(lang, store), Places(store))
    return None


def earlier_entries(folder: Path, file: str) -> list[Entry]:
    """What the folder's index of whole texts has from one file of a corpus."""
    if not (written := stored_texts(folder)):
        return []
    stored = map(written.records.__getitem__, np.flatnonzero(written.records.present).tolist())
    found = (r for r in stored if r.id == file or str(r.id).startswith(f"{file}#"))
    return [Entry(record.id, record.text, record.extra) for record in found]


def holds_any(folder: Path, items: list[Any]) -> bool:
    """Whether the folder's index has one of some documents by its id, or of some entries' texts."""
    if not (written := stored_texts(folder)):
        return False
    if isinstance(items[0], Original):
        return any(str(item.id) in written.places.documents for item in items)
    texts = map(written.records.text, range(len(written.records.present)))
    return not {item.text for item in items if item.text}.isdisjoint(texts)


def _reusable(folder: Path, empty: Contents) -> Contents:
    """The folder's contents if they were made as `empty` would make them; else `empty`."""
    if not (folder / folders.MANIFEST).exists():
        return empty
    engine = empty.engine
    with suppress(PhrasemoverError):
        if folders.read_manifest(folder).version == folders.VERSION:
            stored = Contents.open(folder, engine.model, engine.threads)
            stored.engine = stored.engine.with_judge(engine.judge)
            if (stored.signature, stored.layout) == (empty.signature, empty.layout):
                return stored
    _log.info("the index in %s was made in another way: encoding everything", folder)
    return empty


def _write(folder: Path, start: Contents, change: building.IndexUpdate, work: Work) -> Outcome:
    engine, before = start.engine, start.records.present
    base = start.unchanged_origin(folder)
    with open_workers(engine, work.scheduler) as workers:
        building.write_update(folder, workers, start.layout, base, change, work.advance)
    built = Contents.just_written(folder, engine)
    built.report_unusable(len(before))
    if built.holds_removed() or _moved_model(built):
        built = _replace(built, folder)
    after = built.records.present
    stayed = int(np.count_nonzero(before & after[: len(before)]))
    counts = change.counts if isinstance(change, DocumentChange) else None
    return Outcome(built, int(after.sum()) - stayed, int(before.sum()) - stayed, counts)
