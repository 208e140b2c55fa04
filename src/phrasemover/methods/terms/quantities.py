"""Whether the quantities in two texts conflict in value."""

from phrasemover.lexicon.reading import Reading
from phrasemover.methods.terms.numbers import Numbers
from phrasemover.models.encoders.points import Extractor
from phrasemover.text.numbers import distinct_values
from phrasemover.text.quantities import may_have_amounts, quantities_in


class Quantities(Numbers):
    """`Numbers`, with scale words applied: $1.2 billion is $1,200 million, and 1億 is 10,000万."""

    key = "quantities"

    @property
    def extractor(self) -> Extractor:
        return _values


def _values(reading: Reading) -> list[float]:
    """The figures in dates and identifiers count as they are written."""
    found = may_have_amounts(reading.text) and quantities_in(reading.text, reading.words)
    if not found:
        return distinct_values(reading.words)
    amounts = [amount for amount in found if isinstance(amount.value, float)]
    inside = {place for amount in amounts for place in range(amount.start, amount.end)}
    others = distinct_values(word for word in reading.words if word.start not in inside)
    return sorted({*others, *(a.value for a in amounts if isinstance(a.value, float))})
