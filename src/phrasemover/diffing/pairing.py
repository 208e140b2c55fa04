"""Pairing the sentences of the prose that have no identical partner."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from phrasemover.diffing.bags import make_bags, overlap
from phrasemover.diffing.figures import find_figures
from phrasemover.diffing.matching import best_pairs, detours, pair_costs, shortlist
from phrasemover.diffing.order import Pair, in_sequence
from phrasemover.diffing.periods import lengths_in
from phrasemover.diffing.regrouping import regroupings
from phrasemover.diffing.ruler import Ruler
from phrasemover.diffing.stakes import subject_of
from phrasemover.diffing.version import Partners, Version, single
from phrasemover.diffing.vocabulary import HEADLINE_WORD, OTHER_BASIS, TURN
from phrasemover.text.language import is_japanese
from phrasemover.transport.clouds import Vectors

# The extra costs of a pair, where leaving both sentences alone costs `matching.UNMATCHED`.
_HEADING_WITH_SENTENCE = 0.15
_OTHER_SECTION = 0.12  # across two sections, if both documents have both
_OTHER_PARAGRAPH = 0.15  # across two paragraphs that are each plainly paired with another
_OTHER_PERIOD = 0.15  # a sentence on a quarter with one on the year to date
_OTHER_BASIS = 0.25  # a pro-forma figure with an actual one
_OTHER_MEASURE = 0.45  # sentences on different measures, if both documents speak of both
_IN_AN_UPDATE = 0.15  # any pair in an update, where most old sentences have no successor
_PLAIN = 0.25
"""The cost under which a pair is beyond doubt."""
_EVIDENT = 0.7, 0.2
"""Two sentences need no model if they share so much of their words, and so much more than either
shares with any other."""
_TRANSLATION = 0.25
"""The relative distance that a change of language adds by itself."""


class _Topic(NamedTuple):
    measures: set[str]
    lengths: set[bool]
    is_actual: bool


def _topic(line: str) -> _Topic:
    names = {subject_of(line), *(figure.measure for figure in find_figures(line))} - {""}
    return _Topic(set(map(str.casefold, names)), lengths_in(line), not OTHER_BASIS.search(line))


class Pairing:
    """The `matches` among some sentences of two versions, given by their `places`.

    Shared words settle the splits, the merges and the evident pairs. Only the other sentences are
    given to `encode`, and paired by transport.
    """

    def __init__(
        self,
        versions: Sequence[Version],
        places: Sequence[list[int]],
        encode: Callable[[Sequence[list[int]]], Ruler],
        known: list[Pair],
        is_update: bool,
    ) -> None:
        self._versions, self._is_update = versions, is_update
        self._bags = make_bags(versions, places)
        self._titles = set(versions[0].titles) & set(versions[1].titles)
        self._lines = [
            {n: version.body(single(n)) for n in chosen}
            for version, chosen in zip(versions, places, strict=True)
        ]
        self._topics = [{n: _topic(line) for n, line in side.items()} for side in self._lines]
        old, new = ({m for t in side.values() for m in t.measures} for side in self._topics)
        self._measures = old & new
        no_vectors = [np.zeros((len(chosen), 1), np.float32) for chosen in places]
        pairs, overlaps = self._shortlist(places, no_vectors)
        self.matches = regroupings(self._bags[0], self._bags[1], pairs, overlaps)
        self.matches += [Partners.between(*pair) for pair in self._on_one_measure()]
        evident = self._evident(pairs, overlaps)
        self.matches += [Partners.between(*pair) for pair in evident]
        left = [sorted(set(ns) - self._taken(side)) for side, ns in enumerate(places)]
        if all(left):
            self.matches += self._by_transport(left, encode(left), known, evident)

    def _taken(self, side: int) -> set[int]:
        return {place for match in self.matches for place in match[side]}

    def _shortlist(
        self, places: Sequence[list[int]], means: Sequence[Vectors]
    ) -> tuple[list[Pair], list[float]]:
        """The likely pairs, and the share of its words that each has in common."""
        old, new = ([bags[n] for n in ns] for bags, ns in zip(self._bags, places, strict=True))
        found = shortlist(means[0], old, means[1], new).tolist()
        pairs = [(places[0][row], places[1][column]) for row, column in found]
        return pairs, [overlap(old[row], new[column]) for row, column in found]

    def _evident(self, pairs: list[Pair], overlaps: list[float]) -> list[Pair]:
        least, margin = _EVIDENT
        offers = defaultdict(list)
        for pair, common in zip(pairs, overlaps, strict=True):
            for key in enumerate(pair):
                offers[key].append(common)
        taken = self._taken(0), self._taken(1)
        return [
            pair
            for pair, common in zip(pairs, overlaps, strict=True)
            if common >= least
            and not self._surcharge(*pair)
            and all(
                place not in taken[side]
                and sum(c > common - margin for c in offers[side, place]) == 1
                for side, place in enumerate(pair)
            )
        ]

    def _on_one_measure(self) -> list[Pair]:
        """The only sentence of each version that says how a measure moved, for whatever reason."""
        holders: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, version in enumerate(self._versions):
            for place, line in self._lines[side].items():
                if TURN.search(line) and HEADLINE_WORD.search(subject := subject_of(line)):
                    _, lengths, is_actual = self._topics[side][place]
                    key = version.titles[place], subject.casefold(), frozenset(lengths), is_actual
                    holders[key][side].append(place)
        taken = self._taken(0), self._taken(1)
        pairs = ((a[0], b[0]) for a, b in holders.values() if len(a) == len(b) == 1)
        return [(a, b) for a, b in pairs if a not in taken[0] and b not in taken[1]]

    def _surcharge(self, a: int, b: int) -> float:
        old, new = self._versions
        titles, (x, y) = {old.titles[a], new.titles[b]}, (self._topics[0][a], self._topics[1][b])
        lasting = x.measures & self._measures, y.measures & self._measures
        is_heading = old.blocks[a].kind == "heading", new.blocks[b].kind == "heading"
        return (
            _HEADING_WITH_SENTENCE * (is_heading[0] != is_heading[1])
            + _OTHER_SECTION * (len(titles) > 1 and titles <= self._titles)
            + _OTHER_PERIOD * bool(x.lengths and y.lengths and not x.lengths & y.lengths)
            + _OTHER_BASIS * (x.is_actual != y.is_actual)
            + _OTHER_MEASURE * (all(lasting) and not x.measures & y.measures)
        )

    def _by_transport(
        self, places: Sequence[list[int]], ruler: Ruler, known: list[Pair], evident: list[Pair]
    ) -> list[Partners]:
        old, new = self._versions
        lines = self._lines
        means = [ruler.centroids([lines[side][n] for n in places[side]]) for side in (0, 1)]
        pairs, overlaps = self._shortlist(places, means)
        olds, news = ([lines[side][pair[side]] for pair in pairs] for side in (0, 1))
        relative = list(map(ruler.relative, ruler.distances(olds, news).tolist(), overlaps))
        costs = pair_costs(np.array(relative), np.array(overlaps))
        for n, (pair, value) in enumerate(zip(pairs, relative, strict=True)):
            if is_japanese(olds[n]) != is_japanese(news[n]):
                costs[n] = min(costs[n], value - _TRANSLATION * (1.0 - value))
            costs[n] += self._surcharge(*pair)
        found = np.array(pairs)
        if self._is_update:  # an update has an order of its own
            costs += _IN_AN_UPDATE
        else:
            costs += detours(found, in_sequence(known), (len(old), len(new)))
        plain = [*known, *evident, *best_pairs(found[costs < _PLAIN], costs[costs < _PLAIN])]
        costs += _OTHER_PARAGRAPH * np.array(_strays(old, new, pairs, plain))
        return [Partners.between(*pair) for pair in best_pairs(found, costs)]


def _strays(old: Version, new: Version, pairs: list[Pair], plain: list[Pair]) -> list[bool]:
    """For each pair, whether the `plain` pairs tie both of its paragraphs to other paragraphs."""
    ties, tied = defaultdict(set), set()
    for a, b in plain:
        ties[old.sentences[a].block].add(new.sentences[b].block)
        tied.add(new.sentences[b].block)
    paragraphs = ((old.sentences[a].block, new.sentences[b].block) for a, b in pairs)
    return [a in ties and b in tied and b not in ties[a] for a, b in paragraphs]
