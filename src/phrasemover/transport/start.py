"""The first basis of the simplex: whole-number masses and a greedy plan.

Masses become integers, so flows are exact. The low bits hold a perturbation (Orden's): each row
supplies one more, and the last column takes them all. No tree edge is then ever empty, so every
pivot lowers the cost and the simplex cannot cycle, however many masses and costs are equal.
"""

import numpy as np

from phrasemover.jit import step
from phrasemover.transport import lanes
from phrasemover.transport.lanes import WIDTH
from phrasemover.transport.tree import COLUMN_BITS, Floats, Workspace, cell_of, lay_out_walk

_TOTAL_BITS = 62
_LARGEST_TOTAL = 1e290
_NEAR_ZERO = 1e-290
_PATIENCE = 8


@step
def mass_of(masses: Floats) -> float:
    total = 0.0
    for k in range(len(masses)):
        total += abs(masses[k])
    return total


@step
def _spare_bits(n: int) -> int:
    """Low bits of a flow that are left to the perturbation."""
    bits = 10
    while n >> (bits - 1):
        bits += 1
    return bits


@step
def set_mean_costs(work: Workspace, cost: Floats) -> bool:
    """Set potentials that centre each row's and column's costs. False if a cost is not finite.

    A cell is attractive when it is cheap for its row and for its column, not when it is cheap.
    """
    n, m = cost.shape
    size = lanes.full(0.0)
    for j in range(0, m, WIDTH):
        real = lanes.positions() + j < m
        total = lanes.full(0.0)
        for i in range(n):
            costs = lanes.load_where(cost, i * m + j, real)
            total += costs
            size += lanes.magnitude(costs)
        lanes.store(work.potential, j, total * (1.0 / n))
    for i in range(n):
        total = lanes.full(0.0)
        for j in range(0, m, WIDTH):
            total += lanes.load_where(cost, i * m + j, lanes.positions() + j < m)
        work.potential[m + i] = lanes.total(total) * (-1.0 / m)
    return lanes.total(size) < _LARGEST_TOTAL


@step
def build_tree(work: Workspace, a: Floats, b: Floats, cost: Floats) -> None:
    """Fill cells in order of reduced cost, which uses up the potentials.

    Nothing is sorted: a cell that is the best of both its row and its column would be filled
    whatever the order, and each pass fills all of those. Ties can make a pass fill only one, so
    once the passes have run long, each looks at a single row.
    """
    n, m = cost.shape
    remaining, open_rows = work.remaining, work.span
    bits = _spare_bits(n)
    _count_units(work, b, 0, bits)
    _count_units(work, a, m, bits)
    remaining[m - 1] += n
    for i in range(n):
        remaining[m + i] += 1
        open_rows[i] = i
    edge, stop, patience = 0, n, _PATIENCE * (n + m)
    while stop > 0:
        start = 0 if patience > 0 else stop - 1
        patience -= stop
        _find_favourites(work, cost, start, stop)
        # Lists grow by 0 or 1 rather than by a branch, which the processor could not predict.
        filled = edge
        for at in range(start, stop):
            j = cell_of(work.amount[at])[1]
            work.row[edge], work.column[edge] = open_rows[at], j
            edge += work.amount[at] == work.scratch[j]
        for new in range(filled, edge):
            _fill(work, new, m)
        for at in range(start, stop):
            open_rows[start] = open_rows[at]
            start += remaining[m + open_rows[at]] > 0
        stop = start
    lay_out_walk(work, n, m)


@step
def _find_favourites(work: Workspace, cost: Floats, start: int, stop: int) -> None:
    """Put the best cell of some open rows in `amount`, and of each column in `scratch`."""
    m = cost.shape[1]
    for j in range(0, m, WIDTH):
        lanes.store(work.scratch, j, lanes.full(np.inf))
    for at in range(start, stop):
        i = lanes.item(work.span, at)
        best = lanes.full(np.inf)
        for j in range(0, m, WIDTH):
            columns = lanes.positions() + j
            level = lanes.where(columns < m, lanes.load(work.potential, j), -np.inf)
            price = lanes.load_where(cost, i * m + j, columns < m) - level
            # A tag on zero would make a subnormal number, which some processes flush to zero.
            price = price + lanes.item(work.potential, m + i) + _NEAR_ZERO
            price = lanes.tagged(price, columns + (i << COLUMN_BITS))
            best = lanes.lesser(price, best)
            lanes.store(work.scratch, j, lanes.lesser(price, lanes.load(work.scratch, j)))
        work.amount[at] = lanes.least(best)


@step
def _fill(work: Workspace, edge: int, m: int) -> None:
    """Move all that an edge's cell can take, which closes its row or its column."""
    row, column = m + work.row[edge], work.column[edge]
    supply, demand = work.remaining[row], work.remaining[column]
    moved = supply if supply < demand else demand
    work.flow[edge] = moved
    work.remaining[row], work.remaining[column] = supply - moved, demand - moved
    closed = row if supply < demand else column
    work.child[edge] = closed
    work.potential[closed] = -np.inf


@step
def _count_units(work: Workspace, masses: Floats, first_node: int, bits: int) -> None:
    """Share a fixed number of units among one side's nodes; the largest absorbs the rounding."""
    units = 1 << (_TOTAL_BITS - bits)
    scale = 1.0 / mass_of(masses)
    left, largest, most = units, 0, 0
    for k in range(len(masses)):
        share = np.int64(abs(masses[k]) * scale * units + 0.5)
        share = share if share > 1 else np.int64(1)
        work.remaining[first_node + k] = share << bits
        left -= int(share)
        largest = k if share > most else largest
        most = int(share) if share > most else most
    work.remaining[first_node + largest] += left << bits


@step
def read_amounts(work: Workspace, cost: Floats, mass: float) -> float:
    """Turn flows back into mass, and return their cost. What rounding alone left becomes 0."""
    n, m = cost.shape
    bits = _spare_bits(n)
    unit = 1.0 / (1 << (_TOTAL_BITS - bits))
    value = 0.0
    for edge in range(n + m - 1):
        units = (work.flow[edge] + (1 << (bits - 1))) >> bits
        amount = (units if units > n + m else 0) * unit * mass
        work.amount[edge] = amount
        value += amount * cost[work.row[edge], work.column[edge]]
    return value
