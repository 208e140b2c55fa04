"""A word of a text, in any language."""

from typing import Literal, NamedTuple

Role = Literal[
    "word", "verb", "modifier", "name",
    "article", "pronoun", "auxiliary", "modal", "negation", "quantifier", "coordinator",
    "connective", "preposition", "relation", "filler",
    "value", "mark",
]  # fmt: skip
"""What a word does in a claim. A relation is a preposition of time or order, such as "before"."""
CONTENT_ROLES = ("word", "verb", "modifier", "name")
MARKER_ROLES = ("preposition", "relation", "connective")
"""The roles of the words that say what part a phrase plays in its sentence."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Word(NamedTuple):
    start: int
    end: int
    form: str
    """As written, after Unicode folding."""
    base: str = ""
    """The dictionary form, where the language has an analyser."""
    normal: str = ""
    """The dictionary form in its standard spelling, likewise."""
    tag: tuple[str, ...] = ()
    """The part of speech, likewise."""
    sound: str = ""
    """How it is read, in katakana, likewise."""
