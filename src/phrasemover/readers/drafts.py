"""Pieces of text as a reader finds them, before their part in the document is known."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from phrasemover.readers.rows import Row


class Style(NamedTuple):
    size: float = 12.0
    """In points."""
    bold: bool = False
    italic: bool = False
    underlined: bool = False


PLAIN = Style()


@dataclass(slots=True)
class Draft:
    """A paragraph or a table row that will become a block."""

    text: str
    style: Style = PLAIN
    page: int | None = None
    level: int | None = None
    """The heading level that the format states, from 1."""
    listed: bool = False
    """Whether the format, or a bullet, makes it a list item."""
    furniture: bool = False
    row: Row | None = None
    table: object = None
    """Any value that the rows of one table share."""
    full: bool | None = None
    """Whether its last line reaches the margin; None where lines are not laid out."""
    column_top: bool = False
    """Whether it begins a column, and so may continue a paragraph of the one before."""
    restarts: bool = False
    """Whether the sections that are open end before it, although no heading says so."""
    broken_words: set[tuple[str, str]] = field(default_factory=set)
    page_turns: list[tuple[int, int]] = field(default_factory=list)
    """The offsets in its text at which later pages begin, with their numbers."""
    links: list[tuple[str, str]] = field(default_factory=list)
    """The words and the target of each link that leads out of the document."""
    is_link: bool = False

    @property
    def cells(self) -> tuple[str, ...]:
        return tuple(cell.text for cell in self.row.cells) if self.row else ()


def common_style(spans: Iterable[tuple[str, Style]]) -> Style:
    """The size of most of the text, and the emphasis that nearly all of its letters have."""
    letters: Counter[Style] = Counter()
    for text, style in spans:
        letters[style] += len(text.strip(" \n\xa0\u3000.,:;()0123456789"))
    if len(letters) < 2:
        return next(iter(letters), Style())
    enough = 0.9 * letters.total()
    return Style(
        letters.most_common(1)[0][0].size,
        sum(count for style, count in letters.items() if style.bold) > enough,
        sum(count for style, count in letters.items() if style.italic) > enough,
        sum(count for style, count in letters.items() if style.underlined) > enough,
    )
