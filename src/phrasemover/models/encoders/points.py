"""A vector for each word or phrase of some texts, before a method gives them masses."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from phrasemover.lexicon.reading import Reading
from phrasemover.models.backend import Head
from phrasemover.transport.clouds import Floats, Integers, Rows, Vectors

NO_WORDS = "no words"
NO_VECTORS = "no word has a vector in the model"

Extractor = Callable[[Reading], list[float]]
"""Gives the values that a term of the distance keeps of a reading."""


@dataclass(frozen=True, kw_only=True)
class EncoderOptions:
    """What a method asks of an encoder."""

    method: str
    phrases: str
    """As in `Settings`."""
    extractors: Mapping[str, Extractor] = field(default_factory=dict)

    # The rest is for transformers.
    most_units: float = math.inf
    layer: int = 0
    subwords: bool = False
    special_tokens: bool = False
    heads: tuple[Head, ...] = ()
    average_attention: bool = False
    own_sentence_vector: bool = False
    """Pool the model's vectors as they are, before unknown subwords are told apart by spelling."""


class Layout(NamedTuple):
    """Where the points of a reading stand in its text."""

    reading: Reading
    spans: Sequence[Sequence[int]] | Integers
    """For each point, a span of `reading.text`."""
    skipped: Sequence[tuple[int, int, str]]
    """Spans likewise, each with a reason."""
    special: dict[int, str]
    """The points that are a model's special tokens, with their names."""


@dataclass
class Points:
    """Text t has the readings from `readings[t]` to `readings[t + 1]`; some may be empty.

    Reading r has the points `rows[starts[r]:starts[r + 1]]`, each a row of `table`.
    """

    readings: Integers
    table: Vectors
    salience: Floats
    """For each row, how much it says by the model's own account: rare words say more."""
    tags: Integers
    rows: Rows
    starts: Integers
    literal: list[int]
    """The readings that take a phrase word for word although it has meanings."""
    extracted: dict[str, list[list[float]]]
    """By the name of each extractor, its values for every reading."""
    layouts: Sequence[Callable[[], Layout]]
    fault: Callable[[int], str]
    """Why a reading is empty."""
    sentence_vectors: Vectors | None = None
    attention: Sequence[Vectors] = field(default_factory=list)


@lru_cache(maxsize=2**17)
def tag(key: str) -> int:
    """A number for a word's key that is the same in every process."""
    digest = hashlib.blake2b(key.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
