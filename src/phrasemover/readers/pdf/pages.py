"""PDF files, from the places and fonts of their words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from phrasemover.errors import PhrasemoverError
from phrasemover.readers.assembly import assemble
from phrasemover.readers.document import Document
from phrasemover.readers.drafts import Draft, Reading, Style
from phrasemover.readers.pdf.characters import Box
from phrasemover.readers.pdf.file import COMMENTS, CROSSED, HIDDEN, PICTURES, UNMAPPED, read_pages
from phrasemover.readers.pdf.layout import PageLayout, runs_of
from phrasemover.readers.pdf.lines import Line, Run, column_runs, find_columns
from phrasemover.readers.pdf.margins import Page, set_furniture_aside
from phrasemover.readers.pdf.ruled import RuledTable, ruled_tables
from phrasemover.readers.printed_tables import Grid, joined_over_pages
from phrasemover.text.characters import tidy, width
from phrasemover.text.hyphens import Spelling
from phrasemover.text.sentence_ends import ENDED

_NO_TEXT = "no text that can be read (blank, or scanned without OCR)"
_ASIDE = Style(size=1)
"""As the smallest print, a stamp is no heading, and a paragraph may go on after it."""


def pdf_document(data: bytes, name: str) -> Document:
    reading = Reading()
    pages = [Page(page) for page in read_pages(data, name, reading)]
    set_furniture_aside(pages)
    _note_omissions(pages, name, reading)
    columns = {page: _columns(page.lines, page.printed.rules) for page in pages}
    parts = [part for found in columns.values() for column in found for part in column]
    spelling = Spelling("\n".join(run.text for part in parts for run in runs_of(part)))
    leading = _usual_leading([part for part in parts if isinstance(part, list)])
    pieces: list[Draft | Grid] = []
    for page in pages:
        layout = PageLayout(spelling, leading, page.number, page.printed.rules)
        pieces += [Draft(tidy(text), page=page.number, furniture=True) for text in page.heads]
        pieces += [piece for column in columns[page] for piece in layout.column(column)]
        pieces += _asides(page, PageLayout(spelling, leading, page.number, []))
        pieces += [Draft(tidy(text), page=page.number, furniture=True) for text in page.feet[::-1]]
    return assemble(name, joined_over_pages(pieces), reading, spelling)


def _columns(lines: list[Line], rules: list[Box]) -> list[list[list[Run] | RuledTable]]:
    """The stretches of runs and the ruled tables of each column, in reading order."""
    lines, tables = ruled_tables(lines, rules)
    columns = []
    for column in find_columns(lines):
        parts: list[list[Run] | RuledTable] = []
        above: list[Line] = []
        for line in column:
            if words := [word for word in line if word not in tables] if tables else line:
                above.append(words)
            if len(words) < len(line):
                parts += [column_runs(above), *(tables[word] for word in line if word in tables)]
                above = []
        columns.append([part for part in (*parts, column_runs(above)) if part])
    return columns


def _asides(page: Page, layout: PageLayout) -> Iterator[Draft | Grid]:
    """What stands at an angle to the page's text or lies across it, and links without words."""
    for lines in page.turned:
        for column in _columns(lines, []):
            for piece in layout.column(column):
                yield replace(piece, style=_ASIDE) if isinstance(piece, Draft) else piece
    for text in page.printed.overlays:
        yield Draft(tidy(text), _ASIDE, page.number)
    for target in page.printed.bare_links:
        yield Draft(tidy(f"Link: → {target}"), _ASIDE, page.number, is_link=True)


def _note_omissions(pages: Sequence[Page], name: str, reading: Reading) -> None:
    empty = {page.number for page in pages if not _is_legible(page)}
    if len(empty) == len(pages):
        raise PhrasemoverError(
            f"{name} has no text that can be read, as in a scan: run text recognition (OCR) on it"
        )
    for omission in (_NO_TEXT, PICTURES, UNMAPPED, HIDDEN, CROSSED, COMMENTS):
        numbers = [page.number for page in pages if omission in page.printed.omissions]
        if omission in (PICTURES, UNMAPPED):
            numbers = [number for number in numbers if number not in empty]
        if numbers := sorted(empty) if omission == _NO_TEXT else numbers:
            reading.omit(f"{_pages_have(numbers)} {omission}")


def _pages_have(numbers: list[int]) -> str:
    """As in "pages 2-3, 5 have"."""
    runs = [list(run) for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0][1]}-{run[-1][1]}" if run[1:] else str(run[0][1]) for run in runs]
    return f"pages {', '.join(ranges)} have" if numbers[1:] else f"page {numbers[0]} has"


def _is_legible(page: Page) -> bool:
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
