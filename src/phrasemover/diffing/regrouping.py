"""Sentences that were split, or merged. They are known by their words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from phrasemover.diffing.bags import Bag, overlap, pooled, shared
from phrasemover.diffing.order import Pair
from phrasemover.diffing.version import Partners, single

_MOST_PARTS = 5
_LEAST_OVERLAP = 0.6
"""The least overlap of a whole sentence with all its parts together."""
_LEAST_SHARE = 0.35
"""The least share of each part's words that are in the whole sentence, and in no other part."""


def regroupings(
    old: dict[int, Bag], new: dict[int, Bag], pairs: Sequence[Pair], overlaps: Sequence[float]
) -> list[Partners]:
    """Find splits and merges, given the bags by place and the `overlaps` of the likely `pairs`."""
    best: tuple[dict[int, float], dict[int, float]] = {}, {}
    seeds: dict[tuple[int, int], list[int]] = defaultdict(list)
    for pair, common in zip(pairs, overlaps, strict=True):
        for side, place in enumerate(pair):
            best[side][place] = max(common, best[side].get(place, 0.0))
            if common >= _LEAST_OVERLAP / 2:
                seeds[side, place].append(pair[1 - side])
    offers: dict[Partners, float] = {}
    for (side, place), likely in seeds.items():
        whole, others = (new[place], old) if side else (old[place], new)
        for run, score in _runs(whole, best[side][place], others, best[1 - side], likely):
            offers[Partners(run, single(place)) if side else Partners(single(place), run)] = score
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
    whole: Bag, to_beat: float, bags: dict[int, Bag], best: dict[int, float], seeds: list[int]
) -> Iterator[tuple[range, float]]:
    """Runs of sentences around the `seeds` that together match `whole` better than any one does."""
    near = {n for seed in seeds for n in range(seed - _MOST_PARTS + 1, seed + 1)}
    common = cache(lambda place: shared(bags[place], whole))
    size = cache(lambda place: sum(bags[place].values()))
    total = sum(whole.values())
    for start in sorted(near):
        for stop in range(start + 1, start + _MOST_PARTS + 1):
            run = range(start, stop)
            if not bags.get(run[-1]) or common(run[-1]) < _LEAST_SHARE * size(run[-1]):
                break
            rival = max(_LEAST_OVERLAP, to_beat, *(best.get(place, 0.0) for place in run))
            bound = 2 * min(total, sum(map(common, run))) / (total + sum(map(size, run)))
            if len(run) > 1 and bound > rival:
                score = overlap(whole, pooled(bags[place] for place in run))
                if score > rival and _all_needed(whole, bags, run):
                    yield run, score


def _all_needed(whole: Bag, bags: dict[int, Bag], run: range) -> bool:
    together = shared(whole, pooled(bags[place] for place in run))
    for part in run:
        without = shared(whole, pooled(bags[place] for place in run if place != part))
        if together - without < _LEAST_SHARE * sum(bags[part].values()):
            return False
    return True
