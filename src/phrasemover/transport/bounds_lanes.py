"""The SIMD operations that the bounds need beyond `lanes`: narrow integers, 32 at a time."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from phrasemover.transport import lanes
from phrasemover.transport.lanes import Lanes

BLOCK = 32
"""Query points in a vector."""

load = lanes._loader(BLOCK)
full = lanes._filler(BLOCK)

_PAIR_PRODUCTS = (
    ("+avx512bw", 16, "llvm.x86.avx512.pmaddw.d.512"),
    ("+avx2", 8, "llvm.x86.avx2.pmadd.wd"),
)


def _vector(bits: int, count: int) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


@intrinsic
def pair_products(typing: Any, pairs: Any, pair: Any) -> Any:
    """Each 32-bit lane holds two 16-bit numbers; gives their dot product with one such pair."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = args[0], lanes._spread(context, builder, args[1], pair, pairs)
        features = context.codegen().magic_tuple()[2].split(",")
        for feature, width, name in _PAIR_PRODUCTS:
            if feature in features:
                return _in_pieces(builder, name, width, left, right)
        half = left.type([16] * BLOCK)
        low = [builder.ashr(builder.shl(side, half), half) for side in (left, right)]
        high = [builder.ashr(side, half) for side in (left, right)]
        return builder.add(builder.mul(*low), builder.mul(*high))

    return pairs(pairs, pair), lower


def _in_pieces(builder: Any, name: str, width: int, left: Any, right: Any) -> Any:
    """LLVM does not find this instruction by itself, and it is four times as fast."""
    pieces = []
    for start in range(0, BLOCK, width):
        cut = [lanes._shuffle(builder, v, list(range(start, start + width))) for v in (left, right)]
        halves = [builder.bitcast(piece, _vector(16, 2 * width)) for piece in cut]
        pieces.append(lanes.call_llvm(builder, name, _vector(32, width), halves))
    while len(pieces) > 1:
        width *= 2
        order = _vector(32, width)(list(range(width)))
        pairs = zip(pieces[::2], pieces[1::2], strict=True)
        pieces = [builder.shuffle_vector(low, high, order) for low, high in pairs]
    return pieces[0]


def _converter(dtype: Any, instruction: str) -> Any:
    def convert(typing: Any, numbers: Any) -> Any:
        result = Lanes(dtype, numbers.count)

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(args[0], context.get_value_type(result))

        return result(numbers), lower

    return intrinsic(convert)


floats = _converter(types.float32, "sitofp")
shorts = _converter(types.int16, "fptosi")
"""For floats that fit in 16 bits. They are rounded towards 0."""


@intrinsic
def root(typing: Any, numbers: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return lanes.call_llvm(builder, f"llvm.sqrt.v{numbers.count}f32", args[0].type, [args[0]])

    return numbers(numbers), lower


@intrinsic
def least(typing: Any, numbers: Any) -> Any:
    """Of 16-bit integers."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.smin.v{numbers.count}i16"
        return lanes.call_llvm(builder, name, ir.IntType(16), [args[0]])

    return types.int16(numbers), lower


@intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """A hint, which is harmless past the end of the array."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = lanes._address(context, builder, signature, args, Lanes(array.dtype, 1))
        pointer = builder.bitcast(address, ir.IntType(8).as_pointer())
        read, keep, data = map(ir.IntType(32), (0, 3, 1))
        lanes.call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), [pointer, read, keep, data])

    return types.none(array, offset), lower
