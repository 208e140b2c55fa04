"""A transformer's vectors in 12 bits a number or, in a compact index, in one.

With 12 bits, each vector has a scale. The high 8 bits lie apart from the low 4, so that a rough
scan reads only those. Byte k of the low part serves dimensions k and k + half.

One bit is enough because the words of a text lie near its sentence vector. Each word keeps its
component along that vector, and of the rest only the length and the sign of each number.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import fast_kernel, leaf_kernel
from phrasemover.models.encoders.space import lengths
from phrasemover.transport.bounds_table import Codes, Shorts
from phrasemover.transport.clouds import Floats, Integers, Vectors

_LARGEST = 2_047
SIGNS = "unit-signs.u1"
COMPONENTS = "unit-components.f4"
"""For each unit, its component along the sentence vector, and the length of the rest."""

_SIGNS_OF_BYTE = 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype("f4") - 1


class Packed(NamedTuple):
    high: NDArray[np.int8]
    low: NDArray[np.uint8]
    scales: Vectors
    """For each vector, what 1 stands for, and its length once rounded."""


def file_names(kind: str) -> tuple[str, str, str]:
    return f"{kind}-high.i1", f"{kind}-low.u1", f"{kind}-scales.f4"


def pack(kind: str, vectors: Vectors) -> dict[str, NDArray]:
    count, dimensions = vectors.shape
    half = (dimensions + 1) // 2
    scales = np.abs(vectors).max(axis=1, initial=1e-30) / np.float32(_LARGEST)
    whole = np.zeros((count, 2 * half), np.int16)
    whole[:, :dimensions] = np.rint(vectors / scales[:, None])
    low = whole & 15
    packed = Packed(
        (whole >> 4).astype(np.int8),
        (low[:, :half] | low[:, half:] << 4).astype(np.uint8),
        np.stack([scales, lengths(whole) * scales], axis=1).astype(np.float32),
    )
    return dict(zip(file_names(kind), packed, strict=True))


def rows_of(packed: Packed, kind: str, rows: Integers) -> dict[str, NDArray]:
    parts = packed.high[rows], packed.low[rows], packed.scales[rows]
    return dict(zip(file_names(kind), parts, strict=True))


def error_per_scale(packed: Packed) -> float:
    """How far rounding can move a vector whose scale is 1."""
    return 0.501 * math.sqrt(packed.high.shape[1])


def codes(packed: Packed, rows: Integers, tags: Integers) -> Codes:
    scales, norms = packed.scales[rows].T.astype(np.float64, order="C")
    pairs = _integers(packed, rows).view(np.int32)
    return Codes(pairs, scales, norms, scales * error_per_scale(packed), tags)


def unpack(packed: Packed, rows: Integers, dimensions: int) -> Vectors:
    return np.asarray(_integers(packed, rows)[:, :dimensions] * packed.scales[rows, :1])


def _integers(packed: Packed, rows: Integers) -> Shorts:
    whole = np.empty((len(rows), packed.high.shape[1]), np.int16)
    _integers_into(packed, rows, whole)
    return whole


@leaf_kernel
def _integers_into(packed: Packed, rows: Integers, out: Shorts) -> None:
    half = packed.low.shape[1]
    for place in range(len(rows)):
        high, low, whole = packed.high[rows[place]], packed.low[rows[place]], out[place]
        for k in range(half):
            whole[k] = high[k] * 16 + (low[k] & 15)
        high, whole = high[half:], whole[half:]
        for k in range(half):
            whole[k] = high[k] * 16 + (low[k] >> 4)


@fast_kernel
def rough_gaps(packed: Packed, vector: Vectors, start: int, stop: int, out: Floats) -> None:
    """A lower bound on half the squared distance from a vector to each of some rows.

    A row whose place in `out` is not 0 is passed over.
    """
    square, most_low = 0.0, 0.0
    for value in vector:
        square += value * value
        most_low += 15.0 * max(value, 0.0)
    for row in range(start, stop):
        if out[row] > 0.0:
            continue
        high, total = packed.high[row], np.float32(0.0)
        for k in range(len(vector)):
            total += vector[k] * np.float32(high[k])
        scale, norm = packed.scales[row, 0], packed.scales[row, 1]
        gap = 0.5 * (square + norm * norm) - scale * (16.0 * total + most_low)
        out[row] = gap - 1e-4


def with_signs(arrays: dict[str, NDArray[Any]], dimensions: int) -> dict[str, NDArray[Any]]:
    """The arrays of some encoded texts, with the code in place of their units' packed vectors."""
    names = file_names("unit")
    if names[0] not in arrays:
        return arrays
    units, sentences = (_unpacked(arrays, kind, dimensions) for kind in ("unit", "sentence"))
    directions = np.repeat(_at_length(sentences, 1.0), arrays["sizes.i4"], axis=0)
    along = np.einsum("ij,ij->i", units, directions)
    units -= along[:, None] * directions
    code = {
        SIGNS: np.packbits(units >= 0, axis=1),
        COMPONENTS: np.column_stack([along, np.linalg.norm(units, axis=1)]),
    }
    return {name: values for name, values in arrays.items() if name not in names} | code


def decoded(signs: NDArray[np.uint8], components: Vectors, sentences: Vectors) -> Vectors:
    """Estimates of some units' vectors, at their true lengths, from each one's sentence vector."""
    count, dimensions = sentences.shape
    rest = _SIGNS_OF_BYTE.take(signs, axis=0).reshape(count, 8 * signs.shape[1])[:, :dimensions]
    vectors = _at_length(sentences, components[:, 0])
    vectors += rest * (components[:, 1:] * dimensions**-0.5)
    return _at_length(vectors, np.hypot(*components.T))


def _unpacked(arrays: dict[str, NDArray[Any]], kind: str, dimensions: int) -> Vectors:
    packed = Packed(*(arrays[name] for name in file_names(kind)))
    return unpack(packed, np.arange(len(packed.high)), dimensions)


def _at_length(vectors: Vectors, lengths: Any) -> Vectors:
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors * (lengths / np.maximum(norms, 1e-15))[:, None], np.float32)
