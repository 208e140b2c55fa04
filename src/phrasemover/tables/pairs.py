"""Tables with two texts, and perhaps a label, in each row."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import InputFile, StrPath
from phrasemover.io.text import TextFile
from phrasemover.tables import delimited
from phrasemover.tables.cells import HeaderTest, cell_number, cell_text
from phrasemover.tables.grid import Grid, open_grid, split_grid
from phrasemover.tables.names import ID, LABEL, find_named, find_paired, name_key
from phrasemover.tables.options import DETECT, ReadOptions
from phrasemover.tables.table import Table, header_test

_TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
# The STS Benchmark has no header: genre, file, year, id, score, two sentences, and at times
# their sources.
_STS_YEAR, _STS_LABEL, _STS_TEXTS = 2, 4, (5, 6)


class PairRow(NamedTuple):
    number: int
    """The line, row or record in the file, from 1."""
    cells: list[Any]
    """One for each name of the header: text, or the value that the format stored."""
    first: str
    second: str
    label: float | None
    """None unless labels were asked for."""
    fault: str | None
    """Why the row cannot be used."""


class PairTable:
    """Iterating reads the rows from the file, again each time; len() is their number."""

    def __init__(self, table: Table, texts: tuple[int, int], label: int | None) -> None:
        self.name = table.name
        self.header = table.header
        self.unit = table.unit
        """What PairRow.number counts: "line", "row" or "record"."""
        self._table, self._texts, self._label = table, texts, label

    def __len__(self) -> int:
        return self._table.count

    def __iter__(self) -> Iterator[PairRow]:
        for number, cells in self._table.rows():
            first, second = (cell_text(cells[at]) for at in self._texts)
            fault = (
                self._table.overflow(cells)
                or _text_fault(cells[self._texts[0]], first, "first")
                or _text_fault(cells[self._texts[1]], second, "second")
            )
            label = None if self._label is None else _label(cells[self._label])
            if label is None and self._label is not None:
                fault = fault or _label_fault(cell_text(cells[self._label]).strip())
            yield PairRow(number, cells, first, second, label, fault)


def read_pairs(path: StrPath, options: ReadOptions = DETECT, labelled: bool = False) -> PairTable:
    """Open a table of pairs. A fault of the whole file is raised; a row carries its own."""
    is_header = header_test(options, lambda cells: bool(find_paired(cells)))
    opened = open_grid(InputFile(path), options, is_header)
    grid = opened if isinstance(opened, Grid) else _split(opened, options, is_header)
    table = Table(grid, options, is_header)
    if not table.header:
        raise PhrasemoverError(f"{table.name} is empty")
    wanted = [table.locate(name) for name in options.wanted]
    if len(wanted) not in (0, 2, 3):
        raise PhrasemoverError("--columns takes FIRST,SECOND or FIRST,SECOND,LABEL for pairs")
    texts = (wanted[0], wanted[1]) if wanted else _text_columns(table)
    if not labelled:
        return PairTable(table, texts, None)
    return PairTable(table, texts, wanted[2] if wanted[2:] else _label_column(table, texts))


def _split(file: TextFile, options: ReadOptions, is_header: HeaderTest) -> Grid:
    separator = options.separator
    if separator is None:
        sample = delimited.sample_lines(file)
        separator = (
            delimited.hinted_separator(file)
            or delimited.header_separator(sample, is_header)
            or delimited.guess_separator(sample, delimited.SEPARATORS, share=0.5)
        )
        if separator is None and sample:
            raise PhrasemoverError(
                f"{file.name}: found no two columns separated by commas, semicolons or tabs: "
                "name the separator with --delimiter"
            )
    return split_grid(file, separator or "", options.quotes)


def _text_columns(table: Table) -> tuple[int, int]:
    named = find_paired(table.header)
    if len(named) > 1:
        named = [pair for pair in named if all(map(table.values, pair))] or named[:1]
    if len(named) > 1:
        raise table.error("several pairs of text columns", "choose one with --columns FIRST,SECOND")
    if named and name_key(table.header[named[0][0]]) == "sentence1":
        return named[0]
    found = named[0] if named else _STS_TEXTS if _is_sts(table) else table.text_columns(2)
    if found is None or (not named and _is_half_named(table)):
        raise table.error(
            "cannot tell which two columns hold the texts",
            "name them sentence1 and sentence2, or give --columns FIRST,SECOND",
        )
    if table.has_header:
        table.notice(f"texts from the columns {table.describe(found)} (--columns names others)")
    else:
        table.notice(f"no header; texts from columns {table.describe(found)} (--header, --columns)")
    return found[0], found[1]


def _is_half_named(table: Table) -> bool:
    """A missing column is not made up for with some other text."""
    return bool(find_named(table.header, ("sentence1", "sentence2", "文1", "文2")))


def _is_sts(table: Table) -> bool:
    return (
        not table.has_header
        and len(table.header) >= 7
        and all(re.match(r"20\d\d", year) for year in table.values(_STS_YEAR))
        and table.is_numeric(_STS_LABEL)
        and not any(map(table.is_numeric, _STS_TEXTS))
    )


def _label_column(table: Table, texts: tuple[int, int]) -> int:
    if _is_sts(table):
        return _STS_LABEL
    usable = [
        at
        for at in range(len(table.header))
        if at not in texts and any(_label(value) is not None for value in table.values(at))
    ]
    named = find_named(table.header, LABEL)
    if found := [at for at in named if at in usable or not table.count]:
        if name_key(table.header[found[0]]) not in LABEL[:2] or len(found) > 1:
            table.notice(f"labels from the column {table.header[found[0]]}")
        return found[0]
    ids = [at for at, name in enumerate(table.header) if name_key(name).endswith(ID)]
    found = [at for at in usable if at not in ids and not (at == 0 and table.is_counter(at))]
    found = [at for at in found if re.search("score|label", name_key(table.header[at]))] or found
    if len(found) > 1:  # such as the scores of each language, beside its texts
        ending = name_key(table.header[texts[0]])[-2:]
        found = [at for at in found if name_key(table.header[at]).endswith(ending)] or found
    if len(found) != 1 or named:
        cause = "several columns could be the label" if found[1:] else "no column of numeric labels"
        raise table.error(cause, "name one label, or give --columns FIRST,SECOND,LABEL")
    table.notice(f"labels from column {table.describe(found)} (--columns names another)")
    return found[0]


def _label(cell: Any) -> float | None:
    number = cell_number(cell)
    return _TRUTH.get(cell_text(cell).strip().lower()) if number is None else number


def _label_fault(text: str) -> str:
    return f"the label {text[:40]!r} is not a number" if text else "the label is empty"


def _text_fault(cell: Any, text: str, side: str) -> str | None:
    if isinstance(cell, list | dict):
        return f"the {side} text is a list or an object, not a string"
    if len(text) > limits.TEXT_CHARACTERS:
        return f"the {side} text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters"
    return None if text.strip() else f"the {side} text is empty"
