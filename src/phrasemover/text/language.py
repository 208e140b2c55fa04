"""What differs between the languages, and which one a sample of texts is in."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from phrasemover.errors import PhrasemoverError
from phrasemover.text.en import words as english
from phrasemover.text.ja import words as japanese
from phrasemover.text.words import Word

Item = TypeVar("Item")

_SAMPLE_TEXTS = 1_000
_JAPANESE = re.compile("[\u3041-\u30fa\u3400-\u9fff\uff66-\uff9d]")
_LATIN_WORD = re.compile("[A-Za-z]+")


@dataclass(frozen=True)
class Language:
    code: str
    words: Callable[[str], list[Word]]
    pieces: Callable[[str], list[Word]]
    keys: Callable[[Sequence[Word]], list[list[str]]]
    """The ways to spell a sentence for lexicon look-up, each with one key a word."""
    space: str
    compounds: Callable[[Sequence[Word]], Iterable[tuple[int, int]]] | None = None
    sounds: Callable[[Sequence[Word]], list[str]] | None = None
    """One more spelling, for sayings, whose nouns are written in several scripts."""


def _english_keys(sentence: Sequence[Word]) -> list[list[str]]:
    return [[english.stem(word.form) + " " for word in sentence]]


def _japanese_keys(sentence: Sequence[Word]) -> list[list[str]]:
    # Sudachi may cut a phrase differently alone and in a sentence; its written form still agrees.
    return [japanese.stems(sentence), [word.form.casefold() for word in sentence]]


_LANGUAGES = {
    "en": Language("en", english.words, english.pieces, _english_keys, " "),
    "ja": Language(
        "ja",
        japanese.words,
        japanese.pieces,
        _japanese_keys,
        "",
        japanese.compound_nouns,
        japanese.sounds,
    ),
}


def language(code: str) -> Language:
    if code not in _LANGUAGES:
        raise PhrasemoverError(f"lang must be 'en' or 'ja', not {code!r}")
    return _LANGUAGES[code]


def is_japanese(text: str) -> bool:
    """Whether Japanese characters outnumber Latin words."""
    if text.isascii():
        return False
    head = text[:2_000]
    return len(_JAPANESE.findall(head)) > len(_LATIN_WORD.findall(head))


def detect_language(texts: Iterable[str | None]) -> str:
    """Japanese if a quarter of a sample of the texts are: its default model reads English too.

    A list is sampled evenly. Of any other series, only the first texts are read.
    """
    if isinstance(texts, Sequence):
        texts = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    filled = [text for text in islice(texts, _SAMPLE_TEXTS) if text and not text.isspace()]
    return "ja" if filled and 4 * sum(map(is_japanese, filled)) >= len(filled) else "en"


def look_ahead(items: Iterator[Item]) -> tuple[list[Item], Iterator[Item]]:
    """Enough of a stream's first items to detect its language, and the whole stream again."""
    first = list(islice(items, _SAMPLE_TEXTS))
    return first, chain(first, items)
