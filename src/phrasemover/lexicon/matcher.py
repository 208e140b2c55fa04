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
from phrasemover.text.japanese import are_homophones
from phrasemover.text.language import Language
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word

_BREAK = re.compile(r"[.,;:!?()。、—]|\n\s*\n")
_SAYING_WORDS = 3
_WORTH_CACHING = 300
_OPENING = 6  # how many characters of a word's key are looked up before any walk begins
_PAST_ALL_KEYS = "\U0010ffff"

Accepts = Callable[[str, Sequence[Word]], bool]
"""Whether an entry's phrase may stand for some words whose keys are the same as its own."""


class Match(NamedTuple):
    first: int
    stop: int
    """The range of the matched words."""
    meanings: tuple[str, ...] = ()
    phrase: str = ""
    """The entry, as the lexicon spells it."""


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

    def matches(
        self, text: str, words: Sequence[Word], keys: Sequence[str]
    ) -> Iterator[tuple[int, int, int]]:
        """The range of words of every match, overlapping ones too, and its entry."""
        known, openings = self._keys, self._openings
        for first in [first for first, key in enumerate(keys) if key[:_OPENING] in openings]:
            prefix, place = "", 0
            for stop in range(first + 1, len(keys) + 1):
                if not keys[stop - 1]:  # a word that keys leave out, such as polite ます
                    continue
                prefix += keys[stop - 1]
                place = bisect_left(known, prefix, place)
                if not known[place].startswith(prefix):
                    break
                while known[place] == prefix:
                    if self._fits(text, words[first:stop], place):
                        yield first, stop, self._entries[place]
                    place += 1

    def _fits(self, text: str, words: Sequence[Word], place: int) -> bool:
        """Whether words with an entry's keys are that entry: "bear. Market" is not, nor a pun."""
        phrase = self.entries.phrases[self._entries[place]]
        if count_breaks(text, words) > self._breaks[place]:
            return False
        if self.language.sounds and are_homophones(words, self.language.words(phrase)):
            return False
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
    found = [
        Match(first, stop, tuple(matcher.entries.senses(entry)), matcher.entries.phrases[entry])
        for matcher in matchers
        for keys in spellings
        for first, stop, entry in matcher.matches(text, words, keys)
    ]
    kept: list[Match] = []
    for match in sorted(found, key=lambda match: (match.first, -match.stop)):
        if not kept or match.first >= kept[-1].stop:
            kept.append(match)
        elif match[:2] == kept[-1][:2]:
            meanings = tuple(dict.fromkeys(kept[-1].meanings + match.meanings))
            kept[-1] = kept[-1]._replace(meanings=meanings)
    return kept


def count_breaks(text: str, words: Sequence[Word]) -> int:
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
            breaks = count_breaks(text, words)
            spellings = language.keys(words)
            if language.sounds and len(words) >= _SAYING_WORDS:
                spellings.append(language.sounds(words))
            rows.update(("".join(keys), entry, breaks) for keys in spellings)
    return [list(column) for column in zip(*sorted(rows), strict=True)]
