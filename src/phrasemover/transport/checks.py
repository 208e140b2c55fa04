"""Turn a caller's problem into arrays that the kernels can trust, or say what is wrong with it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phrasemover import limits
from phrasemover.errors import PhrasemoverError

Floats = NDArray[np.float64]

MASS_TOLERANCE = 1e-6
"""How far the two totals may differ, relatively: enough for masses normalised in float32."""

LARGEST = 1e60
"""The largest magnitude of any number, so that no product in an objective overflows."""

STALLED_MESSAGE = "the solver ran out of steps before the optimum: please report this problem"


def linear_problem(a: ArrayLike, b: ArrayLike, cost: ArrayLike) -> tuple[Floats, Floats, Floats]:
    (source, supply), (target, demand) = _masses("a", a), _masses("b", b)
    if abs(supply - demand) > MASS_TOLERANCE * supply:
        raise PhrasemoverError(
            f"a sums to {supply:.9g} but b to {demand:.9g}: scale them to the same total"
        )
    return source, target, matrix("cost", cost, (len(source), len(target)))


def matrix(name: str, values: ArrayLike, shape: tuple[int, int]) -> Floats:
    array = _numbers(name, values)
    if array.shape != shape:
        raise PhrasemoverError(f"{name} has shape {array.shape}, but the masses call for {shape}")
    return array


def _masses(name: str, values: ArrayLike) -> tuple[Floats, float]:
    array = _numbers(name, values)
    if array.ndim != 1:
        raise PhrasemoverError(f"{name} must be a list of masses, but has shape {array.shape}")
    if len(array) > limits.UNITS:
        raise PhrasemoverError(f"{name} has {len(array):,} masses; the limit is {limits.UNITS:,}")
    if array.size and array[at := array.argmin()] < 0:
        raise PhrasemoverError(f"{name}[{at}] is {array[at]}: a mass cannot be negative")
    total = float(array.sum())
    if total < 1 / LARGEST:
        raise PhrasemoverError(f"{name} has no mass: it is empty, or all zero or nearly so")
    return array, total


def _numbers(name: str, values: ArrayLike) -> Floats:
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        raise PhrasemoverError(f"{name} has masked entries: fill them in first")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        array = np.asarray(array, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise PhrasemoverError(f"{name} is not an array of real numbers ({error})") from error
    # On small arrays argmin takes a third of the time of min, and it too stops at a NaN.
    if array.size and not (
        array.item(array.argmin()) >= -LARGEST and array.item(array.argmax()) <= LARGEST
    ):
        at = np.argwhere(~(np.abs(array) <= LARGEST))[0].tolist()
        raise PhrasemoverError(
            f"{name}{at or ''} is {array[tuple(at)]}: "
            f"numbers must be finite, and at most {LARGEST:g} in size"
        )
    # Numba would compile the kernels again for a read-only or unaligned array.
    return array if array.flags.behaved else array.copy()
