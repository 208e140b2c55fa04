"""Plain text as a document: its lines are joined into paragraphs where they only wrap."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from phrasemover.files.document import Block, Document
from phrasemover.files.stops import DOTTED, ENDED, LABEL, LEADS_ON, STOP, UNFINISHED, ends_sentence

_LINE = re.compile(r"[^\n\r\f\v\x85\u2028\u2029]+")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r(?!\n)|[\f\u2029]")
_WIDE_LABEL = r"(?:\d{1,2}|[ァ-ン])"
_LIST_ITEM = re.compile(
    rf"[-*+–#>|]+\s|[•・●○■□◆◇※①-⑳【]|{LABEL}[.)]\s|{_WIDE_LABEL}．(?!\d)|[(（]{LABEL}[)）]"
)
_WIDEST_WRAP = 160


def text_document(text: str, name: str = "text") -> Document:
    """The document whose text is exactly this string."""
    blocks = []
    for start, end in _paragraphs(text):
        written = text[start:end].strip()
        start = text.index(written[0], start)
        blocks.append(Block("paragraph", written, start, start + len(written)))
    return Document(name, text, tuple(blocks))


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    width: int


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Runs of lines, joined where the break between them only wraps the text."""
    lines = [
        _Line(*found.span(), found[0].strip(), _width(found[0].rstrip()))
        for found in _LINE.finditer(text)
        if not found[0].isspace()
    ]
    joints = _joints(text, lines)
    margin = _margin(joints)
    wrapped = {a.start for a, b in joints if _runs_on(a, b, margin)}
    start = None
    for line in lines:
        start = line.start if start is None else start
        if line.start not in wrapped:
            yield start, line.end
            start = None


def _joints(text: str, lines: list[_Line]) -> list[tuple[_Line, _Line]]:
    """The pairs of lines that no blank line parts, or all of them in double-spaced text."""
    pairs = list(pairwise(lines))
    spaced = {a.start for a, b in pairs if _BLANK_LINE.search(text, a.end, b.start)}
    broken = {a.start for a, b in pairs if a.start in spaced and _interrupted(a, b)}
    if len(broken) > 1 and 2 * len(broken) > len(pairs):
        return pairs
    parted = spaced - broken
    return [(a, b) for a, b in pairs if a.start not in parted]


def _interrupted(line: _Line, following: _Line) -> bool:
    """Whether a blank line falls inside a sentence, as double spacing and page breaks do."""
    tail = line.text[-12:]
    if tail[-1] in ":;" or _LIST_ITEM.match(following.text):
        return False
    if ENDED.search(tail):
        return following.text[0].islower() and bool(DOTTED.fullmatch(tail.split()[-1][:-1]))
    return following.text[0].islower() or bool(LEADS_ON.search(tail))


def _width(line: str) -> int:
    if line.isascii() or len(line) > _WIDEST_WRAP:
        return len(line)
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in line)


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
    return margin if margin >= 20 and 2 * full > len(open_ended) else None


def _is_full(line: _Line, following: _Line, margin: int) -> bool:
    word = following.text.split(maxsplit=1)[0]
    return line.width + 1 + (len(word) if word.isascii() else 2) >= 0.85 * margin


def _runs_on(line: _Line, following: _Line, margin: int | None) -> bool:
    tail = line.text[-12:]
    full = margin is not None and _is_full(line, following, margin)
    if _LIST_ITEM.match(following.text):
        # A wrapped line may begin with the end of a sentence: "...on July / 31. The".
        numeral_or_initial = following.text[0].isalnum() and not _LIST_ITEM.match(line.text)
        return full and numeral_or_initial and (tail[-1].isalnum() or tail[-1] == ",")
    if line.text.startswith("#"):
        return False
    if ENDED.search(tail):
        joined = f"{tail} {following.text[:40]}"
        return full or (tail[-1] == "." and not ends_sentence(joined, len(tail) - 1, len(tail)))
    return full or following.text[0].islower() or bool(UNFINISHED.search(tail))
