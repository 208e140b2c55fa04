"""How a run of Word's text looks, from its own properties and those of its styles."""

import re
from typing import Any, NamedTuple

from phrasemover.readers.drafts import Style
from phrasemover.readers.marks import SMALLEST, blends
from phrasemover.readers.word.package import Styles, find, is_on, value, whole

PAPER = "FFFFFF"

_LIFT = 0.25
"""Text that is moved up or down by this share of its size is a superscript or a subscript."""


class Look(NamedTuple):
    style: Style = Style()
    shift: int = 0
    struck: bool = False
    font: str = ""
    hidden: bool = False
    capitals: bool = False


def shade(sources: list[Any], properties: str, behind: str) -> str:
    """The colour that shading puts on the one `behind` it. An empty colour is not known."""
    if value(sources, f"{properties}/shd") not in (None, "1", "clear", "nil"):
        return ""  # a pattern
    fill = value(sources, f"{properties}/shd", "fill")
    return behind if fill in (None, "auto") else str(fill)


def _rgb(colour: str) -> list[float]:
    return (
        [b / 255 for b in bytes.fromhex(colour)] if re.fullmatch("(?i)[0-9a-f]{6}", colour) else []
    )


class Looks:
    """Few runs differ, so each look is worked out once."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._known: dict[tuple[object, ...], Look] = {}

    def of(self, run: Any, paragraph: list[Any], backing: str) -> Look:
        """`paragraph` is the paragraph's element, followed by its styles and its table's."""
        stated = find(run, "rPr")
        items = () if stated is None else ((item.tag, *item.values()) for item in stated)
        key = (*paragraph[1:], backing, *items)
        if key not in self._known:
            self._known[key] = self._look(run, paragraph[1:], backing)
        return self._known[key]

    def _look(self, run: Any, inherited: list[Any], backing: str) -> Look:
        named, defaults = self._styles.chain(value([run], "rPr/rStyle")), self._styles.defaults
        sources = [run, *named, *inherited, defaults]

        def is_set(switch: str) -> bool:
            """Where the run itself says nothing, two styles that set a switch cancel out."""
            path = f"rPr/{switch}"
            if value([run], path) is not None:
                return is_on([run], path)
            return is_on([defaults], path) or is_on(named, path) != is_on(inherited, path)

        size, lift = whole(sources, "rPr/sz", 20) / 2, whole(sources, "rPr/position", 0) / 2
        shift = {"superscript": 1, "subscript": -1}.get(value(sources, "rPr/vertAlign") or "")
        ink, backing = value(sources, "rPr/color") or "auto", shade(sources, "rPr", backing)
        if is_on(sources, "rPr/highlight"):  # Only on shading does the automatic colour turn white.
            ink = "000000" if ink == "auto" else ink
            backing = {"black": "000000", "white": PAPER}.get(
                value(sources, "rPr/highlight") or "", ""
            )
        colours = [_rgb(colour) for colour in (ink, backing)]
        return Look(
            Style(size, is_set("b"), is_set("i"), is_on(sources, "rPr/u")),
            shift or (lift > _LIFT * size) - (lift < -_LIFT * size),
            is_set("strike") or is_on(sources, "rPr/dstrike"),
            value(sources, "rPr/rFonts", "ascii") or "",
            is_set("vanish") or size < SMALLEST or (all(colours) and blends(*colours)),
            is_set("caps") or is_set("smallCaps"),
        )
