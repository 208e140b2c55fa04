"""Which of some similar texts conflict in negation or direction, without comparing every pair.

Texts have the same stance if they deny the same words and give the same directions to the same
words. Texts of one stance do not conflict, so one text of each stance is compared for all of them.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from sys import intern

from phrasemover.claims.findings import OPPOSED_PREFIXES, find
from phrasemover.claims.pairs import Pair
from phrasemover.lexicon.wordings import find_grades
from phrasemover.text.tokens import Token, tokenize

_NEIGHBOURS = 2
"""How many content words on each side of a negation or a direction tell what it applies to."""


class Stances:
    """Numbers the stances of sets of similar texts, and tests pairs of stances for a conflict."""

    def __init__(self) -> None:
        self._examples: list[str] = []

    def add(self, texts: Sequence[str]) -> list[int]:
        """The stance of each of some distinct texts. No stance is shared with an earlier call."""
        numbers: dict[Hashable, int] = {}
        stances = []
        for text, key in zip(texts, _keys(texts), strict=True):
            stances.append(numbers.setdefault(key, len(self._examples)))
            if stances[-1] == len(self._examples):
                self._examples.append(text)
        return stances

    def conflict(self, first: int, second: int) -> str | None:
        """The kind of conflict between two stances, "negation" or "direction", if there is one."""
        if first == second:
            return None
        return conflict(*sorted((self._examples[first], self._examples[second])))


@lru_cache(2**16)
def conflict(first: str, second: str) -> str | None:
    """Whether the comparison finds an edit that is a "negation", or a change of "direction"."""
    kinds = (finding.conflict for finding in find(Pair(first, second), None))
    return max(filter(None, kinds), default=None)


def _keys(texts: Sequence[str]) -> Iterator[Hashable]:
    """For each text, its negations and directions, and the words that any text applies one to."""
    if len(texts) <= 2:  # comparing them costs no more than this would
        yield from texts
        return
    outlines = [_outline(text) for text in texts]
    uses = Counter(word for _, words in outlines for word in words)
    # A word that only one text has, such as a reference code, can conflict with nothing.
    at_issue = {
        word for facts, _ in outlines for _, near in facts for word in near if uses[word] > 1
    }
    for word in uses:
        for other, prefix in OPPOSED_PREFIXES:
            if word.startswith(prefix) and (opposite := other + word[len(prefix) :]) in uses:
                at_issue |= {word, opposite}
    for facts, words in outlines:
        stated = tuple((fact, tuple(w for w in near if w in at_issue)) for fact, near in facts)
        yield stated, frozenset(at_issue.intersection(words))


def _outline(text: str) -> tuple[list[tuple[str, list[str]]], tuple[str, ...]]:
    """A text's negating and graded words, each with the words around it, and all its words."""
    tokens, grades = tokenize(text), find_grades(None, text)

    def content(side: Iterable[Token]) -> Iterator[str]:
        return islice((token.key for token in side if token.kind == "content"), _NEIGHBOURS)

    facts = [
        (token.key, [*content(reversed(tokens[:place])), *content(tokens[place + 1 :])])
        for place, token in enumerate(tokens)
        if token.role == "negation"
        or (("", token.form) in OPPOSED_PREFIXES and not token.form.isascii())
        or any(grade.start < token.end and token.start < grade.end for grade in grades)
    ]
    return facts, tuple({intern(name) for token in tokens for name in (token.key, token.form)})
