"""As much of CSS as tells headings, hidden text and page breaks from the rest."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from phrasemover.readers.drafts import Style

_BLOCKS = """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form header hr li main nav ol p section summary table td th tr ul"""
_HIDDEN = "head title script style template noscript svg select rt rp del ix:header ix:hidden"
_BROWSER_STYLES = {
    **dict.fromkeys(_BLOCKS.split(), "display:block"),
    **dict.fromkeys(_HIDDEN.split(), "display:none"),
    **{
        f"h{level}": f"display:block;font-weight:bold;font-size:{size}em"
        for level, size in enumerate((2, 1.5, 1.17, 1, 1, 1), 1)
    },
    **dict.fromkeys(("b", "strong"), "font-weight:bold"),
    **dict.fromkeys(("i", "em"), "font-style:italic"),
    "u": "text-decoration:underline",
    "pre": "display:block;white-space:pre",
}
_POINTS = {"pt": 1.0, "px": 0.75, "rem": 12.0, "mm": 2.835, "in": 72.0}
_FONT_SIZES = dict(zip("1234567", (7.5, 10, 12, 13.5, 18, 24, 36), strict=True))
_LENGTH = re.compile(r"(?<![\d.])(\d{1,4}(?:\.\d+)?|\.\d+)(pt|px|rem|mm|in|em|%)")
_COMMENT_OR_AT_RULE = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|@[^{};]*+(?:;|\{(?:[^{}]|\{[^{}]*+\})*+\})")
_RULE = re.compile(r"(?<![^{}])([^{}]++)\{([^{}]*+)\}")


class Look(NamedTuple):
    style: Style = Style()
    hidden: bool = False
    preformatted: bool = False
    block: bool = False
    spaced: bool = False
    """Whether padding sets it off from the text before it."""
    break_before: bool = False
    break_after: bool = False


class StyleSheet:
    """The rules of a page's <style> elements that select by one tag, class or id."""

    def __init__(self) -> None:
        self._rules = dict(_BROWSER_STYLES)

    def add(self, css: str) -> None:
        for selectors, declarations in _RULE.findall(_COMMENT_OR_AT_RULE.sub("", css)):
            for selector in map(str.strip, selectors.split(",")):
                self._rules[selector] = f"{self._rules.get(selector, '')};{declarations}"

    def look(self, tag: str, attributes: Mapping[str, str], parent: Look) -> Look:
        if parent.hidden or "hidden" in attributes:
            return Look(hidden=True)
        classes = attributes.get("class", "").split()
        selectors = [tag, *(f"{own}.{name}" for own in ("", tag) for name in classes)]
        rules = [self._rules.get(name, "") for name in [*selectors, f"#{attributes.get('id')}"]]
        if tag == "font" and (size := _FONT_SIZES.get(attributes.get("size", ""))):
            rules.append(f"font-size:{size}pt")
        css = ";".join([*rules, attributes.get("style", "")])
        return _look(css, parent.style, parent.preformatted)


@lru_cache(maxsize=2048)
def _look(css: str, inherited: Style, preformatted: bool) -> Look:
    parts = (part.partition(":") for part in css.lower().replace("!important", "").split(";"))
    values = {name.strip().removeprefix("page-"): value.strip() for name, _, value in parts}
    display = values.get("display", "inline")
    return Look(
        _style(values, inherited),
        hidden=display == "none",
        preformatted=values.get("white-space", "pre" if preformatted else "") == "pre",
        block="display:block" in css[:14] or not display.startswith("inline"),
        spaced="padding-left" in values or "margin-left" in values,
        break_before=values.get("break-before") in ("always", "page"),
        break_after=values.get("break-after") in ("always", "page"),
    )


def _style(values: dict[str, str], inherited: Style) -> Style:
    size, bold, italic, underlined = inherited
    font = values.get("font")
    if length := _LENGTH.search(values.get("font-size", font or "")):
        size = float(length[1]) * (_POINTS | {"em": size, "%": size / 100})[length[2]]
    if weight := values.get("font-weight", font):
        bold = re.search(r"bold|\b[6-9]00\b", weight) is not None
    if slant := values.get("font-style", font):
        italic = "italic" in slant or "oblique" in slant
    underlined |= "underline" in values.get("text-decoration", "")
    return Style(round(size, 1), bold, italic, underlined)
