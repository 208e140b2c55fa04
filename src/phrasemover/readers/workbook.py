"""A workbook as a person sees it: every sheet that is shown, with the signs of its figures."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from phrasemover.io.source import InputFile
from phrasemover.readers.drafts import PICTURES, Reading
from phrasemover.readers.marks import struck
from phrasemover.tables.cells import Row, used_width
from phrasemover.tables.stored import held_rows, open_workbook, sheet_value

_UNREAD_PARTS = {"comments": "comments are left out", "drawings/drawing": PICTURES}
_FORMAT_PART = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?i:general)|(.)'
)
"""Of a number format: quoted text, an escape, a currency, a colour, padding, or one character."""


def shown_sheets(source: InputFile, reading: Reading) -> dict[str, list[Row]]:
    """The rows of each sheet that has any, by its title."""
    sheets = {}
    with open_workbook(source) as book, open_workbook(source, formulas=True) as typed:
        for part, what in _UNREAD_PARTS.items():
            if any(name.startswith(f"xl/{part}") for name in book._archive.namelist()):
                reading.omit(what)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                reading.omit("hidden sheets are left out", sheet.title)
            elif rows := held_rows(_rows(sheet, typed[sheet.title], reading), source.name):
                sheets[sheet.title] = rows
    return sheets


def _rows(sheet: Any, typed: Any, reading: Reading) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    typed.reset_dimensions()
    for number, (row, entered) in enumerate(zip_longest(sheet.rows, typed.rows, fillvalue=()), 1):
        for cell, entry in zip(row, entered, strict=False):
            if entry.data_type == "f" and cell.value is None and cell.data_type == "n":
                place = f"{sheet.title}!{entry.coordinate}"
                reading.omit("formulas that were saved without their values are left out", place)
        cells = list(map(_shown, row))
        if width := used_width(cells):
            yield number, cells[:width]


def _shown(cell: Any) -> Any:
    value = sheet_value(cell.value)
    if type(value) in (int, float) and cell.number_format != "General":
        value = with_signs(value, cell.number_format)
    return struck(str(value)) if value is not None and cell.font.strike else value


def with_signs(value: float, number_format: str) -> str:
    """The value with the currency, unit and scale of its format. No digit is rounded away."""
    sections = re.findall(r'(?:"[^"]*"|\\.|[^;])+', number_format) or ["0"]
    has_own_section = value < 0 and len(sections) > 1
    before, digits, after = "", "", ""
    for part in _FORMAT_PART.finditer(sections[has_own_section]):
        text = part[part.lastindex] if part.lastindex else ""
        if part[0].lower() == "general" or (part[4] and part[4] in "0#?.,@"):
            digits += part[0]
        elif digits:
            after += text
        else:
            before += text
    if re.search(r"(?i)[0#?](?:e[-+]|/)", number_format):  # an exponent or a fraction
        return str(value)
    thousands = len(digits) - len(digits.rstrip(","))
    percent = "%" in re.sub(r'"[^"]*"|\\.', "", number_format)
    size = Decimal(f"{abs(value):.15g}").scaleb(2 * percent - 3 * thousands).normalize()
    figure = f"{size:,f}" if "," in digits.rstrip(",") else f"{size:f}"
    is_signed = has_own_section and re.search("[-−(△▲]", before + after)
    return f"{'-' if value < 0 and not is_signed else ''}{before}{figure}{after}".strip()
