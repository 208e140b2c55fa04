"""Whether a matched sentence was reworded or changed, and how far its meaning moved."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from phrasemover.results.alignment import Alignment
from phrasemover.results.changes import by_word
from phrasemover.results.diff import Kind
from phrasemover.results.units import AlignedText
from phrasemover.text.facts import Fact, Reason, Statement, conflicts

REWORDED = 0.3
"""The most relative distance between two wordings of one meaning."""

_LEAST_DISTANCE = 0.001
_NEW_CONTENT_WORDS = 2
_COORDINATORS = {"and", "or", "と", "や", "及び", "および", "又は", "または"}
# The share of the way to 1 that each reason takes the distance.
_GRAVITY = {
    "direction": 0.55,
    "negation": 0.55,
    "number": 0.5,
    "order": 0.4,
    "degree": 0.25,
    "date": 0.25,
    "name": 0.2,
    "unknown word": 0.2,
    "topic": 0.2,
    "content": 0.2,
}


def find_reasons(
    old: Statement, new: Statement, alignment: Alignment, unrelated: float
) -> tuple[Reason, ...]:
    """Every fact that differs, or else the gravest of the other differences."""
    return tuple(conflicts(old, new) or islice(_other_reasons(old, new, alignment, unrelated), 1))


def classify(reasons: Sequence[Reason], relative: float, word_overlap: float) -> tuple[Kind, float]:
    # The fewer words two sentences share, the less it says that their facts differ.
    weight = min(1.0, max(0.1, 2.0 * word_overlap - 0.4))
    left = math.prod(1.0 - weight * _GRAVITY[reason.kind] for reason in reasons)
    distance = max(1.0 - (1.0 - relative) * left, _LEAST_DISTANCE)
    return "changed" if reasons or relative > REWORDED else "reworded", distance


def unmatched_distance(nearest: float, has_words: bool) -> float:
    """An added or removed sentence counts for more if nothing in the other document is like it."""
    return 0.3 + 0.25 * nearest if has_words else _LEAST_DISTANCE


def _other_reasons(
    old: Statement, new: Statement, alignment: Alignment, unrelated: float
) -> Iterator[Reason]:
    """The gravest first."""
    lost, gained = _only_in(old, new), _only_in(new, old)
    names = _names(old, lost), _names(new, gained)
    unknown = _unknown(old, lost, alignment, "source"), _unknown(new, gained, alignment, "target")
    fewer, more = sorted(map(len, (lost, gained)))
    replaced = (
        _unrelated(old, lost, alignment.source, alignment.target, unrelated),
        _unrelated(new, gained, alignment.target, alignment.source, unrelated),
    )
    found = {
        "order": _exchanged(old, new),
        "name": names if all(names) else ([], []),
        "unknown word": unknown,
        "topic": replaced if all(replaced) else ([], []),
        "content": (lost, gained) if more >= 2 * fewer + _NEW_CONTENT_WORDS else ([], []),
    }
    for kind, (a, b) in found.items():
        if a or b:
            yield Reason(kind, _quote(old, a), _quote(new, b))


def _only_in(own: Statement, other: Statement) -> list[int]:
    return [
        place
        for place, word in enumerate(own.words)
        if not word.function and word.key not in other.keys
    ]


def _names(statement: Statement, places: list[int]) -> list[int]:
    words = ((place, statement.words[place].parsed) for place in places)
    return [at for at, w in words if w.tag[1:2] == ("固有名詞",) or (at and w.form[0].isupper())]


def _unrelated(
    own: Statement, places: list[int], side: AlignedText, other: AlignedText, past: float
) -> list[int]:
    """Words with nothing like them in the other sentence. A long sentence would hide them."""
    if not places or not side.units:
        return []
    nearest = 1.0 - (side.directions @ other.directions.T).max(axis=1)
    costs = by_word([own.words[place] for place in places], side, nearest, np.zeros(len(places)))
    return [place for place, cost in zip(places, costs, strict=True) if cost > past]


def _unknown(own: Statement, places: list[int], alignment: Alignment, side: str) -> list[int]:
    """Words that differ and have no vector, so that the distance cannot vouch for them."""
    stated = {place for fact in own.of("number") for place in range(fact.first, fact.stop)}
    spans = [(word.start, word.end) for word in alignment.skipped if word.side == side]
    return [
        place
        for place in places
        if place not in stated
        and (
            not alignment.source.units
            or any(a < own.words[place].end and own.words[place].start < b for a, b in spans)
        )
    ]


def _exchanged(old: Statement, new: Statement) -> tuple[list[int], list[int]]:
    """Two runs of words that took each other's places: "the bank sued the fund"."""
    a, b = ([word.key for word in statement.words] for statement in (old, new))
    if a == b or sorted(a) != sorted(b):
        return [], []
    differing = [place for place, (x, y) in enumerate(zip(a, b, strict=True)) if x != y]
    first, stop = differing[0], differing[-1] + 1
    for head in range(1, min(5, stop - first - 1)):
        for tail in range(1, min(5, stop - first - head)):
            middle = a[first + head : stop - tail]
            if b[first:stop] != a[stop - tail : stop] + middle + a[first : first + head]:
                continue
            if _COORDINATORS.intersection(t.form for t in old.words[first + head : stop - tail]):
                return [], []
            return (
                [*range(first, first + head), *range(stop - tail, stop)],
                [*range(first, first + tail), *range(stop - head, stop)],
            )
    return [], []


def _quote(statement: Statement, places: Sequence[int]) -> tuple[str, ...]:
    return statement.quote([Fact(place, place + 1, "word", None) for place in places])
