"""Lower bounds for very many pairs of clouds that draw on two small tables."""

import math
from typing import NamedTuple

import numpy as np

from phrasemover.jit import fast_kernel, kernel
from phrasemover.transport.clouds import Clouds, Floats, Ground, Integers, Rows, Vectors

_EPSILON = float(np.finfo(np.float32).eps)


def rounding(dimensions: int) -> float:
    """An upper bound on the relative error of a single-precision sum over so many dimensions."""
    return 4 * (dimensions + 8) * _EPSILON


class Floors(NamedTuple):
    """Lower bounds on word costs: the costs, less anything that rounding could have added."""

    cells: Vectors
    """From every row of the left table to some of the right one."""
    columns: Rows
    """For each row of the right table, its column; one past the last if it has none."""


def cost_floors(left: Clouds, right: Clouds, ground: Ground, width: int) -> Floors:
    """Bound the costs to the `width` right rows that carry most mass, and the others by 0."""
    mass = np.bincount(right.rows, minlength=len(right.table)) * right.weights
    chosen = np.argsort(-mass, kind="stable")[:width]
    columns = np.full(len(mass), len(chosen), np.int32)
    columns[chosen] = np.arange(len(chosen))
    tables = left.table, right.table[chosen]
    kept = 1.0 - rounding(left.table.shape[1])
    own, other = (kept * np.einsum("ij,ij->i", table, table) for table in tables)
    cells = tables[0] @ tables[1].T
    _floors_from_products(cells, own, other, left.tags, right.tags[chosen], ground)
    return Floors(cells, columns)


@kernel
def _floors_from_products(
    cells: Vectors, left: Vectors, right: Vectors, tags: Integers, others: Integers, ground: Ground
) -> None:
    zero, one, half, same = np.float32(0), np.float32(1), np.float32(0.5), np.float32(ground[1])
    for i in range(len(left)):
        row, own, tag = cells[i], left[i], tags[i]
        for j in range(len(right)):
            square = own + right[j] - (row[j] + row[j])
            square = square if square > zero else zero
            cost = half * square if ground.cosine else math.sqrt(square)
            row[j] = cost * (same if tag == others[j] else one)


@fast_kernel
def relaxed_pairs(
    left: Clouds, right: Clouds, floors: Floors, firsts: Integers, seconds: Integers, out: Floats
) -> None:
    """The cost if each point of the second cloud could go to its nearest point of the first.

    Pairs with the same first cloud should be consecutive: a pair then costs a look-up a point.
    """
    cells, columns = floors
    width = cells.shape[1]
    nearest = np.zeros(width + 1, np.float32)
    rows, weights, starts = right.rows, right.weights, right.starts
    for k in range(len(firsts)):
        if k == 0 or firsts[k] != firsts[k - 1]:
            nearest[:width] = np.inf
            for point in range(left.starts[firsts[k]], left.starts[firsts[k] + 1]):
                costs = cells[left.rows[point]]
                for j in range(width):
                    nearest[j] = costs[j] if costs[j] < nearest[j] else nearest[j]
        moved = mass = 0.0
        for point in range(starts[seconds[k]], starts[seconds[k] + 1]):
            row = np.uint32(rows[np.uint64(point)])
            moved += weights[row] * nearest[np.uint32(columns[row])]
            mass += weights[row]
        out[k] = moved / mass
