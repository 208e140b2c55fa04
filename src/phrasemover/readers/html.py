"""HTML, with or without inline XBRL. Only the markup is read: no link is followed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from phrasemover.readers.columns import GridCell
from phrasemover.readers.css import Look, StyleSheet
from phrasemover.readers.drafts import Draft, Style, common_style
from phrasemover.readers.furniture import mark_running_heads
from phrasemover.readers.grid import grid_drafts
from phrasemover.readers.labels import is_marker
from phrasemover.readers.numbering import numeral
from phrasemover.text.characters import tidy, width
from phrasemover.text.sentence_ends import ENDED, UNFINISHED

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_SHORTEST_WRAPPED = 50
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass
class _Element:
    """An element that is open, with what its content inherits."""

    tag: str
    look: Look
    level: int | None = None
    furniture: bool = False
    rows: list[list[GridCell]] = field(default_factory=list)
    """Of a table."""
    span: int = 1
    next_item: int | None = None
    list_style: str = "decimal"
    """Of a numbered list."""


def html_drafts(markup: str) -> list[Draft]:
    """The paragraphs and rows of a page, with page numbers if it has page breaks."""
    from lxml import etree

    reader = _Reader()
    parser = etree.HTMLParser(target=reader, no_network=True, huge_tree=True, encoding="utf-8")
    parser.feed(markup.encode("utf-8", "replace") or b" ")
    drafts: list[Draft] = parser.close()
    breaks = reader.page_breaks or reader.rules
    if breaks:
        _paginate(drafts, breaks)
        mark_running_heads(drafts)
    # A rule is a page break only where there are running heads or page numbers to show it.
    if not reader.page_breaks and 2 * sum(draft.furniture for draft in drafts) <= len(breaks):
        drafts = [replace(draft, page=None) for draft in drafts]
    return drafts


def _paginate(drafts: list[Draft], breaks: set[int]) -> None:
    page = 1
    for at, draft in enumerate(drafts):
        page += at > 0 and at in breaks
        draft.page = page


class _Reader:
    """Takes the parser's events, so that no depth of nesting is too great."""

    def __init__(self) -> None:
        self.page_breaks: set[int] = set()
        self.rules: set[int] = set()
        """Both as the number of drafts that come before."""
        self._sheet = StyleSheet()
        self._open = [_Element("", Look())]
        self._tables: list[_Element] = []
        self._cells: list[list[Draft]] = [[]]
        """The document's drafts, then those of each table cell that is open."""
        self._spans: list[tuple[str, Style]] = []
        self._line_start = 0
        self._marker: str | None = None
        """The number of the list item that has just opened; empty for a bullet."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self._open[-1]
        look = self._sheet.look(tag, attributes, parent.look)
        element = _Element(tag, look, _HEADINGS.get(tag, parent.level), parent.furniture)
        element.furniture |= tag in ("nav", "footer") and len(self._open) < 6
        if not look.hidden:
            self._begin(element, attributes)
        self._open.append(element)

    def _begin(self, element: _Element, attributes: Mapping[str, str]) -> None:
        tag, look = element.tag, element.look
        if look.block:
            self._flush()
        elif look.spaced and self._spans and is_marker(tidy("".join(t for t, _ in self._spans))):
            self.data(" ")
        if look.break_before:
            self.page_breaks.add(len(self._cells[0]))
        if tag == "br":
            self._line_break()
        elif tag == "hr" and not self._tables:
            self.rules.add(len(self._cells[0]))
        elif tag == "table":
            self._tables.append(element)
        elif tag == "tr" and self._tables:
            self._tables[-1].rows.append([])
        elif tag in ("td", "th") and self._tables:
            self._cells.append([])
            element.span = _integer(attributes.get("colspan"), 1)
        elif tag == "ol":
            element.next_item = _integer(attributes.get("start"), 1)
            element.list_style = _LIST_STYLES.get(attributes.get("type", ""), "decimal")
        elif tag == "li":
            self._marker = _item_number(self._open[-1], attributes.get("value"))

    def end(self, tag: str) -> None:
        look = self._open[-1].look
        if look.block and not look.hidden:
            self._flush()
        element = self._open.pop()
        if look.hidden:
            return
        if element.tag in ("td", "th") and self._tables:
            rows = self._tables[-1].rows
            rows += [] if rows else [[]]
            left = rows[-1][-1].right if rows[-1] else 0
            rows[-1].append(GridCell(self._cells.pop(), left, left + element.span, tag == "th"))
        elif element.tag == "table":
            self._cells[-1] += grid_drafts(self._tables.pop().rows)
        elif element.tag == "li":
            self._marker = None
        if look.break_after:
            self.page_breaks.add(len(self._cells[0]))

    def data(self, text: str) -> None:
        element = self._open[-1]
        if element.tag == "style":
            self._sheet.add(text)
        elif not element.look.hidden:
            first, *others = _BLANK_LINE.split(text) if element.look.preformatted else [text]
            self._spans.append((first, element.look.style))
            for paragraph in others:
                self._flush()
                self._spans.append((paragraph, element.look.style))

    def close(self) -> list[Draft]:
        self._flush()
        return self._cells[0]

    def _line_break(self) -> None:
        """A <br> ends a paragraph, unless it seems only to wrap a sentence or a cell."""
        spans = self._spans[self._line_start :]
        line, style = tidy("".join(text for text, _ in spans)), common_style(spans)
        within = self._tables or self._open[-1].level
        wraps = within or width(line) > _SHORTEST_WRAPPED or UNFINISHED.search(line)
        titled = style.bold and not self._open[-1].look.style.bold
        if not line or not wraps or titled or ENDED.search(line[-8:]) or line[-1] in ":：】":
            self._flush()
        else:
            self._spans.append(("\n", style))
            self._line_start = len(self._spans)

    def _flush(self) -> None:
        spans, self._spans, self._line_start = self._spans, [], 0
        if text := tidy("".join(text for text, _ in spans)):
            element = self._open[-1]
            self._cells[-1].append(
                Draft(
                    f"{self._marker} {text}" if self._marker else text,
                    common_style(spans),
                    level=element.level,
                    listed=self._marker is not None,
                    furniture=element.furniture,
                )
            )
            self._marker = None


def _item_number(parent: _Element, stated: str | None) -> str:
    if parent.next_item is None:
        return ""
    number = _integer(stated, parent.next_item)
    parent.next_item = number + 1
    return numeral(number, parent.list_style) + "."


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 7 else default
