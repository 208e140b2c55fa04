"""The kernels that treat each token alone. A `product` still lacks its scales and its bias."""

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import fast_kernel, kernel
from phrasemover.models.runtime.simd import (
    BLOCK,
    multiply_add,
    polynomial,
    power_of_two,
    rotate_block,
)
from phrasemover.transport.lanes import WIDE, full_wide, least, lesser, load_wide, store

Array = NDArray[np.float32]

ZERO = 128
"""The byte that stands for 0."""
_ONE = np.float32(1)


@kernel
def quantise(rows: Array, integers: NDArray[np.uint8], scales: Array) -> None:
    """Rotate each row in blocks, and round it to bytes with a scale of its own.

    A few channels of a transformer are huge, and would leave the others no precision in 8 bits.
    The rotation spreads each over its block. The matrix that follows has been rotated back.
    """
    width = rows.shape[1]
    rotated = np.empty(width, np.float32)
    for row in range(len(rows)):
        lowest = negated_highest = full_wide(np.float32(-1e-20))
        for start in range(0, width, BLOCK):
            rotate_block(rows, row * width + start, rotated, start)
        for start in range(0, width, WIDE):
            values = load_wide(rotated, start)
            lowest, negated_highest = lesser(values, lowest), lesser(0 - values, negated_highest)
        scales[row] = least(lesser(lowest, negated_highest)) / np.float32(1 - ZERO)
        factor, target = _ONE / scales[row], integers[row]
        for column in range(width):
            target[column] = np.int32(rotated[column] * factor + np.float32(ZERO + 0.5))


@kernel
def activate(product: Array, scales: Array, bias: Array, gate: tuple[np.float32, ...]) -> None:
    """In place, x / (1 + 2 ** (x * p(x * x))). `gate` has the coefficients of p."""
    width = product.shape[1]
    for row in range(len(product)):
        scale = full_wide(scales[row])
        for start in range(0, width, WIDE):
            x = multiply_add(load_wide(product, row * width + start), scale, load_wide(bias, start))
            closed = power_of_two(x * polynomial(gate, x * x))
            store(product, row * width + start, x / (closed + _ONE))


@fast_kernel
def add_and_normalise(
    product: Array, scales: Array, state: Array, weights: Array, epsilon: float
) -> None:
    """Replace the product by the layer normalisation of its sum with the state.

    The rows of `weights` are the product's bias, a factor on the state, the gain and the shift.
    """
    bias, carried, gain, shift = weights[0], weights[1], weights[2], weights[3]
    width = product.shape[1]
    for row in range(len(product)):
        values, previous, scale = product[row], state[row], scales[row]
        total = squares = np.float32(0)
        for column in range(width):
            value = values[column] * scale + bias[column] + previous[column] * carried[column]
            values[column] = value
            total += value
        mean = np.float32(total / width)
        for column in range(width):
            squares += (values[column] - mean) * (values[column] - mean)
        factor = np.float32(1 / np.sqrt(squares / width + epsilon))
        for column in range(width):
            values[column] = (values[column] - mean) * factor * gain[column] + shift[column]
