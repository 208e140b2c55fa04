"""A compact index of a transformer's vectors: the sign of each number, and each vector's length.

The signs estimate the cost of moving the words well enough to choose a few texts, and the search
encodes those again to get their distances.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.search.collection import checked, sized
from phrasemover.search.contextual import ContextualCollection
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.packing import LENGTHS, SIGNS
from phrasemover.transport.clouds import Integers, Vectors

_SIGNS_OF_BYTE = 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype("f4") - 1


class CompactCollection(ContextualCollection):
    coded = False

    def _open_units(self, store: Store, units: int) -> None:
        width = -(-self._dimensions // 8)
        self._signs = sized(store, SIGNS, units * width).reshape(units, width)
        self._lengths = checked(store, LENGTHS, units, 0, 1e30)

    def _unit_vectors(self, points: Integers) -> Vectors:
        signs = _SIGNS_OF_BYTE.take(self._signs[points], axis=0)
        vectors = signs.reshape(len(points), 8 * self._signs.shape[1])[:, : self._dimensions]
        return np.asarray(vectors * (self._lengths[points, None] * self._dimensions**-0.5))

    def _unit_arrays(self, points: Integers) -> dict[str, NDArray[Any]]:
        return {SIGNS: self._signs[points], LENGTHS: self._lengths[points]}
