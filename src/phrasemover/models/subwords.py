"""A model's subwords with their spans, and the windows that a long text is read in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError


@dataclass(frozen=True)
class Subwords:
    ids: NDArray[np.int64]
    spans: NDArray[np.int64]
    """(subwords, 2), in characters."""
    body: slice
    """The text's own subwords, between the prefix and the closing special tokens."""
    opening: int
    """How many special tokens come first. The prefix's subwords lie between them and the body."""

    @property
    def is_empty(self) -> bool:
        return bool(self.body.start >= self.body.stop)


class Window(NamedTuple):
    tokens: NDArray[np.int64]
    """Positions in the text of what the model reads: a stretch, with what surrounds the body."""
    owned: slice
    """The part of the window whose results are kept. Each subword has one owner."""


class SubwordTokenizer:
    def __init__(self, tokenizer: Any, window: float, prefix: str, adds_special: bool) -> None:
        """`tokenizer` is from `load_tokenizer`. `prefix` is put before every text and window."""
        self._tokenizer, self._window = tokenizer, window
        self._prefix, self._adds_special = prefix, adds_special
        alone = tokenizer.encode(prefix, add_special_tokens=adds_special).special_tokens_mask
        if prefix and len(alone) > window / 2:
            raise PhrasemoverError(
                f"the prefix takes {len(alone):,} of the {window:,} tokens that the model reads "
                "at once: at most half may go to it"
            )
        self.prefix_length: int = len(alone) - alone[-1] if prefix and alone else 0
        """The tokens that sentence-transformers counts as the prompt, a first special one too."""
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
        prefixed = [self._prefix + text for text in texts]
        encodings = self._tokenizer.encode_batch(prefixed, add_special_tokens=self._adds_special)
        return [self._subwords(encoding) for encoding in encodings]

    def _subwords(self, encoding: Any) -> Subwords:
        added = encoding.special_tokens_mask
        lead = start = added.index(0) if 0 in added else 0
        stop = lead + added.count(0)
        spans = np.array(encoding.offsets, np.int64).reshape(-1, 2)
        if self._prefix:
            start += int(np.count_nonzero(spans[lead:stop, 1] <= len(self._prefix)))
            spans = (spans - len(self._prefix)).clip(0)
        return Subwords(np.array(encoding.ids, np.int64), spans, slice(start, stop), lead)

    def windows(self, text: Subwords) -> list[Window]:
        """Windows that overlap by at least a quarter; each owns up to the middle of an overlap."""
        size, body = len(text.ids), text.body
        if size <= self._window:
            return [Window(np.arange(size), slice(0, size))]
        width = int(self._window) - (size - (body.stop - body.start))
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
