"""The runs of one column as paragraphs and table rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from phrasemover.readers.assembly import unwrapped
from phrasemover.readers.drafts import Draft, common_style
from phrasemover.readers.labels import BULLET, find_label
from phrasemover.readers.pdf.lines import Run
from phrasemover.readers.tables import table_drafts
from phrasemover.text.characters import JAPANESE, width
from phrasemover.text.hyphens import Spelling, broken_words
from phrasemover.text.sentence_ends import ENDED, JAPANESE_PROSE, UNFINISHED, ends_at_line_end

_Row = list[list[Run]]
"""The lines of each cell. A line of prose is a row with one cell."""

_JAPANESE = re.compile(f"[{JAPANESE}]")
_UNBROKEN = re.compile(
    rf"[「『（(【]*(?:[^{JAPANESE}]+|[Ａ-ｚ０-９]+|.)[、。，．・」』）】ーっゃゅょァ-ォッャュョ]*"
)
"""As much of a word as must stay on one line. Japanese breaks almost anywhere."""
_NARROWEST_COLUMN = 95
"""In points."""
_ENDS_ITEM = re.compile(r"(?:[:;]|; and|; or)$")
_LONGEST_LABEL = 100
_SHORTEST_WRAPPED = 20
"""In the widths of Latin characters: a shorter line outside a table was not wrapped."""


class PageLayout:
    def __init__(self, spelling: Spelling, leading: float) -> None:
        self._spelling = spelling
        self._leading = leading
        """The document's usual distance between lines, as a multiple of the font size."""

    def drafts(self, runs: Sequence[Run], page: int) -> list[Draft]:
        rows = _down_the_page(self._rows(runs))
        margin = _right_margin(runs)
        drafts: list[Draft] = []
        for tabular, group in groupby(
            zip(rows, _in_table(rows), strict=True), lambda pair: pair[1]
        ):
            own = [row for row, _ in group]
            if tabular:
                drafts += table_drafts([[self._cell(cell, page) for cell in row] for row in own])
            else:
                drafts += self._paragraphs([row[0][0] for row in own], page, margin)
        drafts[0].column_top = True
        return drafts

    def _rows(self, runs: Sequence[Run]) -> list[_Row]:
        """Programs draw a table cell by cell, so a step to the right begins a row's next cell."""
        rows: list[_Row] = []
        for run in sorted(runs, key=lambda run: run.order):
            row = rows[-1] if rows else None
            if row and _is_beside(row, run):
                row.append([run])
            elif (
                row and row[1:] and self._is_under(row[-1][-1], run) and _is_clear_of(row[-2], run)
            ):
                row[-1].append(run)
            else:
                rows.append([[run]])
        whole: list[_Row] = []
        for row in rows:
            while (
                row[1:] and whole and not whole[-1][1:] and self._starts_cell(whole[-1][0][0], row)
            ):
                row[0].insert(0, whole.pop()[0][0])
            whole.append(row)
        return whole

    def _is_under(self, above: Run, run: Run) -> bool:
        drop = (run.baseline - above.baseline) / max(run.style.size, above.style.size)
        return 0.5 < drop < 1.25 * self._leading and run.left < above.right + 2 * run.style.size

    def _starts_cell(self, run: Run, row: _Row) -> bool:
        """Whether a line that was drawn before a row is an earlier line of its first cell."""
        first, limit = row[0][0], min(line.left for line in row[1])
        if not self._is_under(run, first) or run.right > limit:
            return False
        top = min(cell[0].baseline for cell in row[1:])
        bottom = max(cell[-1].baseline for cell in row[1:])
        if run.baseline > top - 0.3 * run.style.size:
            return True
        if run.text.endswith((":", "：", "。")) or run.style != first.style:
            return False
        overhang = row[0][-1].baseline - bottom  # A centred cell reaches as far above the others.
        if row[0][1:] and overhang > 0:
            pitch = row[0][1].baseline - first.baseline
            even = first.baseline - run.baseline < 1.05 * pitch
            return even and run.baseline > top - overhang - 0.3 * run.style.size
        if run.baseline > top - overhang - 0.3 * run.style.size:
            return True
        long = run.right - run.left > 0.75 * (limit - run.left) and not ENDED.search(run.text)
        long = long and not _is_item(run)
        return long or first.text.split()[0].islower() or bool(UNFINISHED.search(run.text))

    def _cell(self, lines: list[Run], page: int) -> list[Draft]:
        parts = [[lines[0]]]
        for line in lines[1:]:
            if parts[-1][-1].text.endswith("。") or _begins_item(parts[-1][-1], line):
                parts.append([])
            parts[-1].append(line)
        return [draft for part in parts if (draft := self._draft(part, page, None)).text]

    def _paragraphs(self, lines: list[Run], page: int, margin: float) -> Iterator[Draft]:
        start = 0
        for at, line in enumerate(lines):
            following = lines[at + 1] if at + 1 < len(lines) else None
            near = lines[max(0, at - 3) : at] + lines[at + 1 : at + 4]
            full = _is_full(line, following, min(_own_margin(line, near) or margin, margin))
            quoting = full and _ends_in_quotation(lines[max(start, at - 4) : at + 1])
            if following and quoting and self._is_under(line, following):
                continue
            if not following or not self._wraps(line, following, full, at == start):
                yield self._draft(lines[start : at + 1], page, full)
                start = at + 1

    def _wraps(self, line: Run, following: Run, full: bool, opens: bool) -> bool:
        size = line.style.size
        if abs(following.style.size - size) > 0.12 * size:
            return False
        lower = following.text[0].islower() and following.text.split()[0].islower()
        ended = ends_at_line_end(line.text, following.text)
        unfinished = not ended and (lower or bool(UNFINISHED.search(line.text)))
        if not self._is_under(line, following):
            close = following.baseline - line.baseline < 2.7 * size
            # No capitals show where a Japanese sentence goes on, but only prose fills a line so.
            titled = opens and (_is_item(line) or line.style != following.style)
            prose = JAPANESE_PROSE.search(line.text if titled else line.text + following.text)
            unfinished = unfinished or bool(prose and not ended)
            return close and full and unfinished and not _begins_item(line, following)
        if _begins_item(line, following):
            hanging = following.left < line.left - 0.5 * size and not opens
            return full and not ended and not hanging and _is_cited(line, following)
        if not full:
            long = width(line.text) > _SHORTEST_WRAPPED
            return unfinished and (lower or long) and not _ENDS_ITEM.search(line.text)
        if ended:
            indented = following.left > line.left + 0.5 * size and not (opens and _is_item(line))
            return not indented and line.style == following.style
        return unfinished or line.style.bold <= following.words[0].style.bold or not opens

    def _draft(self, lines: list[Run], page: int, full: bool | None) -> Draft:
        written = "\n".join(line.text for line in lines)
        text = unwrapped(written, self._spelling) + "\xad" * written.endswith("\xad")
        style = common_style((run.text, run.style) for run in lines)
        return Draft(text, style, page, full=full, broken_words=broken_words(written))


def _down_the_page(rows: list[_Row]) -> list[_Row]:
    """The rows in order, with cells that were drawn out of turn put back in their rows."""
    ordered: list[_Row] = []
    for row in sorted(rows, key=lambda row: min(cell[0].baseline for cell in row)):
        last = ordered[-1] if ordered else []
        cells = sorted(last + row, key=lambda cell: cell[0].left)
        run = row[0][0]
        level = any(abs(cell[-1].baseline - run.baseline) < 0.6 * run.style.size for cell in last)
        if level and all(_is_clear_of(a, b[0]) for a, b in pairwise(cells)):
            ordered[-1] = cells
        else:
            ordered.append(row)
    return ordered


def _is_beside(row: _Row, run: Run) -> bool:
    lowest = max(cell[-1].baseline for cell in row)
    return _is_clear_of(row[-1], run) and run.baseline < lowest + 0.95 * run.style.size


def _is_clear_of(cell: list[Run], run: Run) -> bool:
    return run.left > max(line.right for line in cell) - 0.2 * run.style.size


def _in_table(rows: list[_Row]) -> list[bool]:
    """For each row: whether it has cells, or is a label such as "Assets:" among rows that have."""
    tabular = [len(row) > 1 for row in rows]
    for at in reversed(range(1, len(rows) - 1)):
        run, below = rows[at][0][0], rows[at + 1][0][0]
        before = rows[at - 1]
        short = max(width(run.text), width(before[0][0].text) * (len(before) == 1)) < _LONGEST_LABEL
        above = short and any(len(row) > 1 for row in rows[max(0, at - 2) : at])
        if not tabular[at] and above and tabular[at + 1] and not ENDED.search(run.text):
            gaps = below.baseline - run.baseline, run.baseline - before[0][-1].baseline
            titled = find_label(run.text) or (run.style.bold and not run.text.endswith(":"))
            tabular[at] = max(gaps) < 3.2 * run.style.size and not titled
    return tabular


def _right_margin(runs: Sequence[Run]) -> float:
    """The right edge of a column. A line or two, such as a long address, may stick out past it."""
    edges = sorted((run.right for run in runs), reverse=True)
    shared = (edge for edge, third in zip(edges, edges[2:], strict=False) if edge - third < 1)
    return next((edge for edge in shared if edge > 0.8 * edges[0]), edges[0])


def _own_margin(line: Run, near: list[Run]) -> float | None:
    """The right edge of a long line's neighbours, since an indented passage has its own margin."""
    edge = max((other.right for other in near), default=None)
    if edge is None or width(line.text) < 60:
        return None
    alone = line.right > edge + 3 * line.style.size
    if alone and (ENDED.search(line.text) or _JAPANESE.search(line.text)):
        return None
    return max(edge, line.right)


def _is_full(line: Run, following: Run | None, margin: float) -> bool:
    """Whether the line ends because the next word would not have fitted on it."""
    size, measure = line.style.size, margin - line.left
    filled = (line.right - line.left) / max(measure, 1)
    if width(line.text) < _SHORTEST_WRAPPED and (measure < _NARROWEST_COLUMN or filled < 0.4):
        return False
    # Some programs wrap at a number of characters, which leaves a very ragged edge.
    japanese = _JAPANESE.search(line.text)
    ended = ENDED.search(line.text) or _ENDS_ITEM.search(line.text)
    if filled > (0.88 if japanese else 0.75) and not (ended or _is_item(line)):
        return True
    if following is None:
        return line.right + (3 if japanese else 7) * size > margin
    word = following.words[0]
    unbroken = _UNBROKEN.match(word.text)
    share = width(unbroken[0]) / width(word.text) if unbroken else 1
    return line.right + share * (word.right - word.left) + size > margin


def _ends_in_quotation(lines: list[Run]) -> bool:
    """Whether a 「 is still open, as in a cross-reference whose next line begins with a label."""
    text = "".join(line.text for line in lines)
    return text.rfind("「") > text.rfind("」")


def _is_item(line: Run) -> bool:
    return bool(BULLET.match(line.text) or find_label(line.text))


def _begins_item(line: Run, following: Run) -> bool:
    return _is_item(following) and not (following.text[0] == "・" and "・" in line.text[1:])


def _is_cited(line: Run, following: Run) -> bool:
    """Whether a label at the start of a line is part of a sentence, as in "see / Note 5. The"."""
    if following.text[0] in "•●▪◦":
        return False
    if line.text[-1] in ":：":  # An inline list goes on at the margin, and in lower case.
        level = abs(following.left - line.left) < 0.3 * line.style.size
        return level and re.match(r"\(\w+\) [a-z]", following.text) is not None
    words = following.words
    set_off = len(words) > 2 and words[1].left - words[0].right > 0.2 * words[0].style.size + (
        words[2].left - words[1].right
    )
    sibling = find_label(line.text), find_label(following.text)
    if sibling[0] and sibling[1] and sibling[0].scheme == sibling[1].scheme:
        return False
    return not set_off and following.left > line.left - 3 * line.style.size
