"""Rows from workbooks and Parquet files, which store values and not text."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, require
from phrasemover.io.source import InputFile, notice, open_archive, too_large
from phrasemover.tables.cells import HeaderTest, Row, TypedText, plain_value, used_width

SHEET_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
"""How a workbook writes a UTF-16 code unit that XML cannot hold."""


def is_parquet(source: InputFile) -> bool:
    return source.head.startswith(b"PAR1") and not source.head[4:5].isalnum()


def is_workbook(source: InputFile) -> bool:
    return source.head.startswith(b"PK\x03\x04") and (
        b"xl/" in source.head or source.suffix in (".xlsx", ".xlsm")
    )


def parquet_header(source: InputFile) -> list[str]:
    parquet = require("pyarrow.parquet", "parquet", "Reading Parquet")
    with source.open_seekable("Parquet file") as stream:
        return list(parquet.ParquetFile(stream).schema_arrow.names)


def parquet_rows(source: InputFile) -> Iterator[Row]:
    parquet = require("pyarrow.parquet", "parquet", "Reading Parquet")
    with source.open_seekable("Parquet file") as stream:
        file = parquet.ParquetFile(stream)
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            if group.total_byte_size > limits.LOADED_BYTES:
                raise too_large(f"a row group of {source.name}", limits.LOADED_BYTES)
        number = 0
        for batch in file.iter_batches(batch_size=256, use_threads=False):
            for cells in zip(*map(_column_values, batch.columns), strict=True):
                number += 1
                yield number, list(cells)


def _column_values(column: Any) -> Iterator[Any]:
    from pyarrow import types

    typed = types.is_temporal(column.type) or types.is_decimal(column.type)
    for value in column.to_pylist():
        cell = plain_value(value)
        if typed and value is not None:
            cell = TypedText(cell)
            cell.value, cell.arrow_type = value, column.type
        yield cell


@contextmanager
def open_workbook(source: InputFile, formulas: bool = False) -> Iterator[Any]:
    """With `formulas`, a cell holds its formula and not the value that was saved with it."""
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS
    from openpyxl.xml.functions import iterparse

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            """Keep the escapes, of which openpyxl would undo one: that of a literal "_x"."""
            if part := self.package.find(SHARED_STRINGS):
                with self.archive.open(part.PartName[1:]) as xml:
                    for _, node in iterparse(xml):
                        if node.tag.endswith("}si"):
                            self.shared_strings.append(Text.from_tree(node).content)
                            node.clear()

    with source.open_seekable(".xlsx workbook") as stream:
        open_archive(stream, source.name, limits.LOADED_BYTES)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not used
            reader = Reader(stream, read_only=True, data_only=not formulas)
            reader.read()
        with closing(reader.wb) as book:
            yield book


def workbook_rows(source: InputFile, wanted: str | None, is_header: HeaderTest) -> list[Row]:
    with open_workbook(source) as book:
        sheet = book[_choose_sheet(book, source.name, wanted, is_header)]
        return held_rows(_sheet_rows(sheet), source.name)


def held_rows(rows: Iterator[Row], name: str) -> list[Row]:
    """A sheet's rows are kept, since parsing is slow and holds all text anyway."""
    held, size = [], 0
    for row in rows:
        held.append(row)
        size += 8 * len(row[1])
        if size > limits.LOADED_BYTES:
            raise too_large(name, limits.LOADED_BYTES)
    return held


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [sheet_value(value) for value in values]
        if width := used_width(cells):
            yield number, cells[:width]


def sheet_value(value: Any) -> Any:
    if isinstance(value, str) and ("_x" in value or "\r" in value):
        units = SHEET_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
        text = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text.replace("\r\n", "\n")
    return plain_value(value)


def _choose_sheet(book: Any, name: str, wanted: str | None, is_header: HeaderTest) -> str:
    """The sheet asked for, else the only one with data, else the only one with a known header."""
    titles = [sheet.title for sheet in book.worksheets]
    if wanted is not None:
        if wanted not in titles:
            raise PhrasemoverError(f"{name} has no sheet {wanted!r}; it has {', '.join(titles)}")
        return wanted
    tops = {
        sheet.title: [cells for _, cells in islice(_sheet_rows(sheet), 30)]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    filled = [title for title, top in tops.items() if top]
    if len(filled) <= 1:
        return (filled or titles)[0]
    headed = [title for title in filled if any(map(is_header, tops[title]))]
    if len(headed) != 1:
        raise PhrasemoverError(
            f"{name} has several sheets ({', '.join(filled)}): "
            "choose one with --sheet, or save it in a file of its own"
        )
    notice(name, f"read the sheet {headed[0]} (--sheet names another)")
    return headed[0]
