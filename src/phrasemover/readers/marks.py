"""How the readers write what a page shows by position, by a line or by a symbol font."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from phrasemover.readers.drafts import PLAIN, Draft, Style, common_style
from phrasemover.text.characters import tidy

TICKED, UNTICKED = "☒", "☐"
END_OF_OVERRIDE = "\u202c"
FAINTEST = 0.03
"""The least difference in a colour, or the least opacity, that shows."""
SMALLEST = 0.7
"""In points: smaller type is a speck."""

_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = "\u202d", "\u202e"
_OVERRIDES = re.compile("[\u202c-\u202e]")
_FORWARDS = re.compile("\u202d[^\u202c\u202d\n]*+\u202c|.")
_BACKWARDS = re.compile("\u202e(?:\u202d[^\u202c\u202d\n]*+\u202c|[^\u202c\r\n])*+\u202c?")
_MIRRORED = dict(zip("()[]{}<>≤≥", ")(][}{><≥≤", strict=True))
_TRADE_MARKS = {"TM": "™", "SM": "℠"}
_ORDINAL = re.compile(r"(?i)\d(?:st|nd|rd|th)\W?")
_LEADING_DIGITS = re.compile(r"\s*[-+−]?[0-9][\W0-9]*")
_TERM = re.compile(r"(?i)(?=.*[a-zα-ω])[-+−a-zα-ω\d][-+−/,.a-zα-ω\d]{,15}")
"""An exponent, an index or the marks of notes, and not a line of small print."""
_RAISED = str.maketrans("0123456789+-−,.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻˒·")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_FRACTION = re.compile(r"(\d?)([⁰¹²³⁴-⁹]+) ?[/⁄] ?([₀-₉]+|\d+)")
# The characters from the space (0x20) on, and from 0xA0 on, in Adobe's Symbol encoding.
_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA0))
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(
        zip(b"lnopqrux\x9f\xa1\xa7\xa8\xd8\xe0\xfb\xfc\xfd\xfe", "●■☐☐☐☐◆☒•○▪☐➢→✗✓☒☑", strict=True)
    ),
    "wingdings2": dict(zip(b"OPQRST\x97\xa3", "✗✓☒☑☒☒•☐", strict=True)),
}


def script(text: str, shift: int, before: str = "") -> str:
    """Text that is raised (1) or lowered (-1), written so that it does not run into its base.

    Digits keep their height, as in $250¹ and CO₂. Letters on a word or a figure get a sign, as in
    2^n and x_i, unless they are an ordinal's ending or a trade mark, which read alike anywhere.
    """
    word = text.rstrip()
    if shift > 0 and word in _TRADE_MARKS:
        return _TRADE_MARKS[word] + text[len(word) :]
    digits = _LEADING_DIGITS.match(text)
    on_base = before[-1:].isalnum() or before[-1:] == ")"
    is_ordinal = _ORDINAL.fullmatch(before[-1:] + word)
    if shift and on_base and _TERM.fullmatch(word) and not (is_ordinal or (digits and shift < 0)):
        return ("^" if shift > 0 else "_") + grouped(word) + text[len(word) :]
    if shift and digits:
        return digits[0].translate(_RAISED if shift > 0 else _LOWERED) + text[digits.end() :]
    return text


def blends(ink: Sequence[float], backing: Sequence[float]) -> bool:
    """Whether text cannot be told from what lies behind it. Both have red, green and blue to 1."""
    return all(abs(a - b) < FAINTEST for a, b in zip(ink[:3], backing[:3], strict=True))


def grouped(term: str) -> str:
    """The term in brackets, if it has more than one part."""
    return term if re.fullmatch(r"[\w.]*", term) else f"({term})"


def override(right_to_left: bool) -> str:
    """Unicode's code that forces the direction of the text, as far as `END_OF_OVERRIDE`."""
    return _RIGHT_TO_LEFT if right_to_left else _LEFT_TO_RIGHT


def as_displayed(text: str) -> str:
    """The text with each stretch under a right-to-left override in the order that is seen.

    Its length stays the same: zero-width spaces take the place of the control codes.
    """

    def turned(found: re.Match[str]) -> str:
        if any(unicodedata.bidirectional(c) in ("R", "AL") for c in found[0]):
            return found[0]  # Hebrew and Arabic are read from the right anyway.
        pieces = _FORWARDS.findall(found[0])[::-1]
        return "".join(_MIRRORED.get(piece, piece) for piece in pieces)

    return text if text.isascii() else _OVERRIDES.sub("\u200b", _BACKWARDS.sub(turned, text))


def with_fractions(text: str) -> str:
    """The text with 6¹/₂ written as 6 1/2."""
    if text.isascii():
        return text
    return _FRACTION.sub(lambda m: f"{m[1]} {m[2]}/{m[3]}".lstrip().translate(_LEVEL), text)


def struck(text: str) -> str:
    """Text with a line through it, which a reader sees but which no longer holds."""
    words = text.strip()
    return text.replace(words, f"[struck out: {words}]") if words else text


@lru_cache(maxsize=256)
def _symbols(font: str) -> dict[int, str] | None:
    return _FONTS.get(re.sub(r"[\s\"']|mt$|-regular", "", font.lower().split(",")[0]))


def in_font(text: str, font: str) -> str:
    """The characters that a symbol font such as Wingdings draws for the text."""
    table = _symbols(font)
    if table is None:
        return text
    codes = (ord(c) - 0xF000 if "\uf020" <= c <= "\uf0ff" else ord(c) for c in text)
    return "".join(
        c if c.isspace() else table.get(code, c) for c, code in zip(text, codes, strict=True)
    )


class Span(NamedTuple):
    """A stretch of a paragraph that is set in one way."""

    text: str
    style: Style = PLAIN
    shift: int = 0
    """1 if it is raised, and -1 if it is lowered."""
    struck: bool = False


def paragraph(spans: Sequence[Span]) -> Draft:
    """The spans as one draft, whose text is empty if they hold only white space."""
    if len(spans) == 1 and not spans[0].shift and not spans[0].struck:
        return Draft(_on_one_line(spans[0].text), spans[0].style)
    parts = []
    for is_struck, stretch in groupby(spans, lambda span: span.struck):
        texts = [""]
        for shift, shifted in groupby(stretch, lambda span: span.shift):
            text = "".join([span.text for span in shifted])
            texts.append(script(text, shift, texts[-1]) if shift else text)
        parts.append(struck("".join(texts)) if is_struck else "".join(texts))
    style = common_style([span[:2] for span in spans])
    return Draft(with_fractions(_on_one_line("".join(parts))), style)


def _on_one_line(text: str) -> str:
    return tidy(as_displayed(tidy(text)) if _OVERRIDES.search(text) else text)
