"""Which way a statement says that something went, and which way a passage shows.

A judge tends to guess a rise where it is given only levels.
"""

from collections.abc import Sequence

import numpy as np

from phrasemover.checking.coverage import Query, directions
from phrasemover.checking.figures import Figure, figures, is_a, nearest_columns, same_period
from phrasemover.checking.holding import holders, is_only_forecast
from phrasemover.checking.movements import Step, movements
from phrasemover.checking.precision import hedge
from phrasemover.checking.rows import CELL_JOINER
from phrasemover.lexicon.wordings import Grade, find_grades
from phrasemover.results.check import Passage
from phrasemover.text.figure_words import THAN
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import tokenize


def trends(query: Query, text: str) -> list[Grade]:
    """The wordings of a text for a rise or a fall, or that put one thing above or below another.

    In "more than 100" the wording only bounds a figure.
    """
    lexicon, starts = query.engine.lexicon, {token.start for token in tokenize(text)}
    bounds = " ".join(hedge(figure, text)[1] for figure in figures(text))
    comparisons = [grade for grade in find_grades(lexicon, text) if grade.ladder == "comparison"]
    comparisons += [Grade(*found.span(), "comparison", 0) for found in THAN.finditer(text)]
    unbounded = [grade for grade in comparisons if text[grade.start : grade.end] not in bounds]
    return [grade for grade in directions(lexicon, text) + unbounded if grade.start in starts]


def signs(query: Query, text: str) -> set[int]:
    """The ways that a text's words and figures say that something went: 1, 0 or -1."""
    levels = [float(grade.level) for grade in trends(query, text) if grade.ladder == "change"]
    steps = told_movements(query, text)
    levels += [new.value - old.value for old, new in steps if max(old.value, new.value) > 0]
    return {int(np.sign(level)) for level in levels}


def is_opposed(query: Query, passage: Passage) -> bool:
    """Whether one has only a rise, a profit or an inflow, and the other only the reverse."""
    if any(token.role == "negation" for token in query.tokens):
        return False  # "did not fall" agrees with "rose"
    said, held = (
        [signs(query, text), *(_poles(query, text, ladder) for ladder in ("result", "flow"))]
        for text in (query.text, passage.text)
    )
    return any(a and b and not a & b for a, b in zip(said, held, strict=True))


def _poles(query: Query, text: str, ladder: str) -> set[int]:
    grades = find_grades(query.engine.lexicon, text)
    poles = {grade.level for grade in grades if grade.ladder == ladder}
    return set() if CELL_JOINER in text else poles  # a row has its sign in its figures


def is_guessed(query: Query, evidence: Sequence[Passage]) -> bool:
    """Whether the statement has a trend, and the evidence only gives levels or a slower pace.

    The English judge can tell which of two amounts is the larger, but the Japanese one cannot.
    """
    said, best = trends(query, query.text), evidence[0].text
    if not said or not (figures(best) or -1 in _poles(query, best, "acceleration")):
        return False
    units = [figure.unit for passage in evidence for figure in figures(passage.text)]
    is_comparable = len(set(units)) < len(units) and not is_japanese(query.text)
    if is_comparable and any(grade.ladder == "comparison" for grade in said):
        return False
    steps = (step for passage in evidence for step in movements(passage.text))
    has_moved = any(not is_only_forecast(later, query.text) for _, later in steps)
    return not has_moved and not any(trends(query, f"{p.lead} {p.text}") for p in evidence)


def told_movements(query: Query, text: str) -> list[Step]:
    """The movements that bear on the statement: those of its periods, or else the latest."""
    steps = movements(text)
    if CELL_JOINER in text:
        chosen = chosen_figures(query, text) if steps else []
        return [step for step in steps if step[1] in chosen]
    dates = tuple(token for token in query.tokens if is_a("date", token))
    named = [(a, b) for a, b in steps if dates and same_period(Figure(b.token, dates), b)]
    return named or [(a, b) for a, b in steps if b not in dict(steps)]


def chosen_figures(query: Query, row: str) -> list[Figure]:
    """A row's figures that hold the statement's, or else are of its periods, or else latest."""
    held = [
        found
        for claimed in figures(query.text)
        for found, placed in holders(claimed, query.text, row)
        if placed and found.label
    ]
    dates = tuple(token for token in query.tokens if is_a("date", token))
    headed = [f for f in figures(row) if f.label and not is_only_forecast(f, query.text)]
    nearest = nearest_columns(headed, query.text)
    named = [f for f in nearest if dates and same_period(Figure(f.token, dates), f)]
    superseded = {before for before, later in movements(row) if later in headed}
    latest = [figure for figure in nearest if figure not in superseded]
    return list(dict.fromkeys(held)) or named or latest or nearest
