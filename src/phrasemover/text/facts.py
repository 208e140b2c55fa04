"""What vectors blur and readers cannot ignore: numbers, dates, negation and direction."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import category, numeric

from phrasemover.text import fact_words as known
from phrasemover.text.numbers import values
from phrasemover.text.wording import KeyedWord

_SUFFIX = re.compile(r"[\d.,]+([a-z]+)")
_ORDINAL = ("st", "nd", "rd", "th")
_YEAR = re.compile(r"(?:19|20)\d\d")
_JAPANESE_DATE_UNITS = ("年", "年度", "月", "日")
_JOINTS = ("", "to", "-", "–", "〜", "～")
_NOT_A_COUNT = ("no", "the", "any", "this", "that", "which", "some")


class Fact(NamedTuple):
    first: int
    stop: int
    """The range of its words."""
    kind: str
    value: Hashable


@dataclass(frozen=True)
class Reason:
    """A difference that makes a sentence `changed` however close its vectors are."""

    kind: str
    """number, date, negation, direction, degree, name, order, unknown word, topic or content."""
    old: tuple[str, ...]
    new: tuple[str, ...]
    """The words at issue, as written. One side may have none."""

    def __str__(self) -> str:
        old, new = (", ".join(words) or "(none)" for words in (self.old, self.new))
        return f"{self.kind}: {old} → {new}"


class Statement:
    """A text, its words, and the facts that they state."""

    def __init__(self, text: str, words: Sequence[KeyedWord]) -> None:
        self.text, self.words = text, words
        self.keys = {word.key for word in words}
        self.facts = find_facts(words)

    def of(self, kind: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind == kind]

    def quote(self, facts: Sequence[Fact]) -> tuple[str, ...]:
        """As written. The parts of a date or a range stay together."""
        spans: list[tuple[int, int]] = []
        for fact in sorted(facts, key=lambda fact: fact.first):
            start, end = self.words[fact.first].start, self.words[fact.stop - 1].end
            if spans and self.text[spans[-1][1] : start].strip() in _JOINTS:
                start = spans.pop()[0]
            spans.append((start, end))
        return tuple(dict.fromkeys(self.text[start:end] for start, end in spans))

    def bracketed(self, fact: Fact) -> bool:
        start, end = self.words[fact.first].start, self.words[fact.stop - 1].end
        return "(" in self.text[max(0, start - 1) : end]

    def around(self, facts: Sequence[Fact]) -> list[str]:
        """The words that are no part of these facts."""
        inside = {place for fact in facts for place in range(fact.first, fact.stop)}
        return [word.key for place, word in enumerate(self.words) if place not in inside]


def find_facts(words: Sequence[KeyedWord]) -> list[Fact]:
    facts = list(_quantities(words))
    for place, word in enumerate(words):
        if date := _date(words, place):
            facts.append(date)
        if _denies(words, place):
            polite = place > 1 and words[place - 1].form == "ませ"  # quoted with its verb
            facts.append(Fact(place - 2 * polite, place + 1, "negation", "not"))
        if word.form in known.MONTHS and date:
            continue
        for kind, table in (("direction", known.DIRECTIONS), ("degree", known.DEGREES)):
            poles = next((table[key] for key in _spellings(word) if key in table), ())
            facts += [Fact(place, place + 1, kind, pole) for pole in poles]
    return sorted(facts, key=lambda fact: fact.first)


def _spellings(word: KeyedWord) -> tuple[str, ...]:
    """Sudachi keeps compounds such as 上昇率 whole, so their two ends are tried too."""
    ends = () if word.form.isascii() else (word.form[-2:], word.form[:2])
    return word.form, word.parsed.normal, word.key, *ends


def _form(words: Sequence[KeyedWord], place: int) -> str:
    return words[place].form if 0 <= place < len(words) else ""


def _quantities(words: Sequence[KeyedWord]) -> Iterator[Fact]:
    """Each number with its sign, scale and unit: $1.5 billion is 1,500 million dollars."""
    stop = 0
    for place, word in enumerate(words):
        if place < stop or not (amounts := _amounts(words, place)):
            continue
        first, stop, unit = place, place + 1, ""
        if word.form.endswith("ty") and (ones := _amounts(words, stop)) and ones[0] < 10:
            amounts, stop = [amounts[0] + ones[0]], stop + 1
        if (suffix := _SUFFIX.fullmatch(word.form)) and suffix[1] not in _ORDINAL:
            amounts[-1] *= known.SCALES.get(suffix[1], 1.0)
            unit = "" if suffix[1] in known.SCALES else known.UNITS.get(suffix[1], suffix[1])
        while _form(words, stop) in known.SCALES:
            amounts[-1] *= known.SCALES[words[stop].form]
            stop += 1
        if _form(words, first - 1) in known.CURRENCY_SIGNS:
            first, unit = first - 1, words[first - 1].form
        elif (_form(words, stop), _form(words, stop + 1)) == ("per", "cent"):
            unit, stop = "%", stop + 2
        elif _form(words, stop) in known.UNITS:
            unit, stop = known.UNITS[words[stop].form], stop + 1
            stop += _form(words, stop) in ("point", "points")
        if _form(words, first - 1) in known.MINUS_SIGNS:
            first, amounts[0] = first - 1, -amounts[0]
        kind = "date" if _is_date(words, place, unit) else "number"
        yield Fact(first, stop, kind, (*(f"{amount:.15g}" for amount in amounts), unit))


def _amounts(words: Sequence[KeyedWord], place: int) -> list[float]:
    form = _form(words, place)
    if not form or (form == "one" and _form(words, place - 1) in _NOT_A_COUNT):
        return []
    if form in known.COUNTS:
        return [known.COUNTS[form]]
    if form.isascii() and len(form) > 2 and form in known.SCALES:
        return [known.SCALES[form]]
    word = words[place].parsed
    if category(form[-1]) == "No":  # 5½, 10² and ②
        whole, mark = values(word._replace(form=form[:-1], tag=())), numeric(form[-1], 0.0)
        return [sum(whole) + mark] if mark < 1 else [*whole, mark]
    return values(word) or (values(word._replace(tag=())) if word.tag else [])


def _is_date(words: Sequence[KeyedWord], place: int, unit: str) -> bool:
    if _form(words, place + 1) in _JAPANESE_DATE_UNITS:
        return True
    beside_month = _is_month(words, place - 1) or _is_month(words, place + 1)
    return not unit and (beside_month or bool(_YEAR.fullmatch(words[place].form)))


def _is_month(words: Sequence[KeyedWord], place: int) -> bool:
    form = _form(words, place)
    if form in ("may", "march", "mar"):
        placed = _form(words, place - 1) in ("in", "of", "by", "until", "since", "from", "on")
        return placed or words[place].parsed.form.istitle() or _form(words, place + 1).isdigit()
    return form in known.MONTHS


def _date(words: Sequence[KeyedWord], place: int) -> Fact | None:
    form = words[place].form.removesuffix("'s")
    if _is_month(words, place) or (form != words[place].form and form in known.MONTHS):
        return Fact(place, place + 1, "date", known.MONTHS[form])
    if form in known.DATES:
        return Fact(place, place + 1, "date", known.DATES[form])
    if form in known.RELATIVE and place + 1 < len(words):
        period = words[place + 1].form.removesuffix("'s").removesuffix("s")
        if period in known.PERIODS:
            return Fact(place, place + 2, "date", (known.RELATIVE[form], period))
    return None


def _denies(words: Sequence[KeyedWord], place: int) -> bool:
    word, following = words[place], _form(words, place + 1)
    if (word.form, following) == ("not", "only") or (word.form == "no" and following.isdigit()):
        return False
    forms = (word.form, word.parsed.normal, word.key)
    return word.form.endswith("n't") or not known.NEGATIONS.isdisjoint(forms)


def conflicts(old: Statement, new: Statement) -> list[Reason]:
    """The facts in which two versions of a sentence differ."""
    found = {
        "direction": _flipped(old, new, "direction"),
        "negation": _negated(old, new),
        "number": _replaced(old, new, "number"),
        "date": _replaced(old, new, "date"),
        "degree": _flipped(old, new, "degree"),
    }
    return [Reason(kind, old.quote(a), new.quote(b)) for kind, (a, b) in found.items() if a or b]


_Both = tuple[list[Fact], list[Fact]]


def _surplus(own: Statement, facts: list[Fact], others: list[Fact], other: Statement) -> list[Fact]:
    """The facts with no equal on the other side. Words that both sides use are paired first."""
    left = Counter(fact.value for fact in others)
    surplus = []
    for fact in sorted(facts, key=lambda fact: own.words[fact.first].key not in other.keys):
        left[fact.value] -= 1
        if left[fact.value] < 0:
            surplus.append(fact)
    return surplus


def _exchanged(old: Statement, a: list[Fact], new: Statement, b: list[Fact]) -> _Both:
    """Equal facts that took each other's places. Moving a whole clause is no exchange."""

    def with_lead(statement: Statement, facts: list[Fact]) -> Counter[Hashable]:
        return Counter((_form(statement.words, fact.first - 1), fact.value) for fact in facts)

    pairs = [(x, y) for x, y in zip(a, b, strict=True) if x.value != y.value]
    if pairs and old.around(a) != new.around(b) and with_lead(old, a) == with_lead(new, b):
        return [], []
    return [x for x, _ in pairs], [y for _, y in pairs]


def _replaced(old: Statement, new: Statement, kind: str) -> _Both:
    a, b = old.of(kind), new.of(kind)
    lost, gained = _surplus(old, a, b, new), _surplus(new, b, a, old)
    if lost or gained:
        return lost, gained
    if kind == "date":  # "5 July" is "July 5", so days and names are each compared in their order
        for named in (True, False):
            x, y = ([f for f in facts if isinstance(f.value, str) == named] for facts in (a, b))
            if (both := _exchanged(old, x, new, y))[0]:
                return both
        return [], []
    if old.around(a) == new.around(b):  # accounts put a loss in brackets
        pairs = [(x, y) for x, y in zip(a, b, strict=True) if old.bracketed(x) != new.bracketed(y)]
        if pairs:
            return [x for x, _ in pairs], [y for _, y in pairs]
    return _exchanged(old, a, new, b)


def _flipped(old: Statement, new: Statement, kind: str) -> _Both:
    """Words that went from one pole of a scale to another."""
    scales: dict[int, _Both] = {}
    for side, statement in enumerate((old, new)):
        for fact in statement.of(kind):
            assert isinstance(fact.value, tuple)
            scales.setdefault(fact.value[0], ([], []))[side].append(fact)
    flipped: _Both = [], []
    for a, b in scales.values():
        lost, gained = _surplus(old, a, b, new), _surplus(new, b, a, old)
        if not lost and not gained:
            lost, gained = _exchanged(old, a, new, b)
        elif not (lost and gained):
            lost, gained = _in_same_place(old, a, new, b)
        flipped[0].extend(lost)
        flipped[1].extend(gained)
    return flipped


def _in_same_place(old: Statement, a: list[Fact], new: Statement, b: list[Fact]) -> _Both:
    """Opposite poles after the same two words, which the counts miss if a clause was added."""

    def by_lead(statement: Statement, facts: list[Fact]) -> dict[tuple[str, str], list[Fact]]:
        leads: dict[tuple[str, str], list[Fact]] = {}
        for fact in facts:
            lead = _form(statement.words, fact.first - 2), _form(statement.words, fact.first - 1)
            leads.setdefault(lead, []).append(fact)
        return leads

    before, after = by_lead(old, a), by_lead(new, b)
    pairs = [(before[lead][0], after[lead][0]) for lead in before if lead in after]
    pairs = [(x, y) for x, y in pairs if x.value != y.value]
    return [x for x, _ in pairs], [y for _, y in pairs]


def _negated(old: Statement, new: Statement) -> _Both:
    a = old.of("negation") + _prefixed(old, new)
    b = new.of("negation") + _prefixed(new, old)
    if len(a) != len(b):
        return a, b
    denied_before, denied_after = {_scope(old, f) for f in a}, {_scope(new, f) for f in b}
    now_affirmed = (denied_before - denied_after) & new.keys
    once_affirmed = (denied_after - denied_before) & old.keys
    return (a, b) if now_affirmed and once_affirmed else ([], [])


def _prefixed(own: Statement, other: Statement) -> list[Fact]:
    """Words such as "unlikely" where the other version has "likely"."""
    forms = {word.form for word in other.words}
    return [
        Fact(place, place + 1, "negation", "not")
        for place, word in enumerate(own.words)
        if word.key not in other.keys
        and any(
            word.form.startswith(prefix)
            and len(rest := word.form[len(prefix) :]) > (3 if prefix.isascii() else 1)
            and rest in forms
            for prefix in known.NEGATIVE_PREFIXES
        )
    ]


def _scope(statement: Statement, negation: Fact) -> str:
    """The content word that is denied: the next in English, the last in Japanese."""
    words, place = statement.words, negation.stop - 1
    suffix = not words[place].form.isascii() and words[place].parsed.tag[:1] != ("接頭辞",)
    beside = reversed(words[max(0, place - 8) : place]) if suffix else words[place + 1 : place + 9]
    return next((word.key for word in beside if not word.function), "")
