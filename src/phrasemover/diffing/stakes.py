"""What a change is about: the sort of its measure, and of the section that it stands in."""

import re
from collections.abc import Sequence
from functools import lru_cache

from phrasemover.diffing import vocabulary
from phrasemover.diffing.figures import find_figures
from phrasemover.results.diff import Change, Movement
from phrasemover.text.characters import width
from phrasemover.text.language import is_japanese
from phrasemover.text.quantity_words import CURRENCIES
from phrasemover.text.tokens import Token

_MONEY = frozenset(CURRENCIES.values())
_BRACKETS = re.compile(r"\s?\([^()]*\)")
_LONGEST_MEASURE = 60
"""In columns of a terminal. A longer label names some adjustment to a measure."""


def section_sort(change: Change) -> str:
    """A key of `weights.SECTIONS`, from the innermost heading that has a sort.

    A risk factor is one whatever its title is about.
    """
    sorts = list(filter(None, map(_heading_sort, change.section)))
    path = "\n".join(change.section)
    is_risk = vocabulary.RISK_SECTION.search(path) and not vocabulary.RISK_PROCESS.search(path)
    return "risks" if is_risk else sorts[-1] if sorts else "main"


@lru_cache(maxsize=1_024)
def _heading_sort(heading: str) -> str | None:
    sorts = (sort for sort, words in vocabulary.SECTIONS.items() if words.search(heading))
    return next(sorts, None)


def measure_sort(measure: str, change: Change) -> str:
    """A key of `weights.MEASURES`. The groups above a row may name its measure."""
    names = [_BRACKETS.sub("", name) for name in measure.split(" › ")]
    label = names[-1].rpartition("、")[0] or names[-1]
    is_short = not change.figures or width(label) <= _LONGEST_MEASURE
    names = [name.partition("、")[0] for name in names]  # EDINET names the statement after a comma
    is_headline = any(map(vocabulary.HEADLINE_MEASURE.search, names))
    is_deferred = measure.lower() == "revenue" and "deferred revenue" in (change.new or "")
    if is_short and is_headline and not (is_deferred or vocabulary.LESSER_MEASURE.search(measure)):
        is_forecast = not change.figures and vocabulary.GUIDANCE.search(change.new or "")
        is_note = section_sort(change) not in ("main", "risks", "events")
        return "headline" if not is_forecast else "other" if is_note else "guidance"
    return "obligation" if is_short and vocabulary.OBLIGATION_MEASURE.search(names[-1]) else "other"


@lru_cache(maxsize=1_024)
def subject_of(text: str) -> str:
    """What a sentence measures, if anything: what rose or fell, or else its first figure."""
    turn = vocabulary.TURN.search(text)
    figure = next(find_figures(text), None)
    if turn and not is_japanese(text) and not (figure and figure.token.start < turn.start()):
        return vocabulary.AFTER_SUBJECT.split(text[: turn.start()])[0].strip()
    return figure.measure if figure else re.split("[はがも]", text)[0] if turn else ""


def sums_in(tokens: Sequence[Token]) -> list[float]:
    amounts = (t.quantity.value for t in tokens if t.quantity and t.quantity.unit in _MONEY)
    return [abs(amount) for amount in amounts if isinstance(amount, float)]


def is_sum(movement: Movement) -> bool:
    """A table seldom gives each cell its currency, so any large value there is taken as money."""
    is_large = abs(movement.new_value or movement.old_value or 0) >= 1e6
    return movement.unit in _MONEY or bool(movement.row and is_large)
