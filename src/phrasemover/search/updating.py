"""Building an index in its folder, or changing the one that is there, under the folder's lock."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from phrasemover.corpus.cluster import open_workers
from phrasemover.results.hit import Id
from phrasemover.scoring.engine import Engine
from phrasemover.search.contents import Contents
from phrasemover.search.store import building
from phrasemover.search.store import folder as folders
from phrasemover.search.store.chunks import ChunkMap, EncodedChunk, encode_chunk
from phrasemover.search.store.records import Entry


def update_folder(
    folder: Path,
    start: Engine | Contents,
    entries: Iterable[Entry],
    removed_ids: Iterable[Id] = (),
    scheduler: str | None = None,
    advance: Callable[[int], None] = lambda count: None,
) -> tuple[Contents, int, int]:
    """Replace the folder's index, starting from an engine; or extend it, from its contents.

    Returns the new contents, and how many texts were added and removed.
    """
    with folders.locked(folder):
        if isinstance(start, Engine):
            engine, base, first, removed = start, None, 0, []
        else:
            engine, base = start.engine, start.unchanged_origin(folder)
            first, removed = len(start.records.present), start.records.positions_of(removed_ids)
        chunk_map = None if scheduler is None else chunk_mapper(scheduler, engine)
        building.write_update(folder, engine, base, entries, removed, chunk_map, advance)
        built = Contents.open(folder, engine.model, engine.threads)
    building.report_unusable(built.records, first)
    return built, len(built.records.present) - first, len(removed)


def chunk_mapper(address: str, engine: Engine) -> ChunkMap:
    """Encodes an index's chunks on a cluster. The connection lasts while results are read."""

    def encoded(chunks: Iterable[list[Any]]) -> Iterator[EncodedChunk]:
        with open_workers(engine, address) as workers:
            yield from workers.map(encode_chunk, ((chunk,) for chunk in chunks))

    return encoded
