"""The parts of a distance that need no transport plan. To add one, write its file and list it."""

from phrasemover.methods.terms import quantities, sentence, values
from phrasemover.methods.terms.base import Term

TERMS: dict[str, type[Term]] = {
    term.key: term for term in (sentence.SentenceGap, quantities.Quantities, values.Values)
}
