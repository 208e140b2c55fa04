"""The exact solver: a network simplex for dense costs, built for many small problems.

    minimise  sum(cost * plan)  over  plan >= 0  with row sums a and column sums b

These kernels trust their caller: arrays are C-contiguous float64, costs are finite, and masses
are not negative. `b` is scaled to the total of `a`.
"""

import numpy as np

from phrasemover.jit import kernel, leaf_kernel, step
from phrasemover.transport import lanes
from phrasemover.transport.cutoff import raise_bound
from phrasemover.transport.lanes import WIDTH
from phrasemover.transport.start import build_tree, mass_of, read_amounts, set_mean_costs
from phrasemover.transport.tree import (
    COLUMN_BITS,
    Floats,
    Workspace,
    cell_of,
    new_workspace,
    pivot,
    set_potentials,
)

__all__ = [
    "CUT_OFF",
    "OPTIMAL",
    "STALLED",
    "Workspace",
    "new_workspace",
    "solve_into",
    "solve_once",
    "write_plan",
]

OPTIMAL = 0
CUT_OFF = 1
"""The optimum is above the cutoff. The value is a lower bound, itself above the cutoff."""
STALLED = 2
"""There is no result: the pivots ran out, or the input was not a problem. The value is NaN."""

_TINY = 1e-300
_EPSILON = 2.0**-52
_BLOCK_CELLS = 1024
_BLOCK_ROWS = 4
_MAX_ROUNDS = 10_000


@leaf_kernel
def solve_into(
    work: Workspace, a: Floats, b: Floats, cost: Floats, cutoff: float, warm: bool
) -> tuple[float, int]:
    """The optimal value and a status. The plan stays in `work` for `write_plan`.

    The solve may stop once the optimum is proven to be above `cutoff`; pass infinity for none.
    If it does not stop, the cutoff changes no bit of the result.
    With `warm`, it starts from the basis of the last solve, which must have had the same masses.
    """
    n, m = cost.shape
    mass = mass_of(a)
    warm = warm and work.edges[0] == n + m - 1
    if not warm:
        work.edges[0] = 0
    fits = len(a) == n and len(b) == m and n + m <= work.capacity and (n | m) >> COLUMN_BITS == 0
    if not (fits and _TINY < mass < np.inf and _TINY < mass_of(b) < np.inf):
        return np.nan, STALLED
    if not warm and not set_mean_costs(work, cost):
        return np.nan, STALLED
    if cutoff < np.inf:
        bound = raise_bound(work, a, b, cost, cutoff)
        if bound > cutoff:
            return bound, CUT_OFF
    if not warm:
        build_tree(work, a, b, cost)
    for _ in range(_MAX_ROUNDS):
        # Each round starts from fresh potentials, so rounding errors do not pile up, and the
        # optimum is declared only by a round that finds nothing to do.
        if _pivot_round(work, cost, n + m) == 0:
            value = read_amounts(work, cost, mass)
            return (value, OPTIMAL) if abs(value) < np.inf else (np.nan, STALLED)
    return np.nan, STALLED


@step
def _pivot_round(work: Workspace, cost: Floats, limit: int) -> int:
    """Pivot on the best cell of each block of rows in turn. Returns the number of pivots."""
    n, m = cost.shape
    noise = _EPSILON * (n + m + 8)
    tolerance = noise * set_potentials(work, cost)
    blocks = n // (_BLOCK_ROWS + _BLOCK_CELLS // m) + 1
    block_rows = (n + blocks - 1) // blocks
    pivots = clean_rows = start = 0
    while clean_rows < n and pivots < limit:
        stop = start + block_rows if start + block_rows < n else n
        best = _best_cell(work, cost, start, stop)
        if best < -tolerance - _TINY:
            i, j = cell_of(best)
            reduced = cost[i, j] + work.potential[m + i] - work.potential[j]
            pivot(work, n, m, i, j, reduced)
            tolerance = tolerance if tolerance > -noise * reduced else -noise * reduced
            pivots += 1
            clean_rows = 0
        else:
            clean_rows += stop - start
        start = stop if stop < n else 0
    return pivots


@step
def _best_cell(work: Workspace, cost: Floats, start: int, stop: int) -> float:
    """The lowest reduced cost in some rows, tagged with its cell; 0 if none is negative."""
    m = cost.shape[1]
    best = lanes.full(0.0)
    for j in range(0, m, WIDTH):
        columns = lanes.positions() + j
        real = columns < m
        level = lanes.where(real, lanes.load(work.potential, j), -np.inf)
        cells = columns + (start << COLUMN_BITS)
        for i in range(start, stop):
            reduced = lanes.load_where(cost, i * m + j, real) + lanes.item(work.potential, m + i)
            best = lanes.lesser(lanes.tagged(reduced - level, cells), best)
            cells += 1 << COLUMN_BITS
    return lanes.least(best)


@leaf_kernel
def write_plan(work: Workspace, plan: Floats) -> None:
    """Fill an (n, m) array with the plan of the last solve, which must have been optimal."""
    for i in range(plan.shape[0]):
        for j in range(plan.shape[1]):
            plan[i, j] = 0.0
    for edge in range(work.edges[0]):
        plan[work.row[edge], work.column[edge]] = work.amount[edge]


@kernel
def solve_once(
    a: Floats, b: Floats, cost: Floats, plan: Floats, potentials: Floats
) -> tuple[float, int]:
    """The optimal value and a status, for callers in Python.

    At an optimum it fills `plan`, which may be `cost` itself or have no rows, and `potentials`,
    with those of the rows before those of the columns.
    """
    n, m = cost.shape
    work = new_workspace(n, m)
    value, status = solve_into(work, a, b, cost, np.inf, False)
    if status == OPTIMAL:
        if len(plan):
            write_plan(work, plan)
        for node in range(n + m):
            potentials[node] = -work.potential[m + node] if node < n else work.potential[node - n]
    return value, status
