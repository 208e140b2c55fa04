"""The date or period that a cell of a table, a filter or the name of a file stands for.

Dates in words ("5 March 2024", 令和6年3月5日) are read by `quantities`. This module adds the terse
forms that prose does not use, such as 20240305, 4Q23 and 05-03-24, and settles whether the day or
the month comes first by looking at all the dates of a column or a folder together.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from phrasemover.text.normalise import normalise
from phrasemover.text.quantities import find_quantities
from phrasemover.text.quantity_words import ERAS, MONTHS

_ORDERS = ("month day year", "day month year", "year month day")
_ERAS = ERAS | {"S": ERAS["昭和"], "H": ERAS["平成"], "R": ERAS["令和"]}
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}

_GAP = r"[-_./ ]"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = r"(?P<year>(?:19|20)?\d\d)"
_FISCAL = r"(?<![a-z])[fc]y[-_ ']?"
_MONTH_NAME = rf"(?<![a-z])(?P<month>{'|'.join([*MONTHS, 'sept', *_MONTH_NUMBERS])})(?![a-z])"
_PARTS_OF_YEAR = (
    r"(?:(?<![a-z])|(?<=\d))(?:q(?P<quarter>[1-4])|h(?P<half>[12]))",
    r"(?:(?P<quarter>[1-4])q|(?P<half>[12])h)(?![a-eg-z])",
)
_TERSE = [
    re.compile(rf"(?<!\d)(?<!\bv){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
        rf"{_YEAR}{_GAP}(?P<month>\d\d?){_GAP}(?P<day>\d\d?)(?![qhk]\b)",
        rf"(?P<first>\d\d?)(?P<gap>{_GAP})(?P<second>\d\d?)(?P=gap)(?P<third>(?:19|20)\d\d)",
        r"(?P<first>\d\d)(?P<second>\d\d)(?P<third>(?:19|20)\d\d)",
        r"(?<![a-z])(?P<era>[SHR])(?P<year>\d\d?)[-./](?P<month>\d\d?)[-./](?P<day>\d\d?)",
        r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<third>\d\d)",
        r"(?P<first>\d\d)(?P<gap>[-_.])(?P<second>\d\d)(?P=gap)(?P<third>\d\d)",
        rf"(?P<day>\d\d?)[-_ ]?{_MONTH_NAME}[-_ ]?(?P<year>\d\d)(?![:\d])",
        rf"{_YEAR}{_GAP}?{_MONTH_NAME}(?:{_GAP}?(?P<day>\d\d?))?",
        *(rf"(?:{_FISCAL})?{_YEAR}{_GAP}?{part}" for part in _PARTS_OF_YEAR),
        *(rf"{part}{_GAP}?(?:{_FISCAL})?{_YEAR}" for part in _PARTS_OF_YEAR),
        *(rf"{part}[-_ ']?(?:{_FISCAL})?(?P<year>\d\d)" for part in _PARTS_OF_YEAR),
        *(rf"(?:{_FISCAL})?(?P<year>\d\d)[-_ ]?{part}" for part in _PARTS_OF_YEAR),
        rf"{_YEAR}(?:[-_./]|(?=\d\d))(?P<month>\d\d?)(?![a-z]|-[kq]\b)",
        rf"(?P<month>\d\d?)[-_./]{_YEAR}",
        rf"{_FISCAL}{_ANY_YEAR}",
    )
]
"""The most precise come first."""
_JAPANESE_PART = re.compile(
    r"(?:期|末)?[\s_]*(?:第?(?P<quarter>[1-4])(?:四半期|Q)|(?P<half>[上下])半?期)?"
)
_WORD_GAP = re.compile(r"[-_./]|(?<=[A-Za-z])(?=\d)|(?<=\d)(?!st|nd|rd|th)(?=[A-Za-z])")
_PLAIN_NUMBER = re.compile(r"(?![0-9]{8}$|(?:19|20)\d\d|.*\.(?:19|20)\d\d$)-?[0-9]*\.?[0-9]*")
"""No date, and so common in columns that it is worth passing over quickly."""
_WEEKDAY = re.compile(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\([月火水木金土日]\)")
_TIME = re.compile(
    r"(?i)(?:T|,? |(?<=日))(?:at )?(\d\d?)[:時](\d\d)分?(?::(\d\d)(?:\.\d+)?)?(?: ?([ap])\.?m\.?)?"
    r" ?(?:[-+]\d\d:?\d\d|[a-z]{1,4})?$"
)


class Period(NamedTuple):
    """A stretch of time, from a year down to a second. Periods sort in time."""

    start: datetime
    stop: datetime
    """The first moment after it."""
    label: str
    """Such as "2024", "2024-H1", "2024-Q1", "2024-03" or "2024-03-05"."""

    def __str__(self) -> str:
        return self.label


class Dated(NamedTuple):
    """Where a text holds a date, and what that date may be."""

    start: int
    end: int
    readings: Mapping[str, Period]
    """By the order of the fields. Most dates are the same in every order."""

    @property
    def period(self) -> Period:
        """The first possible reading: month first, if it can be."""
        return next(iter(self.readings.values()))


def find_date(name: str) -> Dated | None:
    """The most precise date anywhere in a name, such as that of a file with its folders."""
    normalised = normalise(name)
    found = next(_dates_in(normalised.text), None)
    return found and Dated(*normalised.original_span(found.start, found.end), found.readings)


def cell_date(cell: str) -> Dated | None:
    """The date that is all of a cell, with its time of day if it has one. A zone is ignored."""
    if _PLAIN_NUMBER.fullmatch(cell):
        return None
    text = _WEEKDAY.sub("", normalise(cell).text.strip())
    if time := _TIME.search(text):
        text = text[: time.start()]
    found = next((date for date in _dates_in(text) if date[:2] == (0, len(text))), None)
    if not (found and time):
        return found
    with suppress(ValueError):
        readings = {order: _at_time(day, time) for order, day in found.readings.items()}
        return found._replace(readings=readings)
    return None


def read_date(cell: str) -> Period | None:
    """The period of a cell that stands alone."""
    found = cell_date(cell)
    return found.period if found else None


def possible_readings(dates: Sequence[Dated | None]) -> list[list[Period | None]]:
    """The dates as read in each order of day, month and year that suits them all.

    One date such as 31-01-2024 settles how 01-02-2024 beside it is read. If there is more than one
    list, the dates are ambiguous.
    """
    known = [date for date in dates if date]
    suiting = [order for order in _ORDERS if all(order in date.readings for date in known)]
    readings = (
        tuple(date.readings.get(order, date.period) if date else None for date in dates)
        for order in suiting or _ORDERS
    )
    return list(map(list, dict.fromkeys(readings)))


def month_in(name: str) -> int | None:
    """The number of the month that a name mentions, with or without a year."""
    match = re.search(_MONTH_NAME, name, re.IGNORECASE)
    return _MONTH_NUMBERS[match["month"][:3].lower()] if match else None


def _dates_in(text: str) -> Iterator[Dated]:
    """A date in words comes before the terse ones only if it names the day."""
    in_words = [] if text.isascii() and not month_in(text) else list(_dates_in_words(text))
    yield from (date for date in in_words if date.period.label.count("-") == 2)
    for pattern in _TERSE:
        for match in pattern.finditer(text):
            if readings := _readings(match.groupdict()):
                yield Dated(*match.span(), readings)
    yield from in_words
    for match in re.finditer(rf"(?<!\d){_YEAR}(?!\d)", text):
        yield Dated(*match.span(), _readings(match.groupdict()))


def _dates_in_words(text: str) -> Iterator[Dated]:
    spaced = _WORD_GAP.sub(" ", text)
    spaced = re.sub(_MONTH_NAME, lambda month: month[0].title(), spaced, flags=re.IGNORECASE)
    inserted = [gap.start() for gap in _WORD_GAP.finditer(text) if not gap[0]]
    origins = sorted([*range(len(text) + 1), *inserted])
    for quantity in find_quantities(spaced, "en" if text.isascii() else "ja"):
        if quantity.kind != "date" or not isinstance(quantity.value, tuple):
            continue
        fields = dict(zip(("year", "month", "day"), quantity.value, strict=True))
        part = _JAPANESE_PART.match(text, origins[quantity.end])
        assert part is not None
        if fields["year"] and (readings := _readings(fields | part.groupdict())):
            yield Dated(origins[quantity.start], part.end(), readings)


def _readings(fields: Mapping[str, str | int | None]) -> dict[str, Period]:
    if "first" not in fields:
        period = _period(fields)
        return dict.fromkeys(_ORDERS, period) if period else {}
    values = [str(fields[place]) for place in ("first", "second", "third")]
    orders = _ORDERS if len(values[0]) == len(values[2]) else _ORDERS[:2]
    periods = {order: _period(dict(zip(order.split(), values, strict=True))) for order in orders}
    return {order: period for order, period in periods.items() if period}


def _period(fields: Mapping[str, str | int | None]) -> Period | None:
    """None if there is no such day."""
    written = {name: str(value).lower() for name, value in fields.items() if value is not None}
    year = int(written["year"]) + _ERAS.get(written.get("era", "").upper(), 0)
    if year < 100:
        year += 2000 if year < 69 else 1900  # as strptime reads a year of two digits
    name = written.get("month")
    month = None if name is None else _MONTH_NUMBERS.get(name[:3]) or int(name)
    part = written.get("quarter") or written.get("half", "").replace("上", "1").replace("下", "2")
    try:
        if part:
            letter, length = ("Q", 3) if "quarter" in written else ("H", 6)
            if month:  # of a fiscal year that ends in that month: the month in which the part ends
                return _months(year - 1, month + int(part) * length, 1)
            return _months(year, (int(part) - 1) * length + 1, length, f"{year}-{letter}{part}")
        if month is None:
            return _months(year, 1, 12, str(year))
        day = datetime(year, month, int(written.get("day", 1)))
    except ValueError:
        return None
    if "day" not in written:
        return _months(year, month, 1)
    return Period(day, day + timedelta(days=1), day.date().isoformat())


def _months(year: int, first: int, count: int, label: str | None = None) -> Period:
    """Months past the twelfth fall in the next year."""
    start, stop = (
        datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)
        for month in (first, first + count)
    )
    return Period(start, stop, label or f"{start:%Y-%m}")


def _at_time(day: Period, time: re.Match[str]) -> Period:
    hour, minute, second, half_of_day = time.groups()
    hours = int(hour) % 12 + 12 * (half_of_day in "pP") if half_of_day else int(hour)
    start = day.start.replace(hour=hours, minute=int(minute), second=int(second or 0))
    return Period(start, start + timedelta(seconds=1 if second else 60), day.label)
