"""Conditions such as "year>=2020", and the rows of a table that meet them."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.tables.cells import cell_number, cell_text, plain_value
from phrasemover.text.dates import Dated, Period, cell_date, possible_readings
from phrasemover.text.quantities import find_quantities

Where = str | Iterable[str] | Mapping[str, Any] | None
Mask = NDArray[np.bool_]

_CONDITION = re.compile(r"([^<>=~]+?)(>=|<=|!=|==|=|>|<|~)(?![<>=])(.*)", re.DOTALL)
_QUOTED = re.compile(r"""(["'])(.*)\1""", re.DOTALL)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_LONGEST_VALUE = 60
"""Characters. A longer cell is prose, and is not read as an amount or a date."""
_WHOLE = re.compile(r"[-+]?[0-9]+")
_FIGURES = re.compile(r"[.,]?\d(?:[\d.,'’ ]*\d)?")
_WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:[,'’ ]\d\d)*(?:[,'’ ]\d{3})+|\d*)(?:\.\d+)?")
_SWAP_MARKS = str.maketrans(".,", ",.")
_NEGATIVE = re.compile(r"([^\d(]*)\((.+)\)(\D*)|(.+)-")


class Condition(NamedTuple):
    column: str
    operator: str
    values: tuple[str, ...]
    """A row meets the condition if it does so with any of these."""
    quoted: bool = False
    """Whether the values are text even if they look like numbers or dates."""


def conditions(where: Where) -> tuple[Condition, ...]:
    """A row must meet them all."""
    if where is None:
        return ()
    if isinstance(where, Mapping):
        return tuple(Condition(str(name), "=", _texts(value)) for name, value in where.items())
    several = isinstance(where, Iterable) and not isinstance(where, str | bytes)
    return tuple(map(_parsed, where if several else [where]))


def _texts(given: Any) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    return tuple(_text(plain_value(value)) for value in (given if several else [given]))


def _text(cell: Any) -> str:
    text = cell_text(cell).strip()
    return text.lower() if text.lower() in ("true", "false") else text


def _parsed(written: object) -> Condition:
    match = _CONDITION.fullmatch(written) if isinstance(written, str) else None
    if not match or not match[1].strip():
        raise PhrasemoverError(
            'a filter is a column, one of = != < <= > >= ~, and a value, such as "year>=2020"; '
            f"not {written!r:.60}"
        )
    quoted = _QUOTED.fullmatch(match[3].strip())
    value = _text(plain_value(quoted[2] if quoted else match[3]))
    return Condition(match[1].strip(), match[2].replace("==", "="), (value,), bool(quoted))


class Column:
    """Some cells, and which of them each row has. Each distinct cell is read and compared once."""

    def __init__(self, name: str, cells: Sequence[Any], cell_of: NDArray[np.int64]) -> None:
        distinct: dict[str, int] = {}
        codes = [distinct.setdefault(_text(plain_value(cell)), len(distinct)) for cell in cells]
        self._name, self._texts = name, list(distinct)
        self._codes = np.array(codes, np.int64)[cell_of]

    @cached_property
    def _dates(self) -> list[Dated | None]:
        return _dates(self._texts)

    @cached_property
    def _amounts(self) -> list[float | None]:
        return _amounts(self._texts)

    def meeting(self, condition: Condition) -> Mask:
        if condition.operator == "~":
            part = _folded(condition.values[0])
            meets = [part in _folded(text) for text in self._texts]
        elif condition.operator in _COMPARISONS:
            meets = self._compared(condition)
        else:
            meets = self._equal(condition)
        rows = np.array(meets, bool)[self._codes]
        return ~rows if condition.operator == "!=" else rows

    def _equal(self, condition: Condition) -> list[bool]:
        texts = set(condition.values)
        meets = [text in texts for text in self._texts]
        if condition.quoted or not any(map(_may_be_value, texts)):
            return meets
        by_date = self._by_date(condition)
        amounts = set(_amounts(condition.values)) - {None}
        return [
            same_text or (amount in amounts if dated is None else dated)
            for same_text, amount, dated in zip(meets, self._amounts, by_date, strict=True)
        ]

    def _compared(self, condition: Condition) -> list[bool]:
        compare, (value,) = _COMPARISONS[condition.operator], condition.values
        (limit,), (date,) = _amounts([value]), _dates([value])
        if condition.quoted or (self._held is None and limit is None and date is None):
            return [bool(text) and compare(text, value) for text in self._texts]
        meets = [
            dated
            if dated is not None or amount is None or limit is None
            else compare(amount, limit)
            for amount, dated in zip(self._amounts, self._by_date(condition), strict=True)
        ]
        unread = [
            text for text, met in zip(self._texts, meets, strict=True) if text and met is None
        ]
        if unread and meets.count(None) == len(meets):
            raise PhrasemoverError(
                f"the column {self._name} holds {self._held or 'no numbers or dates'}, so it "
                f"cannot be compared with {value!r:.60}: "
                "put the value in quotes to compare it as text"
            )
        if unread:
            listed = ", ".join(f"{text!r:.40}" for text in unread[:5])
            more = f" and {len(unread) - 5:,} more" if unread[5:] else ""
            warn(f"left out, since {self._name} cannot be compared with {value}: {listed}{more}")
        return list(map(bool, meets))

    @cached_property
    def _held(self) -> str | None:
        """Cells such as 2024.10 or 20240305 are dates, unless the others can only be numbers."""
        kinds = {(bool(d), a is not None) for d, a in zip(self._dates, self._amounts, strict=True)}
        if (True, False) in kinds or ((True, True) in kinds and (False, True) not in kinds):
            return "dates"
        return "numbers" if (False, True) in kinds else None

    def _by_date(self, condition: Condition) -> list[bool | None]:
        """For each cell, whether it meets the condition; None where either side is no date."""
        limits = [date for date in _dates(condition.values) if date]
        is_amount = None not in _amounts(condition.values)
        if not limits or (is_amount and self._held != "dates"):
            return [None] * len(self._texts)
        count = len(self._texts)
        first, *others = (
            [
                cell and _date_meets(cell, condition.operator, dates[count:])
                for cell in dates[:count]
            ]
            for dates in possible_readings([*self._dates, *limits])
        )
        for text, *verdicts in zip(self._texts, first, *others, strict=True) if others else ():
            if len(set(verdicts)) > 1:
                raise PhrasemoverError(
                    f"comparing {text!r} in {self._name} with {condition.values[0]!r} is "
                    "ambiguous, since the day or the month may come first: "
                    "write dates as in 2024-03-05"
                )
        return first


def _date_meets(cell: Period, sign: str, limits: Sequence[Period | None]) -> bool:
    """A date is compared as precisely as the condition is written: <=2024-03 includes all March."""
    periods = [limit for limit in limits if limit]
    if sign not in _COMPARISONS:
        return any(limit.start <= cell.start and cell.stop <= limit.stop for limit in periods)
    side = (cell.start >= periods[0].stop) - (cell.start < periods[0].start)
    return bool(_COMPARISONS[sign](side, 0))


def _may_be_value(text: str) -> bool:
    return len(text) <= _LONGEST_VALUE and any(map(str.isnumeric, text))


def _dates(texts: Sequence[str]) -> list[Dated | None]:
    return [cell_date(text) if _may_be_value(text) else None for text in texts]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _amounts(cells: Sequence[str]) -> list[float | None]:
    """None for a cell that is no amount. Brackets, △ and a trailing minus make one negative.

    A cell such as 2.500 or 1,200 has a decimal comma only if another cell must have one, such as
    2.500,25, and none must have a decimal point.
    """
    texts = [unicodedata.normalize("NFKC", c).strip() if _may_be_value(c) else "" for c in cells]
    marks = [_decimal_marks(text) for text in texts]
    usual = "," if "," in marks and "." not in marks else "."
    return [
        _amount(text, usual if usual in possible else possible) if possible else None
        for text, possible in zip(texts, marks, strict=True)
    ]


def _decimal_marks(text: str) -> str:
    """Which of the point and the comma can be the decimal mark of a cell."""
    if not (figures := _FIGURES.search(text)):
        return ""
    spellings = {".": figures[0], ",": figures[0].translate(_SWAP_MARKS)}
    return "".join(mark for mark, spelling in spellings.items() if _WITH_POINT.fullmatch(spelling))


def _amount(text: str, mark: str) -> float | None:
    def plain(figures: re.Match[str]) -> str:
        return re.sub(rf"[^\d{mark}]", "", figures[0]).replace(",", ".")

    text, sign = _FIGURES.sub(plain, text), 1
    if negative := _NEGATIVE.fullmatch(text):
        text, sign = "".join(filter(None, negative.groups())), -1
    text = text.rstrip(" $€£¥")
    if _WHOLE.fullmatch(text):
        return sign * int(text)  # A float would round a long code.
    if (number := cell_number(text)) is not None:
        return sign * number
    found = find_quantities(text, "en")
    is_whole_cell = len(found) == 1 and (found[0].start, found[0].end) == (0, len(text))
    return sign * found[0].value if is_whole_cell and isinstance(found[0].value, float) else None
