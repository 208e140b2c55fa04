"""Adding texts to an index's store, in memory or straight into its folder."""

import hashlib
import json
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from phrasemover.batching import batches
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.models.static import StaticVectors
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.snapshot import freeze
from phrasemover.search.store import folder as folders
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.chunks import ChunkMap, Vocabulary, chunk_limits, local_map
from phrasemover.search.store.folder import FolderStore, Manifest
from phrasemover.search.store.records import Entry, Records, record_arrays

Chunk = list[Entry]


def chunked(engine: Engine, entries: Iterable[Entry]) -> Iterator[Chunk]:
    return batches(entries, *chunk_limits(engine), lambda entry: len(engine.written(entry.text)))


def append(
    engine: Engine, store: Store, chunks: Iterable[Chunk], chunk_map: ChunkMap | None = None
) -> Iterator[Chunk]:
    """Yields each chunk once it is in the store."""
    waiting: deque[Chunk] = deque()

    def texts() -> Iterator[list[object]]:
        for chunk in chunks:
            waiting.append(chunk)
            yield [entry.text for entry in chunk]

    static = isinstance(engine.model, StaticVectors)
    vocabulary = Vocabulary(store, engine.model.dimensions) if static else None
    for arrays, reasons in (chunk_map or local_map(engine))(texts()):
        chunk = waiting.popleft()
        store.extend(vocabulary.merged(arrays) if vocabulary else arrays)
        store.extend(record_arrays(engine, chunk, reasons))
        yield chunk


def report_unusable(records: Records, first: int) -> None:
    """Of the texts from position `first` on."""
    unusable = records.unusable[records.unusable >= first]
    if len(unusable):
        example = records[int(unusable[0])]
        warn(
            f"{len(unusable):,} of {len(records.present) - first:,} texts cannot be scored, and "
            f"will never be found (the first has id {example.id!r}: {example.reason})"
        )


def write_update(
    folder: Path,
    engine: Engine,
    base: Manifest | None,
    entries: Iterable[Entry],
    removed: Sequence[int],
    chunk_map: ChunkMap | None,
    advance: Callable[[int], None],
) -> None:
    """Change the index `base` in a locked folder, or without one, replace the folder's index.

    Chunks that an interrupted call finished are kept, as far as the texts are the same.
    """
    start = hashlib.sha256(repr((engine.signature, engine.model.name, base)).encode()).hexdigest()
    chunks = chunked(engine, entries)
    done, digest, skipped, chunks = _resume(folder, start, chunks)
    if skipped:
        logging.getLogger("phrasemover").info("resuming after %s texts", f"{skipped:,}")
        advance(skipped)
    state = folders.unsealed(done[-1])[0] if done else base
    data = state.data if state else folders.new_data(folder)
    with suppress(PhrasemoverError):
        live = folders.read_manifest(folder).data if (folder / folders.MANIFEST).exists() else data
        folders.tidy(folder, {data, live})
    with (
        closing(FolderStore(folder, data, state.marks if state else {})) as store,
        (folder / folders.PROGRESS).open("ab", buffering=0) as progress,
    ):
        progress.truncate(sum(map(len, done)))
        marks = store.marks()
        try:
            if state is None:
                store.put(freeze(engine))
            for chunk in append(engine, store, chunks, chunk_map):
                digest, marks = _digest(digest, chunk), store.marks()
                line = folders.sealed(Manifest(data, "", marks), {"texts": digest})
                progress.write(line.encode())
                advance(len(chunk))
            store.extend({"removed.i8": removed})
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
        if live.data == last.data and live.marks == last.marks:
            return []  # It was killed between publishing the index and deleting this file.
    try:
        for name, mark in last.marks.items():
            with (folder / last.data / name).open("rb") as file:
                folders.verify(file, name, mark)
    except (OSError, ValueError):
        return []
    return found
