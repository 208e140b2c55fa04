"""What a transformer runtime is asked for, and what it answers."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Head = tuple[int, int]
"""An attention head: its layer and its place in the layer, both counted from 0."""


class Outputs(NamedTuple):
    states: list[NDArray[np.float32]]
    """(texts, tokens, dimensions) for each state asked for; state 0 is the input embedding."""
    attention: list[NDArray[np.float32]]
    """(texts, heads, tokens, tokens) for each attention layer asked for."""


class Backend(Protocol):
    """A loaded model, fixed to the states and attention layers that it returns."""

    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> Outputs: ...
