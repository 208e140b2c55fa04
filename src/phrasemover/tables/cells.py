"""The values in a table: text as typed, or what JSON, a workbook or Parquet stored."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any

Row = tuple[int, list[Any]]
"""The line or record number, from 1, and the cells."""

HeaderTest = Callable[[list[Any]], bool]
"""Whether a row has the column names that a reader is looking for."""

MOST_COLUMNS = 16_384
"""As many as a spreadsheet has."""

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_SURROGATE = re.compile("[\ud800-\udfff]")


class TypedText(str):
    """A date, a time or a decimal from Parquet. It is text to all but the Parquet writer."""

    value: Any
    arrow_type: Any


def cell_text(value: Any) -> str:
    """A cell as the text that a CSV file would hold."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def plain_value(value: Any) -> Any:
    """A stored value as one that JSON can hold and UTF-8 can encode."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [plain_value(item) for item in value]
    if isinstance(value, dict):
        return {str(key): plain_value(item) for key, item in value.items()}
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, datetime.datetime):
        is_missing = value != value  # pandas' NaT
        return None if is_missing else value.isoformat(" ").removesuffix(" 00:00:00")
    if hasattr(value, "tolist"):  # NumPy
        return plain_value(value.tolist())
    return str(value)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def cell_number(value: Any) -> float | None:
    """A finite number, written with a decimal point or comma, or in full-width digits."""
    text = unicodedata.normalize("NFKC", cell_text(value)).strip().replace("\u2212", "-")
    if not is_number(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def is_blank(value: Any) -> bool:
    return not cell_text(value).strip()


def used_width(cells: list[Any]) -> int:
    """The number of cells up to the last one that holds something."""
    width = len(cells)
    while width and is_blank(cells[width - 1]):
        width -= 1
    return width
