"""A grid with its header found, and what its columns hold."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import notice
from phrasemover.tables.cells import (
    MOST_COLUMNS,
    HeaderTest,
    Row,
    cell_number,
    cell_text,
    is_blank,
    used_width,
)
from phrasemover.tables.grid import Grid
from phrasemover.tables.names import TEXT, distinct_names, find_named, find_numbered, name_key
from phrasemover.tables.options import ReadOptions

_TITLE_ROWS = 30
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 300
_MISSING = ("na", "nan", "null", "none", "")
_PROSE = re.compile(r"\S\s+\S|[\u3040-\u30ff\u4e00-\u9fff].{4}")
_NAME = re.compile(r"(?!\d+$)[^\s。、!?！？]{1,24}( \S{1,12}){0,2}(?<![.。!?])")


class Table:
    """Rows of equal length under distinct column names. Making one reads the file through."""

    def __init__(self, grid: Grid, options: ReadOptions, is_header: HeaderTest) -> None:
        self.name, self.unit, self.other_keys = grid.name, grid.unit, grid.other_keys
        self._grid = grid
        names, self._skip = grid.header, 0
        if names is None:
            names, self._skip = _find_header(grid, options, is_header)
        self.has_header = names is not None
        names = [cell_text(name).strip() for name in names or []]

        widths: Counter[int] = Counter()
        widest = used_width(_within_width(names, self.name))
        for _, cells in self._body():
            widths[len(cells)] += 1
            if len(cells) > widest:
                widest = max(widest, used_width(_within_width(cells, self.name)))
        self.count = widths.total()
        self._usual_width = len(names) or max(widths, key=widths.__getitem__, default=0)
        names = (names + [""] * widest)[:widest]
        self.header = distinct_names([name or f"column{at}" for at, name in enumerate(names, 1)])
        self._sample = [_shortened(cells) for _, cells in islice(self.rows(), _SAMPLE_ROWS)]
        if self._skip > 1:
            self.notice(f"passed over {self._skip - 1} row(s) above the header")

    def _body(self) -> Iterator[Row]:
        return islice(self._grid.rows(), self._skip, None)

    def rows(self) -> Iterator[Row]:
        width = len(self.header)
        for number, cells in self._body():
            yield number, cells if len(cells) == width else (cells + [""] * width)[:width]

    def typed_rows(self) -> Iterator[tuple[bool, list[str]]]:
        """All that the file shows, titles too, with whether each row is the header."""
        if self._grid.header:
            yield True, self._grid.header
        for number, (_, cells) in enumerate(self._grid.rows(), 1):
            yield number == self._skip, list(map(cell_text, cells))

    def overflow(self, cells: list[Any]) -> str | None:
        """Why a row's cells cannot be trusted, if a separator in its text has shifted them."""
        separator = self._grid.separator
        if not separator or len(cells) <= self._usual_width:
            return None
        if used_width(cells) <= self._usual_width or (separator == "\t" and not self.has_header):
            return None
        return (
            f"{used_width(cells)} cells where {self._usual_width} are expected: "
            f"put quotes around a text that holds {separator!r}"
        )

    def notice(self, message: str) -> None:
        notice(self.name, message)

    def error(self, cause: str, fix: str) -> PhrasemoverError:
        columns = self.describe(range(min(20, len(self.header))))
        return PhrasemoverError(f"{self.name}: {cause} (the columns are {columns}): {fix}")

    def describe(self, positions: Sequence[int]) -> str:
        return ", ".join(
            self.header[at][:40] if self.has_header else str(at + 1) for at in positions
        )

    def locate(self, wanted: str) -> int:
        """The position of a column given by name, or by number from 1."""
        if (at := position_of(wanted, self.header)) is not None:
            return at
        if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(self.header):
            return int(wanted) - 1
        raise self.error(f"no column {wanted!r}", "give --columns names, or numbers from 1")

    def values(self, at: int) -> list[str]:
        """What the column holds in the first rows, without blanks."""
        return [cells[at] for cells in self._sample if cells[at]]

    def is_numeric(self, at: int) -> bool:
        return _mostly_numbers(self.values(at))

    def is_counter(self, at: int) -> bool:
        """Whether the column numbers the rows."""
        values = self.values(at)
        if not all(value.isdecimal() for value in values) or len(values) < 2:
            return False
        return all(int(a) < int(b) for a, b in pairwise(values)) and int(values[-1]) > 1

    def text_columns(self, count: int) -> list[int] | None:
        """The columns of text, if exactly that many stand out from the rest."""
        found = [
            at
            for at in range(len(self.header))
            if 2 * len(self.values(at)) >= len(self._sample) and not self.is_numeric(at)
        ]
        if len(found) > count:
            found = [at for at in found if _is_prose(self.values(at))]
        if len(found) > count:  # Categories repeat.
            found = [at for at in found if 2 * len(set(self.values(at))) > len(self.values(at))]
        return found if len(found) == count else None


def position_of(wanted: str, header: Sequence[Any]) -> int | None:
    for normalise in (lambda name: cell_text(name).strip(), name_key):
        names = [normalise(name) for name in header]
        if normalise(wanted) and normalise(wanted) in names:
            return names.index(normalise(wanted))
    return None


def header_test(options: ReadOptions, by_default: HeaderTest) -> HeaderTest:
    """Recognise a header by the names in --columns, if there are any."""
    names = [name for name in options.wanted if not re.fullmatch(r"(column)?\d+", name)]
    if not names:
        return by_default
    return lambda cells: any(position_of(name, cells) is not None for name in names)


def _within_width(cells: list[Any], name: str) -> list[Any]:
    if len(cells) > MOST_COLUMNS:
        raise PhrasemoverError(f"{name} has more than the limit of {MOST_COLUMNS:,} columns")
    return cells


def _shortened(cells: list[Any]) -> list[str]:
    return [cell_text(cell).strip()[:_SAMPLE_CHARACTERS] for cell in cells]


def _mostly_numbers(values: list[str]) -> bool:
    return 2 * sum(cell_number(value) is not None for value in values) > len(values)


def _is_prose(values: list[str]) -> bool:
    worded = sum(bool(_PROSE.search(v)) and any(map(str.isalpha, v)) for v in values)
    return 2 * worded > len(values)


def _find_header(
    grid: Grid, options: ReadOptions, is_header: HeaderTest
) -> tuple[list[Any] | None, int]:
    """The header, if there is one, and the number of rows up to and including it."""
    first = islice(grid.rows(), _SAMPLE_ROWS)
    top = [(number, _shortened(_within_width(cells, grid.name))) for number, cells in first]
    rows = [cells for _, cells in top]
    if options.header is False or not rows:
        return None, 0
    usual = statistics.mode(_filled(cells) for cells in reversed(rows))
    for at, cells in enumerate(rows[:_TITLE_ROWS]):
        if not is_header(cells) or _filled(cells) < min(2, usual):
            continue
        # A row of data may hold a name such as "old" or "question" by chance.
        certain = options.columns or find_numbered(cells) or find_named(cells, TEXT[:2])
        if (certain or not _has_number(cells)) and _follows_title(top[: at + 1]):
            return cells, at + 1
    at = next(at for at, cells in enumerate(rows) if 2 * _filled(cells) > usual or not usual)
    if options.header:
        return rows[at], at + 1
    if not _looks_like_header(rows[at], rows[at + 1 :]):
        return None, 0
    notice(grid.name, f"took {grid.unit} {top[at][0]} for a header (--no-header keeps it)")
    return rows[at], at + 1


def _has_number(cells: list[str]) -> bool:
    return any(cell_number(cell) is not None for cell in cells)


def _filled(cells: list[str]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def _follows_title(rows: list[Row]) -> bool:
    """Whether the rows before the last can be a title and notes, and not data."""
    *above, (number, header) = rows
    if not above or number > above[-1][0] + 1 or find_numbered(header):
        return True
    full = [cells for _, cells in above if _filled(cells) >= _filled(header)]
    return sum(not cells[0].startswith("#") for cells in full) <= 1


def _looks_like_header(cells: list[str], body: list[list[str]]) -> bool:
    """Unknown names show by standing above numbers, or above much longer text."""
    names = [(at, cell) for at, cell in enumerate(cells) if cell]
    if len(names) < 2 or not body or not all(_NAME.fullmatch(name) for _, name in names):
        return False
    if _has_number(cells) or any(name_key(name) in _MISSING for _, name in names):
        return False
    columns = [(name, [row[at] for row in body if row[at:] and row[at]]) for at, name in names]
    if any(name in values for name, values in columns):
        return False
    if any(_mostly_numbers(values) for _, values in columns):
        return True
    prose = [(name, values) for name, values in columns if _is_prose(values)]
    return bool(prose) and all(
        not _PROSE.search(name) and 2 * len(name) < statistics.median(map(len, values))
        for name, values in prose
    )
