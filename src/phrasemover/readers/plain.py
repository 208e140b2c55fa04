"""Plain text as a document: its lines are joined into paragraphs where they only wrap."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from phrasemover.readers.assembly import unwrapped
from phrasemover.readers.cover import find_cover
from phrasemover.readers.document import Block, Document
from phrasemover.readers.drafts import Draft
from phrasemover.readers.furniture import (
    PAGE_NUMBER,
    mark_contents,
    numbered_pages,
    running_lines,
)
from phrasemover.readers.labels import BULLET, find_label
from phrasemover.readers.outline import outlined
from phrasemover.readers.text_tables import RULE, as_typed, table_rows
from phrasemover.readers.units import with_units
from phrasemover.text.characters import width
from phrasemover.text.hyphens import Spelling
from phrasemover.text.sentence_ends import (
    DOTTED,
    ENDED,
    LABEL,
    LEADS_ON,
    STOP,
    UNFINISHED,
    bracketed,
    ends_at_line_end,
)

_LINE = re.compile(r"[^\s](?:[^\n\r\f\v\x85\u2028\u2029]*[^\s])?")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r(?!\n)|[\f\u2029]")
_WIDE_LABEL = r"(?:\d{1,2}|[ァ-ン])"
_LIST_ITEM = re.compile(
    rf"[-*+–#>|]+\s|[•・●○■□◆◇※①-⑳【]|{LABEL}[.)]\s|{_WIDE_LABEL}．(?!\d)|[(（]{LABEL}[)）]"
)
_MARKED_HEADING = re.compile(r"(#{1,6})\s")
_WIDEST_WRAP = 160
_WIDEST_FURNITURE = 80


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    width: int
    """With its indent."""
    set_off: bool
    """Whether a blank line or a page break comes before it."""
    page: int
    indent: str


def text_document(text: str, name: str = "text") -> Document:
    """The document whose text is exactly this string. Form feeds, if any, part its pages."""
    lines = list(_lines(text))
    placed, inside = _placed_drafts(text, lines)
    drafts = [as_typed(d, run[0].text) if d.row else d for run, d in placed]
    mark_contents(drafts)
    blocks, tables = with_units(outlined(drafts, [run[0].start for run, _ in placed]))
    first_lines = {line.page: line.start for line in reversed(lines) if lines[-1].page > 1}
    return Document(
        name,
        text,
        tuple(map(_with_mark_as_label, blocks)),
        tuple(sorted((start, page) for page, start in first_lines.items())),
        tuple(sorted((line.start, line.end) for line in inside)),
        tables=tables,
        **find_cover(text, {})._asdict(),
    )


def text_drafts(text: str) -> list[Draft]:
    """Plain text inside another format, with each paragraph on one line."""
    placed, inside = _placed_drafts(text, list(_lines(text)))
    spelling = Spelling(text)
    placed += [([line], Draft(line.text, page=line.page, furniture=True)) for line in inside]
    for run, draft in placed:
        if not draft.row:
            draft.text = unwrapped("\n".join(line.text for line in run), spelling)
    return [draft for _, draft in sorted(placed, key=lambda pair: pair[0][0])]


def _placed_drafts(
    text: str, lines: list[_Line]
) -> tuple[list[tuple[list[_Line], Draft]], set[_Line]]:
    """Each draft with its lines, and the lines of furniture that stand inside a paragraph."""
    furniture = _furniture(lines)
    body = [line for line in lines if line not in furniture]
    found = table_rows([line.indent + line.text for line in body], [line.set_off for line in body])
    rows = {body[number]: draft for number, draft in found.items()}
    rules = {line for line in body if RULE.fullmatch(line.text)}
    paragraphs = list(_paragraphs(text, lines, furniture, rules | set(rows)))
    starts = [run[0].start for run in paragraphs]
    inside = {
        line
        for line in furniture
        if (after := bisect_right(starts, line.start)) and line.end < paragraphs[after - 1][-1].end
    }
    placed = []
    for run in sorted(paragraphs + [[line] for line in furniture - inside]):
        draft = rows.get(run[0]) or _draft(text[run[0].start : run[-1].end])
        draft.page = run[0].page if lines[-1].page > 1 else None
        draft.furniture = run[0] in furniture or run[0] in rules
        placed.append((run, draft))
    return placed, inside


def _lines(text: str) -> Iterator[_Line]:
    done, page = 0, 1
    for found in _LINE.finditer(text):
        gap = text[done : found.start()]
        page += gap.count("\f")
        indent = gap[len(gap.rstrip(" \t\u3000")) :]
        set_off = not done or _BLANK_LINE.search(gap) is not None
        yield _Line(
            *found.span(), found[0], len(indent) + width(found[0][:400]), set_off, page, indent
        )
        done = found.end()


def _draft(text: str) -> Draft:
    marked = _MARKED_HEADING.match(text)
    return Draft(text, level=len(marked[1]) if marked else None, listed=bool(BULLET.match(text)))


def _with_mark_as_label(block: Block) -> Block:
    mark = block.kind != "furniture" and (
        BULLET.match(block.text) or _MARKED_HEADING.match(block.text)
    )
    return replace(block, label=mark[0].strip()) if mark else block


def _furniture(lines: list[_Line]) -> set[_Line]:
    """Page numbers, and the lines that recur beside them or at form feeds."""
    offsets = numbered_pages((line.start, line.text) for line in lines)
    numbers = {i for i, line in enumerate(lines) if line.start in offsets}
    feeds = {i for i in range(1, len(lines)) if lines[i].page > lines[i - 1].page}
    marks = sorted(numbers | feeds)
    turns = [0, *(i for before, i in pairwise([-9, *marks]) if i - before > 2), len(lines)]
    near = {
        i: page
        for page, turn in enumerate(turns)
        for i in range(max(0, turn - 2), min(len(lines), turn + 3))
        if marks and i not in numbers and len(" ".join(lines[i].text.split())) <= _WIDEST_FURNITURE
    }
    edges: dict[int, list[str]] = {page: [] for page in range(len(turns) - 1)}
    for i, page in near.items():
        edges.setdefault(page, []).append(lines[i].text)
    running = running_lines(edges)
    numbers |= {i for i, page in near.items() if (page, lines[i].text) in running}
    beside_feeds = [line for feed in feeds for line in lines[feed - 1 : feed + 1]]
    return {lines[i] for i in numbers} | _numbers_at_feeds(beside_feeds)


def _numbers_at_feeds(beside: list[_Line]) -> set[_Line]:
    """Of the lines beside form feeds, the numbers that are their page's, or rise with the pages."""
    alone = [line for line in beside if line.set_off and PAGE_NUMBER.fullmatch(line.text)]
    by_page: dict[int, list[str]] = {}
    for line in alone:
        by_page.setdefault(line.page, []).append(line.text)
    running = running_lines(by_page)
    return {line for line in alone if (line.page, line.text) in running}


def _is_cut(line: _Line, following: _Line) -> bool:
    """Whether two lines with furniture between them belong to one sentence."""
    tail = line.text[-12:]
    if ends_at_line_end(line.text, following.text) or _starts_item(following) or tail[-1] in ":：":
        return False
    prose = _is_broken_off(line) and not (following.text.isupper() and not line.text.isupper())
    return _starts_small(following) or bool(UNFINISHED.search(tail)) or prose


def _is_broken_off(line: _Line) -> bool:
    """A line with no stop is prose, and no heading, if it is long or has the grammar of prose."""
    small = sum(word.islower() for word in line.text.split()[:20])
    return line.width > 60 or small > 3 or re.search("[はがを、]", line.text) is not None


def _starts_small(line: _Line) -> bool:
    """Whether the first word is in lower case, as "iPad" is not."""
    return line.text[0].islower() and line.text.split(maxsplit=1)[0].split("-")[0].islower()


def _starts_item(line: _Line) -> bool:
    label = find_label(line.text)
    return bool(_LIST_ITEM.match(line.text) or (label and label.rank))


def _paragraphs(
    text: str, lines: list[_Line], furniture: set[_Line], alone: set[_Line]
) -> Iterator[list[_Line]]:
    """Runs of lines, joined where the break only wraps the text. Rows and rules stand alone."""
    page_tops = {b for a, b in pairwise(lines) if a in furniture or a.page != b.page}
    body = [line for line in lines if line not in furniture]
    joints = _joints(
        [
            (a, b)
            for a, b in pairwise(body)
            if b not in page_tops and a not in alone and b not in alone
        ]
    )
    margin = _margin(joints)
    enclosed = b"" if text.isascii() else bracketed(text)
    continued = {b for a, b in pairwise(body) if b in page_tops and _is_cut(a, b)}
    continued |= {
        b
        for a, b in joints
        if _runs_on(a, b, margin) or (enclosed and enclosed[a.end] and not _starts_item(b))
    }
    paragraph: list[_Line] = []
    for line in body:
        if paragraph and (line not in continued or line in alone or paragraph[-1] in alone):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _joints(pairs: list[tuple[_Line, _Line]]) -> list[tuple[_Line, _Line]]:
    """The pairs of lines that no blank line parts, or all of them in double-spaced text."""
    broken = {b for a, b in pairs if b.set_off and _interrupted(a, b)}
    if len(broken) > 1 and 2 * len(broken) > len(pairs):
        return pairs
    return [(a, b) for a, b in pairs if not b.set_off or b in broken]


def _interrupted(line: _Line, following: _Line) -> bool:
    """Whether a blank line falls inside a sentence, as double spacing and page breaks do."""
    tail = line.text[-12:]
    if tail[-1] in ":;" or _LIST_ITEM.match(following.text):
        return False
    if ENDED.search(tail):
        return _starts_small(following) and bool(DOTTED.fullmatch(tail.split()[-1][:-1]))
    return _starts_small(following) or bool(LEADS_ON.search(tail))


def _margin(joints: list[tuple[_Line, _Line]]) -> int | None:
    """The width that the text was wrapped to, if most lines that stop in mid-sentence reach one."""
    open_ended = [(a, b) for a, b in joints if not ENDED.search(a.text[-8:])]
    if not open_ended:
        return None
    widths = sorted(line.width for line, _ in open_ended)
    margin = widths[int(0.9 * len(widths))]
    followers = sorted(b.width for _, b in open_ended)
    if margin > _WIDEST_WRAP or followers[len(followers) // 2] > 1.3 * margin:
        return None  # These are headings above long lines.
    if not any(STOP.search(b.text + " ") for _, b in joints):
        return None  # A list, or one sentence a line with no stops.
    full = sum(_is_full(a, b, margin) for a, b in open_ended)
    return margin if margin >= 28 and 2 * full > len(open_ended) else None


def _is_full(line: _Line, following: _Line, margin: int) -> bool:
    word = following.text.split(maxsplit=1)[0]
    return line.width + 1 + (len(word) if word.isascii() else 2) >= 0.85 * margin


def _runs_on(line: _Line, following: _Line, margin: int | None) -> bool:
    tail = line.text[-12:]
    full = margin is not None and _is_full(line, following, margin)
    if _starts_item(following):
        # A wrapped line may begin with the end of a sentence: "...on July / 31. The".
        numeral_or_initial = following.text[0].isalnum() and not _starts_item(line)
        return full and numeral_or_initial and (tail[-1].isalnum() or tail[-1] == ",")
    label = find_label(line.text)
    if line.text.startswith("#") or (label and label.rank and not _starts_small(following)):
        return False
    if ENDED.search(tail):
        return full or not ends_at_line_end(line.text, following.text)
    prose = following.text[0].islower() and _is_broken_off(line)
    return full or prose or _starts_small(following) or bool(UNFINISHED.search(tail))
