"""The ways to read a text: as written, and with its phrases replaced by what they mean."""

import itertools
import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from phrasemover.lexicon.inflection import inflected
from phrasemover.lexicon.lexicon import Detector
from phrasemover.lexicon.matcher import Match
from phrasemover.text.language import Language
from phrasemover.text.normalise import Normalised, normalise
from phrasemover.text.respelling import respelled
from phrasemover.text.words import Word

TextOrTokens = str | list[str]

_MOST_COMBINATIONS = 8


class Phrase(NamedTuple):
    first: int
    stop: int
    """The range of its words in the reading."""
    start: int
    end: int
    """Its span in the reading's text."""
    written: tuple[int, int]
    """Its span in the normalised text."""
    meaning: str | None
    """As the lexicon gives it, before any inflection."""


@dataclass(frozen=True, slots=True)
class Reading:
    original: str
    normalised: Normalised
    text: str
    """What the model reads."""
    words: list[Word]
    phrases: list[Phrase]
    literal: bool = False
    """Whether it takes phrases word for word although they have meanings."""
    matches: Sequence[Match] = ()
    """The lexicon's entry for each of `phrases`, in a reading that replaces some of them."""

    def locate(self, start: int, end: int) -> tuple[int, int, Phrase | None]:
        """A span of `text` as a span of the original; inside a phrase, the whole phrase's."""
        place = bisect_right(self.phrases, end - 1, key=lambda phrase: phrase.start) - 1
        if place < 0:
            return *self.normalised.original_span(start, end), None
        phrase = self.phrases[place]
        if start < phrase.end:
            return *self.normalised.original_span(*phrase.written), phrase
        shift = phrase.written[1] - phrase.end
        return *self.normalised.original_span(start + shift, end + shift), None


@dataclass(frozen=True)
class Reader:
    language: Language
    detector: Detector
    meanings: bool
    respell: bool = False
    """Whether quantities are read in their standard spelling, and meanings are inflected."""

    def joined(self, source: TextOrTokens) -> str:
        return source if isinstance(source, str) else self.language.space.join(source)

    def read(self, source: TextOrTokens, inflect: bool = False) -> list[Reading]:
        """The reading as written comes first. `inflect` asks for that even without `respell`."""
        original = self.joined(source)
        if isinstance(source, str):
            normalised = normalise(source)
            if self.respell:
                normalised = respelled(normalised, self.language)
            words = self.language.words(normalised.text)
        else:
            normalised, words = self._tokens(source)
        matches = self.detector.find(normalised.text, words) if self.detector.active else []
        choices = _choices(matches) if self.meanings else []
        phrases = []
        for first, stop, *_ in matches:
            if stop - first > 1:
                span = words[first].start, words[stop - 1].end
                phrases.append(Phrase(first, stop, *span, span, None))
        written = Reading(original, normalised, normalised.text, words, phrases, bool(choices))
        inflect = (inflect or self.respell) and isinstance(source, str)
        return [written, *(self._replaced(written, matches, choice, inflect) for choice in choices)]

    def _tokens(self, tokens: list[str]) -> tuple[Normalised, list[Word]]:
        """Tokens keep their form, since a table of vectors is asked for them as given."""
        space = self.language.space
        parts = [normalise(token) for token in tokens]
        words = []
        origins: list[tuple[int, int]] = []
        start = 0
        for token, part in zip(tokens, parts, strict=True):
            if part.text:
                words.append(Word(len(origins), len(origins) + len(part.text), token))
            spans = (part.original_span(at, at + 1) for at in range(len(part.text)))
            origins += [(start + a, start + b) for a, b in spans]
            start += len(token) + len(space)
            origins += [(start - 1, start)] * len(space)
        return Normalised(space.join(part.text for part in parts), origins), words

    def _replaced(
        self,
        written: Reading,
        matches: Sequence[Match],
        choice: Iterable[str | None],
        inflect: bool,
    ) -> Reading:
        parts: list[str] = []
        words: list[Word] = []
        phrases = []
        shift = copied = words_done = 0
        limits = [match.first for match in matches[1:]] + [len(written.words)]
        for match, meaning, limit in zip(matches, choice, limits, strict=True):
            first, stop, text = match.first, match.stop, normalise(meaning or "").text
            if text and inflect:
                text, stop = inflected(text, match, written.text, written.words, limit)
            start, end = written.words[first].start, written.words[stop - 1].end
            words += _shifted(written.words[words_done:first], shift)
            if meaning is None:
                text, inside = written.text[start:end], _shifted(written.words[first:stop], shift)
            else:
                inside = _shifted(self.language.words(text), start + shift)
            span = start + shift, start + shift + len(text)
            word_range = len(words), len(words) + len(inside)
            phrases.append(Phrase(*word_range, *span, (start, end), meaning))
            words += inside
            parts += [written.text[copied:start], text]
            shift, copied, words_done = span[1] - end, end, stop
        words += _shifted(written.words[words_done:], shift)
        text = "".join(parts) + written.text[copied:]
        return Reading(written.original, written.normalised, text, words, phrases, False, matches)


def _shifted(words: Iterable[Word], shift: int) -> list[Word]:
    return [Word(word.start + shift, word.end + shift, *word[2:]) for word in words]


def _choices(matches: Sequence[Match]) -> list[tuple[str | None, ...]]:
    """A meaning for each match: every combination, or if those are many, each sense in turn."""
    if not any(match.meanings for match in matches):
        return []
    senses: list[Sequence[str | None]] = [match.meanings or (None,) for match in matches]
    if math.prod(map(len, senses)) <= _MOST_COMBINATIONS:
        return list(itertools.product(*senses))
    turns = range(max(map(len, senses)))
    return [tuple(listed[turn if turn < len(listed) else 0] for listed in senses) for turn in turns]
