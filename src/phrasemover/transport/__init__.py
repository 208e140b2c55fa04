"""Optimal transport on arrays: exact linear solves, alone or in batches, and fused solves.

The kernels are imported on first use, so importing this package does not load Numba.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.parallel import interruptibly

__all__ = ["solve", "solve_fused", "solve_many"]

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Solution:
    value: float
    plan: Floats
    potentials: tuple[Floats, Floats]
    """(u, v) with u[i] + v[j] <= cost[i, j] and a @ u + b @ v == value: the proof of optimality."""


@dataclass(frozen=True, eq=False)
class FusedSolution:
    value: float
    plan: Floats


def solve(a: ArrayLike, b: ArrayLike, cost: ArrayLike) -> Solution:
    """Minimise `sum(cost * plan)` over plans >= 0 whose rows sum to `a` and columns to `b`.

    Costs may be negative and masses zero. The totals of `a` and `b` must agree to one part in a
    million; `b` is scaled to the total of `a`. The value is exact but for rounding, of about
    1e-15 * (n + m) of the largest cost: forbid a cell with a large cost, not an enormous one.
    """
    from phrasemover.transport import checks, simplex

    a, b, cost = checks.linear_problem(a, b, cost)
    plan, potentials = np.empty(cost.shape), np.empty(len(a) + len(b))
    value, status = interruptibly(cost.size, simplex.solve_once, a, b, cost, plan, potentials)
    if status != simplex.OPTIMAL:
        raise PhrasemoverError(checks.STALLED_MESSAGE)
    return Solution(value, plan, (potentials[: len(a)], potentials[len(a) :]))


def solve_many(
    problems: Iterable[tuple[ArrayLike, ArrayLike, ArrayLike]], threads: int | None = None
) -> Floats:
    """The values that `solve` gives for `(a, b, cost)` problems of any sizes, on all cores.

    Tuples of C-contiguous float64 arrays are read in place; anything else is converted first.
    """
    from phrasemover.transport import batch

    return batch.solve_all(problems, threads)


def solve_fused(
    a: ArrayLike,
    b: ArrayLike,
    cost: ArrayLike,
    structure_a: ArrayLike,
    structure_b: ArrayLike,
    alpha: float,
    loss: Literal["square", "absolute"] = "square",
) -> FusedSolution:
    """Find a local minimum, over the plans T that `solve` allows, of

        (1 - alpha) * sum(cost * T)
        + alpha * sum(loss(structure_a[i, k] - structure_b[j, l]) * T[i, j] * T[k, l])

    The structures need not be symmetric. The result is deterministic, and the same to the last
    bit when the sides are swapped.
    """
    from phrasemover.transport import checks, fused, simplex

    if loss not in ("square", "absolute"):
        raise PhrasemoverError(f'loss must be "square" or "absolute", not {loss!r}')
    if not (isinstance(alpha, (float, Real)) and 0 <= alpha <= 1):
        raise PhrasemoverError(f"alpha must be a number from 0 to 1, not {alpha!r}")
    a, b, cost = checks.linear_problem(a, b, cost)
    n, m = cost.shape
    if max(n, m) > limits.STRUCTURE_UNITS:
        raise PhrasemoverError(
            f"a side has {max(n, m):,} masses; "
            f"the limit for a fused solve is {limits.STRUCTURE_UNITS:,}"
        )
    structure_a = checks.structure("structure_a", structure_a, n)
    structure_b = checks.structure("structure_b", structure_b, m)
    plan = np.empty((n, m))
    value, status = fused.fused_into(
        a, b, cost, structure_a, structure_b, float(alpha), loss == "absolute", plan
    )
    if status != simplex.OPTIMAL:
        raise PhrasemoverError(checks.STALLED_MESSAGE)
    return FusedSolution(value, plan)
