"""The figures that moved in a sentence, each paired with the one for the same period."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from phrasemover.diffing import vocabulary, weights
from phrasemover.diffing.periods import find_periods
from phrasemover.diffing.phrases import noun_phrases, quoted, word_runs
from phrasemover.diffing.references import find_references
from phrasemover.results.diff import Movement
from phrasemover.text.language import is_japanese
from phrasemover.text.runs import common_runs
from phrasemover.text.tokens import Token, tokenize

_CONTEXT = 50
_VERB = re.compile(
    r"\b(?:was|were|is|are|will|to be|increased|decreased|rose|fell|grew|declined"
    r"|totall?ed|reached|remained|to exceed)\b|[はがも]"
)
_CLAUSE_END = re.compile(r"[,;] (?!net\b)|、")
_SAME_CHANGE = re.compile(r",? or | \(|(?: (?:in|for|during) [^;]{0,50}?)?,? and (?:by )?")
"""What leads from one figure for a change to another: "fell $5 million, or 3%, and 8% for…"."""
_TO_LEVEL = re.compile(r",? to |[^は]{0,12}(?:[増減][加少]|上昇|低下)して?、?")
"""What leads from a change to the level that it reached."""
_COUNTED = re.compile(r"\d[一-龥]")
"""A Japanese number with what it counts, as in ４事業所."""
_TO_ITS_NOUN = re.compile(r"(?: and \S+ \w+illion)?(?: (?:of|in)(?: its| our)?)? [“\"]?")
_AND_ANOTHER, _ANOTHER_AND = re.compile(r" and \W?\d"), re.compile(r"(?:\d%?|illion) and $")
_LENGTH_OF_TIME = re.compile(r"\b(?:next|last|past|trailing) $")
_MODEL = re.compile(r"(?:[a-z,] [A-Z]\w*|\b[a-z]+[A-Z]\w*)[®™ ]+$")
"""A name whose number is part of it, as in "the Model 3"."""
_JOINT = re.compile(
    r" (?:of|and|for|by|from|&)(?: total| other)? "
    r"|の|及び|による|における|向け|・|(?:の結果|により).{1,4}た"
)
_PART_OF_NAME = re.compile(
    r"(?i)\b(?:proceeds from|(?:re)?payments? o[fn]|(?:re)?purchases? of|issuances? of)"
    r" [^$;]{0,50}$|税[一-龥]{1,5}前[一-龥]+$"
)
"""What makes another measure of the noun before a figure, as in "repayments of debt of $5"."""
_TOPIC = re.compile("(?:[益失高費額金]|原価)は$")
_RESULT_LOST = "営業損失", "経常損失", "純損失"
_SALES = re.compile(r"(?i)sales|revenue|売上|収益")
_LOSS = re.compile(r"(?i)\bloss(?:es)?\b|損失|損益")


class Figure(NamedTuple):
    token: Token
    value: float
    """Negative for a fall, as in "decreased 5%"."""
    unit: str
    measure: str
    is_comparative: bool
    is_change: bool
    """Whether it is by how much the measure rose or fell, and not the measure's level."""
    is_loss: bool
    is_to_date: bool
    """Whether it is for the year to date, in a sentence that also gives the quarter."""
    is_aside: bool
    """Whether it stands in brackets."""

    @property
    def subject(self) -> frozenset[str]:
        """The words of the measure, which are the same for a profit and for a loss."""
        name = _LOSS.sub("利益" if is_japanese(self.measure) else "income", self.measure)
        return frozenset(token.key for token in tokenize(name) if token.kind == "content")

    def written(self, is_negative: bool) -> str:
        """With a minus sign, if only its sentence makes it negative."""
        has_sign = not is_negative or self.token.quantity.value < 0  # type: ignore[operator, union-attr]
        return self.token.text if has_sign else f"−{self.token.text}"


class Moved(NamedTuple):
    movements: list[Movement]
    extents: tuple[set[int], set[int]]
    """Where the figures that have a partner start, in the old text and in the new one."""


def prose_movements(old: str, new: str) -> Moved:
    """Pair the figures by their measures and their places in the sentence.

    Last period's figure comes back as this period's comparative. That is no movement, so from
    "4,000 (3,000 a year before)" to "100 (4,000 a year before)" only 4,000 → 100 is one.
    """
    olds, news = list(find_figures(old)), list(find_figures(new))
    pairs = _paired(old, new, olds, news) if olds and news else []
    moved = [(a, b) for a, b in pairs if (a.value, a.is_loss) != (b.value, b.is_loss)]
    earlier = {(abs(a.value), a.unit) for a, _ in moved}
    current = [(a, b) for a, b in moved if (abs(b.value), b.unit) not in earlier] or moved
    current = [(a, b) for a, b in current if not b.is_comparative] or current
    spans = [[m.months for m in find_periods(text) if m.kind == "span"] for text in (old, new)]
    levels = {b.measure for _, b in current if not b.is_change}
    movements, named = [], set()
    for a, b in current:
        if b.is_change and b.unit != "%" and b.measure in levels:
            continue  # the move of the level is that very sum
        is_unlike = spans[0] != spans[1] and (b.is_to_date or not news[-1].is_to_date)
        weight = weights.COMPARATIVE if b.is_comparative or is_unlike else 1.0
        if b.is_change and (b.unit != "%" or b.measure in levels):
            weight *= weights.CHANGE[b.measure in levels]
        key = b.measure, b.unit, b.is_change
        weight *= weights.LATER_FIGURE if b.is_to_date or b.is_aside or key in named else 1.0
        named.add(key)
        # A loss is negative beside a profit. From loss to loss, it is the loss that is measured.
        is_turn = a.is_loss != b.is_loss
        before, after = (-abs(f.value) if f.is_loss and is_turn else f.value for f in (a, b))
        texts = a.written(before < 0), b.written(after < 0)
        movements.append(Movement(_name(a, b), *texts, before, after, b.unit, weight=weight))
    return Moved(movements, ({a.token.start for a, _ in pairs}, {b.token.start for _, b in pairs}))


def _name(old: Figure, new: Figure) -> str:
    measure = (old.measure if new.is_loss and not old.is_loss else new.measure) or old.measure
    if is_japanese(measure):
        return measure + ("（増減）" if new.is_change else "")
    notes = {"change": new.is_change, "year to date": new.is_to_date}
    note = ", ".join(note for note, applies in notes.items() if applies)
    return f"{measure} ({note})".strip() if note else measure


def _paired(
    old: str, new: str, olds: Sequence[Figure], news: Sequence[Figure]
) -> list[tuple[Figure, Figure]]:
    """In order within a measure that both sides give as often; else by the words around them."""
    groups: dict[object, tuple[list[Figure], list[Figure]]] = defaultdict(lambda: ([], []))
    is_lone = len(olds) == len(news) == 1 and _may_be_one(olds[0], news[0])
    for side, figures in enumerate((olds, news)):
        for f in figures:
            groups[f.unit, is_lone or (f.subject, f.is_change, f.is_comparative)][side].append(f)
    pairs = [p for a, b in groups.values() if len(a) == len(b) for p in zip(a, b, strict=True)]
    taken = set(map(id, chain(*pairs)))
    free = [{f.token: f for f in side if id(f) not in taken} for side in (olds, news)]
    sides = [tokenize(old), tokenize(new)]
    slots = [
        [f"<{t.quantity.kind}{t.quantity.unit}>" if t.quantity else t.key for t in s] for s in sides
    ]
    for first, second, size in common_runs(*slots):
        for a, b in zip(sides[0][first : first + size], sides[1][second:], strict=False):
            if size > 1 and (x := free[0].get(a)) and (y := free[1].get(b)):
                pairs += [(x, y)] if _may_be_one(x, y) else []
    alike = [(a, b) for a, b in pairs if (a.is_change, a.is_aside) == (b.is_change, b.is_aside)]
    return sorted(alike, key=lambda pair: pair[1].token.start)


def _may_be_one(old: Figure, new: Figure) -> bool:
    """Whether two figures can measure the same: their names share a word, or one has no name."""
    is_renamed = all(_SALES.search(figure.measure) for figure in (old, new))
    return bool(old.subject & new.subject) or not (old.subject and new.subject) or is_renamed


def find_figures(text: str) -> Iterator[Figure]:
    """The numbers of a sentence that are neither periods nor references."""
    tokens = tokenize(text)
    named = [(m.start, m.end) for m in find_periods(text)]
    named += [(reference.start, reference.end) for reference in find_references(text)]
    lengths = [m for m in find_periods(text) if m.kind in ("quarter", "span")]
    has_quarter = any(not m.is_to_date for m in lengths)
    previous: Figure | None = None
    done = done_outside = 0
    for place, token in enumerate(tokens):
        quantity = token.quantity
        if not quantity or not isinstance(quantity.value, float) or quantity.unit == "th":
            continue
        if any(start < token.end and token.start < end for start, end in named):
            continue
        start, end, value = token.start, token.end, quantity.value
        before = text[max(0, start - _CONTEXT) : start]
        gap = text[previous.token.end if previous else 0 : start]
        if _LENGTH_OF_TIME.search(before) or (token.text.isdigit() and _MODEL.search(before)):
            continue
        turn = vocabulary.BEFORE_CHANGE.search(before) or vocabulary.AFTER_CHANGE.match(text, end)
        goes_on = previous and previous.is_change and _SAME_CHANGE.fullmatch(gap)
        is_fall = turn["fall"] if turn else goes_on and previous and previous.value < 0
        is_aside = _depth(text[:start]) > 0 and not (turn or goes_on)
        period = next((m for m in lengths if m.start > start), None)
        if previous and previous.is_change and _TO_LEVEL.fullmatch(gap):
            measure = previous.measure
        else:
            since = tokens[done if _depth(text[:start]) else done_outside : place]
            measure = _measure(text, since, tokens[place + 1 : place + 8], previous)
        is_lost = measure.endswith(_RESULT_LOST) and quantity.unit != "%" and not is_aside
        is_loss = vocabulary.BEFORE_LOSS.search(before) or vocabulary.AFTER_LOSS.match(text, end)
        previous = Figure(
            token,
            -abs(value) if is_fall else value,
            "%" if quantity.unit == "percentage point" else quantity.unit,
            measure,
            is_comparative=_is_earlier(text, start, end)
            or bool(vocabulary.BEFORE_COMPARATIVE.search(before)),
            is_change=bool(turn or goes_on),
            is_loss=bool(is_loss or is_lost),
            is_to_date=bool(has_quarter and period and period.is_to_date),
            is_aside=is_aside,
        )
        yield previous
        done = place + 1
        done_outside = done_outside if is_aside else done


def _depth(text: str) -> int:
    return sum(map(text.count, "(（")) - sum(map(text.count, ")）"))


def _is_earlier(text: str, start: int, end: int) -> bool:
    """In "$5 and $7 as of May 1 and June 1", whether a figure goes with the earlier date."""
    dates = [m.months for m in find_periods(text) if m.start > end and m.kind in ("day", "year")]
    is_first, is_second = _AND_ANOTHER.match(text, end), _ANOTHER_AND.search(text, 0, start)
    if len(dates) < 2 or not (is_first or is_second):
        return False
    return dates[0] < dates[1] if is_first else dates[1] < dates[0]


def _measure(
    text: str, before: Sequence[Token], after: Sequence[Token], previous: Figure | None
) -> str:
    """What a figure measures, from the tokens since the last figure and a few after it.

    That is the noun before it ("revenue of $5"), else the subject of its verb, else the noun after
    it ("sold 5 plants" gives "plants sold"), else whatever the last figure measured.
    """
    runs, following = _nouns(before), _nouns(after)
    if following and following[0][0] is after[0] and _COUNTED.match(text, after[0].start - 1):
        return quoted(text, following[0])
    gap = text[runs[-1][-1].end : before[-1].end + 1] if runs else None
    if runs and (
        (gap or "").lstrip(")") in (" of ", " of approximately ")
        or (not runs[-1][-1].form.isascii() and runs[-1][-1] == before[-1])
    ):
        longer = _PART_OF_NAME.search(text, before[0].start, runs[-1][-1].end)
        return longer[0] if longer else quoted(text, runs[-1])
    if gap and gap.startswith(("と合わせ", "とあわせ", "を含め")):  # a total, and not that part
        return text[runs[-1][0].start : before[-1].end]
    verbs = list(_VERB.finditer(text, before[0].start, before[-1].end)) if before else []
    verbs.sort(key=lambda verb: not text.endswith(", ", 0, verb.start()))
    # A measure that は makes the topic holds across the clauses that explain it.
    verbs.sort(key=lambda verb: bool(_TOPIC.search(text, max(verb.start() - 4, 0), verb.end())))
    for verb in verbs if not is_japanese(text) else reversed(verbs):
        ends = [-1, *(found.start() for found in _CLAUSE_END.finditer(text, 0, verb.start()))]
        # In "the claim, which we dispute, is", the subject ends at the comma before the last.
        bounds = ends[:-1] if text.endswith(", ", 0, verb.start()) else [*ends, verb.start()]
        opening, close = [-1, *bounds][-2:]
        subject = [r for r in runs if opening < r[0].start and r[-1].end <= close]
        if subject:
            longer = _PART_OF_NAME.search(text, opening + 1, verb.start())
            return longer[0] if longer and is_japanese(text) else _subject(text, subject)
    if following and _TO_ITS_NOUN.fullmatch(text, after[0].start - 1, following[0][0].start):
        done = [token.text for token in before[-2:] if token.role == "verb"][:1]
        return " ".join([quoted(text, following[0]), *done])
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
    while last < len(joints) and _JOINT.fullmatch(joints[last]):
        last += 1
    while first > 0 and _JOINT.fullmatch(joints[first - 1]):
        first -= 1
    return text[runs[first][0].start : runs[last][-1].end]
