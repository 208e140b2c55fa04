"""What HTML shows that is not in its text: form fields, numbers, link targets, cells' places."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any
from urllib.parse import urljoin

from phrasemover.readers.columns import GridCell
from phrasemover.readers.html.css import Declarations
from phrasemover.readers.labels import numeral
from phrasemover.readers.marks import TICKED, UNTICKED, grouped
from phrasemover.text.characters import tidy

_FONT_SIZES = dict(zip("1234567", (7.5, 10, 12, 13.5, 18, 24, 36), strict=True))
_LIST_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_NUMERALS = {"decimal-leading-zero": "decimalZero", "decimal": "decimal"}
_NUMERALS |= {"katakana-iroha": "iroha", "katakana": "aiueo", "cjk-": "japaneseCounting"}
for _case in ("lower", "upper"):
    _NUMERALS |= dict.fromkeys((f"{_case}-alpha", f"{_case}-latin"), f"{_case}Letter")
    _NUMERALS[f"{_case}-roman"] = f"{_case}Roman"
_COUNTER = re.compile(r"([^\W\d][\w-]*)\s*([-+]?\d{1,9})?")
_OPERATORS = {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": "_^"}
_OPERATORS |= {"mover": "^", "munder": "_", "munderover": "_^"}
_DEEPEST_FORMULA = 50
_WIDEST_SPAN = 1000
_ANCHOR_CHARACTERS = 300
_WRITES = re.compile(r"\.(?:write|inner[HT]|textContent|append|insert|html\(|text\()")


def attribute_styles(tag: str, attributes: Mapping[str, str]) -> Declarations:
    """The styles that old attributes such as <font size> stand for."""
    styles = []
    if tag == "font":
        styles += [("font-family", attributes.get("face")), ("color", attributes.get("color"))]
        if size := _FONT_SIZES.get(attributes.get("size", "")):
            styles.append(("font-size", f"{size}pt"))
    elif tag == "body":
        styles.append(("color", attributes.get("text")))
    elif tag in ("ol", "ul", "li"):
        usual = {"ol": "decimal", "ul": "disc"}.get(tag)
        styles.append(("list-style-type", _LIST_TYPES.get(attributes.get("type", ""), usual)))
    if "bgcolor" in attributes or "background" in attributes:
        styles.append(("background", attributes.get("background") or attributes["bgcolor"]))
    if "dir" in attributes:
        styles.append(("direction", attributes["dir"]))
    if "hidden" in attributes or (tag == "dialog" and "open" not in attributes):
        styles.append(("display", "none"))
    return tuple((name, value) for name, value in styles if value) if styles else ()


def field_text(node: Any, attributes: Mapping[str, str]) -> str:
    """What an <input>, a <select>, a <progress> or a <meter> shows."""
    if node.tag == "select":
        options = [
            (option.attributes.get("label") or option.text(), "selected" in option.attributes)
            for option in node.css("option")
        ]
        if integer(attributes.get("size"), 4 if "multiple" in attributes else 1) > 1:
            return " ".join(f"{TICKED if chosen else UNTICKED} {text}" for text, chosen in options)
        return next((text for text, on in options[::-1] if on), options[0][0] if options else "")
    kind = attributes.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in attributes else UNTICKED
    if kind in ("hidden", "password", "file", "image"):
        return ""
    return attributes.get("value") or attributes.get("placeholder", "")


def formula(node: Any, depth: int = 0) -> str:
    """MathML on one line, as in (a+b)/2."""
    shown = [child for child in node.iter() if not child.tag.startswith(("annotation", "-"))]
    if not shown or depth > _DEEPEST_FORMULA:
        return str(node.text())
    terms = [formula(child, depth + 1) for child in shown]
    if node.tag == "mroot" and len(terms) == 2:
        return f"{grouped(terms[0])}^(1/{grouped(terms[1])})"
    if signs := _OPERATORS.get(node.tag):
        return "".join(map("".join, zip_longest(("", *signs), map(grouped, terms), fillvalue="")))
    whole = (" " if node.tag in ("mtable", "mtr") else "").join(terms)
    return f"√({whole})" if node.tag == "msqrt" else whole


class Counters:
    """The counters of CSS. The one named list-item numbers the items of lists."""

    def __init__(self) -> None:
        self._values: dict[str, list[list[int]]] = {}
        """For each name, from the outermost counter in: its element's depth, and its value."""

    def change(self, declared: Declarations, depth: int) -> None:
        """Apply the declarations of an element that lies so deep in the page."""
        values = dict(declared)
        for action, usual in (("reset", 0), ("increment", 1), ("set", 0)):
            if stated := values.get(f"counter-{action}"):
                for name, number in _COUNTER.findall(stated):
                    self.apply(action, name, int(number or usual), depth)

    def apply(self, action: str, name: str, number: int, depth: int) -> None:
        counters = self._values.setdefault(name, [])
        if action == "reset" or not counters:
            counters[:] = [*(old for old in counters if old[0] < depth), [depth, 0]]
        counters[-1][1] = counters[-1][1] + number if action == "increment" else number

    def close(self, depth: int) -> None:
        """A counter lasts until the parent of the element that made it ends."""
        for counters in self._values.values():
            while counters and counters[-1][0] > depth:
                counters.pop()

    def values(self, name: str) -> list[int]:
        return [value for _, value in self._values.get(name, ())] or [0]


def generated_text(
    declared: Declarations, attributes: Mapping[str, str], counters: Counters
) -> str:
    """The text that a style sheet puts before or after an element."""
    from tinycss2 import parse_component_value_list

    values = dict(declared)
    parts = []
    for token in parse_component_value_list(values.get("content", "")):
        if token.type == "string":
            parts.append(token.value)
        elif token.type == "function":
            given = [part.value for part in token.arguments if part.type in ("ident", "string")]
            name, joint, style = [*given, "", "", ""][:3]
            if token.lower_name == "attr":
                parts.append(attributes.get(name, ""))
            elif token.lower_name == "counter":
                parts.append(_numeral(counters.values(name)[-1], joint or "decimal"))
            elif token.lower_name == "counters":
                numerals = (_numeral(n, style or "decimal") for n in counters.values(name))
                parts.append(joint.join(numerals))
    return "" if values.get("display") == "none" else "".join(parts)


def _numeral(number: int, list_style: str) -> str:
    style = next((style for name, style in _NUMERALS.items() if name in list_style), None)
    return numeral(number, style) if style else ""


def item_number(number: int, list_style: str) -> str:
    """The number as a list shows it; empty in a list of bullets."""
    if quoted := re.search(r"""(["'])(.*)\1""", list_style.partition("url(")[0]):
        return quoted[2].strip()
    written = _numeral(number, list_style)
    return written and f"{written}."


def has_outside_styles(tree: Any) -> bool:
    imports = ("@import" in style.text() for style in tree.css("style"))
    return bool(tree.css_first("link[rel~=stylesheet]")) or any(imports)


def shows_unread(node: Any) -> bool:
    """Whether a <script> or a <template> may put text on the page."""
    if node.tag == "template":
        return "shadowrootmode" in node.attributes
    return "src" in node.attributes or _WRITES.search(node.text()) is not None


class LinkTargets:
    def __init__(self, tree: Any) -> None:
        base = tree.css_first("base[href]")
        self._base = base.attributes["href"] if base else None
        self._anchors = _anchor_texts(tree)

    def named(self, words: str, target: str) -> list[tuple[str, str]]:
        """A link's words and target, unless the words say it. A place is named by its text."""
        if target.startswith("#"):
            place = self._anchors.get(target, target[1:].removesuffix("top"))
            said, found = words.casefold(), place.casefold()
            is_said = said in found or found in said or said.isdecimal()  # such as a page number
            return [] if is_said else [(words, f"#{place[:40]}")]
        if self._base:
            with suppress(ValueError):  # A browser cannot follow such an address either.
                target = urljoin(self._base, target)
        return [] if words == target.removeprefix("mailto:") else [(words, target)]


def _anchor_texts(tree: Any) -> dict[str, str]:
    """How the text begins at each place that a link within the page leads to."""
    wanted = {link.attributes["href"] for link in tree.css("a[href^='#']")}
    texts = {}
    for node in tree.css("[id], a[name]") if wanted else ():
        if (target := f"#{node.id or node.attributes.get('name')}") in wanted:
            for _ in range(20):  # An anchor is often an empty element before its text.
                if (text := node.text().strip()) or (node := node.next) is None:
                    break
            texts[target] = tidy(text[:_ANCHOR_CHARACTERS])
    return texts


def integer(text: str | None, default: int) -> int:
    found = re.match(r"\s*-?\d{1,9}", text) if text else None
    return int(found[0]) if found else default


class TableRows:
    """Gives each cell the first column that no cell of an earlier row reaches down into."""

    def __init__(self) -> None:
        self.rows: list[list[GridCell]] = []
        self._reaching: dict[int, tuple[int, int]] = {}
        """By its first column: the row and the column at which a tall cell ends."""
        self._column = 0

    def add_row(self) -> None:
        self.rows.append([])
        self._column = 0

    def place(self, attributes: Mapping[str, str]) -> tuple[int, int, int]:
        """The next cell's left and right edge, and how many rows it spans."""
        if not self.rows:
            self.add_row()
        while self._reaching and self._reaching.get(self._column, (0, 0))[0] > len(self.rows):
            self._column = self._reaching[self._column][1]
        left = self._column
        self._column += min(max(1, integer(attributes.get("colspan"), 1)), _WIDEST_SPAN)
        tall = integer(attributes.get("rowspan"), 1)
        if tall > 1:
            self._reaching[left] = len(self.rows) + tall, self._column
        return left, self._column, tall
