"""The interface of the three back ends that run a transformer: kernels, ONNX and PyTorch."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Head = tuple[int, int]
"""An attention head: its layer and its place in the layer, both counted from 0."""


@dataclass(frozen=True)
class Request:
    """What to keep of a forward pass. State 0 is the input embedding, state n follows layer n-1."""

    states: tuple[int, ...]
    heads: tuple[Head, ...] = ()
    logits: bool = False
    """Run the classification head too. Such a request cannot ask for the last state."""

    @property
    def layers(self) -> list[int]:
        """The layers whose attention is needed."""
        return sorted({layer for layer, _ in self.heads})


class TokenBatch(NamedTuple):
    """Three arrays of shape (texts, tokens)."""

    ids: NDArray[np.int64]
    mask: NDArray[np.int64]
    """1 for a token and 0 for the padding after it."""
    types: NDArray[np.int64]
    """Which text of a pair each token belongs to."""


class Outputs(NamedTuple):
    states: list[NDArray[np.float32]]
    """(texts, tokens, dimensions) for each state asked for."""
    attention: list[NDArray[np.float32]]
    """(texts, heads, tokens, tokens) for each attention layer asked for."""
    logits: NDArray[np.float32] | None = None
    """(texts, labels), if asked for."""


class Backend(Protocol):
    """A loaded model that answers one `Request`."""

    callers: int
    """How many batches should run at the same time, each from a thread of its own."""

    def __call__(self, batch: TokenBatch) -> Outputs: ...
