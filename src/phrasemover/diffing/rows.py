"""The cells that changed in a table row, each paired with the one for the same column."""

import re
from collections import Counter
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from phrasemover.diffing import weights
from phrasemover.diffing.periods import find_periods, without_periods
from phrasemover.diffing.version import wording
from phrasemover.diffing.vocabulary import PART_OF_YEAR, PERCENTAGE
from phrasemover.readers import Block, Document
from phrasemover.readers.rows import Cell
from phrasemover.results.diff import Movement, Reason
from phrasemover.text.tokens import tokenize

_FIGURE = re.compile(r"([$€£¥]?)([(△▲-]?)([$€£¥]?)(\d[\d,]*(?:\.\d+)?|-)\)?(%?)\)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CHANGE = re.compile(r"(?i)change|effect|増減|[期年]比")
_EARLIER = re.compile(r"(?i)^(?!.*比).*前|\b(?:prior|previous|last) (?:year|period|quarter)$")
_ABSENT = -1
"""In place of a column that one of the tables lacks."""
_DATED = ("day", "month", "year", "count")
_THIS_OR_LAST = re.compile("[前当]")
_NOT_ITS_KIND = re.compile(r"[前当\d]|[^\w%$]")


class _Column(NamedTuple):
    heading: str
    slot: Hashable
    """The same for this period's column in both versions, and likewise for its comparative."""
    period: Hashable
    """The same for columns that report the same thing for the very same dates."""
    spans: tuple[float, ...]
    is_comparative: bool


class RowComparer:
    """Compares rows of two documents. `is_rolled` says whether they report different periods."""

    def __init__(self, old: Document, new: Document, is_rolled: bool) -> None:
        self._documents, self._is_rolled = (old, new), is_rolled
        self._columns = cache(self._find_columns)

    def compare(self, old: Block, new: Block) -> tuple[list[Movement], list[Reason]]:
        """The cells of two data rows that differ, and the values that only changed columns.

        Between periods, a comparative counts if it was restated. Other comparatives, and columns
        for spans of different lengths, count only in a row where nothing else moved.
        """
        assert old.row and new.row and old.table is not None and new.table is not None
        row = new.row.name
        olds, news = ({cell.column: cell for cell in r.values} for r in (old.row, new.row))
        before, after = self._columns(0, old.table), self._columns(1, new.table)
        partners = _partners(before, after)
        pairs = [(a, b) for a, b in partners if _text(olds.get(a)) != _text(news.get(b))]
        same_dates = {column.period: a for a, column in before.items() if column.period}

        def movement(a: int, b: int, weight: float) -> Movement:
            cells = olds.get(a), news.get(b)
            (old_value, unit), (new_value, new_unit) = (_value(cell, row) for cell in cells)
            old_column, column = (
                side[n].heading or None if n in side else None
                for side, n in ((before, a), (after, b))
            )
            old_text, new_text = (cell.text if cell else "" for cell in cells)
            values = old_text, new_text, old_value, new_value, new_unit or unit
            is_unlike = old_text and new_text and (unit == "%") != (new_unit == "%")
            if is_unlike and self._is_rolled:  # the columns were not the same after all
                values, weight = (old_text, new_text, None, None, ""), 0.0
            return Movement(row, *values, row, old_column, column, weight)

        current, lesser = [], []
        has_quarter = any(column.spans == (3,) for column in after.values())
        for a, b in pairs:
            if not self._is_rolled:
                current.append(movement(a, b, 1.0))
            elif _ABSENT in (a, b) or before[a].spans != after[b].spans or not after[b].heading:
                is_comparative = b in after and after[b].is_comparative
                lesser.append(movement(a, b, 0.0 if is_comparative else weights.COMPARATIVE))
            elif not after[b].is_comparative:
                weight = weights.CHANGE[True] if _CHANGE.search(after[b].heading) else 1.0
                is_to_date = has_quarter and max(after[b].spans, default=0) > 3
                is_dated = after[b].period or _THIS_OR_LAST.search(after[b].heading)
                weight *= weights.LATER_FIGURE if is_to_date or not is_dated else 1.0
                current.append(movement(a, b, weight))
            else:
                lesser.append(movement(a, b, 0.0))
                restated = movement(same_dates.get(after[b].period, _ABSENT), b, 1.0)
                if restated.difference:
                    current.append(restated)
        emptied = {m.old: m for m in current if not m.new}
        shifts = [(emptied[m.new], m) for m in current if not m.old and m.new in emptied]
        reasons = [
            Reason("column", (_under(a.old, a.old_column),), (_under(b.new, b.column),))
            for a, b in shifts
            if not self._is_rolled
        ]
        return current or [m for m in lesser if m.weight] or lesser, reasons

    def _find_columns(self, side: int, table: int) -> dict[int, _Column]:
        document = self._documents[side]
        headings: dict[int, str] = {}
        rows = [row for n in document.tables[table].rows if (row := document.blocks[n].row)]
        for cell in (cell for row in rows for cell in row.values):
            headings.setdefault(cell.column, " ".join(cell.heading))
        for row in (row for row in rows[::-1] if row.role == "header"):  # of columns with no values
            for cell in row.cells:
                if cell.column >= row.label_columns and cell.span == 1:
                    headings.setdefault(cell.column, cell.text)
        periods = {n: find_periods(heading, True) for n, heading in headings.items()}
        dated = {n: [m.months for m in periods[n] if m.kind in _DATED] for n in headings}
        ends = {n: max(months, default=0) for n, months in dated.items()}
        kinds = {n: _NOT_ITS_KIND.sub("", without_periods(h).lower()) for n, h in headings.items()}
        seen: Counter[str] = Counter()
        columns = {}
        for n, heading in sorted(headings.items()):
            seen[kinds[n]] += 1
            spans = tuple(m.months for m in periods[n] if m.kind in ("span", "quarter"))
            latest = max(end for other, end in ends.items() if kinds[other] == kinds[n])
            is_comparative = ends[n] < latest or bool(_EARLIER.search(heading))
            period = ends[n] and (kinds[n], spans, ends[n])
            lengths = tuple(m.months for m in periods[n] if m.kind == "span")
            lengths = lengths or (3,) * bool(PART_OF_YEAR.search(heading))
            slot = kinds[n], seen[kinds[n]]
            columns[n] = _Column(heading, slot, period, lengths, is_comparative)
        return columns


def _partners(old: dict[int, _Column], new: dict[int, _Column]) -> list[tuple[int, int]]:
    """Pair columns by heading if none is new; else by their slot; and what is left, in order."""
    headings = [{column.heading: n for n, column in side.items()} for side in (old, new)]
    if headings[0].keys() == headings[1].keys() and len(headings[0]) == len(old) == len(new):
        return [(headings[0][heading], n) for heading, n in headings[1].items()]
    slots = {column.slot: n for n, column in old.items()}
    pairs = {n: slots.pop(column.slot) for n, column in new.items() if column.slot in slots}
    left = [n for n in new if n not in pairs]
    if len(left) == len(slots):
        pairs |= zip(left, slots.values(), strict=True)
    unpaired = [(n, _ABSENT) for n in old if n not in pairs.values()]
    return [*((pairs.get(n, _ABSENT), n) for n in new), *unpaired]


def _text(cell: Cell | None) -> str:
    return wording(cell.text) if cell else ""


def _value(cell: Cell | None, row: str) -> tuple[float | None, str]:
    """The number in a cell with its scale applied, and its unit. A dash is zero; a unit is none."""
    text = _text(cell)
    if not cell or not text.strip("百千万億兆円") or (_YEAR.fullmatch(text) and not cell.unit):
        return None, ""
    if found := _FIGURE.fullmatch(text):
        currency, sign, inner_currency, digits, percent = found.groups()
        value = 0.0 if digits == "-" else float(digits.replace(",", ""))
        is_share = value < 1_000 and PERCENTAGE.search(f"{row} {cell.unit} {cell.heading[-1:]}")
        unit = currency or inner_currency or ("%" if percent or is_share else "")
        return (-value if sign else value) * (1 if unit == "%" else cell.scale), unit
    quantities = [token.quantity for token in tokenize(cell.text) if token.quantity]
    if len(quantities) == 1 and isinstance(quantities[0].value, float):
        return quantities[0].value, quantities[0].unit
    return None, ""


def _under(value: str, column: str | None) -> str:
    return f"{value} under {column}" if column else value
