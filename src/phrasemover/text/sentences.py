"""Sentences of English and Japanese documents. Only white space lies between them."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_CJK = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSERS = "\"'”’»)\\]」』）】"
_LINE = re.compile(r"[^\n\r\f\v\x85\u2028\u2029]+")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r(?!\n)|[\f\u2029]")
_LABEL = r"(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[ivxIVX]{2,4})"
_WIDE_LABEL = r"(?:\d{1,2}|[ァ-ン])"
_LIST_ITEM = re.compile(
    rf"[-*+–#>|]+\s|[•・●○■□◆◇※①-⑳【]|{_LABEL}[.)]\s|{_WIDE_LABEL}．(?!\d)|[(（]{_LABEL}[)）]"
)
_ONLY_LABEL = re.compile(rf"\s*(?:#+ )?(?:(?:Item|Note|Section|Part|Article) )?{_LABEL}[A-C]?")
_ENDED = re.compile(rf"[.!?。！？｡．][{_CLOSERS}]*$")
_LEADS_ON = re.compile(r"\b(?:the|an?|of|to|in|and|or|for|by|with|at|on|that)$")
_UNFINISHED = re.compile(rf"[,、，(（「/はがをにのとでやへも]$|\w-$|{_LEADS_ON.pattern}")
# A footnote mark may follow the stop: "...in 2024.2 It was agreed" and "...rose.[3] Prices".
_STOP = re.compile(
    rf"""
    (?P<wide>[。｡！？]+ | (?<=[^\dA-Za-zＡ-Ｚａ-ｚ])(?<!(?<![ァ-ー])[ァ-ン])．(?!\d)
      | (?<=[{_CJK}])[!?]+)
      [{_CLOSERS}]*
    | (?<![.!?…])(?P<narrow>[.!?…]++)[{_CLOSERS}]*+
      (?:\[\d+\] | [¹²³⁰-⁹]+ | (?<=[a-z]{{3}}\.)\d{{1,2}} | (?<=,\ [12]\d{{3}}\.)\d)?(?=\s)
    """,
    re.VERBOSE,
)
_BRACKET = re.compile("[「『（」』）]")
_PAIRED = {"」": "「", "』": "『", "）": "（"}
_LONGEST_QUOTATION = 400
_WIDEST_WRAP = 160
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_WORD = re.compile(r"\s*[\"'“‘(\[]*(\w*)(\.?)")
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Z]")
_JAPANESE = re.compile(f"[{_CJK}]")
_SPACES = re.compile(r"\s{2,}|[^\S ]")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NEVER_LAST = _set("mr mrs ms messrs dr prof gov sen rep hon rev mt vs v cf e.g i.e viz approx")
_BEFORE_NUMBERS = _set("no nos fig figs vol p pp sec art ch para eq est ca ref tel")
_SOMETIMES_LAST = _set(
    """inc corp co ltd llc plc bros jr sr st ave blvd dept univ assn etc al gen col lt capt pres
    jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri"""
)
_OPENERS = _set(
    """The A An This That These Those It Its They Their We Our He She His Her I You There In On At
    As For By With From To But And Yet However Meanwhile Moreover Although Though While When If
    After Before Since Because Some Many Most Several Such Both Each All No Not Overall Also Then
    Thus Nevertheless Despite During Over Under What Why How Who"""
)


class Sentence(NamedTuple):
    text: str
    """As written, line breaks included."""
    start: int
    end: int
    paragraph: int
    """Counted from 0. A heading or a list item is a paragraph too."""


def split_sentences(text: str) -> list[Sentence]:
    sentences = []
    for paragraph, (first, last) in enumerate(_paragraphs(text)):
        block = text[first:last]
        for start, end in pairwise([0, *_stops(block), len(block)]):
            if written := block[start:end].strip():
                start = first + block.index(written[0], start)
                sentences.append(Sentence(written, start, start + len(written), paragraph))
    return sentences


def unwrap(text: str) -> tuple[str, list[int]]:
    """The text on one line, and where each of its characters was. Japanese gains no spaces."""
    parts: list[str] = []
    places: list[int] = []
    done = 0
    for gap in _SPACES.finditer(text):
        start, end = gap.span()
        wraps = "\n" in gap[0] or "\r" in gap[0]
        beside = text[start - 1 : start] + text[end : end + 1]
        filler = "" if wraps and _JAPANESE.search(beside) else " "
        parts += [text[done:start], filler]
        places += range(done, start + len(filler))
        done = end
    return "".join(parts) + text[done:], [*places, *range(done, len(text))]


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
    if _ENDED.search(tail):
        return following.text[0].islower() and bool(_DOTTED.fullmatch(tail.split()[-1][:-1]))
    return following.text[0].islower() or bool(_LEADS_ON.search(tail))


def _width(line: str) -> int:
    if line.isascii() or len(line) > _WIDEST_WRAP:
        return len(line)
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in line)


def _margin(joints: list[tuple[_Line, _Line]]) -> int | None:
    """The width that the text was wrapped to, if most lines that stop in mid-sentence reach one."""
    open_ended = [(a, b) for a, b in joints if not _ENDED.search(a.text[-8:])]
    if not open_ended:
        return None
    widths = sorted(line.width for line, _ in open_ended)
    margin = widths[int(0.9 * len(widths))]
    followers = sorted(b.width for _, b in open_ended)
    if margin > _WIDEST_WRAP or followers[len(followers) // 2] > 1.3 * margin:
        return None  # These are headings above long lines.
    if not any(_STOP.search(b.text + " ") for _, b in joints):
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
    if _ENDED.search(tail):
        joined = f"{tail} {following.text[:40]}"
        return full or (tail[-1] == "." and not _ends_sentence(joined, len(tail) - 1, len(tail)))
    return full or following.text[0].islower() or bool(_UNFINISHED.search(tail))


def _stops(block: str) -> Iterator[int]:
    quoted = _quoted(block)
    start = 0
    for stop in _STOP.finditer(block):
        if stop["wide"]:
            ends = not quoted[stop.start()] or _closes_sentence(block, stop, quoted)
        else:
            label = _ONLY_LABEL.fullmatch(block, start, stop.start())
            ends = not (label or quoted[stop.start()]) and _ends_sentence(block, *stop.span())
        if ends:
            start = stop.end()
            yield start


def _quoted(block: str) -> bytearray:
    """1 for each character inside 「」, 『』 or （）. A bracket left open encloses nothing."""
    inside = bytearray(len(block))
    opened: dict[str, list[int]] = {opener: [] for opener in _PAIRED.values()}
    for bracket in _BRACKET.finditer(block):
        if bracket[0] in opened:
            opened[bracket[0]].append(bracket.start())
        elif starts := opened[_PAIRED[bracket[0]]]:
            start = starts.pop()
            if bracket.start() - start <= _LONGEST_QUOTATION:
                inside[start : bracket.start()] = b"\1" * (bracket.start() - start)
    return inside


def _closes_sentence(block: str, stop: re.Match[str], quoted: bytearray) -> bool:
    """「…。」 is a sentence by itself unless the one around it goes on, as in 「…。」と述べた."""
    following = block[stop.end() : stop.end() + 8].lstrip()[:1]
    if quoted[stop.end() - 1] or stop[0][-1] == "）":
        return False
    return not re.match("[とっなのをがはにでもやへか、，。（(等及]", following)


def _ends_sentence(block: str, start: int, end: int) -> bool:
    """Whether the Latin stop from `start` to `end` is followed by a new sentence."""
    following = _NEXT_WORD.match(block, end)
    before = _LAST_WORD.search(block, max(0, start - 12), start)
    assert following and before
    word, last = following[1], before[0]
    if word[:1].islower() and word.islower():
        # Text typed all in lower case has sentences too.
        plain = block[start:end] == "." and len(last) > 3 and last.isalpha()
        return plain and block[:200].islower() and last not in _SOMETIMES_LAST | _NEVER_LAST
    if block[start] != ".":
        return True
    if last.lower() in _NEVER_LAST or (last.lower() in _BEFORE_NUMBERS and word[:1].isdigit()):
        return False
    if last.lower() in _SOMETIMES_LAST or _DOTTED.fullmatch(last):
        quotation_ends = block[end - 1] in '"”'
        return quotation_ends or (word in _OPENERS and not following[2])
    return bool(word) or not following[2]
