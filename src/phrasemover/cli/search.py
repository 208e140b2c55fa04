"""phrasemover search: the texts of an index that are nearest to a query."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, rich_console
from phrasemover.cli.options import Json, MoverOptions
from phrasemover.cli.stored_options import StoredMethod, checked_index
from phrasemover.errors import PhrasemoverError
from phrasemover.files import ReadOptions, Record, read_corpus, table_writer
from phrasemover.render.safe import one_line

if TYPE_CHECKING:
    from phrasemover.results.alignment import Alignment
    from phrasemover.results.hit import Hit
    from phrasemover.search.index import Index

_COLUMNS = ("query_id", "query", "rank", "id", "distance", "similarity", "text", "search", "status")


class _Result(NamedTuple):
    id: str | int
    query: str
    hits: list["Hit"]
    alignments: list["Alignment | None"]
    status: str = "ok"


def search(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder made by index.")],
    query: Annotated[str | None, Argument(metavar="QUERY", help="The text to look for.")] = None,
    k: Annotated[int, Option("-k", "--top", metavar="N", min=1, help="How many hits.")] = 10,
    queries: Annotated[
        str | None,
        Option("--queries", metavar="FILE", help="Many queries, as lines or a table; - is stdin."),
    ] = None,
    candidates: Annotated[
        int | None,
        Option("--candidates", metavar="N", min=1, help="Approximate: rank only N likely texts."),
    ] = None,
    align: Annotated[bool, Option("--align", help="Show each hit's alignment.")] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write a table with a row for each hit."),
    ] = None,
    method: StoredMethod = None,
    as_json: Json = False,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Find the texts nearest to a query: the same ones as comparing it with every text would.

    The index knows its model, method and lexicon. Flags that name others are refused, but --model
    may say where the same model is now.
    """
    if (query is None) == (queries is None):
        raise PhrasemoverError("give either a QUERY or --queries FILE")
    if align and output:
        raise PhrasemoverError("a table cannot hold alignments: use --align without -o")
    index = checked_index(folder, settings, method)
    results: Iterable[_Result]
    if query is not None:
        hits = index.search(query, k, candidates)
        alignments = [index.align(query, hit) if align else None for hit in hits]
        results = [_Result(0, query, hits, alignments)]
    else:
        results = _each(index, read_corpus(str(queries), reading), k, candidates, align)
    if output:
        inputs = [str(folder), queries, *settings.inputs, method]
        _write_table(output, inputs, as_json, index, results, bool(candidates))
    elif as_json:
        found = list(map(_data, results))
        about = {"approximate": bool(candidates), "signature": index.signature}
        print_json((found[0] if queries is None else {"results": found}) | about)
    else:
        _show(results, candidates, queries is not None)
    if output or not as_json:
        notice(f"signature: {index.signature}")


def _each(
    index: "Index", records: Iterable[Record], k: int, candidates: int | None, align: bool
) -> Iterator[_Result]:
    """A query that cannot be scored comes out too, with the reason."""
    count = unscored = 0
    for count, record in enumerate(records, 1):
        key = count - 1 if record.id is None else record.id
        (measure,) = index.mover.encode([record.text])
        hits = [] if measure.problem else index.search(measure, k, candidates)
        unscored += bool(measure.problem)
        alignments = [index.align(record.text, hit) if align else None for hit in hits]
        yield _Result(key, record.text, hits, alignments, measure.problem or "ok")
    notice(f"searched for {count - unscored:,} of {count:,} queries; {unscored:,} unscored")


def _data(result: _Result) -> dict[str, Any]:

    hits = [hit.to_dict() for hit in result.hits]
    for hit, alignment in zip(hits, result.alignments, strict=True):
        hit |= {"alignment": alignment.to_dict()} if alignment else {}
    return {"query_id": result.id, "query": result.query, "status": result.status, "hits": hits}


def _show(results: Iterable[_Result], candidates: int | None, several: bool) -> None:
    from phrasemover.render.hits import hits_view

    console = rich_console()
    for result in results:
        if several:
            console.print(one_line(f"query {result.id}: {result.query}"), style="bold underline")
        if result.status == "ok":
            console.print(hits_view(result.hits, result.alignments, candidates))
        else:
            console.print(one_line(f"not searched: {result.status}"), style="yellow")
        if several:
            console.print()


def _write_table(
    output: Path,
    inputs: list[str | None],
    as_json: bool,
    index: "Index",
    results: Iterable[_Result],
    approximate: bool,
) -> None:
    extras = index.contents.records.extra_names()
    header = [*_COLUMNS, *(f"input_{name}" if name in _COLUMNS else name for name in extras)]
    kind = "approximate" if approximate else "exact"
    with table_writer(output, header, inputs, as_json) as writer:
        for key, query, hits, _, status in results:
            if not hits:
                writer.write([key, query, *[None] * 5, kind, status, *[None] * len(extras)])
            for rank, hit in enumerate(hits, 1):
                found = rank, hit.id, hit.distance, hit.similarity, hit.text
                writer.write([key, query, *found, kind, status, *map(hit.extra.get, extras)])
