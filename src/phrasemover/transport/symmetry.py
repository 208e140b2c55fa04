"""What makes a local solver behave like a distance: one order of the sides, and 0 for a copy."""

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import step
from phrasemover.transport.tree import Floats

_TRIES_PER_CELL = 64
_COST_NOISE = 1e-12


@step
def comes_second(
    a: Floats, b: Floats, cost: Floats, structure_a: Floats, structure_b: Floats
) -> bool:
    """Whether to swap the sides. If neither order comes first, both are the same problem."""
    n = len(a)
    if n != len(b):
        return n > len(b)
    for i in range(n):
        if a[i] != b[i]:
            return a[i] > b[i]
        for k in range(n):
            if structure_a[i, k] != structure_b[i, k]:
                return structure_a[i, k] > structure_b[i, k]
            if cost[i, k] != cost[k, i]:
                return cost[i, k] > cost[k, i]
    return False


@step
def find_relabelling(
    a: Floats,
    b: Floats,
    cost: Floats,
    structure_a: Floats,
    structure_b: Floats,
    partner: NDArray[np.int32],
) -> bool:
    """Search for a one-to-one match that keeps masses and structure, on each row's lowest cost.

    Such a match is a global optimum, which descent can miss: on a ring it starts at a saddle.
    `cost` is flat. Unit i tries unit i first, so a plain copy is always found; a shuffled copy
    is found unless backtracking runs out of tries. Unlike sides fail on the first unit.
    """
    n = len(a)
    if n != len(b):
        return False
    i = offset = 0
    for _ in range(_TRIES_PER_CELL * n * n):
        if offset < n:
            j = (i + offset) % n
            partner[i] = j
            if (
                a[i] == b[j]
                and _keeps_structure(structure_a, structure_b, partner, i)
                and _is_cheapest(cost, n, i, j)
            ):
                i, offset = i + 1, 0
                if i == n:
                    return True
            else:
                offset += 1
        elif i == 0:
            break
        else:
            i -= 1
            offset = (partner[i] - i) % n + 1
    return False


@step
def _keeps_structure(
    structure_a: Floats, structure_b: Floats, partner: NDArray[np.int32], i: int
) -> bool:
    j = partner[i]
    for k in range(i, -1, -1):
        other = partner[k]
        if (
            (other == j and k != i)
            | (structure_a[i, k] != structure_b[j, other])
            | (structure_a[k, i] != structure_b[other, j])
        ):
            return False
    return True


@step
def _is_cheapest(cost: Floats, n: int, i: int, j: int) -> bool:
    saving = size = 0.0
    for at in range(i * n, i * n + n):
        saving = cost[i * n + j] - cost[at] if cost[i * n + j] - cost[at] > saving else saving
        size += abs(cost[at])
    return saving <= _COST_NOISE * size / n
