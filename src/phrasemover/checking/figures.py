"""Whether a passage holds a statement's figure: the same value, for the same period and column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

from phrasemover.checking.rows import CELL_JOINER, CHANGE, HEADING_JOINER
from phrasemover.claims.senses import senses
from phrasemover.lexicon.wordings import Term, find_grades, find_synonyms
from phrasemover.text.language import is_japanese
from phrasemover.text.references import COMPARED_WITH, LEVEL_OR_CHANGE, QUARTERS, RESPECTIVELY
from phrasemover.text.tokens import Token, tokenize

Tokens = tuple[Token, ...]

_ROUNDING = 0.05
"""The most that rounding may move a figure: 1.4 billion is not "1 billion", unless "about" it."""
_HEDGES = {"en": {"approximately": 0, "more than": 1, "less than": -1, "almost": -1}}
_HEDGES["ja"] = _HEDGES["en"] | {"約": 0}
"""Each stands for its synonyms, and gives the side of a round figure on which the true value is."""
_PERIODS = {"3 months": QUARTERS, "6 months": {"half"}, "9 months": frozenset[str]()}
"""The lengths of an interim report's periods, each with its other names."""
_MEASURED = re.compile(r"[)）]?(?:は|について|[がも]?\s?[△▲]?\d)")
_AFTER_FIGURE = re.compile(
    r"(?:[(（][^)）]*[)）])?(?:(?P<change>の?[増減]|上昇|低下)|(?P<level>だ|で[あしす]|とな|に[増減]))"
)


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
            yield min(amounts, key=lambda n: (sum(map(_parts, spans[n])), len(spans[n]))), date


def _parts(token: Token) -> bool:
    """Whether the token parts the items of a list, or clauses."""
    return token.role == "coordinator" or token.form in (",", ";")


def _lists(tokens: Tokens, amounts: list[int]) -> Iterator[list[int]]:
    """The runs of amounts with only commas and "and" between them."""
    for _, run in groupby(range(len(tokens)), lambda n: n in amounts or _parts(tokens[n])):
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
        items = [tuple(item) for parts, item in groupby(side, _parts) if not parts]
        items = [item for item in items if item[0].form not in RESPECTIVELY]
        if len(items) >= count:
            first, *middle, last = items[-count:] if side is before else items[:count]
            return [_phrase(first[::-1])[::-1], *middle, _phrase(last)]
    return []


def _phrase(tokens: Tokens) -> Tokens:
    """The first run of content words. A list's outer item runs on into its sentence."""
    runs = groupby(tokens, lambda token: token.kind != "function")
    return next((tuple(run) for is_content, run in runs if is_content), ())


def holders(claimed: Figure, statement: str, passage: str) -> Iterator[tuple[Figure, bool]]:
    """The passage's figures with the claimed value, each with whether it is in the right place."""
    for held in figures(passage):
        # "Aged 21" is "21 years old", whose value is counted in months.
        lacks_unit = bool(claimed.unit) != bool(held.unit)
        same_count = lacks_unit and claimed.token.key.split()[0] == held.token.key.split()[0]
        if same_unit(claimed, held) and (same_count or _rounds_to(held.value, claimed, statement)):
            yield held, not _is_misplaced(claimed, statement, held, passage)


def same_unit(claimed: Figure, held: Figure) -> bool:
    """A table's cell may leave out any unit, and a sentence any but per cent."""
    units = {claimed.unit, held.unit}
    return len(units) == 1 or ("" in units and ("%" not in units or (held.firm and not held.unit)))


def hedge(claimed: Figure, statement: str) -> tuple[int | None, str]:
    """The side on which words such as "more than" put the true value, and the figure with them."""
    token, tokens = claimed.token, tokenize(statement)
    lang, place = "ja" if is_japanese(statement) else "en", tokens.index(token)
    for grade in find_grades(None, statement):
        gap = statement[min(grade.end, token.end) : max(grade.start, token.start)]
        is_beside = gap.strip() in ("", "を") and (grade.start < token.start or lang == "ja")
        if grade.ladder in ("comparison", "bound") and grade.level and is_beside:
            start, end = min(grade.start, token.start), max(grade.end, token.end)
            return (1 if grade.level > 0 else -1), statement[start:end]
    for sense in senses(tokens[:place], lang)[-1:]:
        for wording, side in _HEDGES[lang].items():
            if sense.names & senses(tokenize(wording), lang)[0].names:
                return side, statement[sense.first.start : token.end]
    return None, token.text


def _rounds_to(value: float, claimed: Figure, statement: str) -> bool:
    """Whether the value, at the precision of the claimed figure, is that figure.

    A figure without a sign may stand for a negative one, since words such as "loss" carry it.
    """
    value, target = abs(value) if claimed.value >= 0 else -value, abs(claimed.value)
    if value == target or not target or abs(value - target) > target:
        return value == target
    last_digit = 10.0 ** int(Decimal(f"{target:.12g}").normalize().as_tuple().exponent)
    side, excess = hedge(claimed, statement)[0], value - target
    if side:
        return 0 < side * excess < min(last_digit, target / 4)
    if side == 0 and abs(excess) <= min(last_digit / 2, target / 4):
        return True
    digits = re.findall(r"\d+", re.sub("[,.]", "", claimed.token.text))[-1:]
    step = last_digit / 10 ** (len(digits[0]) - len(digits[0].rstrip("0")) if digits else 0)
    cut_off = is_japanese(statement) and 0 < excess < step  # as Japanese reports round
    return (abs(excess) <= step * 0.500001 or cut_off) and abs(excess) <= _ROUNDING * target


def _is_misplaced(claimed: Figure, statement: str, held: Figure, passage: str) -> bool:
    """Whether the figure is for another period, or the statement names another of the columns."""
    dated = [held] if held.firm else [other for other in figures(passage) if other.dates]
    if held.dates and not any(same_period(claimed, other) for other in dated):
        return True
    if {_is_change(claimed, statement), _is_change(held, passage)} == {True, False}:
        return True
    if CELL_JOINER not in passage and (
        _is_another_items(claimed, statement, held, passage)
        or _is_another_measures(claimed, statement, held, passage)
    ):
        return True
    for periods in (set(_PERIODS), QUARTERS - {"quarter"}):
        said, anywhere = (periods & _keys(tokenize(text)) for text in (statement, passage))
        if said and anywhere and not said & ((periods & _keys(held.label)) or anywhere):
            return True
    if not held.firm:
        return False
    rivals = [
        other
        for other in figures(passage)
        if other.firm and (other.unit == "%") == (held.unit == "%") and same_period(claimed, other)
    ]
    tokens = tokenize(statement)
    clauses = [tuple(clause) for _, clause in groupby(tokens, _parts)]
    contexts = [claimed.label, next(clause for clause in clauses if claimed.token in clause)]
    if sum(other.unit == claimed.unit for other in figures(statement)) == 1:
        contexts.append(tokens)
    shared = set.intersection(*(_keys(rival.label) for rival in rivals))
    for context in contexts:
        named = _keys(context) - shared
        if best := max(len(named & _keys(rival.label)) for rival in rivals):
            return len(named & _keys(held.label)) < best
    return False


def _is_change(figure: Figure, text: str) -> bool | None:
    """True of "rose 5" and 5億円の増加, False of "rose to 5" and "was 5", and else None."""
    if is_japanese(text):
        found = _AFTER_FIGURE.match(text, figure.token.end)
        return found and found.lastgroup == "change"
    if any(CHANGE.match(token.text) for token in figure.label):
        return True
    moves = [grade for grade in find_grades(None, text) if grade.ladder == "change"]
    before = [token for token in tokenize(text) if token.end <= figure.token.start][-1:]
    if before and before[0].form in ("a", "an"):  # as in "a $5 million or 4% increase"
        after = (t for t in tokenize(text) if t.start > figure.token.start and t.kind == "content")
        return (
            any(grade.start == word.start for word in islice(after, 1) for grade in moves) or None
        )
    if not any(grade.end <= figure.token.start for grade in moves):
        return False if before and before[0].role == "auxiliary" and not moves else None
    return any(g.end == before[0].end for g in moves) or LEVEL_OR_CHANGE.get(before[0].form)


def _is_another_items(claimed: Figure, statement: str, held: Figure, passage: str) -> bool:
    """Of "made 5 and sold 6", whether the statement has 6 for what was made."""
    named, own = _name(claimed, statement), _name(held, passage)
    said = _keys(tokenize(statement))
    for other in figures(passage):
        first, last = sorted((held.token.start, other.token.start))
        between = [token for token in tokenize(passage) if first < token.start < last]
        is_listed = any(t.role == "coordinator" or t.text in ";、" for t in between)
        if is_listed and other.unit == held.unit and (others := _name(other, passage)):
            apart = own - others
            if named & (others - own) and apart and not apart & said:
                return True
    return False


def _is_another_measures(claimed: Figure, statement: str, held: Figure, passage: str) -> bool:
    """Whether a Japanese passage has the statement's measure, but this figure under another.

    A figure belongs to the last measure before it, as in 売上高405億円（3％増）、営業利益32億円.
    """
    named = [term.key for term in _measures(statement) if term.end <= claimed.token.start][-1:]
    terms = _measures(passage) if is_japanese(passage) else []
    owner = [term.key for term in terms if term.end <= held.token.start][-1:]
    return any([term.key] == named for term in terms) and owner != named


def _measures(text: str) -> list[Term]:
    """The listed terms that are a topic, or that a figure follows. In English, all of them."""
    terms = find_synonyms(None, text)
    return [term for term in terms if not is_japanese(text) or _MEASURED.match(text, term.end)]


def _name(figure: Figure, text: str) -> set[str]:
    """The keys of the words before a figure in its clause, or else of those after it."""
    clause = next(c for _, run in groupby(tokenize(text), _parts) if figure.token in (c := (*run,)))
    place = clause.index(figure.token)
    before, after = (
        [t for t in part if not t.quantity] for part in (clause[:place], clause[place:])
    )
    return _keys(_phrase((*before[::-1],))) or _keys(_phrase((*after,)))


@lru_cache(maxsize=4_096)
def movements(row: str) -> list[tuple[Figure, Figure]]:
    """The earlier and the later figure of each two columns of a row that differ only in date.

    Negative figures are left out: a loss that rises is a figure that falls. So are changes.
    """
    series: dict[tuple[str, frozenset[str]], list[Figure]] = {}
    for figure in figures(row) if CELL_JOINER in row else ():
        is_level = figure.value >= 0 and not any(CHANGE.match(t.text) for t in figure.label)
        if is_level and len({date[0] for date in figure.dates}) == 1:
            words = (token for token in figure.label if token.text[0] != "第")  # as in 第10期
            series.setdefault((figure.unit, frozenset(_keys(words))), []).append(figure)
    in_order = (sorted(found, key=_day) for found in series.values())
    return [(a, b) for found in in_order for a, b in pairwise(found) if _day(a) != _day(b)]


def nearest_columns(held: Sequence[Figure], statement: str) -> list[Figure]:
    """The figures whose headings have the most of the statement's words, such as "quarter"."""
    shared = [len(_keys(figure.label) & _keys(tokenize(statement))) for figure in held]
    return [figure for figure, count in zip(held, shared, strict=True) if count == max(shared)]


def _day(figure: Figure) -> list[int]:
    return [part or 0 for part in figure.dates[-1]]


def same_period(claimed: Figure, held: Figure) -> bool:
    """False only if both have dates, and no two of these can be the same."""
    pairs = [zip(a, b, strict=True) for a in claimed.dates for b in held.dates]
    return not pairs or any(all(x == y or not x or not y for x, y in pair) for pair in pairs)


def _keys(tokens: Iterable[Token]) -> set[str]:
    """Tables head a quarter "Three Months", and a half "Six Months"."""
    keys = {t.key for t in tokens if t.kind in ("content", "value") and not is_a("date", t)}
    return keys | {length for length, names in _PERIODS.items() if keys & names}


def holds_date(date: Any, dates: Sequence[Any]) -> bool:
    """Whether one of the dates has every part of this one; the year may come from another."""
    year, *day = date
    has_year = not year or any(other[0] == year for other in dates)
    return has_year and any(
        (other[0] in (year, None) or not year)
        and all(part in (None, given) for part, given in zip(day, other[1:], strict=True))
        for other in dates
    )
