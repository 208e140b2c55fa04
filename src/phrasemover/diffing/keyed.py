"""Pairing by keys, with no model: identical sentences, table rows and page furniture."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from itertools import compress
from typing import Any

import numpy as np

from phrasemover.diffing.order import Pair, crossings, in_sequence, twins
from phrasemover.diffing.periods import lengths_in, periods_of, stated_period, without_periods
from phrasemover.diffing.version import Version, letters, single, wording

Key = Callable[[Version, int], Hashable]
"""The key of a version's sentence, or None if it is not to be paired in this way."""

_LINE_END_HYPHEN = re.compile(r"(?<=[A-Za-z])[-‐]\s*\n\s*(?=[A-Za-z])")
_NOTE_MARK = re.compile(r"[(（](?:注\s?)?[\da-z]?[)）]|※\d*|[*¹²³⁴-⁹]")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|\d年")
_EITHER = "\ue000"
_LIKE_LABEL = 0.7
_LONG_LABEL = 15
"""In words. A shorter label, such as "5.875% Senior Notes", is told from others by its figures."""
_NEARBY = 3
"""How many paired sentences may lie between a row's old and new places, if its key is weak."""


def pair_by_keys(old: Version, new: Version, scopes: Sequence[list[int]]) -> list[Pair]:
    """Pair what can be paired among the sentences in `scopes`, by the surest keys first."""
    pairs: list[Pair] = []
    versions, free = (old, new), [set(scope) for scope in scopes]

    def pair(key: Key, *conditions: Callable[[list[Pair]], Sequence[bool]]) -> None:
        a, b = (
            {place: key(version, place) for place in sorted(places)}
            for version, places in zip((old, new), free, strict=True)
        )
        found = twins(a, b, pairs, (len(old), len(new)))
        for allowed in conditions:
            found = list(compress(found, allowed(found))) if found else []
        pairs.extend(found)
        for side in (0, 1):
            free[side].difference_update(pair[side] for pair in found)

    def nearby(found: list[Pair]) -> list[bool]:
        return list(crossings(np.array(found), in_sequence(pairs)) <= _NEARBY)

    rows = [[place for place, role in enumerate(v.roles) if role == "row"] for v in versions]
    labels = Counter((v, _label_in_section(v, n)) for s, v in enumerate(versions) for n in rows[s])

    def regrouped(found: list[Pair]) -> list[bool]:
        return [_is_one_row(versions, pair, labels) for pair in found]

    def relabelled(found: list[Pair]) -> list[bool]:
        words = ((_words(old, a), _words(new, b)) for a, b in found)
        return [SequenceMatcher(None, *both).ratio() >= _LIKE_LABEL for both in words]

    if (stated_period(old) or math.inf) < (stated_period(new) or 0):
        # Last period's sentence comes back as the comparative, and must not pair with itself.
        keys = {v: [_gist_if_reported(v, place) for place in range(len(v))] for v in versions}
        uses = Counter(keys[old]), Counter(keys[new])
        pair(lambda v, n: keys[v][n] if uses[0][keys[v][n]] == uses[1][keys[v][n]] == 2 else None)
    pair(_for("prose", _wording))
    pair(_for("furniture", _wording))
    pair(_for("row", _label_as_written), nearby)
    pair(_for("row", _label_in_section), nearby, regrouped)
    pair(_wording)
    pair(_for("prose", _gist))
    pair(_for("row", _label_as_written))
    pair(_for("row", _label_in_section), regrouped)
    pair(_for("row", _label), nearby, regrouped)
    pair(_for("row", _long_label), nearby, regrouped)
    pair(_for("row", _figures), nearby)
    pair(_for("furniture", furniture_key))
    anchors = dict(zip(versions, zip((-1, -1), *in_sequence(pairs), strict=True), strict=True))
    pair(_for("row", lambda v, n: bisect_left(anchors[v], n)), relabelled, regrouped)
    return pairs


def _is_one_row(versions: Sequence[Version], pair: Pair, labels: Counter[Any]) -> bool:
    """Whether two rows with like labels can be one, although their groups may differ.

    A total is not a segment's row, nor one segment another. So a figure must be carried over, or
    else one group must be part of the other, and no other row nearby may have the label.
    """
    sides = list(zip(versions, pair, strict=True))
    rows = [row for version, place in sides if (row := version.blocks[place].row)]
    old, new = ({*map(letters, without_periods(row.name).split(" › ")[:-1])} for row in rows)
    figures = [{cell.text for cell in row.values if len(cell.text) > 2} for row in rows]
    if old == new or figures[0] & figures[1]:
        return True
    has_namesake = any(labels[v, _label_in_section(v, place)] > 1 for v, place in sides)
    return not has_namesake and (old <= new or new <= old)


def same_but_for_line_ends(old: Version, new: Version, a: int, b: int) -> bool:
    """Whether two sentences are the same, if a hyphen at a line end may be real or not."""
    texts = [
        old.document.as_broken(old.sentences[a].text),
        new.document.as_broken(new.sentences[b].text),
    ]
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


def _gist(version: Version, place: int) -> Hashable:
    """A sentence's heading and content words, which stay when its figures and periods move."""
    run = single(place)
    words = "".join(t.key for t in version.tokens(run) if t.kind == "content" and t.key.isalpha())
    lengths = frozenset(lengths_in(version.body(run)))
    return (version.titles[place], words.replace("損失", "利益"), lengths) if words else None


def _gist_if_reported(version: Version, place: int) -> Hashable:
    is_dated = version.roles[place] == "prose" and _YEAR.search(version.wordings[place])
    is_reported = is_dated and any(m.is_reported for m in periods_of(version, single(place)))
    return _gist(version, place) if is_reported else None


def furniture_key(version: Version, place: int) -> str:
    """What is the same in every copy of a running head, and from one period to the next."""
    return letters(without_periods(version.body(single(place))))


def _name(version: Version, place: int) -> str:
    """What a row is called. A row of headings is called by all of them."""
    block = version.blocks[place]
    return (block.row.name if block.row and block.row.role != "header" else "") or (
        block.cells[0] if block.row and block.row.values else block.text
    )


def _label(version: Version, place: int) -> str:
    """A row's name without its groups and note marks, and with only the kind of a date."""
    name = _name(version, place).rpartition(" › ")[2]
    return wording(_NOTE_MARK.sub("", without_periods(name))).casefold()


def _words(version: Version, place: int) -> list[str]:
    return re.findall(r"[a-z0-9]+|\w", _label(version, place))


def _long_label(version: Version, place: int) -> str | None:
    """The letters of a label that has figures of its own to report, such as a count of shares."""
    return letters(_label(version, place)) if len(_words(version, place)) > _LONG_LABEL else None


def _label_as_written(version: Version, place: int) -> Hashable:
    return version.titles[place], wording(_name(version, place))


def _label_in_section(version: Version, place: int) -> Hashable:
    return version.titles[place], _label(version, place)


def _figures(version: Version, place: int) -> Hashable:
    """The cells after the label, by which a row is known when its label was edited."""
    return tuple(map(wording, version.blocks[place].cells[1:])) or None
