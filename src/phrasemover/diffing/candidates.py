"""The few pairs of sentences that are worth a transport problem."""

import numpy as np
from scipy import sparse

from phrasemover.diffing.bags import Bag
from phrasemover.transport.clouds import Integers, Vectors

_PARTNERS = 5
_BLOCK_CELLS = 2**22


def shortlist(old: Vectors, old_bags: list[Bag], new: Vectors, new_bags: list[Bag]) -> Integers:
    """Rows of (old, new): each sentence with those nearest to it in mean vector and in words."""
    words = _matrix(old_bags + new_bags)
    old_words, new_words = words[: len(old)], words[len(old) :]
    forward = _nearest(old, old_words, new, new_words)
    backward = _nearest(new, new_words, old, old_words)
    return np.unique(np.concatenate([forward, backward[:, ::-1]]), axis=0)


def _matrix(bags: list[Bag]) -> sparse.csr_array:
    """A row of unit length for each bag."""
    columns: dict[str, int] = {}
    indices = [columns.setdefault(key, len(columns)) for bag in bags for key in bag]
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    weights = np.array([weight for bag in bags for weight in bag.values()], np.float32)
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return sparse.csr_array((weights, (rows, indices)), shape=(len(bags), len(columns) + 1))


def _nearest(
    vectors: Vectors, words: sparse.csr_array, others: Vectors, other_words: sparse.csr_array
) -> Integers:
    count, step = min(_PARTNERS, len(others)), max(1, _BLOCK_CELLS // len(others))
    by_word = other_words.T.tocsr()
    along, other_along = (np.linspace(0, 1, len(v), dtype=np.float32) for v in (vectors, others))
    found = []
    for start in range(0, len(vectors), step):
        rows = slice(start, start + step)
        nearness = vectors[rows] @ others.T + (words[rows] @ by_word).toarray()
        # Among many equals, as in a document that repeats itself, those at the same height win.
        nearness -= 0.01 * np.abs(along[rows, None] - other_along)
        found.append(np.argpartition(nearness, -count, axis=1)[:, -count:].copy())
    return np.column_stack([np.repeat(np.arange(len(vectors)), count), np.vstack(found).ravel()])
