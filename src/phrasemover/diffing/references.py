"""References to the document's own clauses, and the proof that one was only renumbered."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from phrasemover.diffing.version import Partners, Version, letters, single

Number = tuple[str, ...]
"""What sort of part it is ("" for a clause), then each level: ("", "4", "2", "a") for 4.2(a)."""

_CLAUSES = "section|subsection|article|clause|paragraph"
_PARTS = "item|note|part|chapter|exhibit|schedule|appendix|annex|table|figure"
_NUMBER = r"(?:(?:[A-Z]\.)?\d+(?:\.\d+)*[A-Z]?|[IVX]+|[A-Z])\b(?:\(\w{1,4}\))*"
_TITLE = r"(?: \([A-Z][^()]{2,80}\))?"
_ENGLISH = re.compile(
    rf"""(?:\b(?P<word>(?i:{_CLAUSES}|{_PARTS}))[sS]?\s|§§?\s?)
    (?P<numbers>{_NUMBER}(?:{_TITLE.replace(" ", "[ ]")}
        (?:,?\s(?:and|or|and/or|to|through)\s|,\s|\s?[–-]\s?){_NUMBER})*)""",
    re.VERBOSE,
)
_ONE_OF_THEM = re.compile(rf"({_NUMBER}){_TITLE}")
_OF_ANOTHER_TEXT = re.compile(
    rf"""(?:(?:,|,?\s(?:and|or))\s(?i:{_CLAUSES})\s{_NUMBER})*
    {_TITLE.replace(" ", "[ ]")},?\s(?:of\s(?!this\s|these\s|the\sAgreement|Part\s)
        | there(?:of|in|to)
        | (?:under|in|to)\s(?:(?:the|that|such)\s(?!Agreement|Notes)|(?!Part|Item|Section))[A-Z]
        | [A-Z]{{3,}}\b)
    | \s\([A-Z][^()]*\d{{3}}""",
    re.VERBOSE,
)
_NAMED_BEFORE = re.compile(
    r"""(?:\w,?\s(?:\S*[A-Z][\w.]*[a-z.]|[A-Z]{3,})|\b(?:its|their|such|said)
        | (?:(?:Exhibit|Schedule|Appendix|Annex)\s\w{1,3}|the\s(?!Agreement)[A-Z]\w+),)\s$
    | (?:(?![ぁ-ん記至a-zA-Z])\w|[」）])の?$""",
    re.VERBOSE,
)
"""The name of another text, as in "the Revenue Code Section 7" and 就業規則の第7条."""
_NAMED_EARLIER = re.compile(
    r"""(?:\b(?:Act|Code|Form|Addendum|Policy|Plan|Lease|Rules?|Regulations?|Standard|[A-Z]{3,}
        |(?!This|The)[A-Z]\w+\sAgreement)(?:\s\d+)?)(?:,\s|[’']s\s|\s\(|\s[a-z]+s\s(?:in|under)\s)$
    | (?:法|令|規則|規程|約款|契約|定款|協定|覚書)書?
        (?:[（(]|[にの]定める|第[^はがをに、。]*、?)$""",
    re.VERBOSE,
)
"""The same at a distance, as in "the DPA (Section 7)" and 民法第5条及び第7条."""
_THIS_TEXT = re.compile(r"(?<![一-龥])本[一-龥]{1,4}(?:の|[にの]定める|第[^はがをに、。]*、?)?$")
_RANGE = re.compile(r" ?(?:(?:up )?to|through|until|[–~～〜-]|から|乃至|ないし) ?(?:\w+ ){0,3}")
_LEVEL = r"(?:[A-ZＡ-Ｚ][.．])?[\d一二三四五六七八九十百]+(?:[.．]\d+)*"
_JAPANESE = re.compile(rf"第\s?{_LEVEL}\s?[条章](?:の\d+)?(?:第?\s?\d+\s?[項号])*")
_BEFORE_ITS_TITLE = re.compile(r"(?<=[「\s])(?:第\s?\d+|[(（]\d+[)）]|\d+[.．]?)(?=\s*【?(\w{3}))")
_TITLE_LETTERS = 3
_NOTE_MARK = re.compile(
    r"""(?<![\d⁻])(?<!\bm)(?<![ck]m)(?<!ft)[¹²³⁴-⁹][⁰¹²³⁴-⁹]?  # no power of a number or a unit
    | ※\d\d?(?![\d,]) | [(（]注(?:\d\d?[)）]|[)）]\s?\d\d?(?![\d,]))
    | (?:(?<=[^\W\d_]|[.。,:])|(?<=[^\W\d_]\s))[(\[]\d\d?[)\]](?=:?$|:?\s\||[.,]\s?[(\[]?)
    | ^\[\d\d?\](?=\s[A-Z])""",
    re.VERBOSE,
)
_NOTE_OPENING = re.compile(
    r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]?|(?:[(（]注[)）]?\s?|[※(（\[]|(?=\d\d?[.．]))\d\d?(?!\d)"
)


class Reference(NamedTuple):
    start: int
    end: int
    number: Number


@lru_cache(maxsize=4_096)
def find_references(text: str) -> tuple[Reference, ...]:
    """The numbers that may point into the same document. "Section 11 of the Act" does not."""
    return tuple(sorted(_references(text)))


def _references(text: str) -> Iterator[Reference]:
    for found in _ENGLISH.finditer(text):
        if not _OF_ANOTHER_TEXT.match(text, found.end()) and not _follows_a_name(found):
            for one in _ONE_OF_THEM.finditer(text, *found.span("numbers")):
                yield Reference(*one.span(1), _number(f"{found['word'] or ''} {one[1]}"))
    for found in _JAPANESE.finditer(text):
        if not _follows_a_name(found):
            yield Reference(*found.span(), _number(found[0]))
    for found in _NOTE_MARK.finditer(text):
        yield Reference(*found.span(), _footnote(found[0]))
    if "「" in text:  # Japanese reports quote a heading with its number: 「第５ 経理の状況」
        for found in _BEFORE_ITS_TITLE.finditer(text):
            yield Reference(*found.span(), _titled(found[0], found[1]))


def _follows_a_name(found: re.Match[str]) -> bool:
    before = found.string[max(found.start() - 40, 0) : found.start()]
    is_named = _NAMED_BEFORE.search(before) or _NAMED_EARLIER.search(before)
    return bool(is_named) and not _THIS_TEXT.search(before)


def _number(cited: str) -> Number:
    plain = unicodedata.normalize("NFKC", cited).lower()
    levels = re.findall(r"\d+[a-z]?|[a-z]+|[一二三四五六七八九十百]+", plain)
    word = levels.pop(0) if levels and re.fullmatch(f"{_CLAUSES}|{_PARTS}", levels[0]) else ""
    return ("chapter" if "章" in cited else word if word in _PARTS.split("|") else "", *levels)


def _footnote(mark: str) -> Number:
    """With its style, since ¹ and (1) are two notes. Under （注）, the notes have bare numbers."""
    plain = unicodedata.normalize("NFKC", mark)
    style = "注" if "注" in mark or mark[0].isdecimal() else "¹" if plain.isdecimal() else plain[0]
    return "footnote", style, "".join(filter(str.isdecimal, plain))


def _titled(label: str, title: str) -> Number:
    return letters(title)[:_TITLE_LETTERS], *_number(label)[1:]


class Renumbering:
    """The number that each clause of the old version has in the new one.

    A clause went where most of its sentences went. Clauses outside the section that is compared
    are followed by their first sentences.
    """

    def __init__(self, old: Version, new: Version, matches: Iterable[Partners]) -> None:
        old_openings, new_openings = _openings(old), _openings(new)
        pairs = {(match.old[0], match.new[0]) for match in matches}
        pairs |= {(a, new_openings[key]) for key, a in old_openings.items() if key in new_openings}
        votes: dict[Number, Counter[Number]] = defaultdict(Counter)
        for a, b in sorted(pairs):
            labels = old.label(single(a)), new.label(single(b))
            if (before := old.blocks[a].clause) and (after := new.blocks[b].clause):
                votes[_number(before)][_number(after)] += 1 + all(labels)
            if all(labels):
                titles = old.body(single(a)), new.body(single(b))
                votes[_titled(labels[0], titles[0])][_titled(labels[1], titles[1])] += 1
        self._versions, self._pairs, self._notes = (old, new), pairs, (_notes(old), _notes(new))
        self._moves = {number: went.most_common(1)[0][0] for number, went in votes.items()}
        self._known = {_number(block.clause) for block in old.document.blocks if block.clause}

    def moved(self, match: Partners) -> list[tuple[Reference, Reference]]:
        """The references of a sentence that followed their clauses.

        None did, if one was left behind, or if a range of clauses is now longer or shorter.
        """
        old, new = (v.body(run) for v, run in zip(self._versions, match, strict=True))
        olds, offered, pairs = find_references(old), list(find_references(new)), []
        stayed = {r.number for r in olds} & {r.number for r in offered}
        for before in olds:
            if after := next((r for r in offered if self._explains(before, r, match)), None):
                del offered[: offered.index(after) + 1]
                pairs.append((before, after))
            elif (
                before.number in stayed
                and self._moves.get(before.number, before.number) != before.number
            ):
                return []
        return pairs if _range_lengths(old) == _range_lengths(new) else []

    def _explains(self, old: Reference, new: Reference, match: Partners) -> bool:
        """Whether the clause that the old reference points to now has the new number.

        Levels that are numbered inside a sentence, and so are no clauses, must stay the same.
        """
        before, after = old.number, new.number
        if "footnote" in (before[0], after[0]):  # Each table counts its own, so the next is meant.
            sides = zip(self._notes, (before, after), match, strict=True)
            notes = (
                min(own[mark], key=lambda n: (n < run[0], abs(n - run[0])), default=-1)
                for own, mark, run in sides
            )
            return before != after and tuple(notes) in self._pairs
        while before not in self._moves and before not in self._known:
            if before[-1] != after[-1] or min(len(before), len(after)) <= 2:
                return False
            before, after = before[:-1], after[:-1]
        return before != after and self._moves.get(before) == after


def _range_lengths(text: str) -> list[int]:
    return [
        int(b.number[-1]) - int(a.number[-1])
        for a, b in pairwise(find_references(text))
        if _RANGE.fullmatch(text, a.end, b.start) or "between" in text[: a.start].split()[-2:]
        if (a.number[-1] + b.number[-1]).isdecimal()
    ]


def _notes(version: Version) -> dict[Number, list[int]]:
    """The places of the sentences that open with each footnote mark."""
    places = defaultdict(list)
    for place, sentence in enumerate(version.sentences):
        if found := _NOTE_OPENING.match(sentence.text):
            places[_footnote(found[0])].append(place)
    return places


def _openings(version: Version) -> dict[str, int]:
    """The place of each numbered sentence whose words no other numbered sentence has."""
    places = defaultdict(list)
    for place, block in enumerate(version.blocks):
        if block.label and version.label(single(place)):
            places[letters(version.body(single(place)))].append(place)
    return {key: found[0] for key, found in places.items() if key and len(found) == 1}
