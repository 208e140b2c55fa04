"""Tables in plain text, whose cells are parted by bars, by tabs or by lining them up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from phrasemover.readers.columns import GridCell
from phrasemover.readers.drafts import Draft
from phrasemover.readers.grid import grid_drafts, is_figure
from phrasemover.text.characters import width
from phrasemover.text.sentence_ends import ENDED

RULE = re.compile(r"(?=.*[-=_]{3})[-=_|:+ \t]+")
# Two spaces part cells, and so does one between two amounts.
_ALIGNED_CELL = re.compile(r"\S+(?:(?!(?<=[,.]\d\d) \d+[,.]\d|(?<=,\d{3}) \d+,\d) \S+)*")
_LEADER = re.compile(r"\.{3,}")
_LONGEST_ROW = 1000
_HEADER_LINES = 5


def table_rows(lines: Sequence[str], breaks: Sequence[bool]) -> dict[int, Draft]:
    """The rows among lines that have their indents, by the number of the line.

    `breaks` says which lines follow a blank one.
    """
    cells = [_cells(line) for line in lines]
    rows: dict[int, Draft] = {}
    for run in _runs(lines, cells, breaks):
        numbers = [number for number in run if cells[number]]
        lined_up = not any("|" in lines[number] or "\t" in lines[number].strip() for number in run)
        drafts = grid_drafts([cells[number] for number in numbers], lined_up, split_prose=False)
        if len(drafts) == len(numbers) and all(draft.row for draft in drafts):
            rows |= zip(numbers, drafts, strict=True)
    return rows


def _cells(line: str) -> list[GridCell]:
    if len(line) > _LONGEST_ROW or RULE.fullmatch(line):
        return []
    if "|" in line or "\t" in line.strip():
        parts = enumerate(
            line.strip().removeprefix("|").split("|") if "|" in line else line.split("\t")
        )
        return [GridCell([Draft(text.strip())], i, i + 1) for i, text in parts if text.strip()]
    if "  " not in line and "..." not in line:
        return [GridCell([Draft(line.strip())], 0, len(line))]
    line = _LEADER.sub(lambda dots: " " * len(dots[0]), line)
    edges = ((found, width(line[: found.start()])) for found in _ALIGNED_CELL.finditer(line))
    return [GridCell([Draft(found[0])], left, left + width(found[0])) for found, left in edges]


def _runs(
    lines: Sequence[str], cells: Sequence[list[GridCell]], breaks: Sequence[bool]
) -> Iterator[range]:
    """Stretches with two or more lines that are surely rows, and the headings above them."""

    def is_sure(number: int) -> bool:
        line, row = lines[number], cells[number]
        if "|" in line:
            return bool(row) and (len(row) > 1 or line.count("|") > 1)
        return (
            len(row) > 1
            and is_figure(row[-1].drafts[0].text)
            and (
                "\t" in line
                or row[-1].left - row[-2].right > 2
                or (len(row) > 2 and is_figure(row[-2].drafts[0].text))
            )
        )

    def is_prose(number: int) -> bool:
        text = lines[number].strip()
        return bool(ENDED.search(text[-8:])) or (len(cells[number]) == 1 and len(text) > 60)

    groups: list[list[int]] = []
    for number in filter(is_sure, range(len(lines))):
        between = range(groups[-1][-1] + 1, number) if groups else range(99)
        barred = "|" in lines[number] and (breaks[number] or any(cells[i] for i in between[:4]))
        if len(between) > 3 or barred or any(map(is_prose, between)):
            groups.append([])
        groups[-1].append(number)
    done = 0
    for group in groups:
        first = group[0]
        while "|" not in lines[first] and first > max(done, group[0] - _HEADER_LINES):
            above = cells[first - 1]
            label = (
                len(above) == 1
                and above[0].drafts[0].text.endswith(":")
                and len(above[0].drafts[0].text) < 30
            )
            if is_prose(first - 1) or (len(above) == 1 and above[0].left < 20 and not label):
                break
            first -= 1
        if len(group) > 1 or (first < group[0] and len(cells[group[0]]) > 2):
            yield range(first, done := group[-1] + 1)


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
