"""From subwords to words and phrases, by the characters that they share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import kernel


class Overlaps(NamedTuple):
    """Overlap k gives the fraction `shares[k]` of subword `subwords[k]` to unit `units[k]`."""

    units: NDArray[np.int64]
    subwords: NDArray[np.int64]
    shares: NDArray[np.float64]


def overlaps(words: NDArray[np.int64], subwords: NDArray[np.int64]) -> Overlaps:
    """Intersect two sorted lists of spans. A subword across words is split by characters."""
    room = len(words) + 2 * len(subwords)
    found = Overlaps(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room))
    count = _fill_overlaps(words, subwords, found)
    return Overlaps._make(column[:count] for column in found)


@kernel
def _fill_overlaps(words: NDArray[np.int64], subwords: NDArray[np.int64], out: Overlaps) -> int:
    units, pieces, shares = out
    count = first = 0
    for piece in range(len(subwords)):
        start, end = subwords[piece, 0], subwords[piece, 1]
        if start >= end:
            continue
        while first < len(words) and words[first, 1] <= start:
            first += 1
        begun, total, word = count, 0.0, first
        while word < len(words) and words[word, 0] < end and count < len(units):
            units[count], pieces[count] = word, piece
            shares[count] = min(end, words[word, 1]) - max(start, words[word, 0])
            total += shares[count]
            count += 1
            word += 1
        for part in range(begun, count):
            shares[part] /= total
    return count


@kernel
def add_vectors(parts: Overlaps, vectors: NDArray[np.float32], out: NDArray[np.float32]) -> None:
    for part in range(len(parts.units)):
        source, target = vectors[parts.subwords[part]], out[parts.units[part]]
        share = np.float32(parts.shares[part])
        for k in range(len(source)):
            target[k] += share * source[k]


@kernel
def add_attention(
    parts: Overlaps,
    sizes: NDArray[np.float64],
    attention: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    """A unit receives the sum of what its subwords receive, and gives the mean of what they give.

    So a row keeps its total, less what went to tokens that belong to no unit.
    """
    for head in range(len(attention)):
        for giver in range(len(parts.units)):
            unit = parts.units[giver]
            source, target = attention[head, parts.subwords[giver]], out[head, unit]
            share = parts.shares[giver] / sizes[unit]
            for taker in range(len(parts.units)):
                weight = share * parts.shares[taker]
                target[parts.units[taker]] += weight * source[parts.subwords[taker]]
