"""Texts in a compact index of a transformer's vectors.

The stored signs estimate the cost of moving the words well enough to choose a few texts, and the
search encodes those again to get their distances.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.search.collection import checked, sized
from phrasemover.search.contextual import ContextualCollection
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.packing import unpack
from phrasemover.search.store.signs import COMPONENTS, SIGNS, decoded
from phrasemover.transport.clouds import Integers, Vectors


class CompactCollection(ContextualCollection):
    coded = False

    def _open_units(self, store: Store, units: int) -> None:
        width = -(-self._dimensions // 8)
        self._signs = sized(store, SIGNS, units * width).reshape(units, width)
        self._components = checked(store, COMPONENTS, 2 * units, -1e30, 1e30).reshape(units, 2)

    def _unit_lengths(self) -> Vectors:
        return np.asarray(np.hypot(*self._components.T))

    def _unit_vectors(self, points: Integers) -> Vectors:
        readings, own = np.unique(
            np.searchsorted(self.starts, points, "right") - 1, return_inverse=True
        )
        sentences = unpack(self.sentences, readings, self._dimensions)[own]
        return decoded(self._signs[points], self._components[points], sentences)

    def _unit_arrays(self, points: Integers) -> dict[str, NDArray[Any]]:
        return {SIGNS: self._signs[points], COMPONENTS: self._components[points]}
