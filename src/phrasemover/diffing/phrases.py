"""The phrases of a sentence: runs of content words, by which subjects are named and followed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from phrasemover.text.en.function_words import FUNCTION_WORDS
from phrasemover.text.tokens import Token

Words = tuple[Token, ...]
Key = tuple[str, ...]
Word = TypeVar("Word", Token, str)

_LONGEST = 6
_KANA = re.compile("[ぁ-ん]")
_SUFFIXES = ("等", "他", "上", "中", "時", "後", "前")


def word_runs(tokens: Sequence[Token]) -> list[Words]:
    """The runs of adjacent content words. In Japanese these are the compound nouns."""
    runs: list[list[Token]] = [[]]
    for before, token in zip((None, *tokens), tokens, strict=False):
        if _is_content(token) and not (before and before.quantity and _touch(before, token)):
            if runs[-1] and not token.form.isascii() and runs[-1][-1].end < token.start:
                runs.append([])
            runs[-1].append(token)
        elif not (token.form == "-" and before and _touch(before, token)):
            runs.append([])
    trimmed = (run[:-1] if run and run[-1].form in _SUFFIXES else run for run in runs)
    return [tuple(run) for run in trimmed if run and run[-1].end - run[0].start > 1]


def _touch(first: Token, second: Token) -> bool:
    return first.end == second.start


def _is_content(token: Token) -> bool:
    if not token.form[0].isalpha():
        return False
    if token.form.isascii() or not token.form.isalpha():
        is_name = token.role == "value" and token.text[:2].isupper()  # such as COVID-19
        return is_name or (token.kind == "content" and token.form not in FUNCTION_WORDS)
    is_prefix = token.role == "negation" and len(token.form) == 1
    is_noun = token.kind == "content" and token.role != "verb"
    return (is_noun or is_prefix) and not _KANA.fullmatch(token.form[-1])


def noun_phrases(run: Words) -> list[Words]:
    """What is left of an English run without the verbs and adverbs that its spelling shows.

    A participle before its noun is kept, as in "operating income" and "deferred revenue".
    """
    phrases: list[list[Token]] = [[]]
    for word in run:
        qualifies = word.tense == "ongoing" or (word.tense == "past" and word is run[0])
        is_kept = qualifies and word is not run[-1] and word.form != "including"
        if word.role in ("verb", "modifier") and word.form.isascii() and not is_kept:
            phrases.append([])
        else:
            phrases[-1].append(word)
    return [tuple(phrase) for phrase in phrases if phrase]


def parts(run: tuple[Word, ...]) -> Iterator[tuple[Word, ...]]:
    """Every stretch of a run that is short enough to be a phrase."""
    for start in range(len(run)):
        for stop in range(start + 1, min(start + _LONGEST, len(run)) + 1):
            yield run[start:stop]


def distinct(texts: Iterable[str]) -> list[str]:
    """The texts that are neither part of an earlier one, nor have an earlier one as a part."""
    kept: dict[str, str] = {}
    for text in texts:
        if not any(text.casefold() in other or other in text.casefold() for other in kept):
            kept[text.casefold()] = text
    return list(kept.values())


def key_of(words: Sequence[Token]) -> Key:
    """The same for all inflections of a phrase."""
    return tuple(word.key for word in words)


def quoted(text: str, words: Sequence[Token]) -> str:
    return text[words[0].start : words[-1].end]
