"""Phrases, with what they mean."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.io import write_text
from phrasemover.lexicon import files as lexicon_files
from phrasemover.lexicon.entries import Entries
from phrasemover.lexicon.matcher import BUILT_IN, Match, longest_matches, matcher_for
from phrasemover.text.language import Language
from phrasemover.text.words import Word

_FINANCE_FILES = ("market-en.tsv", "market-ja.tsv", "terms-en.tsv", "terms-ja.tsv")


class Lexicon(Mapping[str, list[str]]):
    """A read-only mapping from phrases to their meanings.

    `source` is the path of a lexicon file, a WordNet folder or Sudachi's synonym file; the name
    "finance", or "compounds" for Japanese compound nouns; a list of phrases; or a dict from each
    phrase to its meaning or meanings.
    """

    def __init__(
        self, source: str | os.PathLike[str] | Iterable[str] | Mapping[str, Any] = ()
    ) -> None:
        self._parts: tuple[Entries, ...] = ()
        self._compounds = isinstance(source, str) and source == "compounds"
        if isinstance(source, Lexicon):
            self._parts, self._compounds = source._parts, source._compounds
        elif isinstance(source, str) and source == "finance":
            self._parts = (lexicon_files.built_in("finance", *_FINANCE_FILES),)
        elif not isinstance(source, str | os.PathLike):
            entries = Entries.collect("custom", _checked(source))
            self._parts = (entries,) if entries.phrases else ()
        elif not self._compounds:
            self._parts = (lexicon_files.read_entries(Path(source).expanduser()),)

    @cached_property
    def _table(self) -> dict[str, list[str]]:
        merged: dict[str, list[str]] = {}
        for part in self._parts:
            for entry, phrase in enumerate(part.phrases):
                merged[phrase] = list(dict.fromkeys(merged.get(phrase, []) + part.senses(entry)))
        return merged

    def __getitem__(self, phrase: str) -> list[str]:
        return list(self._table[phrase])

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"<Lexicon {signature(self)}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a lexicon file: a phrase a line, then its meanings after tabs."""
        write_text(path, lexicon_files.lexicon_text(self.items()))


def _checked(source: Any) -> Iterator[tuple[str, list[str]]]:
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise PhrasemoverError(
            f"a lexicon is a path, a name, phrases or a dict, not {source!r:.60}"
        )
    for phrase in source:
        given = source[phrase] if isinstance(source, Mapping) else None
        meanings = list(given) if isinstance(given, list | tuple) else [given or ""]
        if not all(isinstance(text, str) for text in (phrase, *meanings)):
            raise PhrasemoverError(
                f"lexicon entry {phrase!r:.60}: phrases and meanings are strings"
            )
        yield phrase, meanings


def built_in_phrases(lang: str) -> Lexicon:
    """The idioms and sayings of a language, which `claim` knows by default."""
    files = f"market-{lang}.tsv", f"idioms-{lang}.tsv"
    return from_parts([lexicon_files.built_in(BUILT_IN, *files)], False)


def combine(sources: Any) -> Lexicon:
    """One lexicon from a source, or from a list of sources."""
    listed = sources if isinstance(sources, list | tuple) else [sources]
    lexicons = [Lexicon(source) for source in listed]
    return from_parts(
        [part for lexicon in lexicons for part in lexicon._parts],
        any(lexicon._compounds for lexicon in lexicons),
    )


def parts(lexicon: Lexicon) -> tuple[tuple[Entries, ...], bool]:
    """All that a lexicon is: its entries, and whether it takes compound nouns."""
    return lexicon._parts, lexicon._compounds


def from_parts(entries: Iterable[Entries], compounds: bool) -> Lexicon:
    lexicon = Lexicon()
    lexicon._parts = tuple({part.digest: part for part in entries}.values())
    lexicon._compounds = compounds
    return lexicon


def signature(lexicon: Lexicon) -> str:
    names = [f"{part.name}@{part.digest}" for part in lexicon._parts]
    return "+".join(names + ["compounds"] * lexicon._compounds) or "none"


def stands_for(stored: Lexicon, asked: Lexicon) -> bool:
    """Whether two lexicons have the same entries, or differ only in a built-in one's release."""
    return (stored._compounds, len(stored._parts)) == (asked._compounds, len(asked._parts)) and all(
        own.digest == other.digest or (own.name == other.name and other.built_in)
        for own, other in zip(stored._parts, asked._parts, strict=True)
    )


class Detector:
    """Finds phrases that do not overlap: from the left, the longest at each word."""

    def __init__(self, lexicon: Lexicon, language: Language, compounds: bool = False) -> None:
        if lexicon._compounds and language.compounds is None:
            raise PhrasemoverError("the compounds lexicon is for Japanese: set lang to ja")
        self._matchers = [matcher_for(part, language) for part in lexicon._parts]
        self._compounds = language.compounds if compounds or lexicon._compounds else None

    @property
    def active(self) -> bool:
        return bool(self._matchers or self._compounds)

    def find(self, text: str, words: Sequence[Word]) -> list[Match]:
        found = longest_matches(self._matchers, text, words)
        if self._compounds is None:
            return found
        # Compounds are what is left between the lexicon's own phrases.
        edges = [0, *(edge for match in found for edge in match[:2]), len(words)]
        for start, stop in zip(edges[::2], edges[1::2], strict=True):
            found += [Match(start + a, start + b) for a, b in self._compounds(words[start:stop])]
        return sorted(found)
