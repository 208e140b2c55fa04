"""How far apart the two texts' sentence vectors are."""

import numpy as np

from phrasemover.methods.terms.base import Term
from phrasemover.models.encoders.points import Points
from phrasemover.models.encoders.space import normalise_rows
from phrasemover.ragged import Ragged
from phrasemover.transport.clouds import Clouds, Floats, Integers, means_into
from phrasemover.transport.terms import cosine_pairs


class SentenceGap(Term):
    """1 - cosine of the model's own sentence vectors or, if it has none, of the words' means.

    It has no files: an index stores and bounds sentence vectors with the word vectors, since it
    also chooses candidates by them under every method.
    """

    key = name = "sentence"

    def encode(self, points: Points, clouds: Clouds) -> Ragged:
        vectors = points.sentence_vectors
        if vectors is None:
            vectors = np.empty((len(clouds.starts) - 1, clouds.table.shape[1]), np.float32)
            means_into(clouds, vectors)
        else:
            normalise_rows(vectors)
        return Ragged.of_rows(vectors)

    def compare(self, left: Ragged, right: Ragged, a: Integers, b: Integers) -> Floats:
        gaps = np.empty(len(a))
        cosine_pairs(left.values, right.values, a, b, gaps)
        return gaps

    def explain(self, value: float) -> dict[str, float]:
        return {self.name: value}
