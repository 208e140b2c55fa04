"""The two small networks of `claim`: one sets each word's mass, and one scales each word cost.

They see how alike two words are and what class each is of, but never which words they are.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phrasemover.transport.clouds import Floats, Integers, Vectors
from phrasemover.transport.learned import CLASSES, FEATURES, Network

MASS_FEATURES = 2 + CLASSES

Weights = tuple[tuple[float, ...], ...]
"""A network as plain data: the rows of its `inner` array, and then its `outer` array."""


@dataclass(frozen=True)
class LearnedTransport:
    mass: Weights
    cost: Weights

    def __post_init__(self) -> None:
        for network, features in (
            (self.mass_network, MASS_FEATURES),
            (self.cost_network, FEATURES),
        ):
            fits = network.inner.shape == (features + 1, len(network.outer) - 1)
            if not fits or not all((np.abs(part) < 1e4).all() for part in network):
                raise ValueError("a network's weights have the wrong shape or size")

    @cached_property
    def mass_network(self) -> Network:
        return _network(self.mass)

    @cached_property
    def cost_network(self) -> Network:
        return _network(self.cost)

    @classmethod
    def of(cls, mass: Network, cost: Network) -> "LearnedTransport":
        return cls(_weights(mass), _weights(cost))


def _network(weights: Weights) -> Network:
    return Network(np.array(weights[:-1], np.float32), np.array(weights[-1], np.float32))


def _weights(network: Network) -> Weights:
    rows = (*network.inner.tolist(), network.outer.tolist())
    return tuple(tuple(round(weight, 4) for weight in row) for row in rows)


def mass_features(lengths: Floats, salience: Floats, tags: Integers) -> Vectors:
    """For each word: the length of its vector, how rare it is, and its class."""
    sizes = np.log(np.column_stack([lengths, salience]).clip(1e-3, 1e3)) - 2.0
    return np.column_stack([sizes, np.eye(CLASSES)[tags % CLASSES]]).astype(np.float32)


def hidden_layer(network: Network, features: Vectors) -> Vectors:
    # einsum, unlike the BLAS, gives a row the same bits in every batch.
    sums = np.einsum("ij,jk->ik", features, network.inner[:-1]) + network.inner[-1]
    return np.asarray(np.maximum(sums, 0.0))


def output(network: Network, features: Vectors) -> Floats:
    hidden = hidden_layer(network, features).astype(np.float64)
    return np.asarray((hidden * network.outer[:-1]).sum(axis=1) + network.outer[-1])


def mass_factors(network: Network, features: Vectors) -> Floats:
    return np.asarray(np.exp(output(network, features).clip(-10.0, 10.0)))
