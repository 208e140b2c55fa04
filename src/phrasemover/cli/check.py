"""phrasemover check: whether sources support each sentence of a text."""

import ast
import dataclasses
import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from phrasemover.cli.console import notice, print_json, progress, rich_console
from phrasemover.cli.options import Json, MoverOptions
from phrasemover.cli.outputs import Html, check_outputs, output_flag, page_writer, rows_writer
from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import InputFile
from phrasemover.readers import read_document
from phrasemover.readers.corpus import is_table, open_texts
from phrasemover.tables import ReadOptions, table_writer
from phrasemover.tables.cells import cell_text
from phrasemover.tables.names import TEXT, distinct_names, find_named
from phrasemover.tables.table import Table

if TYPE_CHECKING:
    from phrasemover.checking.sources import Sources
    from phrasemover.mover import Mover

_UNSUPPORTED = 1
"""The exit code under --strict."""
_TEXT_COLUMNS = (
    *("answer", "response", "actualoutput", "output", "summary", "statement", "claim"),
    *("hypothesis", "回答", "要約", "text", "sentence", "テキスト", "本文"),
)
_SOURCE_COLUMNS = (
    *("source", "sources", "context", "contexts", "retrievedcontexts", "retrievalcontext"),
    *("passages", "evidence", "document", "documents", "doc", "article", "premise"),
    *("referencetext", "reference", "出典", "原文", "根拠"),
)
_TABLE_RESULTS = (
    *("verdict", "support", "supported", "not_found", "contradicted"),
    *("unsupported", "evidence", "status"),
)

Output = Annotated[
    Path | None,
    output_flag("Write the rows of results: .xlsx, .csv, .tsv, .jsonl, .json or .parquet."),
]


def check(
    text: Annotated[
        str, Argument(metavar="TEXT", help="A file, a table of texts, or - for standard input.")
    ],
    sources: Annotated[
        list[str] | None, Argument(metavar="SOURCE...", help="Files, folders or indexes.")
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Exit with 1 unless every statement is supported.")
    ] = False,
    html: Html = None,
    as_json: Json = False,
    output: Output = None,
    columns: Annotated[
        str | None,
        Option("--columns", metavar="TEXT[,SOURCE]", help="A table's columns, by name or number."),
    ] = None,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Say whether the sources support each sentence of a text, and show the evidence.

    Each sentence is supported, contradicted or not found. If TEXT is a table, each of its rows is
    checked: against the sources, or without any, against the row's own source column.
    """
    paths = sources or []
    if [text, *paths].count("-") > 1:
        raise PhrasemoverError("only one of TEXT and SOURCE can be standard input")
    inputs = [text, *paths, *settings.inputs]
    reading = dataclasses.replace(reading, columns=columns)
    if not paths or columns or is_table(text):
        if html:
            raise PhrasemoverError("--html shows one text and its SOURCE: for a table, use -o")
        passed = _check_table(text, paths, output, as_json, inputs, settings, reading)
    else:
        passed = _check_text(text, paths, html, output, as_json, inputs, settings, reading.encoding)
    if strict and not passed:
        raise Exit(_UNSUPPORTED)


def _check_text(
    path: str,
    paths: list[str],
    html: Path | None,
    output: Path | None,
    as_json: bool,
    inputs: list[str],
    settings: MoverOptions,
    encoding: str | None,
) -> bool:
    rows_printed = check_outputs(output, as_json, html)
    document = read_document(path, encoding)
    from phrasemover import checking
    from phrasemover.render.check_text import check_view
    from phrasemover.results.check import ROW_COLUMNS

    with (
        page_writer(html, inputs) as write_page,
        rows_writer(output, ROW_COLUMNS, inputs) as write_rows,
    ):
        sources = _open_sources(paths, encoding, Path(path))
        mover, judge = _mover(settings), settings.chosen_judge
        with progress("Checking statements") as advance:
            result = checking.check(document, sources, mover, judge=judge, progress=advance)
        write_page(lambda: result.to_html("" if path == "-" else Path(path).name))
        write_rows(row.values() for row in result.to_rows())
    if output and not rows_printed:
        notice(f"wrote {output}")
    if as_json:
        print_json(result.to_dict())
    elif not rows_printed:
        rich_console().print(check_view(result))
    return result.verdict == "supported"


def _check_table(
    path: str,
    paths: list[str],
    output: Path | None,
    as_json: bool,
    inputs: list[str],
    settings: MoverOptions,
    reading: ReadOptions,
) -> bool:
    """Each row comes out with all its columns, and the verdict of its worst statement."""
    table = open_texts(InputFile(path), reading)
    if not isinstance(table, Table):
        raise PhrasemoverError(f"give a SOURCE to check {path} against, or a table that has both")
    text_column, source_column = _columns(table, reading.wanted, needs_source=not paths)
    from phrasemover import checking
    from phrasemover.checking.sources import Sources

    results = _TABLE_RESULTS
    names = [f"input_{name}" if name.lower() in results else name for name in table.header]
    passed, unchecked = 0, 0
    with (
        table_writer(output, [*distinct_names(names), *results], inputs, as_json) as writer,
        progress("Checking rows", table.count) as advance,
    ):
        sources = _open_sources(paths, None, Path(path)) if paths else None
        mover, given = _mover(settings), None
        for _, cells in table.rows():
            text = cell_text(cells[text_column])
            texts = [] if source_column is None else _source_texts(cells[source_column])
            if fault := table.overflow(cells) or _fault(text, texts, bool(paths)):
                writer.write([*cells, *[None] * (len(results) - 1), fault])
                unchecked += 1
                advance(1)
                continue
            if not paths and texts != given:
                sources, given = Sources(texts), texts
            result = checking.check(text, sources, mover, judge=settings.chosen_judge)
            worst = min(result.to_rows(), key=lambda row: row["support"])
            failed = "\n".join(s.text for s in result.statements if s.verdict != "supported")
            counts = result.counts.values()
            found = result.verdict, result.support, *counts, failed, worst["evidence"], "ok"
            writer.write([*cells, *found])
            passed += result.verdict == "supported"
            advance(1)
    notice(f"{passed:,} of {table.count:,} rows are supported; {unchecked:,} were not checked")
    return passed == table.count


def _fault(text: str, sources: list[str], has_other_sources: bool) -> str | None:
    if not any(map(str.isalnum, text)):
        return "the text is empty"
    return None if has_other_sources or any(map(str.isalnum, "".join(sources))) else "no source"


def _columns(table: Table, wanted: list[str], needs_source: bool) -> tuple[int, int | None]:
    if len(wanted) not in (0, 1 + needs_source):
        raise PhrasemoverError("--columns takes TEXT,SOURCE, or TEXT alone if a SOURCE is given")
    found = [table.locate(name) for name in wanted]
    if not found:
        texts = find_named(table.header, _TEXT_COLUMNS if needs_source else _TEXT_COLUMNS + TEXT)
        # A column named "source" may only say where the row is from.
        sources = find_named(table.header, _SOURCE_COLUMNS) if needs_source else []
        sources.sort(key=lambda n: table.header[n].lower().startswith("reference"))
        if len(sources) > 1 and not any(" " in value for value in table.values(sources[0])):
            del sources[0]
        if not texts or (needs_source and not sources):
            raise table.error(
                "cannot tell which columns hold the texts and their sources",
                "name them text and source, or give --columns TEXT,SOURCE",
            )
        found = texts[:1] + sources[:1]
        table.notice(f"using the columns {table.describe(found)} (--columns names others)")
    return found[0], found[1] if needs_source else None


def _source_texts(cell: Any) -> list[str]:
    """A cell holds one text or a list of them, which CSV has as it is written in JSON or Python."""
    if isinstance(cell, str) and cell.startswith(('["', "['", "[]")):
        try:
            cell = json.loads(cell)
        except ValueError:
            with suppress(ValueError, SyntaxError):
                cell = ast.literal_eval(cell)
    if isinstance(cell, dict):
        cell = list(cell.values())
    if isinstance(cell, list):
        return [text for item in cell for text in _source_texts(item)]
    return [cell_text(cell)]


def _open_sources(paths: list[str], encoding: str | None, checked: Path) -> "Sources":
    from phrasemover.checking.sources import Sources, is_index
    from phrasemover.search.index import Index

    given = [Index.load(path) if is_index(Path(path)) else Path(path) for path in paths]
    return Sources(given, encoding, checked)


def _mover(settings: MoverOptions) -> "Mover | None":
    """None leaves the choice to `check`, which takes an index's own models."""
    if dataclasses.replace(settings, judge=None, no_judge=False) == MoverOptions():
        return None
    precision = settings.precision or (None if settings.model or settings.device else "int8")
    return dataclasses.replace(settings, precision=precision).build(None)
