"""HTML, with or without inline XBRL, as a browser shows it. No link is followed, no script run."""

import re
from dataclasses import dataclass, field
from typing import Any

from phrasemover.readers.columns import GridCell
from phrasemover.readers.cover import STATED_NAMES
from phrasemover.readers.drafts import HIDDEN, PICTURES, RUBY, Draft, Reading
from phrasemover.readers.facts import Contexts
from phrasemover.readers.furniture import mark_pages
from phrasemover.readers.grid import grid_drafts
from phrasemover.readers.html import parts
from phrasemover.readers.html.css import (
    Declarations,
    StyleSheet,
    Variables,
    declarations,
    with_variables,
)
from phrasemover.readers.html.looks import Inherited, Look, colour, in_case, look
from phrasemover.readers.labels import is_marker
from phrasemover.readers.marks import END_OF_OVERRIDE, Span, in_font, override, paragraph
from phrasemover.readers.text_tables import with_tables
from phrasemover.readers.xml import local_name
from phrasemover.text.characters import tidy, width
from phrasemover.text.sentence_ends import ENDED, UNFINISHED

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_NEVER_SHOWN = {"head", "title", "style", "rp", "datalist", "noframes", "noembed"}
_NEVER_SHOWN |= {"desc", "metadata", "annotation", "script", "template", "rt"}
_EMBEDDED = {"img", "iframe", "frame", "embed", "object", "canvas", "video", "audio"}
_EMBEDDED |= {"image", "path", "line", "polyline", "polygon", "rect", "circle", "ellipse"}
_FIELDS = ("input", "select", "progress", "meter")
_TABLE_PARTS = {"table": "table", "tr": "table-row", "td": "table-cell", "th": "table-cell"}
_XHTML = re.compile(r"<\?xml|xmlns")
_EMPTY_ELEMENT = re.compile(r"<(?!(?:br|td)\b)([A-Za-z][\w:.-]*+)([^<>]*+)(?<=/)>")
_SHORTEST_WRAPPED = 50
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(slots=True)
class _Element:
    """An element that is open."""

    tag: str
    look: Look
    level: int | None = None
    role: str = ""
    """"block", "table", "table-row" or "table-cell"; empty for an element inside a line."""
    depth: int = 0
    variables: Variables = frozenset()
    generated: dict[str, Declarations] = field(default_factory=dict)
    """The declarations for its marker, and for the text that is put before and after it."""
    link: str = ""
    step: int = 1
    """By how much the numbers of a list's items rise."""


def read_html(
    markup: str, reading: Reading, contexts: Contexts | None = None, paged: bool = True
) -> list[Draft]:
    """The paragraphs and rows of a page. What is left out is noted in the reading.

    Markup that is part of an XBRL filing comes with the filing's contexts.
    """
    from selectolax.lexbor import LexborHTMLParser

    if contexts or _XHTML.search(markup, 0, 2000):  # In XML, <div/> holds nothing.
        markup = _EMPTY_ELEMENT.sub(lambda tag: f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", markup)
    tree = LexborHTMLParser(markup.encode("utf-8", "replace"))
    if any(parts.shows_unread(node) for node in tree.css("script, template")):
        reading.omit("scripts and templates are not run, so any text that they add is left out")
    reader = _Reader(tree, reading, contexts or Contexts())
    drafts = reader.read()
    if paged:
        mark_pages(drafts, reader.page_breaks, reader.rules)
    return drafts


def _attributes(node: Any) -> dict[str, str]:
    """The parser gives None for an empty value."""
    attributes = node.attributes
    if None in attributes.values():
        return {name: value or "" for name, value in attributes.items()}
    return attributes


class _Reader:
    def __init__(self, tree: Any, reading: Reading, contexts: Contexts) -> None:
        self.page_breaks: set[int] = set()
        self.rules: set[int] = set()
        """Both as the number of drafts that come before."""
        self._tree, self._reading, self._contexts = tree, reading, contexts
        self._sheet, self._targets = StyleSheet(tree), parts.LinkTargets(tree)
        page = Inherited(colour=colour("black"), background=colour("white"))
        if parts.has_outside_styles(tree):
            reading.omit("style sheets in other files are not read, and may hide or add text")
            page = Inherited()  # Either colour may be set there.
        self._open = [_Element("", Look(page))]
        self._tables: list[parts.TableRows] = []
        self._counters = parts.Counters()
        self._drafts: list[Draft] = []
        self._cells = [GridCell(self._drafts, 0, 0)]
        """The page, and the cells that are open."""
        self._spans: list[Span] = []
        self._links: list[tuple[str, str]] = []
        self._line_start = 0
        self._last_text = ""
        self._marker: str | None = None
        """The number of the list item that has just opened; empty for a bullet."""

    def read(self) -> list[Draft]:
        """Walks the tree without recursion, so that no depth of nesting is too great."""
        node, parents = self._tree.root, list[Any]()
        while node is not None or parents:
            if node is None:
                node = parents.pop()
                self._end(node)
            elif (tag := node.tag) == "-text":
                self._text(node.text_content)
            elif node.is_element_node and tag not in _NEVER_SHOWN and self._start(node, tag):
                parents.append(node)
                node = node.first_child
                continue
            elif tag == "rt":
                self._omit(RUBY)
            node = node.next
        self._flush()
        return self._drafts

    def _start(self, node: Any, tag: str) -> bool:
        """Open an element, unless its content is not to be read."""
        attributes = _attributes(node)
        if (
            tag == "td"
            and node.first_child is None
            and self._tables
            and "none" not in attributes.get("style", "")
        ):
            self._tables[-1].place(attributes)  # Most cells of a filing only make space.
            return False
        parent = self._open[-1]
        applied = self._sheet.applied(node, tag, attributes)
        declared = parts.attribute_styles(tag, attributes) + applied.get("", ())
        declared += declarations(attributes.get("style", ""))
        declared, variables = with_variables(declared, parent.variables)
        seen = look(tag, declared, parent.look.inherited)
        if seen.display == "none" or tag == "ix:header":
            self._pass_over(node)
            return False
        element = _Element(tag, seen, _HEADINGS.get(tag, parent.level), self._role(tag, seen))
        element.depth = parent.depth + (tag == "li")
        element.variables, element.generated = variables, applied
        if element.role:
            self._flush(keep_marker="flex" in parent.look.display)
        elif (
            seen.gap_before or "flex" in parent.look.display or (seen.indent and self._is_marker())
        ):
            self._text(" ")
        if seen.break_before:
            self.page_breaks.add(len(self._drafts))
        self._open.append(element)
        self._begin(element, parent, node, attributes)
        if seen.overrides:
            self._spans.append(Span(override(seen.inherited.right_to_left)))
        if seen.reorders:
            self._omit("boxes that a style puts in another order are read as they are written")
        if seen.counts:
            self._counters.change(declared, len(self._open))
        if applied:
            self._marker = self._generated("marker", node).strip() or self._marker
            if before := self._generated("before", node):
                self._text(before)
        if tag in _FIELDS or tag in _EMBEDDED or tag == "math":
            self._end(node)
            return False
        return True

    def _generated(self, part: str, node: Any) -> str:
        """The open element's "marker", or the text "before" or "after" its content."""
        element = self._open[-1]
        if part not in element.generated:
            return ""
        declared, _ = with_variables(element.generated[part], element.variables)
        self._counters.change(declared, len(self._open) + 1)
        return parts.generated_text(declared, _attributes(node), self._counters)

    def _role(self, tag: str, seen: Look) -> str:
        role = _TABLE_PARTS.get(tag, seen.display)
        if role == "table" or (role in ("table-row", "table-cell") and self._tables):
            return role
        return "" if role.startswith(("inline", "contents", "ruby")) else "block"

    def _begin(
        self, element: _Element, parent: _Element, node: Any, attributes: dict[str, str]
    ) -> None:
        tag = element.tag
        if element.role == "table":
            self._tables.append(parts.TableRows())
        elif element.role == "table-row":
            self._tables[-1].add_row()
        elif element.role == "table-cell":
            left, right, tall = self._tables[-1].place(attributes)
            header = tag == "th" or self._open[-3].tag == "thead"
            cell = GridCell([], left, right, header, element.look.indent, tall)
            self._tables[-1].rows[-1].append(cell)
            self._cells.append(cell)
        elif tag.startswith("ix:"):
            self._note_fact(node, attributes)
        elif tag == "br":
            self._line_break()
        elif tag == "hr" and not self._tables:
            self.rules.add(len(self._drafts))
        elif tag in ("ol", "ul", "menu"):
            element.step = -1 if "reversed" in attributes else 1
            first = sum(item.tag == "li" for item in node.iter()) if element.step < 0 else 1
            first = parts.integer(attributes.get("start"), first)
            self._counters.apply("reset", "list-item", first - element.step, len(self._open) + 1)
        elif tag == "li":
            number = self._counters.values("list-item")[-1] + parent.step
            number = parts.integer(attributes.get("value"), number)
            self._counters.apply("set", "list-item", number, len(self._open))
            self._marker = parts.item_number(number, element.look.inherited.list_style)
        elif tag in ("a", "area") and not attributes.get("href", "").startswith("javascript:"):
            element.link = attributes.get("href", "").strip()
        elif tag in ("math", "q"):
            self._text(parts.formula(node) if tag == "math" else "“")
        elif tag in _FIELDS:
            self._text(f" {parts.field_text(node, attributes)} ")
        elif tag in _EMBEDDED and parts.integer(attributes.get("height"), 9) > 2:
            self._omit(PICTURES)
        cell = self._cells[-1]
        if element.role == "block" and not cell.drafts:
            cell.indent += element.look.indent

    def _end(self, node: Any) -> None:
        element = self._open[-1]
        after = "”" if element.tag == "q" else self._generated("after", node)
        if after or element.look.gap_after:
            self._text(after + " " * element.look.gap_after)
        if element.look.overrides:
            self._spans.append(Span(END_OF_OVERRIDE))
        if element.link:
            self._links += self._targets.named(tidy(node.text())[:200], element.link)
        if element.role:
            self._flush(keep_marker="flex" in self._open[-2].look.display)
        self._counters.close(len(self._open))
        self._open.pop()
        if element.role == "table-cell":
            self._cells.pop()
        elif element.role == "table":
            self._cells[-1].drafts += grid_drafts(self._tables.pop().rows)
        elif element.tag == "li":
            self._marker = None
        if element.look.break_after:
            self.page_breaks.add(len(self._drafts))

    def _pass_over(self, node: Any) -> None:
        """Of hidden content, only the definitions in an inline XBRL header are of use."""
        headers = [inner for inner in node.traverse() if inner.tag == "ix:header"]
        for inner in (inner for header in headers for inner in header.traverse()):
            if (kind := local_name(inner.tag or "")) in ("context", "unit"):
                texts = ((part.tag or "", part.text(deep=False)) for part in inner.traverse())
                self._contexts.define(kind, inner.id or "", texts)
            elif kind == "nonnumeric":
                self._note_fact(inner, _attributes(inner))
        if not headers and any(map(str.isalnum, node.text())):
            self._omit(HIDDEN)

    def _note_fact(self, node: Any, attributes: dict[str, str]) -> None:
        name = local_name(attributes.get("name", ""))
        if node.tag == "ix:nonfraction" and self._tables:
            cell = self._cells[-1]
            cell.fact = cell.fact or self._contexts.inline_fact(attributes, node.text())
        elif name in STATED_NAMES:
            self._reading.stated.setdefault(name, node.text())

    def _omit(self, what: str) -> None:
        line = "".join(span.text for span in self._spans[-9:])
        self._reading.omit_after(what, line.strip() or self._last_text)

    def _text(self, text: str) -> None:
        seen = self._open[-1].look
        if seen.blank:
            if re.search(r"\w\w", text):
                self._omit(HIDDEN)
            text = " " if text.isspace() else ""
        if not self._spans and text.isspace():  # Spaces that do not collapse indent a row's label.
            self._cells[-1].indent += 3 * (text.count("\xa0") + text.count("\u3000"))
            return
        style, shift, struck, font, preformatted = seen.inherited[:5]
        text = in_font(text, font) if font else text
        if seen.inherited.case or seen.inherited.small_capitals:
            text = in_case(text, seen.inherited, self._spans[-1].text if self._spans else "")
        for number, part in enumerate(_BLANK_LINE.split(text) if preformatted else (text,)):
            if number:
                self._flush()
            self._spans.append(Span(part, style, shift, struck))

    def _is_marker(self) -> bool:
        return 0 < len(self._spans) < 5 and is_marker(paragraph(self._spans).text)

    def _line_break(self) -> None:
        """A <br> ends a paragraph, unless it seems only to wrap a sentence or a cell."""
        line = paragraph(self._spans[self._line_start :])
        within = self._tables or self._open[-1].level
        wraps = within or width(line.text) > _SHORTEST_WRAPPED or UNFINISHED.search(line.text)
        titled = line.style.bold and not self._open[-1].look.inherited.style.bold
        ended = ENDED.search(line.text[-8:]) or line.text.endswith((":", "：", "】"))
        if not line.text or not wraps or titled or ended:
            self._flush()
        else:
            self._text("\n")
            self._line_start = len(self._spans)

    def _typed_table(self, spans: list[Span]) -> list[Draft]:
        """The lines of preformatted text, if it holds a table."""
        if not self._open[-1].look.inherited.preformatted or any(any(s[2:]) for s in spans):
            return []
        lines = [line for line in "".join(s.text for s in spans).split("\n") if line.strip()]
        drafts = with_tables([Draft(tidy(line), spans[0].style) for line in lines], lines)
        return drafts if any(draft.row for draft in drafts) else []

    def _flush(self, keep_marker: bool = False) -> None:
        """End the paragraph. A number that is laid out beside the next one may stay with it."""
        if not self._spans and not self._links:
            return
        if keep_marker and self._is_marker():
            return self._text(" ")
        spans, self._spans, self._line_start = self._spans, [], 0
        drafts = self._cells[-1].drafts
        if spans and (draft := paragraph(spans)).text:
            self._last_text = draft.text
            draft.text = f"{self._marker} {draft.text}" if self._marker else draft.text
            draft.level, draft.listed = self._open[-1].level, self._marker is not None
            draft.depth = self._open[-1].depth
            drafts += self._typed_table(spans) or [draft]
            self._marker = None
        if self._links and drafts:
            drafts[-1].links += self._links
            self._links = []
