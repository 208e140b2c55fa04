"""Which of some similar texts conflict in negation or direction, without testing every pair.

Texts have the same stance if they deny the same words and give the same directions to the same
words. Texts of one stance do not conflict, so one text of each stance is tested for all of them.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from sys import intern

from phrasemover.text.fact_words import NEGATIVE_PREFIXES
from phrasemover.text.facts import Statement, flipped, negated

_NEIGHBOURS = 2
"""How many content words on each side of a negation or a direction tell what it applies to."""


class Stances:
    """Numbers the stances of sets of similar texts, and tests pairs of stances for a conflict."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._examples: list[str] = []

    def add(self, texts: Sequence[str]) -> list[int]:
        """The stance of each of some distinct texts. No stance is shared with an earlier call."""
        numbers: dict[Hashable, int] = {}
        stances = []
        for text, key in zip(texts, _keys(texts, self._lang), strict=True):
            stances.append(numbers.setdefault(key, len(self._examples)))
            if stances[-1] == len(self._examples):
                self._examples.append(text)
        return stances

    def conflict(self, first: int, second: int) -> str | None:
        """The kind of conflict between two stances, "negation" or "direction", if there is one."""
        if first == second:
            return None
        return _conflict(*sorted((self._examples[first], self._examples[second])), self._lang)


_statement = lru_cache(1_024)(Statement)


@lru_cache(2**16)
def _conflict(first: str, second: str, lang: str) -> str | None:
    a, b = _statement(first, lang), _statement(second, lang)
    if any(negated(a, b)):
        return "negation"
    return "direction" if any(flipped(a, b, "direction")) else None


def _keys(texts: Sequence[str], lang: str) -> Iterator[Hashable]:
    """For each text, its negations and directions, and the words that any text applies one to."""
    if len(texts) <= 2:  # testing them costs no more than this would
        yield from texts
        return
    outlines = [_outline(Statement(text, lang)) for text in texts]
    uses = Counter(word for _, words in outlines for word in words)
    # A word that only one text has, such as a reference code, can conflict with nothing.
    at_issue = {
        word for facts, _ in outlines for _, near in facts for word in near if uses[word] > 1
    }
    for word in uses:
        for prefix in NEGATIVE_PREFIXES:
            if word.startswith(prefix) and word[len(prefix) :] in uses:
                at_issue |= {word, word[len(prefix) :]}
    for facts, words in outlines:
        stated = tuple((fact, tuple(w for w in near if w in at_issue)) for fact, near in facts)
        yield stated, frozenset(at_issue.intersection(words))


def _outline(statement: Statement) -> tuple[list[tuple[Hashable, list[str]]], tuple[str, ...]]:
    """A text's negations and directions, each with the words around it, and all its words."""
    words = statement.words

    def content(places: Iterable[int]) -> list[str]:
        found = (words[place] for place in places if 0 <= place < len(words))
        keys = [w.key for w in found if not w.function and not any(map(str.isdigit, w.form))]
        return keys[:_NEIGHBOURS]

    facts: list[tuple[Hashable, list[str]]] = []
    for fact in statement.facts:
        if fact.kind in ("negation", "direction"):
            before = content(range(fact.first - 1, fact.first - 9, -1))
            after = content(range(fact.stop, fact.stop + 8))
            facts.append(((fact.value, words[fact.first].key), before + after))
    return facts, tuple({intern(name) for word in words for name in (word.key, word.form)})
