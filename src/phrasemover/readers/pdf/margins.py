"""Running heads, page numbers and line numbers: what recurs in the margins of a PDF's pages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from phrasemover.readers.furniture import running_lines
from phrasemover.readers.pdf.file import HIDDEN, PrintedPage
from phrasemover.readers.pdf.lines import Line, Run, find_lines, find_runs
from phrasemover.readers.pdf.words import PrintedWord
from phrasemover.text.sentence_ends import ENDED, JAPANESE_PROSE

_EDGE_LINES = 3
_FEWEST_LINE_NUMBERS = 4


class Page:
    """A page's lines, and the furniture that has been taken out of them."""

    def __init__(self, printed: PrintedPage) -> None:
        self.printed, self.number = printed, printed.number
        self.lines = find_lines(printed.words)
        self.turned = [find_lines(words) for words in printed.turned]
        self.heads: list[str] = []
        self.feet: list[str] = []

    def edge(self, top: bool) -> list[Run]:
        """The outermost lines, as far as a gap sets them off from the rest."""
        inwards = self.lines if top else self.lines[::-1]
        lines = [Run(line) for line in inwards[: _EDGE_LINES + 1]]
        gaps = [abs(a.baseline - b.baseline) / b.style.size for a, b in pairwise(lines)]
        if not gaps:
            return [line for line in lines if not ENDED.search(line.text)]
        least = int(gaps[0] > 1.35 or len(lines[0].text) < 40)
        return lines[: max((n for n, gap in enumerate(gaps, 1) if gap > 1.7), default=least)]


def set_furniture_aside(pages: Sequence[Page]) -> None:
    """Move the furniture from each page's lines to its heads and feet."""
    _take_line_numbers(pages)
    _take_watermarks(pages)
    slugs = running_lines({page.number: [page.printed.cropped] for page in pages})
    for page in (page for page in pages if page.printed.cropped):
        if (page.number, page.printed.cropped) in slugs:
            page.heads.append(page.printed.cropped)
        else:
            page.printed.omissions.append(HIDDEN)
    sizes = Counter(word.style.size for page in pages for word in page.printed.words)
    usual_size = max(sizes, key=sizes.__getitem__, default=0.0)
    for top in (False, True):
        edges = {page.number: page.edge(top) for page in pages}
        running = running_lines({n: [line.text for line in lines] for n, lines in edges.items()})
        running |= _numbered_heads({n: lines[0] for n, lines in edges.items() if lines})
        for page in pages:
            for line in edges[page.number]:
                title = line.style.size > 1.3 * usual_size and any(map(str.isalpha, line.text))
                if title or (page.number, line.text) not in running:
                    break
                (page.heads if top else page.feet).append(line.text)
                page.lines.pop(0 if top else -1)


def _numbered_heads(outermost: dict[int, Run]) -> set[tuple[int, str]]:
    """Heads that change with the chapter, but have the page number set apart at one height."""
    found = defaultdict(set)
    for page, line in outermost.items():
        runs = find_runs(line.words)
        for run in (runs[0], runs[-1]) if len(runs) < 4 else ():
            if run.text.isdecimal() and len(run.text) < 5:
                found[round(line.baseline), int(run.text) - page].add((page, line.text))
    return {head for heads in found.values() if len(heads) > 2 for head in heads}


def _take_watermarks(pages: Sequence[Page]) -> None:
    """Set aside the short texts at an angle that recur from page to page."""

    def text(lines: list[Line]) -> str:
        return " ".join(Run(line).text for line in lines)

    running = running_lines({page.number: list(map(text, page.turned)) for page in pages})
    for page in pages:
        marks = [lines for lines in page.turned if (page.number, text(lines)) in running]
        page.feet += map(text, marks)
        page.turned = [lines for lines in page.turned if lines not in marks]


def _take_line_numbers(pages: Sequence[Page]) -> None:
    """Set aside a count in the margin that stands beside prose or blank lines, or on every page.

    The numbers of a table's rows or of a list's items do none of these.
    """
    for side in (0, -1):
        counts = {page: count for page in pages if (count := _margin_count(page.lines, side))}
        places = {
            page: frozenset((word.text, round(word.baseline)) for word in count)
            for page, count in counts.items()
        }
        recurring = Counter(places.values())
        sure = {
            page
            for page, count in counts.items()
            if (recurring[places[page]] > 1 and len(count) > 15) or _counts_lines(count, page.lines)
        }
        edges = {round(counts[page][0].right) for page in sure}
        for page, count in counts.items():
            if page in sure or round(count[0].right) in edges:
                numbers = set(count)
                page.feet.append(" ".join(word.text for word in count))
                page.lines = find_lines(
                    [w for line in page.lines for w in line if w not in numbers]
                )


def _margin_count(lines: list[Line], side: int) -> list[PrintedWord]:
    """Numbers that rise evenly down the page, further out than the text beside them."""
    numbers = [line[side] for line in lines if line[side].text.isdecimal()]
    numbers = [word for word in numbers if len(word.text) < 6]
    if not numbers:
        return []
    outermost = max(numbers, key=lambda word: word.right if side else -word.left)
    count = [w for w in numbers if w.left < outermost.right and outermost.left < w.right]
    steps = [int(b.text) - int(a.text) for a, b in pairwise(count)]
    if len(steps) > 1 and steps[-1] != steps[0]:
        del count[-1], steps[-1]  # a page number
    if len(count) < _FEWEST_LINE_NUMBERS or set(steps) not in ({1}, {5}, {10}):
        return []
    top, bottom = count[0].baseline - 1, count[-1].baseline + 1
    rest = {word for line in lines for word in line if top < word.baseline < bottom} - set(count)
    if side:
        return count if all(word.right < outermost.left - 3 for word in rest) else []
    return count if all(word.left > outermost.right + 3 for word in rest) else []


def _counts_lines(count: list[PrintedWord], lines: list[Line]) -> bool:
    """Whether the numbers pay no heed to sentences: many stand in the middle of one, or alone."""
    numbers, heedless, above = set(count), 0, ""
    for line in lines:
        words = [word for word in line if word not in numbers]
        runs = find_runs(words) if words else []
        text = runs[0].text if len(runs) == 1 else ""
        if len(words) < len(line):
            goes_on = text[:1].islower() or JAPANESE_PROSE.search(above)
            cut = text and len(above) > 25 and not ENDED.search(above) and goes_on
            heedless += bool(cut or not words)
        above = text
    return 4 * heedless >= len(count)
