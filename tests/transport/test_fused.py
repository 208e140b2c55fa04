import numpy as np
import ot
import pytest

from phrasemover.errors import PhrasemoverError
from phrasemover.transport import solve, solve_fused
from phrasemover.transport.fused import mismatch_into

both_losses = pytest.mark.parametrize("loss", ["square", "absolute"])


def losses(first, second, loss):
    """The four-index table, indexed [i, j, k, l]."""
    gaps = np.abs(first[:, None, :, None] - second[None, :, None, :])
    return gaps**2 if loss == "square" else gaps


def with_structures(problems):
    random = np.random.default_rng(5)
    for a, b, cost in problems:
        first, second = (random.dirichlet(np.full(size, 0.3), size) for size in cost.shape)
        yield a, b, cost, first, second, random.choice([0.3, 0.9, 0.99, 1.0])


def ring(size):
    return np.roll(np.eye(size), 1, 0) + np.roll(np.eye(size), -1, 0)


@both_losses
def test_value_is_the_four_index_sum_at_a_stationary_plan(problems, loss):
    for a, b, cost, first, second, alpha in with_structures(problems(200, 19)):
        solution = solve_fused(a, b, cost, first, second, alpha, loss)
        plan, table = solution.plan, losses(first, second, loss)
        assert plan.min() >= 0
        assert np.r_[plan.sum(1), plan.sum(0)] == pytest.approx(np.r_[a, b], abs=1e-11)
        forward, backward = np.tensordot(table, plan), np.tensordot(plan, table)
        expected = np.sum(((1 - alpha) * cost + alpha * forward) * plan)
        assert solution.value == pytest.approx(expected, abs=1e-11)
        slope = (1 - alpha) * cost + alpha * (forward + backward)
        assert np.sum(slope * plan) - ot.emd2(a, b, slope) < 1e-3


@both_losses
def test_swapping_the_sides_changes_no_bit(problems, loss):
    for a, b, cost, first, second, alpha in with_structures(problems(300, 6)):
        one = solve_fused(a, b, cost, first, second, alpha, loss)
        other = solve_fused(b, a, cost.T, second, first, alpha, loss)
        assert one.value == other.value
        assert np.array_equal(one.plan, other.plan.T)


def test_follows_the_path_of_pot():
    random = np.random.default_rng(0)
    for _ in range(40):
        n, m = random.integers(2, 25, 2)
        a, b, cost = ot.unif(n), ot.unif(m), random.random((n, m))
        first, second = random.random((n, n)), random.random((m, m))
        expected = ot.gromov.fused_gromov_wasserstein2(
            cost, first, second, a, b, alpha=0.8, symmetric=False
        )
        assert solve_fused(a, b, cost, first, second, 0.8).value == pytest.approx(expected, 1e-4)


@both_losses
def test_without_structure_it_is_the_linear_problem(problems, loss):
    for a, b, cost, first, second, _ in with_structures(problems(40, 15)):
        value = solve_fused(a, b, cost, first, second, 0, loss).value
        assert value == pytest.approx(solve(a, b, cost).value, abs=1e-11)


@both_losses
@pytest.mark.parametrize("size", [1, 4, 5, 6, 12, 40, 90])
def test_a_ring_matches_any_relabelling_of_itself(size, loss):
    random = np.random.default_rng(0)
    masses, cost = ot.unif(size), random.random((size, size))
    for order in [np.arange(size), *(random.permutation(size) for _ in range(10))]:
        shuffled = ring(size)[np.ix_(order, order)]
        solution = solve_fused(masses, masses, cost, ring(size), shuffled, 1, loss)
        assert solution.value == 0
        matching = solution.plan > 0
        assert np.array_equal(matching @ shuffled @ matching.T, ring(size))


@both_losses
def test_identical_inputs_with_repeated_words_give_zero(loss):
    random = np.random.default_rng(0)
    for size in range(1, 30):
        words, masses = random.integers(0, 4, size), random.dirichlet(np.ones(size))
        cost, structure = np.abs(words[:, None] - words), random.random((size, size))
        assert solve_fused(masses, masses, cost, structure, structure, 0.9, loss).value == 0


def test_equal_structures_do_not_override_a_cheaper_plan():
    solution = solve_fused([0.5, 0.5], [0.5, 0.5], np.eye(2), np.diag([0, 1]), np.diag([0, 1]), 0.1)
    assert solution.value == pytest.approx(0.1 * 0.5)


def test_a_ring_is_not_two_rings():
    masses, halves = ot.unif(40), np.kron(np.eye(2), ring(20))
    assert solve_fused(masses, masses, np.zeros((40, 40)), ring(40), halves, 1).value > 0.001


def test_rounding_never_goes_below_zero():
    for n in range(2, 20):
        first, second = np.full((n, n), 0.7), np.full((n + 1, n + 1), 0.7)
        value = solve_fused(ot.unif(n), ot.unif(n + 1), np.ones((n, n + 1)), first, second, 1).value
        assert 0 <= value < 1e-13


@both_losses
def test_mismatch_is_the_four_index_sum(problems, loss):
    for a, b, cost, first, second, _ in with_structures(problems(60, 22)):
        for plan in (solve(a, b, cost).plan, np.outer(a, b)):
            out = np.full(plan.shape, np.nan)
            mismatch_into(first, second, plan, loss == "absolute", out)
            expected = np.tensordot(losses(first, second, loss), plan)
            assert out == pytest.approx(np.where(plan > 0, expected, 0), abs=1e-12)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alpha": 1.5}, "alpha"),
        ({"alpha": np.nan}, "alpha"),
        ({"alpha": "0.5"}, "alpha"),
        ({"loss": "kl"}, "loss"),
        ({"structure_a": np.eye(3)}, "structure_a has shape"),
        ({"structure_b": [[0, np.nan], [0, 0]]}, r"structure_b\[0, 1\] is nan"),
        ({"b": [1, 2]}, "same total"),
        ({"a": np.full(2001, 2 / 2001), "cost": np.ones((2001, 2))}, "limit"),
    ],
)
def test_bad_input_is_named(change, message):
    square = dict.fromkeys(["cost", "structure_a", "structure_b"], np.eye(2))
    with pytest.raises(PhrasemoverError, match=message):
        solve_fused(**{"a": [1, 1], "b": [1, 1], "alpha": 0.5, **square, **change})
