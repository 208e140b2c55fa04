"""Reporting periods, and the proof that a date only moved on with them.

The documents have rolled forward if they state later periods, or if several of their sentences
move a period by the same step. A date is then rolled if it moved by that step, is one of their
periods, is no deadline, target, maturity or term, and its sentence reports on that period.
"""

import math
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from phrasemover.diffing import vocabulary
from phrasemover.diffing.version import Version, letters, single
from phrasemover.text.references import QUARTERS
from phrasemover.text.tokens import tokenize

_LENGTHS = {"three": 3, "six": 6, "nine": 9, "twelve": 12}
_MONTHS = "|".join([*_LENGTHS, r"\d\d?"])
_SPAN = re.compile(
    rf"""(?ix) \b({_MONTHS})(?=(?:-?\sand\s(?:{_MONTHS}))?[\s-]months?
        (?:\speriods?)?\s(?:(?:then\s)?ended|of\s(?:fiscal\s|the\syear|\d{{4}})))"""
)
_COUNT = re.compile(r"第\s?(\d{1,3})\s?(?:期|事業年度|連結会計年度)")
_JOINED = re.compile(r",? ?(?:and|to|or|及び|および|と|、)? ?")
_STRETCH = re.compile(r"<day> ?(?:to|[-–—~～]) ?<day>:?")
_JAPANESE_STATE = re.compile("(?:です|[あお]りま(?:す|せん))。$")
_WITNESSES = 3
"""So many different sentences show a step together. Two could be one date corrected twice."""
_SLACK = 0.4
"""In months. Fiscal periods of whole weeks end up to a week or so from the end of a month."""
_YEARS_BACK = {False: 2, True: 10}
"""How old a year may be: a comparative of a statement, or in a table, one of a long summary."""
_FILING_MONTHS = 4
"""A report is signed within so many months of the end of its period."""
_COVER_SENTENCES = 30
_CONTEXT = 60


class Mention(NamedTuple):
    """A date, or the name of a period, in a text."""

    start: int
    end: int
    kind: Literal["day", "month", "year", "season", "quarter", "span", "count"]
    """A season is a date with no year, a span is "nine months", and a count is 第9期."""
    months: float
    """When it ends, in months from the year 0, or for the last four kinds, from their own start."""
    is_reported: bool = False
    """Whether its words call it a reporting period, as "the year ended" and "as of" do."""
    is_term: bool = False
    """Whether its words make it a deadline, a target, a maturity or the start of a term."""
    is_past: bool = False
    """Whether its sentence tells of what has happened."""
    is_described: bool = False
    """Whether its text says how things stood in that period, as every report does anew."""
    is_part: bool = False
    """Whether it bounds a stretch of days that is all that a table row is called."""
    is_signed: bool = False
    """Whether it is the date beside a signature."""

    @property
    def is_to_date(self) -> bool:
        """Whether it is a span of more than one quarter."""
        return self.kind == "span" and self.months > 3


@lru_cache(maxsize=4_096)
def find_periods(text: str, is_heading_row: bool = False) -> tuple[Mention, ...]:
    """The mentions in order. Those that head the columns of a table are reporting periods."""
    if not (bare := sorted(_bare_mentions(text))):
        return ()
    looks_ahead = bool(vocabulary.LOOKS_AHEAD.search(text))
    is_sentence = text.endswith((".", "。", ";")) and not is_heading_row
    tense = "" if looks_ahead else _tense(text)
    is_all = len(bare) == 1 and not letters(text[: bare[0].start] + text[bare[0].end :])
    breaks = [0, *(found.end() for found in vocabulary.NEXT_CLAUSE.finditer(text)), len(text)]
    mentions: list[Mention] = []
    for found in bare:
        before, after = text[max(0, found.start - _CONTEXT) : found.start], text[found.end :]
        if mentions and _JOINED.fullmatch(text, mentions[-1].end, found.start):
            is_reported, is_term = mentions[-1].is_reported, mentions[-1].is_term
        else:
            is_compared = bool(vocabulary.BEFORE_COMPARED.search(before))
            is_reported = is_compared or bool(vocabulary.BEFORE_PERIOD.search(before))
            is_term = bool(vocabulary.BEFORE_TERM.search(before))
        stands_alone = is_heading_row or is_all or found.kind == "span"
        is_reported |= stands_alone or bool(vocabulary.AFTER_PERIOD.match(after))
        is_term = is_term or bool(vocabulary.AFTER_TERM.match(after))
        # "Fiscal 2025" and "Q4" name a forecast's period as well as a report's.
        is_dated = found.kind == "count" or (is_reported and found.kind not in ("year", "quarter"))
        is_term = is_term or (looks_ahead and not (is_dated or is_compared))
        is_title = not (is_sentence or looks_ahead) and (is_dated or not letters(before))
        clause = text[slice(*breaks[bisect(breaks, found.start) - 1 :][:2])]
        is_described = (
            (is_title or (stands_alone and not is_sentence))
            or ((is_reported or text.endswith("follows:")) and vocabulary.PRESENTS.search(clause))
            # The present tense reports only on a day: "there is no rent in 2025" sets a term.
            or ((tense == "past" or (is_dated and not is_term)) and _has_finding(clause))
        )
        traits = is_reported, is_term, tense == "past", bool(is_described)
        mentions.append(Mention(*found[:4], *traits))
    return tuple(mentions)


def _has_finding(clause: str) -> bool:
    """Whether a clause says that nothing happened, or how things stood, as every report does anew.

    "We closed the plant in 2024" does neither: with another date it is another event.
    """
    if vocabulary.ALL_CLEAR.search(clause) and (_tense(clause) or "not have" in clause):
        return True
    is_news = vocabulary.BAD_NEWS.search(clause) and not vocabulary.TURN.search(clause)
    return bool(vocabulary.STATE_OR_TREND.search(clause)) and not is_news


def names_only_periods(words: str) -> bool:
    """Whether words such as "and first nine months" say nothing but which period is meant."""
    rest = (t for t in tokenize(vocabulary.PERIOD_WORD.sub(" ", words)) if t.kind != "mark")
    return bool(vocabulary.PERIOD_WORD.search(words)) and all(
        t.role in ("article", "preposition", "coordinator") for t in rest
    )


def lengths_in(text: str) -> set[bool]:
    """False if a text speaks of a quarter, True if of the year to date, or both, or neither."""
    return {m.is_to_date for m in find_periods(text) if m.kind in ("quarter", "span")}


def _tense(text: str) -> Literal["past", "state", ""]:
    """By the first verb that shows one. "Is sold" is a state, "has sold" past, "vests" neither."""
    tokens = tokenize(text)
    for place, token in enumerate(tokens):
        is_perfect = token.form in ("has", "have") and any(
            t.tense == "past" for t in tokens[place:][:3]
        )
        if token.tense == "past" or is_perfect:
            return "past"
        if token.form in ("is", "are", "has", "have") or token.role == "modal":
            return "" if token.role == "modal" else "state"
    return "state" if _JAPANESE_STATE.search(text) else ""


def _bare_mentions(text: str) -> Iterator[Mention]:
    for token in tokenize(text):
        if token.quantity and isinstance(date := token.quantity.value, tuple):
            year, month, day = date
            kind = "season" if not year else "day" if day else "month" if month else "year"
            yield Mention(token.start, token.end, kind, _months(year, month, day))  # type: ignore[arg-type]
        elif token.quantity and token.key in QUARTERS:
            yield Mention(token.start, token.end, "quarter", 3 * int(token.key[1]))
    for found in _SPAN.finditer(text):
        yield Mention(*found.span(), "span", _LENGTHS.get(found[1].lower()) or int(found[1]))
    for found in _COUNT.finditer(text):
        yield Mention(*found.span(), "count", 12 * int(found[1]))


def _months(year: int | None, month: int | None, day: int | None) -> float:
    return 12 * (year or 0) + (month or 12) - (1 - day / 30.5 if day else 0)


def periods_of(version: Version, run: range) -> tuple[Mention, ...]:
    """The mentions in a sentence's body. A date in a table's data cell is a term of its row."""
    block, text = version.blocks[run[0]], version.body(run)
    row = block.row
    mentions = find_periods(text, bool(row and row.role == "header"))
    is_part = bool(row and _STRETCH.fullmatch(without_periods(row.label or text)))
    if is_part or block.kind in ("heading", "furniture"):
        mentions = tuple(m._replace(is_described=True, is_part=is_part) for m in mentions)
    if text.startswith(("Date:", "Dated:")):
        beside = version.wordings[max(run[0] - 3, 0) : run[0] + 4]
        mentions = tuple(m._replace(is_signed="/s/" in "".join(beside)) for m in mentions)
    if not row or not row.values:
        return mentions
    return tuple(m._replace(is_term=m.is_term or m.start >= len(row.label)) for m in mentions)


def without_periods(text: str) -> str:
    """The text with the kind of each period in its place."""
    for mention in reversed(find_periods(text)):
        text = f"{text[: mention.start]}<{mention.kind}>{text[mention.end :]}"
    return text


def stated_period(version: Version) -> float | None:
    """The end of the period that the file states, or that a title near its top names."""
    if period := version.document.period:
        return _months(period.year, period.month, period.day)
    for place in range(min(_COVER_SENTENCES, len(version) - 1)):
        line = version.body(single(place))
        if version.roles[place] == "prose" and vocabulary.COVER_LINE.fullmatch(line):
            dated = [m.months for m in find_periods(line) if m.kind in ("day", "month", "year")]
            if dated:
                return max(dated)
    return None


def in_step(old: Sequence[Mention], new: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Pair the mentions of each kind in order, for as long as both sentences have one."""
    for kind in {mention.kind for mention in old}:
        olds, news = ([m for m in side if m.kind == kind] for side in (old, new))
        yield from zip(olds, news, strict=False)


class Roll:
    """How far the reporting period moved from one version to the next, if it did.

    `sentences` has the mentions of the old and the new side of each different edited sentence.
    """

    def __init__(
        self, old: Version, new: Version, sentences: Iterable[tuple[Sequence[Mention], ...]]
    ) -> None:
        witnesses: dict[int, list[Mention]] = defaultdict(list)
        self._years: Counter[float] = Counter()
        """For each year, how many new sentences tell of it in the past tense."""
        for olds, news in sentences:
            self._years.update({m.months for m in news if m.is_past and m.kind == "year"})
            moves = [(a, b) for a, b in in_step(olds, news) if not (a.is_term or b.is_term)]
            for step, mention in {_step(a, b): b for a, b in moves[::-1]}.items():
                witnesses[step].append(mention)
        shown = {
            step: mentions
            for step, mentions in witnesses.items()
            if step > 0 and len(mentions) >= _WITNESSES and any(m.is_reported for m in mentions)
        }
        self.start, self.end = stated_period(old), stated_period(new)
        self.steps = set(shown)
        """In months. Beside the step of the period, its comparatives may move by a whole year."""
        if self.start and self.end:
            step = round(self.end - self.start)
            self.steps = {step, *(self.steps & {12})} if step > 0 else set()
        self.end = self.end or _likely_end([m for mentions in shown.values() for m in mentions])

    def __bool__(self) -> bool:
        return bool(self.steps)

    def is_new_event(self, mention: Mention) -> bool:
        """Whether a date tells when something happened, since the old version's period ended."""
        is_event = mention.kind in ("day", "month") and not (mention.is_reported or mention.is_term)
        return is_event and mention.is_past and mention.months > (self.start or math.inf)

    def explains(self, old: Mention, new: Mention, beside: Sequence[Mention]) -> bool:
        """Whether the documents prove that one mention is the other rolled forward.

        `beside` has all the mentions of the new sentence.
        """
        step = _step(old, new)
        lags = old.months - (self.start or 0), new.months - (self.end or 0)
        if self.steps and old.is_signed and new.is_signed:
            return all(0 < lag < _FILING_MONTHS for lag in lags)
        if old.kind != new.kind or step <= 0 or not self.steps:
            return False
        is_own = new.kind == "day" and all(abs(lag) < _SLACK for lag in lags)
        if (old.is_term or new.is_term) and not (is_own and new.is_reported):
            return False
        if not new.is_described:
            return False
        if new.kind in ("season", "quarter", "span"):
            return step in {each % 12 for each in self.steps}
        if new.kind == "count" or not self.end:
            return step in self.steps
        if new.kind == "year":
            return self._explains_year(new, step, beside, self.end)
        age, length = self.end - new.months, min(3, *self.steps)
        ends_a_period = abs(age - length * round(age / length)) < _SLACK and age > -_SLACK
        is_inside = new.is_part and -_SLACK < age < step + _SLACK
        return (is_inside or (ends_a_period and new.is_reported)) and step in self.steps

    def _explains_year(
        self, new: Mention, step: int, beside: Sequence[Mention], end: float
    ) -> bool:
        """An earlier year alone, as in "we sold it in 2022", dates an event and is no period."""
        age = end - new.months
        # A fiscal year may be named after the calendar year in which it will end.
        has_begun = age > -12 or (age > -24 and self._years[new.months] >= _WITNESSES)
        latest = max(m.months for m in beside if m.kind in ("day", "month", "year"))
        is_period = end - latest < 12 + (_SLACK if new.is_reported else -_SLACK)
        is_period = is_period or (new.is_reported and not new.is_past)  # the heading of a column
        turned = self.start and (end - _SLACK) // 12 > (self.start - _SLACK) // 12
        steps = self.steps | ({12} if turned and max(self.steps) < 12 else set())
        is_recent = age <= 12 * _YEARS_BACK[new.is_reported] + _SLACK
        return has_begun and is_period and is_recent and step in steps


def _step(old: Mention, new: Mention) -> int:
    """In whole months, or 0 if it is no whole number of them. A date with no year comes round."""
    months = new.months - old.months
    if abs(months - round(months)) > _SLACK:
        return 0
    return round(months) % 12 if new.kind in ("season", "quarter", "span") else round(months)


def _likely_end(mentions: Sequence[Mention]) -> float | None:
    """The period that most of the rolled sentences name, by its day if any of them gives one."""
    for kinds in (("day", "month"), ("year",)):
        counts = Counter(m.months for m in mentions if m.kind in kinds)
        if counts:
            return max(months for months, n in counts.items() if 2 * n >= max(counts.values()))
    return None
