"""The first basis of the simplex: whole-number masses and a greedy plan.

Masses become integers, so flows are exact. The low bits hold a perturbation (Orden's): each row
supplies one more, and the last column takes them all. No tree edge is then ever empty, so every
pivot lowers the cost and the simplex cannot cycle, however many masses and costs are equal.
"""

import numpy as np

from phrasemover.jit import step
from phrasemover.transport import lanes
from phrasemover.transport.lanes import WIDTH
from phrasemover.transport.tree import Floats, Workspace, lay_out_walk

_TOTAL_BITS = 62
_WORST = 1e300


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
def build_tree(work: Workspace, a: Floats, b: Floats, cost: Floats) -> None:
    """Serve each row from its cheapest open columns, less each column's `potential`."""
    n, m = cost.shape
    remaining = work.remaining
    bits = _spare_bits(n)
    _count_units(work, b, 0, bits)
    _count_units(work, a, m, bits)
    remaining[m - 1] += n
    edge = 0
    for i in range(n):
        supply = remaining[m + i] + 1
        while supply > 0:
            j = _cheapest_open_column(work, cost, i)
            demand = remaining[j]
            moved = supply if supply < demand else demand
            work.row[edge] = i
            work.column[edge] = j
            work.flow[edge] = moved
            work.child[edge] = m + i if supply < demand else j
            remaining[j] = demand - moved
            supply -= moved
            edge += 1
    lay_out_walk(work, n, m)


@step
def _count_units(work: Workspace, masses: Floats, first_node: int, bits: int) -> None:
    """Share a fixed number of units among one side's nodes; the largest absorbs the rounding."""
    units = 1 << (_TOTAL_BITS - bits)
    mass = mass_of(masses)
    left, largest, most = units, 0, 0
    for k in range(len(masses)):
        share = np.int64(abs(masses[k]) / mass * units + 0.5)
        share = share if share > 1 else np.int64(1)
        work.remaining[first_node + k] = share << bits
        left -= int(share)
        largest = k if share > most else largest
        most = int(share) if share > most else most
    work.remaining[first_node + largest] += left << bits


@step
def _cheapest_open_column(work: Workspace, cost: Floats, i: int) -> int:
    m = cost.shape[1]
    best = lanes.full(np.inf)
    for j in range(0, m, WIDTH):
        columns = lanes.positions() + j
        real = columns < m
        price = lanes.load_where(cost, i * m + j, real) - lanes.load(work.potential, j)
        price = lanes.tagged(lanes.lesser(price, _WORST), columns)
        is_open = real & (lanes.load(work.remaining, j) > 0)
        best = lanes.where(is_open, lanes.lesser(price, best), best)
    return lanes.tag_of(lanes.least(best))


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
