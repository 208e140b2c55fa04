"""Rows from CSV and its relatives, whose separator and quoting have to be worked out."""

import csv
import logging
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from phrasemover import limits
from phrasemover.files.cells import MOST_COLUMNS, HeaderTest, Row
from phrasemover.files.text import TextFile

_Line = tuple[int, str]

_SAMPLE_LINES = 300
_SEPARATORS = "\t,;|"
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
    found = []
    for separator in _SEPARATORS:
        rows = [cells for _, cells in split_rows(sample, Dialect(separator))]
        for at, cells in enumerate(rows[:30]):
            if (
                1 < len(cells) <= MOST_COLUMNS
                and is_header(cells)
                and _heads(cells, rows[at + 1 :])
            ):
                found.append((len(cells), separator))
                break
    return max(found)[1] if found else None


def _heads(header: list[str], body: list[list[str]]) -> bool:
    """Tell a header from a line of prose such as "Text, however, is ..."."""
    ended = [cell for cell in header if cell.rstrip().endswith(("。", "!", "?", "."))]
    if any(cell.startswith(" ") or len(cell) > 20 for cell in ended):
        return False
    return 2 * sum(len(cells) > 1 for cells in body) >= len(body)


def regular_separator(sample: list[_Line], candidates: str, share: float) -> str | None:
    """The separator that splits at least that share of the rows evenly, if there is one."""
    merits = {separator: _merit(sample, separator) for separator in candidates}
    if "\t" in merits and merits["\t"][0] >= share:
        return "\t"  # Prose has commas and semicolons, but no tabs.
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][0] >= share else None


def _merit(sample: list[_Line], separator: str) -> tuple[float, bool, int]:
    rows = [cells for _, cells in split_rows(sample, Dialect(separator))]
    if separator == "\t":  # An indent is no column, and a row may run long.
        return sum(any(cells[1:]) and any(cells[:-1]) for cells in rows) / len(rows or [0]), True, 0
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0, False, 0
    width, count = widths.most_common(1)[0]
    later = [cell for cells in rows for cell in cells[1:]]
    like_prose = 2 * sum(cell.startswith(" ") for cell in later) > len(later)
    return count / len(rows) * (0.75 if like_prose else 1), separator == ";", width


def ragged_rows(file: TextFile) -> Iterator[Row]:
    """Rows of any length, among which comment lines stand whole."""
    separator = hinted_separator(file) or _list_separator(file)
    dialect = settle_dialect(file, separator, None)
    for number, cells, _ in _records(table_lines(file), replace(dialect, comments=True)):
        yield number, cells


def _list_separator(file: TextFile) -> str:
    sample = [item for item in sample_lines(file) if not item[1].startswith("#")]
    if file.source.suffix == ".csv":
        return max(",;\t", key=lambda candidate: _splits(sample, candidate))
    # Under another name, commas are text, unless nearly every line has one with no space after.
    if len(sample) > 1 and not _splits(sample, "\t"):
        for separator in ";,":
            if _splits(sample, separator) >= 0.9 * len(sample):
                logging.getLogger("phrasemover").info("%s: split at %r", file.name, separator)
                return separator
    return "\t"


def _splits(sample: list[_Line], separator: str) -> float:
    """How many rows the separator splits; one that a space follows may be punctuation."""
    rows = [cells for _, cells in split_rows(sample, Dialect(separator)) if len(cells) > 1]
    count = sum(0.5 if cells[1].startswith(" ") else 1 for cells in rows)
    return count * {"\t": 4, ";": 1.1}.get(separator, 1)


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
