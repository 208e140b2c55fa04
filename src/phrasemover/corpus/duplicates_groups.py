"""Join close pairs into groups in which no two texts conflict."""

from collections.abc import Callable

import numpy as np

from phrasemover.corpus.close_pairs import ClosePairs, CorpusPairs, by_label, components
from phrasemover.corpus.stances import Stances
from phrasemover.ragged import ragged_take, starts_of
from phrasemover.transport.clouds import Integers


class Grouping:
    """The stance of every text that is in a close pair, and the groups that those allow.

    People delete by group, so a group never holds two texts that conflict in negation or
    direction, even if only a chain of other texts connects them.
    """

    def __init__(self, found: CorpusPairs, text_at: Callable[[int], str]) -> None:
        self._stances = Stances()
        self._positions = found.paired_positions()
        self.stance_at = np.full(len(found.measure_at), -1)
        chains = components(len(found.copies), *found.pairs[:2])[found.measure_at]
        self._chain_at = chains
        self.chains = by_label(self._positions, chains[self._positions])
        """The groups that there would be if no texts conflicted."""
        for chain in self.chains:
            texts = [text_at(position) for position in chain]
            distinct = list(dict.fromkeys(texts))
            stances = dict(zip(distinct, self._stances.add(distinct), strict=True))
            self.stance_at[chain] = [stances[text] for text in texts]

    def conflict(self, first: int, second: int) -> str | None:
        """How the texts at two positions conflict, if they do and a chain connects them."""
        if self._chain_at[first] != self._chain_at[second]:
            return None
        return self._stances.conflict(int(self.stance_at[first]), int(self.stance_at[second]))

    def groups(self, found: CorpusPairs) -> list[list[int]]:
        """Join the closest pairs first, and skip a pair that would bring a conflict with it."""
        both = np.column_stack([found.measure_at, self.stance_at])[self._positions]
        # A node is the texts of one measure and one stance: a model may not know the word "not".
        nodes, node_at = np.unique(both, axis=0, return_inverse=True)
        pairs = _between_nodes(found.pairs, np.bincount(nodes[:, 0], minlength=len(found.copies)))
        stances = nodes[:, 1]
        alike = stances[pairs.firsts] == stances[pairs.seconds]
        parts = components(len(nodes), pairs.firsts[alike], pairs.seconds[alike])
        rest = np.flatnonzero(~alike)
        rest = rest[np.lexsort((pairs.seconds[rest], pairs.firsts[rest], pairs.distances[rest]))]
        links = np.column_stack([parts[pairs.firsts[rest]], parts[pairs.seconds[rest]]])
        links = links[np.sort(np.unique(links, axis=0, return_index=True)[1])]
        labels = self._merged(dict(zip(parts.tolist(), stances.tolist(), strict=True)), links)
        return by_label(self._positions, labels[parts[node_at.ravel()]])

    def _merged(self, stance_of: dict[int, int], links: Integers) -> Integers:
        """Label the parts, each of one stance, after merging along the links that are safe."""
        labels = list(range(len(stance_of)))
        members = {part: [part] for part in labels}
        stances = {part: {stance} for part, stance in stance_of.items()}
        refused = set()
        for first, second in links.tolist():
            a, b = sorted((labels[first], labels[second]), key=lambda label: len(members[label]))
            if a == b or (a, b) in refused:
                continue
            new = stances[a] - stances[b]
            if any(self._stances.conflict(x, y) for x in new for y in stances[b]):
                refused |= {(a, b), (b, a)}
                continue
            for part in members[a]:
                labels[part] = b
            members[b] += members.pop(a)
            stances[b] |= stances.pop(a)
        return np.array(labels, np.int64)


def _between_nodes(pairs: ClosePairs, node_counts: Integers) -> ClosePairs:
    """Turn each pair of measures into all the pairs of their nodes."""
    starts = starts_of(node_counts)
    for _ in range(2):
        firsts, runs = ragged_take(starts, pairs.firsts)
        pairs = pairs.take(np.repeat(np.arange(len(pairs.firsts)), np.diff(runs)))
        pairs = ClosePairs(pairs.seconds, firsts, pairs.distances)
    return pairs
