"""Tokens as senses, in which "prior to" and "before" are one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple, cast

from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import Token, tokenize
from phrasemover.text.words import CONTENT_ROLES, Role

_LONGEST = 8
"""The most tokens of a listed wording."""


class Sense(NamedTuple):
    """A word or phrase. Two senses are alike if they share one of their `names`."""

    names: frozenset[str]
    role: Role
    first: Token
    last: Token

    @property
    def is_content(self) -> bool:
        return self.role in CONTENT_ROLES


def senses(tokens: Sequence[Token], lang: str, with_lists: bool = True) -> list[Sense]:
    """The longest listed wordings, and the other tokens one by one."""
    groups, beginnings = _groups(lang, with_lists)
    found, start = [], 0
    while start < len(tokens):
        token, length = tokens[start], 1
        names, role, joined = frozenset([token.key]), token.role, ""
        for count, last in enumerate(tokens[start : start + _LONGEST], 1):
            joined += last.key
            if joined in groups and token.role != "name":
                length, (names, role) = count, groups[joined]
            if joined not in beginnings:
                break
        # A listed noun or verb keeps the role that its own form shows.
        role = token.role if role in CONTENT_ROLES and token.kind == "content" else role
        found.append(Sense(names, role, token, tokens[start + length - 1]))
        start += length
    return found


def senses_of(text: str) -> list[Sense]:
    return senses(tokenize(text), "ja" if is_japanese(text) else "en")


def unshared(old: Sequence[Sense], new: Sequence[Sense]) -> tuple[list[Sense], list[Sense]]:
    """The senses of each side that are left when each has been paired with one like it."""
    places = defaultdict(list)
    for place, sense in reversed(list(enumerate(new))):
        for name in sense.names:
            places[name].append(place)
    free = dict(enumerate(new))
    exact = {sense: place for place, sense in free.items()}
    lost = []
    for sense in [sense for sense in old if free.pop(exact.get(sense, -1), None) is None]:
        alike = (place for name in sorted(sense.names) for place in places[name] if place in free)
        if free.pop(next(alike, -1), None) is None:
            lost.append(sense)
    return lost, list(free.values())


@cache
def _groups(lang: str, with_lists: bool) -> tuple[dict[str, tuple[frozenset[str], Role]], set[str]]:
    """Each wording's groups and role by its joined keys, and how the longer wordings begin."""
    groups: dict[str, tuple[frozenset[str], Role]] = {}
    beginnings: set[str] = set()
    listed = files("phrasemover") / "data" / f"equivalents-{lang}.txt"
    for line in listed.read_text("utf-8").splitlines():
        role, _, wordings = line.partition(": ")
        if line.startswith("#") or (role in CONTENT_ROLES and not with_lists):
            continue
        for wording in wordings.split(", "):
            keys = [token.key for token in tokenize(wording)]
            beginnings.update("".join(keys[:count]) for count in range(1, len(keys)))
            joined = "".join(keys)
            names, first_role = groups.get(joined, (frozenset([joined]), cast(Role, role)))
            groups[joined] = names | {line}, first_role
    return groups, beginnings
