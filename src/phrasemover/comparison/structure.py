"""Solving one problem with a method that looks at sentence structure."""

import numpy as np

from phrasemover.comparison.problem import Problem, Solution, check, linear_plan
from phrasemover.settings import Fused, Settings
from phrasemover.transport.clouds import Floats
from phrasemover.transport.disorder import POSITION_TERMS, FirmLinks, disorder, firm_links
from phrasemover.transport.fused import fused_into, mismatch_into

_NO_HEADS = np.empty((0, 0, 0), np.float32)


def solve_structured(settings: Settings, problem: Problem, itemised: bool = False) -> Solution:
    """The costs of each cell are filled in only if `itemised`."""
    if settings.fused:
        return _fused(settings.fused, problem, itemised)
    plan = linear_plan(problem)
    links, parts = plan_disorder(problem, plan)
    given = dict(settings.position_weights)
    weights = np.array([given.get(term, 0.0) for term in POSITION_TERMS] + [*settings.head_weights])
    terms = np.sqrt(parts.sum(axis=1))
    value = settings.words * float(np.vdot(plan, problem.cost)) + float(weights @ terms)
    if not itemised:
        return Solution(value, plan, problem.cost)
    # A term is the root of a sum over links, and is shared out in proportion to that sum's parts.
    structure = np.zeros_like(plan)
    cells = links.sources, links.targets
    structure[cells] = (weights / np.where(terms > 0, terms, 1.0)) @ parts / plan[cells]
    return Solution(value, plan, settings.words * problem.cost, structure)


def plan_disorder(problem: Problem, plan: Floats) -> tuple[FirmLinks, Floats]:
    links = firm_links(plan, problem.cost)
    source, target = problem.source.attention, problem.target.attention
    if source is None or target is None:
        source = target = _NO_HEADS
    return links, disorder(links, source, target)


def _fused(fused: Fused, problem: Problem, itemised: bool) -> Solution:
    """The mean over heads: of their values, of their plans, and of their costs by mass."""
    source, target, cost = problem[:3]
    assert source.attention is not None and target.attention is not None
    plan, mismatch = np.empty_like(cost), np.empty_like(cost)
    plans, paid = np.zeros_like(cost), np.zeros_like(cost)
    total = 0.0
    for own, other in zip(source.attention, target.attention, strict=True):
        a, b = own.astype(np.float64), other.astype(np.float64)
        weight = fused.alpha * (_balance(cost, a, b) if fused.balanced else 1.0)
        scale = 1.0 - fused.alpha + weight
        alpha = weight / scale if scale else 0.0
        value, status = fused_into(
            source.mass, target.mass, cost, a, b, alpha, fused.absolute, plan
        )
        check(status)
        total += scale * value
        if itemised:
            mismatch_into(a, b, plan, fused.absolute, mismatch)
            plans += plan
            paid += weight * plan * mismatch
    heads = len(source.attention)
    if not itemised:
        return Solution(total / heads, plan, cost)
    structure = paid / np.where(plans > 0, plans, 1.0)
    return Solution(total / heads, plans / heads, (1.0 - fused.alpha) * cost, structure)


def _balance(cost: Floats, a: Floats, b: Floats) -> float:
    """WSMD's k: the mean word cost over the mean squared difference of attention."""
    difference = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return float(cost.mean() / difference) if difference > 0 else 0.0
