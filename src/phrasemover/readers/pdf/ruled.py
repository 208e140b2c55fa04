"""Tables whose cells are drawn with lines around them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phrasemover.readers.pdf.characters import Box
from phrasemover.readers.pdf.lines import FIGURE, Line, Run, column_runs, find_lines
from phrasemover.readers.pdf.words import PrintedWord

_TOUCHING = 2.0
"""In points."""
_MOST_RULES = 1500
"""More on one page are a drawing or a pattern."""


class RuledCell(NamedTuple):
    box: Box
    runs: list[Run]


RuledTable = list[list[RuledCell]]


def ruled_tables(
    lines: list[Line], rules: Sequence[Box]
) -> tuple[list[Line], dict[PrintedWord, RuledTable]]:
    """The lines with one stand-in word for each ruled table, and the table that each stands for."""
    tables = {}
    for across, down in _frames(rules) if len(rules) < _MOST_RULES else ():
        edges = np.vstack([across, down])
        frame = Box(*edges[:, :2].min(0).tolist(), *edges[:, 2:].max(0).tolist())
        words = [word for line in lines for word in line if word not in tables]
        inside = [word for word in words if frame.holds(_ink(word))]
        if inside and (table := _table(_cells(inside, across, down, frame))):
            first = inside[0]._replace(text="\ufffc", left=frame.left, right=frame.right)
            taken = set(inside)
            lines = find_lines([first, *tables, *(word for word in words if word not in taken)])
            tables[first] = table
    return lines, tables


def _ink(word: PrintedWord) -> Box:
    return Box(word.left, word.baseline - 0.7 * word.style.size, word.right, word.baseline)


def _frames(rules: Sequence[Box]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The horizontal and the vertical rules of each group that touch one another."""
    across = np.array([rule for rule in rules if rule.width > rule.height]).reshape(-1, 1, 4)
    down = np.array([rule for rule in rules if rule.height > 5 > rule.width]).reshape(1, -1, 4)
    gaps = np.maximum(across[..., :2] - down[..., 2:], down[..., :2] - across[..., 2:])
    touch = (gaps < _TOUCHING).all(2)
    while touch.any():
        rows = np.arange(len(touch)) == touch.any(1).argmax()
        while ((grown := touch[:, touch[rows].any(0)].any(1)) != rows).any():
            rows = grown
        if rows.sum() > 1:
            yield across[rows, 0], down[0, touch[rows].any(0)]
        touch[rows] = False


def _cells(
    words: list[PrintedWord], across: np.ndarray, down: np.ndarray, frame: Box
) -> list[RuledCell]:
    """The words gathered by the nearest rule on each of their four sides."""
    inks = np.array([_ink(word) for word in words])
    centres = (inks[:, :2] + inks[:, 2:]) / 2
    sides = []
    for axis, walls in enumerate((down, across)):
        place, along = centres[:, [axis]], centres[:, [1 - axis]]
        met = (walls[:, 1 - axis] - 1 < along) & (along < walls[:, 3 - axis] + 1)
        lines = _snapped([*(walls[:, axis] + walls[:, axis + 2]) / 2, *frame[axis::2]])
        sides.append(np.where(met & (lines[:-2] < place), lines[:-2], lines[-2]).max(1))
        sides.append(np.where(met & (lines[:-2] >= place), lines[:-2], lines[-1]).min(1))
    cells = defaultdict(list)
    for word, (left, right, top, bottom) in zip(words, np.transpose(sides).tolist(), strict=True):
        cells[Box(left, top, right, bottom)].append(word)
    return [RuledCell(box, column_runs(find_lines(inside))) for box, inside in cells.items()]


def _snapped(places: list[float]) -> np.ndarray:
    """The places, with those of a thick or double line made one."""
    ordered = np.sort(places)
    firsts = ordered[np.diff(ordered, prepend=-np.inf) > 2 * _TOUCHING]
    return firsts[firsts.searchsorted(places, "right") - 1]


def _table(cells: list[RuledCell]) -> RuledTable:
    """The cells in rows; none if the rules are only a frame, or do not part the figures."""
    bands = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: (cell.box.top, cell.box.left)):
        bands[cell.box.top].append(cell)
    rows = [row for band in bands.values() for row in _rows(band)]
    crowded = sum(
        len(lines := [round(run.baseline) for run in _figures(cell)]) > len(set(lines))
        for row in rows
        for cell in row
    )
    return rows if sum(len(row) > 1 for row in rows) > 1 and 3 * crowded < len(rows) else []


def _figures(cell: RuledCell) -> list[Run]:
    return [
        run for run in cell.runs if FIGURE.fullmatch(run.text) and any(map(str.isdigit, run.text))
    ]


def _rows(band: list[RuledCell]) -> RuledTable:
    """The cells between two rules, as a row for each line if labels and figures are stacked."""

    def level(first: Run, second: Run) -> bool:
        return abs(first.baseline - second.baseline) < 0.4 * first.style.size

    stack = max(map(_figures, band), key=len)
    worded = [cell for cell in band if len(_figures(cell)) < len(cell.runs)]
    if (
        len(stack) < 2
        or level(stack[0], stack[-1])
        or not any(
            all(any(level(figure, run) for run in cell.runs) for figure in stack) for cell in worded
        )
    ):
        return [band]
    rows: list[dict[Box, list[Run]]] = []
    placed = sorted(
        ((run, cell.box) for cell in band for run in cell.runs), key=lambda pair: pair[0].baseline
    )
    for position, (run, box) in enumerate(placed):
        before, before_box = placed[position - 1]
        wrapped = (
            len(rows[-1]) == 1 and before.right > before_box.right - 2 * run.style.size
            if rows
            else False
        )
        if not rows or not (level(run, before) or (wrapped and not FIGURE.fullmatch(before.text))):
            rows.append(defaultdict(list))
        rows[-1][box].append(run)
    return [
        [RuledCell(box._replace(top=box.bottom), row[box]) for box in sorted(row)] for row in rows
    ]
