"""SIMD values for kernels: several numbers that are loaded, compared and added as one.

A row of a sentence's problem is two or three vectors long. LLVM's loop vectoriser spends longer
than that on entering and leaving a loop, and does not vectorise a search for the smallest
element, so the solvers spell their vectors out. LLVM maps them to whatever the processor has.

The operators `+ - * / < <= > >= == & |` work lane by lane, and a scalar operand is
repeated in every lane. Offsets count elements from the start of a C-contiguous array of any
shape, and are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

WIDTH = 8
"""Lanes in a vector."""

WIDE = 16
"""Lanes in a wide vector, which suits 32-bit numbers."""

TAG_BITS = 36
"""The low bits of a float that `tagged` overwrites. The 16 bits left are enough to rank by."""

Vector = Any
"""The annotation for a value of several lanes, which exists only in compiled code."""

_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype = dtype
        self.count = count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    indices = ir.Constant(ir.VectorType(_INT32, len(order)), order)
    return builder.shuffle_vector(vector, vector, indices)


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    """The value as a vector, repeating it if it is a scalar."""
    if isinstance(kind, Lanes):
        return value
    scalar = context.cast(builder, value, kind, lanes.dtype)
    blank = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    return _shuffle(builder, builder.insert_element(blank, scalar, _INT32(0)), [0] * lanes.count)


def _common(*kinds: Any) -> Lanes | None:
    vectors = {kind for kind in kinds if isinstance(kind, Lanes)}
    return vectors.pop() if len(vectors) == 1 else None


def _compare(builder: Any, symbol: str, left: Any, right: Any) -> Any:
    if isinstance(left.type.element, ir.IntType):
        return builder.icmp_signed(symbol, left, right)
    return builder.fcmp_ordered(symbol, left, right)


def call_llvm(builder: Any, name: str, result: Any, arguments: list[Any]) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    compares = not instruction[0].isalpha()

    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            lanes = _common(*args)
            if lanes is None:
                return None
            return (Lanes(types.boolean, lanes.count) if compares else lanes)(*args)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = next(kind for kind in signature.args if isinstance(kind, Lanes))
        left, right = (
            _spread(context, builder, value, kind, lanes)
            for value, kind in zip(args, signature.args, strict=True)
        )
        if compares:
            return _compare(builder, instruction, left, right)
        prefix = "f" if isinstance(lanes.dtype, types.Float) else ""
        return getattr(builder, prefix + instruction)(left, right)

    for operands in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        lower_builtin(function, *operands)(lower)


for _function, _instruction in {
    operator.add: "add",
    operator.iadd: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.truediv: "div",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
    operator.eq: "==",
}.items():
    _define_operator(_function, _instruction)


def _address(context: Any, builder: Any, signature: Any, args: Any, lanes: Lanes) -> Any:
    """A pointer to the vector at (array, offset), the first two arguments."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    offset = context.cast(builder, args[1], signature.args[1], types.intp)
    vector = context.get_value_type(lanes)
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _loader(count: int) -> Any:
    def load(typing: Any, array: Any, offset: Any) -> Any:
        lanes = Lanes(array.dtype, count)

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_address(context, builder, signature, args, lanes), align=4)

        return (lanes(array, offset), lower) if array.layout == "C" else None

    return intrinsic(load)


load = _loader(WIDTH)
load_wide = _loader(WIDE)


@intrinsic
def item(typing: Any, array: Any, offset: Any) -> Any:
    """One element. Unlike indexing, it spends nothing on allowing for a negative offset."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args, Lanes(array.dtype, 1))
        return builder.extract_element(builder.load(address, align=4), _INT32(0))

    return (array.dtype(array, offset), lower) if array.layout == "C" else None


@intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, lanes), align=4)

    fits = array.layout == "C" and array.dtype == lanes.dtype
    return (types.none(array, offset, lanes), lower) if fits else None


@intrinsic
def load_where(typing: Any, array: Any, offset: Any, mask: Any) -> Any:
    """Floats in the lanes of the mask. The other lanes are 0 and their memory is not touched."""
    lanes = Lanes(types.float64, mask.count)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(lanes)
        address = _address(context, builder, signature, args, lanes)
        name = f"llvm.masked.load.v{lanes.count}f64.p0"
        return call_llvm(builder, name, vector, [address, _INT32(8), args[2], vector(None)])

    fits = array.layout == "C" and array.dtype == types.float64
    return (lanes(array, offset, mask), lower) if fits else None


def _filler(count: int) -> Any:
    def full(typing: Any, value: Any) -> Any:
        lanes = Lanes(unliteral(value), count)

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _spread(context, builder, args[0], value, lanes)

        return lanes(value), lower

    return intrinsic(full)


full = _filler(WIDTH)
full_wide = _filler(WIDE)


def _counter(dtype: Any, count: int) -> Any:
    def positions(typing: Any) -> Any:
        lanes = Lanes(dtype, count)

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return ir.Constant(context.get_value_type(lanes), list(range(count)))

        return lanes(), lower

    return intrinsic(positions)


positions = _counter(types.int64, WIDTH)
positions_wide = _counter(types.int32, WIDE)


@intrinsic
def where(typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    lanes = _common(chosen, other)
    if lanes is None:
        return None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left = _spread(context, builder, args[1], chosen, lanes)
        return builder.select(args[0], left, _spread(context, builder, args[2], other, lanes))

    return lanes(mask, chosen, other), lower


def _lesser(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(_compare(builder, "<", left, right), left, right)


@intrinsic
def lesser(typing: Any, candidate: Any, best: Any) -> Any:
    """The smaller in each lane. A NaN candidate loses."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _lesser(builder, args[0], _spread(context, builder, args[1], best, candidate))

    return candidate(candidate, best), lower


@intrinsic
def magnitude(typing: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call_llvm(builder, f"llvm.fabs.v{lanes.count}f64", args[0].type, [args[0]])

    return lanes(lanes), lower


def _reducer(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def reduce(typing: Any, lanes: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector, count = args[0], lanes.count
            while count > 1:
                count //= 2
                low = _shuffle(builder, vector, list(range(count)))
                high = _shuffle(builder, vector, list(range(count, 2 * count)))
                vector = combine(builder, low, high)
            return builder.extract_element(vector, _INT32(0))

        return lanes.dtype(lanes), lower

    return intrinsic(reduce)


least = _reducer(_lesser)
total = _reducer(lambda builder, low, high: builder.fadd(low, high))


@intrinsic
def tagged(typing: Any, lanes: Any, tags: Any) -> Any:
    """Floats with their low bits replaced by tags, so that a minimum tells where it was found."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        integers = args[1].type
        high = builder.and_(
            builder.bitcast(args[0], integers), integers([-1 << TAG_BITS] * lanes.count)
        )
        return builder.bitcast(builder.or_(high, args[1]), args[0].type)

    return lanes(lanes, tags), lower


@intrinsic
def tag_of(typing: Any, number: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.and_(builder.bitcast(args[0], _INT64), _INT64((1 << TAG_BITS) - 1))

    return types.int64(types.float64), lower
