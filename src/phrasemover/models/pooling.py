"""From subwords to words and phrases, by the characters that they share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import kernel


class Links(NamedTuple):
    """Link k gives `shares[k]` of subword `subwords[k]` to `units[k]`."""

    units: NDArray[np.int64]
    subwords: NDArray[np.int64]
    shares: NDArray[np.float64]


@kernel
def overlaps(words: NDArray[np.int64], subwords: NDArray[np.int64]) -> Links:
    """Link two sorted lists of spans. A subword across several words is split by characters."""
    room = len(words) + 2 * len(subwords)
    units, pieces, shares = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
    count = first = 0
    for piece in range(len(subwords)):
        start, end = subwords[piece, 0], subwords[piece, 1]
        if start >= end:
            continue
        while first < len(words) and words[first, 1] <= start:
            first += 1
        begun, total, word = count, 0.0, first
        while word < len(words) and words[word, 0] < end and count < room:
            units[count], pieces[count] = word, piece
            shares[count] = min(end, words[word, 1]) - max(start, words[word, 0])
            total += shares[count]
            count += 1
            word += 1
        for link in range(begun, count):
            shares[link] /= total
    return Links(units[:count], pieces[:count], shares[:count])


@kernel
def add_vectors(links: Links, vectors: NDArray[np.float32], out: NDArray[np.float32]) -> None:
    for link in range(len(links.units)):
        source, target = vectors[links.subwords[link]], out[links.units[link]]
        share = np.float32(links.shares[link])
        for k in range(len(source)):
            target[k] += share * source[k]


@kernel
def add_attention(
    links: Links,
    sizes: NDArray[np.float64],
    attention: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    """A unit receives the sum of what its subwords receive, and gives the mean of what they give.

    So a row keeps its total, less what went to tokens that belong to no unit.
    """
    for head in range(len(attention)):
        for giver in range(len(links.units)):
            unit = links.units[giver]
            source, target = attention[head, links.subwords[giver]], out[head, unit]
            share = links.shares[giver] / sizes[unit]
            for taker in range(len(links.units)):
                weight = share * links.shares[taker]
                target[links.units[taker]] += weight * source[links.subwords[taker]]
