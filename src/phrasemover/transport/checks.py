"""Turn a caller's problem into arrays that the kernels can trust, or say what is wrong with it.

Checking with NumPy takes longer than solving a sentence's problem. So a kernel passes sound
input, and NumPy looks only at what fails, to name the fault.
"""

from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from phrasemover.errors import PhrasemoverError
from phrasemover.jit import leaf_kernel
from phrasemover.limits import UNITS
from phrasemover.transport import lanes
from phrasemover.transport.lanes import WIDTH
from phrasemover.transport.start import mass_of
from phrasemover.transport.tree import Floats

FLOAT64 = np.dtype(np.float64)

STALLED_MESSAGE = "the solver ran out of steps before the optimum: please report this"

_MASS_TOLERANCE = 1e-6
"""How far the two totals may differ, relatively: enough for masses normalised in float32."""

_LARGEST = 1e60
"""The largest magnitude of any number, so that no product in an objective overflows."""


def linear_problem(a: ArrayLike, b: ArrayLike, cost: ArrayLike) -> tuple[Floats, Floats, Floats]:
    source, target, costs = _masses("a", a), _masses("b", b), _numbers("cost", cost)
    _require_shape("cost", costs, (len(source), len(target)))
    if not is_sound(source, target, costs):
        _refuse_problem(source, target, costs)
    return source, target, costs


def structure(name: str, values: ArrayLike, size: int) -> Floats:
    array = _numbers(name, values)
    _require_shape(name, array, (size, size))
    if not _within(array, -_LARGEST):
        _require_finite(name, array)
    return array


@leaf_kernel
def is_sound(a: Floats, b: Floats, cost: Floats) -> bool:
    """Whether the numbers in arrays of the right shapes make a problem."""
    supply = mass_of(a)
    return (
        supply >= 1.0 / _LARGEST
        and abs(supply - mass_of(b)) <= _MASS_TOLERANCE * supply
        and _within(a, 0.0)
        and _within(b, 0.0)
        and _within(cost, -_LARGEST)
    )


@leaf_kernel
def _within(values: Floats, low: float) -> bool:
    """Whether all values lie from `low` to the largest allowed. NaN does not."""
    sound = lanes.full(1.0)
    for at in range(0, values.size, WIDTH):
        numbers = lanes.load_where(values, at, lanes.positions() + at < values.size)
        sound = lanes.where((numbers >= low) & (numbers <= _LARGEST), sound, 0.0)
    return lanes.least(sound) > 0.0


def _numbers(name: str, values: ArrayLike) -> Floats:
    """A writable, aligned, C-contiguous float64 array: any other kind would compile anew."""
    if type(values) is np.ndarray and values.dtype == FLOAT64 and values.flags.carray:
        return values
    if np.ma.is_masked(values):
        raise PhrasemoverError(f"{name} has masked entries: fill them in first")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        return np.array(array, FLOAT64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise PhrasemoverError(f"{name} is not an array of real numbers ({error})") from error


def _masses(name: str, values: ArrayLike) -> Floats:
    array = _numbers(name, values)
    if array.ndim != 1:
        raise PhrasemoverError(f"{name} must be a list of masses, but has shape {array.shape}")
    if len(array) > UNITS:
        raise PhrasemoverError(f"{name} has {len(array):,} masses; the limit is {UNITS:,}")
    return array


def _require_shape(name: str, array: Floats, shape: tuple[int, int]) -> None:
    if array.shape != shape:
        raise PhrasemoverError(f"{name} has shape {array.shape}, but the masses call for {shape}")


def _require_finite(name: str, array: Floats) -> None:
    wild = ~(np.abs(array) <= _LARGEST)
    if wild.any():
        at = [int(index) for index in np.unravel_index(wild.argmax(), array.shape)]
        raise PhrasemoverError(
            f"{name}{at} is {array[tuple(at)]}: "
            f"numbers must be finite, and at most {_LARGEST:g} in size"
        )


def _refuse_problem(a: Floats, b: Floats, cost: Floats) -> NoReturn:
    for name, masses in (("a", a), ("b", b)):
        _require_finite(name, masses)
        if (masses < 0).any():
            at = masses.argmin()
            raise PhrasemoverError(f"{name}[{at}] is {masses[at]}: a mass cannot be negative")
        if masses.sum() < 1 / _LARGEST:
            raise PhrasemoverError(f"{name} has no mass: it is empty, or all zero or nearly so")
    _require_finite("cost", cost)
    raise PhrasemoverError(
        f"a sums to {a.sum():.9g} but b to {b.sum():.9g}: scale them to the same total"
    )
