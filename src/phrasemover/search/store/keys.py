"""The exact terms of each text, by which a search for coverage finds its candidates.

key-counts.i4  how many keys each text has
keys.i4        a checksum of each word's stem, synonym group and topic, and of each figure
"""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.checking.coverage import passage_keys
from phrasemover.checking.figures import figures, is_a
from phrasemover.ragged import starts_of
from phrasemover.scoring.engine import Engine
from phrasemover.search.collection import checked
from phrasemover.search.store.arrays import Store
from phrasemover.text.tokens import Token
from phrasemover.transport.clouds import Integers


def readings(engine: Engine, text: str) -> list[str]:
    """The text, and then the text with the lexicon's phrases replaced by what they mean."""
    others = engine.encoder.reader.read(text)[1:] if engine.lexicon else []
    return [text, *(reading.text for reading in others)]


def digits(token: Token) -> str:
    """An amount's figures as they are written, without the scale of its table or sentence."""
    found = is_a("number", token) and re.search(r"\d[\d.]*", token.text.replace(",", ""))
    return found[0] if found else ""


def figure_keys(text: str) -> set[str]:
    """By these, 72,880 in a table of millions is found for "72,880" and for "$72.9 billion"."""
    written = {f"#{digits(figure.token)}" for figure in figures(text)}
    return written | {f"#{abs(f.value):.{places}e}" for f in figures(text) for places in (1, 2)}


def _text_keys(engine: Engine, text: str) -> set[str]:
    return figure_keys(text).union(
        *(passage_keys(engine.lexicon, r) for r in readings(engine, text))
    )


def key_arrays(engine: Engine, texts: Iterable[str]) -> dict[str, Any]:
    numbers = [sorted(set(map(_number, _text_keys(engine, text)))) for text in texts]
    return {"key-counts.i4": list(map(len, numbers)), "keys.i4": [n for t in numbers for n in t]}


def _number(key: str) -> int:
    return zlib.crc32(key.encode("utf-8", "surrogatepass")) >> 1


class Keys:
    """Inconsistent arrays raise ValueError."""

    def __init__(self, store: Store) -> None:
        self._counts = checked(store, "key-counts.i4", store.count("readings.i4"), 0)
        self._starts = starts_of(self._counts)
        self._keys = checked(store, "keys.i4", int(self._starts[-1]), 0)

    def texts_with(self, keys: Sequence[str]) -> list[Integers]:
        """For each key, the positions of the texts that have it."""
        found = (np.flatnonzero(self._keys == _number(key)) for key in keys)
        return [np.searchsorted(self._starts, places, "right") - 1 for places in found]

    def of(self, kept: NDArray[np.bool_]) -> dict[str, NDArray[Any]]:
        """Both arrays, with no keys for the texts that are not kept."""
        keys = self._keys[np.repeat(kept, self._counts)]
        return {"key-counts.i4": self._counts * kept, "keys.i4": keys}
