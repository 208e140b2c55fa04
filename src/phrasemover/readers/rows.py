"""Tables as a document holds them: every cell knows its row, its column and its unit."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Fact:
    """What XBRL states of a figure."""

    concept: str
    """Such as "us-gaap:Revenues"."""
    value: Decimal | None = None
    """With its scale and its sign applied."""
    start: date | None = None
    """The first day of the period; None for a balance at one date."""
    end: date | None = None
    scale: int = 1
    """What the printed figure is multiplied by."""
    unit: str = ""
    """Such as "USD" or "USD/shares"."""
    members: tuple[str, ...] = ()
    """The segment, product or other part that the figure is limited to."""


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell that is not empty. A currency sign or a bracket set apart is joined to its figure."""

    text: str
    column: int = 0
    """Counted from 0, without the columns that only make space."""
    span: int = 1
    """How many columns it covers."""
    start: int = 0
    """Where its text begins in the text of the row's block."""
    heading: tuple[str, ...] = ()
    """The headings above it, from the top down."""
    unit: str = ""
    """The unit that applies to this figure, such as "in millions" or "百万円"."""
    scale: int = 1
    """What the figure is multiplied by: 1,000,000 in a table of millions, but 1 for a percentage
    or an amount per share."""
    fact: Fact | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Cell, ...]
    """From left to right. A column that no cell covers is empty."""
    role: Literal["header", "group", "data"] = "data"
    """A group row holds only a label for the rows below, such as "Current assets:"."""
    label: str = ""
    """What the cells that begin the row call it."""
    group: tuple[str, ...] = ()
    """The labels of the groups that it lies in, outermost first."""
    label_columns: int = 1
    """How many columns at the left hold labels."""

    @property
    def values(self) -> tuple[Cell, ...]:
        """The cells of a data row, without its label."""
        cells = self.cells if self.role == "data" else ()
        return tuple(cell for cell in cells if cell.column >= self.label_columns)

    @property
    def name(self) -> str:
        """The label with its groups: "Americas › Net sales"."""
        return " › ".join(filter(None, (*self.group, self.label)))

    def describe(self, cell: Cell | None = None) -> str:
        """What a cell measures, in words; or, without one, the whole row with its values.

        A cell gives "Americas › Net sales, Three Months Ended June 28, 2025, in millions".
        The row gives that for each of its values, each followed by a colon and the value.
        """
        if cell:
            return ", ".join(filter(None, (self.name, " ".join(cell.heading), cell.unit)))
        said = [": ".join(filter(None, (self.describe(each), each.text))) for each in self.values]
        return "; ".join(said) or " | ".join(each.text for each in self.cells)


class Slot(NamedTuple):
    """Where a row, or a paragraph of a long cell, stood in its table."""

    grid: int
    """The same for all that comes from one table, even if that has no short cells to make rows."""
    row: int
    column: int = 0
    span: int = 0
    """0 for a row."""
    label: str = ""
    heading: tuple[str, ...] = ()
    """For a paragraph: what its row and its column are called."""


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[int, ...]
    """The positions of its rows among the document's blocks."""
    columns: int
    caption: str = ""
    """The title or the sentence that introduces it."""
    unit: str = ""
    """As its caption or its header prints it: "In millions, except per-share amounts"."""
