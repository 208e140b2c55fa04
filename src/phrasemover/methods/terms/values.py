"""Whether the numbers, dates and identifiers in two texts conflict."""

from phrasemover.lexicon.reading import Reading
from phrasemover.methods.terms.numbers import Numbers
from phrasemover.models.encoders.points import Extractor, tag
from phrasemover.text.quantities import quantities_in


class Values(Numbers):
    """`Numbers` for every kind of quantity, with its unit: 5 mg is not 5 g, nor AA+ AA-."""

    key = "values"
    name = "quantities"

    @property
    def extractor(self) -> Extractor:
        return _keys


def _keys(reading: Reading) -> list[float]:
    """A hash of each quantity's standard spelling, short enough for a float to hold exactly."""
    found = quantities_in(reading.text, reading.words)
    return sorted({float(tag(quantity.standard) >> 12) for quantity in found})
