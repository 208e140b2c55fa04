"""The columns of a table in a PDF or in plain text, where only the places of cells show them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from phrasemover.readers.columns import Columns, GridCell, filled_cells
from phrasemover.readers.drafts import Draft
from phrasemover.readers.grid import grid_drafts

_Cells = list[GridCell]

AMOUNT = re.compile(r"(?:※\d[,、]? ?)*(?!(?:19|20)\d\d\b)[\W\d]+(?:[百千]?万?[円株]| years?)?")
_MOST_SPANNED = 30


@dataclass
class Grid:
    rows: list[list[GridCell]]
    printed: bool
    """Whether the cells' edges are those of their text, and not rules."""


def joined_over_pages(pieces: Iterable[Draft | Grid]) -> Iterator[Draft]:
    """The drafts of the pieces. A table that goes on after a page break keeps its headings."""
    table: Grid | None = None
    furniture: list[Draft] = []
    for piece in [*pieces, None]:
        if table and isinstance(piece, Draft) and piece.furniture:
            furniture.append(piece)
        elif table and isinstance(piece, Grid) and _continues(table, piece):
            table.rows += piece.rows
        else:
            if table:
                yield from grid_drafts(in_columns(table.rows) if table.printed else table.rows)
            yield from furniture
            table, furniture = piece if isinstance(piece, Grid) else None, []
            if isinstance(piece, Draft):
                yield piece


def _continues(table: Grid, rest: Grid) -> bool:
    """Whether the rest is on the next page, has no headings, and has the table's columns."""
    first = next((row for row in rest.rows if len(row) > 1), rest.rows[0])
    turned = table.rows[-1][0].drafts[0].page != first[0].drafts[0].page
    if not turned or table.printed != rest.printed:
        return False
    above = [cell for row in table.rows[-8:] for cell in row[1:]]
    lined_up = all(
        any(cell.left < other.right and other.left < cell.right for other in above)
        for cell in first[1:]
        if len(cell.drafts[0].text) > 1
    )
    if any(AMOUNT.fullmatch(cell.drafts[0].text) for cell in first[1:]):
        return lined_up
    last, opening = table.rows[-1], (cell.drafts[0].text for cell in table.rows[0])
    alike = len(first) == len(last) and abs(first[0].left - last[0].left) < 1
    alike = alike and first[-1].drafts[0].style == last[-1].drafts[0].style
    return lined_up and alike and first[0].drafts[0].text not in opening


def in_columns(printed: Sequence[_Cells]) -> list[_Cells]:
    """The rows with column numbers for the edges of their cells, in place of points.

    A cell that is marked as a header has the edges of the rule under it.
    """
    rows = [cells for row in printed if (cells := _with_signs(row))]
    has_amounts = [any(AMOUNT.fullmatch(cell.text) for cell in row[1:]) for row in rows]
    body = [row for row, amounts in zip(rows, has_amounts, strict=True) if amounts] or rows
    if not body:
        return []
    columns = Columns([cell for row in body for cell in row])
    columns.merge(body)
    columns.widen(body)
    label_edge = min(row[0].left for row in rows)
    others = [row for row, amounts in zip(rows, has_amounts, strict=True) if not amounts]
    for row in reversed(others):
        _add_empty_columns(columns, row, label_edge)
    below: _Cells = []
    middle = (label_edge + max(row[-1].right for row in rows)) / 2
    for row, amounts in zip(rows[::-1], has_amounts[::-1], strict=True):
        first, size = row[0], row[0].drafts[0].style.size
        centred = abs((first.left + first.right) / 2 - middle) < size and len(columns) > 2
        if len(row) == 1 and not first.header and (centred or first.left < columns.rights[0]):
            first.first = first.last = 0
        elif amounts or body is rows or not _place_headings(columns, row, below):
            columns.place(row)
        else:
            columns.widen([[cell for cell in row if cell.first == cell.last]])
        below = row
    return [[_numbered(cell, label_edge) for cell in row] for row in rows]


def _numbered(cell: GridCell, label_edge: float) -> GridCell:
    indent = cell.left - label_edge
    indent = indent if indent < 8 * cell.drafts[0].style.size else 0  # else it is centred
    drafts = cell.drafts if len(cell.drafts) > 1 else [replace(cell.drafts[0], text=cell.text)]
    return GridCell(drafts, cell.first, cell.last + 1, indent=indent)


def _with_signs(row: _Cells) -> _Cells:
    """Each figure with the signs that are set apart from it, and with the room that they take."""
    cells = filled_cells(row)
    starts = {cell.right: before for before, cell in pairwise(row)}
    for cell in cells:
        before = starts.get(cell.right)
        if before and all(other.right != before.right for other in cells):
            is_prefix = cell.text.startswith(before.drafts[0].text)
            cell.left = before.left if is_prefix else cell.left
    return cells


def _nearest(columns: Columns, row: _Cells) -> list[list[int]]:
    """For each cell, the columns that are nearer to it than to any other, without the labels'."""
    nearest: list[list[int]] = [[] for _ in row]
    for column in range(0 if row[0].left < columns.rights[0] else 1, len(columns)):
        left, right = columns.lefts[column], columns.rights[column]
        gaps = [max(cell.left - right, left - cell.right) for cell in row]
        nearest[gaps.index(min(gaps))].append(column)
    return nearest


def _add_empty_columns(columns: Columns, row: _Cells, label_edge: float) -> None:
    """Make a column for each cell that has no figures under it or near it."""
    for cell, near in zip(row, _nearest(columns, row), strict=True):
        first, last = columns.under(cell)
        if first > last and (not near or cell.header or (first == 0 and cell.left == label_edge)):
            columns.lefts.insert(first, cell.left)
            columns.rights.insert(first, cell.right)


def _place_headings(columns: Columns, row: _Cells, below: _Cells) -> bool:
    """Give each heading the columns that it spans, and say whether each has any."""
    nearest = _nearest(columns, row)
    if not all(nearest):
        return False
    for cell, near in zip(row, nearest, strict=True):
        first, last = columns.under(cell)
        if near[0] == 0 and first == 0:
            cell.first = cell.last = 0
        elif cell.header and first <= last:
            cell.first, cell.last = max(first, near[0]), min(last, near[-1])
        else:
            cell.first, cell.last = _centred_over(columns, cell, near[:_MOST_SPANNED])
    # Over subheadings that repeat, as in 2022 2023 2022 2023, each heading has one round of them.
    headings, under = ([cell for cell in cells if cell.first] for cells in (row, below))
    step = len(under) // len(headings) if headings else 0
    texts = [cell.text for cell in under]
    if step > 1 and len(headings) > 1 and texts == texts[:step] * len(headings):
        for number, cell in enumerate(headings):
            cell.first, cell.last = under[number * step].first, under[(number + 1) * step - 1].last
    return True


def _centred_over(columns: Columns, cell: GridCell, near: list[int]) -> tuple[int, int]:
    """The widest run of these columns that a heading stands over the middle of."""
    middle = (cell.left + cell.right) / 2
    misses = {
        (first, last): abs((columns.lefts[first] + columns.rights[last]) / 2 - middle)
        for first in near
        for last in near
        if first <= last
    }
    # Figures keep to the right of their columns, so a wider run may miss by a little more.
    slack = min(misses.values()) + (columns.rights[near[0]] - columns.lefts[near[0]]) / 3
    return max((run for run in misses if misses[run] <= slack), key=lambda run: run[1] - run[0])
