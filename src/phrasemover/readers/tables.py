"""Rows of cells without positions."""

from collections.abc import Sequence

from phrasemover.readers.columns import GridCell
from phrasemover.readers.drafts import Draft
from phrasemover.readers.grid import grid_drafts

Cell = list[Draft]


def table_drafts(rows: Sequence[Sequence[Cell]]) -> list[Draft]:
    return grid_drafts([[GridCell(cell, i, i + 1) for i, cell in enumerate(row)] for row in rows])
