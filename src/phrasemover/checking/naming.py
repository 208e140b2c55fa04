"""How exactly a statement names the thing that a passage measures.

What is true of deferred revenue, or of one segment's, says nothing of revenue. Yet a judge tends to
take the longer term for an instance of the shorter, as a black cat is a cat. So here the transport
runs the other way: the words of the passage's term should find a home in the statement.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from math import log1p
from typing import NamedTuple

from phrasemover.checking.accounts import accounts_named, accounts_of
from phrasemover.checking.coverage import (
    COVERED,
    Query,
    directions,
    overlap,
    passage_keys,
    synonyms,
)
from phrasemover.checking.figures import Tokens, figures, is_a
from phrasemover.checking.rows import CELL_JOINER, GROUP_JOINER
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.results.check import Passage
from phrasemover.text.references import TERM_JOINERS, WHOLE_MEASURE
from phrasemover.text.tokens import Token, tokenize

Measure = tuple[frozenset[str], ...]
"""For each word of a term, its key and those of its synonyms."""


class Naming(NamedTuple):
    said: frozenset[str] = frozenset()
    """The keys that the statement shares with the passage's term."""
    unsaid: int = 0
    """How many words of that term the statement leaves out."""
    is_part: bool = False
    """Whether another passage has the same term with larger figures, and fits the statement too."""
    is_outnamed: bool = False
    """Whether it is a row, and the statement names such another row more exactly."""
    has_other_accounts: bool = False
    """Whether one of the two is about the group, and the other about the parent company alone."""

    @property
    def misfit(self) -> float:
        return log1p(self.unsaid) + self.is_part + self.has_other_accounts


def namings(query: Query, passages: Sequence[Passage]) -> list[Naming]:
    """For each passage. It has a term only if it or the statement is about an amount."""
    is_measuring = any(query.directions) or any(is_a("number", token) for token in query.tokens)
    found = [
        _naming(query, passage) if is_measuring or CELL_JOINER in passage.text else Naming()
        for passage in passages
    ]

    @cache
    def words_found(position: int) -> int:
        matches = zip(query.tokens, query.exact(passages[position]), query.directions, strict=True)
        return sum(
            match >= COVERED for t, match, moves in matches if t.kind == "content" and not moves
        )

    @cache
    def unsaid_in_row(position: int) -> int:
        return sum(naming.unsaid for naming in _of_terms(query, passages[position], 2))

    meant = accounts_named(query.text) if is_measuring else None
    accounts = [accounts_of(passage) for passage in passages]
    amounts = [_amounts(passage.text) for passage in passages]
    kinds = [(passage.file, CELL_JOINER in passage.text) for passage in passages]
    for n, own in enumerate(found):
        wholes = [
            m
            for m, other in enumerate(found if own.said and amounts[n] else ())
            if other.said >= own.said
            and other.unsaid <= own.unsaid
            and kinds[m] == kinds[n]
            and (meant != "parent" or accounts[m] != "consolidated")
            and max(amounts[m], default=0) > max(amounts[n])
            and not amounts[m] & amounts[n]
            and words_found(m) >= words_found(n)
        ]
        is_outnamed = kinds[n][1] and any(unsaid_in_row(m) < unsaid_in_row(n) for m in wholes)
        is_other = bool(meant and accounts[n] and accounts[n] != meant)
        found[n] = Naming(own.said, own.unsaid, bool(wholes), is_outnamed, is_other)
    return _with_repeats_whole(found, amounts)


def _with_repeats_whole(found: list[Naming], amounts: list[set[float]]) -> list[Naming]:
    """A passage that repeats two figures of a whole is no part, whatever else has larger ones."""
    wholes = [own for n, own in enumerate(amounts) if found[n].said and not found[n].is_part]
    return [
        naming._replace(is_part=False, is_outnamed=False)
        if naming.is_part and any(len(own & whole) > 1 for whole in wholes)
        else naming
        for naming, own in zip(found, amounts, strict=True)
    ]


def _naming(query: Query, passage: Passage) -> Naming:
    """Of the passage's terms, the one that has the most words of the statement.

    A row's own label says what it measures. Failing that, it completes its group's label.
    """
    for depth in (1, 2) if CELL_JOINER in passage.text else (1,):
        found = [naming for naming in _of_terms(query, passage, depth) if naming.said]
        if found:
            return max(found, key=lambda naming: (len(naming.said), -naming.unsaid))
    return Naming()


def _of_terms(query: Query, passage: Passage, depth: int) -> Iterator[Naming]:
    keys = query.keys | passage_keys(None, passage.company or "")
    for term in _measures(query.engine.lexicon, passage.text, depth):
        yield Naming(query.keys & frozenset().union(*term), sum(not word & keys for word in term))


def _amounts(text: str) -> set[float]:
    return {abs(f.value) for f in figures(text) if f.unit not in ("%", "month") and f.value}


def _measures(lexicon: Lexicon | None, text: str, depth: int) -> list[Measure]:
    """The terms of a text that has figures or movements. A row's are in its last labels."""
    if not (figures(text) or directions(lexicon, text)):
        return []
    label, is_row, _ = text.partition(CELL_JOINER)
    label = " ".join(label.split(GROUP_JOINER)[-depth:])
    known = synonyms(lexicon, label)
    return [
        tuple(
            frozenset([word.key, *(f"={name.key}" for name in known if overlap(name, word))])
            for word in _words(term)
        )
        for term in _terms(lexicon, label, bool(is_row))
    ]


def _terms(lexicon: Lexicon | None, text: str, is_label: bool) -> Iterator[Tokens]:
    """The runs of nouns and their modifiers, with words such as "of" between them.

    In the label of a row, "and" joins them too: "Liabilities and equity" is one figure.
    """
    tokens, grades = tokenize(text), directions(lexicon, text)

    def is_noun(place: int) -> bool:
        if not 0 <= place < len(tokens) or any(overlap(grade, tokens[place]) for grade in grades):
            return False
        token, before = tokens[place], tokens[max(place - 1, 0) : place]
        if token.role != "verb" or (token.tense == "ongoing" and token.text.isascii()):
            return _is_word(token)
        # "Deferred revenue" has a participle, and "we reported revenue" a verb.
        has_subject = any(t.role in ("pronoun", "auxiliary", "name") for t in before)
        has_subject |= any(t.form in ("company", "group") for t in before)
        return token.tense == "past" and not has_subject and is_noun(place + 1)

    def is_inside(place: int) -> bool:
        token = tokens[place]
        if token.form == "the":
            return place > 0 and is_inside(place - 1) and not is_noun(place - 1)
        after = place + 1 + any(t.form == "the" for t in tokens[place + 1 : place + 2])
        joins = token.form in TERM_JOINERS or (is_label and token.role == "coordinator")
        joins |= token.form == "in" and any(t.role == "name" for t in tokens[after : after + 1])
        return is_noun(place) or (joins and is_noun(place - 1) and is_noun(after))

    for inside, places in groupby(range(len(tokens)), is_inside):
        if inside:
            yield tuple(tokens[place] for place in places)


def _words(term: Iterable[Token]) -> Tokens:
    """The words that tell a measure from others: not its owner, its period, or "total"."""
    return tuple(
        token
        for token in term
        if _is_word(token)
        and token.form not in WHOLE_MEASURE.split()
        and not token.form.endswith("'s")
    )


def _is_word(token: Token) -> bool:
    return token.kind == "content" or token.form == "other"
