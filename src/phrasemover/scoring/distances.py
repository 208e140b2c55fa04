"""Distances between many pairs of encoded texts."""

from typing import Any

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.methods.settings import Settings
from phrasemover.parallel import run_ranges
from phrasemover.ragged import starts_of
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import ground, pose
from phrasemover.transport.clouds import Floats, Integers, solve_pairs, transport_pairs
from phrasemover.transport.learned import learned_pairs

_GRAIN_CELLS = 40_000  # the least work that is worth handing to a thread
_LARGE_JOB_GRAINS = 64


def text_distances(
    settings: Settings, left: Batch, right: Batch, firsts: Integers, seconds: Integers, threads: int
) -> Floats:
    """From text `firsts[k]` on the left to `seconds[k]` on the right; NaN without a reading."""
    a, b, starts = reading_pairs(left, right, firsts, seconds)
    values = reading_distances(settings, left, right, a, b, threads)
    result = np.full(len(firsts), np.nan)
    scored = np.diff(starts) > 0
    result[scored] = np.minimum.reduceat(values, starts[:-1][scored])
    return result


def closest_readings(
    settings: Settings, batch: Batch, first: int, second: int
) -> tuple[int, int, float]:
    """The reading of each of two texts that gives their distance, and that distance."""
    a, b, _ = reading_pairs(batch, batch, np.array([first]), np.array([second]))
    distances = reading_distances(settings, batch, batch, a, b, 1)
    best = int(np.argmin(distances))
    return int(a[best]), int(b[best]), float(distances[best])


def reading_pairs(
    left: Batch, right: Batch, firsts: Integers, seconds: Integers
) -> tuple[Integers, Integers, Integers]:
    """Every pair of readings of each pair of texts, and where each text pair's run starts."""
    a, b = left.readings[firsts], right.readings[seconds]
    across = right.readings[seconds + 1] - b
    counts = (left.readings[firsts + 1] - a) * across
    starts = starts_of(counts)
    if (counts == 1).all():
        return a, b, starts
    pair = np.repeat(np.arange(len(firsts)), counts)
    down, along = np.divmod(np.arange(starts[-1]) - starts[pair], across[pair])
    return a[pair] + down, b[pair] + along, starts


def reading_distances(
    settings: Settings,
    left: Batch,
    right: Batch,
    a: Integers,
    b: Integers,
    threads: int,
    cutoff: float = np.inf,
) -> Floats:
    """A pair that is proven further apart than `cutoff` may get a lower bound above that."""
    terms = sum_of_terms(settings, left, right, a, b)
    if not settings.words and not settings.structured:
        return terms
    moved = np.empty(len(a))
    solver: Any = learned_pairs if settings.learned else transport_pairs
    costs = settings.learned.cost_network if settings.learned else ground(settings)

    def linear(start: int, stop: int) -> None:
        part = slice(start, stop)
        # The margin keeps rounding from cutting off a pair that is exactly at the cutoff.
        moved[part] = (cutoff * (1 + 1e-12) - terms[part]) / settings.words
        solve_pairs(solver, left.clouds, right.clouds, a[part], b[part], costs, moved[part])
        moved[part] *= settings.words

    def structured(start: int, stop: int) -> None:
        from phrasemover.scoring.structure import structured_value

        for pair in range(start, stop):
            problem = pose(settings, left, a[pair], right, b[pair])
            moved[pair] = structured_value(settings, problem)

    cells = _mean_points(left) * _mean_points(right)
    grain = max(1, int(_GRAIN_CELLS / cells / (20 if settings.structured else 1)))
    # In a large job, longer chunks let more pairs share their word costs.
    grain *= int(np.clip(len(a) // (_LARGE_JOB_GRAINS * threads * grain), 1, 8))
    run_ranges(structured if settings.structured else linear, len(a), threads, grain)
    if np.isnan(moved).any():
        raise PhrasemoverError("the solver did not finish: the vectors are too large to compare")
    return terms + moved


def _mean_points(batch: Batch) -> float:
    return max(len(batch.clouds.rows) / max(len(batch.surcharges), 1), 1.0)


def sum_of_terms(settings: Settings, left: Batch, right: Batch, a: Integers, b: Integers) -> Floats:
    """The part of the distance between pairs of readings that needs no plan."""
    total = np.zeros(len(a))
    for term in settings.terms:
        total += term.score(left.features[term.key], right.features[term.key], a, b)
    return total + (left.surcharges[a] + right.surcharges[b])
