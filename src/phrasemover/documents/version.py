"""One of the two documents, and how much its sentences have in common with the other's."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from phrasemover.results.diff import Passage
from phrasemover.text.facts import Statement
from phrasemover.text.normalise import normalise
from phrasemover.text.sentences import split_sentences, unwrap
from phrasemover.text.wording import keyed_words

_TYPOGRAPHY = str.maketrans("‘’“”‐‑–−", "''\"\"----")
_LOOSE_SPACE = re.compile(r"(?<=[\u3000-\u9fff]) | (?=[\u3000-\u9fff])|(?<=-) (?=[a-z])")
_FUNCTION_WEIGHT = 0.3

Bag = dict[str, float]
"""A weight for each word key."""


class Match(NamedTuple):
    """Sentences of the old document, and those of the new that they became."""

    old: range
    new: range

    @staticmethod
    def between(old: int, new: int) -> "Match":
        return Match(range(old, old + 1), range(new, new + 1))


class Version:
    def __init__(self, text: str, lang: str) -> None:
        self.text, self.lang = text, lang
        self.sentences = split_sentences(text)
        self.wordings = [wording(sentence.text) for sentence in self.sentences]
        self.bags: dict[int, Bag] = {}
        """For the sentences that have no twin in the other document."""
        self._statements: dict[range, Statement] = {}

    def __len__(self) -> int:
        return len(self.sentences)

    def place(self, run: range) -> Passage:
        first, last = self.sentences[run[0]], self.sentences[run[-1]]
        return Passage(first.start, last.end, run, first.block)

    def written(self, run: range) -> str:
        return self.text[self.sentences[run[0]].start : self.sentences[run[-1]].end]

    def statement(self, run: range) -> Statement:
        """The sentences on one line, as the model reads them."""
        if run not in self._statements:
            line = unwrap(self.written(run))[0]
            self._statements[run] = Statement(line, keyed_words(line, self.lang))
        return self._statements[run]


def wording(text: str) -> str:
    """Equal for sentences that differ only in spacing, width of letters, or style of quotes."""
    return _LOOSE_SPACE.sub("", " ".join(normalise(text).text.translate(_TYPOGRAPHY).split()))


def fill_bags(old: Version, old_open: list[int], new: Version, new_open: list[int]) -> None:
    """A word weighs less the more sentences it is in, and little if it is a function word."""
    sides = [
        (version, {place: version.statement(range(place, place + 1)) for place in places})
        for version, places in ((old, old_open), (new, new_open))
    ]
    old_uses, new_uses = (Counter(key for s in own.values() for key in s.keys) for _, own in sides)
    size = max(len(old_open), len(new_open), 10)
    rarity = {
        key: math.log(1 + size / uses) / math.log(1 + size)
        for key, uses in (old_uses | new_uses).items()
    }
    for version, statements in sides:
        for place, statement in statements.items():
            version.bags[place] = _bag(statement, rarity)


def _bag(statement: Statement, rarity: dict[str, float]) -> Bag:
    """A fact is partly just a fact of its kind: "rose 5%" has much in common with "fell 7%"."""
    kinds = {place: f.kind for f in statement.facts for place in range(f.first, f.stop)}
    parts = []
    for place, word in enumerate(statement.words):
        weight = rarity[word.key] * (_FUNCTION_WEIGHT if word.function else 1.0)
        if place in kinds:
            parts.append({word.key: weight / 2, f"a {kinds[place]}": weight / 2})
        else:
            parts.append({word.key: weight})
    return pooled(parts)


def pooled(bags: Iterable[Bag]) -> Bag:
    total: Bag = {}
    for bag in bags:
        for key, weight in bag.items():
            total[key] = total.get(key, 0.0) + weight
    return total


def shared(a: Bag, b: Bag) -> float:
    return sum(min(weight, b[key]) for key, weight in a.items() if key in b)


def overlap(a: Bag, b: Bag) -> float:
    """The share of both bags' weight that they have in common."""
    return 2 * shared(a, b) / (sum(a.values()) + sum(b.values())) if a and b else 0.0
