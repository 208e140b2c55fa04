"""Tables whose cells are drawn with lines around them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phrasemover.readers.labels import find_label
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


class RuledTable(NamedTuple):
    rows: list[list[RuledCell]]


def ruled_tables(
    lines: list[Line], rules: Sequence[Box]
) -> tuple[list[Line], dict[PrintedWord, RuledTable]]:
    """The lines with one stand-in word for each ruled table, and the table that each stands for."""
    tables: dict[PrintedWord, RuledTable] = {}
    for across, down in _frames(rules) if len(rules) < _MOST_RULES else ():
        edges = np.vstack([across, down])
        frame = Box(*edges[:, :2].min(0).tolist(), *edges[:, 2:].max(0).tolist())
        words = [word for line in lines for word in line if word not in tables]
        inside = [word for word in words if frame.holds(_ink(word))]
        if inside and (table := _table(_cells(inside, across, down, frame))):
            first = inside[0]._replace(text="\ufffc", left=frame.left, right=frame.right)
            taken = set(inside)
            lines = find_lines([first, *tables, *(word for word in words if word not in taken)])
            tables[first] = RuledTable(table)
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


def _table(cells: list[RuledCell]) -> list[list[RuledCell]]:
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


def _rows(band: list[RuledCell]) -> list[list[RuledCell]]:
    """The cells between two rules, as several rows where labels and figures are stacked in them."""
    bottom = min(cell.box.bottom for cell in band)
    stacked = ([run for run in _figures(cell) if run.text[0] not in "(（"] for cell in band)
    if len(figures := max(stacked, key=len)) < 2:
        return [band]
    stacks = {cell.box: _entries(cell, figures) for cell in band if cell.box.bottom == bottom}
    labels = [s for s in stacks.values() if not all(FIGURE.fullmatch(e[0].text) for e in s)]
    if max(map(len, labels), default=0) < 2:
        return [band]
    entries = [(entry, box) for box, stack in stacks.items() for entry in stack]
    rows: list[dict[Box, list[Run]]] = []
    lowest = -np.inf
    for entry, box in sorted(entries, key=lambda pair: pair[0][0].baseline):
        if entry[0].baseline > lowest + 0.6 * entry[0].style.size:
            rows.append(defaultdict(list))
        rows[-1][box._replace(bottom=box.top)] += entry
        lowest = max(lowest, entry[-1].baseline)
    rows[0] |= {cell.box: cell.runs for cell in band if cell.box not in stacks}
    return [[RuledCell(box, row[box]) for box in sorted(row)] for row in rows]


def _entries(cell: RuledCell, figures: list[Run]) -> list[list[Run]]:
    """A cell's runs, with those that share a line or are wrapped from one line kept together."""

    def level(first: Run, second: Run) -> bool:
        return abs(first.baseline - second.baseline) < 0.4 * first.style.size

    entries = [[cell.runs[0]]]
    for before, run in pairwise(cell.runs):
        full = before.right > cell.box.right - 2 * run.style.size and not find_label(run.text)
        rows = all(any(level(line, figure) for figure in figures) for line in (before, run))
        if not level(before, run) and (rows or not full or FIGURE.fullmatch(before.text)):
            entries.append([])
        entries[-1].append(run)
    return entries
