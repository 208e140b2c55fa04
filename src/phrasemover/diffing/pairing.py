"""Pairing the sentences of the prose that have no identical partner."""

from collections.abc import Sequence

import numpy as np

from phrasemover.diffing.bags import make_bags, overlap, pooled
from phrasemover.diffing.candidates import shortlist
from phrasemover.diffing.matching import best_pairs, detours, pair_costs
from phrasemover.diffing.order import Pair, in_sequence
from phrasemover.diffing.regrouping import regroupings
from phrasemover.diffing.ruler import Ruler
from phrasemover.diffing.version import Partners, Version, single
from phrasemover.text.language import is_japanese

_HEADING_WITH_SENTENCE = 0.15
"""The extra cost of pairing a heading with a sentence."""
_OTHER_SECTION = 0.12
"""The extra cost of pairing across two sections, if both documents have both."""
_TRANSLATION = 0.25
"""The relative distance that a change of language adds by itself."""


class Pairing:
    """The matches among some sentences of two versions, given by their `places`."""

    def __init__(
        self,
        versions: Sequence[Version],
        places: Sequence[list[int]],
        ruler: Ruler,
        known: list[Pair],
    ) -> None:
        self._versions, self._ruler = versions, ruler
        self._bags = make_bags(versions, places)
        self._lines = [
            {place: version.statement(single(place)).text for place in own}
            for version, own in zip(versions, places, strict=True)
        ]
        pairs = self._shortlist()
        overlaps = [self.overlap(Partners.between(*pair)) for pair in pairs]
        olds, news = ([self._lines[side][pair[side]] for pair in pairs] for side in (0, 1))
        relative = list(map(ruler.relative, ruler.distances(olds, news).tolist(), overlaps))
        self.regrouped = regroupings(self._bags[0], self._bags[1], pairs, overlaps)
        """The splits and merges."""
        self.singles = self._match(pairs, np.array(relative), np.array(overlaps), known)
        self.nearest: list[dict[int, float]] = [{}, {}]
        """For each side and place, the relative distance to the closest sentence of the other."""
        for pair, value in zip(pairs, relative, strict=True):
            for nearest, place in zip(self.nearest, pair, strict=True):
                nearest[place] = min(value, nearest.get(place, 1.0))

    def overlap(self, match: Partners) -> float:
        """The share of their words that the two sides of a match have in common."""
        old, new = (
            pooled(bags[place] for place in run)
            for bags, run in zip(self._bags, match, strict=True)
        )
        return overlap(old, new)

    def _shortlist(self) -> list[Pair]:
        olds, news = map(list, self._lines)
        if not olds or not news:
            return []
        old_means, new_means = (self._ruler.centroids(list(own.values())) for own in self._lines)
        old_bags, new_bags = (list(bags.values()) for bags in self._bags)
        found = shortlist(old_means, old_bags, new_means, new_bags)
        return [(olds[row], news[column]) for row, column in found.tolist()]

    def _match(
        self, pairs: list[Pair], relative: np.ndarray, overlaps: np.ndarray, known: list[Pair]
    ) -> list[Partners]:
        if not pairs:
            return []
        old, new = self._versions
        lasting = set(old.titles) & set(new.titles)
        costs = pair_costs(relative, overlaps)
        for at, (a, b) in enumerate(pairs):
            if is_japanese(self._lines[0][a]) != is_japanese(self._lines[1][b]):
                costs[at] = min(costs[at], relative[at] - _TRANSLATION * (1.0 - relative[at]))
            if (old.blocks[a].kind == "heading") != (new.blocks[b].kind == "heading"):
                costs[at] += _HEADING_WITH_SENTENCE
            if old.titles[a] != new.titles[b] and {old.titles[a], new.titles[b]} <= lasting:
                costs[at] += _OTHER_SECTION
        places = np.array(pairs)
        costs += detours(places, in_sequence(known), (len(old), len(new)))
        for side in (0, 1):
            taken = [place for match in self.regrouped for place in match[side]]
            costs[np.isin(places[:, side], taken)] = np.inf
        return [Partners.between(*pair) for pair in best_pairs(places, costs)]
