"""Lower bounds on the transport from one cloud to each of many, from a table of costs.

Any prices v on the query's points and u on the other cloud's with u[j] + v[i] <= cost[j, i] give
the bound mass @ u + mass @ v. Three steps, each dearer and tighter than the last:

1. v = 0, and u is each row's least cost, its floor: one look-up a point (`sums_into`).
2. v rises as far as that u allows (`relaxed_bounds`).
3. v and u are improved in turn (`raised_bounds`).

Costs and prices are 16-bit integers, so one instruction serves 32 points of the query, and the
inequality holds without rounding.
"""

from typing import NamedTuple

import numpy as np

from phrasemover.jit import kernel, leaf_kernel, step
from phrasemover.transport import bounds_lanes as wide
from phrasemover.transport import lanes
from phrasemover.transport.bounds_lanes import BLOCK
from phrasemover.transport.bounds_table import PADDING, TOP, Query, Shorts
from phrasemover.transport.clouds import Floats, Integers, Rows, Vectors

_ROUNDING = 0.05  # of the table's unit: what sums of 32-bit floats can be off by
_LARGEST_WHOLE = 2**38
_WINDOW = 1_024
_PRICE_LIMIT = 8_000.0
_WHOLE_MASS = 16_384.0
_ROUNDS = 24
_OVERSHOOT = 2.0
_AIM_ABOVE = 1.02


class Targets(NamedTuple):
    """Clouds as in `Clouds`, with each row's costs from the query in place of its vector."""

    costs: Shorts
    weights: Floats
    rows: Rows
    starts: Integers


@leaf_kernel
def floors_into(costs: Shorts, start: int, stop: int, floors: Shorts) -> None:
    """The least cost in each of some rows."""
    width = costs.shape[1]
    for row in range(start, stop):
        least = wide.load(costs, row * width)
        for at in range(BLOCK, width, BLOCK):
            least = lanes.lesser(wide.load(costs, row * width + at), least)
        floors[row] = wide.least(least)


def fixed_point(values: Floats) -> tuple[Integers, float]:
    """Whole numbers, rounded down, that `sums_into` cannot overflow on; and what 1 stands for."""
    unit = max(float(np.abs(values).max()) / _LARGEST_WHOLE, 1e-300)
    return np.floor(values / unit).astype(np.int64), unit


@kernel
def sums_into(
    rows: Rows, starts: Integers, values: Integers, unit: float, shares: Floats, out: Floats
) -> None:
    """For each cloud, the sum of its rows' values, times `unit` and its share.

    A loop for each cloud would end in a mispredicted branch that costs more than the loop. So one
    running total passes through all points, and a sum is the difference of two of its states.
    """
    totals = np.empty(_WINDOW, np.int64)
    cloud = total = before = 0
    for first in range(starts[0], starts[-1], _WINDOW):
        size = min(_WINDOW, starts[-1] - first)
        for point in range(size):
            total += lanes.item(values, lanes.item(rows, first + point))
            totals[np.uint64(point)] = total
        while cloud < len(out) and lanes.item(starts, cloud + 1) <= first + size:
            after = lanes.item(totals, lanes.item(starts, cloud + 1) - first - 1)
            out[cloud] = (after - before) * unit * lanes.item(shares, cloud)
            cloud, before = cloud + 1, after


@leaf_kernel
def relaxed_bounds(
    query: Query, targets: Targets, floors: Shorts, clouds: Integers, out: Floats
) -> None:
    """The better of two bounds for each of some clouds; on entry `out` holds step 1's.

    Either each point of the query goes to its nearest row; or each row goes to its nearest point,
    and each point adds the least that it would cost more to send a row there.
    """
    costs, rows, width = targets.costs, targets.rows, targets.costs.shape[1]
    for k in range(len(clouds)):
        # The clouds lie far apart in memory, so each is asked for well before it is needed.
        wide.prefetch(targets.starts, clouds[min(k + 8, len(clouds) - 1)])
        soon = lanes.item(targets.starts, clouds[min(k + 4, len(clouds) - 1)])
        wide.prefetch(rows, soon)
        wide.prefetch(rows, soon + 16)
        first, last = targets.starts[clouds[k]], targets.starts[clouds[k] + 1]
        nearest = extra = wide.full(np.float32(0.0))
        for at in range(0, width, BLOCK):
            near = more = wide.full(np.int16(PADDING))
            for point in range(first, last):
                row = np.uint32(lanes.item(rows, point))
                own = wide.load(costs, row * width + at)
                near, more = lanes.lesser(own, near), lanes.lesser(own - floors[row], more)
            nearest += wide.floats(near) * wide.load(query.mass, at)
            extra += wide.floats(more) * wide.load(query.mass, at)
        paid = out[k] / query.unit
        out[k] = _as_cost(query, max(lanes.total(nearest), lanes.total(extra) + paid))


@step
def _as_cost(query: Query, bound: float) -> float:
    bound -= _ROUNDING * (1.0 + len(query.mass) / 1_024)
    return bound * query.unit if bound > 0.0 else 0.0


@kernel
def raised_bounds(query: Query, targets: Targets, clouds: Integers, out: Floats) -> None:
    """On entry `out[k]` is a cutoff; the bound of `clouds[k]` is raised until it is above that."""
    size = 0
    for cloud in clouds:
        size = max(size, targets.starts[cloud + 1] - targets.starts[cloud])
    width = len(query.mass)
    work = _Prices(
        np.empty(size),
        np.empty(size, np.int16),
        np.empty(size, np.int16),
        np.empty(width, np.int16),
        np.empty(width, np.float32),
        np.empty(width, np.float32),
    )
    _raise_each(query, targets, clouds, work, out)


class _Prices(NamedTuple):
    # For each point of the cloud.
    mass: Floats
    shares: Shorts
    own: Shorts
    # For each point of the query.
    whole: Shorts
    exact: Vectors
    unmet: Vectors


@leaf_kernel
def _raise_each(
    query: Query, targets: Targets, clouds: Integers, work: _Prices, out: Floats
) -> None:
    for k in range(len(clouds)):
        rows = targets.rows[targets.starts[clouds[k]] : targets.starts[clouds[k] + 1]]
        total = 0.0
        for j in range(len(rows)):
            work.mass[j] = lanes.item(targets.weights, lanes.item(rows, j))
            total += work.mass[j]
        share = 1.0 / total
        for j in range(len(rows)):
            work.mass[j] *= share
            work.shares[j] = np.int16(work.mass[j] * _WHOLE_MASS + 0.5)
        out[k] = _as_cost(query, _ascend(query, targets.costs, rows, work, out[k] / query.unit))


@step
def _ascend(query: Query, costs: Shorts, rows: Rows, work: _Prices, cutoff: float) -> float:
    """Subgradient ascent with Polyak's step, as in `cutoff`, on the query's prices."""
    width = len(query.mass)
    for at in range(0, width, BLOCK):
        lanes.store(work.exact, at, wide.full(np.float32(0.0)))
        lanes.store(work.whole, at, wide.full(np.int16(0)))
    best = 0.0
    for _ in range(_ROUNDS):
        worth = _price_rows(costs, rows, work)
        priced, extra, slope = _price_points(query, costs, rows, work)
        best = max(best, worth + priced + extra)
        if best > cutoff + 1.0 or not cutoff < TOP:
            break
        length = _OVERSHOOT * (_AIM_ABOVE * cutoff + 2.0 - worth - priced) / (slope + 1e-9)
        for at in range(0, width, BLOCK):
            moved = wide.load(work.exact, at) + wide.load(work.unmet, at) * length
            moved = lanes.lesser(moved, _PRICE_LIMIT)
            moved = lanes.where(moved > -_PRICE_LIMIT, moved, -_PRICE_LIMIT)
            lanes.store(work.exact, at, moved)
            lanes.store(work.whole, at, wide.shorts(moved))
    return best


@step
def _price_rows(costs: Shorts, rows: Rows, work: _Prices) -> float:
    """Give each row the highest price that the points' prices allow. Returns mass @ u."""
    width = costs.shape[1]
    prices = wide.load(work.whole, 0)
    worth = 0.0
    for j in range(len(rows)):
        first = lanes.item(rows, j) * width
        reduced = wide.load(costs, first) - prices
        for at in range(BLOCK, width, BLOCK):
            reduced = lanes.lesser(
                wide.load(costs, first + at) - wide.load(work.whole, at), reduced
            )
        work.own[j] = price = wide.least(reduced)
        worth += work.mass[j] * price
    return worth


@step
def _price_points(
    query: Query, costs: Shorts, rows: Rows, work: _Prices
) -> tuple[float, float, float]:
    """mass @ v, what v could still rise by, and the slope along the unmet shares of mass."""
    width = costs.shape[1]
    priced = extra = slope = wide.full(np.float32(0.0))
    for at in range(0, width, BLOCK):
        prices, mass = wide.load(work.whole, at), wide.load(query.mass, at)
        room, received = wide.full(np.int16(32_767)), wide.full(np.int16(0))
        for j in range(len(rows)):
            slack = wide.load(costs, lanes.item(rows, j) * width + at) - prices - work.own[j]
            room = lanes.lesser(slack, room)
            received = lanes.where(slack == 0, received + work.shares[j], received)
        priced += wide.floats(prices) * mass
        extra += wide.floats(room) * mass
        unmet = mass - wide.floats(received) * (1.0 / _WHOLE_MASS)
        share = lanes.where(mass > 0.0, unmet / (mass + 1e-6), 0.0)
        slope += share * unmet
        lanes.store(work.unmet, at, share)
    return lanes.total(priced), lanes.total(extra), lanes.total(slope)
