"""A transformer's vectors in one bit a number, as a residual code.

The words of a text lie near its sentence vector. So each word keeps its component along that
vector, and of the rest only the length and the sign of each number.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.search.store import packing
from phrasemover.transport.clouds import Vectors

SIGNS = "unit-signs.u1"
COMPONENTS = "unit-components.f4"
"""For each unit, its component along the sentence vector, and the length of the rest."""

_SIGNS_OF_BYTE = 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype("f4") - 1


def with_signs(arrays: dict[str, NDArray[Any]], dimensions: int) -> dict[str, NDArray[Any]]:
    """The arrays of some encoded texts, with the code in place of their units' packed vectors."""
    names = packing.file_names("unit")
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
    packed = packing.Packed(*(arrays[name] for name in packing.file_names(kind)))
    return packing.unpack(packed, np.arange(len(packed.high)), dimensions)


def _at_length(vectors: Vectors, lengths: Any) -> Vectors:
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors * (lengths / np.maximum(norms, 1e-15))[:, None], np.float32)
