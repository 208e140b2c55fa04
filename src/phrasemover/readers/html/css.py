"""Which declarations of a page's style sheets apply to an element, on a desktop's screen."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from phrasemover.readers.html.looks import PROPERTIES, points

Declarations = tuple[tuple[str, str], ...]
Variables = frozenset[tuple[str, str]]

_SCREEN_POINTS = 960
_DEEPEST_RULE = 20
_LONGEST_EXPANSION = 2_000
"""In characters, since variables or nested selectors can double in length at each step."""
_VARIABLE = re.compile(r"(?i)\bvar\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_DECLARATION = re.compile(
    r"""(?<![\w-])([\w-]++)\s*+:((?:[^;"'(]++|"[^"]*+"|'[^']*+'|\([^()]*+\)|[^;])*+)"""
)
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)")
_SIMPLE = re.compile(r"[\w-]*(?:[.#][\w-]+)?")
_GENERATED = re.compile(r"::?(before|after|marker)$")
_WIDTH = re.compile(r"\(\s*(?:(min|max)-(?:device-)?width\s*:|width\s*([<>])=?)([^)]*)\)")


@lru_cache(maxsize=4096)
def declarations(css: str) -> Declarations:
    """The variables, and the properties that bear on what a reader sees, each with its value."""
    return tuple(
        (name if name.startswith("--") else name.lower(), value.strip())
        for name, value in _DECLARATION.findall(_COMMENT.sub("", css))
        if name.startswith("--") or name.lower() in PROPERTIES
    )


@lru_cache(maxsize=4096)
def with_variables(declared: Declarations, inherited: Variables) -> tuple[Declarations, Variables]:
    """The declarations with a value for each var(), and the variables that the element passes on.

    A variable that the page does not define may be in an outside style sheet, so its var() stays.
    """
    own = {name: value.partition("!")[0] for name, value in declared if name.startswith("--")}
    variables = dict(inherited) | own

    def filled(value: str) -> str:
        for _ in range(_DEEPEST_RULE):
            if "(" in value and len(value) < _LONGEST_EXPANSION:
                value = _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or use[0]), value)
        return value.strip()

    values = tuple((name, filled(value)) for name, value in declared if name not in own)
    passed = variables | {name: filled(value)[:_LONGEST_EXPANSION] for name, value in own.items()}
    return values, frozenset(passed.items()) if own else inherited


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
                self._add(tinycss2.parse_stylesheet(style.text(), True, True), "", 0)

    def _add(self, rules: Sequence[Any], enclosing: str, depth: int) -> None:
        """Add rules, and the declarations among them, which are for the `enclosing` selectors."""
        from tinycss2 import parse_blocks_contents, serialize

        declared = declarations(";".join(r.serialize() for r in rules if r.type == "declaration"))
        for selector, key in _selectors(enclosing) if declared else ():
            self._selectors.setdefault(key, set()).add(selector)
            values = self._values.setdefault(selector, {})
            for name, value in declared:
                self._count += 1
                ranked = ("!" in value, self._count, value)
                values[name] = max(ranked, values.get(name, ranked))
        for rule in rules if depth < _DEEPEST_RULE else ():
            if rule.type == "qualified-rule":
                selectors = _nested(serialize(rule.prelude), enclosing)
            elif _is_condition(rule) and on_screen(serialize(rule.prelude)):
                selectors = enclosing
            else:
                continue
            self._add(parse_blocks_contents(rule.content, True, True), selectors, depth + 1)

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


def _is_condition(rule: Any) -> bool:
    kinds = "media", "supports", "layer"
    return rule.type == "at-rule" and rule.lower_at_keyword in kinds and bool(rule.content)


def _nested(selectors: str, enclosing: str) -> str:
    """The selectors of a rule inside another, whose own selectors take the place of each &."""
    if not enclosing:
        return selectors
    inners = (s.text + f"::{s.part}" * bool(s.part) for s, _ in _selectors(selectors))
    whole = ",".join(
        inner.replace("&", outer.text) if "&" in inner else f"{outer.text} {inner}"
        for inner in inners
        for outer, _ in _selectors(enclosing)
    )
    return whole if len(whole) < _LONGEST_EXPANSION else ":not(*)"


def _selectors(listed: str) -> Iterator[tuple[_Selector, str]]:
    """Each selector of a rule, with the id, class or tag that its last part asks for."""
    from tinycss2 import parse_component_value_list

    text, key, before = "", "", ""
    ids = classes = tags = 0
    tokens: list[Any] = [*parse_component_value_list(listed, True), ","]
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
