"""Which declarations of a page's style sheets apply to an element, on a desktop's screen."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from phrasemover.readers.looks import PROPERTIES, points

Declarations = tuple[tuple[str, str], ...]

_SCREEN_POINTS = 960
_DEEPEST_RULE = 20
_DECLARATION = re.compile(
    r"""(?<![\w-])([\w-]++)\s*+:((?:[^;"'(]++|"[^"]*+"|'[^']*+'|\([^()]*+\)|[^;])*+)"""
)
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)")
_SIMPLE = re.compile(r"[\w-]*(?:[.#][\w-]+)?")
_GENERATED = re.compile(r"::?(before|after|marker)$")
_WIDTH = re.compile(r"\(\s*(?:(min|max)-(?:device-)?width\s*:|width\s*([<>])=?)([^)]*)\)")


@lru_cache(maxsize=4096)
def declarations(css: str) -> Declarations:
    """The properties that bear on what a reader sees, each with its value."""
    found = ((name.lower(), value) for name, value in _DECLARATION.findall(_COMMENT.sub("", css)))
    return tuple((name, value.strip()) for name, value in found if name in PROPERTIES)


def on_screen(media: str) -> bool:
    """Whether a media query holds for a window that is 1,280 pixels wide."""

    def holds(query: str) -> bool:
        fits = all(
            (limit == "min" or sign == ">") == (points(length, 12) <= _SCREEN_POINTS)
            for limit, sign, length in _WIDTH.findall(query)
        )
        other = re.search("print|speech|dark|portrait|contrast|forced", query)
        return query.lstrip().startswith("not ") != (fits and not other)

    return any(map(holds, media.lower().split(",")))


class _Selector(NamedTuple):
    text: str
    specificity: tuple[int, int, int]
    part: str
    """"before", "after" or "marker" if it selects generated text, and otherwise empty."""


class StyleSheet:
    """The rules of a page's <style> elements. Lexbor matches their selectors."""

    def __init__(self, tree: Any) -> None:
        import tinycss2

        self._tree = tree
        self._selectors: dict[str, set[_Selector]] = {}
        """By the tag, .class or #id that an element needs in order to match."""
        self._values: dict[_Selector, dict[str, tuple[bool, int, str]]] = {}
        """For each property: whether it is important, its place in the sheet, and its value."""
        self._matches: dict[str, set[int]] = {}
        self._cascades: dict[frozenset[_Selector], dict[str, Declarations]] = {}
        self._count = 0
        for style in tree.css("style"):
            if on_screen(style.attributes.get("media") or ""):
                self._add(tinycss2.parse_stylesheet(style.text(), True, True), 0)

    def _add(self, rules: Sequence[Any], depth: int) -> None:
        import tinycss2

        for rule in rules:
            if rule.type == "qualified-rule":
                flat = [token for token in rule.content if token.type != "{} block"]
                for selector, key in _selectors(rule.prelude):
                    for name, value in declarations(tinycss2.serialize(flat)):
                        self._selectors.setdefault(key, set()).add(selector)
                        values = self._values.setdefault(selector, {})
                        self._count += 1
                        ranked = ("!" in value, self._count, value)
                        values[name] = max(ranked, values.get(name, ranked))
            elif rule.type == "at-rule" and rule.content and depth < _DEEPEST_RULE:
                name, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
                if name in ("media", "supports", "layer") and on_screen(condition):
                    self._add(tinycss2.parse_rule_list(rule.content, True, True), depth + 1)

    def applied(
        self, node: Any, tag: str, attributes: Mapping[str, str]
    ) -> dict[str, Declarations]:
        """The declarations for the element, under "", and for the text that is generated for it.

        Each later one overrides the earlier.
        """
        if not self._selectors:
            return {}
        classes = (f".{name}" for name in attributes.get("class", "").split())
        matched = frozenset(
            selector
            for key in ("", tag, f"#{attributes.get('id')}", *classes)
            for selector in self._selectors.get(key, ())
            if self._selects(selector.text, node, tag)
        )
        if matched not in self._cascades:
            ranked = sorted(
                (important, selector.specificity, place, selector.part, name, value)
                for selector in matched
                for name, (important, place, value) in self._values[selector].items()
            )
            self._cascades[matched] = {
                part: tuple((name, value) for *_, of, name, value in ranked if of == part)
                for part in {selector.part for selector in matched}
            }
        return self._cascades[matched]

    def _selects(self, selector: str, node: Any, tag: str) -> bool:
        from selectolax.lexbor import SelectolaxError

        if _SIMPLE.fullmatch(selector):
            return re.split("[.#]", selector)[0].lower() in ("", tag)
        if selector not in self._matches:
            try:
                self._matches[selector] = {found.mem_id for found in self._tree.css(selector)}
            except SelectolaxError:  # A browser, too, ignores a selector that it cannot parse.
                self._matches[selector] = set()
        return node.mem_id in self._matches[selector]


def _selectors(prelude: Sequence[Any]) -> Iterator[tuple[_Selector, str]]:
    """Each selector of a rule, with the id, class or tag that its last part asks for."""
    text, key, before = "", "", ""
    ids = classes = tags = 0
    tokens: list[Any] = [*prelude, ","]
    for token in tokens:
        if token == ",":
            generated = _GENERATED.search(text := text.strip())
            part = generated[1] if generated else ""
            yield _Selector(_GENERATED.sub("", text), (ids, classes, tags), part), key
            text, key, before, ids, classes, tags = "", "", "", 0, 0, 0
            continue
        if token.type != "whitespace" and (before.isspace() or before in (">", "+", "~")):
            key = ""
        if token.type == "hash":
            ids, key = ids + 1, f"#{token.value}"
        elif token.type == "ident" and before not in (".", ":"):
            tags, key = tags + 1, token.lower_value
        elif token.type in ("ident", "[] block", "function"):
            classes, key = classes + 1, f".{token.value}" if before == "." else key
        before = token.serialize()
        text += before
