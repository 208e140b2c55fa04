"""Rows from CSV and its relatives, parsed by the csv module once the dialect is known."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from phrasemover import limits
from phrasemover.io.source import notice
from phrasemover.io.text import TextFile
from phrasemover.tables.cells import MOST_COLUMNS, HeaderTest, Row

_Line = tuple[int, str]

SEPARATORS = "\t,;|"
_SAMPLE_LINES = 300
_ANY = 0.5 / _SAMPLE_LINES  # The share that a single row exceeds.
_SAMPLE_CHARACTERS = 30_000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_CODE_FENCE = re.compile(r"```\w*\s*")
# Stands in for the separator of a table with one column: no line holds it.
_NO_SEPARATOR = "\r"
_UNIT_SEPARATOR = "\x1f"


@dataclass(frozen=True)
class Dialect:
    separator: str
    """Empty for a single column."""
    quotes: bool = True
    padded: bool = False
    """Whether a space follows each separator."""
    comments: bool = False
    """Whether a line that starts with # is one cell."""


def table_lines(file: TextFile) -> Iterator[_Line]:
    """Numbered lines, without Excel's sep= line or a code fence around them all."""
    fenced = False
    for number, line in enumerate(file.lines(), 1):
        if number == 1 and _EXCEL_HINT.fullmatch(line):
            continue
        if (number == 1 or fenced) and _CODE_FENCE.fullmatch(line):
            fenced = True
            continue
        yield number, line


def split_rows(lines: Iterable[_Line], dialect: Dialect) -> Iterator[Row]:
    """The rows that are not blank. A quotation mark that encloses no cell is plain text."""
    for number, cells, _ in _records(lines, dialect):
        if any(map(str.strip, cells)):
            yield number, cells


def _records(lines: Iterable[_Line], dialect: Dialect) -> Iterator[tuple[int, list[str], bool]]:
    """Line number, cells, and whether the quoting was well formed."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    rest = iter(lines)
    returned: deque[_Line] = deque()
    searched = 0  # No cell that opens before this line closes; searching again would be quadratic.

    def following(taken: list[_Line]) -> Iterator[str]:
        yield taken[0][1] + "\n"
        size = 0
        while size <= limits.LINE_CHARACTERS and (
            item := returned.popleft() if returned else next(rest, None)
        ):
            taken.append(item)
            size += len(item[1]) + 1
            yield item[1] + "\n"

    while item := returned.popleft() if returned else next(rest, None):
        number, line = item
        if dialect.comments and line.startswith("#"):
            yield number, [line.rstrip(dialect.separator)], True
            continue
        if not dialect.quotes or '"' not in line:
            yield number, _split_plain(line, dialect), True
            continue
        taken = [item]
        reader = csv.reader(
            following(taken) if number >= searched else [line],
            delimiter=dialect.separator or _UNIT_SEPARATOR,
            skipinitialspace=dialect.padded,
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error:
            searched = max(searched, taken[-1][0])
            returned.extendleft(reversed(taken[1:]))
            yield number, _split_leniently(line, dialect), False
        else:
            yield number, cells if dialect.separator else [_UNIT_SEPARATOR.join(cells)], True


def _split_plain(line: str, dialect: Dialect) -> list[str]:
    cells = line.split(dialect.separator or _NO_SEPARATOR)
    return [cell.lstrip(" ") for cell in cells] if dialect.padded else cells


def _split_leniently(line: str, dialect: Dialect) -> list[str]:
    """Unquote the cells that are properly quoted, and take the others as they stand."""
    separator = dialect.separator or _NO_SEPARATOR
    mark = re.escape(separator)
    cell = re.compile(f' *+"((?:[^"]++|"")*+)" *+{mark}|([^{mark}]*+){mark}')
    return [
        match[2] if match[1] is None else match[1].replace('""', '"')
        for match in cell.finditer(line + separator)
    ]


def sample_lines(file: TextFile) -> list[_Line]:
    sample, size = [], 0
    for item in islice((item for item in table_lines(file) if item[1].strip()), _SAMPLE_LINES):
        sample.append(item)
        size += len(item[1])
        if size > limits.LINE_CHARACTERS // 10 and len(sample) > 1:
            break
    return sample


def hinted_separator(file: TextFile) -> str | None:
    hint = _EXCEL_HINT.fullmatch(next(file.lines(), ""))
    return hint[1] if hint and hint[1] != '"' else None


def header_separator(sample: list[_Line], is_header: HeaderTest) -> str | None:
    """The separator under which one of the first lines is a header of several columns."""
    for separator in SEPARATORS:
        rows = [cells for _, cells in split_rows(sample, Dialect(separator))]
        for at, cells in enumerate(rows[:30]):
            if 1 < len(cells) <= MOST_COLUMNS and is_header(cells) and _heads(rows[at:]):
                return separator
    return None


def _heads(rows: list[list[str]]) -> bool:
    """Tell a header in the first row from a line of prose such as "Text, however, is ..."."""
    ended = [cell for cell in rows[0] if cell.rstrip().endswith(("。", "!", "?", "."))]
    if any(cell.startswith(" ") or len(cell) > 20 for cell in ended):
        return False
    return 2 * sum(len(cells) > 1 for cells in rows) > len(rows)


def guess_separator(sample: list[_Line], candidates: str, share: float) -> str | None:
    """CleverCSV's choice among the candidates that split at least that share of the rows."""
    likely = [mark for mark in candidates if share_split(sample, mark) >= share]
    if len(likely) < 2 or "\t" in likely:  # Prose has commas and semicolons, but no tabs.
        return likely[0] if likely else None
    import clevercsv

    text = "\n".join(line for _, line in sample)[:_SAMPLE_CHARACTERS]
    dialect = clevercsv.Detector().detect(text, delimiters=likely)
    return (dialect and dialect.delimiter) or likely[0]


def share_split(sample: list[_Line], separator: str) -> float:
    """The share of rows that the separator splits. Where a space follows, it may be punctuation."""
    rows = [cells for _, cells in split_rows(sample, Dialect(separator))]
    if separator == "\t":  # An indent is no column.
        return sum(any(cells[1:]) and any(cells[:-1]) for cells in rows) / max(1, len(rows))
    split = [cells for cells in rows if len(cells) > 1]
    spaced = Counter(len(cells) for cells in split if cells[1].startswith(" "))
    even = max(spaced.values(), default=0)
    return (len(split) - spaced.total() + 0.75 * even) / max(1, len(rows))


def ragged_rows(file: TextFile) -> Iterator[Row]:
    """Rows of any length, among which comment lines stand whole."""
    sample = [item for item in sample_lines(file) if not item[1].startswith("#")]
    separator = hinted_separator(file) or guess_separator(sample, "\t", _ANY)
    if file.source.suffix == ".csv":
        separator = separator or guess_separator(sample, ",;", _ANY) or ","
    elif not separator and sample[1:] and (separator := guess_separator(sample, ";,", 0.9)):
        notice(file.name, f"split at {separator!r}")
    dialect = settle_dialect(file, separator or "\t", None)
    for number, cells, _ in _records(table_lines(file), replace(dialect, comments=True)):
        yield number, cells


def settle_dialect(file: TextFile, separator: str, quotes: bool | None) -> Dialect:
    dialect = Dialect(separator, padded=_is_padded(sample_lines(file), separator))
    return replace(dialect, quotes=_quotes_enclose(file, dialect) if quotes is None else quotes)


def _is_padded(sample: list[_Line], separator: str) -> bool:
    if separator not in (",", ";", "|"):
        return False
    bare = [re.sub(r'"[^"]*"', " q", line).rstrip(separator + " ") for _, line in sample]
    split = [line for line in bare if separator in line]
    spaced = sum(line.count(separator) == line.count(separator + " ") for line in split)
    padded = any(separator + " " in re.sub(r'"[^"]*"', "q", line) for _, line in sample)
    return padded and spaced > 0.8 * len(split)


def _quotes_enclose(file: TextFile, dialect: Dialect) -> bool:
    """Whether the file as a whole reads better with CSV quoting than without."""
    plain: Counter[int] = Counter()
    opened = doubled = bare = False
    for _, cells in split_rows(table_lines(file), replace(dialect, quotes=False)):
        plain[len(cells)] += 1
        for cell in cells:
            if '"' in cell:
                opened |= cell[0] == '"'
                doubled |= '""' in cell
                bare |= cell[0] != '"'
    if not opened:
        return False
    quoted: Counter[int] = Counter()
    malformed = 0
    for _, cells, well_formed in _records(table_lines(file), dialect):
        quoted[len(cells)] += any(map(str.strip, cells))
        malformed += not well_formed
    if not dialect.separator:
        return not malformed
    if dialect.separator != "\t":  # CSV is quoted, unless only plain marks leave its rows even.
        return (
            len(plain) > 1 or not (malformed or len(+quoted) > 1) or _width(plain) != _width(quoted)
        )
    if malformed:
        return False
    if quoted.total() < plain.total():  # A line break in a cell leaves a short line.
        return min(plain) < _width(plain) or _width(plain) < _width(quoted)
    if +quoted != plain:  # Either a tab in a cell, or two marks that would join two cells.
        return min(+quoted) >= min(plain) or len(+quoted) == 1
    # A program that quotes cells would also have quoted one with a mark inside.
    return doubled or not bare


def _width(widths: Counter[int]) -> int:
    return max(widths, key=widths.__getitem__, default=0)
