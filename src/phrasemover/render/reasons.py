"""The relation, edits and links of an alignment, as the terminal and the page show them."""

from phrasemover.results.alignment import Alignment
from phrasemover.results.units import Edit

RELATIONS = {
    "same": "the two texts make the same claim",
    "adds": "the second text says more than the first",
    "drops": "the second text says less than the first",
    "opposite": "the two texts contradict each other",
    "different": "the two texts make different claims",
}
LISTED_EDITS = 5


def shown_edits(alignment: Alignment) -> tuple[Edit, ...]:
    """Only `claim` gives a verdict for the edits to explain."""
    return alignment.edits if alignment.method == "claim" else ()


def is_move(edit: Edit) -> bool:
    if edit.source is None or edit.target is None:
        return False
    return edit.source.text.casefold() == edit.target.text.casefold()


def link_phrases(alignment: Alignment) -> list[tuple[str, str]]:
    """The links as pairs of texts, with neighbours joined where that reads better.

    Links are joined if they share a word, or if both link a word to itself.
    """
    first, second = alignment.source.text, alignment.target.text
    spans: list[tuple[int, int, int, int]] = []
    was_same = False
    for link in alignment.links:
        old, new = link.source, link.target
        same = old.text.casefold() == new.text.casefold()
        span = old.start, old.end, new.start, new.end
        if spans:
            a, b, c, d = spans[-1]
            beside = c <= new.start and not (first[b : old.start] + second[d : new.start]).strip()
            if beside and ((same and was_same) or old.start < b or new.start < d):
                span, same = (a, max(b, old.end), c, max(d, new.end)), same and was_same
                spans.pop()
        spans.append(span)
        was_same = same
    return [(first[a:b], second[c:d]) for a, b, c, d in spans]
