"""What rules tell better than a judge: whether quantities agree, and how alike wordings are."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from phrasemover.text.facts import Statement
from phrasemover.text.quantities import Quantity, find_quantities
from phrasemover.text.rewrites.conflicts import word_differences
from phrasemover.text.rewrites.revision import Revision
from phrasemover.text.rewrites.tokens import Token, tokenize
from phrasemover.text.wording import keyed_words

_PICTURE = re.compile("[\u2190-\u21ff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]")
_REVERSALS = ("direction", "opposite")
_ONE_SENTENCE = 0.75
"""In texts whose wording overlaps less, other figures may well be about other things."""
_LONG_SENTENCE, _NEIGHBOURS, _MOST_REPLACED = 12, 4, 2
"""In tokens."""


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
    a, b = _grams(first, lang), _grams(second, lang)
    return 2 * (a & b).total() / (a.total() + b.total())


@lru_cache(maxsize=1_024)
def _grams(text: str, lang: str) -> Counter[object]:
    keys = [word.key for word in keyed_words(text, lang)]
    return Counter([*keys, *pairwise(["", *keys, ""])])


def overlooked(premise: str, hypothesis: str, lang: str) -> Literal["opposite", "adds"] | None:
    """What keeps a sentence from entailing a near copy, though judges often take it to.

    One word gave way to its opposite, two Japanese phrases traded their particles, or content
    words were put in and none was taken out.
    """
    revision = _revision(premise, hypothesis, lang)
    one_word = [tuple(map(len, rewrite)) for rewrite in revision.rewrites] == [(1, 1)]
    kinds = {found.kind for found in word_differences(revision)} if one_word or lang == "ja" else ()
    if any(one_word if kind in _REVERSALS else kind == "order" for kind in kinds):
        return "opposite"
    if not revision.rewritten.old and not revision.substitutions:
        grammar = all(token.word and token.word.function for token in revision.rewritten.new)
        return None if grammar else "adds"
    if not revision.is_light:
        return None
    lost, gained = revision.unshared.where(lambda token: token.is_content)
    # A verb that became a noun, as "expand" becomes "expansion", was not taken out.
    stems = [token.value[: max(2, len(token.value) - 1)] for token in lost]
    kept = all(any(token.value.startswith(stem) for token in gained) for stem in stems)
    return "adds" if kept and len(gained) - len(lost) > 1 else None


def close_ups(premise: str, hypothesis: str, lang: str) -> list[tuple[str, str]]:
    """Each word that a long near copy replaces, once among its neighbours and once alone.

    Judges miss in a long sentence what they see in a phrase, such as "required" for "encouraged".
    """
    revision = _revision(premise, hypothesis, lang)
    if not revision.is_light or min(map(len, revision.tokens)) < _LONG_SENTENCE:
        return []
    pairs = []
    for rewrite, own in revision.by_rewrite(revision.unshared.where(_is_content_word)):
        if all(own) and max(map(len, rewrite)) <= _MOST_REPLACED:
            for reach in (_NEIGHBOURS, 0):
                sides = zip((premise, hypothesis), revision.tokens, rewrite, strict=True)
                first, second = (_around(*side, reach) for side in sides)
                pairs.append((first, second))
    return pairs


def _is_content_word(token: Token) -> bool:
    return token.is_content and token.word is not None


def _around(text: str, tokens: list[Token], own: Sequence[Token], reach: int) -> str:
    first = tokens.index(own[0])
    shown = tokens[max(0, first - reach) : first + len(own) + reach]
    return text[shown[0].start : shown[-1].end]


@lru_cache(maxsize=8)
def _revision(first: str, second: str, lang: str) -> Revision:
    old, new = Statement(first, lang), Statement(second, lang)
    return Revision(old, new, tokenize(old), tokenize(new))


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
