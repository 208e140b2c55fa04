"""The differences between two sentences that rules can find, without any model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from phrasemover.text.english import stem
from phrasemover.text.fact_words import DIRECTIONS
from phrasemover.text.facts import Conflict, Fact, Statement, flipped, negated
from phrasemover.text.rewrites import vocabulary
from phrasemover.text.rewrites.outcomes import realised
from phrasemover.text.rewrites.revision import Revision, Rewrite
from phrasemover.text.rewrites.tokens import Token

_LONGEST_EXCHANGE = 4
"""The most words in a phrase that takes the place of another."""
_SHORT_SENTENCE = 20
_MOST_REWRITTEN = 0.4
"""The largest share of their tokens in which two sentences that are much alike differ."""


class Discrepancy(NamedTuple):
    """A reason before it is quoted: its kind, and the tokens at issue in each sentence."""

    kind: str
    tokens: Rewrite


def value_differences(revision: Revision) -> list[Discrepancy]:
    """The numbers, identifiers and dates that differ in value, apart from routine ones."""
    found = []
    for kind, members in (
        ("number", "number"),
        ("identifier", "identifier"),
        ("date", "date period"),
    ):
        lost, gained = ([t for t in side if t.kind in members] for side in revision.unshared)
        if not lost and not gained:
            lost, gained = _traded_values(revision, members)
        elif (
            kind == "number"
            and (shared := units(lost) & units(gained))
            and len(lost) != len(gained)
        ):
            lost, gained = ([t for t in side if units([t]) <= shared] for side in (lost, gained))
        # A figure that comes or goes is a change of figures; a name or date, one of content.
        if (lost and gained) or (kind == "number" and any(t.value != "1" for t in lost + gained)):
            found.append(Discrepancy(kind, Rewrite(lost, gained)))
    return found


def units(numbers: Sequence[Token]) -> set[str]:
    """The units of some numbers, with "" for one that has none."""
    return {token.quantity.unit for token in numbers if token.quantity}


def _traded_values(revision: Revision, kinds: str) -> tuple[list[Token], list[Token]]:
    """Equal values that took each other's places. Moving a whole clause is no such trade."""
    pairs = [p for p in revision.substitutions if p[0].kind in kinds and p not in revision.settled]
    led = (
        Counter((a.slot, b.value) for a, b in pairwise(side) if b.kind in kinds)
        for side in revision.tokens
    )
    if revision.rewrites and (not revision.is_light or next(led) == next(led)):
        return [], []
    return [old for old, _ in pairs], [new for _, new in pairs]


def word_differences(revision: Revision) -> list[Discrepancy]:
    """Outcomes, negations, directions, degrees, connectives and roles that differ."""
    old, new = revision.old, revision.new
    if not revision.rewrites:
        return []

    def spans(kind: str, conflict: Conflict) -> Discrepancy:
        sides = zip(revision.tokens, (old, new), conflict, strict=True)
        tokens = Rewrite(*(_covering(*side) for side in sides))
        return Discrepancy(kind, tokens if kind == "realised" else _in_place(revision, tokens))

    flips = flipped(old, new, "direction")
    direction = spans("direction", flips)
    if revision.translated:
        return [direction] if any(direction.tokens) else []
    rewritten = sum(map(len, revision.rewritten)) / sum(map(len, revision.tokens))
    alike = revision.is_light or rewritten <= _MOST_REWRITTEN
    denials, undone = negated(old, new), realised(new, old, alike)
    negation = _with_plain_forms(revision, spans("negation", denials))
    if revision.is_light:
        reversals = [direction, negation]
    elif all(denials) or (any(denials) and any(flips)):
        reversals = []  # in a rewritten sentence, these may well cancel out
    else:
        reversals = [direction, *[negation] * _stands_alone(revision, negation.tokens)]
    word_for_word = [tuple(map(len, rewrite)) for rewrite in revision.rewrites] == [(1, 1)] * 2
    found = [
        spans("realised", realised(old, new, alike)),
        *reversals,
        spans("certainty", (undone[1], undone[0])),
        spans("degree", flipped(old, new, "degree")),
        Discrepancy("order", _traded_places(*revision.tokens)),
        *(_contraries(revision) if revision.is_light or word_for_word else ()),
        *([_modality(revision)] if revision.is_light else ()),
    ]
    return [difference for difference in found if any(difference.tokens)]


def _with_plain_forms(revision: Revision, negation: Discrepancy) -> Discrepancy:
    """Add the word that a prefix denies: "unsecured" is quoted with the "secured" in its place."""
    plain = (
        Rewrite(
            [a for a in rewrite.old if any(b.slot.endswith(a.slot) for b in own.new)],
            [b for b in rewrite.new if any(a.slot.endswith(b.slot) for a in own.old)],
        ).where(lambda token: token.is_content)
        for rewrite, own in revision.by_rewrite(negation.tokens)
    )
    return negation._replace(tokens=Rewrite.joined([negation.tokens, *plain]))


def _in_place(revision: Revision, tokens: Rewrite) -> Rewrite:
    """Of a long sentence, only the tokens that were edited alone and not with a whole clause."""
    if revision.translated or max(map(len, revision.tokens)) <= _SHORT_SENTENCE:
        return tokens
    in_clauses = Rewrite.joined(
        own
        for rewrite, own in revision.by_rewrite(tokens)
        if (min if all(own) else max)(map(len, rewrite)) > _LONGEST_EXCHANGE
    )
    left = Rewrite(*([t for t in a if t not in b] for a, b in zip(tokens, in_clauses, strict=True)))
    return left if all(left) == all(tokens) else Rewrite([], [])


def _stands_alone(revision: Revision, tokens: Rewrite) -> bool:
    """Whether no other content word came or went along with these tokens."""
    return all(
        token in own[side] or not token.is_content or token not in revision.unshared[side]
        for rewrite, own in revision.by_rewrite(tokens)
        for side in (0, 1)
        for token in rewrite[side]
    )


def _covering(tokens: list[Token], statement: Statement, facts: list[Fact]) -> list[Token]:
    """The tokens that the words of some facts are in."""
    spans = list(map(statement.span, facts))
    return [t for t in tokens if any(start < t.end and t.start < end for start, end in spans)]


def _contraries(revision: Revision) -> Iterator[Discrepancy]:
    """Single words replaced by one that grammar or word formation sets against them."""
    for rewrite in revision.rewrites:
        if len(rewrite.old) != len(rewrite.new) or len(rewrite.old) > 2:
            continue
        for old, new in zip(*rewrite, strict=True):
            if old not in revision.unshared.old and new not in revision.unshared.new:
                continue  # both words have only moved
            a, b = old.slot, new.slot
            if _contrary_affixes(a, b) or _contrary_affixes(b, a) or _contrary_agents(a, b):
                yield Discrepancy("opposite", Rewrite([old], [new]))
            elif len(rewrite.old) == 1 and any(
                a in c and b in c and c[a] != c[b] for c in vocabulary.CONNECTIVES
            ):
                yield Discrepancy("connective", Rewrite([old], [new]))


def _modality(revision: Revision) -> Discrepancy:
    """A modal verb that took the place of one of another force, or that alone came or went."""
    modals = revision.unshared.where(lambda token: token.slot in vocabulary.MODALS)
    old, new = ({vocabulary.MODALS[token.slot] for token in side} for side in modals)
    differs = old != new and (all(modals) or _stands_alone(revision, modals))
    return Discrepancy("degree", modals if differs else Rewrite([], []))


def _contrary_affixes(a: str, b: str) -> bool:
    shortest = 3 if a.isascii() else 1
    return any(
        a.startswith(x) and b == y + a[len(x) :] and len(a) - len(x) >= shortest
        for x, y in vocabulary.CONTRARY_PREFIXES
    ) or any(
        a.endswith(x) and b == a[: -len(x)] + y and len(a) - len(x) >= shortest
        for x, y in vocabulary.CONTRARY_SUFFIXES
    )


def _contrary_agents(a: str, b: str) -> bool:
    """Whether two nouns name the doers of opposite things, as "winner" and "loser" do."""
    verbs = (re.sub("(?:er|or)s?$", "ed", noun) for noun in (a, b))
    first, second = (DIRECTIONS.get(stem(verb), []) for verb in verbs)
    agents = all(noun.endswith(("er", "or", "ers", "ors")) for noun in (a, b))
    return agents and any(x[0] == y[0] and x != y for x in first for y in second)


def _traded_places(old: list[Token], new: list[Token]) -> Rewrite:
    """Two phrases that took each other's places, as in "the bank sued the fund"."""
    a, b = (
        [token.value if token.kind in ("word", "number") else token.slot for token in side]
        for side in (old, new)
    )
    if a == b or sorted(a) != sorted(b):
        return Rewrite([], [])
    differing = [place for place, (x, y) in enumerate(zip(a, b, strict=True)) if x != y]
    first, stop = differing[0], differing[-1] + 1
    for head in range(1, min(_LONGEST_EXCHANGE + 1, stop - first - 1)):
        for tail in range(1, min(_LONGEST_EXCHANGE + 1, stop - first - head)):
            middle = slice(first + head, stop - tail)
            if b[first:stop] != a[middle.stop : stop] + a[middle] + a[first : middle.start]:
                continue
            if vocabulary.COORDINATORS.intersection(token.slot for token in old[middle]):
                return Rewrite([], [])
            return Rewrite(
                old[first : middle.start] + old[middle.stop : stop],
                new[first : first + tail] + new[stop - head : stop],
            )
    return Rewrite([], [])
