"""Many weighted point clouds in a few flat arrays, and transport between pairs of them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import fast_kernel, inline, kernel, leaf_kernel
from phrasemover.parallel import LONG_CELLS, interruptibly
from phrasemover.transport.simplex import OPTIMAL, new_workspace, solve_into

Floats = NDArray[np.float64]
Vectors = NDArray[np.float32]
Integers = NDArray[np.int64]
Rows = NDArray[np.int32]

_STRIP_CELLS = 2**20
"""The most word costs that a run of pairs shares."""


class Clouds(NamedTuple):
    """Cloud k has the points `rows[starts[k]:starts[k + 1]]`, each a row of the table.

    A point's mass is its row's weight over the total of its cloud. All arrays are contiguous
    and writable, so that each kernel is compiled once.
    """

    table: Vectors
    weights: Floats
    tags: Integers
    """Rows with the same tag are one word, perhaps in different forms or contexts."""
    rows: Rows
    starts: Integers


class Ground(NamedTuple):
    """The cost of moving a unit of mass from one row to another."""

    cosine: bool
    """1 - cosine, for tables of unit vectors; else the Euclidean distance."""
    same_tag: float
    """A factor on the cost between rows with the same tag."""


@fast_kernel
def _squared_distances(left: Vectors, a: Rows, right: Vectors, b: Rows, out: Floats) -> None:
    """Squared Euclidean distances, two rows against four at a time so that loads are shared.

    Differences, unlike dot products, give exactly 0 for equal vectors. At the edges the last row
    is repeated, so every cell is summed by the same code.
    """
    n, m = out.shape
    for i in range(0, n, 2):
        i1 = min(i + 1, n - 1)
        x0, x1 = np.uint32(a[i]), np.uint32(a[i1])
        for j in range(0, m, 4):
            j1, j2, j3 = min(j + 1, m - 1), min(j + 2, m - 1), min(j + 3, m - 1)
            y0, y1, y2, y3 = np.uint32(b[j]), np.uint32(b[j1]), np.uint32(b[j2]), np.uint32(b[j3])
            s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = np.float32(0.0)
            for k in range(left.shape[1]):
                p, q = left[x0, k], left[x1, k]
                w, x, y, z = right[y0, k], right[y1, k], right[y2, k], right[y3, k]
                s00 += (p - w) * (p - w)
                s01 += (p - x) * (p - x)
                s02 += (p - y) * (p - y)
                s03 += (p - z) * (p - z)
                s10 += (q - w) * (q - w)
                s11 += (q - x) * (q - x)
                s12 += (q - y) * (q - y)
                s13 += (q - z) * (q - z)
            out[i, j], out[i, j1], out[i, j2], out[i, j3] = s00, s01, s02, s03
            out[i1, j], out[i1, j1], out[i1, j2], out[i1, j3] = s10, s11, s12, s13


@kernel
def costs_into(left: Clouds, a: Rows, right: Clouds, b: Rows, ground: Ground, out: Floats) -> None:
    """Fill an (n, m) array with the costs from the first n rows of `a` to the first m of `b`."""
    _squared_distances(left.table, a, right.table, b, out)
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = 0.5 * out[i, j] if ground.cosine else math.sqrt(out[i, j])
        if ground.same_tag != 1.0:
            for j in range(out.shape[1]):
                if left.tags[a[i]] == right.tags[b[j]]:
                    out[i, j] *= ground.same_tag


@kernel
def gather(clouds: Clouds, cloud: int, slots: Rows, rows: Rows, mass: Floats) -> int:
    """Write a cloud's distinct rows, in order, and their masses. Returns how many there are.

    `slots` has a place for each row of the table. It may hold anything: a slot is believed only
    if `rows` confirms it.
    """
    count, total = 0, 0.0
    for point in range(clouds.starts[cloud], clouds.starts[cloud + 1]):
        row = clouds.rows[point]
        slot = slots[row]
        if not (0 <= slot < count and rows[slot] == row):
            slot = slots[row] = count
            rows[slot], mass[slot] = row, 0.0
            count += 1
        mass[slot] += clouds.weights[row]
        total += clouds.weights[row]
    for slot in range(count):
        mass[slot] /= total
    return count


@kernel
def precedence(
    left: Clouds, a: Rows, mass_a: Floats, right: Clouds, b: Rows, mass_b: Floats
) -> int:
    """-1, 0 or 1: an order on clouds by content, which makes every result exactly symmetric."""
    if len(a) != len(b):
        return _sign(len(a) - len(b))
    for i in range(len(a)):
        for k in range(left.table.shape[1]):
            if left.table[a[i], k] != right.table[b[i], k]:
                return _sign(left.table[a[i], k] - right.table[b[i], k])
        if mass_a[i] != mass_b[i]:
            return _sign(mass_a[i] - mass_b[i])
    return 0


@inline
def _sign(difference: float) -> int:
    return 1 if difference > 0 else -1


def solve_pairs(
    solver: Callable[..., None],
    left: Clouds,
    right: Clouds,
    firsts: Integers,
    seconds: Integers,
    costs: object,
    out: Floats,
) -> None:
    """Call a kernel such as `transport_pairs` so that Ctrl-C need not wait for a large pair."""
    if _most_cells(left.starts, right.starts, firsts, seconds) < LONG_CELLS:
        return solver(left, right, firsts, seconds, costs, out)
    for at in range(len(firsts)):
        pair = firsts[at : at + 1], seconds[at : at + 1]
        cells = _most_cells(left.starts, right.starts, *pair)
        interruptibly(cells, solver, left, right, *pair, costs, out[at : at + 1])


@leaf_kernel
def _most_cells(left: Integers, right: Integers, firsts: Integers, seconds: Integers) -> int:
    """The size of the largest of the pairs' problems, from where each side's clouds start."""
    most = 0
    for k in range(len(firsts)):
        a, b = firsts[k], seconds[k]
        most = max(most, (left[a + 1] - left[a]) * (right[b + 1] - right[b]))
    return most


@kernel
def transport_pairs(
    left: Clouds, right: Clouds, firsts: Integers, seconds: Integers, ground: Ground, out: Floats
) -> None:
    """The optimal cost between clouds `firsts[k]` and `seconds[k]`, neither of them empty.

    On entry `out[k]` is a cutoff, or infinity. A pair that is proven to cost more may get a
    lower bound above its cutoff in place of its cost. A solve that fails gives NaN.
    Consecutive pairs with the same first cloud share their word costs, which changes no bit.
    """
    size = 1
    for k in range(len(firsts)):
        size = max(size, min(_points(left, firsts[k]), len(left.weights)))
        size = max(size, min(_points(right, seconds[k]), len(right.weights)))
    slots = np.empty(max(len(left.weights), len(right.weights)), np.int32)
    rows_a, rows_b = np.empty(size, np.int32), np.empty(size, np.int32)
    mass_a, mass_b = np.empty(size), np.empty(size)
    cells = np.empty(1024)
    work = new_workspace(size, size)
    places, strip = np.empty(len(right.weights), np.int32), np.empty((0, 0))
    n = run_end = 0
    for k in range(len(firsts)):
        if k == run_end:
            n = gather(left, firsts[k], slots, rows_a, mass_a)
            run_end, shared = _shared_rows(right, firsts, seconds, k, _STRIP_CELLS // n, places)
            strip = np.empty((len(shared), n))
            costs_into(right, shared, left, rows_a[:n], ground, strip)
        m = gather(right, seconds[k], slots, rows_b, mass_b)
        a, b, from_mass, to_mass = rows_a[:n], rows_b[:m], mass_a[:n], mass_b[:m]
        order = precedence(left, a, from_mass, right, b, to_mass)
        if order == 0:
            out[k] = 0.0
            continue
        if n * m > len(cells):
            cells = np.empty(n * m)
        cost = cells[: n * m].reshape((n, m) if order < 0 else (m, n))
        if len(strip):
            _copy_costs(strip, places, b, order < 0, cost)
        elif order < 0:
            costs_into(left, a, right, b, ground, cost)
        else:
            costs_into(right, b, left, a, ground, cost)
        if order > 0:
            from_mass, to_mass = to_mass, from_mass
        value, status = solve_into(work, from_mass, to_mass, cost, out[k], False)
        out[k] = max(value, 0.0) if status == OPTIMAL else value


@kernel
def _shared_rows(
    right: Clouds, firsts: Integers, seconds: Integers, start: int, room: int, places: Rows
) -> tuple[int, Rows]:
    """Where a run of pairs with one first cloud ends, and the distinct rows of its second clouds.

    `places` gets each row's place among them. There are no rows if too few of them repeat.
    """
    stop, points = start + 1, _points(right, seconds[start])
    while stop < len(firsts) and firsts[stop] == firsts[start]:
        if min(points + _points(right, seconds[stop]), len(right.weights)) > room:
            break
        points += _points(right, seconds[stop])
        stop += 1
    if stop == start + 1:
        return stop, np.empty(0, np.int32)
    rows, count = np.empty(min(points, len(right.weights)), np.int32), 0
    for cloud in seconds[start:stop]:
        for point in range(right.starts[cloud], right.starts[cloud + 1]):
            row = right.rows[point]
            if not (0 <= places[row] < count and rows[places[row]] == row):
                places[row], rows[count] = count, row
                count += 1
    return stop, rows[: count if 4 * count < 3 * points else 0]


@leaf_kernel
def _copy_costs(strip: Floats, places: Rows, rows: Rows, transposed: bool, out: Floats) -> None:
    for j in range(len(rows)):
        place = np.uint32(places[rows[j]])
        if transposed:
            for i in range(strip.shape[1]):
                out[i, j] = strip[place, i]
        else:
            for i in range(strip.shape[1]):
                out[j, i] = strip[place, i]


@inline
def _points(clouds: Clouds, cloud: int) -> int:
    return clouds.starts[cloud + 1] - clouds.starts[cloud]


@kernel
def means_into(clouds: Clouds, out: Vectors) -> None:
    """Each cloud's centre of mass, scaled to unit length; 0 if it has no direction."""
    total = np.empty(clouds.table.shape[1])
    for cloud in range(len(out)):
        for k in range(len(total)):
            total[k] = 0.0
        for point in range(clouds.starts[cloud], clouds.starts[cloud + 1]):
            vector, weight = clouds.table[clouds.rows[point]], clouds.weights[clouds.rows[point]]
            for k in range(len(total)):
                total[k] += weight * vector[k]
        square = 0.0
        for k in range(len(total)):
            square += total[k] * total[k]
        scale = 1.0 / math.sqrt(square) if square > 0.0 else 0.0
        for k in range(len(total)):
            out[cloud, k] = total[k] * scale
