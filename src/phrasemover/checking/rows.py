"""A table row as one line that can be read alone.

It is written "Net income | 2025: $72,880 million | 2024: $29,760 million".
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from phrasemover.readers import Document
from phrasemover.readers.cover import stated_date
from phrasemover.readers.rows import Cell, Row
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import tokenize

CELL_JOINER, HEADING_JOINER, GROUP_JOINER = " | ", ": ", " › "

CHANGE = re.compile(r"(?i)(?:\bchange\b(?! (?:in|of) )|増減|前(?:年|年同)?期?比).*")
"""The part of a heading that says that its column holds changes."""

_SCALES = {10**3: " thousand", 10**6: " million", 10**9: " billion"}
_JAPANESE_SCALES = {10**3: "千", 10**4: "万", 10**6: "百万", 10**8: "億", 10**9: "十億"}
_FIGURE = re.compile(r"([$€£¥]?)\s*([-−△▲(]?)\s*([$€£¥]?)\s*(\d[\d,.]*)\s*\)?\s*(%?)\)?")
_PERIOD_NAME = re.compile(r"[前当](?:連結会計|事業)年度|第\d+(?:期|特定期間|計算期間)")
_LONGEST_HEAD = 300
_TABLE_UNIT, _COLUMN_UNIT = re.compile("[(（]単位"), re.compile("[円株人％][)）]")
_RELATIVE_YEARS = ("当期", "前期", "前々期", "三期前", "四期前")
_LAST_YEARS_END = "jpdei_cor:PreviousFiscalYearEndDateDEI"
_QUARTER = "3 months"
_YEAR_TO_DATE = {
    "6 months": ("second quarter", "first half"),
    "9 months": ("third quarter", "first nine months"),
}
"""What people call the quarter that ends with such a period, and the period itself."""

Period = tuple[str, Any]
"""The key of its length, and the year, month and day on which it ended."""


def row_texts(document: Document) -> dict[int, str]:
    """The line of each row that has values, by its position among the document's blocks."""
    rows = dict(_headed_rows(document))
    names = _period_names(document, {h for _, headings in rows.values() for h in headings})
    names |= _relative_years(document)
    texts = {}
    for position, (row, headings) in rows.items():
        named = tuple(names.get(heading, heading) for heading in headings)
        cells = (
            HEADING_JOINER.join(filter(None, (heading, _with_unit(cell))))
            for heading, cell in zip(_with_changes_dated(named), row.values, strict=True)
        )
        texts[position] = CELL_JOINER.join(filter(None, (row.name, *cells)))
    return texts


def _headed_rows(document: Document) -> Iterator[tuple[int, tuple[Row, list[str]]]]:
    """Each row with the heading of each value.

    A table with no headings continues the one directly above it, if it has as many values. In
    EDINET's CSV, the headings are run together in the text before the first value.
    """
    column_dates: dict[int | None, dict[int, str]] = {}
    above: list[str] = []
    before = ""
    for position, block in enumerate(document.blocks):
        if not (row := block.row) or not row.values:
            above = above if row and row.role != "header" else []
            before += document.readable[block.start : block.end]
            before = before.rpartition("。")[2][-_LONGEST_HEAD:]
        else:
            if not any(cell.heading for cell in row.values):
                periods, end = _run_on_periods(before + row.label)
                above = periods or ([] if _TABLE_UNIT.search(row.label) else above)
                if len(periods) == len(row.values) > 1:
                    row = replace(row, label=row.label[max(end - len(before), 0) :].strip())
            before = ""
            dates = column_dates.get(block.table, {})
            headings = [" ".join((*c.heading, dates.get(c.column, ""))).strip() for c in row.values]
            column_dates.setdefault(block.table, _column_dates(row))
            if any(headings):
                above = headings
            yield position, (row, above if len(above) == len(headings) else headings)


def _run_on_periods(text: str) -> tuple[list[str], int]:
    """The periods that a text names, each with its last date, and where the last of them ends."""
    names = list(_PERIOD_NAME.finditer(text))
    if len({name[0] for name in names}) < max(len(names), 2):
        return [""] * bool(names), 0
    following = (token for token in tokenize(text) if token.start >= names[0].end())
    dates = [token for token in following if token.quantity and token.quantity.kind == "date"]
    each, odd = divmod(len(dates), len(names))
    periods, end = [name[0] for name in names], names[-1].end()
    if each and not odd:
        ends = zip(periods, dates[each - 1 :: each], strict=True)
        periods = [f"{name}（{date.text}）" for name, date in ends]
        end = dates[-1].end + text.startswith(("）", ")"), dates[-1].end)
    has_subheadings = len(_COLUMN_UNIT.findall(text, end)) > 1
    return [""] if has_subheadings else periods, end


def _column_dates(first: Row) -> dict[int, str]:
    """Where the columns are numbered terms, a first row of dates says when each of them ended."""
    for cell in first.values:
        kinds = [token.quantity and token.quantity.kind for token in tokenize(cell.text)]
        if kinds != ["date"] or len(first.values) < 2:
            return {}
    is_terms = all(re.search(r"\d", " ".join(cell.heading)) for cell in first.values)
    return {cell.column: cell.text for cell in first.values if is_terms}


def _period_names(document: Document, headings: set[str]) -> dict[str, str]:
    """Headings such as "Three Months Ended June 28, 2025", with "(third quarter)" after them.

    The year to date tells which quarter it is. A 10-Q that has none reports on the first.
    """
    periods = {heading: period for heading in headings if (period := _period(heading))}
    names: dict[Period, str] = {}
    for length, end in periods.values():
        if length in _YEAR_TO_DATE:
            names[_QUARTER, end], names[length, end] = _YEAR_TO_DATE[length]
    if not names and document.form == "10-Q" and (own := document.period):
        is_first = (p for p in periods.values() if (p[1][1] - own.month) % 12 in (11, 0, 1))
        names = dict.fromkeys(is_first, "first quarter")
    return {heading: f"{heading} ({names[p]})" for heading, p in periods.items() if p in names}


def _relative_years(document: Document) -> dict[str, str]:
    """EDINET's headings, such as 前期, with the month in which that year ended.

    A file states the last two ends. Earlier ones follow only if those are twelve months apart,
    which a fund's seldom are.
    """
    if not (end := document.period) or document.form != "有価証券報告書":
        return {}
    cells = (cell for block in document.blocks if block.row for cell in block.row.values)
    stated = (stated_date(c.text) for c in cells if c.fact and c.fact.concept == _LAST_YEARS_END)
    ends = [(day.year, day.month) for day in (end, next(stated, None)) if day]
    if ends[1:] == [(end.year - 1, end.month)]:
        ends += [(end.year - back, end.month) for back in (2, 3, 4)]
    return {
        name + moment: f"{name}{moment}（{year}年{month}月）"
        for name, (year, month) in zip(_RELATIVE_YEARS, ends, strict=False)
        for moment in ("", "末", "時点")
    }


@lru_cache(maxsize=256)
def _with_changes_dated(headings: tuple[str, ...]) -> list[str]:
    """A column of changes is about the later of the one or two periods at its left."""
    found: list[str] = []
    periods: dict[str, list[int]] = {}
    for place, heading in enumerate(headings):
        values = (token.quantity.value for token in tokenize(heading) if token.quantity)
        if days := [[part or 0 for part in value] for value in values if isinstance(value, tuple)]:
            periods = (periods if place and headings[place - 1] in periods else {}) | {
                heading: days[-1]
            }
        elif (change := CHANGE.search(heading)) and 0 < len(periods) <= 2:
            heading = f"{max(periods, key=periods.__getitem__)}, {change[0]}"
        found.append(heading)
    return found


def _period(heading: str) -> Period | None:
    values = [token for token in tokenize(heading) if token.quantity]
    if len(values) != 2 or values[0].key not in (_QUARTER, *_YEAR_TO_DATE):
        return None
    end = values[1].quantity and values[1].quantity.value
    return (values[0].key, end) if isinstance(end, tuple) and end[1] else None


def _with_unit(cell: Cell) -> str:
    """In a table of millions, "$(500)" is "-$500 million"."""
    text = cell.text.replace(CELL_JOINER, " ")  # a typed table may set a sign apart
    if not (figure := _FIGURE.fullmatch(text)):
        return text
    before, minus, after, digits, percent = figure.groups()
    written = f"{'-' if minus else ''}{before or after}{digits}{percent}"
    if is_japanese(cell.unit):
        return written + _JAPANESE_SCALES.get(cell.scale, "") + ("円" if "円" in cell.unit else "")
    return written + _SCALES.get(cell.scale, "")
