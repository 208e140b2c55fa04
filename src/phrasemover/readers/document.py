"""A document as blocks of text, whichever format it came from."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from phrasemover.readers.rows import Row, Slot, Table

Kind = Literal["heading", "paragraph", "list item", "table row", "link", "furniture"]
"""Furniture is what the page layout adds: running heads, page numbers and contents pages.

A link block says where a link in the text before it leads: "Link: our portal → pay.html".
"""


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    start: int
    end: int
    """`document.text[start:end]` is the block's text."""
    section: tuple[str, ...] = ()
    """The enclosing headings, outermost first. A heading's section ends with itself."""
    page: int | None = None
    """Where the block begins, counted from 1; None in a document without pages."""
    label: str | None = None
    """The list or heading number that the text begins with, such as "(7)" or "Item 1A."."""
    row: Row | None = None
    """The cells of a table row, with what each of them measures."""
    table: int | None = None
    """Which of the document's tables a row belongs to."""
    caption: bool = False
    """Whether it is a paragraph set wholly in bold or italics, as the title of a risk factor is."""
    clause: str | None = None
    """The full number of the clause that it begins or continues, such as "4.2(a)(ii)"."""
    slot: Slot | None = None

    @property
    def cells(self) -> tuple[str, ...]:
        """The texts of a table row's cells, without the empty ones."""
        return tuple(cell.text for cell in self.row.cells) if self.row else ()


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    blocks: tuple[Block, ...]
    """In reading order. They do not overlap, and only white space lies between them."""
    page_starts: tuple[tuple[int, int], ...] = ()
    """Each offset at which the text passes to another page, with the number of that page."""
    interruptions: tuple[tuple[int, int], ...] = ()
    """In plain text, the spans of page numbers and running heads that stand inside a block."""
    broken_words: frozenset[tuple[str, str]] = frozenset()
    """The halves of words that the reader rejoined, guessing whether their hyphen was real."""
    tables: tuple[Table, ...] = ()
    warnings: tuple[str, ...] = ()
    """What the file holds that is not in the text, and where, each without the file's name."""
    company: str | None = None
    form: str | None = None
    """Such as "10-K" or "有価証券報告書"."""
    period: date | None = None
    """The last day of the period that a filing reports on."""

    def as_broken(self, text: str) -> str:
        """Part of the text, with a hyphen and a line end in each word that was printed so."""
        for left, right in self.broken_words:
            if left and left in text:
                text = re.sub(rf"\b{left}-?{right}\b", f"{left}-\n{right}", text)
        return text

    def page_at(self, offset: int) -> int | None:
        """The page that the character at this offset is printed on."""
        after = bisect_right(self.page_starts, offset, key=lambda start: start[0])
        return self.page_starts[after - 1][1] if after else None

    @property
    def content(self) -> str:
        """The text without its furniture and link targets, with a blank line between blocks."""
        kept = (block for block in self.blocks if block.kind not in ("furniture", "link"))
        return "\n\n".join(self.readable[block.start : block.end] for block in kept)

    @cached_property
    def readable(self) -> str:
        """The text with spaces in place of its interruptions, so that offsets hold in both."""
        parts, done = [], 0
        for start, end in self.interruptions:
            parts += [self.text[done:start], " " * (end - start)]
            done = end
        return "".join(parts) + self.text[done:]
