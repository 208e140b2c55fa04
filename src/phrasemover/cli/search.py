"""phrasemover search: the texts of an index that are nearest to a query."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, rich_console
from phrasemover.cli.options import Json, MoverOptions
from phrasemover.cli.outputs import Html, output_flag, page_writer
from phrasemover.cli.stored_options import StoredMethod, checked_index
from phrasemover.errors import PhrasemoverError
from phrasemover.io.controls import one_line
from phrasemover.readers import Record, read_corpus
from phrasemover.tables import ReadOptions, table_writer

if TYPE_CHECKING:
    from phrasemover.results.hit import Answer
    from phrasemover.search.answering import SearchOptions
    from phrasemover.search.index import Index

_WHERE = 'Only the texts that meet a condition, such as "year>=2020". May be repeated.'
_STANCE = "Only the texts that support the query's claim, or contradict it."
_MOST_JUDGED = "With --stance or claim, the most texts that the judge reads; 50 or 5 k by default."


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
        Option("--candidates", metavar="N", min=1, help="Rank only the N likeliest texts."),
    ] = None,
    where: Annotated[list[str] | None, Option("--where", metavar="CONDITION", help=_WHERE)] = None,
    stance: Annotated[str | None, Option("--stance", metavar="agree|oppose", help=_STANCE)] = None,
    most_judged: Annotated[
        int | None, Option("--most-judged", metavar="N", min=1, help=_MOST_JUDGED)
    ] = None,
    align: Annotated[bool, Option("--align", help="Show each hit's alignment.")] = False,
    output: Annotated[Path | None, output_flag("Write a table with a row for each hit.")] = None,
    html: Html = None,
    method: StoredMethod = None,
    as_json: Json = False,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Find the texts that best cover a query, or in an index made with --method, the nearest.

    The index knows its model, method and lexicon. Flags that name others are refused, but --model
    may say where the same model is now.
    """
    if (query is None) == (queries is None):
        raise PhrasemoverError("give either a QUERY or --queries FILE")
    if align and output:
        raise PhrasemoverError("a table cannot hold alignments: use --align without -o")
    if html and output and html.resolve() == output.resolve():
        raise PhrasemoverError("--html and -o name the same file")
    from phrasemover.search.answering import SearchOptions

    inputs = [name for name in (str(folder), queries, *settings.inputs, method) if name]
    with page_writer(html, inputs) as write_page:
        index = checked_index(folder, settings, method)
        has_passages = bool(index.contents.layout.passages)
        mark = bool(html or (has_passages and not output))
        request = SearchOptions(k, candidates, where or (), stance, most_judged, align, mark)
        answers: Iterable[Answer]
        if query is not None:
            answers = [request.answer(index, 0, query, strict=True)]
        else:
            answers = _each(index, read_corpus(str(queries), reading), request)
        if html:
            from phrasemover.render.hits import hits_page

            answers = kept = list(answers)
            name, lang = folder.resolve().name, index.contents.engine.lang
            write_page(lambda: hits_page(kept, name, lang, index.signature))
        if output:
            from phrasemover.render.hits import HitTable

            table = HitTable(index.contents.selector.extra_names(), has_passages, bool(stance))
            with table_writer(output, table.header, inputs, as_json) as writer:
                for answer in answers:
                    for row in table.rows(answer):
                        writer.write(row)
        elif as_json:
            _print_data(list(answers), index, queries is not None)
        else:
            _show(answers, queries is not None)
    if output or not as_json:
        notice(f"signature: {index.signature}")


def _each(
    index: "Index", records: Iterable[Record], request: "SearchOptions"
) -> Iterator["Answer"]:
    count = unscored = 0
    for count, record in enumerate(records, 1):
        key = count - 1 if record.id is None else record.id
        answer = request.answer(index, key, record.text, strict=False)
        unscored += answer.status != "ok"
        yield answer
    notice(f"searched for {count - unscored:,} of {count:,} queries; {unscored:,} unscored")


def _print_data(answers: list["Answer"], index: "Index", several: bool) -> None:
    found = [answer.to_dict() for answer in answers]
    approximate = any(answer.hits.approximate for answer in answers)
    about = {"approximate": approximate, "signature": index.signature}
    print_json(({"results": found} if several else found[0]) | about)


def _show(answers: Iterable["Answer"], several: bool) -> None:
    from phrasemover.render.hits import answer_view

    console = rich_console()
    for answer in answers:
        if several:
            console.print(one_line(f"query {answer.id}: {answer.query}"), style="bold underline")
        console.print(answer_view(answer))
        if several:
            console.print()
