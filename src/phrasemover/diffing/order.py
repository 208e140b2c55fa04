"""Which pairs of sentences keep the documents' order, and pairing equal keys so that most do."""

from bisect import bisect_left
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from phrasemover.transport.clouds import Integers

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


def crossings(pairs: Integers, anchors: Sequence[Pair]) -> Integers:
    """For each pair, how many of the anchors it crosses. The anchors rise on both sides."""
    old, new = np.array([(-1, -1), *anchors]).T
    return np.abs(np.searchsorted(old, pairs[:, 0]) - np.searchsorted(new, pairs[:, 1]))


def twins(
    old: Mapping[int, Hashable], new: Mapping[int, Hashable], known: Sequence[Pair], sizes: Pair
) -> list[Pair]:
    """Pair the places that have equal keys, other than None.

    If a key occurs more often on one side, its places are chosen to fit in with the other pairs
    and the `known` ones. `sizes` are the numbers of sentences in the two documents.
    """
    places: dict[Hashable, tuple[list[int], list[int]]] = {}
    for side, keys in enumerate((old, new)):
        for place, key in keys.items():
            if key is not None:
                places.setdefault(key, ([], []))[side].append(place)
    pairs = [
        pair for a, b in places.values() if len(a) == len(b) for pair in zip(a, b, strict=True)
    ]
    anchors = np.array([(-1, -1), *in_sequence([*known, *pairs]), sizes]).T
    in_new = np.interp(np.arange(sizes[0]), anchors[0], anchors[1]).tolist()
    in_old = np.interp(np.arange(sizes[1]), anchors[1], anchors[0]).tolist()
    for a, b in places.values():
        if len(a) < len(b):
            pairs += zip(a, _nearest([in_new[place] for place in a], b), strict=True)
        elif len(b) < len(a):
            pairs += zip(_nearest([in_old[place] for place in b], a), b, strict=True)
    return pairs


def _nearest(expected: list[float], offered: list[int]) -> list[int]:
    """Choose, in order, the offered place nearest to each expected one, without running out."""
    chosen, first = [], 0
    for done, place in enumerate(expected):
        last = len(offered) - len(expected) + done
        best = bisect_left(offered, place, first, last)
        if best > first and place - offered[best - 1] <= offered[best] - place:
            best -= 1
        chosen.append(offered[best])
        first = best + 1
    return chosen
