"""The likely pairs of sentences, and partial transport among them: a sentence may stay alone."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from phrasemover.diffing.bags import Bag
from phrasemover.diffing.order import Pair, crossings
from phrasemover.transport.clouds import Floats, Integers, Vectors

UNMATCHED = 0.57
"""What it costs to leave one sentence of each document without a partner."""

_PARTNERS = 5
_BLOCK_CELLS = 2**22
_WORDS_SHARE = 0.35
_OUT_OF_PLACE = 0.15
_DRIFT = 0.05
_STEPS = 1e7  # SciPy's solver is only sure to end if the costs are whole numbers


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


def pair_costs(relative: Floats, overlaps: Floats) -> Floats:
    """Shared words count too: some methods, such as gw, know little of meaning."""
    return (1.0 - _WORDS_SHARE) * relative + _WORDS_SHARE * (1.0 - overlaps)


def detours(pairs: Integers, anchors: Sequence[Pair], sizes: Pair) -> Floats:
    """A surcharge for pairs that cross the unchanged sentences, and a slight one for drifting."""
    old, new = np.array([(-1, -1), *anchors, sizes]).T
    crossed = crossings(pairs, anchors)
    drift = np.abs(np.interp(pairs[:, 0], old, new) - pairs[:, 1]) / max(sizes)
    return np.asarray(_OUT_OF_PLACE * crossed / (crossed + 1) + _DRIFT * drift)


def best_pairs(pairs: Integers, costs: Floats) -> list[Pair]:
    """Solve the partial assignment: the cheapest pairs of which no two share a sentence."""
    pairs, costs = pairs[costs < UNMATCHED], costs[costs < UNMATCHED]
    if not len(pairs):
        return []
    olds, rows = np.unique(pairs[:, 0], return_inverse=True)
    news, columns = np.unique(pairs[:, 1], return_inverse=True)
    # Each row has a column of its own past the real ones, in which it stays unmatched.
    stays = np.arange(len(olds))
    weights = 1.0 + np.round(_STEPS * np.r_[costs, np.full(len(olds), UNMATCHED)])
    cells = np.r_[rows, stays].astype(np.int32), np.r_[columns, len(news) + stays].astype(np.int32)
    rows, columns = min_weight_full_bipartite_matching(sparse.csr_array((weights, cells)))
    real = columns < len(news)
    return list(zip(olds[rows[real]].tolist(), news[columns[real]].tolist(), strict=True))
