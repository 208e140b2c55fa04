"""Sentences with the same wording, and which matches keep the documents' order."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

Pair = tuple[int, int]


def in_sequence(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs that rise on both sides. The others were moved."""
    ordered = sorted(pairs)
    tails: list[int] = []  # tails[k] ends the best rising run of k + 1 pairs
    before = []
    for place, (_, new) in enumerate(ordered):
        length = bisect_left(tails, new, key=lambda tail: ordered[tail][1])
        before.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [place]
    run, place = [], tails[-1] if tails else -1
    while place >= 0:
        run.append(ordered[place])
        place = before[place]
    return run[::-1]


def twins(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Equal wordings, paired. Of repeated ones, those whose surroundings agree are chosen."""
    places: dict[str, tuple[list[int], list[int]]] = {}
    for side, wordings in enumerate((old, new)):
        for place, text in enumerate(wordings):
            places.setdefault(text, ([], []))[side].append(place)
    pairs = [
        pair for a, b in places.values() if len(a) == len(b) for pair in zip(a, b, strict=True)
    ]
    anchors = np.array([(-1, -1), *in_sequence(pairs), (len(old), len(new))]).T
    in_new = np.interp(np.arange(len(old)), anchors[0], anchors[1]).tolist()
    in_old = np.interp(np.arange(len(new)), anchors[1], anchors[0]).tolist()
    for a, b in places.values():
        if len(a) < len(b):
            pairs += zip(a, _nearest([in_new[place] for place in a], b), strict=True)
        elif len(b) < len(a):
            pairs += zip(_nearest([in_old[place] for place in b], a), b, strict=True)
    return pairs


def _nearest(expected: list[float], offered: list[int]) -> list[int]:
    """A place on offer for each expected one, in order, always leaving enough for the rest."""
    chosen, first = [], 0
    for done, place in enumerate(expected):
        last = len(offered) - len(expected) + done
        at = bisect_left(offered, place, first, last)
        if at > first and place - offered[at - 1] <= offered[at] - place:
            at -= 1
        chosen.append(offered[at])
        first = at + 1
    return chosen
