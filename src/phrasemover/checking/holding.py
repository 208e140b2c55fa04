"""Whether a passage holds a statement's figure: the same value, for the same period and column.

Which of a sentence's items a figure belongs to is a matter of grammar, and so is for the judge.
"""

import re
from collections.abc import Iterator
from itertools import groupby, islice, pairwise, takewhile

from phrasemover.checking.figures import (
    PERIODS,
    Figure,
    Tokens,
    figures,
    is_a,
    is_separator,
    same_period,
    word_keys,
)
from phrasemover.checking.movements import movements
from phrasemover.checking.precision import hedge, is_one_end_of_range, rounds_to, same_unit
from phrasemover.checking.rows import CELL_JOINER, CHANGE
from phrasemover.lexicon.wordings import Grade, find_grades
from phrasemover.text.figure_words import BASES, FORECAST, YEAR_BEFORE
from phrasemover.text.language import is_japanese
from phrasemover.text.references import COMPARED_WITH, HALVES, LEVEL_OR_CHANGE, QUARTERS
from phrasemover.text.tokens import tokenize

_YEAR = re.compile(r"([当前])(?:期(?!純)|連結会計年度|事業年度|年度)末?(比|より|から|[にと]比|を)?")
"""This year or the last, and what makes it the year that a figure is compared with."""
_AFTER_FIGURE = re.compile(
    r"(?:[(（][^)）]*[)）])?(?:(?P<change>の?[増減]|上昇|低下)|(?P<level>だ|で[あしす]|とな|に[増減]))"
)


def holders(claimed: Figure, statement: str, passage: str) -> Iterator[tuple[Figure, bool]]:
    """The passage's figures with the claimed value, each with whether it is in the right place."""
    others = {figure.value for figure in figures(statement)} - {claimed.value}
    # A figure that the statement gives exactly is not also the source of a round one.
    for held in (figure for figure in figures(passage) if figure.value not in others):
        # "Aged 21" is "21 years old", whose value is counted in months.
        lacks_unit = bool(claimed.unit) != bool(held.unit) and not is_japanese(passage)
        same_count = lacks_unit and claimed.token.key.split()[0] == held.token.key.split()[0]
        value = -held.value if claimed.value < 0 and _is_negative(held, passage) else held.value
        if same_unit(claimed, held) and (same_count or rounds_to(value, claimed, statement)):
            yield held, not _is_misplaced(claimed, statement, held, passage)


def _is_misplaced(claimed: Figure, statement: str, held: Figure, passage: str) -> bool:
    """Whether the figure is of another period, column or kind than the statement says."""
    dated = [held] if held.firm else [other for other in figures(passage) if other.dates]
    if held.dates and not any(same_period(claimed, other) for other in dated):
        return True
    if _is_another_years(claimed, statement, held, passage):
        return True
    if held.firm and _is_not_the_year_before(claimed, statement, held):
        return True
    if {_is_change(claimed, statement), _is_change(held, passage)} == {True, False}:
        return True
    if is_another_part_of_year(statement, passage, held.label):
        return True
    if is_one_end_of_range(claimed, statement, held, passage) or is_only_forecast(held, statement):
        return True
    if len({_base(claimed, statement), _base(held, passage)} - {None}) > 1:
        return True
    if not held.firm:
        return False
    rivals = [
        other
        for other in figures(passage)
        if other.firm and (other.unit == "%") == (held.unit == "%") and same_period(claimed, other)
    ]
    tokens = tuple(
        t for t in tokenize(statement) if t.quantity or not _YEAR.match(statement, t.start)
    )
    clauses = [tuple(clause) for _, clause in groupby(tokens, is_separator)]
    contexts = [claimed.label, next(clause for clause in clauses if claimed.token in clause)]
    if sum(other.unit == claimed.unit for other in figures(statement)) == 1:
        contexts.append(tokens)
    shared = set.intersection(*(word_keys(rival.label) for rival in rivals))
    for context in contexts:
        named = word_keys(context) - shared
        if best := max(len(named & word_keys(rival.label)) for rival in rivals):
            return len(named & word_keys(held.label)) < best
    return False


def is_only_forecast(figure: Figure, statement: str) -> bool:
    """Whether the figure's column is a forecast, and the statement tells of what has happened."""
    is_past = any(token.tense == "past" for token in tokenize(statement))
    return figure.is_headed_as_forecast and is_past and not FORECAST.search(statement)


def _base(figure: Figure, text: str) -> str | None:
    """Whether a change is from the "year", the "quarter" or the "month" before, if the text says.

    That follows the figure in English and precedes it in Japanese, within its clause.
    """
    tokens = tokenize(text)
    place = tokens.index(figure.token)
    side = tokens[:place][::-1] if is_japanese(text) else tokens[place + 1 :]
    own = [figure.token, *takewhile(lambda t: not is_separator(t) and not is_a("number", t), side)]
    span = min(token.start for token in own), max(token.end for token in own)
    found = {base.lastgroup for base in BASES.finditer(text, *span)}
    return found.pop() if len(found) == 1 else None


def is_another_part_of_year(statement: str, passage: str, heading: Tokens = ()) -> bool:
    """Whether the quarter or half that is reported differs, or the one it is compared with.

    The `heading` of one of the passage's figures says which of several it reports.
    """
    reported, base = zip(_keys_by_role(statement), _keys_by_role(passage), strict=True)
    for (said, anywhere), label in ((reported, word_keys(heading)), (base, set[str]())):
        for periods in (set(PERIODS), QUARTERS - {"quarter"}, HALVES - {"half"}):
            ours, theirs = periods & said, periods & anywhere
            if ours and theirs and not ours & ((periods & label) or theirs):
                return True
    return False


def _keys_by_role(text: str) -> tuple[set[str], set[str]]:
    """The keys that a text reports, and those that it compares with: "up from the first half"."""
    tokens = [token for token in tokenize(text) if token.role != "article"]
    after = (t for word, t in pairwise(tokens) if word.form in COMPARED_WITH)
    bases = set() if is_japanese(text) else set(after)
    return word_keys(token for token in tokens if token not in bases), word_keys(bases)


def _is_another_years(claimed: Figure, statement: str, held: Figure, row: str) -> bool:
    """Whether the figure is said to be of 当期 but a later column follows it, or the reverse."""
    years = [
        found[1] for found in _YEAR.finditer(statement, 0, claimed.token.start) if not found[2]
    ]
    earlier, later = ({step[end] for step in movements(row)} for end in (0, 1))
    return bool(years) and held in (earlier if years[-1] == "当" else later - earlier)


def _is_not_the_year_before(claimed: Figure, statement: str, held: Figure) -> bool:
    """Whether the figure is said to be of the year before the statement's, and is of another."""
    if claimed.dates or not YEAR_BEFORE.match(statement, claimed.token.end):
        return False
    said = {date[0] for figure in figures(statement) for date in figure.dates} - {None}
    years = {date[0] for date in held.dates} - {None}
    return len(said) == 1 and bool(years) and said.pop() - 1 not in years


def _grades(text: str, ladder: str) -> list[Grade]:
    return [grade for grade in find_grades(None, text) if grade.ladder == ladder]


def _is_negative(figure: Figure, text: str) -> bool:
    """Whether words give the figure its minus sign, as in "down 7%", 7％減 and "a loss of $7"."""
    token = figure.token
    grades = _grades(text, "change" if _is_change(figure, text) else "result")
    gaps = ((max(g.start - token.end, token.start - g.end), g.level) for g in grades)
    _, level = min(gaps, default=(0, 0))
    return figure.value > 0 > level


def _is_change(figure: Figure, text: str) -> bool | None:
    """True of "rose 5" and 5億円の増加, False of "rose to 5" and "was 5", and else None."""
    if is_japanese(text):
        found = _AFTER_FIGURE.match(text, figure.token.end)
        return found and found.lastgroup == "change"
    if figure.is_headed_as_change:
        return True
    moves = _grades(text, "change")
    if CELL_JOINER in text and figure.dates and not moves and not CHANGE.search(text):
        return False  # a dated cell of a row that names no change
    start = figure.token.start - hedge(figure, text)[1].index(figure.token.text)
    if any(t.form in LEVEL_OR_CHANGE for t in tokenize(text[start : figure.token.start])):
        return False  # as in "fell below $5"
    before = [token for token in tokenize(text) if token.end <= start][-1:]
    if before and before[0].form in ("a", "an"):  # as in "a $5 million or 4% increase"
        after = (t for t in tokenize(text) if t.start > figure.token.start and t.kind == "content")
        return (
            any(grade.start == word.start for word in islice(after, 1) for grade in moves) or None
        )
    if not any(grade.end <= start for grade in moves):
        return False if before and before[0].role == "auxiliary" and not moves else None
    return any(g.end == before[0].end for g in moves) or LEVEL_OR_CHANGE.get(before[0].form)
