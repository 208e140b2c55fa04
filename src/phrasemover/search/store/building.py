"""Adding texts to an index's store, in memory or straight into its folder."""

import hashlib
import json
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from phrasemover.batching import batches
from phrasemover.corpus.cluster import Workers
from phrasemover.errors import PhrasemoverError
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.snapshot import freeze
from phrasemover.search.store import folder as folders
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.chunks import Vocabulary, chunk_limits, encode_chunk
from phrasemover.search.store.folder import FolderStore, Manifest
from phrasemover.search.store.keys import key_arrays
from phrasemover.search.store.layout import IndexLayout
from phrasemover.search.store.packing import with_signs
from phrasemover.search.store.records import Entry, record_arrays

Chunk = list[Entry]


def chunked(engine: Engine, entries: Iterable[Entry]) -> Iterator[Chunk]:
    return batches(entries, *chunk_limits(engine), lambda entry: len(engine.written(entry.text)))


class IndexUpdate(Protocol):
    """Texts to encode and append, and the arrays to append once they are all in."""

    def entries(self) -> Iterable[Entry]: ...

    def closing_arrays(self) -> Mapping[str, Any]: ...


class TextChange(NamedTuple):
    added: Iterable[Entry]
    removed: Sequence[int]
    """Positions."""

    def entries(self) -> Iterable[Entry]:
        return self.added

    def closing_arrays(self) -> Mapping[str, Any]:
        return {"removed.i8": self.removed}


class Appender:
    """Appends the arrays of encoded texts to a store, in the form that its layout keeps them."""

    def __init__(self, engine: Engine, store: Store, layout: IndexLayout) -> None:
        self._store, self._compact, self._vocabulary = store, layout.compact, None
        self._dimensions = engine.model.dimensions
        if not engine.model.contextual:
            self._vocabulary = Vocabulary(store, self._dimensions, layout.compact)

    def extend(self, arrays: dict[str, NDArray[Any]]) -> None:
        if self._vocabulary:
            arrays = self._vocabulary.merged(arrays)
        elif self._compact:
            arrays = with_signs(arrays, self._dimensions)
        self._store.extend(arrays)


def append(
    workers: Workers, store: Store, layout: IndexLayout, chunks: Iterable[Chunk]
) -> Iterator[Chunk]:
    """Yields each chunk once it is in the store."""
    engine, appender, waiting = workers.engine, None, deque[Chunk]()

    def jobs() -> Iterator[tuple[list[Any]]]:
        for chunk in chunks:
            waiting.append(chunk)
            yield ([entry.text for entry in chunk],)

    for arrays, reasons in workers.map(encode_chunk, jobs()):
        chunk, appender = waiting.popleft(), appender or Appender(engine, store, layout)
        appender.extend(arrays)
        store.extend(record_arrays(engine, chunk, reasons))
        if layout.coverage:
            store.extend(key_arrays(engine, (engine.written(entry.text) for entry in chunk)))
        yield chunk


def write_update(
    folder: Path,
    workers: Workers,
    layout: IndexLayout,
    base: Manifest | None,
    change: IndexUpdate,
    advance: Callable[[int], None],
) -> None:
    """Change the index `base` in a locked folder, or without one, replace the folder's index.

    Chunks that an interrupted call finished are kept, as far as the texts are the same.
    """
    engine = workers.engine
    origin = engine.signature, engine.model.name, base, layout
    start = hashlib.sha256(repr(origin).encode()).hexdigest()
    chunks = chunked(engine, change.entries())
    done, digest, skipped, chunks = _resume(folder, start, chunks)
    if skipped:
        logging.getLogger("phrasemover").info("resuming after %s texts", f"{skipped:,}")
        advance(skipped)
    state = folders.unsealed(done[-1])[0] if done else base
    data = state.data if state else folders.new_data(folder)
    with suppress(PhrasemoverError):
        live = folders.read_manifest(folder).data if (folder / folders.MANIFEST).exists() else data
        folders.tidy(folder, {data, live})
    with closing(FolderStore(folder, data, state.marks if state else {})) as store:
        marks = store.marks()
        try:
            # Closed before the commit deletes it: Windows cannot delete an open file.
            with (folder / folders.PROGRESS).open("ab", buffering=0) as progress:
                progress.truncate(sum(map(len, done)))
                if state is None:
                    store.put(freeze(engine) | layout.arrays())
                for chunk in append(workers, store, layout, chunks):
                    digest, marks = _digest(digest, chunk), store.marks()
                    line = folders.sealed(Manifest(data, "", marks), {"texts": digest})
                    progress.write(line.encode())
                    advance(len(chunk))
            store.extend(change.closing_arrays())
        except BaseException:
            with suppress(OSError):
                store.rewind(marks)
                store.trim()
            raise
        store.commit(engine.signature)


def _digest(before: str, chunk: Chunk) -> str:
    return hashlib.sha256(json.dumps([before, chunk], default=repr).encode()).hexdigest()


def _resume(
    folder: Path, digest: str, chunks: Iterator[Chunk]
) -> tuple[list[bytes], str, int, Iterator[Chunk]]:
    """The lines of progress that still hold, their digest and texts, and the chunks that remain."""
    done, skipped = [], 0
    for line, recorded in _progress(folder):
        chunk = next(chunks, None)
        if chunk is None:
            break
        if _digest(digest, chunk) != recorded:
            chunks = chain([chunk], chunks)
            break
        done.append(line)
        digest, skipped = recorded, skipped + len(chunk)
    return done, digest, skipped, chunks


def _progress(folder: Path) -> list[tuple[bytes, str]]:
    """Each whole line with its digest; none if the data that they describe did not all arrive."""
    found, last = [], None
    with suppress(OSError, ValueError):
        for line in (folder / folders.PROGRESS).read_bytes().splitlines(keepends=True):
            if line.endswith(b"\n"):
                last, content = folders.unsealed(line)
                found.append((line, str(content.get("texts"))))
    if last is None:
        return []
    with suppress(PhrasemoverError):
        live = folders.read_manifest(folder)
        if live.data == last.data and last.marks.items() <= live.marks.items():
            return []  # It was killed between publishing the index and deleting this file.
    try:
        for name, mark in last.marks.items():
            with (folder / last.data / name).open("rb") as file:
                folders.verify(file, name, mark)
    except (OSError, ValueError):
        return []
    return found
