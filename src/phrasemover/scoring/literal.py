"""The price of reading an idiom word for word.

If the literal reading were free, "he kicked the bucket" would be closest to "he kicked a pail".
So it costs a share of its distance from the nearest meaning, unless the rest of the text speaks
for it, as "of water" does after "kicked the bucket".
"""

from collections.abc import Container, Sequence

import numpy as np

from phrasemover.methods.settings import Settings
from phrasemover.scoring.distances import reading_distances
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import marginal

# How much better, in cosine, the phrase's words fit their context than its meanings do.
_FULL_PRICE_BELOW = 0.04
_FREE_ABOVE = 0.14


def price_literal_readings(
    settings: Settings, batch: Batch, literal: Sequence[int], unusable: Container[int], threads: int
) -> None:
    """Set the batch's surcharges. A text's other readings follow its literal one."""
    ends = batch.readings[np.searchsorted(batch.readings, literal, "right")].tolist()
    pairs = [
        (written, meant)
        for written, end in zip(literal, ends, strict=True)
        for meant in range(written + 1, end)
        if written not in unusable and meant not in unusable
    ]
    if not pairs:
        return
    a, b = np.array(pairs, np.int64).T.copy()
    gaps = reading_distances(settings, batch, batch, a, b, threads)
    written, starts = np.unique(a, return_index=True)
    leads = np.minimum.reduceat([_literal_lead(batch, *pair) for pair in pairs], starts)
    share = np.interp(leads, [_FULL_PRICE_BELOW, _FREE_ABOVE], [settings.literal, 0.0])
    batch.surcharges[written] = share * np.minimum.reduceat(gaps, starts)


def _literal_lead(batch: Batch, written: int, meant: int) -> float:
    layout = batch.layouts[meant]()
    replaced = [phrase for phrase in layout.reading.phrases if phrase.meaning]
    own = _fit(batch, written, batch.layouts[written]().spans, [p.written for p in replaced])
    return own - _fit(batch, meant, layout.spans, [(p.start, p.end) for p in replaced])


def _fit(batch: Batch, reading: int, spans: object, phrases: list[tuple[int, int]]) -> float:
    """The cosine between the points inside the phrases and the others; 0 if either is none."""
    points = marginal(batch, reading)
    last_characters = np.asarray(spans)[:, 1] - 1
    inside = np.searchsorted(np.ravel(phrases), last_characters, "right") % 2 == 1
    weighted = batch.clouds.table[points.rows] * points.mass[:, None]
    phrase, context = weighted[inside].sum(axis=0), weighted[~inside].sum(axis=0)
    size = np.sqrt((phrase * phrase).sum() * (context * context).sum())
    return float((phrase * context).sum() / size) if size else 0.0
