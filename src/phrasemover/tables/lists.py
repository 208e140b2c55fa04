"""Lists whose rows may differ in length, such as lexicons."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from phrasemover.io.source import InputFile, StrPath, notice
from phrasemover.tables import delimited
from phrasemover.tables.cells import Row, cell_text, used_width
from phrasemover.tables.grid import Grid, open_grid
from phrasemover.tables.names import MEANING, PHRASE, find_named, name_key
from phrasemover.tables.options import ReadOptions

_TITLE_ROWS = 10


def read_rows(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, list[str]]]:
    """The rows of a list, with their line numbers, without blank rows or empty last cells.

    Cells are split at tabs, or in a .csv file at commas or semicolons. A line that starts with #
    is passed on whole. Under a header that names a phrase and its meanings, rows hold just those
    columns, the phrase first; the header and any title above it are no rows.
    """
    opened = open_grid(InputFile(path), ReadOptions(encoding), lambda row: bool(_columns(row)))
    rows = opened.rows() if isinstance(opened, Grid) else delimited.ragged_rows(opened)
    if isinstance(opened, Grid) and opened.header:
        header = opened.header
    else:
        header, rows = _after_header(rows, opened.name)
    columns = _columns(header) or find_named(header, PHRASE)[:1]
    named = used_width(header)
    for number, cells in rows:
        if columns and not _is_comment(cells):
            # Further meanings may stand to the right of the last name.
            cells = [cells[at] if at < len(cells) else "" for at in columns] + cells[named:]
        flat = [item for cell in cells for item in (cell if isinstance(cell, list) else [cell])]
        if width := used_width(flat):
            yield number, [cell_text(cell) for cell in flat[:width]]


def _is_comment(cells: list[Any]) -> bool:
    return used_width(cells) == 1 and cell_text(cells[0]).startswith("#")


def _columns(header: list[Any]) -> list[int]:
    """The positions of the phrase and its meanings, if the row names both."""
    phrase = find_named(header, PHRASE)[:1]
    keys = [name_key(cell).rstrip("0123456789") for cell in header]
    meanings = [at for at, key in enumerate(keys) if key in MEANING]
    return phrase + meanings if phrase and meanings else []


def _after_header(rows: Iterator[Row], name: str) -> tuple[list[Any], Iterator[Row]]:
    top = list(islice(rows, _TITLE_ROWS))
    for at, (_, cells) in enumerate(top):
        above = [row for row in top[:at] if used_width(row[1]) and not _is_comment(row[1])]
        # Below rows that have meanings, "term, definition" is one more entry.
        if _columns(cells) and all(used_width(row[1]) == 1 for row in above):
            if above:
                notice(name, f"passed over {len(above)} row(s) above the header")
            comments = [row for row in top[:at] if _is_comment(row[1])]
            return cells, chain(comments, top[at + 1 :], rows)
    return [], chain(top, rows)
