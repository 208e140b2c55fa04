"""A matrix as the cells of a picture."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MOST_CELLS = 100  # along one side
_MOST_LABEL = 16
_CELL = 18
_FAINTEST = 0.02


class HeatMap(NamedTuple):
    cells: list[tuple[int, int, float, float]]
    """Row, column, value, and shade from 0 to 1."""
    rows: list[str]
    columns: list[str]
    left: int
    top: int
    """The room for labels, in pixels."""
    cell: int
    step: int
    """How many units a row or column stands for."""


def heat_map(matrix: NDArray[np.float64], rows: list[str], columns: list[str]) -> HeatMap:
    """A large matrix is summed in blocks, each labelled with its first unit."""
    step = math.ceil(max(matrix.shape) / _MOST_CELLS)
    for axis in (0, 1):
        matrix = np.add.reduceat(matrix, np.arange(0, matrix.shape[axis], step), axis)
    shades = np.sqrt(matrix / (matrix.max() or 1.0))
    cells = [
        (row, column, float(matrix[row, column]), float(shades[row, column]))
        for row, column in np.argwhere(shades > _FAINTEST).tolist()
    ]
    rows, columns = ([_short(name) for name in names[::step]] for names in (rows, columns))
    return HeatMap(cells, rows, columns, _room(rows), _room(columns), _CELL, step)


def _short(name: str) -> str:
    return name if len(name) <= _MOST_LABEL else name[: _MOST_LABEL - 1] + "…"


def _room(labels: list[str]) -> int:
    return 14 + max(sum(7 if ord(c) < 0x2E80 else 12 for c in label) for label in labels)
