"""Where sentences end. The readers need this to tell a wrapped line from a finished one."""

import re
from collections.abc import Iterator

CJK = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSERS = "\"'”’»)\\]」』）】"
LABEL = r"(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[ivxIVX]{2,4})"
_ONLY_LABEL = re.compile(rf"\s*(?:#+ )?(?:(?:Item|Note|Section|Part|Article) )?{LABEL}[A-C]?")
ENDED = re.compile(rf"[.!?。！？｡．][{_CLOSERS}]*$")
LEADS_ON = re.compile(r"\b(?:the|an?|of|to|in|and|or|for|by|with|at|on|that)$")
UNFINISHED = re.compile(rf"[,、，(（「/はがをにのとでやへも\xad]$|\w-$|{LEADS_ON.pattern}")
# A footnote mark may follow the stop: "...in 2024.2 It was agreed" and "...rose.[3] Prices".
STOP = re.compile(
    rf"""
    (?P<wide>[。｡！？]+ | (?<=[^\dA-Za-zＡ-Ｚａ-ｚ])(?<!(?<![ァ-ー])[ァ-ン])．(?!\d)
      | (?<=[{CJK}])[!?]+)
      [{_CLOSERS}]*
    | (?<![.!?…])(?P<narrow>[.!?…]++)[{_CLOSERS}]*+
      (?:\[\d+\] | [¹²³⁰-⁹]+ | (?<=[a-z]{{3}}\.)\d{{1,2}} | (?<=,\ [12]\d{{3}}\.)\d)?(?=\s)
    """,
    re.VERBOSE,
)
_BRACKET = re.compile("[「『（」』）]")
_PAIRED = {"」": "「", "』": "『", "）": "（"}
_LONGEST_QUOTATION = 400
_LAST_WORD = re.compile(r"[\w.]*\Z")
_NEXT_WORD = re.compile(r"\s*[\"'“‘(\[]*(\w*)(\.?)")
DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Z]")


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


def sentence_ends(block: str) -> Iterator[int]:
    quoted = _quoted(block)
    start = 0
    for stop in STOP.finditer(block):
        if stop["wide"]:
            ends = not quoted[stop.start()] or _closes_sentence(block, stop, quoted)
        else:
            label = _ONLY_LABEL.fullmatch(block, start, stop.start())
            ends = not (label or quoted[stop.start()]) and ends_sentence(block, *stop.span())
        if ends:
            start = stop.end()
            yield start


def ends_at_line_end(line: str, following: str) -> bool:
    """Whether a sentence ends with the line, given the start of the next one."""
    tail = line[-16:]
    stop = ENDED.search(tail)
    if not stop or stop[0][0] != ".":
        return bool(stop)
    return ends_sentence(f"{tail} {following[:40]}", stop.start(), len(tail))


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


def ends_sentence(block: str, start: int, end: int) -> bool:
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
    if last.lower() in _SOMETIMES_LAST or DOTTED.fullmatch(last):
        quotation_ends = block[end - 1] in '"”'
        return quotation_ends or (word in _OPENERS and not following[2])
    return bool(word) or not following[2]
