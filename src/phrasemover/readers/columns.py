"""Which column each cell of a table stands in, from the cells' left and right edges."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from phrasemover.readers.drafts import Draft
from phrasemover.readers.rows import Fact
from phrasemover.text.characters import tidy

# Financial tables align figures by giving their signs cells of their own.
_BEFORE_FIGURE = re.compile(r"(?:[A-Z]{0,2}[$€£¥￥] ?\(?|[△▲(])")
_STARTS_FIGURE = re.compile(r"[\d(.—–−△▲-]")
_AFTER_FIGURE = re.compile(r"\)? ?[%％]\)?|\)")
_ENDS_FIGURE = re.compile(r"[\d)—–-]")
_SPACED_SIGN = re.compile(
    r"^((?:[A-Z]{0,2}[$€£¥￥])|[△▲(]) (?=[\d(.—–-])|(?<=[\d)—–]) (?=\)?[%％]?\)?$)"
)


@dataclass(slots=True, eq=False)
class GridCell:
    """A cell as a reader finds it."""

    drafts: list[Draft]
    """Its paragraphs; none if it is empty."""
    left: float
    right: float
    """Its edges: column numbers (0 and 2 for a first cell that spans two), or places on a page."""
    header: bool = False
    """Whether the format marks it as a heading."""
    indent: float = 0.0
    """How far its text is set in, in any unit. It shows which group a row belongs to."""
    rows: int = 1
    """How many rows it spans."""
    fact: Fact | None = None
    text: str = ""
    first: int = 0
    last: int = 0
    """Its text on one line, and its first and last column. Readers leave these three alone."""


def filled_cells(row: Sequence[GridCell]) -> list[GridCell]:
    """The cells that hold text, with each sign joined to its figure."""
    cells: list[GridCell] = []
    for cell in row:
        text = cell.drafts and tidy("\n".join([draft.text for draft in cell.drafts]))
        if not text:
            continue
        joined = _SPACED_SIGN.sub(r"\1", text) if " " in text and len(text) < 30 else text
        cell = GridCell(
            cell.drafts,
            cell.left,
            cell.right,
            cell.header,
            cell.indent,
            cell.rows,
            cell.fact,
            joined,
        )
        before = cells[-1].text if cells else " "
        if _BEFORE_FIGURE.fullmatch(before) and _STARTS_FIGURE.match(text):
            cell.text, cell.left = before + cell.text, cells.pop().left
        elif _AFTER_FIGURE.fullmatch(text) and _ENDS_FIGURE.match(before[-1]):
            cells[-1].text += text.replace(" ", "")
            continue
        cells.append(cell)
    return cells


class Columns:
    """The stretches that a table's narrowest cells take up, from left to right."""

    def __init__(self, cells: Sequence[GridCell]) -> None:
        self.lefts: list[float] = []
        self.rights: list[float] = []
        for cell in sorted(cells, key=lambda cell: cell.right - cell.left):
            first, last = self.under(cell)
            if first > last:
                self.lefts.insert(first, cell.left)
                self.rights.insert(first, max(cell.right, cell.left + 1e-6))

    def __len__(self) -> int:
        return len(self.lefts)

    def under(self, cell: GridCell) -> tuple[int, int]:
        """The first and last column that the cell overlaps; the last is less if there is none."""
        right = max(cell.right, cell.left + 1e-6)
        return bisect_right(self.rights, cell.left), bisect_left(self.lefts, right) - 1

    def merge(self, rows: Sequence[Sequence[GridCell]]) -> None:
        """Make one of neighbours that some cell covers together and no row tells apart.

        Labels that are indented by different amounts give such columns.
        """
        spans = [[self.under(cell) for cell in row] for row in rows]
        covered = {gap for row in spans for first, last in set(row) for gap in range(first, last)}
        for row in spans:
            for (_, last), (first, _) in pairwise(row):
                if covered.issuperset(range(last, first)):
                    covered.discard(last)
        for gap in sorted(covered, reverse=True):
            del self.lefts[gap + 1], self.rights[gap]

    def place(self, row: Sequence[GridCell]) -> None:
        """Number the columns of a row's cells, so that no two share one."""
        free = 0
        for cell in row:
            first, last = self.under(cell)
            cell.first = max(free, min(first, len(self) - 1))
            cell.last = max(cell.first, last)
            free = cell.last + 1

    def widen(self, rows: Sequence[Sequence[GridCell]]) -> None:
        """Stretch each column over the cells that lie in it alone."""
        for cell in (cell for row in rows for cell in row):
            first, last = self.under(cell)
            if first == last:
                self.lefts[first] = min(self.lefts[first], cell.left)
                self.rights[first] = max(self.rights[first], cell.right)
