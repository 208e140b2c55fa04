"""Numbers, dates and identifiers in a text, with values that do not depend on their spelling."""

import re
from collections.abc import Hashable, Sequence
from datetime import datetime
from string import punctuation
from typing import NamedTuple
from unicodedata import numeric

from phrasemover.text import quantity_patterns as patterns
from phrasemover.text import quantity_words as known
from phrasemover.text.language import language
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word

_DIGIT = re.compile("[0-9]")
_NUMBER_WORDS = frozenset((*known.CARDINALS, *known.ORDINALS, *known.SCALES, "half"))
_NO_PUNCTUATION = str.maketrans(dict.fromkeys(punctuation, " "))


class Quantity(NamedTuple):
    """A span of a text that states a number, a date or an identifier."""

    start: int
    end: int
    kind: str
    """"number", "date" or "identifier"."""
    value: Hashable
    """A float in the base unit; (year, month, day), with None for what is not given; or a str."""
    unit: str
    """The base unit of a number, such as "$", "%" or "g". Empty if there is none."""
    standard: str
    """A short way to write it. Two quantities are equal exactly when this is."""


def find_quantities(text: str, lang: str) -> list[Quantity]:
    """The numbers, dates and identifiers of a text in order, with their spans in it."""
    normalised = normalise(text)
    needs_words = re.search(f"[{patterns.KANJI}]", normalised.text)
    words = language(lang).words(normalised.text) if needs_words else []
    return [
        Quantity._make((*normalised.original_span(found.start, found.end), *found[2:]))
        for found in quantities_in(normalised.text, words)
    ]


def may_have_amounts(text: str) -> bool:
    """A quick test that most English sentences fail: whether there is a digit or a number word."""
    if not text.isascii() or _DIGIT.search(text):
        return True
    return not _NUMBER_WORDS.isdisjoint(text.lower().translate(_NO_PUNCTUATION).split())


def quantities_in(text: str, words: Sequence[Word]) -> list[Quantity]:
    """Like `find_quantities`, for a text that is already normalised and split into words.

    The words' tags tell the kanji that are numerals (三十円) from those that are not (三菱).
    """
    found: list[Quantity] = []
    numerals: set[int] | None = None
    previous: re.Match[str] | None = None
    at = 0
    while candidate := patterns.START.search(text, at):
        start, at = candidate.start(), candidate.start() + 1
        if text[start] in patterns.KANJI:
            numerals = _numeral_starts(words) if numerals is None else numerals
            if start not in numerals:
                continue
        elif found and found[-1].end == start and re.match(patterns.DASH, text[start]):
            continue  # the dash of a range
        if both := _part_with_year(text, start):
            found += both
            at, previous = both[-1].end, None
            continue
        number = None
        quantity = _last_day(text, start, found) or _date(text, start) or _identifier(text, start)
        if not quantity and (number := patterns.NUMBER.match(text, start)):
            quantity = _number(number)
            if quantity and previous and patterns.RANGE.fullmatch(text, previous.end(), start):
                found[-1], quantity = _range(previous, number) or (found[-1], quantity)
        if quantity := quantity or _rank_or_code(text, start):
            found.append(quantity)
            at, previous = quantity.end, number if quantity.kind == "number" else None
    return found


def _numeral_starts(words: Sequence[Word]) -> set[int]:
    counted = re.compile(f"[{patterns.KANJI}]+[つ人月]")  # Sudachi keeps these whole
    return {w.start for w in words if w.tag[1:2] == ("数詞",) or counted.fullmatch(w.form)}


def _amount(numeral: str) -> float:
    """The value of digits, number words and scales in any mixture, such as 1億2,000万."""
    groups: list[float] = []  # a scale multiplies the smaller groups before it
    digits = None
    for part in patterns.NUMERAL_PART.findall(numeral.lower()):
        if scale := known.SCALES.get(part):
            amount, digits = digits, None
            while groups and groups[-1] < scale:
                amount = (amount or 0) + groups.pop()
            groups.append((1 if amount is None else amount) * scale)
        elif part in patterns.KANJI:
            digits = (digits or 0) * 10 + numeric(part)
        elif part in known.CARDINALS:
            digits = (digits or 0) + known.CARDINALS[part]
        elif not part.isalpha():
            digits = float(re.sub(r"[,\s]", "", part))
    return sum(groups) + (digits or 0)


def _size(match: re.Match[str]) -> tuple[float, float]:
    """The figure of a number as written, and the scale that multiplies it."""
    word = (match["scale"] or "").lower()
    scale = known.SCALES.get(word) or known.MONEY_SCALES.get(word, 1)
    if fraction := match["fraction"]:
        above, _, below = fraction.replace("⁄", "/").partition("/")
        return int(match["whole"] or 0) + (
            int(above) / int(below) if below else numeric(above)
        ), scale
    if match["part"]:
        above, below = re.split(r"[\s-]", match["part"].lower())
        return (
            0.5
            if above == "half"
            else known.CARDINALS[above] / known.DENOMINATORS[below.removesuffix("s")]
        ), scale
    if last := patterns.SCALED.fullmatch(match["numeral"]):
        return _amount(last[1]) or 1, scale * _amount(last[2])
    return _amount(match["numeral"]), scale


def _unit(match: re.Match[str]) -> tuple[str, float]:
    if match["currency"]:
        return known.CURRENCIES[match["currency"]], 1
    if match["unit"]:
        return patterns.base_unit(match["unit"])
    return "th" if match["ordinal"] else "", 1


def _number(match: re.Match[str]) -> Quantity | None:
    if re.fullmatch(patterns.YEAR, match[0]):
        return _dated(match, int(match[0]), None, None)
    if match[0].lower() in ("one", "one-time") and patterns.PRONOUN.match(
        match.string, match.start()
    ):
        return None
    return _measured(match, *_size(match), *_unit(match))


def _measured(
    match: re.Match[str], figure: float, scale: float, unit: str, size: float
) -> Quantity:
    sign = -1 if match["sign"] or match["inner_sign"] or match["bracket"] else 1
    value = float(f"{sign * figure * scale * size:.12g}") + 0.0  # adding zero turns -0.0 into 0.0
    return Quantity(*match.span(), "number", value, unit, _written(value, unit))


def _range(low: re.Match[str], high: re.Match[str]) -> tuple[Quantity, Quantity] | None:
    """Both ends of a range, which share a scale or unit that is written only once."""
    (first, own_scale), (second, scale) = _size(low), _size(high)
    own, other = _unit(low), _unit(high)
    if re.fullmatch(patterns.YEAR, high[0]) or (
        own[0] != other[0] and (low["unit"] or high["currency"])
    ):
        return None
    shared = own_scale == 1 and not low["unit"] and first < 10 * second
    return (
        _measured(low, first, scale if shared else own_scale, *(own if own[0] else other)),
        _measured(high, second, scale, *(other if other[0] else own)),
    )


def _written(value: float, unit: str) -> str:
    """The standard spelling of a number: "$1.2 billion", "4.75%", "5 mg", "3rd"."""
    sign, amount = "-" * (value < 0), abs(value)
    if unit == "th":
        endings = {} if 10 < amount % 100 < 14 else {1.0: "st", 2.0: "nd", 3.0: "rd"}
        return f"{value:.12g}{endings.get(amount % 10, 'th')}"
    money = unit in known.CURRENCIES.values()
    if unit and unit != "%" and not money:
        multiples = known.UNITS[unit]
        size = next((s for s in multiples if float(f"{amount / s:.12g}").is_integer()), 1)
        amount, unit = amount / size, " " + multiples[size].split()[0].replace("_", " ")
        unit += "s" * (amount != 1 and len(unit) > 3)
    scale = next((s for s in ("trillion", "billion", "million") if amount >= known.SCALES[s]), "")
    figure = f"{amount / known.SCALES.get(scale, 1):,.12g} {scale}".rstrip()
    return sign + (unit + figure if money else figure + unit)


def _date(text: str, start: int) -> Quantity | None:
    match = next(filter(None, (pattern.match(text, start) for pattern in patterns.DATES)), None)
    if not match or (
        match[0] in ("May", "Mar", "Jan")
        and not re.search(r"[a-z][\s-]$", text[max(0, start - 2) : start])
    ):
        return None  # alone at the start of a sentence, "May" is a verb
    parts = match.groupdict()
    name = (parts.get("month") or "")[:3].title()
    named = next((n for n, month in enumerate(known.MONTHS, 1) if month[:3] == name), None)
    year, month, day = (
        int(_amount((parts.get(part) or "").replace("元", "1"))) or None
        for part in ("year", "month", "day")
    )
    if year and parts.get("era"):
        year += known.ERAS[parts["era"]]
    elif year:
        year = _full_year(year)
    month = named or month
    return _dated(match, year, month, day) if (year or month) and (month or 0) <= 12 else None


def _full_year(year: int) -> int:
    return datetime.strptime(f"{year:02}", "%y").year if year < 100 else year


def _part_with_year(text: str, start: int) -> list[Quantity]:
    """A quarter or a half, and the year that is written in one word with it."""
    for match in filter(None, (pattern.match(text, start) for pattern in patterns.PARTS_WITH_YEAR)):
        year = _full_year(int(match["year"].lstrip("FY'’")))
        part = "".join(sorted(match["part"], key=str.isdigit))
        date = Quantity(*match.span("year"), "date", (year, None, None), "", str(year))
        return sorted([date, Quantity(*match.span("part"), "identifier", part, "", part)])
    return []


def _last_day(text: str, start: int, before: list[Quantity]) -> Quantity | None:
    """A day that ends a range, and has the month of the date that begins it."""
    first = before[-1].value if before and before[-1].end == start - 1 else None
    if isinstance(first, tuple) and first[2] and (match := patterns.LAST_DAY.match(text, start)):
        return _dated(match, int(match["year"] or 0) or first[0], first[1], int(match["day"]))
    return None


def _dated(match: re.Match[str], year: int | None, month: int | None, day: int | None) -> Quantity:
    parts = month and known.MONTHS[month - 1], day and f"{day}{',' * bool(year)}", year
    standard = " ".join(str(part) for part in parts if part)
    return Quantity(*match.span(), "date", (year, month, day), "", standard)


def _named(match: re.Match[str], name: str) -> Quantity:
    name = re.sub(patterns.DASH, "-", " ".join(name.split()))
    label, space, code = name.rpartition(" ")
    name = label.capitalize() + space + (code if code.endswith("0s") else code.upper())
    return Quantity(*match.span(), "identifier", name, "", name)


def _identifier(text: str, start: int) -> Quantity | None:
    for letter, pattern in (("Q", patterns.QUARTER), ("H", patterns.HALF)):
        if match := pattern.match(text, start):
            rank = match[match.lastindex or 0].lower()
            return _named(match, f"{letter}{known.ORDINALS.get(rank) or numeric(rank[0]):.0f}")
    match = patterns.NAME.match(text, start)
    return _named(match, re.sub(r"^(?i:form)\s", "", match[0])) if match else None


def _rank_or_code(text: str, start: int) -> Quantity | None:
    """An ordinal such as "the third" or 第3, or letters and digits that make no number."""
    if match := patterns.RANK.match(text, start):
        value = float(match[2] or known.ORDINALS[match[1].lower()])
        return Quantity(*match.span(), "number", value, "th", _written(value, "th"))
    match = patterns.CODE.match(text, start)
    return _named(match, match[0]) if match else None
