"""Tables in plain text, whose cells are parted by bars, by tabs or by lining them up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, count, groupby, pairwise

from phrasemover.readers.columns import GridCell, filled_cells
from phrasemover.readers.drafts import Draft
from phrasemover.readers.grid import grid_drafts, is_figure
from phrasemover.readers.labels import is_marker
from phrasemover.readers.printed_tables import in_columns
from phrasemover.text.characters import width
from phrasemover.text.sentence_ends import ENDED

RULE = re.compile(r"(?=.*[-=_]{3})[-=_|:+ \t]+")
# Two spaces part cells, and so does one between two amounts.
_ALIGNED_CELL = re.compile(r"\S+(?:(?!(?<=[,.]\d\d) \d+[,.]\d|(?<=,\d{3}) \d+,\d) \S+)*")
_LEADER = re.compile(r"\.{3,}")
_LONGEST_ROW = 1000
_HEADER_LINES = 5
_LONGEST_CELL = 30
"""Of one that holds words, unless bars part the cells."""
_POINTS = 6
"""The width of a character, in 12-point type."""


def table_rows(lines: Sequence[str], breaks: Sequence[bool]) -> dict[int, Draft]:
    """The rows among lines that have their indents, by the number of the line.

    `breaks` says which lines follow a blank one.
    """
    cells = [_cells(line) for line in lines]
    rows: dict[int, Draft] = {}
    runs = list(_runs(lines, cells, breaks))
    taken = {number for run in runs for number in run}
    others = [[] if number in taken else row for number, row in enumerate(cells)]
    for run in [*runs, *_worded_runs(lines, others)]:
        numbers = [number for number in run if cells[number]]
        lined_up = not any("|" in lines[number] or "\t" in lines[number].strip() for number in run)
        grid = [cells[number] for number in numbers]
        grid = in_columns(grid) if lined_up else _squared(grid, [lines[n] for n in numbers])
        drafts = grid_drafts(grid, split_prose=False)
        if len(drafts) == len(numbers) and all(draft.row for draft in drafts):
            rows |= zip(numbers, drafts, strict=True)
    return rows


def _squared(grid: list[list[GridCell]], lines: Sequence[str]) -> list[list[GridCell]]:
    """Set the headings over the figures, if the table was saved without its empty cells.

    Its headings then have too few bars, and the first of them would stand over the labels.
    """
    rows = [filled_cells(row) for row in grid]
    top = next((n for n, row in enumerate(rows) if any(is_figure(c.text) for c in row[1:])), 0)
    top = max((n + 1 for n in range(top) if len(rows[n]) > 1), default=0)
    has_gaps = any(cell.left != n for row in grid for n, cell in enumerate(row))
    bars = [line.count("|") + line.count("\t") for line in lines]
    if not top or has_gaps or bars[top - 1] >= max(bars[top:]):
        return grid
    values = max(map(len, rows[top:])) - 1
    squared = []
    for number, row in enumerate(rows):
        has_label = number >= top or len(row) > values or (len(row) > 1 and values % len(row) > 0)
        span = 1 if number >= top else values / max(len(row) - has_label, 1)
        edges = [0] * has_label + [1 + span * n for n in range(len(row) + 1)]
        placed = zip(row, pairwise(edges), strict=False)
        squared.append([GridCell([Draft(cell.text)], *ends) for cell, ends in placed])
    return squared


def with_tables(drafts: list[Draft], lines: Sequence[str]) -> list[Draft]:
    """The drafts, with a row in place of each whose line, as it was typed, is one of a table."""
    rows = table_rows(lines, [False] * len(lines))
    for number, row in rows.items():
        row.page, row.links = drafts[number].page, drafts[number].links
    return [rows.get(number, draft) for number, draft in enumerate(drafts)]


def _cells(line: str) -> list[GridCell]:
    if len(line) > _LONGEST_ROW or RULE.fullmatch(line):
        return []
    if "|" in line or "\t" in line.strip():
        parts = enumerate(
            line.strip().removeprefix("|").split("|") if "|" in line else line.split("\t")
        )
        return [GridCell([Draft(text.strip())], i, i + 1) for i, text in parts if text.strip()]
    if "  " not in line and "..." not in line:
        return [GridCell([Draft(line.strip())], 0, _POINTS * len(line))]
    line = _LEADER.sub(lambda dots: " " * len(dots[0]), line)
    edges = ((found, width(line[: found.start()])) for found in _ALIGNED_CELL.finditer(line))
    return [
        GridCell([Draft(found[0])], _POINTS * left, _POINTS * (left + width(found[0])))
        for found, left in edges
    ]


def _last(row: list[GridCell]) -> str:
    return row[-1].drafts[0].text if row else ""


def _gaps(line: str, row: list[GridCell]) -> list[bool]:
    """For each pair of cells: whether more parts them than could part two words."""
    return ["\t" in line or b.left - a.right > 2 * _POINTS for a, b in pairwise(row)]


def _is_prose(line: str, row: list[GridCell]) -> bool:
    return bool(ENDED.search(line.strip()[-8:])) or (len(row) == 1 and len(line.strip()) > 60)


def _is_sure(line: str, row: list[GridCell]) -> bool:
    if "|" in line:
        return bool(row) and (len(row) > 1 or line.count("|") > 1)
    if len(row) < 2 or not is_figure(_last(row)):
        return False
    return _gaps(line, row)[-1] or (len(row) > 2 and is_figure(_last(row[:-1])))


def _has_short_cells(line: str, row: list[GridCell]) -> bool:
    texts = [cell.drafts[0].text for cell in row]
    if len(texts) < 2 or max(map(width, texts)) > _LONGEST_CELL or is_marker(texts[0]):
        return False
    return all(_gaps(line, row)) and not _is_prose(line, row)


def _runs(
    lines: Sequence[str], cells: Sequence[list[GridCell]], breaks: Sequence[bool]
) -> Iterator[range]:
    """Stretches with two or more lines that are surely rows, and the headings above them."""
    groups: list[list[int]] = []
    for number in compress(count(), map(_is_sure, lines, cells)):
        between = range(groups[-1][-1] + 1, number) if groups else range(99)
        barred = "|" in lines[number] and (breaks[number] or any(cells[i] for i in between[:4]))
        if len(between) > 3 or barred or any(_is_prose(lines[i], cells[i]) for i in between):
            groups.append([])
        groups[-1].append(number)
    done = 0
    for group, following in pairwise([*groups, [len(lines)]]):
        first, headed = group[0], False
        while "|" not in lines[first] and first > max(done, group[0] - _HEADER_LINES):
            above = cells[first - 1]
            label = not headed and _last(above).endswith(":") and len(_last(above)) < _LONGEST_CELL
            at_margin = len(above) == 1 and above[0].left < 20 * _POINTS
            if _is_prose(lines[first - 1], above) or (at_margin and not label):
                break
            first, headed = first - 1, headed or len(above) > 1
        if len(group) > 1 or (first < group[0] and len(cells[group[0]]) > 2):
            done = group[-1] + 1
            for number in range(done, following[0]):  # The last rows may hold only words.
                if breaks[number] or not _has_short_cells(lines[number], cells[number]):
                    break
                done += 1
            yield range(first, done)


def _worded_runs(lines: Sequence[str], cells: Sequence[list[GridCell]]) -> Iterator[range]:
    """Lines of short cells that follow one another, under a line of three or more headings."""
    worded = list(map(_has_short_cells, lines, cells))
    for are_rows, group in groupby(range(len(lines)), worded.__getitem__):
        first, *rest = group
        if are_rows and rest and len(cells[first]) > 2:
            yield range(first, rest[-1] + 1)


def as_typed(draft: Draft, line: str) -> Draft:
    """The row with its line as its text, and with each cell at its place in that line."""
    assert draft.row
    cells, done = [], 0
    for cell in draft.row.cells:
        start = end = max(done, line.find(cell.text[0], done))
        for character in cell.text.replace(" ", ""):
            end = line.find(character, end) + 1 or end
        cells.append(replace(cell, text=line[start:end], start=start))
        done = end
    return replace(draft, text=line, row=replace(draft.row, cells=tuple(cells)))
