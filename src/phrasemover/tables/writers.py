"""Tables of results, written a row at a time in the format that the file's name asks for."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO, Any

from phrasemover.errors import PhrasemoverError
from phrasemover.io.atomic import Inputs, output_stream, text_output
from phrasemover.io.controls import visible, visible_json
from phrasemover.io.source import StrPath, format_suffix
from phrasemover.tables.cells import cell_text, is_number, plain_value
from phrasemover.tables.names import distinct_names
from phrasemover.tables.stored_writers import Sink, parquet_sink, workbook

_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_UNWRITABLE = (".xls", ".ods", ".xlsm", ".zip", ".bz2", ".xz", ".zst", ".html", ".pdf", ".docx")


class TableWriter:
    def __init__(self, sink: Sink, width: int) -> None:
        self._sink, self._width = sink, width

    def write(self, cells: Sequence[Any]) -> None:
        """Add a row: one value for each column. None and NaN are empty."""
        if len(cells) != self._width:
            raise ValueError(f"a row of {len(cells)} cells under {self._width} column names")
        self._sink([plain_value(cell) for cell in cells])


@contextmanager
def table_writer(
    path: StrPath | None, header: Sequence[str], inputs: Inputs = (), as_json: bool = False
) -> Iterator[TableWriter]:
    """Write a table to a file, whole or not at all, or to standard output if `path` is None.

    The extension picks the format. Without a known one it is CSV, or with `as_json` a JSON list
    of objects.
    """
    names = distinct_names([str(name) for name in header])
    suffix = "" if path is None else format_suffix(path)
    if suffix in _UNWRITABLE:
        raise PhrasemoverError(
            f"cannot write {path}: end the name in .csv, .tsv, .jsonl, .json, .xlsx or .parquet"
        )
    if path is not None and suffix == ".xlsx":
        with output_stream(path, inputs) as file, workbook(file, {}) as add_sheet:
            yield TableWriter(add_sheet("results", names), len(names))
    elif path is not None and suffix == ".parquet":
        with output_stream(path, inputs) as file, parquet_sink(file, names) as sink:
            yield TableWriter(sink, len(names))
    else:
        with text_output(path, inputs) as text, _text_sink(text, names, suffix, as_json) as sink:
            yield TableWriter(sink, len(names))


def _text_sink(
    stream: IO[str], names: list[str], suffix: str, as_json: bool
) -> AbstractContextManager[Sink]:
    if suffix in (".jsonl", ".ndjson"):
        return nullcontext(lambda cells: stream.write(_json_object(names, cells) + "\n"))
    if suffix == ".json" or (as_json and suffix not in (".csv", ".tsv")):
        return _json_sink(stream, names)
    return _delimited_sink(stream, names, "\t" if suffix == ".tsv" else ",")


@contextmanager
def _delimited_sink(stream: IO[str], names: list[str], separator: str) -> Iterator[Sink]:
    show: Callable[[str], str] = visible if stream.isatty() else str
    # Semicolons too, since that is where a spreadsheet in much of Europe splits a line.
    needs_quotes = re.compile(f'[{separator};\t"\r\n]').search

    def field(cell: Any) -> str:
        text = show(cell_text(cell))
        if _FORMULA.match(text) and not is_number(text):
            text = "'" + text
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    def line(cells: list[Any]) -> str:
        return (separator.join(map(field, cells)) or '""') + "\n"

    # The header waits for the first row, so that a command that fails early prints nothing.
    pending = line(names)

    def write(cells: list[Any]) -> None:
        nonlocal pending
        stream.write(pending + line(cells))
        pending = ""

    yield write
    stream.write(pending)


def _json_object(names: list[str], cells: list[Any]) -> str:
    return visible_json(json.dumps(dict(zip(names, cells, strict=True)), ensure_ascii=False))


@contextmanager
def _json_sink(stream: IO[str], names: list[str]) -> Iterator[Sink]:
    lead = "[\n"

    def write(cells: list[Any]) -> None:
        nonlocal lead
        stream.write(lead + _json_object(names, cells))
        lead = ",\n"

    yield write
    stream.write("[]\n" if lead == "[\n" else "\n]\n")
