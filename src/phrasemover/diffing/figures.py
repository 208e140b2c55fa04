"""The figures that moved in a sentence, each paired with the one for the same period."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from phrasemover.diffing import vocabulary
from phrasemover.diffing.periods import find_periods
from phrasemover.diffing.phrases import noun_phrases, quoted, word_runs
from phrasemover.diffing.references import find_references
from phrasemover.results.diff import Movement
from phrasemover.text.language import is_japanese
from phrasemover.text.runs import common_runs
from phrasemover.text.tokens import Token, tokenize

COMPARATIVE = 0.25
"""The weight that a movement starts with if it is not of this period against the last. Else 1."""

CHANGE = 0.6
"""Likewise for a sum by which a measure moved, or a rate beside its level: both swing widely."""

_CONTEXT = 50
_VERB = re.compile(
    r"\b(?:was|were|is|are|had|has|have|will|to be|increased|decreased|rose|fell|grew|declined"
    r"|totall?ed|reached|remained|to exceed)\b|[はがも]"
)
_CLAUSE_END = re.compile(r"[,;] (?!net\b)|、")
_SAME_CHANGE = re.compile(r",? or | \(|(?: (?:in|for|during) [^;]{0,50}?)?,? and (?:by )?")
"""What leads from one figure for a change to another: "fell $5 million, or 3%, and 8% for…"."""


class _Figure(NamedTuple):
    token: Token
    written: str
    """With the word that makes it negative, as in "decreased 5%"."""
    value: float
    unit: str
    measure: str
    is_comparative: bool
    is_change: bool
    """Whether it is by how much the measure rose or fell, and not the measure's level."""


class Moved(NamedTuple):
    movements: list[Movement]
    extents: tuple[set[int], set[int]]
    """Where the figures that have a partner start, in the old text and in the new one."""


def prose_movements(old: str, new: str) -> Moved:
    """Pair the figures by their place in the sentence.

    Last period's figure comes back as this period's comparative. That is no movement, so from
    "4,000 (3,000 a year before)" to "100 (4,000 a year before)" only 4,000 → 100 is one.
    """
    olds, news = list(_figures(old)), list(_figures(new))
    pairs = _paired(old, new, olds, news) if olds and news else []
    pairs = [(a, b) for a, b in pairs if a.is_change == b.is_change]
    moved = [(a, b) for a, b in pairs if a.value != b.value]
    earlier = {(a.value, a.unit) for a, _ in moved}
    current = [(a, b) for a, b in moved if (b.value, b.unit) not in earlier] or moved
    spans = [[m for m in find_periods(text) if m.kind == "span"] for text in (old, new)]
    other_span = [m.months for m in spans[0]] != [m.months for m in spans[1]]
    levels = {b.measure for _, b in current if not b.is_change}
    movements = []
    for a, b in current:
        measure = b.measure or a.measure
        if b.is_change:
            measure += "（増減）" if is_japanese(new) else " (change)"
        weight = COMPARATIVE if b.is_comparative or other_span else 1.0
        weight *= CHANGE if b.is_change and (b.unit != "%" or b.measure in levels) else 1.0
        movements.append(
            Movement(measure, a.written, b.written, a.value, b.value, b.unit, weight=weight)
        )
    return Moved(movements, ({a.token.start for a, _ in pairs}, {b.token.start for _, b in pairs}))


def _paired(
    old: str, new: str, olds: Sequence[_Figure], news: Sequence[_Figure]
) -> list[tuple[_Figure, _Figure]]:
    """By the words around them; or where those were rewritten, in order within a measure."""
    sides = [tokenize(old), tokenize(new)]
    slots = [
        [f"<{t.quantity.kind}{t.quantity.unit}>" if t.quantity else t.key for t in s] for s in sides
    ]
    by_token = [{figure.token: figure for figure in figures} for figures in (olds, news)]
    pairs = []
    for first, second, size in common_runs(*slots):
        for a, b in zip(sides[0][first : first + size], sides[1][second:], strict=False):
            if size > 1 and a in by_token[0] and b in by_token[1]:
                pairs.append((by_token[0].pop(a), by_token[1].pop(b)))
    left: dict[object, tuple[list[_Figure], list[_Figure]]] = defaultdict(lambda: ([], []))
    is_alone = len(olds) == len(news) == 1
    for side, figures in enumerate(by_token):
        for figure in figures.values():
            left[is_alone or figure.measure.casefold(), figure.unit][side].append(figure)
    for firsts, seconds in left.values():
        pairs += zip(firsts, seconds, strict=True) if len(firsts) == len(seconds) else ()
    return sorted(pairs, key=lambda pair: pair[1].token.start)


def _figures(text: str) -> Iterator[_Figure]:
    """The numbers of a sentence that are neither periods nor references."""
    tokens = () if vocabulary.RUN_TOGETHER.search(text) else tokenize(text)
    named = [(found.start, found.end) for found in (*find_periods(text), *find_references(text))]
    previous: _Figure | None = None
    done = 0
    for place, token in enumerate(tokens):
        quantity = token.quantity
        if not quantity or not isinstance(quantity.value, float) or quantity.unit == "th":
            continue
        if any(start < token.end and token.start < end for start, end in named):
            continue
        start, end, value = token.start, token.end, quantity.value
        before = text[max(0, start - _CONTEXT) : start]
        is_change = bool(
            vocabulary.BEFORE_CHANGE.search(before) or vocabulary.AFTER_CHANGE.match(text, end)
        )
        written = token.text
        if fall := vocabulary.BEFORE_FALL.search(before):
            written, value = fall[0] + written, -abs(value)
        elif fall := vocabulary.AFTER_FALL.match(text, end):
            written, value = written + fall[0], -abs(value)
        elif (
            previous
            and previous.is_change
            and _SAME_CHANGE.fullmatch(text, previous.token.end, start)
        ):
            is_change = True
            if previous.value < 0 < value:
                written, value = f"−{written}", -value
        measure = _measure(text, tokens[done:place], tokens[place + 1 : place + 6], previous)
        is_comparative = bool(vocabulary.BEFORE_COMPARATIVE.search(before))
        previous = _Figure(token, written, value, quantity.unit, measure, is_comparative, is_change)
        yield previous
        done = place + 1


def _measure(
    text: str, before: Sequence[Token], after: Sequence[Token], previous: _Figure | None
) -> str:
    """What a figure measures, from the tokens since the last figure and a few after it.

    That is the noun before it ("revenue of $5"), else the subject of its verb, else the noun after
    it ("sold 5 plants" gives "plants sold"), else whatever the last figure measured.
    """
    runs = _nouns(before)
    gap = text[runs[-1][-1].end : before[-1].end + 1] if runs else None
    if runs and (
        gap in (" of ", " of approximately ")
        or (not runs[-1][-1].form.isascii() and runs[-1][-1] == before[-1])
    ):
        return quoted(text, runs[-1])
    verbs = list(_VERB.finditer(text, before[0].start, before[-1].end)) if before else []
    for verb in verbs if not is_japanese(text) else reversed(verbs):
        opening = max(
            (m.start() for m in _CLAUSE_END.finditer(text, 0, verb.start() - 2)), default=-1
        )
        subject = [r for r in runs if opening < r[0].start and r[-1].end <= verb.start()]
        if subject:
            return _subject(text, subject)
    following = _nouns(after)
    if following and re.fullmatch(
        " |(?: of| in) ", text[after[0].start - 1 : following[0][0].start]
    ):
        verb = [token.text for token in before[-2:] if token.role == "verb"][:1]
        return " ".join([quoted(text, following[0]), *verb])
    return previous.measure if previous else quoted(text, runs[-1]) if runs else ""


def _nouns(tokens: Sequence[Token]) -> list[tuple[Token, ...]]:
    """The runs of content words, without those that only speak of a period or a movement."""
    blanked = [
        token._replace(role="filler") if vocabulary.MOVEMENT_WORD.fullmatch(token.form) else token
        for token in tokens
    ]
    return [phrase for run in word_runs(blanked) for phrase in noun_phrases(run)]


def _subject(text: str, runs: Sequence[tuple[Token, ...]]) -> str:
    """All of a short English subject; else its head, with what "of" or の joins to that."""
    is_english = runs[0][0].form.isascii() and runs[-1][-1].form.isascii()
    if is_english and runs[-1][-1].end - runs[0][0].start <= _CONTEXT:
        return text[runs[0][0].start : runs[-1][-1].end]
    first = last = 0 if is_english else len(runs) - 1
    joints = [text[a[-1].end : b[0].start] for a, b in pairwise(runs)]
    while last < len(joints) and joints[last] in (" of ", " and ", " for ", " by ", " from "):
        last += 1
    while first > 0 and joints[first - 1] in ("の", "及び", "による", "・"):
        first -= 1
    return text[runs[first][0].start : runs[last][-1].end]
