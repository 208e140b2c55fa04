"""Distances between sentences, on a scale that is the same for every model and method."""

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from phrasemover.models.encoders.space import neutral_sentences
from phrasemover.results.alignment import Alignment
from phrasemover.results.units import AlignedText
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch, Measure
from phrasemover.transport.clouds import Floats, Integers, Vectors

_UNRELATED_SENTENCES = 12
_scales: WeakKeyDictionary[Engine, float] = WeakKeyDictionary()


class Ruler:
    """Measures distances among a set of encoded texts."""

    def __init__(self, engine: Engine, measures: Mapping[str, Measure]) -> None:
        self.engine = engine
        self.batch, places = engine.gather(list(measures.values()))
        self._places = dict(zip(measures, places.tolist(), strict=True))
        self.unusable = [
            m for m in measures.values() if m.problem and any(map(str.isalpha, m.text))
        ]
        """The texts with words of which the model knows none."""

    def places(self, texts: Sequence[str]) -> Integers:
        return np.array([self._places[text] for text in texts], np.int64)

    def distances(self, firsts: Sequence[str], seconds: Sequence[str]) -> Floats:
        """The method's own distance for each pair, or NaN where a text cannot be scored."""
        a, b = self.places(firsts), self.places(seconds)
        return self.engine.distances(self.batch, self.batch, a, b)

    def relative(self, distance: float, word_overlap: float) -> float:
        """0 for the same meaning and 1 for unrelated. Without vectors, shared words decide."""
        if np.isnan(distance):
            return 1.0 - word_overlap
        if self.engine not in _scales:
            _scales[self.engine] = _unrelated_distance(self.engine, self.batch)
        settings = self.engine.settings
        # Euclidean costs rise faster near 0 than 1 - cosine does, which the thresholds suit.
        power = 1.5 if settings.words and not settings.cosine else 1.0
        return float(min(max(distance, 0.0) / _scales[self.engine], 1.0) ** power)

    def centroids(self, texts: Sequence[str]) -> Vectors:
        """The mean word vector of each text at unit length, or zeros."""
        return self.batch.centroids(self.places(texts))

    def align(self, old: str, new: str) -> Alignment:
        """If a text was not encoded, or cannot be scored, the alignment has no units."""
        first, second = self._places.get(old), self._places.get(new)
        if first is None or second is None or self.batch.faults.keys() & {first, second}:
            source, target = (
                AlignedText(t, (), np.empty(0), np.empty((0, 0), np.float32)) for t in (old, new)
            )
            names = self.engine.settings.name, self.engine.signature, self.engine.lang
            return Alignment(np.nan, source, target, (), {}, (), *names)
        return self.engine.align(self.batch, first, second)


def _unrelated_distance(engine: Engine, encoded: Batch) -> float:
    """The typical distance of unrelated sentences, or of `encoded` if it knows no others."""
    neutral = engine.encode(neutral_sentences(engine.lang)[:_UNRELATED_SENTENCES])
    known = not neutral.faults and len(np.unique(neutral.clouds.rows)) >= 4 * len(neutral)
    batch = neutral if known else encoded
    firsts, seconds = np.triu_indices(min(len(batch), _UNRELATED_SENTENCES), 1)
    distances = engine.distances(batch, batch, firsts.astype(np.int64), seconds.astype(np.int64))
    usable = distances[distances > 0]
    if known and len(usable):
        return float(np.median(usable))
    return float(usable.max(initial=1.0))
