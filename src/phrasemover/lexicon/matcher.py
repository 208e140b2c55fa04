"""Finds a lexicon's entries among the words of a text."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon.entries import HEADING, Entries, cached
from phrasemover.lexicon.slots import LONGEST_SLOT, SLOT_KEYS, Slot, filled, slots_at
from phrasemover.text.en.grammar import role
from phrasemover.text.en.words import stem
from phrasemover.text.ja.words import are_homophones
from phrasemover.text.language import Language
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word

_BREAK = re.compile(r"[.,;:!?()。、—]|\n\s*\n")
_ENDINGS = ("ed", "ing", "s")
_OF_TIME = ("again", "already", "last", "next", "now", "today", "tomorrow", "yesterday", "yet")
_SAYING_WORDS = 3
_WORTH_CACHING = 300
_OPENING = 6  # how many characters of a word's key are looked up before any walk begins
_PAST_ALL_KEYS = "\U0010ffff"

BUILT_IN = "built-in"
"""The name of the default entries, whose meanings give way to those of any other lexicon."""
OBJECTS = ("me", "you", "him", "her", "it", "us", "them", "everyone")
REFLEXIVES = tuple(f"{who}self" for who in ("my", "your", "him", "her", "it")) + tuple(
    f"{who}selves" for who in ("our", "your", "them")
)
_STAND_INS = {
    "someone": (*OBJECTS, "I", "he", "she", "we", "they"),
    "oneself": REFLEXIVES,
    "が": ("は", "も", "の"),
    "を": ("は", "も"),
}
"""What a text may have in place of a word of an entry: 上値の重い展開, 底は打った."""

Accepts = Callable[[str, Sequence[Word]], bool]
"""Whether an entry's phrase may stand for some words whose keys are the same as its own."""


class Match(NamedTuple):
    first: int
    stop: int
    """The range of the matched words."""
    meanings: tuple[str, ...] = ()
    phrase: str = ""
    """The entry, as the lexicon spells it."""
    often_literal: bool = False
    """Whether the entry lists itself among its meanings."""


class Matcher:
    """Sorted keys serve as a trie: a walk from a word ends when no key has it as a prefix.

    A walk is no longer than the longest entry, so the time is linear in the text.
    """

    def __init__(
        self, entries: Entries, language: Language, accepts: Accepts | None = None
    ) -> None:
        self.entries, self.language, self._accepts = entries, language, accepts
        if len(entries.phrases) < _WORTH_CACHING:
            compiled = _compile(entries, language)
        else:
            key = f"{entries.digest} {language.code}"
            compiled = cached(key, lambda: _compile(entries, language))
        self._keys, self._entries, self._breaks = compiled
        longest = {key[:_OPENING] for key in self._keys}
        self._openings = {key[:size] for key in longest for size in range(1, _OPENING + 1)}

    def matches(self, text: str, words: Sequence[Word], keys: Sequence[str]) -> Iterator[Match]:
        """Every match, overlapping ones too."""
        known, openings = self._keys, self._openings
        is_flexible = self.entries.name == BUILT_IN
        walks: list[tuple[int, int, str, Slot | None]] = [
            (first, first, "", None) for first, key in enumerate(keys) if key[:_OPENING] in openings
        ]
        for first, start, prefix, slot in walks:  # a slot adds a walk that goes on after it
            place = 0
            for stop in range(start + 1, len(keys) + 1):
                if not keys[stop - 1]:  # a word that keys leave out, such as polite ます
                    continue
                prefix += keys[stop - 1]
                place = bisect_left(known, prefix, place)
                if not known[place].startswith(prefix):
                    break
                while known[place] == prefix:
                    if self._fits(text, words[first:stop], words[stop : stop + 1], place):
                        yield from self._matched(text, words, first, stop, place, slot)
                    place += 1
                if is_flexible and not slot:
                    for inside in self._slots(text, words, keys, stop, prefix):
                        walks.append((first, inside.stop, prefix + inside.key, inside))

    def _slots(
        self, text: str, words: Sequence[Word], keys: Sequence[str], first: int, prefix: str
    ) -> list[Slot]:
        """The slots at a word. Looking for what would follow one first saves most of the work."""
        for key in (*keys[first + 1 : first + 1 + LONGEST_SLOT], *SLOT_KEYS):
            if self._keys[bisect_left(self._keys, prefix + key)].startswith(prefix + key):
                return list(slots_at(text, words, first))
        return []

    def _matched(
        self, text: str, words: Sequence[Word], first: int, stop: int, place: int, slot: Slot | None
    ) -> Iterator[Match]:
        entry = self._entries[place]
        phrase, senses = self.entries.phrases[entry], self.entries.senses(entry)
        meanings = [sense for sense in senses if sense != phrase]
        if slot:
            meanings = list(filter(None, (filled(sense, slot, text, words) for sense in meanings)))
        if meanings or not slot:
            yield Match(first, stop, tuple(meanings), phrase, phrase in senses)

    def _fits(self, text: str, words: Sequence[Word], after: Sequence[Word], place: int) -> bool:
        """Whether words with an entry's keys are that entry: "bear. Market" is not, nor a pun."""
        phrase = self.entries.phrases[self._entries[place]]
        if _count_breaks(text, words) > self._breaks[place]:
            return False
        if self.language.sounds and are_homophones(words, self.language.words(phrase)):
            return False
        if self.entries.name in (BUILT_IN, "finance"):
            return has_endings_of(phrase, words) and not _runs_on(text, words, after)
        return self._accepts is None or self._accepts(phrase, words)


matcher_for = lru_cache(maxsize=8)(Matcher)
"""A matcher that is built once for all the movers that share a lexicon."""


def longest_matches(matchers: Sequence[Matcher], text: str, words: Sequence[Word]) -> list[Match]:
    """Matches that do not overlap: from the left, the longest at each word."""
    if not matchers:
        return []
    language = matchers[0].language
    spellings = language.keys(words)
    if language.sounds:
        spellings.append(language.sounds(words))
    found: dict[tuple[int, int], Match] = {}
    for matcher in sorted(matchers, key=lambda matcher: matcher.entries.name == BUILT_IN):
        entries = matcher.entries
        overruled = {span for span in found if found[span].meanings and entries.name == BUILT_IN}
        for keys in spellings:
            for match in matcher.matches(text, words, keys):
                span = match.first, match.stop
                if span not in overruled:
                    found[span] = _merged(found.get(span, match), match)
    kept: list[Match] = []
    for match in sorted(found.values(), key=lambda match: (match.first, -match.stop)):
        if not kept or match.first >= kept[-1].stop:
            kept.append(match)
    return kept


def _merged(match: Match, other: Match) -> Match:
    meanings = tuple(dict.fromkeys(match.meanings + other.meanings))
    return match._replace(
        meanings=meanings, often_literal=match.often_literal or other.often_literal
    )


def has_endings_of(phrase: str, words: Sequence[Word]) -> bool:
    """Whether the words keep an entry's own endings: "on the card" is not "on the cards"."""
    written = "".join(word.form.casefold() for word in words)
    listed = phrase.casefold().replace("-", " ").replace(",", "").split()
    return all(word in written for word in listed if _is_inflected(word))


def _is_inflected(word: str) -> bool:
    if word.isascii():
        return word.isalpha() and any(
            word.endswith(e) and not stem(word).endswith(e) for e in _ENDINGS
        )
    return word.endswith("ろう")  # だろう, which has the key of だ


def _runs_on(text: str, words: Sequence[Word], after: Sequence[Word]) -> bool:
    """Whether a phrase such as "in the red" only begins another: "in the red dress"."""
    if not after or role(words[0], True) not in ("preposition", "relation"):
        return False
    following = after[0]
    is_noun = role(following, False) == "word" and following.form.isalpha()
    joined = text[words[-1].end : following.start] in (" ", "-")
    goes_on = following.form == "of" or (is_noun and following.form not in _OF_TIME)
    return words[-2:][0].form == "the" and joined and goes_on


def _count_breaks(text: str, words: Sequence[Word]) -> int:
    gaps = (text[left.end : right.start] for left, right in pairwise(words))
    return sum(1 for gap in gaps if _BREAK.search(gap))


def _compile(entries: Entries, language: Language) -> list[Any]:
    """Three columns, sorted by the first: keys, their entries, and the punctuation inside each."""
    rows = {(_PAST_ALL_KEYS, 0, 0)}
    for entry, phrase in enumerate(entries.phrases):
        if HEADING.fullmatch(phrase):
            continue
        text = normalise(phrase).text
        words = language.words(text)
        if len(words) > limits.PHRASE_WORDS:
            raise PhrasemoverError(
                f"lexicon {entries.name}: {phrase[:40]!r}… has {len(words):,} words, "
                f"and a phrase may have {limits.PHRASE_WORDS}"
            )
        if len(words) > 1 or (words and entries.meanings[entry]):
            breaks = _count_breaks(text, words)
            for variant in _variants(words):
                spellings = language.keys(variant)
                if language.sounds and len(words) >= _SAYING_WORDS:
                    spellings.append(language.sounds(variant))
                rows.update(("".join(keys), entry, breaks) for keys in spellings)
    return [list(column) for column in zip(*sorted(rows), strict=True)]


def _variants(words: list[Word]) -> Iterator[list[Word]]:
    """An entry's words, and the same with each stand-in for one of them."""
    yield words
    for place, word in enumerate(words[1:], 1):
        if word.tag and place == len(words) - 1:  # a particle that ends an entry is meant as it is
            return
        for form in _STAND_INS.get(word.form, ()):
            yield [*words[:place], word._replace(form=form, normal=form), *words[place + 1 :]]
