"""Word costs that a small network scales, and transport between pairs of clouds under them.

    cost[i, j] = plain cost[i, j] * (FLOOR + softplus(network(features of the cell)))

The plain cost is 1 - cosine, halved between points with the same tag. So FLOOR times any lower
bound on the plain transport is a lower bound on this one. Points keep their order in the text.
"""

import math
from typing import NamedTuple

import numpy as np

from phrasemover.jit import fast_kernel, inline, kernel
from phrasemover.transport.clouds import (
    Clouds,
    Floats,
    Ground,
    Integers,
    Rows,
    Vectors,
    costs_into,
    precedence,
)
from phrasemover.transport.simplex import OPTIMAL, new_workspace, solve_into
from phrasemover.transport.start import mass_of

FLOOR = 0.5
SAME_TAG = 0.5
CLASS_BITS = 3
"""The low bits of a tag hold the class of its word."""
CLASSES = 1 << CLASS_BITS
FEATURES = 15 + CLASSES

_NO_NEIGHBOUR = 0.5


class Network(NamedTuple):
    """One hidden layer of rectified units. Both arrays end with their biases."""

    inner: Vectors
    outer: Vectors


class Pair(NamedTuple):
    """What the features of every cell of one transport problem are read from."""

    gaps: Floats
    """1 - cosine."""
    row_tags: Integers
    column_tags: Integers
    best: Floats
    """The least gap of each row, then of each column."""
    found: Floats
    """Likewise, 1 if the word is in the other text too."""
    mean_best: float
    centre_gap: float
    length_gap: float


@kernel
def describe_pair(
    left: Clouds, a: Rows, mass_a: Floats, right: Clouds, b: Rows, mass_b: Floats
) -> Pair:
    n, m = len(a), len(b)
    gaps = np.empty((n, m))
    costs_into(left, a, right, b, Ground(True, 1.0), gaps)
    row_tags, column_tags = left.tags[a], right.tags[b]
    best, found = np.full(n + m, 2.0), np.zeros(n + m)
    for i in range(n):
        for j in range(m):
            best[i], best[n + j] = min(best[i], gaps[i, j]), min(best[n + j], gaps[i, j])
            if _same_word(row_tags[i], column_tags[j]):
                found[i] = found[n + j] = 1.0
    mean_best = (mass_of(best[:n]) / n + mass_of(best[n:]) / m) / 2
    centre_gap = _centre_gap(left.table, a, mass_a, right.table, b, mass_b)
    length_gap = min(abs(math.log(n / m)), 2.0)
    return Pair(gaps, row_tags, column_tags, best, found, mean_best, centre_gap, length_gap)


@fast_kernel
def _centre_gap(
    left: Vectors, a: Rows, mass_a: Floats, right: Vectors, b: Rows, mass_b: Floats
) -> float:
    """1 - cosine of the two centres of mass."""
    centres = np.zeros((2, left.shape[1]), np.float32)
    _add_centre(left, a, mass_a, centres[0])
    _add_centre(right, b, mass_b, centres[1])
    xx = xy = yy = 1e-12
    for k in range(left.shape[1]):
        x, y = centres[0, k], centres[1, k]
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
    return 1.0 - xy / math.sqrt(xx * yy)


@inline
def _add_centre(table: Vectors, rows: Rows, mass: Floats, out: Vectors) -> None:
    for point in range(len(rows)):
        vector, share = table[rows[point]], np.float32(mass[point])
        for k in range(len(out)):
            out[k] += share * vector[k]


@inline
def _same_word(tag: int, other: int) -> bool:
    return tag >> CLASS_BITS == other >> CLASS_BITS


@inline
def _describe_cell(pair: Pair, i: int, j: int, out: Vectors) -> float:
    """Write a cell's features, which are the same if the texts swap. Returns its plain cost."""
    gaps, rows, columns = pair.gaps, pair.row_tags, pair.column_tags
    n, m = gaps.shape
    before = after = _NO_NEIGHBOUR
    same_beside = 0
    if i > 0 and j > 0:
        before = gaps[i - 1, j - 1]
        same_beside += _same_word(rows[i - 1], columns[j - 1])
    if i + 1 < n and j + 1 < m:
        after = gaps[i + 1, j + 1]
        same_beside += _same_word(rows[i + 1], columns[j + 1])
    own_class, other_class = rows[i] & (CLASSES - 1), columns[j] & (CLASSES - 1)
    same = _same_word(rows[i], columns[j])
    out[0], out[1] = gaps[i, j], same
    out[2], out[3] = min(pair.best[i], pair.best[n + j]), max(pair.best[i], pair.best[n + j])
    out[4], out[5], out[6] = min(before, after), max(before, after), same_beside
    out[7] = own_class == other_class
    out[8] = out[7] * (1 - out[1])
    out[9], out[10] = pair.found[i] + pair.found[n + j], abs((i + 0.5) / n - (j + 0.5) / m)
    out[11], out[12], out[13] = pair.mean_best, pair.centre_gap, pair.length_gap
    out[14] = gaps[i, j] - out[2]
    for place in range(CLASSES):
        out[15 + place] = (own_class == place) + (other_class == place)
    return gaps[i, j] * (SAME_TAG if rows[i] == columns[j] else 1.0)


@kernel
def cell_features(pair: Pair, rows: Integers, columns: Integers) -> tuple[Vectors, Floats]:
    """The features and the plain costs of some cells, for training."""
    features, plain = np.empty((len(rows), FEATURES), np.float32), np.empty(len(rows))
    for cell in range(len(rows)):
        plain[cell] = _describe_cell(pair, rows[cell], columns[cell], features[cell])
    return features, plain


@fast_kernel
def learned_costs(pair: Pair, network: Network) -> Floats:
    inner, outer = network
    costs = np.empty_like(pair.gaps)
    features, hidden = np.empty(FEATURES, np.float32), np.empty(inner.shape[1], np.float32)
    for i in range(costs.shape[0]):
        for j in range(costs.shape[1]):
            plain = _describe_cell(pair, i, j, features)
            for unit in range(len(hidden)):
                hidden[unit] = inner[FEATURES, unit]
            for feature in range(FEATURES):
                value = features[feature]
                if value != 0:
                    for unit in range(len(hidden)):
                        hidden[unit] += value * inner[feature, unit]
            total = outer[len(hidden)]
            for unit in range(len(hidden)):
                total += max(hidden[unit], np.float32(0.0)) * outer[unit]
            costs[i, j] = plain * (FLOOR + max(total, 0.0) + math.log1p(math.exp(-abs(total))))
    return costs


@kernel
def learned_pairs(
    left: Clouds, right: Clouds, firsts: Integers, seconds: Integers, network: Network, out: Floats
) -> None:
    """As `clouds.transport_pairs`, with its cutoffs in `out`, but under the learned costs."""
    work = new_workspace(64, 64)
    for k in range(len(firsts)):
        a, mass_a = _points(left, firsts[k])
        b, mass_b = _points(right, seconds[k])
        order = precedence(left, a, mass_a, right, b, mass_b)
        if order == 0:
            out[k] = 0.0
            continue
        if order < 0:
            pair = describe_pair(left, a, mass_a, right, b, mass_b)
        else:
            pair = describe_pair(right, b, mass_b, left, a, mass_a)
            mass_a, mass_b = mass_b, mass_a
        if len(a) + len(b) > work.capacity:
            work = new_workspace(2 * len(a), 2 * len(b))
        value, status = solve_into(
            work, mass_a, mass_b, learned_costs(pair, network), out[k], False
        )
        out[k] = max(value, 0.0) if status == OPTIMAL else value


@inline
def _points(clouds: Clouds, cloud: int) -> tuple[Rows, Floats]:
    rows = clouds.rows[clouds.starts[cloud] : clouds.starts[cloud + 1]]
    weights = clouds.weights[rows]
    return rows, weights / mass_of(weights)
