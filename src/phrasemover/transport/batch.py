"""Many linear problems at once, read straight from the caller's tuples.

A sentence's problem is solved in less time than Python takes to look at its three arrays. So the
kernel reads the tuples and the array headers itself, without the GIL. That is safe because tuples
cannot change, `solve_all` keeps them alive, and every object's type is checked before its fields
are read. Whatever is not a plain, valid problem is left to `checks`, to convert or to refuse.
Large problems are solved one at a time, so that Ctrl-C can stop them. So are all problems if this
Python or NumPy lays its objects out differently.
"""

import ctypes
import sys
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from numba import carray, types
from numba.extending import intrinsic

from phrasemover.errors import PhrasemoverError
from phrasemover.jit import kernel, step
from phrasemover.limits import UNITS
from phrasemover.parallel import LONG_CELLS, interruptibly, run_ranges, thread_count
from phrasemover.transport import checks
from phrasemover.transport.checks import FLOAT64, is_sound
from phrasemover.transport.simplex import new_workspace, solve_into, solve_once
from phrasemover.transport.tree import Floats

# Byte offsets in CPython's objects, and in NumPy's array and dtype, which are a stable ABI.
_WORD = 8
_HEAD = object.__basicsize__
_TYPE = _HEAD - _WORD
_LENGTH = _HEAD
_ITEMS = tuple.__basicsize__
_DATA, _AXES, _SHAPE, _DTYPE, _FLAGS = (_HEAD + _WORD * field for field in (0, 1, 2, 5, 6))
_BYTE_ORDER = _HEAD + _WORD + 2
_CONTIGUOUS_AND_ALIGNED = 0x101
_SWAPPED = ord(FLOAT64.newbyteorder().byteorder)

_Kinds = tuple[int, int, int]
"""The addresses of `tuple`, `ndarray` and the class of the float64 dtype."""

_GRAIN_CELLS = 50_000
_STREAM_BATCH = 4096


def solve_all(problems: Iterable[Any], threads: int | None) -> Floats:
    threads = thread_count(threads)
    if isinstance(problems, list | tuple):
        return _solve_batch(tuple(problems), 0, threads)
    if not isinstance(problems, Iterable):
        raise PhrasemoverError(
            f"problems must be a list of (a, b, cost), not {type(problems).__name__}"
        )
    stream = iter(problems)
    parts = [np.empty(0)]
    while batch := tuple(islice(stream, _STREAM_BATCH)):
        parts.append(_solve_batch(batch, (len(parts) - 1) * _STREAM_BATCH, threads))
    return np.concatenate(parts)


def _solve_batch(problems: tuple[Any, ...], first: int, threads: int) -> Floats:
    values = _solve_plain(problems, threads)
    left = np.flatnonzero(np.isnan(values))
    for start in range(0, len(left), _STREAM_BATCH):
        chosen = left[start : start + _STREAM_BATCH]
        converted = tuple(_convert(problems[place], first + place) for place in chosen)
        values[chosen] = _solve_plain(converted, threads)
        rest = np.flatnonzero(np.isnan(values[chosen]))
        values[chosen[rest]] = _solve_singly([converted[place] for place in rest], threads)
    stalled = left[np.isnan(values[left])]
    if len(stalled):
        raise PhrasemoverError(f"problem {first + stalled[0]}: {checks.STALLED_MESSAGE}")
    return values


def _convert(problem: Any, position: int) -> tuple[Floats, ...]:
    try:
        a, b, cost = problem
    except (TypeError, ValueError) as error:
        raise PhrasemoverError(f"problem {position} is not (a, b, cost): {error}") from error
    try:
        return checks.linear_problem(a, b, cost)
    except PhrasemoverError as error:
        raise PhrasemoverError(f"problem {position}: {error}") from error


def _solve_plain(problems: tuple[Any, ...], threads: int) -> Floats:
    """The values of the plain problems that are quick to solve, and NaN for the rest."""
    values = np.full(len(problems), np.nan)
    items = id(problems) + _ITEMS
    kinds = (id(tuple), id(np.ndarray), id(type(FLOAT64)))

    def work(start: int, stop: int) -> None:
        # Naming `problems` here keeps it alive for as long as any thread is at work.
        _solve_range(id(problems) + _ITEMS, kinds, start, stop, values)

    if problems and _layout_is_known():
        cells = _typical_cells(items, kinds, len(problems))
        run_ranges(work, len(problems), threads, _GRAIN_CELLS // cells)
    return values


def _solve_singly(problems: list[tuple[Floats, ...]], threads: int) -> Floats:
    """The values of problems that are already checked, without reading any object's memory."""
    values = np.empty(len(problems))

    def work(start: int, stop: int) -> None:
        for place, (a, b, cost) in enumerate(problems[start:stop], start):
            unused = np.empty((0, 0)), np.empty(len(a) + len(b))
            values[place] = interruptibly(cost.size, solve_once, a, b, cost, *unused)[0]

    run_ranges(work, len(problems), threads, 1)
    return values


@cache
def _layout_is_known() -> bool:
    """Whether a sample tuple and array hold what they should at each of the offsets above."""
    if sys.implementation.name != "cpython" or ctypes.sizeof(ctypes.c_void_p) != _WORD:
        return False
    array = np.zeros((5, 7), FLOAT64.newbyteorder())
    holder = (None, array, None)
    word, integer = ctypes.c_int64.from_address, ctypes.c_int32.from_address
    return (
        word(id(holder) + _TYPE).value == id(tuple)
        and word(id(holder) + _LENGTH).value == len(holder)
        and word(id(holder) + _ITEMS + _WORD).value == id(array)
        and word(id(array) + _DATA).value == array.ctypes.data
        and integer(id(array) + _AXES).value == array.ndim
        and word(id(array) + _DTYPE).value == id(array.dtype)
        and integer(id(array) + _FLAGS).value == array.flags.num
        and ctypes.c_uint8.from_address(id(array.dtype) + _BYTE_ORDER).value == _SWAPPED
        # This one follows a pointer, so it comes after the fields around it have been confirmed.
        and word(word(id(array) + _SHAPE).value + _WORD).value == array.shape[1]
    )


def _reader(kind: Any) -> Any:
    def read(typing: Any, address: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pointer = builder.inttoptr(args[0], context.get_value_type(kind).as_pointer())
            return builder.load(pointer)

        return kind(types.int64), lower

    return intrinsic(read)


_word = _reader(types.int64)
_int = _reader(types.int32)
_byte = _reader(types.uint8)
_pointer = _reader(types.CPointer(types.float64))


@step
def _extent(array: int, kinds: _Kinds, axes: int, axis: int) -> int:
    """The length along an axis of a plain array with so many axes; 0 for any other object."""
    plain = (
        _word(array + _TYPE) == kinds[1]
        and _word(_word(array + _DTYPE) + _TYPE) == kinds[2]
        and _byte(_word(array + _DTYPE) + _BYTE_ORDER) != _SWAPPED
        and _int(array + _AXES) == axes
        and _int(array + _FLAGS) & _CONTIGUOUS_AND_ALIGNED == _CONTIGUOUS_AND_ALIGNED
    )
    return _word(_word(array + _SHAPE) + _WORD * axis) if plain else 0


@step
def _shape(problem: int, kinds: _Kinds) -> tuple[int, int]:
    """The shape of a tuple of three plain arrays that fit together; (0, 0) for anything else."""
    if _word(problem + _TYPE) != kinds[0] or _word(problem + _LENGTH) != 3:
        return 0, 0
    n = _extent(_word(problem + _ITEMS), kinds, 1, 0)
    m = _extent(_word(problem + _ITEMS + _WORD), kinds, 1, 0)
    cost = _word(problem + _ITEMS + 2 * _WORD)
    fits = (_extent(cost, kinds, 2, 0) == n) & (_extent(cost, kinds, 2, 1) == m)
    return (n, m) if fits & (0 < n <= UNITS) & (0 < m <= UNITS) else (0, 0)


@kernel
def _typical_cells(items: int, kinds: _Kinds, count: int) -> int:
    """The mean size of a sample of the problems, from which to size the threads' chunks."""
    cells = sampled = 0
    for place in range(0, count, count // 64 + 1):
        n, m = _shape(_word(items + _WORD * place), kinds)
        cells += n * m
        sampled += 1
    return cells // sampled + 1


@kernel
def _solve_range(items: int, kinds: _Kinds, start: int, stop: int, values: Floats) -> None:
    work = new_workspace(64, 64)
    for place in range(start, stop):
        problem = _word(items + _WORD * place)
        n, m = _shape(problem, kinds)
        if n == 0 or n * m >= LONG_CELLS:
            continue
        if n + m > work.capacity:
            work = new_workspace(2 * n, 2 * m)
        a = carray(_pointer(_word(problem + _ITEMS) + _DATA), (n,))
        b = carray(_pointer(_word(problem + _ITEMS + _WORD) + _DATA), (m,))
        cost = carray(_pointer(_word(problem + _ITEMS + 2 * _WORD) + _DATA), (n, m))
        if is_sound(a, b, cost):
            values[place] = solve_into(work, a, b, cost, np.inf, False)[0]
