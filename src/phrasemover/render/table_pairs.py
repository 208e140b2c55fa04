"""The tables of two documents, paired row by row and cell by cell, to be drawn as one."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from phrasemover.diffing.order import in_sequence
from phrasemover.readers import Block, Document
from phrasemover.readers.rows import Slot
from phrasemover.results.diff import Diff, Passage


class Part(NamedTuple):
    """A paragraph, or the text of a cell: its block, and its offsets in the document."""

    block: int
    start: int
    end: int


@dataclass(frozen=True)
class GridRow:
    blocks: tuple[int, ...]
    role: str
    cells: dict[range, list[Part]]
    """By the columns that they cover. Empty cells are absent."""


class RowPair(NamedTuple):
    """A row that is in only one document has None for the other."""

    old: GridRow | None
    new: GridRow | None

    @property
    def rows(self) -> list[GridRow]:
        return [row for row in self if row]

    def cells(self, columns: int) -> Iterator[tuple[range, list[Part], list[Part]]]:
        """The columns, old text and new text of each cell from left to right, empty ones too."""
        old, new = (row.cells if row else {} for row in self)
        filled = {span.start: span for span in (*old, *new)}
        column = 0
        while column < columns:
            span = filled.get(column, range(column, column + 1))
            yield span, old.get(span, []), new.get(span, [])
            column = span.stop


@dataclass(frozen=True, eq=False)
class TablePair:
    rows: list[RowPair]

    @property
    def columns(self) -> int:
        return _width(row for pair in self.rows for row in pair.rows)

    def blocks(self, side: int) -> list[int]:
        """The blocks of the old (0) or the new (1) table."""
        return [block for pair in self.rows if (row := pair[side]) for block in row.blocks]

    def alone(self, side: int) -> "TablePair":
        """The old (0) or the new (1) table, without its partner."""
        rows = (row for pair in self.rows if (row := pair[side]))
        return TablePair([RowPair(None, row) if side else RowPair(row, None) for row in rows])


def covered_blocks(document: Document, place: Passage) -> range:
    """The positions of the blocks that a passage lies in."""
    return range(place.paragraph, bisect_left(document.blocks, place.end, key=attrgetter("start")))


def compared_blocks(diff: Diff, side: int) -> dict[int, int]:
    """The compared blocks of the old (0) or new (1) document, each with its first change."""
    found: dict[int, int] = {}
    for number, change in enumerate(diff.in_order):
        if place := (change.old_place, change.new_place)[side]:
            for position in covered_blocks(diff.documents[side], place):
                found.setdefault(position, number)
    return dict(sorted(found.items()))


def table_pairs(
    diff: Diff, blocks: tuple[Iterable[int], Iterable[int]], with_prose: bool = False
) -> list[TablePair]:
    """Every table among these blocks of both documents, each in one pair.

    Two tables are paired if they have as many columns, and the diff matched their rows most often.
    `with_prose` puts back the cells of whole sentences, which a document has as paragraphs.
    """
    tables = [_grids(*side, with_prose) for side in zip(diff.documents, blocks, strict=True)]
    old_rows, new_rows = map(_row_places, tables)
    matched: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for change in diff.in_order:
        old = change.old_place and old_rows.get(change.old_place.paragraph)
        new = change.new_place and new_rows.get(change.new_place.paragraph)
        if old and new:
            matched[old[0], new[0]].setdefault(old[1], new[1])
    olds, news, pairs = dict(enumerate(tables[0])), dict(enumerate(tables[1])), []
    for first, second in sorted(matched, key=lambda pair: -len(matched[pair])):
        if first in olds and second in news and _width(olds[first]) == _width(news[second]):
            rows = _row_pairs(olds.pop(first), news.pop(second), matched[first, second])
            pairs.append(TablePair(list(rows)))
    pairs += [TablePair([RowPair(row, None) for row in table]) for table in olds.values()]
    return pairs + [TablePair([RowPair(None, row) for row in table]) for table in news.values()]


def _row_places(tables: list[list[GridRow]]) -> dict[int, tuple[int, int]]:
    """For each block, the number of its table and that of its row."""
    rows = ((t, r, row) for t, table in enumerate(tables) for r, row in enumerate(table))
    return {block: (t, r) for t, r, row in rows for block in row.blocks}


def _grids(document: Document, positions: Iterable[int], with_prose: bool) -> list[list[GridRow]]:
    blocks = document.blocks
    if not with_prose:
        tables: dict[int | None, list[GridRow]] = defaultdict(list)
        for position in (p for p in positions if blocks[p].row and blocks[p].table is not None):
            tables[blocks[position].table].append(_row(document, [position]))
        return list(tables.values())
    slots = {position: _slot(blocks[position], position) for position in positions}
    # A table with headings in its cells only lays out the page.
    layouts = {slot.grid for p, slot in slots.items() if slot and blocks[p].kind == "heading"}
    slots = {
        p: slot if slot and (blocks[p].row or slot.grid not in layouts) else None
        for p, slot in slots.items()
    }
    runs = (list(run) for _, run in groupby(slots.items(), lambda item: item[1] and item[1].grid))
    return [
        [
            _row(document, [position for position, _ in row])
            for _, row in groupby(run, lambda item: item[1] and item[1].row)
        ]
        for run in runs
        if run[0][1]
    ]


def _slot(block: Block, position: int) -> Slot | None:
    """A row that was not read from a grid, as in plain text, stands in its document's table."""
    if block.row and not block.slot:
        return Slot(-1 - (block.table or 0), position)
    return block.slot


def _row(document: Document, positions: list[int]) -> GridRow:
    """From the block of a row, and the paragraphs of its long cells, which follow it."""
    role, cells, prose = "data", {}, defaultdict(list)
    for position in positions:
        block = document.blocks[position]
        if block.row:
            role = block.row.role
            for cell in block.row.cells:
                part = Part(position, block.start + cell.start, block.start + cell.end)
                cells[range(cell.column, cell.column + cell.span)] = [part]
        elif slot := block.slot:
            span = range(slot.column, slot.column + slot.span)
            prose[span].append(Part(position, block.start, block.end))
    return GridRow(tuple(positions), role, _without_overlaps(cells | prose))


def _without_overlaps(cells: dict[range, list[Part]]) -> dict[range, list[Part]]:
    """A cell that begins inside the one before it is moved to the right."""
    placed, free = {}, 0
    for span, parts in sorted(cells.items(), key=lambda cell: cell[0].start):
        start = max(span.start, free)
        free = max(span.stop, start + 1)
        placed[range(start, free)] = parts
    return placed


def _width(rows: Iterable[GridRow]) -> int:
    return max((span.stop for row in rows for span in row.cells), default=1)


def _row_pairs(
    old: list[GridRow], new: list[GridRow], matched: Mapping[int, int]
) -> Iterator[RowPair]:
    """The matched rows that kept their order. Headings between them pair by their position."""
    anchors = in_sequence([pair for pair in matched.items() if _fit(old[pair[0]], new[pair[1]])])
    for before, after in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        lost, gained = old[before[0] + 1 : after[0]], new[before[1] + 1 : after[1]]
        while lost and gained and lost[0].role == gained[0].role == "header":
            if not _fit(lost[0], gained[0]):
                break
            yield RowPair(lost.pop(0), gained.pop(0))
        yield from (RowPair(row, None) for row in lost)
        yield from (RowPair(None, row) for row in gained)
        if after[0] < len(old):
            yield RowPair(old[after[0]], new[after[1]])


def _fit(old: GridRow, new: GridRow) -> bool:
    """Whether the cells of both rows can be drawn in one row."""
    spans = {*old.cells, *new.cells}
    return sum(map(len, spans)) == len({column for span in spans for column in span})
