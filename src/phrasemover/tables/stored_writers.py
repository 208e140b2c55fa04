"""Workbooks and Parquet files as destinations for rows."""

import json
import pickle
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from typing import IO, Any

from phrasemover.errors import PhrasemoverError, require
from phrasemover.io.controls import escape
from phrasemover.tables.cells import MOST_COLUMNS, TypedText, cell_text
from phrasemover.tables.stored import SHEET_ESCAPE

Sink = Callable[[list[Any]], object]

_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_ESCAPE = re.compile(f"(?={SHEET_ESCAPE.pattern})_")
# Numbers that a spreadsheet holds exactly; 007 and long ids stay text.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{0,5}[1-9]|\.0)?", re.ASCII)
_GROUP_ROWS = 20_000


@contextmanager
def workbook_sink(stream: IO[bytes], names: list[str]) -> Iterator[Sink]:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("results")
    count = 0

    def convert(value: Any) -> Any:
        if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
            return value
        text = _NOT_XML.sub(escape, cell_text(value))
        if count > 1 and _PLAIN_NUMBER.fullmatch(text):
            return json.loads(text)
        if len(text) > _CELL_CHARACTERS:
            raise _overflow(f"{_CELL_CHARACTERS:,} characters in a cell, and row {count} has more")
        cell = openpyxl.cell.WriteOnlyCell(sheet, _LIKE_ESCAPE.sub("_x005F_", text))
        cell.data_type = "s"  # Never a formula or an error value.
        return cell

    def write(cells: list[Any]) -> None:
        nonlocal count
        count += 1
        if count > _SHEET_ROWS or len(cells) > MOST_COLUMNS:
            raise _overflow(f"{_SHEET_ROWS:,} rows and {MOST_COLUMNS:,} columns")
        sheet.append([convert(cell) for cell in cells])

    try:
        write(names)
        yield write
        book.save(stream)
    except BaseException:
        with suppress(Exception):  # An open sheet complains when it is collected.
            sheet.close()
        raise


def _overflow(limit: str) -> PhrasemoverError:
    return PhrasemoverError(f"an .xlsx file holds at most {limit}: write .csv or .parquet instead")


@contextmanager
def parquet_sink(stream: IO[bytes], names: list[str]) -> Iterator[Sink]:
    """Rows wait in a temporary file, since a column's type depends on all of its values."""
    arrow = require("pyarrow", "parquet", "Writing Parquet")
    parquet = require("pyarrow.parquet", "parquet", "Writing Parquet")
    seen: list[set[Any]] = [set() for _ in names]
    count = 0
    with tempfile.TemporaryFile() as waiting:

        def write(cells: list[Any]) -> None:
            nonlocal count
            for kinds, cell in zip(seen, cells, strict=True):
                if cell is not None:
                    kinds.add(_kind(cell))
            pickle.dump(cells, waiting)
            count += 1

        yield write
        waiting.seek(0)
        types = [_arrow_type(kinds) for kinds in seen]
        schema = arrow.schema(list(zip(names, types, strict=True)))
        with parquet.ParquetWriter(stream, schema) as writer:
            for done in range(0, count, _GROUP_ROWS):
                rows = [pickle.load(waiting) for _ in range(min(_GROUP_ROWS, count - done))]
                columns = [_column(rows, at, kind) for at, kind in enumerate(types)]
                writer.write_table(arrow.table(columns, schema=schema))


def _kind(cell: Any) -> Any:
    if isinstance(cell, TypedText):
        return cell.arrow_type
    fits = type(cell) is not int or abs(cell) < 2**63
    return (
        {bool: "bool", int: "int64", float: "float64"}.get(type(cell), "string")
        if fits
        else "string"
    )


def _arrow_type(kinds: set[Any]) -> Any:
    if len(kinds) == 1:
        return next(iter(kinds))
    return "float64" if kinds <= {"int64", "float64"} else "string"


def _column(rows: list[list[Any]], at: int, kind: Any) -> list[Any]:
    converters = {"string": cell_text, "float64": float, "int64": int, "bool": bool}
    convert: Any = converters[kind] if isinstance(kind, str) else attrgetter("value")
    return [None if row[at] is None else convert(row[at]) for row in rows]
