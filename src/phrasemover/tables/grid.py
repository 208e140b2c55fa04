"""Every format as numbered rows of cells, before anything is known about the columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import InputFile
from phrasemover.io.text import TextFile
from phrasemover.tables import delimited, jsons, stored
from phrasemover.tables.cells import HeaderTest, Row, plain_value
from phrasemover.tables.options import ReadOptions


@dataclass(frozen=True)
class Grid:
    name: str
    rows: Callable[[], Iterator[Row]]
    """Starts a new pass."""
    unit: str = "line"
    """What the row numbers count."""
    header: list[str] | None = None
    """The column names, where the format keeps them apart from the rows."""
    separator: str | None = None
    """Of delimited text; empty when lines are not split."""
    other_keys: Sequence[str] = ()
    """Of JSON: what the file holds beside its records."""


def open_grid(source: InputFile, options: ReadOptions, is_header: HeaderTest) -> Grid | TextFile:
    """The rows of a workbook, Parquet or JSON file; other text is left to the caller."""
    if stored.is_workbook(source):
        rows = stored.workbook_rows(source, options.sheet, is_header)
        return Grid(source.name, lambda: iter(rows), "row")
    if stored.is_parquet(source):
        header = stored.parquet_header(source)
        return Grid(source.name, lambda: stored.parquet_rows(source), "row", header)
    file = TextFile(source, options.encoding)
    if options.delimiter is None and jsons.is_json(file):
        return _json_grid(file, options.sheet, is_header)
    return file


def _json_grid(file: TextFile, key: str | None, is_header: HeaderTest) -> Grid:
    records, unit, other_keys = jsons.json_records(file, key, is_header)
    keys: dict[str, Any] = {}
    loose = None
    for number, record in records():
        if isinstance(record, dict):
            keys.update(dict.fromkeys(record))
        elif record is not None:
            loose = loose or number
    if keys and loose:
        raise PhrasemoverError(f"{file.name}: {unit} {loose} is not an object like the others")

    def cells(record: Any) -> list[Any]:
        if keys:
            return [(record or {}).get(key) for key in keys]
        return record if isinstance(record, list) else [record]

    def rows() -> Iterator[Row]:
        return ((number, plain_value(cells(record))) for number, record in records())

    return Grid(file.name, rows, unit, plain_value(list(keys)) or None, None, other_keys)


def split_grid(file: TextFile, separator: str, quotes: bool | None) -> Grid:
    dialect = delimited.settle_dialect(file, separator, quotes)
    return Grid(
        file.name,
        lambda: delimited.split_rows(delimited.table_lines(file), dialect),
        separator=separator,
    )
