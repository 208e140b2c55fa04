"""No bound exceeds the optimum, as POT finds it; and the bounds are close enough to be of use."""

import numpy as np
import ot
import pytest
from scipy.spatial.distance import cdist

from phrasemover.transport import bounds_table
from phrasemover.transport.bounds import (
    Targets,
    fixed_point,
    floors_into,
    raised_bounds,
    relaxed_bounds,
    sums_into,
)
from phrasemover.transport.clouds import Ground

WORDS, CLOUDS = 90, 12


def problem(seed, spread):
    """Vectors of very different lengths and weights, some of them equal or nearly so."""
    rng = np.random.default_rng(seed)
    ground = Ground(bool(seed % 2), [1.0, 0.5, 0.0][seed % 3])
    table = rng.normal(size=(WORDS, rng.choice([1, 2, 7, 50, 301]) if spread else 50))
    table[:10] = table[10:20] * (1 + rng.choice([0, 1e-6, 1e-3], (10, 1)))
    table *= 10 ** (spread * (rng.uniform(-4, 4) + rng.uniform(-1, 1, (WORDS, 1))))
    if ground.cosine:
        table /= np.linalg.norm(table, axis=1, keepdims=True)
    table = table.astype(np.float32)
    weights, tags = 10 ** (spread * rng.uniform(-3, 3, WORDS)), rng.integers(0, 60, WORDS)
    own = rng.choice(WORDS, rng.integers(1, 80), replace=False)
    clouds = [own, *(rng.integers(0, WORDS, rng.integers(1, 70)) for _ in range(CLOUDS - 1))]
    costs = cdist(table, table[own])
    costs = 0.5 * costs**2 if ground.cosine else costs
    costs[tags[:, None] == tags[own]] *= ground.same_tag
    mass = weights[own] / weights[own].sum()
    scale = costs.max() or 1.0
    optima = [
        scale * ot.emd2(weights[c] / weights[c].sum(), mass, costs[c] / scale) for c in clouds
    ]

    codes = bounds_table.coded(table, tags)
    query = bounds_table.prepare(table[own], mass, tags[own], ground, codes.norms.max())
    rows = np.concatenate(clouds).astype(np.int32)
    rows.flags.writeable = False
    starts = np.cumsum([0, *map(len, clouds)])
    targets = Targets(np.empty((WORDS, len(query.mass)), np.int16), weights, rows, starts)
    bounds_table.costs_into(query, codes, 0, WORDS, targets.costs)
    return query, targets, costs, np.array(optima)


@pytest.mark.parametrize("seed", range(60))
def test_no_bound_exceeds_the_optimum(seed):
    query, targets, costs, optima = problem(seed, spread=seed % 4)
    assert (targets.costs[:, : costs.shape[1]] * query.unit <= costs).all()
    floors, bounds = np.empty(WORDS, np.int16), np.empty(CLOUDS)
    floors_into(targets.costs, 0, WORDS, floors)
    whole, unit = fixed_point(targets.weights * floors * query.unit)
    shares = 1 / np.add.reduceat(targets.weights[targets.rows], targets.starts[:-1])
    sums_into(targets.rows, targets.starts, whole, unit, shares, bounds)
    assert (bounds <= optima).all()
    relaxed_bounds(query, targets, floors, np.arange(CLOUDS), bounds)
    assert (bounds <= optima).all()
    for factor in (0.0, 0.9, 1.0, 1.1, 50.0, np.inf):
        raised = factor * (optima + 1e-30)
        raised_bounds(query, targets, np.arange(CLOUDS), raised)
        assert (raised >= 0).all() and (raised <= optima).all()


def test_sums_of_clouds_of_any_size():
    rng = np.random.default_rng(0)
    starts = np.cumsum([7, 1, 1_023, 1_024, 1, 5_000, 2, 30])
    rows, values = rng.integers(0, 50, starts[-1], np.int32), rng.normal(size=50)
    rows.flags.writeable = False
    sums = np.empty(len(starts) - 1)
    sums_into(rows, starts, *fixed_point(values), np.full(len(sums), 2.0), sums)
    assert sums == pytest.approx(2 * np.add.reduceat(values[rows], starts[:-1]), abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_bounds_are_tight(seed):
    query, targets, costs, optima = problem(seed, spread=0)
    table = targets.costs[:, : costs.shape[1]] * query.unit
    assert table == pytest.approx(costs, abs=2e-3 * costs.max())
    raised = 0.9 * optima
    raised_bounds(query, targets, np.arange(CLOUDS), raised)
    assert (raised[1:] > 0.9 * optima[1:]).mean() > 0.7
