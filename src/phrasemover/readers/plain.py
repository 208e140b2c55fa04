"""Plain text as a document: its lines are joined into paragraphs where they only wrap."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from phrasemover.readers.cover import find_cover
from phrasemover.readers.document import Block, Document
from phrasemover.readers.drafts import Draft
from phrasemover.readers.furniture import (
    FOOTER,
    PAGE_NUMBER,
    mark_contents,
    running_lines,
)
from phrasemover.readers.labels import BULLET, find_label
from phrasemover.readers.outline import outlined
from phrasemover.text.characters import width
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
_KANA = re.compile("[ぁ-ん。、]")
"""Japanese prose has these, and a running head seldom does."""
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


def text_document(text: str, name: str = "text") -> Document:
    """The document whose text is exactly this string. Form feeds, if any, part its pages."""
    lines = list(_lines(text))
    furniture = _furniture(lines)
    paragraphs = list(_paragraphs(text, lines, furniture))
    starts = [own[0].start for own in paragraphs]
    inside = {
        line
        for line in furniture
        if (after := bisect_right(starts, line.start)) and line.end < paragraphs[after - 1][-1].end
    }
    paragraphs = sorted(paragraphs + [[line] for line in furniture - inside])
    paged = bool(lines) and lines[-1].page > 1
    drafts = [_draft(text, own, own[0] in furniture, paged) for own in paragraphs]
    mark_contents(drafts)
    blocks = outlined(drafts, [own[0].start for own in paragraphs])
    first_lines = {line.page: line.start for line in reversed(lines) if paged}
    return Document(
        name,
        text,
        tuple(map(_with_mark_as_label, blocks)),
        tuple(sorted((start, page) for page, start in first_lines.items())),
        tuple(sorted((line.start, line.end) for line in inside)),
        **find_cover(text)._asdict(),
    )


def _lines(text: str) -> Iterator[_Line]:
    done, page = 0, 1
    for found in _LINE.finditer(text):
        gap = text[done : found.start()]
        page += gap.count("\f")
        indent = len(gap) - len(gap.rstrip(" \t\u3000"))
        set_off = not done or _BLANK_LINE.search(gap) is not None
        yield _Line(*found.span(), found[0], indent + width(found[0][:400]), set_off, page)
        done = found.end()


def _draft(text: str, lines: list[_Line], furniture: bool, paged: bool) -> Draft:
    written = text[lines[0].start : lines[-1].end]
    marked = _MARKED_HEADING.match(written)
    return Draft(
        written,
        page=lines[0].page if paged else None,
        level=len(marked[1]) if marked else None,
        listed=BULLET.match(written) is not None,
        furniture=furniture,
    )


def _with_mark_as_label(block: Block) -> Block:
    mark = block.kind != "furniture" and (
        BULLET.match(block.text) or _MARKED_HEADING.match(block.text)
    )
    return replace(block, label=mark[0].strip()) if mark else block


def _furniture(lines: list[_Line]) -> set[_Line]:
    """Page numbers, and the running heads beside them or at form feeds."""
    short = {at for at, line in enumerate(lines) if len(line.text) <= _WIDEST_FURNITURE}
    found = {at for at in short if _is_page_number(lines, at)}
    found |= _running_heads(lines, short, found)
    found |= {at for at in short - found if _is_title_in_sentence(lines, at, found)}
    return {lines[at] for at in found}


def _running_heads(lines: list[_Line], short: set[int], page_numbers: set[int]) -> set[int]:
    """Lines that recur near the page numbers and form feeds."""
    feeds = {at for at in range(1, len(lines)) if lines[at].page > lines[at - 1].page}
    marks = sorted(page_numbers | feeds)
    turns = [0, *(at for before, at in pairwise([-9, *marks]) if at - before > 2)]
    pages = {at: page for page, turn in enumerate(turns) for at in range(turn - 2, turn + 3)}
    near = {at: page for at, page in pages.items() if at in short and at not in page_numbers}
    edges: dict[int, list[str]] = {page: [] for page in range(len(turns))}
    for at, page in near.items():
        edges[page].append(lines[at].text)
    running = running_lines(edges)
    return {
        at
        for at, page in near.items()
        if (page, lines[at].text) in running and not PAGE_NUMBER.fullmatch(lines[at].text)
    }


def _is_page_number(lines: list[_Line], at: int) -> bool:
    line, others = lines[at], lines[max(0, at - 1) : at] + lines[at + 1 : at + 2]
    if FOOTER.fullmatch(line.text):
        return not any("|" in other.text for other in others)
    if not others or not PAGE_NUMBER.fullmatch(line.text) or line.text.isalpha():
        return False
    if any(PAGE_NUMBER.fullmatch(other.text) for other in others):
        return False  # a column of figures
    alone = line.set_off and all(other.set_off for other in lines[at + 1 : at + 2])
    at_break = any(other.page != line.page for other in others)
    within = len(others) == 2 and _is_cut(*others) and others[0].width > 10
    return not line.text.isdigit() or at_break or within or (alone and _has_prose(others))


def _has_prose(lines: list[_Line]) -> bool:
    return any(line.width > 30 or ENDED.search(line.text) for line in lines)


def _is_title_in_sentence(lines: list[_Line], at: int, furniture: set[int]) -> bool:
    """Whether a line in title case, set off by blank lines or a page number, cuts a sentence."""
    line = lines[at]
    if not (line.set_off or {at - 1, at + 1} & furniture) or _LIST_ITEM.match(line.text):
        return False
    before = [lines[own] for own in range(max(0, at - 3), at) if own not in furniture][-1:]
    after = [lines[own] for own in range(at + 1, min(len(lines), at + 4)) if own not in furniture]
    if not before or not after or not _is_cut(before[0], after[0]) or UNFINISHED.search(line.text):
        return False
    words = [word for word in line.text.split() if not LEADS_ON.fullmatch(word)]
    if line.text.isascii() or any(map(str.isupper, line.text[:1])):
        titled = len(words) > 1 and not any(word.islower() for word in words)
        apart = after[0].set_off or bool({at - 1, at + 1} & furniture)
        return (
            titled
            and apart
            and (_starts_small(after[0]) or _KANA.search(before[0].text) is not None)
        )
    return bool({at - 1, at + 1} & furniture) and not _KANA.search(line.text)


def _is_cut(line: _Line, following: _Line) -> bool:
    """Whether two lines with furniture between them belong to one sentence."""
    tail = line.text[-12:]
    if ends_at_line_end(line.text, following.text) or _starts_item(following) or tail[-1] in ":：":
        return False
    return _starts_small(following) or bool(UNFINISHED.search(tail)) or _is_broken_off(line)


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


def _paragraphs(text: str, lines: list[_Line], furniture: set[_Line]) -> Iterator[list[_Line]]:
    """Runs of lines, joined where the break between them only wraps the text."""
    page_tops = {b for a, b in pairwise(lines) if a in furniture or a.page != b.page}
    body = [line for line in lines if line not in furniture]
    joints = _joints([(a, b) for a, b in pairwise(body) if b not in page_tops])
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
        if paragraph and line not in continued:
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
