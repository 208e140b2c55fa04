"""A table's cells as rows that know their headings, labels and groups.

Every reader hands its tables to `grid_drafts`. Tables that only lay out bullets and paragraphs
become prose again.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from phrasemover.readers.columns import Columns, GridCell, filled_cells
from phrasemover.readers.drafts import Draft
from phrasemover.readers.labels import is_marker
from phrasemover.readers.rows import Cell, Row, Slot
from phrasemover.readers.units import UNIT
from phrasemover.text.characters import width
from phrasemover.text.sentence_ends import ENDED

_Cells = list[GridCell]

_PROSE_WIDTH = 80
_SEE_BELOW = "…"
"""Holds the place of a cell whose paragraphs follow the row."""
_FIGURE = re.compile(
    r"(?:※\d[,、]? ?)*(?:[A-Z]{0,2}[$€£¥])?\W*+\d[\W\d⁰¹²³⁴-⁹]*+(?:[xX円株倍人]|bps|pts)?"
)
_NIL = re.compile(r"[$€£¥]?[—–―－-]+%?")
_YEAR = r"(?:19|20)\d\d"
_YEAR_OR_DATE = re.compile(
    rf"(?:{_YEAR}(?: ?[/–-] ?(?:{_YEAR}|\d\d?)){{,2}}|(?:\d\d?[/.-]){{2}}\d{{2,4}}|\d\d?/{_YEAR})"
    r"(?: ?\(\d\)|[*¹²³])?"
)
_PERIOD = re.compile(r"(?i)(?<!\d)(?:19|20)\d\d(?!\d)|\bended\b|年度|期")
_TOTAL = re.compile(r"(?i)total\b|net cash\b|.*計$")
_MOST_HEADER_ROWS = 8


def grid_drafts(grid: Sequence[Sequence[GridCell]], split_prose: bool = True) -> list[Draft]:
    """A draft for each row, followed by the paragraphs of its long cells.

    Each row lists its cells from left to right; empty ones may be left out. Without
    `split_prose`, long cells stay in their rows.
    """
    rows = [_with_marker(filled_cells(row)) for row in grid]
    marked = any(cell.header for row in rows for cell in row)
    if all(len(row) < 2 for row in rows) and not (
        marked and len({c.left for r in rows for c in r}) > 1
    ):
        return [draft for row in rows for cell in row for draft in cell.drafts]
    headers = _header_rows(rows)
    columns = Columns([cell for row in rows for cell in row])
    columns.merge(rows)
    _repeat_tall_values(rows, headers)
    for row in rows:
        columns.place(row)
    return _Table(rows, headers, len(columns)).drafts(split_prose)


def _repeat_tall_values(rows: list[_Cells], headers: Sequence[bool]) -> None:
    """A figure that spans several rows holds for each of them."""
    for (row, below), header in zip(pairwise(rows), headers, strict=False):
        tall = [cell for cell in row[1:] if cell.rows > 1 and is_figure(cell.text)]
        if tall and below[1:] and not header:
            below += [replace(c, rows=c.rows - 1) for c in tall if c.left > below[0].left]
            below.sort(key=lambda cell: cell.left)


def _with_marker(cells: _Cells) -> _Cells:
    """One cell in place of a bullet or a number and the text beside it."""
    if len(cells) != 2 or not is_marker(cells[0].text):
        return cells
    marker, (first, *rest) = cells[0].text, cells[1].drafts
    if first.row or _FIGURE.fullmatch(first.text) or _NIL.fullmatch(first.text):
        return cells
    bullet = "•" if marker == "o" else marker
    drafts = [replace(first, text=f"{bullet} {first.text}"), *rest]
    return [replace(cells[1], drafts=drafts, left=cells[0].left, text=f"{bullet} {cells[1].text}")]


def _is_prose(cell: GridCell) -> bool:
    return any(
        draft.row
        or draft.level
        or draft.text.endswith("。")
        or (
            len(draft.text) > 20
            and ENDED.search(draft.text[-8:])
            and width(draft.text) > _PROSE_WIDTH
        )
        for draft in cell.drafts
    )


def is_figure(text: str) -> bool:
    return bool(
        _NIL.fullmatch(text) or (_FIGURE.fullmatch(text) and not _YEAR_OR_DATE.fullmatch(text))
    )


def _header_rows(rows: Sequence[_Cells]) -> list[bool]:
    """Which rows head columns: by their markup, or as words and periods above the figures."""
    label_edge = min(cell.right for row in rows for cell in row[:1])
    with_figures = [any(is_figure(cell.text) for cell in row[1:]) for row in rows]
    any_figures = any(with_figures)
    headers: list[bool] = []
    at_top, seen = True, 0
    for row, has_figures in zip(rows, with_figures, strict=True):
        values = [cell for cell in row if cell.left >= label_edge]
        if not values:
            headers.append(False)
            continue
        unlabelled = len(values) == len(row) or (
            row[0].text[0] in "(（" and UNIT.search(row[0].text)
        )
        periods = all(_PERIOD.search(cell.text) for cell in values)
        bold = all(cell.drafts[0].style.bold for cell in values)
        if all(cell.header for cell in row) and (at_top or not has_figures):
            header = True
        elif has_figures or is_figure(values[0].text) or any(map(_is_prose, row)):
            header = False
        elif at_top and seen < _MOST_HEADER_ROWS:
            first = (
                not seen and (len(row) > 2 or periods) and any(map(len, rows[len(headers) + 1 :]))
            )
            worded = any_figures and not any(c.isdigit() for cell in values for c in cell.text)
            widest = worded and len(row) > max([2, *map(len, rows[: len(headers)])])
            header = bool(unlabelled or bold or first or widest or (periods and len(values) > 1))
        else:
            header = any_figures and bool(
                bold or (unlabelled and (periods or UNIT.search(row[-1].text)))
            )
        at_top, seen = at_top and header, seen + 1
        headers.append(header)
    return headers


@dataclass
class _Group:
    label: str
    indent: float
    indents_members: bool = False


class _Table:
    """Goes down the rows, with the headings, groups and spanning labels that are in force."""

    def __init__(self, rows: Sequence[_Cells], headers: Sequence[bool], columns: int) -> None:
        self._rows, self._headers, self._columns = rows, headers, columns
        self._headings: list[_Cells] = []
        self._earlier: list[_Cells] = []
        self._above: dict[tuple[int, int], tuple[str, ...]] = {}
        self._groups: list[_Group] = []
        self._spanning: list[tuple[int, GridCell]] = []
        self._role = "header"
        data = [row for row, header in zip(rows, headers, strict=True) if row and not header]
        starts = [cell.first for row in data for cell in row if is_figure(cell.text)]
        worded = [cell.first for row in data for cell in row if not is_figure(cell.text)]
        first_figures = min(starts, default=1)
        # Japanese statements give a column to the unit, and others one to a second label.
        self._label_columns = first_figures if first_figures <= 3 else 1
        if (first_figures == 0 and 2 * worded.count(0) > len(data)) or any(
            _PERIOD.search(c.text) for row in data for c in row if 0 < c.first < first_figures
        ):
            self._label_columns = 1

    def drafts(self, split_prose: bool) -> list[Draft]:
        drafts: list[Draft] = []
        for number, cells in enumerate(self._rows):
            # The label of a row of figures stays in its row, however long it is.
            label = cells[0] if any(is_figure(cell.text) for cell in cells[1:]) else None
            long = [
                c
                for c in cells
                if split_prose and _is_prose(c) and (c is not label or c.drafts[0].row)
            ]
            short = [cell for cell in cells if cell not in long]
            if short and long and self._headings and len(cells) < self._columns:
                short = [replace(c, text=_SEE_BELOW, drafts=[]) if c in long else c for c in cells]
            name = ""
            if short:
                row = self._row(number, short)
                drafts.append(self._draft(short, row))
                drafts[-1].slot, name = Slot(0, number), row.label
            for cell in long:
                span = cell.last - cell.first + 1
                slot = Slot(0, number, cell.first, span, name, self._heading(cell))
                for draft in cell.drafts:
                    if draft.table is None:  # A table inside the cell stays one.
                        draft.table, draft.slot = self, slot
                drafts += cell.drafts
        return drafts

    def _row(self, number: int, cells: _Cells) -> Row:
        """The row, as yet without its cells."""
        before = self._role
        labels = [cell for cell in cells if cell.first < self._label_columns]
        if self._headers[number]:
            self._role = "header"
            self._add_headings(cells, restarts=before == "data")
            return Row((), "header", label_columns=self._label_columns)
        self._spanning = [(until, cell) for until, cell in self._spanning if until > number]
        outer = [cell.text for _, cell in self._spanning if cell.first < cells[0].first]
        self._spanning += [(number + cell.rows, cell) for cell in labels if cell.rows > 1]
        label = " ".join(cell.text for cell in labels).rstrip(":：")
        indent = cells[0].left + cells[0].indent
        alone = len(labels) == len(cells) == 1
        self._role = "group" if alone else "data"
        nested = before == "group" and bool(self._rows[number - 1])
        self._close_groups(indent, opens=alone, nested=nested, labelled=bool(labels))
        group = (*(group.label for group in self._groups), *outer)
        if alone and not (label[:1] in "(（" and UNIT.search(label)):
            self._groups.append(_Group(label, indent))
        elif self._groups and _TOTAL.match(label):
            self._groups.pop()
        return Row((), "group" if alone else "data", label, group, self._label_columns)

    def _close_groups(self, indent: float, opens: bool, nested: bool, labelled: bool) -> None:
        if nested and self._groups:
            self._groups[-1].indents_members = indent > self._groups[-1].indent + 0.9
            # Where groups indent their rows, a label that indents none is a row with no values.
            by_indent = any(group.indents_members for group in self._groups)
            if by_indent and not self._groups[-1].indents_members:
                self._groups.pop()
            elif not opens or indent > self._groups[-1].indent - 0.9:
                return
        while labelled and self._groups and indent < self._groups[-1].indent + 0.9:
            if not opens and not self._groups[-1].indents_members:
                break
            closed = self._groups.pop()
            if abs(indent - closed.indent) < 0.9 and not closed.indents_members:
                break
        del self._groups[:-4]

    def _add_headings(self, cells: _Cells, restarts: bool) -> None:
        """Headings further down a table take the place of those that cover the same columns."""

        def covered(row: _Cells) -> list[tuple[int, int]]:
            return [(cell.first, cell.last) for cell in row if cell.first >= self._label_columns]

        if restarts:
            self._groups, self._earlier = [], self._headings
        same = next((row for row in self._earlier if covered(row) == covered(cells)), None)
        self._earlier = [row for row in self._earlier if row is not same]
        self._headings = [cells if row is same else row for row in self._headings]
        if same is None:
            self._headings = [*self._headings, cells][-_MOST_HEADER_ROWS:]
        self._above = {}

    def _heading(self, cell: GridCell) -> tuple[str, ...]:
        key = cell.first, cell.last
        if key not in self._above:
            above = (
                next((h.text for h in row if h.first <= cell.last and cell.first <= h.last), "")
                for row in self._headings
            )
            self._above[key] = tuple(filter(None, above))
        return self._above[key]

    def _draft(self, cells: _Cells, row: Row) -> Draft:
        """The row's text has a bar between cells, and a bar for each empty cell before a value."""
        text, free, placed = "", 0, list[Cell]()
        for cell in cells:
            empty = 0 if row.role != "data" else cell.first - free
            if not placed and self._spanning:
                empty -= sum(above.first < cell.first for _, above in self._spanning)
            text += (" | " if placed else "") + "| " * empty
            heading = self._heading(cell) if row.role == "data" else ()
            span = cell.last - cell.first + 1
            placed.append(Cell(cell.text, cell.first, span, len(text), heading, fact=cell.fact))
            text, free = text + cell.text, cell.last + 1
        paragraphs = [draft for cell in cells for draft in cell.drafts]
        draft = Draft(text, paragraphs[0].style, paragraphs[0].page, table=self)
        draft.row = replace(row, cells=tuple(placed))
        draft.links = [link for paragraph in paragraphs for link in paragraph.links]
        draft.broken_words = {word for paragraph in paragraphs for word in paragraph.broken_words}
        return draft
