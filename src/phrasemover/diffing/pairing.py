"""Pairing the sentences of the prose that have no identical partner."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from phrasemover.diffing.bags import make_bags, overlap
from phrasemover.diffing.candidates import shortlist
from phrasemover.diffing.matching import best_pairs, detours, pair_costs
from phrasemover.diffing.order import Pair, in_sequence
from phrasemover.diffing.periods import periods_of
from phrasemover.diffing.regrouping import regroupings
from phrasemover.diffing.ruler import Ruler
from phrasemover.diffing.version import Partners, Version, single
from phrasemover.text.language import is_japanese

# The extra costs of a pair, where leaving both sentences alone costs `matching.UNMATCHED`.
_HEADING_WITH_SENTENCE = 0.15
_OTHER_SECTION = 0.12  # across two sections, if both documents have both
_OTHER_PARAGRAPH = 0.15  # across two paragraphs that are each plainly paired with another
_OTHER_PERIOD = 0.15  # a sentence on a quarter with one on the year to date
_IN_AN_UPDATE = 0.15  # any pair in an update, where most old sentences have no successor
_PLAIN = 0.25
"""The cost under which a pair is beyond doubt."""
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
        is_update: bool = False,
    ) -> None:
        self._versions, self._ruler, self._is_update = versions, ruler, is_update
        self._bags = make_bags(versions, places)
        self._lines = [
            {place: version.body(single(place)) for place in chosen}
            for version, chosen in zip(versions, places, strict=True)
        ]
        pairs = self._shortlist()
        overlaps = [overlap(self._bags[0][a], self._bags[1][b]) for a, b in pairs]
        olds, news = ([self._lines[side][pair[side]] for pair in pairs] for side in (0, 1))
        relative = list(map(ruler.relative, ruler.distances(olds, news).tolist(), overlaps))
        self.regrouped = regroupings(self._bags[0], self._bags[1], pairs, overlaps)
        """The splits and merges."""
        self.singles = self._match(pairs, np.array(relative), np.array(overlaps), known)
        self.nearest: dict[tuple[int, int], float] = {}
        """By side and place, the relative distance to the closest sentence of the other."""
        for pair, value in zip(pairs, relative, strict=True):
            for key in enumerate(pair):
                self.nearest[key] = min(value, self.nearest.get(key, 1.0))

    def _shortlist(self) -> list[Pair]:
        olds, news = map(list, self._lines)
        old_means, new_means = (self._ruler.centroids([*lines.values()]) for lines in self._lines)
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
        lengths = [
            {place: _lengths(version, place) for place in lines}
            for version, lines in zip(self._versions, self._lines, strict=True)
        ]
        for n, (a, b) in enumerate(pairs):
            if is_japanese(self._lines[0][a]) != is_japanese(self._lines[1][b]):
                costs[n] = min(costs[n], relative[n] - _TRANSLATION * (1.0 - relative[n]))
            if (old.blocks[a].kind == "heading") != (new.blocks[b].kind == "heading"):
                costs[n] += _HEADING_WITH_SENTENCE
            if old.titles[a] != new.titles[b] and {old.titles[a], new.titles[b]} <= lasting:
                costs[n] += _OTHER_SECTION
            if lengths[0][a] and lengths[1][b] and not lengths[0][a] & lengths[1][b]:
                costs[n] += _OTHER_PERIOD
        places = np.array(pairs)
        if self._is_update:  # an update has an order of its own
            costs += _IN_AN_UPDATE
        else:
            costs += detours(places, in_sequence(known), (len(old), len(new)))
        for side in (0, 1):
            taken = [place for match in self.regrouped for place in match[side]]
            costs[np.isin(places[:, side], taken)] = np.inf
        plain = [*known, *best_pairs(places[costs < _PLAIN], costs[costs < _PLAIN])]
        costs += _OTHER_PARAGRAPH * np.array(_strays(old, new, pairs, plain))
        return [Partners.between(*pair) for pair in best_pairs(places, costs)]


def _lengths(version: Version, place: int) -> set[bool]:
    """False if a sentence speaks of a quarter, True if of the year to date, or both, or neither."""
    named = (m for m in periods_of(version, single(place)) if m.kind in ("quarter", "span"))
    return {m.is_to_date for m in named}


def _strays(old: Version, new: Version, pairs: list[Pair], plain: list[Pair]) -> list[bool]:
    """For each pair, whether the `plain` pairs tie both of its paragraphs to other paragraphs."""
    ties, tied = defaultdict(set), set()
    for a, b in plain:
        ties[old.sentences[a].block].add(new.sentences[b].block)
        tied.add(new.sentences[b].block)
    paragraphs = ((old.sentences[a].block, new.sentences[b].block) for a, b in pairs)
    return [a in ties and b in tied and b not in ties[a] for a, b in paragraphs]
