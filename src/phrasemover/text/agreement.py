"""What rules tell better than a judge: whether quantities agree, and how alike wordings are."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from phrasemover.text.quantities import Quantity, find_quantities
from phrasemover.text.wording import keyed_words

_PICTURE = re.compile("[\u2190-\u21ff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]")
_ONE_SENTENCE = 0.75
"""In texts whose wording overlaps less, other figures may well be about other things."""


class Compared(NamedTuple):
    first: str
    second: str
    """The texts, with equal quantities written alike."""
    replaced: bool
    """Whether they are one sentence but for a quantity, or an emoji, that another has replaced."""


def compare_quantities(first: str, second: str, lang: str) -> Compared:
    """The result is the same, with its texts swapped, whichever text comes first."""
    own, other = (_quantities(text, lang) for text in (first, second))
    if not own or not other:
        return Compared(first, second, False)
    shared = {q.standard for q in own} & {q.standard for q in other}
    spellings = {
        (quantity.standard, text[quantity.start : quantity.end])
        for text, found in ((first, own), (second, other))
        for quantity in found
        if quantity.standard in shared
    }
    alike = dict(sorted(spellings, key=lambda item: (-len(item[1]), item[1])))  # the shortest wins
    lost, gained = _unmatched(own, other), _unmatched(other, own)
    replaced = any(_rivals(a, b) for a in lost for b in gained)
    if replaced:
        blank = dict.fromkeys((quantity.standard for quantity in own + other), " 0 ")
        frames = _rewritten(first, own, blank), _rewritten(second, other, blank)
        replaced = wording_overlap(*frames, lang) >= _ONE_SENTENCE
    return Compared(_rewritten(first, own, alike), _rewritten(second, other, alike), replaced)


def wording_overlap(first: str, second: str, lang: str) -> float:
    """The share of their words, and of their pairs of adjacent words, that two texts both have."""
    a, b = (_grams([word.key for word in keyed_words(text, lang)]) for text in (first, second))
    return 2 * (a & b).total() / (a.total() + b.total())


def _grams(keys: Sequence[str]) -> Counter[object]:
    return Counter([*keys, *pairwise(["", *keys, ""])])


def only_adds_words(first: str, second: str, lang: str) -> bool:
    """Whether the second text is the first, word for word, with content words put in."""
    if len(second) <= len(first):
        return False
    old, new = keyed_words(first, lang), keyed_words(second, lang)
    remaining = iter(word.key for word in new)
    gained = Counter(word.key for word in new if not word.function)
    gained -= Counter(word.key for word in old)
    return bool(gained) and all(word.key in remaining for word in old)


def _quantities(text: str, lang: str) -> list[Quantity]:
    """Judges know no emoji, so each counts as an identifier."""
    pictures = [Quantity(*m.span(), "picture", m[0], "", m[0]) for m in _PICTURE.finditer(text)]
    return sorted([*find_quantities(text, lang), *pictures], key=lambda quantity: quantity.start)


def _unmatched(own: list[Quantity], other: list[Quantity]) -> list[Quantity]:
    return [a for a in own if not any(_compatible(a, b) for b in other)]


def _compatible(a: Quantity, b: Quantity) -> bool:
    """Equal, or one is a less complete form of the other: "5" of "$5", or "2024" of "May 2024"."""
    if isinstance(a.value, tuple) and isinstance(b.value, tuple):
        both = [(x, y) for x, y in zip(a.value, b.value, strict=True) if x and y]
        return bool(both) and all(x == y for x, y in both)
    return a.value == b.value and (a.unit == b.unit or not a.unit or not b.unit)


def _rivals(a: Quantity, b: Quantity) -> bool:
    return a.kind == b.kind and (a.unit == b.unit or bool(a.unit and b.unit))


def _rewritten(text: str, quantities: list[Quantity], spellings: dict[str, str]) -> str:
    parts, done = [], 0
    for quantity in quantities:
        if quantity.standard in spellings and quantity.start >= done:
            parts += [text[done : quantity.start], spellings[quantity.standard]]
            done = quantity.end
    return "".join(parts) + text[done:]
