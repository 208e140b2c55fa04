"""Where sentences end. The readers need this to tell a wrapped line from a finished one."""

import re
from collections.abc import Iterator

from phrasemover.text.words import word_set

CJK = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSERS = "\"'”’»)\\]」』）】"
LABEL = r"(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[ivxIVX]{2,4})"
_ONLY_LABEL = re.compile(
    rf"\s*(?:#+ |[•⁃] ?)?(?:(?i:Item|Note|Section|Part|Article)\s)?{LABEL}[A-D]?"
)
ENDED = re.compile(rf"[.!?。！？｡．][{_CLOSERS}]*$")
LEADS_ON = re.compile(r"\b(?:the|an?|of|to|in|and|or|for|by|with|at|on|that)$")
UNFINISHED = re.compile(rf"[,、，(（「/はがをにのとでやへも\xad]$|\w-$|{LEADS_ON.pattern}")
GOES_ON = re.compile(r"[(“\"]?[a-z]+\b|[をがの]|[にはとでや](?![ぁ-ん])|より")
"""The start of a line that cannot be the start of a sentence."""
JAPANESE_PROSE = re.compile("[ぁ-ん][、。]")
"""The end of a clause, which headings and the cells of tables seldom have."""
# A footnote mark may follow the stop: "...in 2024.2 It was agreed" and "...rose.[3] Prices".
STOP = re.compile(
    rf"""
    (?P<wide>[。｡！？]+ | (?<=[^\dA-Za-zＡ-Ｚａ-ｚ．])(?<!(?<![ァ-ー])[ァ-ン])．(?![\d．])
      | (?<=[{CJK}])[!?]+)
      [{_CLOSERS}]*
    | (?<![.!?…])(?<!\.\s)(?P<narrow>[.!?…]++(?:\s\.(?!\w))*+)[{_CLOSERS}]*+
      (?:(?:\[\^?\d[\d,\ ]*\])+ | [¹²³⁰-⁹]+
        | (?<=[a-z]{{3}}\.)\d{{1,2}} | (?<=,\ [12]\d{{3}}\.)\d)?(?=\s)
    """,
    re.VERBOSE,
)
_INLINE_ITEM = re.compile(r"(?<!\S)(?:(\(?)(\d{1,2}|[a-z])(\.?\)|\.)\s+(?=[A-Z])|[•⁃])")
_BRACKET = re.compile("[「『（(」』）)]")
_PAIRED = {"」": "「", "』": "『", "）": "(", ")": "("}
_LONGEST_QUOTATION = 400
_IN_ASCII_BRACKETS, _IN_JAPANESE_BRACKETS = 1, 2
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_WORD = re.compile(r"\s*[\"'“‘(\[]*(\w*)(\.?)")
DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Z]")
_CONTRACTED = re.compile(r"[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,4}")
"""A capitalised word without vowels, such as Mfg or Bldg."""


_NEVER_LAST = word_set("mr mrs ms messrs dr prof gov sen rep hon rev mt vs v cf e.g i.e viz approx")
_BEFORE_NUMBERS = word_set("no nos fig figs vol p pp sec art ch para eq est ca ref tel")
_SOMETIMES_LAST = word_set(
    """inc corp co ltd llc plc bros jr sr st ave blvd dept univ assn etc al gen col lt capt pres
    intl natl govt admin assoc cir supp
    jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri"""
)
_OPENERS = word_set(
    """The A An This That These Those It Its They Their We Our He She His Her I You There In On At
    As For By With From To But And Yet However Meanwhile Moreover Although Though While When If
    After Before Since Because Some Many Most Several Such Both Each All No Not Overall Also Then
    Thus Nevertheless Despite During Over Under What Why How Who Accordingly Additionally Any
    Consequently Further Furthermore Therefore Similarly Unless"""
)
_CONTINUE_A_NAME = word_set(
    """Treasury Treasuries Government Congress Senate House Federal Dollar Dollars Army Navy State
    States Department Constitution Embassy Administration Eastern Central Pacific Board"""
)
_FINITE_VERB = re.compile(
    r"""\b(?:is|are|was|were|has|have|had|do|does|did|will|would|shall|should|can|could|may|might
    |must|rose|fell|grew|made|took|sold|bought|held|came|went|said|met|began|became|remains?
    |continues?|seems?|depends?|expects?|includes?|[a-z]{3,}ed|[Ww]e|[Tt]hey|[Hh]e|[Ss]he|It|I)\b""",
    re.VERBOSE,
)
_CLAUSE_BREAK = re.compile(r"[,;:.(]|\b(?:that|which|who|when|where|while|if|because|as|and|or)\b")
_PLACE = re.compile(r"\b(?:in|to|from|of|outside|within|across|throughout|and|or)\s+(?:the\s+)?\Z")


def sentence_ends(block: str) -> Iterator[int]:
    """The offsets in a paragraph after which a new sentence begins."""
    enclosed = bracketed(block)
    items = _inline_items(block)
    start = 0
    for stop in STOP.finditer(block):
        while items and items[-1] <= stop.start():
            yield (start := max(start, items.pop()))
        if stop["wide"]:
            ends = not enclosed[stop.start()] or _closes_sentence(block, stop, enclosed)
        elif enclosed[stop.start()] == _IN_JAPANESE_BRACKETS:
            ends = False
        else:
            label = _ONLY_LABEL.fullmatch(block, start, stop.start())
            ends = not label and _ends_sentence(block, *stop.span(), start)
        if ends:
            yield (start := stop.end())
    yield from (item for item in reversed(items) if item > start)


def ends_at_line_end(line: str, following: str) -> bool:
    """Whether a sentence ends with the line, given the start of the next one."""
    tail = line[-200:]
    stop = ENDED.search(tail, max(0, len(tail) - 8))
    if not stop or stop[0][0] != ".":
        return bool(stop)
    return _ends_sentence(f"{tail} {following[:80]}", stop.start(), len(tail), 0)


def bracketed(text: str) -> bytearray:
    """Not 0 for each character inside 「」, 『』 or round brackets that are closed."""
    inside = bytearray(len(text))
    opened: dict[str, list[int]] = {opener: [] for opener in _PAIRED.values()}
    for bracket in _BRACKET.finditer(text):
        if bracket[0] not in _PAIRED:
            opened[bracket[0].replace("（", "(")].append(bracket.start())
        elif starts := opened[_PAIRED[bracket[0]]]:
            start, end = starts.pop(), bracket.start()
            if end - start <= _LONGEST_QUOTATION:
                kind = _IN_ASCII_BRACKETS if text[start] == "(" else _IN_JAPANESE_BRACKETS
                inside[start:end] = bytes([kind]) * (end - start)
    return inside


def _inline_items(block: str) -> list[int]:
    """Where the items of a list such as "1) First item 2) Second item" begin, the last first."""
    starts: list[int] = []
    last: re.Match[str] | None = None
    for item in _INLINE_ITEM.finditer(block):
        before = block[max(0, item.start() - 20) : item.start()].split()
        if last and _follows(item, last):
            cited = before and (LEADS_ON.search(before[-1]) or before[-1].istitle())
            if not cited or item[3] != "." or not before[-1].isalpha():
                starts += [last.start(), item.start()]
                last = item
        elif not before or before[-1][-1] in ":.!?":
            last = item
    return sorted(set(starts), reverse=True)


def _follows(item: re.Match[str], last: re.Match[str]) -> bool:
    if not item[2] or not last[2]:
        return item[0] == last[0]
    successor = str(int(last[2]) + 1) if last[2].isdigit() else chr(ord(last[2]) + 1)
    return item.groups() == (last[1], successor, last[3])


def _closes_sentence(block: str, stop: re.Match[str], enclosed: bytearray) -> bool:
    """「…。」 is a sentence by itself unless the one around it goes on, as in 「…。」と述べた."""
    following = block[stop.end() : stop.end() + 8].lstrip()[:1]
    if enclosed[stop.end() - 1] or stop[0][-1] in "）)":
        return False
    return not re.match("[とっなのをがはにでもやへか、，。（(等及]", following)


def _ends_sentence(block: str, start: int, end: int, opening: int) -> bool:
    """Whether a new sentence follows the Latin stop from `start` to `end`.

    The sentence that the stop may end begins at `opening`.
    """
    following = _NEXT_WORD.match(block, end)
    before = _LAST_WORD.search(block, max(0, start - 12), start)
    assert following and before
    word, last, stop = following[1], before[0], block[start:end]
    if word[:1].islower() and word.islower():
        # Text typed all in lower case has sentences too.
        plain = stop == "." and len(last) > 3 and last.isalpha()
        return plain and block[:200].islower() and last not in _SOMETIMES_LAST | _NEVER_LAST
    if (dots := stop.count(".") + 3 * stop.count("…")) > 2:
        # Three dots after a space mark an omission; a fourth is a full stop.
        return dots > 3 or bool(last and " " not in stop and word in _OPENERS - {"I"})
    if stop[0] != ".":
        return True
    if block[following.end() : following.end() + 1] == "&" and not word:
        return False
    if last.lower() in _NEVER_LAST or (last.lower() in _BEFORE_NUMBERS and word[:1].isdigit()):
        return False
    if last.lower() in _SOMETIMES_LAST or DOTTED.fullmatch(last) or _CONTRACTED.fullmatch(last):
        if stop[-1] in '"”' or (word in _OPENERS and not following[2]):
            return True
        head = block[max(opening, start - 300) : before.start()]
        return _parts_clauses(head, last, block[following.start(1) : end + 80])
    return bool(word) or not following[2]


def _parts_clauses(head: str, abbreviation: str, rest: str) -> bool:
    """Whether an abbreviation has a whole clause on each side, and is no part of a longer name."""
    first, second, *_ = [*rest.split(maxsplit=2), "", ""]
    if not first.istitle() or first in _CONTINUE_A_NAME or not second.islower():
        return False
    if len(abbreviation) == 1 or abbreviation == "St":  # an initial, or Saint
        return False
    if abbreviation.isupper() and "." in abbreviation and not _PLACE.search(head):
        return False
    own_clause = re.split(r"[;:]|\b(?:that|when|while|if|because|although)\b", head)[-1]
    opening = _CLAUSE_BREAK.split(rest)[0].split()[1:7]
    return bool(_FINITE_VERB.search(own_clause) and _FINITE_VERB.search(" ".join(opening)))
