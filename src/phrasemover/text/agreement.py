"""Whether the quantities of two texts agree, which a rule can tell better than a judge."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from phrasemover.text.quantities import Quantity, find_quantities

_PICTURE = re.compile("[\u2190-\u21ff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]")
_PIECE = re.compile(r"[A-Za-z]+|\S")
_LEAST_SHARED = 0.85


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
    replaced = any(_rivals(a, b) for a in lost for b in gained) and _one_sentence(
        _rewritten(first, own, {q.standard: "#" for q in own}),
        _rewritten(second, other, {q.standard: "#" for q in other}),
    )
    return Compared(_rewritten(first, own, alike), _rewritten(second, other, alike), replaced)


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


def _one_sentence(first: str, second: str) -> bool:
    """In sentences that differ more, other figures may well be about other things."""
    a, b = sorted(_PIECE.findall(text.casefold()) for text in (first, second))
    return SequenceMatcher(None, a, b, autojunk=False).ratio() >= _LEAST_SHARED


def _rewritten(text: str, quantities: list[Quantity], spellings: dict[str, str]) -> str:
    parts, done = [], 0
    for quantity in quantities:
        if quantity.standard in spellings and quantity.start >= done:
            parts += [text[done : quantity.start], spellings[quantity.standard]]
            done = quantity.end
    return "".join(parts) + text[done:]
