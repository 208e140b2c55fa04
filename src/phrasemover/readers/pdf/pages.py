"""PDF files, from the places and fonts of their words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io.text import too_long
from phrasemover.readers.assembly import assemble
from phrasemover.readers.document import Document
from phrasemover.readers.drafts import Draft
from phrasemover.readers.furniture import FOOTER, PAGE_NUMBER, running_lines
from phrasemover.readers.pdf.layout import PageLayout
from phrasemover.readers.pdf.lines import (
    Run,
    column_runs,
    find_columns,
    find_lines,
    find_runs,
)
from phrasemover.readers.pdf.words import PageText, page_text
from phrasemover.text.characters import tidy, width
from phrasemover.text.hyphens import Spelling
from phrasemover.text.sentence_ends import ENDED, JAPANESE_PROSE

_EDGE_LINES = 3
_MARGIN = 0.07
"""The share of a page's height, at its top and at its foot, that body text stays out of."""


class _Page:
    def __init__(self, number: int, text: PageText) -> None:
        self.number, self.text = number, text
        self.lines = find_lines(text.words)
        self.heads: list[Run] = []
        self.feet: list[Run] = []

    def edge(self, top: bool) -> list[Run]:
        """The outermost lines, as far as a gap sets them off from the rest."""
        inwards = self.lines if top else self.lines[::-1]
        lines = [Run(line) for line in inwards[: _EDGE_LINES + 1]]
        gaps = [abs(a.baseline - b.baseline) / b.style.size for a, b in pairwise(lines)]
        if not gaps:
            return [line for line in lines if not ENDED.search(line.text)]
        least = int(gaps[0] > 1.35 or len(lines[0].text) < 40)
        return lines[: max((at for at, gap in enumerate(gaps, 1) if gap > 1.7), default=least)]


def pdf_document(data: bytes, name: str) -> Document:
    pages = list(_pages(data, name))
    _set_furniture_aside(pages)
    _check_text(pages, name)
    columns = {page.number: list(map(column_runs, find_columns(page.lines))) for page in pages}
    every = [column for own in columns.values() for column in own]
    spelling = Spelling("\n".join(run.text for column in every for run in column))
    layout = PageLayout(spelling, _usual_leading(every))
    drafts = []
    for page in pages:
        drafts += _furniture([run.text for run in page.heads], page)
        for column in columns[page.number]:
            drafts += layout.drafts(column, page.number)
        drafts += _furniture([*(run.text for run in page.feet[::-1]), page.text.aside], page)
    return assemble(name, drafts, spelling)


def _pages(data: bytes, name: str) -> Iterator[_Page]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > limits.PAGES:
                raise PhrasemoverError(
                    f"{name} has {len(pdf):,} pages, over the limit of {limits.PAGES:,}: split it"
                )
            characters = 0
            for at in range(len(pdf)):
                with closing(pdf[at]) as page:
                    text = page_text(page)
                characters += sum(len(word.text) for word in text.words)
                if characters > limits.TEXT_CHARACTERS:
                    raise too_long(name)
                yield _Page(at + 1, text)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error) or "security" in str(error):
            raise PhrasemoverError(
                f"{name} is an encrypted PDF: save a copy without the password"
            ) from error
        raise PhrasemoverError(f"{name} is not a readable PDF: it is damaged or cut off") from error


def _set_furniture_aside(pages: Sequence[_Page]) -> None:
    """Move running heads and page numbers from each page's lines to its heads and feet."""
    sizes = Counter(word.style.size for page in pages for word in page.text.words)
    usual_size = max(sizes, key=sizes.__getitem__, default=0.0)
    for top in (False, True):
        edges = {page.number: page.edge(top) for page in pages}
        running = running_lines({at: [line.text for line in own] for at, own in edges.items()})
        running |= _numbered_heads({at: own[0] for at, own in edges.items() if own})
        for page in pages:
            for line in edges[page.number]:
                repeated = (page.number, line.text) in running or FOOTER.fullmatch(line.text)
                title = line.style.size > 1.3 * usual_size and any(map(str.isalpha, line.text))
                if title or not (repeated or _is_marginal(line, page, usual_size)):
                    break
                (page.heads if top else page.feet).append(line)
                page.lines.pop(0 if top else -1)


def _numbered_heads(outermost: dict[int, Run]) -> set[tuple[int, str]]:
    """Heads that change with the chapter, but have the page number set apart at one height."""
    found = defaultdict(set)
    for page, line in outermost.items():
        runs = find_runs(line.words)
        for run in (runs[0], runs[-1]):
            if run.text.isdecimal() and len(run.text) < 5:
                found[round(line.baseline), int(run.text) - page].add((page, line.text))
    return {head for heads in found.values() if len(heads) > 2 for head in heads}


def _is_marginal(line: Run, page: _Page, usual_size: float) -> bool:
    """Whether a line stands alone in the margin, in small print or with a page number."""
    depth = (line.baseline - page.text.top) / ((page.text.bottom - page.text.top) or 1)
    others = [own for own in page.lines if own is not line.words]
    if _MARGIN < depth < 1 - _MARGIN or not others:
        return False
    nearest = Run(min(others, key=lambda own: abs(own[0].baseline - line.baseline)))
    gap = abs(nearest.baseline - line.baseline) / line.style.size
    if gap < 1.9:
        return False
    runs = find_runs(line.words)
    if len(runs) < 3 and any(PAGE_NUMBER.fullmatch(run.text) for run in (runs[0], runs[-1])):
        return True
    if JAPANESE_PROSE.search(line.text) or (gap < 2.7 and nearest.style == line.style):
        return False  # a line of a passage in small print
    return line.style.size < 0.95 * usual_size and not ENDED.search(line.text)


def _furniture(texts: list[str], page: _Page) -> list[Draft]:
    return [Draft(tidy(text), page=page.number, furniture=True) for text in texts]


def _check_text(pages: Sequence[_Page], name: str) -> None:
    empty = [page.number for page in pages if not _is_legible(page)]
    if len(empty) == len(pages):
        raise PhrasemoverError(
            f"{name} has no text that can be read, as in a scan: run text recognition (OCR) on it"
        )
    if empty:
        runs = [list(own) for _, own in groupby(enumerate(empty), lambda pair: pair[1] - pair[0])]
        ranges = [f"{own[0][1]}-{own[-1][1]}" if own[1:] else str(own[0][1]) for own in runs]
        which = f"pages {', '.join(ranges)} have" if empty[1:] else f"page {empty[0]} has"
        warn(f"{name}: {which} no text that can be read (blank, or scanned without OCR)")


def _is_legible(page: _Page) -> bool:
    """A font that does not say which characters it draws gives control and private codes."""
    text = "".join(word.text for line in page.lines for word in line)
    return 2 * sum(c.isprintable() and c != "\ufffd" for c in text) > len(text)


def _usual_leading(columns: list[list[Run]]) -> float:
    """The commonest distance from a line that stops in mid-sentence to the next, in font sizes."""
    drops = Counter(
        round((b.baseline - a.baseline) / a.style.size, 1)
        for column in columns
        for a, b in pairwise(column)
        if width(a.text) > 20 and a.style.size == b.style.size and not ENDED.search(a.text)
    )
    return max((drop for drop in drops if 0.8 < drop < 3), key=drops.__getitem__, default=1.25)
