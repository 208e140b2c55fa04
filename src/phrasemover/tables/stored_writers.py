"""Workbooks and Parquet files as destinations for rows."""

import json
import math
import pickle
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from operator import attrgetter
from typing import IO, Any, Literal

from phrasemover.errors import PhrasemoverError, require
from phrasemover.io.controls import escape
from phrasemover.tables.cells import MOST_COLUMNS, TypedText, cell_text
from phrasemover.tables.stored import SHEET_ESCAPE
from phrasemover.text.characters import width

Sink = Callable[[list[Any]], object]

_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_ESCAPE = re.compile(f"(?={SHEET_ESCAPE.pattern})_")
# Numbers that a spreadsheet holds exactly; 007 and long ids stay text.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{0,5}[1-9]|\.0)?", re.ASCII)
_GROUP_ROWS = 20_000
_MEASURED_CELLS = 5_000
_NARROWEST, _WIDEST = 12, 70  # characters
_LINE, _TALLEST = 15, 409  # points


class Marked(str):
    """Text of which a workbook shows some words as deleted or as inserted."""

    runs: Sequence[tuple[str, Literal["deleted", "inserted"] | None]] = ()


@contextmanager
def workbook(
    stream: IO[bytes], formats: Mapping[str, str]
) -> Iterator[Callable[[str, Sequence[str]], Sink]]:
    """Yield a function that adds a sheet, given its title and the names of its columns.

    `formats` has Excel's number format for the columns of some names.
    """
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheets: list[_Sheet] = []

    def add_sheet(title: str, names: Sequence[str]) -> Sink:
        sheets.append(_Sheet(book.create_sheet(title), names, formats))
        return sheets[-1].write

    try:
        yield add_sheet
        for sheet in sheets:
            sheet.finish()
        book.save(stream)
    except BaseException:
        for unfinished in book.worksheets:
            with suppress(Exception):  # An open sheet complains when it is collected.
                unfinished.close()
        raise


class _Sheet:
    """A sheet with a frozen header and a filter. Its first rows wait, since they set the widths."""

    def __init__(self, sheet: Any, names: Sequence[str], formats: Mapping[str, str]) -> None:
        from openpyxl.styles import Alignment, Font

        self._sheet, self._names, self._count = sheet, names, 0
        self._formats = [formats.get(name) for name in names]
        self._is_styled = bool(formats)  # Styling every cell would slow a long, plain table.
        self._widths: list[int] = []
        self._waiting: list[list[Any]] | None = []
        self._wrapped = Alignment(vertical="top", wrap_text=True)
        self._bold = Font("Calibri", 11, bold=True)
        sheet.freeze_panes = "A2"
        self.write(list(names))

    def write(self, cells: list[Any]) -> None:
        self._count += 1
        if self._count > _SHEET_ROWS or len(cells) > MOST_COLUMNS:
            raise _overflow(f"{_SHEET_ROWS:,} rows and {MOST_COLUMNS:,} columns")
        row = list(map(self._cell, cells, self._formats))
        if self._waiting is None:
            self._append(self._count, row)
            return
        self._waiting.append(row)
        if len(self._waiting) * len(row) >= _MEASURED_CELLS:
            self._lay_out()

    def finish(self) -> None:
        from openpyxl.utils import get_column_letter

        self._lay_out()
        last_column = get_column_letter(max(len(self._names), 1))
        self._sheet.auto_filter.ref = f"A1:{last_column}{self._count}"

    def _lay_out(self) -> None:
        from openpyxl.utils import get_column_letter

        rows, self._waiting = self._waiting or [], None
        for number, column in enumerate(zip(*rows, strict=True), 1):
            widest = max(map(_shown_width, column)) + 4  # with the filter's button
            self._widths.append(min(max(widest, _NARROWEST), _WIDEST))
            self._sheet.column_dimensions[get_column_letter(number)].width = self._widths[-1]
        for number, row in enumerate(rows, 1):
            self._append(number, row)

    def _append(self, number: int, row: list[Any]) -> None:
        """LibreOffice does not fit a row to its wrapped text, so its height is given."""
        cells = zip(row, self._widths, strict=True)
        lines = max((math.ceil(_shown_width(cell) / (room - 2)) for cell, room in cells), default=1)
        if lines > 1:
            self._sheet.row_dimensions[number].height = min(_LINE * lines, _TALLEST)
        self._sheet.append(row)
        self._sheet.row_dimensions.pop(number, None)

    def _cell(self, value: Any, number_format: str | None) -> Any:
        from openpyxl.cell import WriteOnlyCell

        if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
            if self._is_styled and value is not None:
                usual = "#,##0" if value % 1 == 0 and not isinstance(value, bool) else "General"
                value = WriteOnlyCell(self._sheet, value)
                value.number_format, value.alignment = number_format or usual, self._wrapped
            return value
        text = cell_text(value)
        if self._count > 1 and _PLAIN_NUMBER.fullmatch(text):
            return json.loads(text)
        if len(_NOT_XML.sub(escape, text)) > _CELL_CHARACTERS:
            limit = f"{_CELL_CHARACTERS:,} characters in a cell"
            raise _overflow(f"{limit}, and row {self._count} has more")
        content = _rich_text(value) if isinstance(value, Marked) else _escaped(text)
        cell = WriteOnlyCell(self._sheet, content)
        cell.data_type = "s"  # Never a formula or an error value.
        if self._count == 1:
            cell.font = self._bold
        elif self._is_styled or len(text) > _WIDEST // 2:
            cell.alignment = self._wrapped
        return cell


def _shown_width(cell: Any) -> int:
    value = getattr(cell, "value", cell)
    return len(f"{round(value, 4):,}") if isinstance(value, int | float) else width(str(value))


def _escaped(text: str) -> str:
    return _LIKE_ESCAPE.sub("_x005F_", _NOT_XML.sub(escape, text))


def _rich_text(marked: Marked) -> Any:
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont

    fonts = {
        "deleted": InlineFont(rFont="Calibri", sz=11, color="FFC82A30", strike=True),
        "inserted": InlineFont(rFont="Calibri", sz=11, color="FF107A42", b=True, u="single"),
    }
    runs: list[list[Any]] = []
    for text, mark in marked.runs:
        # Excel rejects a run of nothing but spaces, as openpyxl writes it.
        if runs and not (text.strip() and runs[-1][0].strip()):
            runs[-1] = [runs[-1][0] + text, runs[-1][1] or mark]
        else:
            runs.append([text, mark])
    if not any(mark for _, mark in runs):
        return _escaped(marked)
    return CellRichText(
        [TextBlock(fonts[mark], _escaped(text)) if mark else _escaped(text) for text, mark in runs]
    )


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
                columns = [_column(rows, place, kind) for place, kind in enumerate(types)]
                writer.write_table(arrow.table(columns, schema=schema))


def _kind(cell: Any) -> Any:
    if isinstance(cell, TypedText):
        return cell.arrow_type
    if type(cell) is int and abs(cell) >= 2**63:
        return "string"
    return {bool: "bool", int: "int64", float: "float64"}.get(type(cell), "string")


def _arrow_type(kinds: set[Any]) -> Any:
    if len(kinds) == 1:
        return next(iter(kinds))
    return "float64" if kinds <= {"int64", "float64"} else "string"


def _column(rows: list[list[Any]], place: int, kind: Any) -> list[Any]:
    converters = {"string": cell_text, "float64": float, "int64": int, "bool": bool}
    convert: Any = converters[kind] if isinstance(kind, str) else attrgetter("value")
    return [None if row[place] is None else convert(row[place]) for row in rows]
