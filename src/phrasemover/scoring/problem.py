"""One pair of readings as a transport problem, with a point for every word in its place."""

from typing import NamedTuple

import numpy as np

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.methods.settings import Settings
from phrasemover.parallel import interruptibly, on_own_thread
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.weighing import too_many_units
from phrasemover.transport.clouds import (
    Floats,
    Ground,
    Rows,
    Vectors,
    costs_into,
    precedence,
)
from phrasemover.transport.learned import describe_pair, learned_costs
from phrasemover.transport.simplex import OPTIMAL, solve_once

_TIE_BREAK = 1e-10


class Marginal(NamedTuple):
    """One side of a transport problem."""

    rows: Rows
    mass: Floats
    attention: Vectors | None


class TransportProblem(NamedTuple):
    """The sides are ordered by content, so that a against b is the same problem as b against a."""

    source: Marginal
    target: Marginal
    cost: Floats
    swapped: bool
    identical: bool


class CostedPlan(NamedTuple):
    value: float
    plan: Floats
    word_cost: Floats
    structure_cost: Floats | None = None
    """Both costs are per unit of mass, with the method's weights in them."""


def ground(settings: Settings) -> Ground:
    return Ground(settings.cosine, float(settings.same_word))


def marginal(batch: Batch, reading: int) -> Marginal:
    clouds = batch.clouds
    rows = clouds.rows[clouds.starts[reading] : clouds.starts[reading + 1]]
    weights = clouds.weights[rows]
    attention = batch.attention[reading] if len(batch.attention) else None
    return Marginal(rows, weights / weights.sum(), attention)


def pose(settings: Settings, left: Batch, a: int, right: Batch, b: int) -> TransportProblem:
    """The masses and word costs between reading `a` on the left and reading `b` on the right."""
    source, target = marginal(left, a), marginal(right, b)
    if (size := max(len(source.rows), len(target.rows))) > limits.UNITS:
        raise PhrasemoverError(
            f"an alignment counts repeated words too, and {too_many_units(size)}"
        )
    order = precedence(
        left.clouds, source.rows, source.mass, right.clouds, target.rows, target.mass
    )
    if order > 0:
        left, source, right, target = right, target, left, source
    cells = len(source.rows) * len(target.rows)
    if settings.learned:
        sides = left.clouds, source.rows, source.mass, right.clouds, target.rows, target.mass
        described = on_own_thread(describe_pair, *sides)
        cost = interruptibly(cells, learned_costs, described, settings.learned.cost_network)
    else:
        cost = np.empty((len(source.rows), len(target.rows)))
        points = left.clouds, source.rows, right.clouds, target.rows
        interruptibly(cells, costs_into, *points, ground(settings), cost)
    return TransportProblem(source, target, cost, order > 0, order == 0)


def linear_plan(problem: TransportProblem) -> Floats:
    """An optimal plan for the word costs. Among equals, it keeps repeated words in order."""
    source, target, cost = problem[:3]
    if problem.identical:
        return np.diag(source.mass)
    n, m = cost.shape
    nudged = np.subtract.outer((np.arange(n) + 0.5) / n, (np.arange(m) + 0.5) / m)
    nudged *= nudged
    nudged *= _TIE_BREAK * (cost.max() or 1.0)
    nudged += cost
    masses = source.mass, target.mass
    check(interruptibly(n * m, solve_once, *masses, nudged, nudged, np.empty(n + m))[1])
    return nudged


def check(status: int) -> None:
    if status != OPTIMAL:
        raise PhrasemoverError("the solver reached its iteration limit without an optimum")
