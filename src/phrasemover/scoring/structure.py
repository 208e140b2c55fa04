"""Solving one problem with a method that looks at sentence structure."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from phrasemover.methods.settings import Fused, Settings
from phrasemover.scoring.problem import CostedPlan, TransportProblem, check, linear_plan
from phrasemover.transport.clouds import Floats
from phrasemover.transport.disorder import POSITION_TERMS, FirmLinks, disorder, firm_links
from phrasemover.transport.fused import fused_into, mismatch_into

_NO_HEADS = np.empty((0, 0, 0), np.float32)


def structured_value(settings: Settings, problem: TransportProblem) -> float:
    if settings.fused:
        return fmean(fused_values(settings.fused, problem))
    return solve_structured(settings, problem).value


def solve_structured(settings: Settings, problem: TransportProblem) -> CostedPlan:
    if settings.fused:
        return _fused(settings.fused, problem)
    plan = linear_plan(problem)
    links, parts = plan_disorder(problem, plan)
    given = dict(settings.position_weights)
    weights = np.array([given.get(term, 0.0) for term in POSITION_TERMS] + [*settings.head_weights])
    terms = np.sqrt(parts.sum(axis=1))
    value = settings.words * float(np.vdot(plan, problem.cost)) + float(weights @ terms)
    # A term is the root of a sum over links, and is shared out in proportion to that sum's parts.
    structure = np.zeros_like(plan)
    cells = links.sources, links.targets
    structure[cells] = (weights / np.where(terms > 0, terms, 1.0)) @ parts / plan[cells]
    return CostedPlan(value, plan, settings.words * problem.cost, structure)


def plan_disorder(problem: TransportProblem, plan: Floats) -> tuple[FirmLinks, Floats]:
    links = firm_links(plan, problem.cost)
    source, target = problem.source.attention, problem.target.attention
    if source is None or target is None:
        source = target = _NO_HEADS
    return links, disorder(links, source, target)


def fused_values(fused: Fused, problem: TransportProblem) -> list[float]:
    """The distance under each head."""
    plan = np.empty_like(problem.cost)
    return [_solve_head(fused, problem, a, b, plan)[0] for a, b in _heads(problem)]


def _fused(fused: Fused, problem: TransportProblem) -> CostedPlan:
    """The mean over heads: of their values, of their plans, and of their costs by mass."""
    cost = problem.cost
    plan, mismatch = np.empty_like(cost), np.empty_like(cost)
    plans, paid = np.zeros_like(cost), np.zeros_like(cost)
    values = []
    for a, b in _heads(problem):
        value, weight = _solve_head(fused, problem, a, b, plan)
        mismatch_into(a, b, plan, fused.absolute, mismatch)
        values.append(value)
        plans += plan
        paid += weight * plan * mismatch
    structure = paid / np.where(plans > 0, plans, 1.0)
    return CostedPlan(fmean(values), plans / len(values), (1.0 - fused.alpha) * cost, structure)


def _heads(problem: TransportProblem) -> Iterator[tuple[Floats, Floats]]:
    assert problem.source.attention is not None and problem.target.attention is not None
    for a, b in zip(problem.source.attention, problem.target.attention, strict=True):
        yield a.astype(np.float64), b.astype(np.float64)


def _solve_head(
    fused: Fused, problem: TransportProblem, a: Floats, b: Floats, plan: Floats
) -> tuple[float, float]:
    """Fill the plan. Returns its value, and the weight of the mismatch in that."""
    source, target, cost = problem[:3]
    weight = fused.alpha * (_balance(cost, a, b) if fused.balanced else 1.0)
    scale = 1.0 - fused.alpha + weight
    alpha = weight / scale if scale else 0.0
    value, status = fused_into(source.mass, target.mass, cost, a, b, alpha, fused.absolute, plan)
    check(status)
    return scale * value, weight


def _balance(cost: Floats, a: Floats, b: Floats) -> float:
    """WSMD's k: the mean word cost over the mean squared difference of attention."""
    difference = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return float(cost.mean() / difference) if difference > 0 else 0.0
