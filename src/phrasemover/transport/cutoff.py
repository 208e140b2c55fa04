"""Prove that an optimum lies above a cutoff, in a fraction of the time that finding it takes.

Any prices u and v with u[i] + v[j] <= cost[i, j] give the lower bound a @ u + b @ v. Each row takes
its cheapest column at the current column prices, and the prices then move against the columns
that are overfilled (subgradient ascent). The cutoff says how far the bound has to rise, and so
how long a step to take (Polyak's rule).
"""

import numpy as np

from phrasemover.jit import step
from phrasemover.transport import lanes
from phrasemover.transport.lanes import WIDTH
from phrasemover.transport.start import mass_of
from phrasemover.transport.tree import Floats, Workspace

_OVERSHOOT = 3.0
_AIM_ABOVE = 0.01
_ROUNDING_MARGIN = 1e-11
"""Keeps rounding from lifting a bound over the value that a full solve would return."""


@step
def raise_bound(work: Workspace, a: Floats, b: Floats, cost: Floats, cutoff: float) -> float:
    """A lower bound, from the columns' potentials on. Only scratch memory is changed."""
    n, m = cost.shape
    prices, unmet = work.scratch, work.unmet
    mass = mass_of(a)
    scale = mass / mass_of(b)
    for j in range(0, m, WIDTH):
        lanes.store(prices, j, lanes.load(work.potential, j))
    bound = -np.inf
    for _ in range(3 + (n + m) // 32):
        for j in range(0, m, WIDTH):
            lanes.store(unmet, j, lanes.load_where(b, j, lanes.positions() + j < m) * scale)
        rows, size = _price_rows(work, a, cost)
        columns, column_size = _best_columns(work, b, cost)
        bound = rows + scale * columns - _ROUNDING_MARGIN * mass * (size + column_size)
        if bound > cutoff:
            break
        _move_prices(work, b, scale, cutoff + _AIM_ABOVE * abs(cutoff) - rows)
    return bound


@step
def _price_rows(work: Workspace, a: Floats, cost: Floats) -> tuple[float, float]:
    """Send each row to its cheapest column. Returns a @ u and the sum of |u|; u is in `amount`."""
    n, m = cost.shape
    worth = size = 0.0
    for i in range(n):
        best = lanes.full(np.inf)
        for j in range(0, m, WIDTH):
            columns = lanes.positions() + j
            price = lanes.load_where(cost, i * m + j, columns < m) - lanes.load(work.scratch, j)
            best = lanes.lesser(
                lanes.tagged(lanes.where(columns < m, price, np.inf), columns), best
            )
        chosen = lanes.tag_of(lanes.least(best))
        own = cost[i, chosen] - work.scratch[chosen]
        work.unmet[chosen] -= a[i]
        work.amount[i] = own
        worth += a[i] * own
        size += abs(own)
    return worth, size


@step
def _best_columns(work: Workspace, b: Floats, cost: Floats) -> tuple[float, float]:
    """b @ v and the sum of |v|, for the highest v that the rows' prices allow."""
    n, m = cost.shape
    worth = size = lanes.full(0.0)
    for j in range(0, m, WIDTH):
        real = lanes.positions() + j < m
        best = lanes.where(real, lanes.full(np.inf), 0.0)
        for i in range(n):
            price = lanes.load_where(cost, i * m + j, real) - lanes.item(work.amount, i)
            best = lanes.lesser(price, best)
        best = lanes.where(real, best, 0.0)
        worth += best * lanes.load_where(b, j, real)
        size += lanes.magnitude(best)
    return lanes.total(worth), lanes.total(size)


@step
def _move_prices(work: Workspace, b: Floats, scale: float, aim: float) -> None:
    """Step along each column's unmet share of its mass, to bring b @ prices towards `aim`."""
    m = len(b)
    worth = slope = lanes.full(0.0)
    for j in range(0, m, WIDTH):
        real = lanes.positions() + j < m
        masses = lanes.load_where(b, j, real) * scale
        unmet = lanes.load(work.unmet, j)
        share = lanes.where(real, unmet / (masses + 1e-100), 0.0)
        worth += lanes.where(real, lanes.load(work.scratch, j), 0.0) * masses
        slope += share * unmet
        lanes.store(work.unmet, j, share)
    length = _OVERSHOOT * (aim - lanes.total(worth)) / (lanes.total(slope) + 1e-100)
    for j in range(0, m, WIDTH):
        moved = lanes.load(work.scratch, j) + lanes.load(work.unmet, j) * length
        lanes.store(work.scratch, j, moved)
