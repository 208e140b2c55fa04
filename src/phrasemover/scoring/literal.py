"""The price of reading an idiom against its context.

If every reading were free, "he kicked the bucket" would be closest to "he kicked a pail", and
"she took a bath before bed" to "she suffered a heavy loss before bed". So the context decides: the
reading that it speaks against costs a share of the distance between the readings. Two signs speak
for the literal one: the rest of the text describes a physical scene, and the phrase's own words fit
it better than its meanings do.
"""

from collections.abc import Container, Sequence
from importlib.resources import files
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from phrasemover.scoring.distances import reading_distances
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import marginal
from phrasemover.scoring.weighing import weigh
from phrasemover.transport.clouds import Floats

if TYPE_CHECKING:
    from phrasemover.scoring.transport_engine import TransportEngine

# The evidence is in cosines. These were set on model-labelled sentences in both languages.
_FIT_WEIGHT = 0.5
_SELDOM_LITERAL = 0.2
"""The evidence against the literal reading of an entry that does not list itself as a meaning."""
_SURELY_FIGURATIVE = 0.1
"""How far below 0 the evidence is when the literal reading reaches its full price."""
_SURELY_LITERAL = 0.03
"""The evidence at which a meaning costs all that it could save, and is no longer chosen."""

_directions: "WeakKeyDictionary[TransportEngine, Floats]" = WeakKeyDictionary()


def price_literal_readings(
    engine: "TransportEngine", batch: Batch, literal: Sequence[int], unusable: Container[int]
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
    gaps = reading_distances(engine.settings, batch, batch, a, b, engine.threads)
    written, starts, text_of = np.unique(a, return_index=True, return_inverse=True)
    physical = _physical_direction(engine)
    evidence = np.minimum.reduceat([_evidence(batch, *pair, physical) for pair in pairs], starts)
    literal_share = np.clip(-evidence / _SURELY_FIGURATIVE, 0.0, 1.0) * engine.settings.literal
    batch.surcharges[written] = literal_share * np.minimum.reduceat(gaps, starts)
    batch.surcharges[b] = np.maximum(evidence / _SURELY_LITERAL, 0.0)[text_of] * gaps


def _evidence(batch: Batch, written: int, meant: int, physical: Floats) -> float:
    """Positive if the context speaks for the literal reading, and negative if for this meaning."""
    reading = batch.layouts[meant]().reading
    replaced = [phrase for phrase in reading.phrases if phrase.meaning]
    words, context = _directions_of(batch, written, [p.written for p in replaced])
    meanings, new_context = _directions_of(batch, meant, [(p.start, p.end) for p in replaced])
    better_fit = words @ context - meanings @ new_context
    often_literal = context.any() and all(m.often_literal for m in reading.matches if m.meanings)
    # A transformer lets the phrase colour its context, so the context is seen in both readings.
    is_physical = (context + new_context) @ physical / 2
    return float(is_physical + _FIT_WEIGHT * better_fit - (0 if often_literal else _SELDOM_LITERAL))


def _directions_of(
    batch: Batch, reading: int, phrases: list[tuple[int, int]]
) -> tuple[Floats, Floats]:
    """The mean direction of the points inside some phrases and of the others; zeros for none."""
    points = marginal(batch, reading)
    last_characters = np.asarray(batch.layouts[reading]().spans)[:, 1] - 1
    inside = np.searchsorted(np.ravel(phrases), last_characters, "right") % 2 == 1
    weighted = batch.clouds.table[points.rows] * points.mass[:, None]
    return _unit(weighted[inside].sum(axis=0)), _unit(weighted[~inside].sum(axis=0))


def _physical_direction(engine: "TransportEngine") -> Floats:
    """Where physical scenes lie among the model's vectors, seen from abstract statements."""
    if engine not in _directions:
        lines = (files("phrasemover") / "data" / "scenes.tsv").read_text("utf-8").splitlines()
        rows = (line.split("\t") for line in lines)
        texts = [text for lang, *pair in rows if lang == engine.lang for text in pair]
        points = engine.encoder.points(texts, True, engine.threads)
        batch = weigh(points, engine.settings, engine.space, engine.fit)
        means = batch.centroids(np.arange(len(texts))).astype(np.float64)
        is_readable = np.diff(batch.clouds.starts).all()
        _directions[engine] = _unit((means[::2] - means[1::2]).sum(axis=0)) * is_readable
    return _directions[engine]


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1.0)
