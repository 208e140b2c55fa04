"""The number or date that a cell of a table stands for."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from phrasemover.tables.cells import cell_number
from phrasemover.text.quantities import find_quantities

_LONGEST = 40
_WHOLE = re.compile(r"[-+]?\d{1,18}", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", re.ASCII)
_TIME = r"(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)(?:[-/.](\d\d?){_TIME})?", re.ASCII)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}){_TIME}", re.ASCII)
_UNSEPARATED = re.compile(r"(\d{4})(?:(\d\d)(\d\d))?", re.ASCII)
_DATE_LENGTHS = (4, 7, 10, 13, 16, 19)


class Value(NamedTuple):
    number: float | None = None
    date: str | None = None
    """As much of "2024-03-05 10:00:00" as was written, so that dates sort as strings."""


def read_value(text: str, day_first: bool = False) -> Value:
    """A year, or a date without separators, is both a number and a date."""
    text = unicodedata.normalize("NFKC", text[: 2 * _LONGEST]).strip()
    if len(text) > _LONGEST or not re.search(r"\d", text):
        return Value()
    number = _number(text)
    if match := _YEAR_FIRST.fullmatch(text) or _UNSEPARATED.fullmatch(text):
        return Value(number, _date(*match.groups()))
    if match := _YEAR_LAST.fullmatch(text):
        month, day, year, *time = match.groups()
        return Value(None, _date(year, *((day, month) if day_first else (month, day)), *time))
    return _in_words(text) if number is None else Value(number)


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Whether a column writes 5 March as 5/3/2024. None if its dates can be read both ways."""
    found = [match for text in texts if (match := _YEAR_LAST.fullmatch(text.strip()))]
    if any(int(match[1]) > 12 for match in found):
        return True
    return False if not found or any(int(match[2]) > 12 for match in found) else None


def _number(text: str) -> float | None:
    if _WHOLE.fullmatch(text):
        return int(text)  # a float would round a long code
    return cell_number(text.replace(",", "") if _GROUPED.fullmatch(text) else text)


def _in_words(text: str) -> Value:
    """Such as "$1.2 billion", "March 5, 2024" or "令和6年4月"."""
    found = find_quantities(text, "en")
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(text)):
        return Value()
    value = found[0].value
    if isinstance(value, tuple):
        return Value(None, _date(*value) if value[0] else None)
    return Value(value if isinstance(value, float) else None)


def _date(*parts: str | int | None) -> str | None:
    given = [int(part) for part in parts if part is not None]
    year, month, day, hour, minute, second = given + [1, 1, 1, 0, 0, 0][len(given) :]
    try:
        moment = datetime.datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
    return moment.isoformat(" ")[: _DATE_LENGTHS[len(given) - 1]]
