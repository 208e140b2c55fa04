"""What a model makes of some texts, before a method weighs it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from phrasemover.scoring.measure import Layout
from phrasemover.transport.clouds import Floats, Integers, Rows, Vectors

NO_WORDS = "no words"
NO_VECTORS = "no word has a vector in the model"


@dataclass
class Points:
    """Laid out as a Batch is, but a reading may still be empty."""

    readings: Integers
    table: Vectors
    salience: Floats
    """For each row, how much it says by the model's own account: rare words say more."""
    tags: Integers
    rows: Rows
    starts: Integers
    literal: list[int]
    """The readings that take a phrase word for word although it has meanings."""
    numbers: list[list[float]]
    layouts: Sequence[Callable[[], Layout]]
    problem: Callable[[int], str]
    """Why a reading is empty."""
    pooled: Vectors | None = None
    attention: Sequence[Vectors] = field(default_factory=list)


@lru_cache(maxsize=2**17)
def tag(key: str) -> int:
    """A number for a word's key that is the same in every process."""
    digest = hashlib.blake2b(key.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
