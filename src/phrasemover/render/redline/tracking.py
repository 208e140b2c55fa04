"""Two documents merged into one sequence of kept, deleted and inserted paragraphs and tables.

Leaving out what is inserted gives the old text, and leaving out what is deleted gives the new.
Each document is laid out as one string, in which a line feed ends a paragraph and one character
stands for a table. The sentences that the diff matched are compared word by word, and whatever
lies between them is deleted and inserted whole.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from phrasemover.diffing.order import in_sequence
from phrasemover.readers import Block, Document
from phrasemover.readers.sentences import unwrap
from phrasemover.render.marking import word_edits
from phrasemover.render.table_pairs import (
    Part,
    TablePair,
    compared_blocks,
    covered_blocks,
    table_pairs,
)
from phrasemover.results.diff import Change, Diff, Passage

State = Literal["kept", "del", "ins"]
Span = tuple[int, int]
OUTSIDE = ("furniture", "link")
"""The kinds of block that are no part of the body."""


class Run(NamedTuple):
    state: State
    text: str


class CommentEdge(NamedTuple):
    comment: int
    is_end: bool


@dataclass
class Paragraph:
    runs: list[Run | CommentEdge] = field(default_factory=list)
    state: State = "kept"
    """What became of the paragraph's end. Deleting it joins the paragraph to the next."""
    block: Block | None = None
    old_block: Block | None = None
    """The blocks that give it its style now, and before the changes."""


class Cell(NamedTuple):
    span: int
    paragraphs: list[Paragraph]


class Row(NamedTuple):
    state: State
    role: str
    cells: list[Cell]


class Table(NamedTuple):
    state: State
    columns: int
    rows: list[Row]


class _Flow:
    """Paragraphs and tables of one document as a string."""

    def __init__(self, document: Document, items: Iterable[Part | tuple[Part, TablePair]]) -> None:
        self.offsets: list[int] = []
        """Where each character stands in the document."""
        self.marks: dict[int, Block | TablePair] = {}
        """What each line feed stands for: the end of a block, or a whole table."""
        lines = []
        for item in items:
            if isinstance(item, Part):
                line, places = unwrap(document.readable[item.start : item.end])
                self.offsets += [*(item.start + place for place in places), item.end]
                self.marks[len(self.offsets) - 1] = document.blocks[item.block]
            else:
                line = ""
                self.marks[len(self.offsets)] = item[1]
                self.offsets.append(item[0].start)
            lines.append(line + "\n")
        self.text = "".join(lines)
        self.tables = {mark: i for i, mark in self.marks.items() if isinstance(mark, TablePair)}
        self._table_places = list(self.tables.values())

    def span(self, place: Passage) -> Span | None:
        """Where a passage of prose lies; None if it is in a table or was left out."""
        start, end = bisect_left(self.offsets, place.start), bisect_left(self.offsets, place.end)
        tables = bisect_left(self._table_places, end) - bisect_left(self._table_places, start)
        return (start, end) if start < end and not tables else None


class Tracker:
    """`comments` are passages of the old (0) or new (1) document, each to be marked as a range."""

    def __init__(self, diff: Diff, comments: Sequence[tuple[int, Passage]]) -> None:
        self._diff = diff
        self._edges: list[dict[int, list[CommentEdge]]] = [defaultdict(list), defaultdict(list)]
        self._comments = comments

    def body(self) -> list[Paragraph | Table]:
        blocks = self._shown_blocks(0), self._shown_blocks(1)
        tables = table_pairs(self._diff, blocks, with_prose=True)
        old, new = (self._flow(side, blocks[side], tables) for side in (0, 1))
        matches = [
            (old.span(change.old_place), new.span(change.new_place))
            for change in self._diff.in_order
            if change.old_place and change.new_place and not self._joins_heading(change)
        ]
        matches += [
            ((place, place + 1), (new.tables[table], new.tables[table] + 1))
            for table, place in old.tables.items()
            if table in new.tables
        ]
        anchors = in_sequence([(a, b) for a, b in matches if a and b])  # type: ignore[misc]
        return self._merged(old, new, _pieces(old, new, anchors))  # type: ignore[arg-type]

    def _joins_heading(self, change: Change) -> bool:
        """Whether a heading became part of a paragraph, or the reverse. It is replaced whole."""
        sides = zip(self._diff.documents, (change.old_place, change.new_place), strict=True)
        blocks = [
            (document.blocks[position], place)
            for document, place in sides
            if place
            for position in covered_blocks(document, place)
        ]
        are_whole = all((block.start, block.end) == (p.start, p.end) for block, p in blocks)
        return not are_whole and any(block.kind == "heading" for block, _ in blocks)

    def _shown_blocks(self, side: int) -> list[int]:
        """The blocks of the body. A comment on any other goes to the last word before it."""
        blocks = self._diff.documents[side].blocks
        shown = [p for p in compared_blocks(self._diff, side) if blocks[p].kind not in OUTSIDE]
        for number, (commented, place) in enumerate(self._comments):
            if commented == side and shown:
                position = shown[max(bisect_right(shown, place.paragraph) - 1, 0)]
                block = blocks[position]
                start, end = place.start, place.end
                if position != place.paragraph:
                    start, end = block.start + block.text.rfind(" ") + 1, block.end
                if block.row:
                    start = block.start + block.row.cells[0].start
                self._edges[side][start].append(CommentEdge(number, False))
                self._edges[side][end - 1].append(CommentEdge(number, True))
        return shown

    def _flow(self, side: int, positions: list[int], tables: list[TablePair]) -> _Flow:
        document = self._diff.documents[side]
        table_of = {block: table for table in tables for block in table.blocks(side)}
        items: dict[int | TablePair, Part | tuple[Part, TablePair]] = {}
        for position in positions:
            block, table = document.blocks[position], table_of.get(position)
            part = Part(position, block.start, block.end)
            items.setdefault(table or position, (part, table) if table else part)
        return _Flow(document, items.values())

    def _merged(
        self, old: _Flow, new: _Flow, pieces: Iterable[tuple[State, Span, Span]]
    ) -> list[Paragraph | Table]:
        body: list[Paragraph | Table] = []
        runs: list[Run | CommentEdge] = []
        for state, in_old, in_new in pieces:
            flow, (start, end) = (old, in_old) if state == "del" else (new, in_new)
            sides = [(old, self._edges[0], in_old), (new, self._edges[1], in_new)]
            for first, last, edges in _between_edges(flow, start, end, sides):
                runs += [edge for edge in edges if not edge.is_end]
                mark = flow.marks.get(first)
                if mark is None:
                    runs.append(Run(state, flow.text[first:last]))
                runs += [edge for edge in edges if edge.is_end]
                if isinstance(mark, TablePair):
                    body.append(self._table(mark, state))
                elif mark:
                    before = old.marks[in_old[0] + first - start] if state == "kept" else mark
                    assert isinstance(before, Block)
                    body.append(Paragraph(_joined(runs), state, mark, before))
                    runs = []
        return body

    def _table(self, table: TablePair, state: State) -> Table:
        table = table if state == "kept" else table.alone(int(state == "ins"))
        rows, columns = [], table.columns
        for pair in table.rows:
            cells = [Cell(len(span), self._cell(*texts)) for span, *texts in pair.cells(columns)]
            row_state: State = "kept" if pair.old and pair.new else "del" if pair.old else "ins"
            rows.append(Row(row_state, pair.rows[-1].role, cells))
        return Table(state, columns, rows)

    def _cell(self, *texts: list[Part]) -> list[Paragraph]:
        """A cell always keeps its last paragraph, even if all of its text goes."""
        old, new = (_Flow(*side) for side in zip(self._diff.documents, texts, strict=True))
        whole = (0, len(old.text)), (0, len(new.text))
        pieces = _compared(old, new, *whole) if old.text and new.text else _replaced(*whole)
        paragraphs = [p for p in self._merged(old, new, pieces) if isinstance(p, Paragraph)]
        last = paragraphs.pop() if paragraphs else Paragraph()
        return [*paragraphs, Paragraph(last.runs)]


def _pieces(
    old: _Flow, new: _Flow, anchors: list[tuple[Span, Span]]
) -> Iterator[tuple[State, Span, Span]]:
    """Both texts from beginning to end. A deletion has an empty new span, and vice versa."""
    ends = (len(old.text),) * 2, (len(new.text),) * 2
    for before, after in pairwise([((0, 0), (0, 0)), *anchors, ends]):
        gaps = [(a[1], b[0]) for a, b in zip(before, after, strict=True)]
        yield from _unmatched(old, new, *gaps)
        yield from _compared(old, new, *after)


def _unmatched(
    old: _Flow, new: _Flow, lost: Span, gained: Span
) -> Iterator[tuple[State, Span, Span]]:
    """What lies between two matches: the end of one paragraph, whole ones, and the next's start."""
    (a, b), (c, d) = lost, gained
    old_end, new_end = old.text.find("\n", a, b), new.text.find("\n", c, d)
    if a and old.text[a - 1] != "\n" and min(old_end, new_end) >= 0:
        yield from _sentences(old, new, (a, old_end), (c, new_end))
        a, c = old_end + 1, new_end + 1
        yield "kept", (old_end, a), (new_end, c)
    old_start, new_start = (
        max(old.text.rfind("\n", a, b) + 1, a),
        max(new.text.rfind("\n", c, d) + 1, c),
    )
    yield from _replaced((a, old_start), (c, new_start))
    yield from _sentences(old, new, (old_start, b), (new_start, d))


def _sentences(
    old: _Flow, new: _Flow, lost: Span, gained: Span
) -> Iterator[tuple[State, Span, Span]]:
    """Sentences without partners. The space before them is kept."""
    (a, b), (c, d) = lost, gained
    if a < b and c < d and old.text[a] == new.text[c] == " ":
        yield "kept", (a, a + 1), (c, c + 1)
        a, c = a + 1, c + 1
    yield from _replaced((a, b), (c, d))


def _replaced(lost: Span, gained: Span) -> Iterator[tuple[State, Span, Span]]:
    yield "del", lost, (0, 0)
    yield "ins", (0, 0), gained


def _compared(
    old: _Flow, new: _Flow, before: Span, after: Span
) -> Iterator[tuple[State, Span, Span]]:
    (a, b), (c, d) = before, after
    for lost, gained in word_edits(old.text[a:b], new.text[c:d]):
        in_old = before[0] + lost.start, before[0] + lost.stop
        in_new = after[0] + gained.start, after[0] + gained.stop
        yield "kept", (a, in_old[0]), (c, in_new[0])
        yield from _replaced(in_old, in_new)
        a, c = in_old[1], in_new[1]
    yield "kept", (a, b), (c, d)


def _between_edges(
    flow: _Flow,
    start: int,
    end: int,
    sides: Iterable[tuple[_Flow, Mapping[int, list[CommentEdge]], Span]],
) -> Iterator[tuple[int, int, list[CommentEdge]]]:
    """A span in parts, with each line feed and each character that bounds a comment on its own."""
    edges: dict[int, list[CommentEdge]] = {
        place: [] for place in range(start, end) if place in flow.marks
    }
    for side, wanted, (first, last) in sides:
        for place in range(first, last):
            if side.offsets[place] in wanted and place not in side.marks:
                edges.setdefault(start + place - first, []).extend(wanted[side.offsets[place]])
    cuts = sorted({start, end, *edges, *(place + 1 for place in edges)})
    return ((first, last, edges.get(first, [])) for first, last in pairwise(cuts))


def _joined(runs: list[Run | CommentEdge]) -> list[Run | CommentEdge]:
    joined: list[Run | CommentEdge] = []
    for run in runs:
        last = joined[-1] if joined else None
        if isinstance(run, Run) and isinstance(last, Run) and last.state == run.state:
            joined[-1] = Run(run.state, last.text + run.text)
        else:
            joined.append(run)
    return joined
