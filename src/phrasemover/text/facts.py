"""What word vectors blur and readers cannot ignore: numbers, dates, negation and direction.

This module finds the words that state such facts, and the negations and directions in which two
sentences conflict. `quantities` reads the values of numbers and dates.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import category

from phrasemover.text import fact_words as known
from phrasemover.text.numbers import values
from phrasemover.text.wording import KeyedWord, keyed_words

_YEAR = re.compile(r"(?:19|20)\d\d")
_WITH_UNIT = re.compile(r"[\d.,]+(?!(?:st|nd|rd|th|k|m|mn|bn|tn)$)[a-z]+")
_JAPANESE_DATE_UNITS = ("年", "年度", "月", "日")
_NOT_A_COUNT = ("no", "the", "any", "this", "that", "which", "some")
_REACH = 4
"""How many words on each side of a direction say what it is the direction of."""


class Fact(NamedTuple):
    first: int
    stop: int
    """The range of its words."""
    kind: str
    """number, date, negation, direction or degree."""
    value: Hashable = None
    """The scale and pole of a direction or degree, or the standard name of a date in words."""


Conflict = tuple[list[Fact], list[Fact]]
"""The facts of the old sentence and of the new one that disagree."""


@dataclass(frozen=True)
class Reason:
    """A difference that makes a sentence `changed`."""

    kind: str
    """Such as "negation" or "number"; docs/documents.md lists them."""
    old: tuple[str, ...]
    new: tuple[str, ...]
    """The words at issue, as written. One side may have none."""

    def __str__(self) -> str:
        old, new = (", ".join(words) or "(none)" for words in (self.old, self.new))
        return f"{self.kind}: {old} → {new}"


class Statement:
    """A text, its words, and the facts that they state."""

    def __init__(self, text: str, lang: str) -> None:
        self.text, self.lang = text, lang
        self.words = keyed_words(text, lang)
        self.keys = {word.key for word in self.words}
        self.facts = find_facts(self.words)

    def of(self, kind: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind == kind]

    def form(self, place: int) -> str:
        """The word at this position in lower case, or "" past either end."""
        return _form(self.words, place)

    def span(self, fact: Fact) -> tuple[int, int]:
        return self.words[fact.first].start, self.words[fact.stop - 1].end


def opposed(first: str, second: str, lang: str) -> bool:
    """Whether one text denies what the other says, or gives it the opposite direction.

    This uses word lists and no model. It suits texts that are worded much alike.
    """
    old, new = Statement(first, lang), Statement(second, lang)
    return any(negated(old, new)) or any(flipped(old, new, "direction"))


def find_facts(words: Sequence[KeyedWord]) -> list[Fact]:
    """The facts in order. The weights of the word scores were fitted to exactly these spans."""
    facts = list(_numerals(words))
    for place, word in enumerate(words):
        if date := _date(words, place):
            facts.append(date)
        if _denies(words, place):
            polite = place > 1 and words[place - 1].form == "ませ"  # quoted with its verb
            facts.append(Fact(place - 2 * polite, place + 1, "negation"))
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


def _numerals(words: Sequence[KeyedWord]) -> Iterator[Fact]:
    """The words of each number, with its sign, scale and unit."""
    stop = 0
    for place, word in enumerate(words):
        if place < stop or not _is_numeral(words, place):
            continue
        stop = place + 1 + (word.form.endswith("ty") and _is_numeral(words, place + 1))
        while _form(words, stop) in known.SCALES:
            stop += 1
        first, scaled = place - (_form(words, place - 1) in known.CURRENCY_SIGNS), stop
        if first == place and (_form(words, stop), _form(words, stop + 1)) == ("per", "cent"):
            stop += 2
        elif first == place and _form(words, stop) in known.UNITS:
            stop += 1 + (_form(words, stop + 1) in ("point", "points"))
        bare = first == place and stop == scaled and not _WITH_UNIT.fullmatch(word.form)
        dated = _is_month(words, place - 1) or _is_month(words, place + 1)
        dated = bare and (dated or bool(_YEAR.fullmatch(word.form)))
        kind = "date" if dated or _form(words, place + 1) in _JAPANESE_DATE_UNITS else "number"
        yield Fact(first - (_form(words, first - 1) in known.MINUS_SIGNS), stop, kind)


def _is_numeral(words: Sequence[KeyedWord], place: int) -> bool:
    form = _form(words, place)
    if not form or (form == "one" and _form(words, place - 1) in _NOT_A_COUNT):
        return False
    named = form in known.COUNTS or (form.isascii() and len(form) > 2 and form in known.SCALES)
    word = words[place].parsed
    return (
        named or category(form[-1]) == "No" or bool(values(word) or values(word._replace(tag=())))
    )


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
            return Fact(place, place + 2, "date", f"{known.RELATIVE[form]} {period}")
    return None


def _denies(words: Sequence[KeyedWord], place: int) -> bool:
    word, following = words[place], _form(words, place + 1)
    if (word.form, following) == ("not", "only") or (word.form == "no" and following.isdigit()):
        return False
    forms = (word.form, word.parsed.normal, word.key)
    return word.form.endswith("n't") or not known.NEGATIONS.isdisjoint(forms)


def flipped(old: Statement, new: Statement, kind: str) -> Conflict:
    """The directions, or degrees, that went from one pole of a scale to another."""
    scales: dict[int, Conflict] = {}
    for side, statement in enumerate((old, new)):
        for fact in statement.of(kind):
            assert isinstance(fact.value, tuple)
            if not _points_to_text(statement, fact) and not _is_in_name(statement, fact):
                scales.setdefault(fact.value[0], ([], []))[side].append(fact)
    pairs = [
        pair for a, b in scales.values() for pair in _partners(old, a, new, b)
        if pair[0].value != pair[1].value
    ]  # fmt: skip
    return [a for a, _ in pairs], [b for _, b in pairs]


def _points_to_text(statement: Statement, fact: Fact) -> bool:
    """Whether "below" or 以下 refers to a place in the document, and compares nothing."""
    word = statement.words[fact.first]
    if word.form not in known.POINTERS:
        return False
    if word.form.isascii():
        return not statement.text[word.end : word.end + 1].isspace()
    numbers = statement.of("number") + statement.of("date")
    return not any(0 <= fact.first - number.stop < 2 for number in numbers)


def _is_in_name(statement: Statement, fact: Fact) -> bool:
    """Whether a word begins a name in the middle of a sentence, as in "the Lower Saxony plant"."""
    forms = [word.parsed.form for word in statement.words[max(0, fact.first - 1) : fact.first + 2]]
    return fact.first > 0 and [form.istitle() for form in forms] == [False, True, True]


def _partners(
    old: Statement, a: list[Fact], new: Statement, b: list[Fact]
) -> Iterator[tuple[Fact, Fact]]:
    """Pair the facts of one scale that stand among the same words, the best matches first."""
    after: dict[str, list[tuple[Fact, float]]] = {}
    for y in b:
        for key, weight in _surroundings(new, y).items():
            after.setdefault(key, []).append((y, weight))
    likeness: dict[tuple[Fact, Fact], float] = {}
    for x in a:
        for key, weight in _surroundings(old, x).items():
            for y, other in after.get(key, ()):
                likeness[x, y] = likeness.get((x, y), 0.3 * (x.value == y.value)) + weight * other
    lone = len(a) == len(b) == 1
    taken: set[tuple[int, Fact]] = set()
    for x, y in sorted(likeness, key=lambda pair: -likeness[pair]):
        if taken.isdisjoint({(0, x), (1, y)}) and likeness[x, y] >= (0.2 if lone else 0.7):
            taken |= {(0, x), (1, y)}
            yield x, y


def _surroundings(statement: Statement, fact: Fact) -> dict[str, float]:
    """The words near a fact. Close ones weigh most, and what comes just before it weighs extra."""
    near = {
        f"before {statement.form(fact.first - 1)}": 0.6,
        f"after {statement.form(fact.stop)}": 0.4,
    }
    for step in range(_REACH, 0, -1):
        for place in (fact.first - step, fact.first + step):
            if statement.form(place) and not statement.words[place].function:
                near[statement.words[place].key] = step**-0.5
    return near


def negated(old: Statement, new: Statement) -> Conflict:
    """The negations of a word that the other sentence has too, but does not deny."""
    a, b = old.of("negation") + _prefixed(old, new), new.of("negation") + _prefixed(new, old)
    denied_before, denied_after = (
        [_scope(s, f) for f in facts] for s, facts in ((old, a), (new, b))
    )
    lost = list(_lifted(a, denied_before, denied_after, new))
    gained = list(_lifted(b, denied_after, denied_before, old))
    # With as many negations as before, one has only moved unless two words traded places.
    return (lost, gained) if len(a) != len(b) or (lost and gained) else ([], [])


def _lifted(
    facts: list[Fact], scopes: list[str], other_scopes: Iterable[str], other: Statement
) -> Iterator[Fact]:
    left = Counter(other_scopes)
    for fact, scope in zip(facts, scopes, strict=True):
        left[scope] -= 1
        if left[scope] < 0 and (not scope or scope in other.keys):
            yield fact


def _prefixed(own: Statement, other: Statement) -> list[Fact]:
    """Words such as "unlikely" where the other sentence has "likely", which is then their value."""
    keys = {word.form: word.key for word in other.words}
    return [
        Fact(place, place + 1, "negation", keys[rest])
        for place, word in enumerate(own.words)
        if word.key not in other.keys
        for prefix in known.NEGATIVE_PREFIXES
        if word.form.startswith(prefix)
        and len(rest := word.form[len(prefix) :]) > (3 if prefix.isascii() else 1)
        and rest in keys
    ]


def _scope(statement: Statement, negation: Fact) -> str:
    """The key of the content word that is denied: the next in English, the last in Japanese."""
    if isinstance(negation.value, str):
        return negation.value
    words, place = statement.words, negation.stop - 1
    suffix = not words[place].form.isascii() and words[place].parsed.tag[:1] != ("接頭辞",)
    beside = reversed(words[max(0, place - 8) : place]) if suffix else words[place + 1 : place + 9]
    return next((w.key for w in beside if not w.function and w.form not in known.FILLERS), "")
