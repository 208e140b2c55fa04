"""How an HTML element looks, as far as that shows headings, hidden text, marks and breaks."""

import re
from functools import lru_cache
from typing import NamedTuple

from phrasemover.readers.drafts import PLAIN, Style
from phrasemover.readers.marks import FAINTEST, SMALLEST, blends

_READ = """display visibility opacity overflow clip clip-path height max-height position top left
    color background background-color background-image font font-size font-weight font-style
    font-family text-decoration text-decoration-line vertical-align white-space content
    counter-reset counter-increment counter-set text-transform font-variant font-variant-caps
    direction unicode-bidi order flex-direction flex-flow width max-width transform filter
    content-visibility -webkit-text-fill-color -webkit-text-security color-scheme
    list-style list-style-type padding padding-left margin-left padding-right margin-right
    text-indent break-before break-after page-break-before page-break-after"""
PROPERTIES = frozenset(_READ.split())

_BLOCKS = """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form header hgroup hr legend li main menu nav ol p section summary
    table td text th tr ul"""
_BROWSER = {
    **{tag: {"display": "block"} for tag in _BLOCKS.split()},
    **{
        f"h{level}": {"display": "block", "font-weight": "bold", "font-size": f"{size}em"}
        for level, size in enumerate((2, 1.5, 1.17, 1, 1, 1), 1)
    },
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong")},
    **{tag: {"font-style": "italic"} for tag in ("i", "em")},
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "strike", "del")},
    **{tag: {"display": "block", "white-space": "pre"} for tag in ("pre", "xmp", "plaintext")},
    "u": {"text-decoration": "underline"},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "a": {"color": "blue"},
    "bdo": {"unicode-bidi": "isolate-override"},
    "noscript": {"display": "none"},
}
_POINTS = {"pt": 1.0, "px": 0.75, "": 0.75, "rem": 12.0, "mm": 2.835, "cm": 28.35, "in": 72.0}
_LENGTH = re.compile(r"(?<![\d.])(-?(?:\d{1,6}(?:\.\d+)?|\.\d+))(pt|px|rem|mm|cm|in|em|%|\b)")
_FONT_SIZE = re.compile(r"[\d.]{1,12}(?:pt|px|r?em|%)")
_INITIAL = re.compile(r"(?<![\w'’])\w")
_SIZES = "height", "max-height", "width", "max-width"
_HIDING = {
    "opacity": r"^(?:0?\.0[0-2]\d*|0(?:\.0)?%?)$",
    "transform": r"scale[xy]?\(0\)",
    "filter": r"blur\((?:[4-9]|\d\d+)px|opacity\(0%?\)",
    "content-visibility": "hidden",
    "-webkit-text-security": "disc|circle|square",
}
"""The values of each property with which nothing of an element can be read."""
_GAP = 3.0
"""Padding of this many points parts two words as a space does."""
_OFF_THE_PAGE = -1500

Colour = tuple[float, ...] | None
"""Red, green, blue and opacity, from 0 to 1; None where it is not known."""


class Inherited(NamedTuple):
    """What an element passes on to its content."""

    style: Style = PLAIN
    shift: int = 0
    struck: bool = False
    font: str = ""
    preformatted: bool = False
    visible: bool = True
    colour: Colour = None
    background: Colour = None
    list_style: str = ""
    case: str = ""
    small_capitals: bool = False
    right_to_left: bool = False


class Look(NamedTuple):
    inherited: Inherited
    display: str = "inline"
    """"none" for anything that hides an element together with all that it holds."""
    blank: bool = False
    """Whether its own text cannot be seen, although that of an element inside it may be."""
    indent: float = 0.0
    gap_after: bool = False
    break_before: bool = False
    break_after: bool = False
    counts: bool = False
    """Whether it changes a counter."""
    overrides: bool = False
    """Whether it forces its direction on every character."""
    reorders: bool = False
    """Whether it, or what it holds, is laid out in another order than it is written in."""

    @property
    def gap_before(self) -> bool:
        return self.indent >= _GAP


def points(length: str, font_size: float) -> float:
    """The first length in a CSS value; 0 if there is none."""
    found = _LENGTH.search(length)
    if not found:
        return 0.0
    unit = {"em": font_size, "%": font_size / 100}.get(found[2], _POINTS.get(found[2], 0.0))
    return float(found[1]) * unit


def in_case(text: str, seen: Inherited, before: str) -> str:
    """The text in the capitals that are shown. It may go on with a word of the text `before` it."""
    case = "uppercase" if seen.small_capitals else seen.case
    if case == "capitalize":
        whole = _INITIAL.sub(lambda initial: initial[0].title(), before[-1:] + text)
        return whole[len(before[-1:].title()) :]
    return text.upper() if case == "uppercase" else text.lower() if case == "lowercase" else text


@lru_cache(maxsize=256)
def colour(value: str) -> Colour:
    from tinycss2.color4 import Color, parse_color

    parsed = parse_color(value)
    if not isinstance(parsed, Color) or parsed.space not in ("srgb", "hsl", "hwb"):
        return None
    return (*(part or 0.0 for part in parsed.to("srgb").coordinates), parsed.alpha)


@lru_cache(maxsize=8192)
def look(tag: str, declared: tuple[tuple[str, str], ...], parent: Inherited) -> Look:
    """From the declarations that apply to an element, in rising order of priority."""
    values = dict(_BROWSER.get(tag, {}))
    for name, value in sorted(declared, key=lambda declaration: "!" in declaration[1]):
        name = name.removeprefix("page-").removesuffix("-type")
        values[name] = value.lower().partition("!")[0].strip()
        if values[name] == "inherit":
            del values[name]
    inherited = _inherited(values, parent)
    size = inherited.style.size
    sides = (values.get("padding", "0") or "0").split()
    padding = values.get("padding-left") or sides[{1: 0, 4: 3}.get(len(sides), 1)]
    lefts = (padding, values.get("margin-left", ""), values.get("text-indent", ""))
    rights = (values.get("padding-right", ""), values.get("margin-right", ""))
    ink, backing = inherited.colour, inherited.background
    unseen = ink and backing and backing[3] == 1 and (ink[3] < FAINTEST or blends(ink, backing))
    return Look(
        inherited,
        "none" if _is_concealed(values) else values.get("display") or "inline",
        bool(unseen) or not inherited.visible or size < SMALLEST,
        sum(points(length, size) for length in lefts),
        sum(points(length, size) for length in rights) >= _GAP,
        values.get("break-before") in ("always", "page"),
        values.get("break-after") in ("always", "page"),
        any(name.startswith("counter-") for name in values),
        "override" in values.get("unicode-bidi", ""),
        "reverse" in values.get("flex-direction", "") + values.get("flex-flow", "")
        or bool(points(values.get("order", ""), size)),
    )


def _is_concealed(values: dict[str, str]) -> bool:
    def is_zero(name: str) -> bool:
        return re.fullmatch(r"0(?:\.0*)?[a-z%]*", values.get(name, "")) is not None

    clip = values.get("clip", "") + values.get("clip-path", "")
    placed = values.get("position") in ("absolute", "fixed")
    return bool(
        (values.get("overflow") == "hidden" and any(map(is_zero, _SIZES)))
        or any(re.search(hiding, values.get(name, "")) for name, hiding in _HIDING.items())
        or points(values.get("text-indent", ""), 12) < _OFF_THE_PAGE
        or (placed and re.match(r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%", clip))
        or (
            placed
            and min(points(values.get(side, ""), 12) for side in ("left", "top")) < _OFF_THE_PAGE
        )
    )


def _inherited(values: dict[str, str], parent: Inherited) -> Inherited:
    style = _style(values, parent.style)
    variant = values.get("font-variant-caps") or values.get("font-variant") or values.get("font")
    ink = values.get("-webkit-text-fill-color") or values.get("color")
    background = parent.background
    painted = values.get("background-color") or values.get("background", "none")
    if "background-image" in values or values.get("position") in ("absolute", "fixed"):
        background = None  # It may lie over a picture.
    elif painted not in ("none", "transparent"):
        background = colour(painted)
    return Inherited(
        style,
        0
        if "display" in values and values["display"] != "inline"
        else _shift(values, style, parent),
        parent.struck or "line-through" in _decoration(values),
        values.get("font-family", parent.font),
        values["white-space"] == "pre" if "white-space" in values else parent.preformatted,
        {"visible": True, "hidden": False, "collapse": False}.get(
            values.get("visibility", ""), parent.visible
        ),
        colour(ink) if ink else None if "dark" in values.get("color-scheme", "") else parent.colour,
        background,
        values.get("list-style") or parent.list_style,
        values.get("text-transform") or parent.case,
        parent.small_capitals if variant is None else "-caps" in variant,
        {"rtl": True, "ltr": False}.get(values.get("direction", ""), parent.right_to_left),
    )


def _decoration(values: dict[str, str]) -> str:
    return values.get("text-decoration", "") + values.get("text-decoration-line", "")


def _shift(values: dict[str, str], style: Style, parent: Inherited) -> int:
    """Filing programs also raise a footnote mark by moving it."""
    align = values.get("vertical-align", "")
    lift = points(align, style.size)
    if values.get("position") == "relative":
        lift -= points(values.get("top", ""), style.size)
    if align == "super" or lift > 1.5 or ("top" in align and style.size < 0.85 * parent.style.size):
        return 1
    return -1 if align == "sub" or lift < -1 else parent.shift


def _style(values: dict[str, str], inherited: Style) -> Style:
    size, bold, italic, underlined = inherited
    font = values.get("font")
    if re.match(r"[\d.]", stated := values.get("font-size", "")):
        size = points(stated, size)
    elif stated:  # A keyword or a calculation
        size = size or PLAIN.size
    elif length := _FONT_SIZE.search(font or ""):
        size = points(length[0], size)
    if weight := values.get("font-weight", font):
        bold = re.search(r"bold|\b[6-9]00\b", weight) is not None
    if slant := values.get("font-style", font):
        italic = "italic" in slant or "oblique" in slant
    underlined |= "underline" in _decoration(values)
    return Style(round(min(size, 999), 1), bold, italic, underlined)
