"""Conditions such as "year>=2020", and the rows of a table that meet them.

SQLite compares each distinct cell of a column once. Column names and values reach it only as bound
parameters.
"""

import re
import sqlite3
import threading
import unicodedata
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.search.cell_values import Value, day_comes_first, read_value
from phrasemover.tables.cells import cell_text, plain_value

Where = str | Iterable[str] | Mapping[str, Any] | None
Mask = NDArray[np.bool_]

_CONDITION = re.compile(r"([^<>=~]+?)(>=|<=|!=|==|=|>|<|~)(?![<>=])(.*)", re.DOTALL)
_QUOTED = re.compile(r"""(["'])(.*)\1""", re.DOTALL)

_BY_VALUE = """CASE WHEN number NOT NULL AND :number NOT NULL THEN number {0} :number
    ELSE substr(date || substr('0000-01-01 00:00:00', length(date) + 1), 1, length(:date)) {0} :date
    END"""
"""A date is compared as precisely as the condition writes it: date<=2024-03 includes all March."""
_BY_TEXT = "text {0} :text AND text != ''"
_EQUAL = """text = :text UNION SELECT code FROM cells WHERE name = :name AND number = :number
    UNION SELECT code FROM cells WHERE name = :name AND date BETWEEN :date AND :date || '~'
    AND (number IS NULL OR :number IS NULL)"""
_INDEXED_FROM = 8
"""A condition with this many values repays the making of SQL indexes."""
_CONTAINS = "instr(folded(text), folded(:text))"


class Condition(NamedTuple):
    column: str
    operator: str
    values: tuple[str, ...]
    """A row meets the condition if it does so with any of these."""
    quoted: bool = False
    """Whether the values are text even if they look like numbers or dates."""


class Rows(Protocol):
    def column_names(self) -> list[str]: ...

    def column(self, name: str) -> tuple[Sequence[Any], NDArray[np.int64]]:
        """Some cells, and which of them each row has."""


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


class _Column(NamedTuple):
    codes: NDArray[np.int64]
    """For each row, the number of its distinct cell."""
    distinct: int
    day_first: bool
    numbers: bool
    dates: bool


class Filter:
    """Selects among rows that do not change. A column is read when a condition first names it."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._names = rows, rows.column_names()
        self._columns: dict[str, _Column] = {}
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.create_function("folded", 1, _folded, deterministic=True)
        self._database.execute(
            "CREATE TABLE cells (name, code, text, number, date, PRIMARY KEY (name, code))"
        )

    def select(self, wanted: Sequence[Condition]) -> Mask:
        """Which rows meet all of one or more conditions."""
        with self._lock:
            return np.logical_and.reduce([self._meeting(condition) for condition in wanted])

    def _meeting(self, condition: Condition) -> Mask:
        column = self._column(condition.column)
        meets = np.zeros(column.distinct, bool)
        for field in ("text", "number", "date") if len(condition.values) >= _INDEXED_FROM else ():
            self._database.execute(
                f"CREATE INDEX IF NOT EXISTS by_{field} ON cells (name, {field})"
            )
        for text in condition.values:
            value = Value() if condition.quoted else read_value(text, column.day_first)
            test = _test(condition, column, value)
            found = self._database.execute(
                f"SELECT code FROM cells WHERE name = :name AND {test}",
                {"name": condition.column, "text": text, **value._asdict()},
            )
            meets[[code for (code,) in found]] = True
        return (~meets if condition.operator == "!=" else meets)[column.codes]

    def _column(self, name: str) -> _Column:
        if name not in self._names:
            raise PhrasemoverError(
                f"the index has no column {name!r:.60}: its columns are {', '.join(self._names)}"
            )
        if name not in self._columns:
            self._columns[name] = self._loaded(name)
        return self._columns[name]

    def _loaded(self, name: str) -> _Column:
        cells, cell_of = self._rows.column(name)
        distinct: dict[str, int] = {}
        codes = [distinct.setdefault(_text(plain_value(cell)), len(distinct)) for cell in cells]
        day_first = day_comes_first(distinct)
        if day_first is None:
            warn(f"the dates in {name} could be day first, but are read as month/day/year")
        values = [read_value(text, bool(day_first)) for text in distinct]
        self._database.executemany(
            "INSERT OR REPLACE INTO cells VALUES (?, ?, ?, ?, ?)",
            ((name, code, text, *values[code]) for text, code in distinct.items()),
        )
        return _Column(
            np.array(codes, np.int64)[cell_of],
            len(distinct),
            bool(day_first),
            numbers=any(value.number is not None for value in values),
            dates=any(value.date for value in values),
        )


def _test(condition: Condition, column: _Column, value: Value) -> str:
    """The SQL for one of a condition's values. Only the operator, one of four, is written in."""
    name, operator = condition.column, condition.operator
    if operator in ("=", "!=", "~"):
        return _CONTAINS if operator == "~" else _EQUAL
    if (column.numbers and value.number is not None) or (column.dates and value.date):
        return _BY_VALUE.format(operator)
    if condition.quoted or not (column.numbers or column.dates or value != Value()):
        return _BY_TEXT.format(operator)
    held = "numbers" if column.numbers else "dates" if column.dates else "no numbers or dates"
    raise PhrasemoverError(
        f"the column {name} holds {held}, so it cannot be compared with {condition.values[0]!r:.60}"
        ": put the value in quotes to compare it as text"
    )


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
