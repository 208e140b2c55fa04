"""phrasemover index: build an index, add texts to it, or remove some."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from phrasemover.cli.console import notice, print_json, progress
from phrasemover.cli.options import CORPUS, Json, MoverOptions, Scheduler
from phrasemover.cli.stored_options import COVERAGE, StoredMethod, checked_index, engine_for_rerun
from phrasemover.errors import PhrasemoverError
from phrasemover.readers import read_corpus
from phrasemover.tables import ReadOptions

if TYPE_CHECKING:
    from phrasemover.scoring.engine import Engine
    from phrasemover.search.store.layout import IndexLayout
    from phrasemover.search.updating import Outcome

_PASSAGES = "Index each sentence or paragraph of the files, or with none, whole texts."
_METADATA = "With --passages: a table with a row for each file, such as its company and date."
_COMPACT = "Store about a sixth as much; searches are approximate."
_REWRITE = "Write the index in DIR anew; with --compact, as a compact one."


def index(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The index's folder.")],
    corpus: Annotated[str | None, CORPUS] = None,
    add: Annotated[bool, Option("--add", help="Add the texts to the index in DIR.")] = False,
    remove: Annotated[
        list[str] | None,
        Option("--remove", metavar="ID", help="Remove this text or document. May be repeated."),
    ] = None,
    passages: Annotated[
        str | None, Option("--passages", metavar="sentence|paragraph|none", help=_PASSAGES)
    ] = None,
    metadata: Annotated[Path | None, Option("--metadata", metavar="FILE", help=_METADATA)] = None,
    compact: Annotated[bool | None, Option("--compact/--no-compact", help=_COMPACT)] = None,
    rewrite: Annotated[bool, Option("--rewrite", help=_REWRITE)] = False,
    scheduler: Scheduler = None,
    method: StoredMethod = None,
    as_json: Json = False,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Encode a corpus once, for search.

    An index that is already in DIR is brought up to date with the corpus, unless --add or --remove
    is given. It keeps its metadata, and every option that is not given again. If the command is
    stopped, the old index stays whole, and the same command resumes.
    """
    if corpus is None and (add or not (remove or rewrite)):
        raise PhrasemoverError("name the CORPUS to index (see phrasemover index --help)")
    if corpus is not None and remove and not add:
        raise PhrasemoverError("--remove with a CORPUS needs --add too; give one id per --remove")
    from phrasemover.search import updating
    from phrasemover.search.metadata import Metadata

    if corpus not in (None, "-"):
        updating.check_outside(output, Path(str(corpus)))
    old = stored = None
    if add or remove or (rewrite and corpus is None):
        old = checked_index(output, settings, method).contents
        layout = old.layout
        _check_layout(layout, passages, bool(compact) and not rewrite)
    else:
        stored, layout = updating.stored_options(output, settings.model)
        layout = layout._replace(
            passages=None if passages == "none" else passages or layout.passages,
            compact=layout.compact if compact is None else compact,
            coverage=layout.coverage if method is None else method == COVERAGE,
        )
        method = "meaning" if method == COVERAGE else method
    if metadata and not (layout.passages and corpus):
        raise PhrasemoverError("--metadata needs a CORPUS and --passages")
    kept = None if old else partial(updating.earlier_entries, output)
    first, items = _read(corpus, layout, reading, kept)
    with progress("Encoding") as advance:
        work, rows = updating.Work(scheduler, advance), Metadata.given(metadata)
        if old is not None:
            outcome = updating.change_folder(output, old, items, remove or (), work, rows)
        else:
            engine = _engine(output, stored, dataclasses.replace(settings, method=method), first)
            outcome = updating.build_folder(output, engine, layout, items, work, rows)
    if rewrite:
        updating.save(outcome.contents, output, bool(compact))
    _summarise(outcome, output, as_json)


def _check_layout(layout: "IndexLayout", passages: str | None, compact: bool) -> None:
    """Refuse flags that would store added texts otherwise than the index does."""
    if passages not in (None, layout.passages or "none"):
        held = f"{layout.passages}s" if layout.passages else "whole texts"
        raise PhrasemoverError(f"the index holds {held}, not {passages}s: build it again")
    if compact and not layout.compact:
        raise PhrasemoverError("the index is not compact: --rewrite --compact makes it so")


def _read(
    corpus: str | None,
    layout: "IndexLayout",
    reading: ReadOptions,
    kept: Callable[[str], list[Any]] | None,
) -> tuple[list[Any], Iterable[Any]]:
    """The first entries or documents, to tell the language by, and all of them."""
    from phrasemover.search.sources import originals_at
    from phrasemover.search.store.records import Entry
    from phrasemover.text.language import look_ahead

    if corpus is None:
        return [], ()
    items: Iterator[Any]
    if layout.passages:
        items = iter(originals_at(Path(corpus), reading))
    else:
        items = (Entry(*record) for record in read_corpus(corpus, reading, kept))
    first, items = look_ahead(items)
    if not first:
        raise PhrasemoverError(f"{corpus} holds no texts")
    return first, items


def _engine(
    output: Path, stored: "Engine | None", settings: MoverOptions, first: list[Any]
) -> "Engine":
    """An index keeps its language for as long as it is given some of the same texts."""
    from phrasemover.search.passages import sample_of
    from phrasemover.search.updating import holds_any

    if stored and settings.lang == "auto" and holds_any(output, first):
        settings = dataclasses.replace(settings, lang=stored.lang)
    sample = list(sample_of(first)) if settings.lang == "auto" else []
    if stored:
        return engine_for_rerun(stored, settings, sample)
    return settings.build(sample).topic_engine_for(sample)


def _summarise(outcome: "Outcome", output: Path, as_json: bool) -> None:
    from phrasemover.search.index import Index

    built, (_, added, removed, documents) = Index(outcome.contents), outcome
    if documents and any(documents.values()):
        notice("documents: " + ", ".join(f"{n:,} {what}" for what, n in documents.items() if n))
    kind = "passages" if documents else "texts"
    notice(f"{output}: {len(built):,} {kind} ({added:,} added, {removed:,} removed)")
    notice(f"signature: {built.signature}")
    if as_json:
        problems = [{"id": key, "status": reason} for key, reason in built.problems.items()]
        counts = {"texts": len(built), "added": added, "removed": removed}
        data = counts | {"problems": problems, "signature": built.signature}
        print_json(data | ({"documents": dict(documents)} if documents else {}))
