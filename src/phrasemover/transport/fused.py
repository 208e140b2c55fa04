"""Fused Gromov-Wasserstein by conditional gradient, from the product plan to a local optimum.

    minimise  (1 - alpha) * sum(cost * T)
              + alpha * sum over i, j, k, l of  loss(A[i, k] - B[j, l]) * T[i, j] * T[k, l]

The second term's gradient is linear in T. So each step computes it for the simplex's sparse
vertex alone, and mixes it into the running gradient as the vertex is mixed into the plan.
"""

from typing import NamedTuple

import numpy as np

from phrasemover.jit import inline, kernel, step
from phrasemover.parallel import interruptibly
from phrasemover.transport import lanes
from phrasemover.transport.gradient import (
    Structures,
    mean_square,
    product_gradient,
    stack,
    vertex_gradient,
)
from phrasemover.transport.lanes import WIDTH
from phrasemover.transport.mismatch import mismatch_into
from phrasemover.transport.simplex import OPTIMAL, STALLED, solve_into
from phrasemover.transport.start import mass_of
from phrasemover.transport.symmetry import comes_second, find_relabelling
from phrasemover.transport.tree import Floats, Workspace, new_workspace

__all__ = ["fused_into", "mismatch_into"]

_TOLERANCE = 1e-9
_MAX_STEPS = 100_000
_LINEAR_SOLVES = 32
"""A fused problem takes about as long as this many linear ones of its size."""


class _Descent(NamedTuple):
    """Flat (n, m) matrices, with slack for a last vector. The plan's slack stays 0."""

    cost: Floats  # already weighted by 1 - alpha
    plan: Floats
    gradient: Floats  # of the structure term, at the plan
    target: Floats  # the same at the vertex
    slope: Floats  # the gradient of the whole objective, with two axes as the simplex needs


def fused_into(
    a: Floats,
    b: Floats,
    cost: Floats,
    structure_a: Floats,
    structure_b: Floats,
    alpha: float,
    absolute: bool,
    plan: Floats,
) -> tuple[float, int]:
    """Fill `plan`, and return its value and a status. Swapping the sides changes no bit."""
    problem = a, b, cost, structure_a, structure_b, alpha, absolute
    return interruptibly(_LINEAR_SOLVES * cost.size, _solve, *problem, plan)


@kernel
def _solve(
    a: Floats,
    b: Floats,
    cost: Floats,
    structure_a: Floats,
    structure_b: Floats,
    alpha: float,
    absolute: bool,
    plan: Floats,
) -> tuple[float, int]:
    swap = comes_second(a, b, cost, structure_a, structure_b)
    if swap:
        a, b, structure_a, structure_b = b, a, structure_b, structure_a
    n, m = len(a), len(b)
    if n == 0:
        return np.nan, STALLED
    slope = np.empty((n + WIDTH, m), np.float64)[:n]
    descent = _Descent(_blank(n * m), _blank(n * m), _blank(n * m), _blank(n * m), slope)
    sums = _blank(2 * n * (m + WIDTH))
    structures = Structures(n, m, _blank(2 * n * n), _blank(2 * m * m), sums, absolute)
    work = new_workspace(n, m)
    down, across = (1, m) if swap else (m, 1)
    for i in range(cost.shape[0]):
        for j in range(cost.shape[1]):
            descent.cost[i * down + j * across] = (1.0 - alpha) * cost[i, j]

    if find_relabelling(a, b, descent.cost, structure_a, structure_b, work):
        for k in range(n):
            descent.plan[work.row[k] * m + work.column[k]] = a[work.row[k]]
        structure_term, status = 0.0, OPTIMAL
    else:
        stack(structures, structure_a, structure_b)
        scale = mass_of(a) / mass_of(b)
        squares = mean_square(structure_a, a) + mean_square(structure_b, b) * scale * scale
        offset = 0.0 if absolute else squares
        _start_at_product(structures, a, b, descent)
        structure_term, status = _descend(work, structures, a, b, alpha, offset, descent)

    for i in range(plan.shape[0]):
        for j in range(plan.shape[1]):
            plan[i, j] = descent.plan[i * down + j * across]
    return _dot(descent.cost, descent.plan) + alpha * structure_term, status


@inline
def _blank(size: int) -> Floats:
    return np.zeros(size + WIDTH, np.float64)


@step
def _dot(left: Floats, right: Floats) -> float:
    total = lanes.full(0.0)
    for at in range(0, len(left) - WIDTH, WIDTH):
        total += lanes.load(left, at) * lanes.load(right, at)
    return lanes.total(total)


@step
def _start_at_product(structures: Structures, a: Floats, b: Floats, descent: _Descent) -> None:
    m = len(b)
    shares, mass = descent.target, mass_of(b)
    for j in range(m):
        shares[j] = b[j] / mass
    for i in range(len(a)):
        for j in range(0, m, WIDTH):
            lanes.store(descent.plan, i * m + j, lanes.load(shares, j) * a[i])
    product_gradient(structures, a, shares, descent.gradient)


@step
def _descend(
    work: Workspace,
    structures: Structures,
    a: Floats,
    b: Floats,
    alpha: float,
    offset: float,
    descent: _Descent,
) -> tuple[float, int]:
    """Step towards the best vertex until the gain is negligible. Returns the structure term."""
    cost, plan, gradient, target, slope = descent
    n, m = len(a), len(b)
    for count in range(1, _MAX_STEPS):
        for at in range(0, n * m, WIDTH):
            lanes.store(slope, at, lanes.load(cost, at) + lanes.load(gradient, at) * alpha)
        best, status = solve_into(work, a, b, slope, np.inf, count > 1)
        if status != OPTIMAL:
            return np.nan, STALLED
        if _is_at_vertex(work, plan, m):
            break
        vertex_gradient(structures, work, target)
        linear, here = _dot(cost, plan), _dot(gradient, plan)
        mixed, there = _at_vertex(work, gradient, m), _at_vertex(work, target, m)
        # Along the line, the objective changes by  rate * length + curve * length**2.
        rate = best - linear - alpha * here
        curve = alpha * (0.5 * (here + there) - mixed)
        length = _best_length(rate, curve)
        _move(work, descent, m, length)
        gain = -length * (rate + curve * length)
        # Inside a face the steps zigzag and their gains shrink slowly, so patience runs out.
        size = abs(linear) + alpha * abs(offset + 0.5 * here)
        if gain <= _TOLERANCE * count * size + 1e-15 * alpha * offset:
            break
    else:
        return np.nan, STALLED
    term = offset + 0.5 * _dot(gradient, plan)
    return (0.0 if term < 0.0 else term), OPTIMAL


@step
def _is_at_vertex(work: Workspace, plan: Floats, m: int) -> bool:
    differences = 0
    for edge in range(work.edges[0]):
        differences += work.amount[edge] != plan[work.row[edge] * m + work.column[edge]]
    return differences == 0


@step
def _at_vertex(work: Workspace, matrix: Floats, m: int) -> float:
    total = 0.0
    for edge in range(work.edges[0]):
        total += work.amount[edge] * lanes.item(matrix, work.row[edge] * m + work.column[edge])
    return total


@step
def _best_length(rate: float, curve: float) -> float:
    if curve > 0.0:
        length = -rate / (2.0 * curve)
        return 1.0 if length > 1.0 else length if length > 0.0 else 0.0
    return 1.0 if rate + curve < 0.0 else 0.0


@step
def _move(work: Workspace, descent: _Descent, m: int, length: float) -> None:
    _, plan, gradient, target, _ = descent
    for at in range(0, len(plan) - WIDTH, WIDTH):
        lanes.store(plan, at, lanes.load(plan, at) * (1.0 - length))
        mixed = lanes.load(gradient, at) * (1.0 - length) + lanes.load(target, at) * length
        lanes.store(gradient, at, mixed)
    for edge in range(work.edges[0]):
        plan[work.row[edge] * m + work.column[edge]] += length * work.amount[edge]
