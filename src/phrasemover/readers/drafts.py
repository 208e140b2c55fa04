"""Pieces of text as a reader finds them, before their part in the document is known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from phrasemover.errors import warn
from phrasemover.readers.rows import Row, Slot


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
    """Any value that the rows and the paragraphs of one table share."""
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
    depth: int = 0
    """How many lists of the format it lies in."""
    slot: Slot | None = None
    """Its place in its table, whose number is given later."""

    @property
    def cells(self) -> tuple[str, ...]:
        return tuple(cell.text for cell in self.row.cells) if self.row else ()


def common_style(spans: Sequence[tuple[str, Style]]) -> Style:
    """The size of most of the text, and the emphasis that nearly all of its letters have."""
    if len({style for _, style in spans}) == 1:
        return spans[0][1]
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


@dataclass
class Reading:
    """What a reader finds in a file besides its text."""

    stated: dict[str, str] = field(default_factory=dict)
    """Facts that the file names, such as its company's name."""
    _omitted: dict[str, list[str]] = field(default_factory=dict)

    def omit(self, what: str, place: str = "") -> None:
        """Note something that is not in the text, as in "pictures are not read", and where."""
        self._omitted.setdefault(what, []).append(place)

    def omit_after(self, what: str, text: str) -> None:
        """The same, with the text that comes just before it to say where."""
        text = " ".join(text[-200:].split())
        end = text if len(text) <= 40 else "…" + text[-40:].split(" ", 1)[-1]
        self.omit(what, f"after “{end}”" if text else "at the start")

    def warn(self, name: str) -> tuple[str, ...]:
        """Warn of each kind of omission, with its first places, and return what was said."""
        warnings = []
        for what, noted in self._omitted.items():
            places = list(dict.fromkeys(filter(None, noted)))
            more = f"; and {len(places) - 3:,} more" if len(places) > 3 else ""
            warnings.append(f"{what} ({'; '.join(places[:3])}{more})" if places else what)
            warn(f"{name}: {warnings[-1]}")
        return tuple(warnings)


PICTURES = "pictures and embedded objects are not read"
RUBY = "readings printed above words (ruby) are left out"
HIDDEN = "text that is hidden from a reader is left out"
