"""How the readers write what a page shows by position, by a line or by a symbol font."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from phrasemover.readers.drafts import PLAIN, Draft, Style, common_style
from phrasemover.text.characters import tidy

TICKED, UNTICKED = "☒", "☐"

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


def raised(text: str) -> str:
    """Superscript text. Digits stay raised, so that $250¹ and 10⁶ do not become other numbers."""
    return text.translate(_RAISED) if re.match(r"\s*[-+−]?[0-9]", text) else text


def lowered(text: str) -> str:
    return text.translate(_LOWERED) if text.strip().isdecimal() else text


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
        return Draft(tidy(spans[0].text), spans[0].style)
    parts = []
    for is_struck, stretch in groupby(spans, lambda span: span.struck):
        text = "".join(
            (str, raised, lowered)[shift]("".join(span.text for span in shifted))
            for shift, shifted in groupby(stretch, lambda span: span.shift)
        )
        parts.append(struck(text) if is_struck else text)
    style = common_style([span[:2] for span in spans])
    return Draft(with_fractions(tidy("".join(parts))), style)
