"""Pairing by keys, with no model: identical sentences, table rows and page furniture."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

import numpy as np

from phrasemover.diffing.order import Pair, crossings, in_sequence, twins
from phrasemover.diffing.version import Version, letters, single, wording

Key = Callable[[Version, int], Hashable]
"""The key of a version's sentence, or None if it is not to be paired in this way."""

_LINE_END_HYPHEN = re.compile(r"(?<=[A-Za-z])[-‐]\s*\n\s*(?=[A-Za-z])")
_EITHER = "\ue000"
_LIKE_LABEL = 0.7
_NEARBY = 3
"""How many paired sentences may lie between a row's old and new places, if its key is weak."""


def pair_by_keys(old: Version, new: Version, scopes: Sequence[list[int]]) -> list[Pair]:
    """Pair what can be paired among the sentences in `scopes`, by the surest keys first."""
    pairs: list[Pair] = []
    free = [set(scope) for scope in scopes]

    def pair(key: Key, allowed: Callable[[list[Pair]], Sequence[bool]] | None = None) -> None:
        a, b = (
            {at: key(v, at) for at in sorted(own)} for v, own in zip((old, new), free, strict=True)
        )
        found = twins(a, b, pairs, (len(old), len(new)))
        if allowed and found:
            found = [pair for pair, fits in zip(found, allowed(found), strict=True) if fits]
        pairs.extend(found)
        for side in (0, 1):
            free[side].difference_update(pair[side] for pair in found)

    def nearby(found: list[Pair]) -> list[bool]:
        return list(crossings(np.array(found), in_sequence(pairs)) <= _NEARBY)

    pair(_for("prose", _wording))
    pair(_for("furniture", _wording))
    pair(_for("row", _label_as_written), nearby)
    pair(_for("row", _label_in_section), nearby)
    pair(_wording)
    pair(_unhyphenated, lambda found: [same_but_for_line_ends(old, new, *pair) for pair in found])
    pair(_for("row", _label_in_section))
    pair(_for("row", _label), nearby)
    pair(_for("row", _figures), nearby)
    pair(_for("furniture", _letters))
    rows = [
        [at for at in sorted(free[s]) if v.roles[at] == "row"] for s, v in enumerate((old, new))
    ]
    return pairs + _relabelled(old, new, rows, in_sequence(pairs))


def _relabelled(
    old: Version, new: Version, rows: list[list[int]], anchors: list[Pair]
) -> list[Pair]:
    """Pair the rows that stand between the same neighbours and have most of a label in common."""
    gaps: dict[int, tuple[list[int], list[int]]] = {}
    for side in (0, 1):
        places = [anchor[side] for anchor in anchors]
        for row in rows[side]:
            gaps.setdefault(bisect_left(places, row), ([], []))[side].append(row)
    pairs = []
    for olds, news in gaps.values():
        start = 0
        for a in olds:
            for at, b in enumerate(news[start : start + _NEARBY], start):
                if SequenceMatcher(None, _label(old, a), _label(new, b)).ratio() >= _LIKE_LABEL:
                    pairs.append((a, b))
                    start = at + 1
                    break
    return pairs


def same_but_for_line_ends(old: Version, new: Version, a: int, b: int) -> bool:
    """Whether two sentences are the same, if a hyphen at a line end may be real or not."""
    texts = [v.document.as_broken(v.sentences[at].text) for v, at in ((old, a), (new, b))]
    if not any(map(_LINE_END_HYPHEN.search, texts)):
        return False
    # Each character with the hyphen before it: none, a real one, or one that may be either.
    marked = (wording(_LINE_END_HYPHEN.sub(_EITHER, text)) for text in texts)
    x, y = (re.findall(f"([-{_EITHER}]*)([^-{_EITHER}])", text) for text in marked)
    return len(x) == len(y) and all(
        c == d and (p == q or _EITHER in (p, q)) for (p, c), (q, d) in zip(x, y, strict=True)
    )


def _for(role: str, key: Key) -> Key:
    return lambda version, place: key(version, place) if version.roles[place] == role else None


def _wording(version: Version, place: int) -> str:
    return version.wordings[place]


def _unhyphenated(version: Version, place: int) -> str:
    return version.wordings[place].replace("-", "")


def _letters(version: Version, place: int) -> str:
    return letters(version.wordings[place])


def _label(version: Version, place: int) -> tuple[str, ...]:
    """The words of a row's first cell, without note marks, and with only the kind of a date."""
    end = len(" ".join(version.blocks[place].cells[0].split()))
    tokens = (token for token in version.tokens(single(place)) if token.start < end)
    return tuple(
        t.value if t.kind in ("identifier", "number") else t.slot
        for t in tokens
        if t.kind != "reference"
    )


def _label_as_written(version: Version, place: int) -> Hashable:
    return version.titles[place], wording(version.blocks[place].cells[0])


def _label_in_section(version: Version, place: int) -> Hashable:
    return version.titles[place], _label(version, place)


def _figures(version: Version, place: int) -> Hashable:
    """The cells after the label, by which a row is known when its label was edited."""
    return tuple(map(wording, version.blocks[place].cells[1:])) or None
