"""How exactly a figure is meant: its unit, its rounding, and the bounds or the range around it."""

import re
from decimal import Decimal
from itertools import pairwise

from phrasemover.checking.figures import Figure, figures
from phrasemover.lexicon.wordings import find_grades
from phrasemover.text.figure_words import RANGE
from phrasemover.text.language import is_japanese
from phrasemover.text.references import HEDGES

_ROUNDING = 0.05
"""The most that rounding may move a figure: 1.4 billion is not "1 billion", unless "about" it."""
_HEDGES = {
    side: (re.compile(rf"(?i)(?<![a-z])(?:{before})\s?$"), re.compile(f"[株人件]?(?:{after})"))
    for side, (before, after) in HEDGES.items()
}


def same_unit(claimed: Figure, held: Figure) -> bool:
    """A table's cell may leave out any unit, and a sentence any but per cent."""
    units = {claimed.unit, held.unit}
    return len(units) == 1 or ("" in units and ("%" not in units or (held.firm and not held.unit)))


def hedge(claimed: Figure, statement: str) -> tuple[int | None, str]:
    """The side on which words such as "more than" put the true value, and the figure with them."""
    token = claimed.token
    for grade in find_grades(None, statement):
        gap = statement[min(grade.end, token.end) : max(grade.start, token.start)]
        is_beside = gap.strip() in ("", "を") and (
            grade.start < token.start or is_japanese(statement)
        )
        if grade.ladder in ("comparison", "bound") and grade.level and is_beside:
            start, end = min(grade.start, token.start), max(grade.end, token.end)
            return (1 if grade.level > 0 else -1), statement[start:end]
    before, after = statement[: token.start], statement[token.end :]
    for side, (opening, closing) in _HEDGES.items():
        first, last = opening.search(before), closing.match(after)
        if first or last:
            return side, (first[0] if first else "") + token.text + (last[0] if last else "")
    return None, token.text


def rounds_to(value: float, claimed: Figure, statement: str) -> bool:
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


def leaves_room(held: Figure, passage: str, claimed: Figure) -> bool:
    """Whether the passage's figure is a bound that allows the claimed one: "over 500" and 700."""
    side = hedge(held, passage)[0] or 0
    return same_unit(claimed, held) and side * (claimed.value - held.value) > 0


def is_one_end_of_range(claimed: Figure, statement: str, held: Figure, passage: str) -> bool:
    """Whether the statement gives as its only figure, and as no bound, what ends a range."""
    is_bound = any(grade.ladder == "bound" for grade in find_grades(None, statement))
    if is_bound or hedge(claimed, statement)[0] or len(figures(statement)) > 1:
        return False
    ends = (both for both in pairwise(f.token for f in figures(passage)) if held.token in both)
    return any(
        RANGE.search(f"{passage[: a.start]}#{passage[a.end : b.start]}#{passage[b.end :]}")
        for a, b in ends
    )
