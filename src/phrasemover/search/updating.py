"""Writing an index's folder, under its lock: building, changing and saving."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phrasemover.corpus.cluster import open_workers
from phrasemover.errors import PhrasemoverError
from phrasemover.results.hit import Id
from phrasemover.scoring import snapshot
from phrasemover.scoring.engine import Engine
from phrasemover.search.contents import Contents
from phrasemover.search.passages import DocumentChange, language_of
from phrasemover.search.rewriting import rewritten
from phrasemover.search.sources import Original
from phrasemover.search.store import building
from phrasemover.search.store import folder as folders
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.chunks import ChunkMap, EncodedChunk, encode_chunk
from phrasemover.search.store.layout import IndexLayout, model_note
from phrasemover.search.store.places import Places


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


def build_folder(
    folder: Path, engine: Engine, layout: IndexLayout, items: Iterable[Any], work: Work
) -> Outcome:
    """Replace the folder's index. Passages that it holds under the same engine are kept."""
    start = Contents.empty(engine, layout)
    with folders.locked(folder):
        if not layout.passages:
            return _write(folder, start, start.change(items), work)
        start = _reusable(folder, start)
        change = DocumentChange(layout.passages, start.records, start.places, items, None)
        return _write(folder, start, change, work)


def change_folder(
    folder: Path, contents: Contents, items: Iterable[Any], removed: Iterable[Id], work: Work
) -> Outcome:
    """Remove and add in the folder that `contents` were loaded from."""
    with folders.locked(folder):
        return _write(folder, contents, contents.change(items, removed), work)


def save(contents: Contents, folder: Path, compact: bool = False) -> None:
    """Write all files anew, without what was removed. With `compact`, the copy is compact."""
    contents.store.extend(model_note(contents.store, contents.engine))
    store = Store(contents.store)
    if contents.holds_removed() or (compact and not contents.layout.compact):
        store = rewritten(contents, compact)
    if "engine.json" not in store:
        store.put(snapshot.freeze(contents.engine))
    with folders.locked(folder):
        contents.unchanged_origin(folder)
        manifest = folders.write(folder, store, contents.engine.signature)
        contents.origins[folder.resolve()] = manifest


def check_outside(folder: Path, corpus: Path) -> None:
    if folder.resolve().is_relative_to(corpus.resolve()):
        raise PhrasemoverError(f"{folder} would lie in the input {corpus}: choose another folder")


def language_for(folder: Path, documents: list[Original]) -> str:
    """The language of the folder's index if that has one of the documents; else their own."""
    with suppress(ValueError, TypeError, LookupError):
        manifest, store = folders.read(folder, verified=False)
        if Places(store).documents.keys() & {str(own.id) for own in documents}:
            return manifest.signature.rpartition("|lang:")[2].partition("|")[0]
    return language_of(documents)


def _reusable(folder: Path, empty: Contents) -> Contents:
    """The folder's contents if they were made as `empty` would make them; else `empty`."""
    if not (folder / folders.MANIFEST).exists():
        return empty
    engine = empty.engine
    with suppress(PhrasemoverError):
        stored = Contents.open(folder, engine.model, engine.threads)
        stored.engine = stored.engine.with_judge(engine.judge)
        if (stored.engine.signature, stored.layout) == (engine.signature, empty.layout):
            return stored
    logging.getLogger("phrasemover").info(
        "the index in %s has other options, or is damaged: encoding everything", folder
    )
    return empty


def _write(folder: Path, start: Contents, change: building.IndexUpdate, work: Work) -> Outcome:
    engine, before = start.engine, start.records.present
    chunk_map = None if work.scheduler is None else chunk_mapper(work.scheduler, engine)
    base = start.unchanged_origin(folder)
    building.write_update(folder, engine, start.layout, base, change, chunk_map, work.advance)
    built = Contents.from_folder(folder, engine, *folders.read(folder, verified=False))
    built.report_unusable(len(before))
    after = built.records.present
    stayed = int(np.count_nonzero(before & after[: len(before)]))
    counts = change.counts if isinstance(change, DocumentChange) else None
    return Outcome(built, int(after.sum()) - stayed, int(before.sum()) - stayed, counts)


def chunk_mapper(address: str, engine: Engine) -> ChunkMap:
    """Encodes an index's chunks on a cluster. The connection lasts while results are read."""

    def encoded(chunks: Iterable[list[Any]]) -> Iterator[EncodedChunk]:
        with open_workers(engine, address) as workers:
            yield from workers.map(encode_chunk, ((chunk,) for chunk in chunks))

    return encoded
