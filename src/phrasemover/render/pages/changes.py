"""The changes of one diff as the diff page and the timeline page draw them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from phrasemover.readers.rows import Row
from phrasemover.readers.sentences import unwrap
from phrasemover.render import labels, marking, reasons, summaries
from phrasemover.render.table_pairs import Part, RowPair, TablePair, compared_blocks, table_pairs
from phrasemover.render.translation import translate
from phrasemover.results.diff import Change, Diff, Finding

MODULES = {"labels": labels, "marking": marking, "reasons": reasons, "summaries": summaries}
"""What the macros of diff_parts.html call."""
_CHUNK_ROWS = 40  # the browser lays out a chunk of rows only when it comes into view
_LEADING_ROWS = 4  # of a table, in the ranked list


class DrawnCell(NamedTuple):
    column: int
    span: int
    old: str
    new: str
    size: str
    """How far the figure moved, such as "+9.6%"."""

    @property
    def is_figure(self) -> bool:
        return marking.is_figure(self.new or self.old)


class DrawnRow(NamedTuple):
    role: str
    change: Change
    anchored: bool
    """Whether links to its change lead here. A row that moved is drawn in two places."""
    cells: list[DrawnCell]


@dataclass
class DrawnTable:
    caption: str
    unit: str
    rows: list[DrawnRow]

    @property
    def parts(self) -> list[tuple[str, list[DrawnRow]]]:
        """Paper repeats a thead on every sheet, so headings are one only if no others follow."""
        runs = [list(run) for _, run in groupby(self.rows, lambda row: row.role == "header")]
        if len(runs) == 2 and self.rows[0].role == "header":
            return [("thead", runs[0]), ("tbody", runs[1])]
        return [("tbody", self.rows)]

    @cached_property
    def figure_columns(self) -> set[int]:
        """The columns after the first that mostly hold figures, and are aligned on the right."""
        votes: Counter[int] = Counter()
        for cell in (cell for row in self.rows if row.role == "data" for cell in row.cells[1:]):
            votes[cell.column] += (1 if cell.is_figure else -1) if cell.old or cell.new else 0
        return {column for column, vote in votes.items() if vote >= 0}


class ChangesView:
    """`prefix` keeps the ids of several diffs on one page apart."""

    def __init__(self, diff: Diff, prefix: str = "") -> None:
        self.diff, self._prefix = diff, prefix
        self._numbers = {id(change): number for number, change in enumerate(diff.in_order, 1)}
        self._blocks = compared_blocks(diff, 0), compared_blocks(diff, 1)
        tables = table_pairs(diff, self._blocks)
        self._tables = [{block: t for t in tables for block in t.blocks(side)} for side in (0, 1)]
        self._starts = {c.new_place.start: c for c in diff.in_order if c.new_place}

    def number(self, change: Change) -> str:
        return f"{self._prefix}{self._numbers[id(change)]}"

    def uses(self, change: Change) -> dict[str, Change | None]:
        """Where a changed term is used: each citation, with its first sentence if that is shown."""
        found: dict[str, Change | None] = {}
        for number, use in enumerate(change.uses, 1):
            found.setdefault(labels.citation(use) or f"({number})", self._starts.get(use.start))
        return found

    def location(self, change: Change, section: tuple[str, ...] | None = None) -> str:
        """The headings, the clause and the page, or a stand-in where there are none."""
        lang = self.diff.lang
        return labels.location(change, section, lang) or translate(lang, "in the full text")

    def leading_rows(self, finding: Finding) -> list[DrawnTable]:
        """The weightiest rows of a table's finding, under their headings."""
        return self.tables(sorted(finding.changes, key=lambda c: -c.distance)[:_LEADING_ROWS])

    def changed_tables(self) -> Iterator[tuple[list[Change], list[DrawnTable]]]:
        """The rows that changed in substance, table by table."""
        for _, run in groupby(self.diff.table_changes, lambda c: self._tables_of(c)[-1:]):
            rows = list(run)
            yield rows, self.tables(rows)

    def tables(self, changes: list[Change]) -> list[DrawnTable]:
        """The rows of these changes, with the headings and the labels of groups above them."""
        wanted = set(map(id, changes))
        tables = dict.fromkeys(table for change in changes for table in self._tables_of(change))
        return [self._drawn(table, wanted) for table in tables]

    def full_text(self) -> list[list[tuple[Change | DrawnTable, bool]]]:
        """Sentences and whole tables in reading order, each with whether it opens a paragraph."""
        parts: list[tuple[Change | DrawnTable, bool]] = []
        drawn, paragraph = set(), 0
        for change in self.diff.in_order:
            tables = self._tables_of(change)
            parts += [(self._drawn(table), True) for table in tables if table not in drawn]
            drawn.update(tables)
            previous = paragraph
            paragraph = change.new_place.paragraph if change.new_place else paragraph
            if not self._is_row(change):
                parts.append((change, paragraph != previous))
        return [parts[start : start + _CHUNK_ROWS] for start in range(0, len(parts), _CHUNK_ROWS)]

    def _tables_of(self, change: Change) -> list[TablePair]:
        sides = zip(self._tables, (change.old_place, change.new_place), strict=True)
        found = (tables.get(place.paragraph) for tables, place in sides if place)
        return list(dict.fromkeys(filter(None, found)))

    def _is_row(self, change: Change) -> bool:
        """Whether tables show all of it."""
        places = filter(None, (change.old_place, change.new_place))
        return all(place.block == "table row" and len(place.sentences) == 1 for place in places)

    def _drawn(self, table: TablePair, wanted: set[int] | None = None) -> DrawnTable:
        side = int(bool(table.blocks(1)))
        document, columns = self.diff.documents[side], table.columns
        described = document.tables[document.blocks[table.blocks(side)[0]].table or 0]
        pairs = table.rows if wanted is None else list(self._with_headings(table.rows, wanted))
        rows = [self._drawn_row(pair, columns) for pair in pairs]
        return DrawnTable(described.caption, described.unit, rows)

    def _change_of(self, pair: RowPair) -> Change:
        side = int(pair.new is not None)
        return self.diff.in_order[self._blocks[side][pair.rows[-1].blocks[0]]]

    def _with_headings(self, pairs: Iterable[RowPair], wanted: set[int]) -> Iterator[RowPair]:
        """The wanted rows, after the header rows above them and the labels of their groups."""
        waiting: list[RowPair] = []
        for pair in pairs:
            if id(self._change_of(pair)) in wanted:
                groups = self._block_row(pair).group
                for above in waiting:
                    if above.rows[-1].role == "header" or self._block_row(above).label in groups:
                        yield above
                yield pair
                waiting = []
            elif pair.rows[-1].role != "data":
                label = self._block_row(pair).label
                waiting = [p for p in waiting if not label or self._block_row(p).label != label]
                waiting.append(pair)

    def _block_row(self, pair: RowPair) -> Row:
        row = self.diff.documents[int(pair.new is not None)].blocks[pair.rows[-1].blocks[0]].row
        assert row
        return row

    def _drawn_row(self, pair: RowPair, columns: int) -> DrawnRow:
        change = self._change_of(pair)
        sizes = {(m.old, m.new): reasons.movement_size(m, self.diff.lang) for m in change.movements}
        cells = []
        for span, *parts in pair.cells(columns):
            old, new = map(self._text, (0, 1), parts)
            old = new if change.kind == "same" and pair.old and pair.new else old
            cells.append(DrawnCell(span.start, len(span), old, new, sizes.get((old, new), "")))
        anchored = self._is_row(change) and bool(pair.new or not change.new_place)
        return DrawnRow(pair.rows[-1].role, change, anchored, cells)

    def _text(self, side: int, parts: list[Part]) -> str:
        text = self.diff.documents[side].readable
        return " ".join(unwrap(text[part.start : part.end])[0] for part in parts)
