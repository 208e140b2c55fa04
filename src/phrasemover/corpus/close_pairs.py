"""Pairs of close texts, kept in arrays so that a text with many copies takes little room."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from phrasemover.ragged import ragged_take, starts_of
from phrasemover.transport.clouds import Floats, Integers


class ClosePairs(NamedTuple):
    """Pairs of numbered texts, with their distances."""

    firsts: Integers
    seconds: Integers
    distances: Floats

    def take(self, places: Integers) -> "ClosePairs":
        return ClosePairs(self.firsts[places], self.seconds[places], self.distances[places])


def joined(parts: list[ClosePairs]) -> ClosePairs:
    empty = ClosePairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    firsts, seconds, distances = map(np.concatenate, zip(empty, *parts, strict=True))
    return ClosePairs(firsts, seconds, distances)


def pairs_of_copies(measures: Integers) -> ClosePairs:
    """Each measure that occurs more than once, paired with itself."""
    copied = np.flatnonzero(np.bincount(measures) > 1)
    return ClosePairs(copied, copied, np.zeros(len(copied)))


def by_label(positions: Integers, labels: Integers) -> list[list[int]]:
    """The sets of two or more positions that share a label, in the order of their first members."""
    groups: dict[int, list[int]] = {}
    for position, label in zip(positions.tolist(), labels.tolist(), strict=True):
        groups.setdefault(label, []).append(position)
    return [group for group in groups.values() if len(group) > 1]


def components(count: int, firsts: Integers, seconds: Integers) -> Integers:
    """Label `count` nodes so that two share a label if a chain of these pairs connects them."""
    graph = coo_array((np.ones(len(firsts), bool), (firsts, seconds)), (count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


@dataclass(frozen=True, eq=False)
class CorpusPairs:
    """The close pairs of a corpus. Texts that are encoded alike share one measure."""

    measure_at: Integers
    """For each position in the corpus, the number of its measure."""
    pairs: ClosePairs
    """Between measures, each pair once. A measure that has copies is paired with itself."""

    @cached_property
    def copies(self) -> Integers:
        """How many positions each measure has."""
        return np.bincount(self.measure_at)

    @property
    def count(self) -> int:
        """The number of close pairs of positions."""
        firsts, seconds, _ = self.pairs
        a, b = self.copies[firsts], self.copies[seconds]
        return int(np.where(firsts == seconds, a * (a - 1) // 2, a * b).sum())

    def paired_positions(self) -> Integers:
        paired = np.zeros(len(self.copies), bool)
        paired[self.pairs.firsts] = paired[self.pairs.seconds] = True
        return np.flatnonzero(paired[self.measure_at])

    def __iter__(self) -> Iterator[tuple[int, int, float]]:
        """Each close pair of positions with its distance, in order."""
        neighbours, pair_starts = self._neighbours()
        positions, copy_starts = np.argsort(self.measure_at, kind="stable"), starts_of(self.copies)
        for first in self.paired_positions().tolist():
            own = slice(*pair_starts[self.measure_at[first] :][:2])
            places, starts = ragged_take(copy_starts, neighbours.seconds[own])
            seconds = positions[places]
            distances = np.repeat(neighbours.distances[own], np.diff(starts))
            later = np.flatnonzero(seconds > first)
            later = later[np.argsort(seconds[later])]
            for pair in zip(seconds[later].tolist(), distances[later].tolist(), strict=True):
                yield (first, *pair)

    def _neighbours(self) -> tuple[ClosePairs, Integers]:
        """The pairs in both directions, sorted by first measure, and where each one's begin."""
        firsts, seconds, distances = self.pairs
        mirrored = ClosePairs(seconds, firsts, distances).take(np.flatnonzero(firsts != seconds))
        both = joined([self.pairs, mirrored])
        starts = starts_of(np.bincount(both.firsts, minlength=len(self.copies)))
        return both.take(np.argsort(both.firsts, kind="stable")), starts
