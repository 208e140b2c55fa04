"""A word of a text, in any language."""

from typing import NamedTuple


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
