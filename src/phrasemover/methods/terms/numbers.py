"""Whether the figures in two texts conflict."""

import numpy as np

from phrasemover.methods.terms.base import Term
from phrasemover.ragged import Ragged
from phrasemover.transport.clouds import Floats, Integers
from phrasemover.transport.terms import conflict_pairs


class Numbers(Term):
    """Of the text with fewer distinct figures, the share that the other text lacks.

    Each subclass says what the figures of a text are.
    """

    name = "numbers"
    files = ("number-counts.i4", "numbers.f8")

    def compare(self, left: Ragged, right: Ragged, a: Integers, b: Integers) -> Floats:
        shares = np.empty(len(a))
        conflict_pairs(*left, *right, a, b, shares)
        return shares

    def add_bounds(self, query: Ragged, reading: int, stored: Ragged, bounds: Floats) -> None:
        if query.starts[reading] < query.starts[reading + 1]:  # no figures, no conflict
            super().add_bounds(query, reading, stored, bounds)
