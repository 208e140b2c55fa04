"""How a run of Word's text looks, from its own properties and those of its styles."""

from typing import Any, NamedTuple

from phrasemover.readers.drafts import Style
from phrasemover.readers.word.package import Styles, find, is_on, value, whole

_LIFT = 6
"""In half points: text that is moved so far up or down is a superscript or a subscript."""


class Look(NamedTuple):
    style: Style = Style()
    shift: int = 0
    struck: bool = False
    font: str = ""
    hidden: bool = False
    white: bool = False
    capitals: bool = False


class Looks:
    """Few runs differ, so each look is worked out once."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._known: dict[tuple[object, ...], Look] = {}

    def of(self, run: Any, paragraph: list[Any], shaded: bool) -> Look:
        """`paragraph` is the paragraph's element, followed by its styles."""
        stated = find(run, "rPr")
        items = () if stated is None else ((item.tag, *item.values()) for item in stated)
        key = (*paragraph[1:2], shaded, *items)
        if key not in self._known:
            self._known[key] = self._look(run, paragraph[1:], shaded)
        return self._known[key]

    def _look(self, run: Any, inherited: list[Any], shaded: bool) -> Look:
        named, defaults = self._styles.chain(value([run], "rPr/rStyle")), self._styles.defaults
        sources = [run, *named, *inherited, defaults]

        def is_set(switch: str) -> bool:
            """Where the run itself says nothing, two styles that set a switch cancel out."""
            path = f"rPr/{switch}"
            if value([run], path) is not None:
                return is_on([run], path)
            return is_on([defaults], path) or is_on(named, path) != is_on(inherited, path)

        size, lift = whole(sources, "rPr/sz", 20) / 2, whole(sources, "rPr/position", 0)
        shift = {"superscript": 1, "subscript": -1}.get(value(sources, "rPr/vertAlign") or "")
        backed = shaded or value(sources, "rPr/shd") or is_on(sources, "rPr/highlight")
        return Look(
            Style(size, is_set("b"), is_set("i"), is_on(sources, "rPr/u")),
            shift or (lift >= _LIFT) - (lift <= -_LIFT),
            is_set("strike") or is_on(sources, "rPr/dstrike"),
            value(sources, "rPr/rFonts", "ascii") or "",
            is_set("vanish"),
            (value(sources, "rPr/color") or "").upper() == "FFFFFF" and not backed,
            is_set("caps") or is_set("smallCaps"),
        )
