"""The amounts of a sentence or a table row, each with the date or heading that it belongs to."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, groupby, product
from typing import Any, NamedTuple

from phrasemover.checking.rows import CELL_JOINER, CHANGE, HEADING_JOINER
from phrasemover.text.figure_words import FORECAST
from phrasemover.text.references import COMPARED_WITH, HALVES, QUARTERS, RESPECTIVELY
from phrasemover.text.tokens import Token, tokenize

Tokens = tuple[Token, ...]

PERIODS = {"3 months": QUARTERS, "6 months": HALVES, "9 months": frozenset[str]()}
"""The lengths of an interim report's periods, each with its other names."""


class Figure(NamedTuple):
    """An amount in a text, with what tells it from the text's other amounts."""

    token: Token
    label: Tokens = ()
    """Its column heading, its partner in a "respectively" list, or its date."""
    firm: bool = False
    """Whether the text's form fixes the label. Otherwise it is just the nearest date."""

    @property
    def value(self) -> float:
        return float(_value(self.token))

    @property
    def unit(self) -> str:
        return self.token.quantity.unit if self.token.quantity else ""

    @property
    def dates(self) -> list[Any]:
        return [_value(token) for token in self.label if is_a("date", token)]

    @property
    def is_headed_as_change(self) -> bool:
        return bool(CHANGE.search(" ".join(token.text for token in self.label)))

    @property
    def is_headed_as_forecast(self) -> bool:
        return bool(FORECAST.search(" ".join(token.text for token in self.label)))


def is_a(kind: str, token: Token) -> bool:
    return token.quantity is not None and token.quantity.kind == kind


def _value(token: Token) -> Any:
    return token.quantity and token.quantity.value


@lru_cache(maxsize=4_096)
def figures(text: str) -> tuple[Figure, ...]:
    """The amounts of a sentence or of a table row, in order."""
    tokens = tokenize(text)
    if CELL_JOINER in text:
        return tuple(_row_figures(text, tokens))
    places = [n for n, token in enumerate(tokens) if is_a("number", token)]
    found = {n: Figure(tokens[n]) for n in places}
    for unit in {figure.unit for figure in found.values()}:
        alike = [n for n in places if found[n].unit == unit]
        for place, date in _nearest_dates(tokens, alike):
            between = tokens[min(place, date) + 1 : max(place, date)]
            firm = all(token.kind == "function" for token in between)
            found[place] = Figure(tokens[place], (*found[place].label, tokens[date]), firm)
        for run in _lists(tokens, alike):
            for place, label in zip(run, _partners(tokens, run), strict=False):
                found[place] = Figure(tokens[place], label, True)
    return tuple(found.values())


def _row_figures(text: str, tokens: Tokens) -> Iterator[Figure]:
    start = 0
    for cell in text.split(CELL_JOINER):
        end, colon = start + len(cell), start + cell.rfind(HEADING_JOINER)
        heading = tuple(token for token in tokens if start <= token.start < colon)
        for token in tokens:
            if start <= token.start < end and is_a("number", token):
                yield Figure(token, heading if token.start > colon else (), token.start > colon)
        start = end + len(CELL_JOINER)


def _nearest_dates(tokens: Tokens, amounts: list[int]) -> Iterator[tuple[int, int]]:
    """Each date with its nearest amount. A date that is only compared with belongs to none."""
    for date, token in enumerate(tokens):
        if not is_a("date", token):
            continue
        beside = tokens[date + 1 : date + 3] if not token.text.isascii() else tokens[:date][-1:]
        if not any(word.form in COMPARED_WITH for word in beside):
            spans = {n: tokens[min(n, date) : max(n, date)] for n in amounts}
            yield (
                min(amounts, key=lambda n: (sum(map(_parts_figures, spans[n])), len(spans[n]))),
                date,
            )


def _parts_figures(token: Token) -> bool:
    """As "from" does in "rose to $6 at the end of 2025 from $5"."""
    return is_separator(token) or (token.form in COMPARED_WITH and token.form != "to")


def lists_figures(text: str) -> bool:
    """Whether a sentence has amounts of one unit in several clauses, told apart by words alone."""
    tokens, loose = tokenize(text), [figure for figure in figures(text) if not figure.firm]
    joins = [t.start for t in tokens if t.role == "coordinator" or t.text in ";、"]
    return CELL_JOINER not in text and any(
        first.unit == second.unit and first.token.start < join < second.token.start
        for first, second in combinations(loose, 2)
        for join in joins
    )


def is_separator(token: Token) -> bool:
    """Whether the token parts the items of a list, or clauses."""
    return token.role == "coordinator" or token.form in (",", ";")


def _lists(tokens: Tokens, amounts: list[int]) -> Iterator[list[int]]:
    """The runs of amounts with only commas and "and" between them."""
    for _, run in groupby(range(len(tokens)), lambda n: n in amounts or is_separator(tokens[n])):
        if len(listed := [n for n in run if n in amounts]) > 1:
            yield listed


def _partners(tokens: Tokens, run: list[int]) -> list[Tokens]:
    """The items that a list of amounts runs parallel to: dates, or the nearest other list."""
    count, before, after = len(run), tokens[: run[0]], tokens[run[-1] + 1 :]
    is_parallel = any(token.form in RESPECTIVELY for token in tokens)
    sides = [[(token,) for token in side if is_a("date", token)] for side in (after, before)]
    for dates, nearest in zip(sides, (sides[0][:count], sides[1][-count:]), strict=True):
        if len(dates) == count or (is_parallel and len(dates) > count):
            return list(nearest)
    for side in (before, after) if is_parallel else ():
        items = [tuple(item) for parts, item in groupby(side, is_separator) if not parts]
        items = [item for item in items if item[0].form not in RESPECTIVELY]
        # An English list has an "and". A comma alone may just end a phrase such as "In 2025".
        is_list = any(t.role == "coordinator" or not t.text.isascii() for t in side)
        if is_list and len(items) >= count:
            first, *middle, last = items[-count:] if side is before else items[:count]
            return [_first_phrase(first[::-1])[::-1], *middle, _first_phrase(last)]
    return []


def _first_phrase(tokens: Tokens) -> Tokens:
    """The first run of content words. A list's outer item runs on into its sentence."""
    runs = groupby(tokens, lambda token: token.kind != "function")
    return next((tuple(run) for is_content, run in runs if is_content), ())


def nearest_columns(held: Sequence[Figure], statement: str) -> list[Figure]:
    """The figures whose headings have the most of the statement's words, such as "quarter"."""
    said = word_keys(tokenize(statement))
    shared = [len(word_keys(figure.label) & said) for figure in held]
    most = max(shared, default=0)
    return [figure for figure, count in zip(held, shared, strict=True) if count == most]


def same_period(claimed: Figure, held: Figure) -> bool:
    """False only if both have dates, and no two of these can be the same.

    A column of changes, such as "2022 vs. 2021", is of its later date.
    """
    sides = [claimed.dates, held.dates]
    if held.is_headed_as_change and len(held.dates) > 1:
        sides = [sorted(dates, key=lambda date: [n or 0 for n in date])[-1:] for dates in sides]
    pairs = [zip(a, b, strict=True) for a, b in product(*sides)]
    return not pairs or any(all(x == y or not x or not y for x, y in pair) for pair in pairs)


def word_keys(tokens: Iterable[Token]) -> set[str]:
    """Tables head a quarter "Three Months", and a half "Six Months"."""
    keys = {t.key for t in tokens if t.kind in ("content", "value") and not is_a("date", t)}
    return keys | {length for length, names in PERIODS.items() if keys & names}


def holds_date(date: Any, dates: Sequence[Any]) -> bool:
    """Whether one of the dates has every part of this one; the year may come from another."""
    year, *day = date
    has_year = not year or any(other[0] == year for other in dates)
    return has_year and any(
        (other[0] in (year, None) or not year)
        and all(part in (None, given) for part, given in zip(day, other[1:], strict=True))
        for other in dates
    )
