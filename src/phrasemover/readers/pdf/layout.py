"""The runs of one column as paragraphs and table rows."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from phrasemover.readers.assembly import unwrapped
from phrasemover.readers.columns import GridCell
from phrasemover.readers.drafts import Draft, common_style
from phrasemover.readers.labels import BULLET, find_label
from phrasemover.readers.marks import struck, with_fractions
from phrasemover.readers.pdf.characters import Box
from phrasemover.readers.pdf.lines import FIGURE, STRUCK_FROM, STRUCK_TO, Run
from phrasemover.readers.pdf.ruled import RuledTable
from phrasemover.readers.pdf.tables import Row, has_amounts, stretches, with_headings
from phrasemover.readers.printed_tables import Grid, joined_over_pages
from phrasemover.text.characters import JAPANESE, tidy, width
from phrasemover.text.hyphens import Spelling, broken_words
from phrasemover.text.sentence_ends import ENDED, JAPANESE_PROSE, UNFINISHED, ends_at_line_end

_STRIKE_GOES_ON = re.compile(rf"{STRUCK_TO}(\s*){STRUCK_FROM}")
_STRUCK = re.compile(f"{STRUCK_FROM}(.*?){STRUCK_TO}")
_JAPANESE = re.compile(f"[{JAPANESE}]")
_UNBROKEN = re.compile(
    rf"[「『（(【]*(?:[^{JAPANESE}]+|[Ａ-ｚ０-９]+|.)[、。，．・」』）】ーっゃゅょァ-ォッャュョ]*"
)
"""As much of a word as must stay on one line. Japanese breaks almost anywhere."""
_NARROWEST_COLUMN = 95
"""In points."""
_ENDS_ITEM = re.compile(r"(?:[:;]|; and|; or)$")
_SHORTEST_WRAPPED = 20
"""In the widths of Latin characters: a shorter line outside a table was not wrapped."""


class PageLayout:
    def __init__(self, spelling: Spelling, leading: float, page: int, rules: list[Box]) -> None:
        self._spelling, self._page, self._rules = spelling, page, rules
        self._leading = leading
        """The document's usual distance between lines, as a multiple of the font size."""

    def column(self, parts: Sequence[list[Run] | RuledTable]) -> list[Draft | Grid]:
        """The paragraphs and tables of a column, from its stretches of runs and ruled tables."""
        margin = _right_margin([run for part in parts for run in runs_of(part)])
        pieces: list[Draft | Grid] = []
        for part in parts:
            if isinstance(part, RuledTable):
                pieces.append(self._ruled(part))
                continue
            for tabular, rows in stretches(_down_the_page(self._rows(part))):
                if tabular:
                    pieces.append(self._unruled(rows))
                else:
                    pieces += self._paragraphs([row[0][0] for row in rows], margin)
        if isinstance(pieces[0], Draft):
            pieces[0].column_top = True
        return pieces

    def _ruled(self, table: RuledTable) -> Grid:
        tops = [row[0].box.top for row in table.rows]
        rows = []
        for row in table.rows:
            cells = []
            for box, runs in row:
                if len(runs) - len({round(run.baseline) for run in runs}) > 3:  # a table in a cell
                    drafts = list(joined_over_pages(self.column([runs])))
                else:
                    drafts = self._cell(sorted(runs, key=lambda run: run.order))
                indent = runs[0].left - box.left
                indent = indent if indent < 4 * runs[0].style.size else 0  # else it is centred
                span = max(1, bisect_left(tops, box.bottom) - bisect_left(tops, box.top))
                cells.append(GridCell(drafts, box.left, box.right, indent=indent, rows=span))
            rows.append(cells)
        return Grid(rows, printed=False)

    def _unruled(self, rows: list[Row]) -> Grid:
        whole: list[Row] = []
        for row in rows:
            above, run = whole[-1][0][-1] if whole else None, row[0][0]
            if (
                above
                and len(whole[-1]) == 1
                and self._is_under(above, run)
                and _goes_on(above, row)
            ):
                row = [whole.pop()[0] + row[0], *row[1:]]
            whole.append(row)
        whole, underlined = with_headings(whole, self._rules)

        def cell(lines: list[Run]) -> GridCell:
            if rule := underlined.get(lines[-1]):
                return GridCell(self._cell(lines), rule.left, rule.right, header=True)
            left, right = min(run.left for run in lines), max(run.right for run in lines)
            return GridCell(self._cell(lines), left, right)

        return Grid([list(map(cell, row)) for row in whole], printed=True)

    def _rows(self, runs: Sequence[Run]) -> list[Row]:
        """Programs draw a table cell by cell, so a step to the right begins a row's next cell."""
        rows: list[Row] = []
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
        whole: list[Row] = []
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

    def _starts_cell(self, run: Run, row: Row) -> bool:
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
        needed = first.words[0].right - first.words[0].left + run.style.size
        long = run.right - run.left > 0.75 * (limit - run.left)
        long = long or (run.right + needed > limit and run.text.isascii())
        long = long and not ENDED.search(run.text) and not _is_item(run)
        return long or first.text.split()[0].islower() or bool(UNFINISHED.search(run.text))

    def _cell(self, lines: list[Run]) -> list[Draft]:
        parts = [[lines[0]]]
        for above, line in pairwise(lines):
            apart = ENDED.search(above.text) and not self._is_under(above, line)
            stacked = FIGURE.fullmatch(above.text) and FIGURE.fullmatch(line.text)
            if apart or stacked or above.text.endswith("。") or _begins_item(above, line):
                parts.append([])
            parts[-1].append(line)
        return [self._draft(part, None) for part in parts]

    def _paragraphs(self, lines: list[Run], margin: float) -> Iterator[Draft]:
        start = 0
        for at, line in enumerate(lines):
            following = lines[at + 1] if at + 1 < len(lines) else None
            near = lines[max(0, at - 3) : at] + lines[at + 1 : at + 4]
            full = _is_full(line, following, min(_own_margin(line, near) or margin, margin))
            quoting = full and _ends_in_quotation(lines[max(start, at - 4) : at + 1])
            if following and quoting and self._is_under(line, following):
                continue
            if not following or not self._wraps(line, following, full, at == start):
                yield self._draft(lines[start : at + 1], full)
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

    def _draft(self, lines: list[Run], full: bool | None) -> Draft:
        first, *rest = lines[0].words
        if not (rest or lines[1:] or first.struck or first.link or first.text.endswith("\xad")):
            return Draft(with_fractions(tidy(first.text)), first.style, self._page, full=full)
        written = _STRIKE_GOES_ON.sub(r"\1", "\n".join(line.marked for line in lines))
        text = _STRUCK.sub(lambda found: struck(found[1]), unwrapped(written, self._spelling))
        text = with_fractions(text) + "\xad" * written.endswith("\xad")
        style = common_style([(run.text, run.style) for run in lines])
        draft = Draft(text, style, self._page, full=full, broken_words=broken_words(written))
        for target, words in groupby((w for run in lines for w in run.words), lambda w: w.link):
            if (
                target
                and (shown := Run(list(words)).text).replace(" ", "").strip(".,/") not in target
            ):
                draft.links.append((shown, target))
        return draft


def runs_of(part: list[Run] | RuledTable) -> list[Run]:
    if isinstance(part, RuledTable):
        return [run for row in part.rows for cell in row for run in cell.runs]
    return part


def _goes_on(above: Run, row: Row) -> bool:
    """Whether a row's first cell continues a line that stands alone in a table."""
    run = row[0][0]
    if above.text.endswith((":", "：")) or above.style != run.style:
        return False
    centred = abs(above.left + above.right - run.left - run.right) < 0.3 * run.style.size
    in_turn = above.words[-1].order + 1 == run.words[0].order
    spans = row[1:] and above.right > row[1][0].left
    heading = centred and in_turn and above.left != run.left and not (spans or has_amounts(row))
    return run.text[0].islower() or heading


def _down_the_page(rows: list[Row]) -> list[Row]:
    """The rows in order, with cells that were drawn out of turn put back in their rows."""
    ordered: list[Row] = []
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


def _is_beside(row: Row, run: Run) -> bool:
    lowest = max(cell[-1].baseline for cell in row)
    return _is_clear_of(row[-1], run) and run.baseline < lowest + 0.95 * run.style.size


def _is_clear_of(cell: list[Run], run: Run) -> bool:
    return run.left > max(line.right for line in cell) - 0.2 * run.style.size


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
