"""Lower bounds on the transport from one cloud to each of many, from a table of costs.

Any prices v on the query's points and u on the other cloud's with u[j] + v[i] <= cost[j, i] give
the bound mass @ u + mass @ v. `relaxed_bounds` tries two obvious choices on every cloud, and
`raised_bounds` improves the prices of the few that are left. Costs and prices are 16-bit integers,
so one instruction serves 32 points of the query, and the inequality holds without rounding.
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
def summarise_rows(targets: Targets, values: Floats, start: int, stop: int, sums: Floats) -> None:
    """For each row: its weight, that times its least cost, that times its value, its least cost."""
    width = targets.costs.shape[1]
    for row in range(start, stop):
        costs = wide.load(targets.costs, row * width)
        for at in range(BLOCK, width, BLOCK):
            costs = lanes.lesser(wide.load(targets.costs, row * width + at), costs)
        least, weight = wide.least(costs), targets.weights[row]
        sums[row, 0], sums[row, 1] = weight, weight * least
        sums[row, 2], sums[row, 3] = weight * values[row], least


@leaf_kernel
def relaxed_bounds(
    query: Query,
    targets: Targets,
    sums: Floats,
    start: int,
    stop: int,
    bounds: Floats,
    means: Floats,
) -> None:
    """For some clouds, a bound and the weighted mean of the rows' values.

    Either each point of the query goes to its nearest row; or each row goes to its nearest point,
    and each point adds the least that it would cost more to send a row there.
    """
    costs, rows, width = targets.costs, targets.rows, targets.costs.shape[1]
    for cloud in range(start, stop):
        first, last = lanes.item(targets.starts, cloud), lanes.item(targets.starts, cloud + 1)
        nearest = extra = wide.full(np.float32(0.0))
        total = wide.load_four(sums, 0) * 0.0
        for at in range(0, width, BLOCK):
            near = more = wide.full(np.int16(PADDING))
            total = total * 0.0
            for point in range(first, last):
                row = np.int64(lanes.item(rows, point))
                own = wide.load(costs, row * width + at)
                near = lanes.lesser(own, near)
                more = lanes.lesser(own - np.int16(lanes.item(sums, 4 * row + 3)), more)
                total += wide.load_four(sums, 4 * row)
            nearest += wide.floats(near) * wide.load(query.mass, at)
            extra += wide.floats(more) * wide.load(query.mass, at)
        share = 1.0 / wide.lane(total, 0)
        bound = max(lanes.total(nearest), lanes.total(extra) + wide.lane(total, 1) * share)
        bounds[cloud] = _as_cost(query, bound)
        means[cloud] = wide.lane(total, 2) * share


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
