"""Parts of a distance that need no plan: whole vectors, and sets of numbers."""

import numpy as np

from phrasemover.jit import fast_kernel, kernel
from phrasemover.transport.clouds import Clouds, Floats, Integers, Vectors


@fast_kernel
def cosine_pairs(
    left: Vectors, right: Vectors, firsts: Integers, seconds: Integers, out: Floats
) -> None:
    """1 - cosine between pairs of unit vectors."""
    for pair in range(len(firsts)):
        x, y = left[firsts[pair]], right[seconds[pair]]
        total = 0.0
        for k in range(len(x)):
            total += (x[k] - y[k]) * (x[k] - y[k])
        out[pair] = 0.5 * total


@kernel
def conflict_pairs(
    left: Floats,
    left_starts: Integers,
    right: Floats,
    right_starts: Integers,
    firsts: Integers,
    seconds: Integers,
    out: Floats,
) -> None:
    """For pairs of sorted sets, the share of the smaller that the larger lacks.

    A number that is only added or left out is no conflict; one that is replaced is.
    """
    for pair in range(len(firsts)):
        i, i_stop = left_starts[firsts[pair]], left_starts[firsts[pair] + 1]
        j, j_stop = right_starts[seconds[pair]], right_starts[seconds[pair] + 1]
        smaller, shared = min(i_stop - i, j_stop - j), 0
        while i < i_stop and j < j_stop:
            x, y = left[i], right[j]
            shared += x == y
            i += x <= y
            j += y <= x
        out[pair] = (smaller - shared) / smaller if smaller else 0.0


@kernel
def centres_of_mass(clouds: Clouds) -> Floats:
    """The weighted mean of each cloud's points."""
    centres = np.zeros((len(clouds.starts) - 1, clouds.table.shape[1]))
    for cloud in range(len(centres)):
        centre, weight = centres[cloud], 0.0
        for row in clouds.rows[clouds.starts[cloud] : clouds.starts[cloud + 1]]:
            vector, own = clouds.table[row], clouds.weights[row]
            weight += own
            for k in range(len(centre)):
                centre[k] += own * vector[k]
        for k in range(len(centre)):
            centre[k] /= weight
    return centres
