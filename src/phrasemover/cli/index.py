"""phrasemover index: build an index, add texts to it, or remove some."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, progress
from phrasemover.cli.options import Json, MoverOptions, Scheduler
from phrasemover.cli.stored_options import StoredMethod, checked_index
from phrasemover.errors import PhrasemoverError
from phrasemover.files import ReadOptions, read_corpus

if TYPE_CHECKING:
    from phrasemover.scoring.engine import Engine
    from phrasemover.search.index import Index
    from phrasemover.search.store.chunks import ChunkMap
    from phrasemover.search.store.records import Entry


def index(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The index's folder.")],
    corpus: Annotated[
        str | None,
        Argument(
            metavar="CORPUS", help="Lines of text, a table, a folder, or - for standard input."
        ),
    ] = None,
    add: Annotated[bool, Option("--add", help="Add the texts to the index in DIR.")] = False,
    remove: Annotated[
        list[str] | None,
        Option("--remove", metavar="ID", help="Remove the texts with this id. May be repeated."),
    ] = None,
    scheduler: Scheduler = None,
    method: StoredMethod = None,
    as_json: Json = False,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Encode a corpus once, for search.

    An index that is already in DIR is replaced, unless --add or --remove is given. If the command
    is stopped, the old index stays whole, and the same command resumes.
    """
    _check_arguments(output, corpus, add, bool(remove))
    from phrasemover.search.index import open_index, positions_of, records_of
    from phrasemover.search.store import building, folder

    updating = add or bool(remove)
    if updating:
        folder.read_manifest(output)
    sample, entries = _read(corpus, reading) if corpus else ([], iter(()))
    if not updating:
        mover = dataclasses.replace(settings, method=method or MoverOptions.method).build(sample)
    with folder.locked(output):
        base, first, removed = None, 0, []
        if updating:
            old = checked_index(output, settings, method)
            base, first = folder.read_manifest(output), len(records_of(old).present)
            mover, removed = old.mover, positions_of(old, remove or [])
        engine = mover.engine
        with progress("Encoding") as advance:
            update = building.Update(entries, removed, _chunk_map(scheduler, engine), advance)
            building.write_update(output, engine, base, update)
        built = open_index(output, engine.model, engine.threads)
    building.report_unusable(records_of(built), first)
    _summarise(built, output, len(records_of(built).present) - first, len(removed), as_json)


def _check_arguments(output: Path, corpus: str | None, add: bool, remove: bool) -> None:
    if corpus is None and (add or not remove):
        raise PhrasemoverError("name the CORPUS to index (see phrasemover index --help)")
    if corpus is not None and remove and not add:
        raise PhrasemoverError("--remove with a CORPUS needs --add too; give one id per --remove")
    if corpus not in (None, "-") and output.resolve().is_relative_to(Path(str(corpus)).resolve()):
        raise PhrasemoverError(f"{output} would lie in the input {corpus}: choose another folder")


def _read(corpus: str, reading: ReadOptions) -> tuple[list[str], Iterator["Entry"]]:
    """A sample to tell the language by, and all the texts."""
    from phrasemover.search.store.records import Entry
    from phrasemover.text.language import look_ahead

    first, records = look_ahead(read_corpus(corpus, reading))
    if not first:
        raise PhrasemoverError(f"{corpus} holds no texts")
    return [record.text for record in first], (Entry(*record) for record in records)


def _chunk_map(scheduler: str | None, engine: "Engine") -> "ChunkMap | None":
    if scheduler is None:
        return None
    from phrasemover.corpus.cluster import chunk_mapper

    return chunk_mapper(scheduler, engine)


def _summarise(built: "Index", output: Path, added: int, removed: int, as_json: bool) -> None:
    notice(f"{output}: {len(built):,} texts ({added:,} added, {removed:,} removed)")
    notice(f"signature: {built.signature}")
    if as_json:
        problems = [{"id": key, "status": problem} for key, problem in built.problems.items()]
        counts = {"texts": len(built), "added": added, "removed": removed}
        print_json(counts | {"problems": problems, "signature": built.signature})
