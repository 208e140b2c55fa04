"""A method's view of a model's points: their final vectors and masses."""

import numpy as np

from phrasemover import limits
from phrasemover.methods.learned import mass_factors, mass_features
from phrasemover.methods.settings import Settings
from phrasemover.models.encoders.points import Points
from phrasemover.models.encoders.space import Fit, Space, lengths, normalise_rows
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.word_tags import with_word_classes
from phrasemover.transport.clouds import Clouds


def weigh(points: Points, settings: Settings, space: Space | None, fit: Fit | None) -> Batch:
    """Reuses the points' arrays. Every reading is still there, the unusable ones too."""
    idf = fit.idf(points.tags) if fit else np.ones(len(points.table))
    if settings.learned:
        points, before = with_word_classes(points)
        idf = idf[before]
    table = points.table
    if space:
        space.apply(table)
        if settings.sentence and points.sentence_vectors is not None:
            space.apply(points.sentence_vectors)
    weights = np.ones(len(table))
    if settings.cosine or settings.mass != "uniform":
        sizes = normalise_rows(table) if settings.cosine else lengths(table)
        if settings.mass != "uniform":
            weights = np.maximum(sizes, np.finfo(np.float32).tiny, dtype=np.float64)
    if settings.mass == "information":
        weights *= points.salience
    if settings.learned:
        described = mass_features(sizes, points.salience, points.tags)
        weights *= mass_factors(settings.learned.mass_network, described)
    weights *= idf
    clouds = Clouds(table, weights, points.tags, points.rows, points.starts)
    features = {term.key: term.encode(points, clouds) for term in settings.terms}
    surcharges = np.zeros(len(points.starts) - 1)
    return Batch(
        points.readings, {}, clouds, surcharges, features, points.attention, points.layouts
    )


def unusable(batch: Batch, points: Points, settings: Settings) -> dict[int, str]:
    """The readings that cannot be scored, and why."""
    starts, rows = batch.clouds.starts, batch.clouds.rows
    sizes = np.diff(starts)
    found = {}
    if not settings.words:
        cancelled = np.flatnonzero(~batch.sentence_vectors.any(axis=1)).tolist()
        found = dict.fromkeys(cancelled, "the words' vectors add up to zero")
    for reading in np.flatnonzero(sizes > limits.UNITS).tolist() if settings.words else ():
        used = rows[starts[reading] : starts[reading + 1]]
        units = len(used if settings.learned else np.unique(used))
        if units > limits.UNITS:
            found[reading] = too_many_units(units)
    return found | {
        reading: points.fault(reading) for reading in np.flatnonzero(sizes == 0).tolist()
    }


def too_many_units(count: int) -> str:
    return (
        f"{count:,} units are too many for one transport problem (at most {limits.UNITS:,}): "
        "split the text, or compare it with diff"
    )
