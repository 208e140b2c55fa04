"""Partial transport between sentences: each has a mass of one, which may stay where it is."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from phrasemover.diffing.order import Pair, crossings
from phrasemover.transport.clouds import Floats, Integers

UNMATCHED = 0.57
"""What it costs to leave one sentence of each document without a partner."""

_WORDS_SHARE = 0.35
_OUT_OF_PLACE = 0.15
_DRIFT = 0.05
_STEPS = 1e7  # SciPy's solver is only sure to end if the costs are whole numbers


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
