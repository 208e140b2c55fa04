"""How much each word of a pair of texts changed."""

from dataclasses import dataclass

from phrasemover.results.units import Span


@dataclass(frozen=True)
class ScoredWord(Span):
    score: float
    """From 0 to 1; higher is more changed."""
    edited: bool
    """Whether an ordinary diff of the words would mark it."""


@dataclass(frozen=True)
class WordChanges:
    """Every word of both texts, in order."""

    source: list[ScoredWord]
    target: list[ScoredWord]
