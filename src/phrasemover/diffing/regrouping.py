"""Sentences that were split, or merged. They are known by their words."""

from collections.abc import Iterator, Sequence

from phrasemover.diffing.bags import Bag, overlap, pooled, shared
from phrasemover.diffing.order import Pair
from phrasemover.diffing.version import Partners

_MOST_PARTS = 5
_LEAST_OVERLAP = 0.6
"""The least overlap of a whole sentence with all its parts together."""
_LEAST_SHARE = 0.35
"""The least share of each part's words that are in the whole sentence, and in no other part."""


def regroupings(
    old: dict[int, Bag], new: dict[int, Bag], pairs: Sequence[Pair], overlaps: Sequence[float]
) -> list[Partners]:
    """Find splits and merges, given the bags by place and the `overlaps` of the likely `pairs`."""
    best_old: dict[int, float] = {}
    best_new: dict[int, float] = {}
    for (a, b), common in zip(pairs, overlaps, strict=True):
        best_old[a] = max(common, best_old.get(a, 0.0))
        best_new[b] = max(common, best_new.get(b, 0.0))
    offers: dict[Partners, float] = {}
    for (a, b), common in zip(pairs, overlaps, strict=True):
        if common < _LEAST_OVERLAP / 2:
            continue
        for run, score in _runs(old[a], best_old[a], new, best_new, b):
            offers[Partners(range(a, a + 1), run)] = score
        for run, score in _runs(new[b], best_new[b], old, best_old, a):
            offers[Partners(run, range(b, b + 1))] = score
    matches = []
    old_taken: set[int] = set()
    new_taken: set[int] = set()
    for match in sorted(offers, key=lambda match: -offers[match]):
        if old_taken.isdisjoint(match.old) and new_taken.isdisjoint(match.new):
            old_taken.update(match.old)
            new_taken.update(match.new)
            matches.append(match)
    return matches


def _runs(
    whole: Bag, to_beat: float, bags: dict[int, Bag], best: dict[int, float], seed: int
) -> Iterator[tuple[range, float]]:
    """Runs of sentences around `seed` that together match `whole` better than any one does."""
    first, stop = seed, seed + 1

    def fits(place: int) -> bool:
        bag = bags.get(place)
        return bool(bag and shared(bag, whole) >= _LEAST_SHARE * sum(bag.values()))

    while seed - first + 1 < _MOST_PARTS and fits(first - 1):
        first -= 1
    while stop - seed < _MOST_PARTS and fits(stop):
        stop += 1
    for start in range(first, seed + 1):
        for end in range(max(seed + 1, start + 2), min(stop, start + _MOST_PARTS) + 1):
            run = range(start, end)
            score = overlap(whole, pooled(bags[place] for place in run))
            rival = max(to_beat, *(best.get(place, 0.0) for place in run))
            if score >= _LEAST_OVERLAP and score > rival and _all_needed(whole, bags, run):
                yield run, score


def _all_needed(whole: Bag, bags: dict[int, Bag], run: range) -> bool:
    together = shared(whole, pooled(bags[place] for place in run))
    for part in run:
        without = shared(whole, pooled(bags[place] for place in run if place != part))
        if together - without < _LEAST_SHARE * sum(bags[part].values()):
            return False
    return True
