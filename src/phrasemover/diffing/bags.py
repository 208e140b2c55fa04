"""Weighted bags of words, which say how much wording two sentences have in common."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from phrasemover.diffing.version import Version, single

_FUNCTION_WEIGHT = 0.3

Bag = dict[str, float]
"""A weight for each word key."""


def make_bags(versions: Sequence[Version], places: Sequence[list[int]]) -> list[dict[int, Bag]]:
    """For each version, the bags of some of its sentences. Rare words weigh most."""
    old_uses, new_uses = (
        Counter(value for at in own for value in {t.value for t in version.tokens(single(at))})
        for version, own in zip(versions, places, strict=True)
    )
    size = max(*map(len, places), 10)
    rarity = {
        value: math.log(1 + size / uses) / math.log(1 + size)
        for value, uses in (old_uses | new_uses).items()
    }
    return [
        {place: _bag(version, single(place), rarity) for place in own}
        for version, own in zip(versions, places, strict=True)
    ]


def _bag(version: Version, run: range, rarity: dict[str, float]) -> Bag:
    """A fact is partly just a fact of its kind: "rose 5%" has much in common with "fell 7%"."""
    statement = version.statement(run)
    kinds = {statement.words[fact.first].start: fact.kind for fact in statement.facts}
    parts = []
    for token in version.tokens(run):
        minor = token.word.function if token.word else token.kind == "reference"
        weight = rarity[token.value] * (_FUNCTION_WEIGHT if minor else 1.0)
        if not token.word:
            parts.append({token.value: weight / 3, f"a {token.kind}": 0.5 * (weight + 0.3)})
        elif token.start in kinds:
            parts.append({token.value: weight / 2, f"a {kinds[token.start]}": weight / 2})
        else:
            parts.append({token.value: weight})
    return pooled(parts)


def pooled(bags: Iterable[Bag]) -> Bag:
    total: Bag = {}
    for bag in bags:
        for key, weight in bag.items():
            total[key] = total.get(key, 0.0) + weight
    return total


def shared(a: Bag, b: Bag) -> float:
    """The weight that two bags have in common."""
    return sum(min(weight, b[key]) for key, weight in a.items() if key in b)


def overlap(a: Bag, b: Bag) -> float:
    """The share of both bags' weight that they have in common."""
    return 2 * shared(a, b) / (sum(a.values()) + sum(b.values())) if a and b else 0.0
