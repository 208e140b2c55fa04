"""A text as the tokens by which two versions of it are compared."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from phrasemover.text.en import grammar as english_grammar
from phrasemover.text.en import words as english
from phrasemover.text.ja import grammar as japanese_grammar
from phrasemover.text.ja import words as japanese
from phrasemover.text.language import is_japanese
from phrasemover.text.normalise import Normalised, normalise
from phrasemover.text.quantities import Quantity, quantities_in
from phrasemover.text.words import CONTENT_ROLES, Role, Word

_STRAIGHT = str.maketrans("’‘“”‐‑‒–—―、。", "''\"\"------,.")
_STOPS = frozenset(".!?:")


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
    return _as_written(text, normalised, _tokens(normalised.text))


def word_tokens(text: str) -> tuple[Token, ...]:
    """Only the words, with a value such as "$5 million" left as several."""
    normalised = normalise(text)
    return _as_written(text, normalised, _words(normalised.text)[1])


def _as_written(text: str, normalised: Normalised, found: Iterable[Token]) -> tuple[Token, ...]:
    tokens = []
    for token in sorted(found, key=lambda token: token.start):
        if normalised.origins:
            start, end = normalised.original_span(token.start, token.end)
            quantity = token.quantity and token.quantity._replace(start=start, end=end)
            token = token._replace(text=text[start:end], start=start, end=end, quantity=quantity)
        tokens.append(token)
    return tuple(tokens)


def _words(text: str) -> tuple[list[Word], list[Token]]:
    if is_japanese(text):
        words = japanese.words(text)
        keys = japanese.stems(words)
    else:
        words = english.words(text)
        keys = [english.stem(word.form) for word in words]
    tokens, previous_end = [], 0
    for word, key in zip(words, keys, strict=True):
        follows_stop = not _STOPS.isdisjoint(text[previous_end : word.start])
        tokens.append(_word_token(word, key, (follows_stop or not previous_end) and not word.tag))
        previous_end = word.end
    return words, tokens


def _tokens(text: str) -> Iterator[Token]:
    words, tokens = _words(text)
    taken = bytearray(len(text))
    for quantity in quantities_in(text, words):
        start, end, standard = quantity.start, quantity.end, quantity.standard
        taken[start:end] = b"\1" * (end - start)
        yield Token(text[start:end], start, end, standard, standard, "value", "", quantity)
    for word, token in zip(words, tokens, strict=True):
        if 1 not in taken[token.start : token.end]:
            taken[token.start : token.end] = b"\1" * len(token.text)
            yield from _with_modal_apart(word, token)
    # What is left is punctuation, a symbol, or the part of a word that reaches out of a value.
    for gap in re.finditer(b"\0+", taken):
        for found in re.compile(r"\w+|\S").finditer(text, *gap.span()):
            form = found[0].casefold().translate(_STRAIGHT)
            is_mark = unicodedata.category(form[0])[0] in "PCM"
            yield Token(found[0], *found.span(), form, form, "mark" if is_mark else "word")


def _with_modal_apart(word: Word, token: Token) -> tuple[Token, ...]:
    """支払える is two tokens, as "can pay" is."""
    cut = japanese_grammar.potential_ending(word) if word.tag else None
    if cut is None or token.role == "auxiliary":
        return (token,)
    stem, ending = token.text[:cut], token.text[cut:]
    return (
        token._replace(text=stem, form=stem, end=token.start + cut),
        Token(ending, token.start + cut, token.end, ending, japanese_grammar.CAN, "modal"),
    )


def _word_token(word: Word, key: str, starts_sentence: bool) -> Token:
    grammar = english_grammar if word.form.isascii() or not word.tag else japanese_grammar
    role, form = grammar.role(word, starts_sentence), word.form.casefold().translate(_STRAIGHT)
    if not key or (key == "one's" and role == "pronoun"):  # keys that look-ups leave vague
        key = word.normal or form
    return Token(word.form, word.start, word.end, form, key, role, grammar.tense(word))
