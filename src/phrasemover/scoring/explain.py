"""The alignment of one pair of encoded texts."""

from typing import NamedTuple

import numpy as np

from phrasemover.methods.settings import Settings
from phrasemover.models.encoders.points import Layout
from phrasemover.results.alignment import Alignment
from phrasemover.results.units import AlignedText, Flow, Skipped, Unit
from phrasemover.scoring.distances import closest_readings
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import CostedPlan, TransportProblem, linear_plan, marginal, pose
from phrasemover.transport.clouds import Floats, Integers, Vectors

_ROUNDING = 1e-13  # less mass than this is what is left over from sums of masses


class _Described(NamedTuple):
    side: AlignedText
    unit_of_point: Integers
    skipped: list[Skipped]


def explain(
    settings: Settings, batch: Batch, first: int, second: int, signature: str, lang: str
) -> Alignment:
    """Align two texts of a batch, in the pair of their readings that is closest."""
    a, b, distance = closest_readings(settings, batch, first, second)
    source = _describe(settings, batch, a, "source")
    target = _describe(settings, batch, b, "target")
    flows: tuple[Flow, ...] = ()
    if settings.words or settings.structured:
        flows = _flows(_solve(settings, pose(settings, batch, a, batch, b)), source, target)
    return Alignment(
        distance,
        source.side,
        target.side,
        flows,
        _named_terms(settings, batch, np.array([a]), np.array([b])),
        (*source.skipped, *target.skipped),
        settings.name,
        signature,
        lang,
    )


def _named_terms(settings: Settings, batch: Batch, a: Integers, b: Integers) -> dict[str, float]:
    named: dict[str, float] = {}
    for term in settings.terms:
        features = batch.features[term.key]
        named |= term.explain(float(term.score(features, features, a, b)[0]))
    for reading in (a[0], b[0]):
        if surcharge := float(batch.surcharges[reading]):
            is_literal = batch.layouts[reading]().reading.literal
            name = "literal reading" if is_literal else "figurative reading"
            named[name] = named.get(name, 0.0) + surcharge
    return named


def _solve(settings: Settings, problem: TransportProblem) -> CostedPlan:
    if settings.structured:
        from phrasemover.scoring.structure import solve_structured

        solution = solve_structured(settings, problem)
    else:
        plan, cost = linear_plan(problem), problem.cost
        cost *= settings.words
        solution = CostedPlan(float(np.vdot(plan, cost)), plan, cost)
    if not problem.swapped:
        return solution
    value, plan, cost, structure = solution
    return CostedPlan(value, plan.T, cost.T, None if structure is None else structure.T)


def _flows(solution: CostedPlan, source: _Described, target: _Described) -> tuple[Flow, ...]:
    """The plan between points, added up by unit: a phrase may be several points."""
    cells = np.nonzero(solution.plan > _ROUNDING)
    mass = solution.plan[cells]
    width = len(target.side.units)
    links = source.unit_of_point[cells[0]] * width + target.unit_of_point[cells[1]]
    links, link_of_cell = np.unique(links, return_inverse=True)
    moved = np.bincount(link_of_cell, mass)
    word_cost, structure_cost = (
        np.bincount(link_of_cell, mass * (0.0 if cost is None else cost[cells])) / moved
        for cost in (solution.word_cost, solution.structure_cost)
    )
    columns = (column.tolist() for column in (links, moved, word_cost, structure_cost))
    return tuple(
        Flow(source.side.units[link // width], target.side.units[link % width], *amounts)
        for link, *amounts in zip(*columns, strict=True)
    )


def _describe(settings: Settings, batch: Batch, reading: int, name: str) -> _Described:
    layout = batch.layouts[reading]()
    points = marginal(batch, reading)
    places: dict[Unit, int] = {}
    units = (_unit(layout, point) for point in range(len(layout.spans)))
    unit_of_point = np.array([places.setdefault(unit, len(places)) for unit in units])
    attention = None
    if points.attention is not None:
        members = np.eye(len(places))[unit_of_point]
        weights = np.array(settings.head_weights) if any(settings.head_weights) else None
        mean = np.average(points.attention, axis=0, weights=weights)
        attention = (members / members.sum(axis=0)).T @ mean @ members
    original = layout.reading.original
    mass = np.asarray(np.bincount(unit_of_point, points.mass), np.float64)
    skipped = [_skipped(layout, *found, name) for found in sorted(layout.skipped)]
    directions = _directions(batch.clouds.table[points.rows], points.mass, unit_of_point)
    described = AlignedText(original, tuple(places), mass, directions, attention)
    return _Described(described, unit_of_point, skipped)


def _directions(vectors: Vectors, mass: Floats, unit_of_point: Integers) -> Vectors:
    sums = (vectors * mass[:, None]).astype(np.float32)
    if unit_of_point.max() + 1 < len(vectors):
        parts, sums = sums, np.zeros((unit_of_point.max() + 1, vectors.shape[1]), np.float32)
        np.add.at(sums, unit_of_point, parts)
    sizes = np.linalg.norm(sums, axis=1, keepdims=True)
    return np.asarray(sums / np.where(sizes > 0, sizes, 1.0), np.float32)


def _unit(layout: Layout, point: int) -> Unit:
    reading = layout.reading
    if point in layout.special:
        leading = all(earlier in layout.special for earlier in range(point))
        edge = 0 if leading else len(reading.original)
        return Unit(layout.special[point], edge, edge)
    start, end = map(int, layout.spans[point])
    while start + 1 < end and reading.text[start].isspace():  # some subwords include the space
        start += 1
    start, end, phrase = reading.locate(start, end)
    meaning = phrase.meaning if phrase else None
    return Unit(reading.original[start:end], start, end, phrase is not None, meaning)


def _skipped(layout: Layout, start: int, end: int, reason: str, name: str) -> Skipped:
    reading = layout.reading
    word = reading.text[start:end]
    first, last, phrase = reading.locate(start, end)
    if phrase and phrase.meaning:
        reason = f"{word!r} in its meaning: {reason}"
    elif phrase:
        shift = phrase.written[0] - phrase.start
        first, last = reading.normalised.original_span(start + shift, end + shift)
    return Skipped(reading.original[first:last], first, last, name, reason)
