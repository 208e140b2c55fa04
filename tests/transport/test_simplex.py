import numpy as np
import ot
import pytest

from phrasemover.transport.simplex import (
    CUT_OFF,
    OPTIMAL,
    STALLED,
    new_workspace,
    solve_into,
    write_plan,
)


def solved(work, a, b, cost, cutoff=np.inf, warm=False):
    value, status = solve_into(work, a, b, cost, cutoff, warm)
    assert status == OPTIMAL
    plan = np.full(cost.shape, np.nan)
    write_plan(work, plan)
    return value, plan


def test_a_used_workspace_gives_the_same_bits_as_a_new_one(problems):
    used = new_workspace(40, 40)
    for a, b, cost in problems(500, 40):
        value, plan = solved(used, a, b, cost)
        fresh_value, fresh_plan = solved(new_workspace(*cost.shape), a, b, cost)
        assert value == fresh_value
        assert np.array_equal(plan, fresh_plan)
        assert plan.sum(1) == pytest.approx(a, abs=1e-12)


def test_warm_starts_follow_a_changing_cost(problems):
    random = np.random.default_rng(0)
    work = new_workspace(30, 30)
    for a, b, cost in problems(60, 30):
        solved(work, a, b, cost)
        for change in (0, 0.01, 1):
            cost = cost + change * random.normal(size=cost.shape)
            value, _ = solved(work, a, b, cost, warm=True)
            assert value == pytest.approx(ot.emd2(a, b, cost), abs=1e-11)


def test_a_warm_start_after_a_cutoff_is_still_exact(problems):
    work = new_workspace(30, 30)
    for a, b, cost in problems(200, 30):
        expected = ot.emd2(a, b, cost)
        for margin in (10, 0.01):
            solve_into(work, a, b, cost, expected - margin, False)
            assert solved(work, a, b, cost, warm=True)[0] == pytest.approx(expected, abs=1e-11)


def test_a_cutoff_returns_a_true_bound_or_the_same_optimum(problems):
    work = new_workspace(80, 80)
    for a, b, cost in problems(500, 80):
        optimum, _ = solved(work, a, b, cost)
        assert solve_into(work, a, b, cost, optimum, False) == (optimum, OPTIMAL)
        assert solve_into(work, a, b, cost, cost.min() - 1, False)[1] == CUT_OFF
        for margin in (1e-14, 1e-3, 0.03, 0.3):
            value, status = solve_into(work, a, b, cost, optimum - margin, False)
            if status == CUT_OFF:
                assert optimum - margin < value <= optimum
            else:
                assert (value, status) == (optimum, OPTIMAL)


def test_the_cutoff_fires_close_to_the_optimum():
    random = np.random.default_rng(0)
    work, masses = new_workspace(20, 20), np.full(20, 0.05)
    fired = 0
    for _ in range(100):
        x, y = random.normal(size=(2, 20, 50))
        cost = ot.dist(x, y, "euclidean")
        cutoff = 0.98 * ot.emd2(masses, masses, cost)
        fired += solve_into(work, masses, masses, cost, cutoff, False)[1] == CUT_OFF
    assert fired > 90


@pytest.mark.parametrize(
    ("a", "b", "cost"),
    [
        ([1.0, 1.0], [1.0, 1.0], np.full((2, 2), np.nan)),
        ([1.0, 1.0], [1.0, 1.0], np.full((2, 2), np.inf)),
        ([1.0, np.nan], [1.0, 1.0], np.eye(2)),
        ([0.0, 0.0], [1.0, 1.0], np.eye(2)),
        ([], [], np.eye(0)),
        ([1.0], [1.0], np.eye(2)),
        ([1.0] * 50, [1.0] * 50, np.eye(50)),
    ],
)
def test_what_cannot_be_solved_gives_no_plausible_number(a, b, cost):
    value, status = solve_into(new_workspace(2, 2), np.array(a), np.array(b), cost, np.inf, False)
    assert status == STALLED
    assert np.isnan(value)
