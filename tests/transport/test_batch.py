import pickle

import numpy as np
import pytest

from phrasemover.errors import PhrasemoverError
from phrasemover.transport import batch as batch_solver
from phrasemover.transport import solve, solve_many

GOOD = (np.full(2, 0.5), np.full(2, 0.5), np.array([[1.0, 3.0], [4.0, 2.0]]))


@pytest.mark.parametrize("threads", [1, 2, 5, None])
def test_a_batch_gives_the_bits_of_single_solves(problems, threads):
    batch = list(problems(600, 60))
    assert solve_many(batch, threads).tolist() == [solve(*problem).value for problem in batch]


def test_this_platform_has_the_known_layout():
    assert batch_solver._layout_is_known()


@pytest.mark.parametrize(
    "offset", ["_TYPE", "_LENGTH", "_ITEMS", "_DATA", "_AXES", "_DTYPE", "_FLAGS", "_BYTE_ORDER"]
)
def test_another_layout_is_noticed_and_no_memory_is_read(problems, monkeypatch, offset):
    batch = list(problems(70, 12))
    expected = solve_many(batch).tolist()
    monkeypatch.setattr(batch_solver, offset, getattr(batch_solver, offset) - 8)
    monkeypatch.setattr(batch_solver, "_layout_is_known", batch_solver._layout_is_known.__wrapped__)
    monkeypatch.setattr(batch_solver, "_solve_range", None)
    assert solve_many(batch).tolist() == expected
    with pytest.raises(PhrasemoverError, match=r"^problem 1 is not"):
        solve_many([GOOD, 7])


def frozen(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "recast",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        frozen,
        np.ma.array,
        lambda array: array.astype(np.float32),
        lambda array: array.astype(">f8"),
        lambda array: array.astype("<f8"),
        lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
        lambda array: np.flip(np.flip(array).copy()),
        lambda array: pickle.loads(pickle.dumps(array)),
        lambda array: np.frombuffer(b"x" + array.tobytes(), offset=1).reshape(array.shape),
    ],
)
def test_arrays_of_any_form(problems, recast):
    batch = list(problems(30, 12))
    mixed = [tuple(map(recast, problem)) if k % 2 else problem for k, problem in enumerate(batch)]
    assert solve_many(mixed) == pytest.approx(solve_many(batch), abs=1e-6)


def test_iterables_of_any_form():
    assert solve_many([]).shape == solve_many(iter([])).shape == (0,)
    assert solve_many([list(GOOD), GOOD]).tolist() == [1.5, 1.5]
    stream = ((*GOOD[:2], GOOD[2] * k) for k in range(9000))
    assert np.array_equal(solve_many(stream), 1.5 * np.arange(9000))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ((*GOOD[:2], np.array([[0, 1], [np.nan, 0]])), r"cost\[1, 0\] is nan"),
        ((*GOOD[:2], np.array([[0, np.inf], [1, 0]])), r"cost\[0, 1\] is inf"),
        ((*GOOD[:2], np.ones((2, 3))), "shape"),
        ((*GOOD[:2], np.ones(4)), "shape"),
        ((np.array([1.5, -0.5]), *GOOD[1:]), "negative"),
        ((np.array([-0.5, 0.5]), *GOOD[1:]), "negative"),
        ((np.ones(2), *GOOD[1:]), "same total"),
        ((np.zeros(2), np.zeros(2), GOOD[2]), "no mass"),
        ((np.ones(0), np.ones(0), np.eye(0)), "no mass"),
        ((None, None, None), "a must be a list"),
        (GOOD[:2], r"not \(a, b, cost\)"),
        ((), r"not \(a, b, cost\)"),
        (7, r"not \(a, b, cost\)"),
    ],
)
@pytest.mark.parametrize("container", [list, iter])
def test_an_error_names_the_first_bad_problem(bad, message, container):
    with pytest.raises(PhrasemoverError, match=f"^problem 5000.*{message}"):
        solve_many(container([GOOD] * 5000 + [bad, GOOD, bad]))


def test_problems_must_be_iterable():
    with pytest.raises(PhrasemoverError, match="must be a list"):
        solve_many(None)
