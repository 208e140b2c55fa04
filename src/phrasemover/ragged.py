"""Many short arrays of different lengths, kept end to end in one."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


class Ragged(NamedTuple):
    """Run k is `values[starts[k]:starts[k + 1]]`."""

    values: NDArray[Any]
    starts: Integers

    @classmethod
    def of(cls, runs: Sequence[Sequence[float]]) -> "Ragged":
        values = np.fromiter(chain.from_iterable(runs), np.float64)
        return cls(values, starts_of(list(map(len, runs))))

    @classmethod
    def of_rows(cls, table: NDArray[Any]) -> "Ragged":
        """Make each row of a table a run of its own."""
        return cls(table, np.arange(len(table) + 1))

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> "Ragged":
        values = np.concatenate([part.values for part in parts])
        return cls(values, joined_starts([part.starts for part in parts]))

    def take(self, runs: Integers) -> "Ragged":
        positions, starts = ragged_take(self.starts, runs)
        return Ragged(self.values[positions], starts)


def starts_of(lengths: Sequence[int] | NDArray[Any]) -> Integers:
    """Where each of some consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = np.asarray(lengths).cumsum()
    return starts


def ragged_take(starts: Integers, runs: Integers) -> tuple[Integers, Integers]:
    """The positions of the items of some runs, and the starts of those runs once taken."""
    lengths = starts[runs + 1] - starts[runs]
    taken = starts_of(lengths)
    return np.repeat(starts[runs] - taken[:-1], lengths) + np.arange(taken[-1]), taken


def joined_starts(parts: Sequence[Integers]) -> Integers:
    return starts_of(np.concatenate([np.diff(starts) for starts in parts]))
