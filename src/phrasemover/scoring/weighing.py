"""A method's view of a model's points: their final vectors and masses."""

from itertools import chain

import numpy as np

from phrasemover import limits
from phrasemover.methods.settings import Settings
from phrasemover.models.encoders.points import Points
from phrasemover.models.encoders.space import Centring, Fit, Whitening, lengths
from phrasemover.scoring.measure import Batch, Maker, starts_of
from phrasemover.transport.clouds import Clouds, Floats, Vectors, means_into


def weigh(
    points: Points,
    settings: Settings,
    space: Whitening | Centring | None,
    fit: Fit | None,
    maker: Maker,
) -> Batch:
    """Reuses the points' arrays. Every reading is still there, the unusable ones too."""
    table = points.table
    if space:
        space.apply(table)
    weights = np.ones(len(table))
    if settings.cosine or settings.mass != "uniform":
        sizes = _normalise(table) if settings.cosine else lengths(table)
        if settings.mass != "uniform":
            weights = np.maximum(sizes, np.finfo(np.float32).tiny, dtype=np.float64)
    if settings.mass == "information":
        weights *= points.salience
    if fit:
        weights *= fit.idf(points.tags)
    clouds = Clouds(table, weights, points.tags, points.rows, points.starts)

    count = len(points.starts) - 1
    pooled = np.empty((count, table.shape[1] if settings.sentence else 0), np.float32)
    if settings.sentence and points.pooled is None:
        means_into(clouds, pooled)
    elif settings.sentence:
        pooled[:] = points.pooled
        if space:
            space.apply(pooled)
        _normalise(pooled)
    return Batch(
        maker,
        points.readings,
        {},
        clouds,
        np.zeros(count),
        pooled,
        np.fromiter(chain.from_iterable(points.numbers), np.float64),
        starts_of(list(map(len, points.numbers))) if points.numbers else np.zeros(count + 1, int),
        points.attention,
        points.layouts,
    )


def _normalise(vectors: Vectors) -> Floats:
    """Scale to unit length in place, and return the lengths that they had."""
    sizes = lengths(vectors)
    vectors /= np.where(sizes > 0, sizes, 1.0)[:, None]
    return sizes


def unusable(batch: Batch, points: Points, settings: Settings) -> dict[int, str]:
    """The readings that cannot be scored, and why."""
    starts, rows = batch.clouds.starts, batch.clouds.rows
    sizes = np.diff(starts)
    found = {}
    if not settings.words:
        cancelled = np.flatnonzero(~batch.pooled.any(axis=1)).tolist()
        found = dict.fromkeys(cancelled, "the words' vectors add up to zero")
    for reading in np.flatnonzero(sizes > limits.UNITS).tolist() if settings.words else ():
        units = len(np.unique(rows[starts[reading] : starts[reading + 1]]))
        if units > limits.UNITS:
            found[reading] = too_many_units(units)
    return found | {
        reading: points.problem(reading) for reading in np.flatnonzero(sizes == 0).tolist()
    }


def too_many_units(count: int) -> str:
    return (
        f"{count:,} units are too many for one transport problem (at most {limits.UNITS:,}): "
        "split the text, or compare it with diff"
    )
