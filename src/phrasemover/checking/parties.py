"""Whether a Japanese statement has two parties of its evidence in each other's place.

A particle says what part a noun plays, wherever the noun stands. The Japanese judge goes mostly by
which words are present, and so lets 甲は乙に pass for 乙は甲に.
"""

from itertools import combinations
from typing import NamedTuple

from phrasemover.claims.senses import senses
from phrasemover.text.ja.grammar import PASSIVE
from phrasemover.text.tokens import Token, tokenize
from phrasemover.text.words import MARKER_ROLES


class _Party(NamedTuple):
    words: tuple[Token, ...]
    part: frozenset[str]
    """The names of its particle, which it shares with those of the same meaning."""

    @property
    def keys(self) -> set[str]:
        return {word.key for word in self.words}


def exchanged(statement: str, passage: str) -> list[Token]:
    """The words of two parties, if each plays the part that the passage gives the other."""
    said, predicate = _parties(statement)
    if not predicate or predicate[-1].key not in {token.key for token in tokenize(passage)}:
        return []  # another verb may turn the parts around, as 借りる does those of 貸す
    said = _in_active_voice(said, statement, predicate[-1].key)
    held = _in_active_voice(_parties(passage)[0], passage, predicate[-1].key)
    for first, second in combinations(said, 2):
        of_first, of_second = _parts(first, second, held), _parts(second, first, held)
        is_kept = first.part & of_first or second.part & of_second
        if not is_kept and first.part & of_second and second.part & of_first:
            return [*first.words, *second.words]
    return []


def _parts(party: _Party, other: _Party, held: list[_Party]) -> set[str]:
    """The parts that the passage gives a party, known by the first word that the other lacks."""
    name = next((word.key for word in party.words if word.key not in other.keys), None)
    return {part for found in held if name in found.keys for part in found.part}


def _parties(text: str) -> tuple[list[_Party], list[Token]]:
    """Each noun phrase with its particle, and the words after the last.

    A noun with と is left out, since both sides of "merged with" play one part.
    """
    found, words = [], list[Token]()
    for sense in senses(tokenize(text), "ja"):
        if sense.is_content:
            words.append(sense.last)
        elif sense.role in (*MARKER_ROLES, "coordinator") or sense.first.form == ",":
            if words and sense.role in MARKER_ROLES:
                found.append(_Party(tuple(words), sense.names))
            words = []
    return found, words


def _in_active_voice(parties: list[_Party], text: str, verb: str) -> list[_Party]:
    """If the verb is passive, its subject is an object, and a noun with に may be its subject."""
    tokens = tokenize(text)
    endings = (t for n, own in enumerate(tokens) if own.key == verb for t in tokens[n + 1 : n + 3])
    if not any(token.key in PASSIVE for token in endings):
        return parties
    subject, goal, thing = (_parties(f"甲{particle}")[0][0].part for particle in "がにを")

    def turned(part: frozenset[str]) -> frozenset[str]:
        return thing | goal if part & subject else subject | goal if part & goal else part

    return [party._replace(part=turned(party.part)) for party in parties]
