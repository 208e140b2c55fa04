import numpy as np
import ot
import pytest
from scipy.optimize import linear_sum_assignment, linprog

from phrasemover.errors import PhrasemoverError
from phrasemover.transport import solve

HALVES = [0.5, 0.5]


def assert_proven_optimal(a, b, cost, tolerance=1e-11):
    solution = solve(a, b, cost)
    u, v = solution.potentials
    assert solution.plan.min() >= 0
    assert np.abs(solution.plan.sum(1) - a).max() < tolerance
    assert np.abs(solution.plan.sum(0) - b).max() < tolerance
    assert (cost - u[:, None] - v).min() > -tolerance
    assert solution.value == pytest.approx(np.sum(cost * solution.plan), abs=tolerance)
    assert solution.value == pytest.approx(a @ u + b @ v, abs=tolerance)


def test_worked_example():
    solution = solve([0.75, 0.25], HALVES, [[1, 3], [4, 2]])
    assert solution.value == 1.75
    assert solution.plan.tolist() == [[0.5, 0.25], [0, 0.25]]


@pytest.mark.parametrize(("count", "largest"), [(1500, 9), (600, 50), (30, 400)])
def test_potentials_prove_the_plan_optimal(problems, count, largest):
    for problem in problems(count, largest):
        assert_proven_optimal(*problem)


@pytest.mark.parametrize("shape", [(1, 3000), (3000, 1), (3, 2500), (2500, 3)])
def test_long_thin_problems(shape):
    cost = np.random.default_rng(0).random(shape)
    assert_proven_optimal(*(np.full(size, 1 / size) for size in shape), cost, 1e-10)


def test_agrees_with_pot(problems):
    for problem in problems(300, 60, seed=1):
        assert solve(*problem).value == pytest.approx(ot.emd2(*problem), abs=1e-11)


def test_agrees_with_highs(problems):
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    for a, b, cost in problems(60, 12, seed=2):
        n, m = cost.shape
        sums = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
        expected = linprog(
            cost.ravel(), A_eq=sums, b_eq=np.r_[a, b], options={**tight, "presolve": False}
        )
        assert solve(a, b, cost).value == pytest.approx(expected.fun, abs=1e-9)


@pytest.mark.parametrize("kind", ["equal", "chain", "rank one"])
def test_costs_that_leave_the_greedy_start_no_clear_choice(kind):
    steps = np.linspace(0, 1, 300)
    cost = {"equal": np.zeros((300, 300)), "chain": np.maximum.outer(steps, steps)}
    masses = np.full(300, 1 / 300)
    assert_proven_optimal(masses, masses, cost.get(kind, np.outer(steps, steps)))


def test_unit_masses_give_an_assignment():
    cost = np.random.default_rng(0).integers(0, 20, (150, 150))
    solution = solve(np.ones(150), np.ones(150), cost)
    assert solution.value == pytest.approx(cost[linear_sum_assignment(cost)].sum(), rel=1e-12)
    assert np.count_nonzero(solution.plan) == 150


def test_a_shuffled_copy_costs_exactly_nothing():
    random = np.random.default_rng(0)
    for size in range(1, 60):
        points, masses, order = random.random(size), random.random(size), random.permutation(size)
        cost = np.abs(points[:, None] - points[order])
        assert solve(masses / masses.sum(), masses[order] / masses[order].sum(), cost).value == 0


@pytest.mark.parametrize("scale", [1e-50, 1e-12, 1e12, 1e50])
def test_scale_of_costs_and_masses_does_not_matter(problems, scale):
    for a, b, cost in problems(40, 20):
        expected = pytest.approx(solve(a, b, cost).value, abs=1e-12)
        assert solve(a, b, cost * scale).value / scale == expected
        assert solve(a * scale, b * scale, cost).value / scale == expected


def test_a_large_cost_forbids_a_cell():
    random = np.random.default_rng(0)
    for size in range(2, 40):
        cost = random.random((size, size))
        cost[(random.random((size, size)) < 0.5) & ~np.eye(size, dtype=bool)] = 1e6
        expected = cost[linear_sum_assignment(np.minimum(cost, 1000))].sum()
        assert solve(np.ones(size), np.ones(size), cost).value == pytest.approx(expected, abs=1e-9)


def test_masses_normalised_in_single_precision():
    a, b = np.full(3, 1 / 3, np.float32), np.full(7, 1 / 7, np.float32)
    assert solve(a, b, np.ones((3, 7))).value == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize(
    ("a", "b", "cost", "message"),
    [
        (HALVES, HALVES, [[0, np.nan], [1, 0]], r"cost\[0, 1\] is nan"),
        (HALVES, HALVES, [[0, 1], [np.inf, 0]], r"cost\[1, 0\] is inf"),
        (HALVES, HALVES, [[0, 1], [-1e308, 0]], "at most"),
        ([np.nan, 1], HALVES, np.eye(2), r"a\[0\] is nan"),
        (HALVES, [1.5, -0.5], np.eye(2), r"b\[1\] is -0.5"),
        (HALVES, [0.5, 0.6], np.eye(2), "same total"),
        ([0, 0], [0, 0], np.eye(2), "a has no mass"),
        ([], HALVES, np.zeros((0, 2)), "a has no mass"),
        (HALVES, [1], np.eye(2), r"shape \(2, 2\).*\(2, 1\)"),
        ([HALVES], HALVES, np.eye(2), "list of masses"),
        (1, [1], [[1]], "list of masses"),
        (HALVES, HALVES, [[0, 1], [1]], "not an array of real numbers"),
        (HALVES, HALVES, np.eye(2) * 1j, "not an array of real numbers"),
        (["0.5", "0.5"], HALVES, np.eye(2), "not an array of real numbers"),
        (HALVES, HALVES, np.ma.masked_equal(np.eye(2), 1), "masked"),
        (np.ones(10_001), [10_001], np.ones((10_001, 1)), "limit"),
    ],
)
def test_bad_input_is_named(a, b, cost, message):
    with pytest.raises(PhrasemoverError, match=message):
        solve(a, b, cost)
