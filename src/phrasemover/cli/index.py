"""phrasemover index: build an index, add texts to it, or remove some."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, progress
from phrasemover.cli.options import Json, MoverOptions, Scheduler
from phrasemover.cli.stored_options import StoredMethod, checked_index
from phrasemover.errors import PhrasemoverError
from phrasemover.readers import read_corpus
from phrasemover.tables import ReadOptions

if TYPE_CHECKING:
    from phrasemover.search.store.layout import IndexLayout
    from phrasemover.search.updating import Outcome

_PASSAGES = "Index each sentence or paragraph of the files. A rerun encodes only what is new."
_METADATA = "With --passages: a table with a row for each file, such as its company and date."
_COMPACT = "Store about a sixth as much; searches are approximate."
_REWRITE = "Write the index in DIR anew, so that removed texts leave the disk."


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
        Option("--remove", metavar="ID", help="Remove this text or document. May be repeated."),
    ] = None,
    passages: Annotated[
        str | None, Option("--passages", metavar="sentence|paragraph", help=_PASSAGES)
    ] = None,
    metadata: Annotated[Path | None, Option("--metadata", metavar="FILE", help=_METADATA)] = None,
    compact: Annotated[bool, Option("--compact", help=_COMPACT)] = False,
    rewrite: Annotated[bool, Option("--rewrite", help=_REWRITE)] = False,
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
    _check_arguments(corpus, add, bool(remove), rewrite)
    from phrasemover.search import updating
    from phrasemover.search.store.layout import IndexLayout

    if corpus not in (None, "-"):
        updating.check_outside(output, Path(str(corpus)))
    old, layout = None, IndexLayout(passages, compact)
    if add or remove or (rewrite and corpus is None):
        old = checked_index(output, settings, method).contents
        old.check_layout(passages, compact and not rewrite)
        layout = old.layout
    sample, items = _read(corpus, layout, metadata, reading)
    with progress("Encoding") as advance:
        work = updating.Work(scheduler, advance)
        if old is not None:
            outcome = updating.change_folder(output, old, items, remove or (), work)
        else:
            settings = dataclasses.replace(settings, method=method or MoverOptions.method)
            if passages and settings.lang == "auto":
                settings = _in_language(settings, updating.language_for(output, sample))
            engine = settings.build(sample).engine
            outcome = updating.build_folder(output, engine, layout, items, work)
    if rewrite:
        updating.save(outcome.contents, output, compact)
    _summarise(outcome, output, rewrite, as_json)


def _check_arguments(corpus: str | None, add: bool, remove: bool, rewrite: bool) -> None:
    if corpus is None and (add or not (remove or rewrite)):
        raise PhrasemoverError("name the CORPUS to index (see phrasemover index --help)")
    if corpus is not None and remove and not add:
        raise PhrasemoverError("--remove with a CORPUS needs --add too; give one id per --remove")


def _read(
    corpus: str | None, layout: "IndexLayout", metadata: Path | None, reading: ReadOptions
) -> tuple[list[Any], Iterable[Any]]:
    """A sample to tell the language by, and all the entries or documents."""
    from phrasemover.search.metadata import joined
    from phrasemover.search.sources import originals_at
    from phrasemover.search.store.records import Entry
    from phrasemover.text.language import look_ahead

    if metadata and not (layout.passages and corpus):
        raise PhrasemoverError("--metadata needs a CORPUS and --passages")
    if corpus is None:
        return [], ()
    if layout.passages:
        sample, documents = look_ahead(iter(joined(originals_at(Path(corpus), reading), metadata)))
        if sample:
            return sample, documents
    else:
        first, records = look_ahead(read_corpus(corpus, reading))
        if first:
            return [record.text for record in first], (Entry(*record) for record in records)
    raise PhrasemoverError(f"{corpus} holds no texts")


def _in_language(settings: MoverOptions, lang: str) -> MoverOptions:
    notice(f"language: {'Japanese' if lang == 'ja' else 'English'} (detected; --lang sets it)")
    return dataclasses.replace(settings, lang=lang)


def _summarise(outcome: "Outcome", output: Path, rewritten: bool, as_json: bool) -> None:
    from phrasemover.search.index import Index

    built, (_, added, removed, documents) = Index(outcome.contents), outcome
    if documents and any(documents.values()):
        notice("documents: " + ", ".join(f"{n:,} {what}" for what, n in documents.items() if n))
    kind = "passages" if documents else "texts"
    notice(f"{output}: {len(built):,} {kind} ({added:,} added, {removed:,} removed)")
    if removed and not rewritten:
        notice("removed texts stay in the index's files until it is written anew with --rewrite")
    notice(f"signature: {built.signature}")
    if as_json:
        problems = [{"id": key, "status": reason} for key, reason in built.problems.items()]
        counts = {"texts": len(built), "added": added, "removed": removed}
        data = counts | {"problems": problems, "signature": built.signature}
        print_json(data | ({"documents": dict(documents)} if documents else {}))
