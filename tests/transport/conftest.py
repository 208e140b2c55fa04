"""Seeded problems of every awkward kind."""

import numpy as np
import pytest

MASSES = {
    "uniform": lambda random, size: np.ones(size),
    "counts": lambda random, size: random.integers(1, 4, size).astype(float),
    "real": lambda random, size: random.random(size) + 0.01,
    "zeros": lambda random, size: random.permutation([1.0, *random.integers(0, 2, size - 1)]),
    "skewed": lambda random, size: 10 ** random.uniform(-20, 0, size),
}
COSTS = {
    "real": lambda random, shape: random.random(shape),
    "negative": lambda random, shape: random.normal(size=shape) - 1,
    "ties": lambda random, shape: random.integers(0, 3, shape).astype(float),
    "equal": lambda random, shape: np.full(shape, 0.1),
    "additive": lambda random, shape: np.add.outer(*map(random.random, shape)),
    "line": lambda random, shape: np.abs(np.subtract.outer(*map(random.random, shape))),
}


def _problems(count, largest, seed=0):
    random = np.random.default_rng(seed)
    for _ in range(count):
        shape = tuple(random.integers(1, largest + 1, 2))
        a, b = (MASSES[random.choice(list(MASSES))](random, size) for size in shape)
        yield a / a.sum(), b / b.sum(), COSTS[random.choice(list(COSTS))](random, shape)


@pytest.fixture
def problems():
    """`problems(count, largest, seed)` yields (a, b, cost) with sides of up to `largest`."""
    return _problems
