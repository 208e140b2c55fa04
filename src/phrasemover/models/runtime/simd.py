"""The operations on vectors of 32-bit floats that `transport.lanes` lacks."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from phrasemover.jit import step
from phrasemover.transport.lanes import Vector, call_llvm, full_wide, where

BLOCK = 64
"""How many neighbouring values `rotate_block` mixes."""

_INT32 = ir.IntType(32)
_ROUNDER = np.float32(1.5 * 2**23 + 127)
"""Adding it rounds a float to a whole number, and leaves that as an exponent in the low bits."""
_TAYLOR = tuple(np.float32(np.log(2) ** n / np.prod(np.arange(1, n + 1))) for n in range(6, -1, -1))
_MOST_EXPONENT = np.float32(60)
"""Far from the subnormal numbers, on which processors are slow."""


def _multiply_add(builder: Any, *vectors: Any) -> Any:
    kind = vectors[0].type
    return call_llvm(builder, f"llvm.fmuladd.v{kind.count}f32", kind, list(vectors))


@intrinsic
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one instruction where the processor has it."""
    return a(a, b, c), lambda context, builder, signature, args: _multiply_add(builder, *args)


@intrinsic
def _low_bits_as_exponent(typing: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        integers = ir.VectorType(_INT32, lanes.count)
        shifted = builder.shl(builder.bitcast(args[0], integers), integers([23] * lanes.count))
        return builder.bitcast(shifted, args[0].type)

    return lanes(lanes), lower


@step
def polynomial(coefficients: Any, x: Vector) -> Vector:
    """The coefficients begin with that of the highest power."""
    result = full_wide(coefficients[0])
    for power in range(1, len(coefficients)):
        result = multiply_add(result, x, full_wide(coefficients[power]))
    return result


@step
def power_of_two(x: Vector) -> Vector:
    """2 ** x to a few units in the last place, with x held between -60 and 60."""
    x = where(x > _MOST_EXPONENT, _MOST_EXPONENT, where(x < -_MOST_EXPONENT, -_MOST_EXPONENT, x))
    rounded = x + _ROUNDER
    return polynomial(_TAYLOR, x - (rounded - _ROUNDER)) * _low_bits_as_exponent(rounded)


@intrinsic
def rotate_block(typing: Any, source: Any, start: Any, target: Any, target_start: Any) -> Any:
    """Write the product of a block of values with the Hadamard matrix of 1 and -1."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        floats, indices = ir.VectorType(ir.FloatType(), BLOCK), ir.VectorType(_INT32, BLOCK)

        def address(argument: int) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, args[argument])
            first = builder.gep(array.data, [args[argument + 1]])
            return builder.bitcast(first, floats.as_pointer())

        values = builder.load(address(0), align=4)
        for bit in (1 << n for n in range(BLOCK.bit_length() - 1)):
            partners = indices([lane ^ bit for lane in range(BLOCK)])
            signs = floats([-1.0 if lane & bit else 1.0 for lane in range(BLOCK)])
            swapped = builder.shuffle_vector(values, values, partners)
            values = _multiply_add(builder, values, signs, swapped)
        builder.store(values, address(2), align=4)

    return types.none(source, types.intp, target, types.intp), lower
