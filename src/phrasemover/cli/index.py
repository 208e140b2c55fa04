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
    from phrasemover.search.index import Index
    from phrasemover.search.updating import update_folder

    ids = remove or ()
    old = checked_index(output, settings, method) if add or remove else None
    sample, entries = _read(corpus, reading) if corpus else ([], iter(()))
    settings = dataclasses.replace(settings, method=method or MoverOptions.method)
    start = settings.build(sample).engine if old is None else old.contents
    with progress("Encoding") as advance:
        new, added, removed = update_folder(output, start, entries, ids, scheduler, advance)
    built = Index(new)
    notice(f"{output}: {len(built):,} texts ({added:,} added, {removed:,} removed)")
    notice(f"signature: {built.signature}")
    if as_json:
        problems = [{"id": key, "status": reason} for key, reason in built.problems.items()]
        counts = {"texts": len(built), "added": added, "removed": removed}
        print_json(counts | {"problems": problems, "signature": built.signature})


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
