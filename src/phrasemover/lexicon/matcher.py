"""Finds a lexicon's entries among the words of a text."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon.entries import Entries, cached
from phrasemover.text.japanese import are_homophones
from phrasemover.text.language import Language
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word

_BREAK = re.compile(r"[.,;:!?()。、—]|\n\s*\n")
_SAYING_WORDS = 3
_WORTH_CACHING = 5_000
_PAST_ALL_KEYS = "\U0010ffff"


class Matcher:
    """Sorted keys serve as a trie: a walk from a word ends when no key has it as a prefix.

    A walk is no longer than the longest entry, so the time is linear in the text.
    """

    def __init__(self, entries: Entries, language: Language) -> None:
        self.entries, self._language = entries, language
        if len(entries.phrases) < _WORTH_CACHING:
            compiled = _compile(entries, language)
        else:
            key = f"{entries.digest} {language.code}"
            compiled = cached(key, lambda: _compile(entries, language))
        self._keys, self._entries, self._breaks = compiled

    def matches(
        self, text: str, words: Sequence[Word], keys: Sequence[str], first: int
    ) -> Iterator[tuple[int, int]]:
        """The end of each match that starts at word `first`, and its entry."""
        known, prefix, place = self._keys, "", 0
        for stop in range(first + 1, len(keys) + 1):
            if not keys[stop - 1]:  # a word that keys leave out, such as polite ます
                if not prefix:
                    return
                continue
            prefix += keys[stop - 1]
            place = bisect_left(known, prefix, place)
            if not known[place].startswith(prefix):
                return
            while known[place] == prefix:
                # "bear. Market" is no phrase, unless the entry has such punctuation itself.
                own, entry = words[first:stop], self._entries[place]
                if count_breaks(text, own) <= self._breaks[place] and not self._pun(own, entry):
                    yield stop, entry
                place += 1

    def _pun(self, words: Sequence[Word], entry: int) -> bool:
        """Whether the words only sound like the entry. Only sayings are matched by sound."""
        if not self._language.sounds:
            return False
        return are_homophones(words, self._language.words(self.entries.phrases[entry]))


def count_breaks(text: str, words: Sequence[Word]) -> int:
    gaps = (text[left.end : right.start] for left, right in pairwise(words))
    return sum(1 for gap in gaps if _BREAK.search(gap))


def _compile(entries: Entries, language: Language) -> list[Any]:
    rows = {(_PAST_ALL_KEYS, 0, 0)}
    for entry, phrase in enumerate(entries.phrases):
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
