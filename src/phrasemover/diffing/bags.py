"""Weighted bags of words, which say how much wording two sentences have in common."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from phrasemover.diffing.version import Version, single
from phrasemover.text.tokens import Token

_FUNCTION_WEIGHT = 0.3

Bag = dict[str, float]
"""A weight for each word key."""


def make_bags(versions: Sequence[Version], places: Sequence[list[int]]) -> list[dict[int, Bag]]:
    """For each version, the bags of some of its sentences. Rare words weigh most."""
    sides = list(zip(versions, places, strict=True))
    old_uses, new_uses = (
        Counter(key for place in chosen for key in {t.key for t in version.tokens(single(place))})
        for version, chosen in sides
    )
    size = max(*map(len, places), 10)
    rarity = {
        key: math.log(1 + size / uses) / math.log(1 + size)
        for key, uses in (old_uses | new_uses).items()
    }
    return [
        {place: _bag(version.tokens(single(place)), rarity) for place in chosen}
        for version, chosen in sides
    ]


def _bag(tokens: Sequence[Token], rarity: dict[str, float]) -> Bag:
    """A value is mostly just a value of its kind: "rose 5%" has much in common with "rose 7%"."""
    parts = []
    for token in tokens:
        weight = rarity[token.key]
        if token.quantity:
            parts.append({token.key: weight / 3, f"a {token.quantity.kind}": 0.5 * (weight + 0.3)})
        elif token.kind != "mark":
            share = 1.0 if token.kind == "content" else _FUNCTION_WEIGHT
            parts.append({token.key: weight * share})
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
