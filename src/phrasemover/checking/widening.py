"""The words of a statement that claim more than a passage, because something is left out.

Leaving out a detail usually keeps a claim true, and judges have learned that. But "no material
lawsuits" does not support "no lawsuits", nor "in March or April" "in March", nor "if A and B"
"if A", nor a rule with an exception the rule alone.
"""

from collections.abc import Iterator
from itertools import dropwhile, groupby

from phrasemover.checking.figures import is_a
from phrasemover.checking.rows import CELL_JOINER
from phrasemover.checking.scopes import (
    Senses,
    condition,
    ends_in_s,
    is_conditional,
    provisos,
    sweeping,
)
from phrasemover.claims.align import carries_content
from phrasemover.claims.senses import Sense, senses_of
from phrasemover.results.check import Passage
from phrasemover.text import scope_words as words
from phrasemover.text.en.grammar import DEFINITE
from phrasemover.text.references import FIRST_PERSON, THE_COMPANY
from phrasemover.text.tokens import Token

_EXCERPT = 0.75
"""The passage has this share of a statement that is drawn from it. A freer one is for the judge."""
_VERB_PHRASE = 6
"""The most words before a verb that are searched for its subject or its "shall"."""


def widened(statement: str, passage: Passage) -> list[Token]:
    """The words of the statement that the passage limits, and the statement does not."""
    if CELL_JOINER in passage.text:
        return []
    offered = _names(*senses_of(passage.text), *senses_of(passage.lead))
    shared = [bool(sense.names & offered) for sense in senses_of(statement) if sense.is_content]
    if sum(shared) < _EXCERPT * len(shared):
        return []
    said, held = (senses_of(text, with_lists=False) for text in (statement, passage.text))
    known = _names(*said, *senses_of(passage.company or ""))
    known |= words.DEICTIC | FIRST_PERSON | THE_COMPANY
    kinds = (_unrestricted, _without_alternative, _with_fewer_conditions, _without_proviso)
    return [said[n].last for n in sorted({n for find in kinds for n in find(said, held, known)})]


def _names(*found: Sense) -> set[str]:
    return {name for s in found for name in (*s.names, s.first.key, s.last.key, s.first.form)}


def _unrestricted(said: Senses, held: Senses, known: set[str]) -> Iterator[int]:
    """The places of words that have lost a modifier. One in other words is for the judge."""
    swept, offered = sweeping(held), _names(*held)
    if swept and held[0].first.text.isascii():  # a contract's scope runs on past lists and asides
        swept = set(range(min(swept), len(held)))
    for place in sweeping(said):
        found = min((n for n in swept if held[n].names & said[place].names), default=None)
        own = list(_restrictions(said, place))
        if found is None or not all(_names(word) & offered for word in own):
            continue
        if own and _names(*held[max(found - 2, 0) : found]) & words.ALTERNATIVES:
            continue  # "all prior or later claims" covers all prior ones
        is_name = said[place].first.text[0].isupper()  # "Ward" is no wider than "Ann Ward"
        lost = (
            word
            for word in _restrictions(held, found)
            if not _names(word) & known or (not own and 0 < _count(word, said) < _count(word, held))
        )
        if any(not (is_name and word.first.text[0].isupper()) for word in lost):
            yield place


def _count(word: Sense, found: Senses) -> int:
    return sum(bool(word.names & sense.names) for sense in found)


def _restrictions(found: Senses, place: int) -> Iterator[Sense]:
    """The words that narrow the one at this place: "large stores in Ohio", "changed materially"."""
    before = list(dropwhile(lambda sense: sense.first.form in words.LINKS, reversed(found[:place])))
    if before and before[0].is_content and _narrows(before[0], before[1:]):
        yield before[0]
    after = [sense for sense in found[place + 1 : place + 4] if sense.role != "article"]
    if found[place].last.tense and after and after[0].first.form.endswith("ly"):
        yield after[0]
    if len(after) > 1 and after[0].first.form == "in" and after[1].role == "name":
        yield after[1]


def _narrows(word: Sense, before: Senses) -> bool:
    """Whether a word modifies the next, and is not its verb or owner. `before` runs backward."""
    if not word.last.text.isascii():
        is_at_hand = any(sense.first.form in words.DEICTIC for sense in before[:1])
        return word.role != "verb" and not word.last.text.endswith("に") and not is_at_hand
    return word.role == "modifier" or not (_is_verb(word, before) or ends_in_s(word.last))


def _is_verb(word: Sense, before: Senses) -> bool:
    """It is one after "shall", "not" or "to", and in the past tense after its subject."""
    rest = list(dropwhile(lambda sense: sense.role == "modifier", before[:_VERB_PHRASE]))
    opens_phrase = ("no", *DEFINITE, *words.SUPERLATIVE)
    if not rest or word.role == "name" or rest[0].last.form in opens_phrase:
        return False
    if rest[0].is_content:
        return word.last.tense == "past" and not _is_verb(rest[0], rest[1:])
    return rest[0].last.form == "to" or rest[0].role in ("modal", "negation", "pronoun")


def _without_alternative(said: Senses, held: Senses, known: set[str]) -> Iterator[int]:
    """The places of words that the passage gives only as one of two: "in March or April".

    Each of the two holds where the choice is free ("may"), and under a negation or "any". An amount
    after "or" only puts the first in other terms.
    """
    if _names(*said) & (words.ALTERNATIVES | words.PERMITTING) or sweeping(held):
        return
    for first, joiner, second in zip(held, held[1:], held[2:], strict=False):
        if not _names(joiner) & words.ALTERNATIVES:
            continue
        kept = [side for side in (first, second) if _names(side) & known]
        are_options = all(side.is_content or is_a("date", side.first) for side in (first, second))
        if are_options and len(kept) == 1:
            yield from (n for n, sense in enumerate(said) if sense.names & kept[0].names)


def _with_fewer_conditions(said: Senses, held: Senses, known: set[str]) -> Iterator[int]:
    """The place of "if", where it has lost its "only", or one of two things that it requires."""
    own = [n for n, sense in enumerate(said) if is_conditional(sense)]
    if not own or _names(*said) & words.EXCLUSIVE:
        return
    for place in (n for n, sense in enumerate(held) if is_conditional(sense)):
        runs = groupby(condition(held, place), lambda sense: sense.first.form in words.BOTH)
        parts = ([sense for sense in run if carries_content(sense.first)] for _, run in runs)
        are_kept = [_is_kept(part, known) for part in parts if len(part) > 1]
        is_only = bool(_names(*held[max(place - 1, 0) : place + 3]) & words.EXCLUSIVE)
        if any(are_kept) and (is_only or not all(are_kept)):
            yield own[0]


def _without_proviso(said: Senses, held: Senses, known: set[str]) -> Iterator[int]:
    """The place of a claim that has lost its exception, or in Japanese its condition."""
    if _names(*said) & (words.EXCEPTING | words.HEDGING) or any(map(is_conditional, said)):
        return
    for proviso, claim in provisos(held):
        if not _is_kept(proviso, known) and _is_kept(claim, known):
            yield from [n for n, sense in enumerate(said) if sense.names & _names(*claim)][-1:]


def _is_kept(part: Senses, known: set[str]) -> bool:
    """Whether the statement has at least half of the words. It has all of none."""
    found = [bool(_names(sense) & known) for sense in part if carries_content(sense.first)]
    return 2 * sum(found) >= len(found)
