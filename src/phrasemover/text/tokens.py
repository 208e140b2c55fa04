"""A text as the tokens by which two versions of it are compared."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from phrasemover.text import english, japanese
from phrasemover.text.en import grammar as english_grammar
from phrasemover.text.ja import grammar as japanese_grammar
from phrasemover.text.language import is_japanese
from phrasemover.text.normalise import normalise
from phrasemover.text.quantities import Quantity, quantities_in
from phrasemover.text.words import CONTENT_ROLES, Role, Word

_STRAIGHT = str.maketrans("’‘“”‐‑‒–—―、。", "''\"\"------,.")
_STOPS = ".!?:"


class Token(NamedTuple):
    """A word, a punctuation mark, or a whole number, date or identifier."""

    text: str
    start: int
    end: int
    form: str
    """In lower case, after Unicode folding. For a value, its standard spelling."""
    key: str
    """The same for all inflections of a word, and for all ways to write a value."""
    role: Role
    tense: str = ""
    """ "past", "ongoing" or ""."""
    quantity: Quantity | None = None

    @property
    def kind(self) -> Literal["content", "function", "value", "mark"]:
        if self.role == "value" or self.role == "mark":
            return self.role
        return "content" if self.role in CONTENT_ROLES else "function"


@lru_cache(maxsize=4_096)
def tokenize(text: str) -> tuple[Token, ...]:
    """The tokens of an English or Japanese text, in order. Only white space lies between them."""
    normalised = normalise(text)
    tokens = []
    for token in sorted(_tokens(normalised.text), key=lambda token: token.start):
        if normalised.origins:
            start, end = normalised.original_span(token.start, token.end)
            quantity = token.quantity and token.quantity._replace(start=start, end=end)
            token = token._replace(text=text[start:end], start=start, end=end, quantity=quantity)
        tokens.append(token)
    return tuple(tokens)


def _tokens(text: str) -> Iterator[Token]:
    if is_japanese(text):
        words = japanese.words(text)
        keys = japanese.stems(words)
    else:
        words = english.words(text)
        keys = [english.stem(word.form) for word in words]
    taken = bytearray(len(text))
    for quantity in quantities_in(text, words):
        start, end, standard = quantity.start, quantity.end, quantity.standard
        taken[start:end] = b"\1" * (end - start)
        yield Token(text[start:end], start, end, standard, standard, "value", "", quantity)
    previous_end = 0
    for word, key in zip(words, keys, strict=True):
        starts_sentence = not previous_end or any(
            stop in text[previous_end : word.start] for stop in _STOPS
        )
        previous_end = word.end
        if 1 not in taken[word.start : word.end]:
            taken[word.start : word.end] = b"\1" * len(word.form)
            yield _word_token(word, key, starts_sentence)
    # What is left is punctuation, a symbol, or the part of a word that reaches out of a value.
    for gap in re.finditer(b"\0+", taken):
        for found in re.compile(r"\w+|\S").finditer(text, *gap.span()):
            form = found[0].casefold().translate(_STRAIGHT)
            is_mark = unicodedata.category(form[0])[0] in "PCM"
            yield Token(found[0], *found.span(), form, form, "mark" if is_mark else "word")


def _word_token(word: Word, key: str, starts_sentence: bool) -> Token:
    grammar = english_grammar if word.form.isascii() or not word.tag else japanese_grammar
    role, form = grammar.role(word, starts_sentence), word.form.casefold().translate(_STRAIGHT)
    if not key or (key == "one's" and role == "pronoun"):  # keys that look-ups leave vague
        key = word.normal or form
    return Token(word.form, word.start, word.end, form, key, role, grammar.tense(word))
