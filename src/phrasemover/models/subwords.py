"""A model's subwords with their spans, and the windows that a long text is read in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError, require


@dataclass(frozen=True)
class Subwords:
    ids: NDArray[np.int64]
    spans: NDArray[np.int64]
    """(subwords, 2), in characters."""
    body: slice
    """The text's own subwords, between the special tokens."""

    @property
    def is_empty(self) -> bool:
        return bool(self.body.start >= self.body.stop)


class Window(NamedTuple):
    tokens: NDArray[np.int64]
    """Positions in the text of what the model reads: the special tokens around a stretch."""
    owned: slice
    """The part of the window whose results are kept. Each subword has one owner."""


class SubwordTokenizer:
    def __init__(self, folder: Path, window: int) -> None:
        self._tokenizer = _load(folder)
        # Some tokenizer.json files cut and pad by themselves.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # "[SEP]" or "<s>" in a user's text is text.
        self._tokenizer.encode_special_tokens = True
        self._window = window
        names = (getattr(self._tokenizer.model, "unk_token", None), "[UNK]", "<unk>")
        found = (self._tokenizer.token_to_id(name) for name in names if name)
        self.unknown: int = next((token for token in found if token is not None), -1)
        spaces = (self._tokenizer.token_to_id(name) for name in ("▁", "Ġ"))
        self.space: int = next((token for token in spaces if token is not None), -1)
        """A subword that is only a space. Its span may be that of the character after it."""

    def name(self, token: int) -> str:
        return str(self._tokenizer.id_to_token(token))

    def knows(self, text: str) -> bool:
        return self.unknown not in self._tokenizer.encode(text).ids

    def split(self, texts: Sequence[str]) -> list[Subwords]:
        results = []
        for encoding in self._tokenizer.encode_batch(texts):
            added = encoding.special_tokens_mask
            start = added.index(0) if 0 in added else 0
            body = slice(start, start + added.count(0))
            spans = np.array(encoding.offsets, np.int64).reshape(-1, 2)
            results.append(Subwords(np.array(encoding.ids, np.int64), spans, body))
        return results

    def windows(self, text: Subwords) -> list[Window]:
        """Windows that overlap by at least a quarter; each owns up to the middle of an overlap."""
        size, body = len(text.ids), text.body
        if size <= self._window:
            return [Window(np.arange(size), slice(0, size))]
        width = self._window - (size - (body.stop - body.start))
        last = body.stop - width
        count = 1 + -(-(last - body.start) // max(width * 3 // 4, 1))
        starts = np.linspace(body.start, last, count).round().astype(int).tolist()
        cuts = [0, *((a + b + width) // 2 for a, b in pairwise(starts)), size]
        return [
            Window(
                np.r_[: body.start, start : start + width, body.stop : size],
                slice(cuts[place] - start + body.start, cuts[place + 1] - start + body.start),
            )
            for place, start in enumerate(starts)
        ]


def _load(folder: Path) -> Any:
    from tokenizers import Tokenizer

    try:
        if (folder / "tokenizer.json").exists():
            return Tokenizer.from_file(str(folder / "tokenizer.json"))
        transformers = require("transformers", "torch", "a model without tokenizer.json")
        return transformers.AutoTokenizer.from_pretrained(folder).backend_tokenizer
    except PhrasemoverError:
        raise
    except Exception as error:  # tokenizers raises plain Exception
        reason = str(error).strip().splitlines()[0]
        raise PhrasemoverError(
            f"{folder} has no tokenizer that gives character offsets: {reason}"
        ) from error
