"""A table of the costs from one cloud, the query, to many rows: 16-bit, and never too high.

Vectors are rounded to 16-bit integers, whose products are several times faster than those of
floats. The triangle inequality says how much that can add to a distance, which is taken off.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import leaf_kernel, step
from phrasemover.transport import bounds_lanes as wide
from phrasemover.transport import lanes
from phrasemover.transport.bounds_lanes import BLOCK
from phrasemover.transport.clouds import Floats, Ground, Integers, Vectors

Shorts = NDArray[np.int16]

TOP = 16_383
"""The highest cost in a table. The other bits leave room for adding prices."""
PADDING = 24_000
"""The cost in the lanes after the query's last point."""

_CODE_LENGTH = 30_000.0  # two codes this long have a product that fits in 32 bits
_FLOAT_ERROR = 1e-6
_UNDERFLOW = 1e-18  # the distance below which 32-bit squares vanish


class Codes(NamedTuple):
    """Row r is within `errors[r]` of `scales[r]` times its integers, whose length is `norms[r]`."""

    pairs: NDArray[np.int32]
    """Two 16-bit integers each."""
    scales: Floats
    norms: Floats
    errors: Floats
    tags: Integers


class Query(NamedTuple):
    """Each array has a lane for each point, padded to whole blocks. Lengths are over `reach`."""

    pairs: NDArray[np.int32]
    """(blocks, pairs of dimensions, BLOCK)"""
    scales: Vectors
    squares: Vectors
    errors: Vectors
    tags: NDArray[np.int32]
    mass: Vectors
    reach: float
    """No two vectors are further apart."""
    cosine: bool
    same_tag: float
    unit: float
    """The cost that 1 stands for in the table."""


def coded(vectors: Vectors, tags: Integers, length: float = _CODE_LENGTH) -> Codes:
    count, dimensions = vectors.shape
    integers = np.zeros((count, dimensions + dimensions % 2), np.int16)
    scales, norms, errors = np.empty((3, count))
    for start in range(0, count, 1_024):
        part = slice(start, start + 1_024)
        block = vectors[part].astype(np.float64)
        sizes = _lengths(block)
        scales[part] = np.where(sizes > 0, sizes, 1.0) / length
        rounded = np.rint(block / scales[part, None])
        integers[part, :dimensions] = rounded
        rounded *= scales[part, None]
        norms[part], errors[part] = _lengths(rounded), _lengths(rounded - block)
    return Codes(integers.view(np.int32), scales, norms, errors, tags)


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def prepare(
    vectors: Vectors, mass: Floats, tags: Integers, ground: Ground, longest: float
) -> Query:
    """For rows no longer than `longest`, from `coded` or with integers of 12 bits."""
    count, dimensions = vectors.shape
    codes = coded(vectors, tags, min(_CODE_LENGTH, 9e5 / math.sqrt(dimensions)))
    reach = 1.001 * (float(codes.norms.max()) + longest) + _UNDERFLOW
    width = -(-count // BLOCK) * BLOCK

    def padded(values: NDArray, dtype: type) -> NDArray:
        lane_values: NDArray = np.zeros((width, *values.shape[1:]), dtype)
        lane_values[:count] = values
        return lane_values

    pairs = padded(codes.pairs, np.int32).reshape(width // BLOCK, BLOCK, -1)
    # The exact costs are summed in 32 bits, and may come out a little below the true ones.
    top = (0.5 * reach * reach if ground.cosine else reach) * (1 - 1e-7 * dimensions - 1e-5)
    return Query(
        aligned_copy(pairs.transpose(0, 2, 1)),
        padded(-2.0 * codes.scales / reach, np.float32),
        padded((codes.norms / reach) ** 2 * (1 - _FLOAT_ERROR), np.float32),
        padded((codes.errors + _UNDERFLOW) / reach + _FLOAT_ERROR, np.float32),
        padded(tags.astype(np.int32), np.int32),
        padded(np.maximum(mass, 1e-30), np.float32),
        reach,
        ground.cosine,
        min(ground.same_tag, 1.0),
        top / TOP,
    )


def aligned(shape: tuple[int, ...], dtype: np.dtype | type) -> NDArray:
    """An empty array that starts on a cache line."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def aligned_copy(values: NDArray) -> NDArray:
    copy = aligned(values.shape, values.dtype)
    copy[:] = values
    return copy


@leaf_kernel
def costs_into(query: Query, codes: Codes, start: int, stop: int, table: Shorts) -> None:
    """Fill some rows of a (rows, lanes) table, four at a time so that they share each load."""
    pairs, own = codes.pairs, query.pairs
    depth = pairs.shape[1]
    for r0 in range(start, stop, 4):
        r1, r2, r3 = min(r0 + 1, stop - 1), min(r0 + 2, stop - 1), min(r0 + 3, stop - 1)
        for at in range(0, len(query.mass), BLOCK):
            s0 = s1 = s2 = s3 = wide.full(np.int32(0))
            for k in range(depth):
                points = wide.load(own, at * depth + k * BLOCK)
                s0 += wide.pair_products(points, lanes.item(pairs, r0 * depth + k))
                s1 += wide.pair_products(points, lanes.item(pairs, r1 * depth + k))
                s2 += wide.pair_products(points, lanes.item(pairs, r2 * depth + k))
                s3 += wide.pair_products(points, lanes.item(pairs, r3 * depth + k))
            _write_costs(query, codes, r0, at, s0, table)
            _write_costs(query, codes, r1, at, s1, table)
            _write_costs(query, codes, r2, at, s2, table)
            _write_costs(query, codes, r3, at, s3, table)


@step
def _write_costs(
    query: Query, codes: Codes, row: int, at: int, products: lanes.Vector, table: Shorts
) -> None:
    shrink = 1.0 / query.reach
    norm = lanes.item(codes.norms, row) * shrink
    square = wide.floats(products) * (lanes.item(codes.scales, row) * shrink)
    square = square * wide.load(query.scales, at) + wide.load(query.squares, at)
    square += norm * norm * (1 - _FLOAT_ERROR)
    cost = wide.root(lanes.where(square > 0.0, square, 0.0))
    cost = cost - wide.load(query.errors, at) - lanes.item(codes.errors, row) * shrink
    cost = lanes.where(cost > 0.0, cost, 0.0)
    if query.cosine:
        cost = cost * cost
    same = wide.load(query.tags, at) == np.int32(lanes.item(codes.tags, row))
    cost = lanes.lesser(lanes.where(same, cost * query.same_tag, cost) * TOP, TOP)
    cost = lanes.where(wide.load(query.mass, at) > 0.0, cost, PADDING)
    lanes.store(table, row * len(query.mass) + at, wide.shorts(cost))
