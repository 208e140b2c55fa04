"""Token ids for the pairs that a judge reads, without a long wait for the first few.

Building the search tree of a SentencePiece vocabulary takes longer than judging a pair. Only the
pieces that occur in a text can be among its tokens, so a tokenizer of those gives the same ids.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.models.checkpoint import read_json
from phrasemover.models.folder import ModelFolder
from phrasemover.models.tokenizer_files import load_tokenizer

_SMALL_JOB = 8_000
"""The characters after which the whole tokenizer is loaded. Each call counts as 1,500 more."""


class TokenizedPair(NamedTuple):
    ids: NDArray[np.int64]
    types: NDArray[np.int64]
    first: list[tuple[int, int, int]]
    """For each token of the first text: its position, and where it starts and ends there."""
    second: list[tuple[int, int, int]]


class PairTokenizer:
    """Splits pairs of texts exactly as the model's own tokenizer does."""

    def __init__(self, folder: ModelFolder) -> None:
        self._folder, self._work = folder, 0
        self._file = folder.files.fetch(folder.file("tokenizer.json"))

    @cached_property
    def _unigram(self) -> dict[str, Any] | None:
        return _plain_unigram(self._file)

    @cached_property
    def _whole(self) -> Any:
        return load_tokenizer(self._folder)

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[TokenizedPair]:
        self._work += 1_500 + sum(len(first) + len(second) for first, second in pairs)
        with suppress(Exception):  # loading the whole tokenizer names what is wrong with its file
            if self._work <= _SMALL_JOB and (unigram := self._unigram):
                return _encode_with_few_pieces(unigram, pairs)
        self._unigram = None
        return [_arrays(found.ids, found) for found in self._whole.encode_batch(pairs)]


def _plain_unigram(path: Path) -> dict[str, Any] | None:
    """The content of tokenizer.json, if nothing but its vocabulary decides a text's tokens."""
    content: dict[str, Any] = read_json(path)
    model = content.get("model") or {}
    if model.get("type") != "Unigram" or model.get("byte_fallback") or model.get("unk_id") is None:
        return None
    if not all(token.get("special") for token in content.get("added_tokens", ())):
        return None
    # The cost of an unknown character follows from the lowest score, so that piece always stays.
    scores = [score for _, score in model["vocab"]]
    model["always"] = {model["unk_id"], scores.index(min(scores))}
    return content | {"added_tokens": [], "truncation": None, "padding": None}


def _encode_with_few_pieces(content: Any, pairs: Sequence[tuple[str, str]]) -> list[TokenizedPair]:
    from tokenizers import Tokenizer, models

    vocabulary, unknown, always = (content["model"][key] for key in ("vocab", "unk_id", "always"))
    empty = {"type": "Unigram", "unk_id": 0, "vocab": [vocabulary[unknown]]}
    tokenizer: Any = Tokenizer.from_str(json.dumps(content | {"model": empty}))
    texts = list({text for pair in pairs for text in pair})
    if tokenizer.normalizer:
        texts = list(map(tokenizer.normalizer.normalize_str, texts))
    if tokenizer.pre_tokenizer:
        texts = [word for t in texts for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(t)]
    written = "\n".join(set(texts))
    kept = sorted(always | {n for n, (piece, _) in enumerate(vocabulary) if piece in written})
    tokenizer.model = models.Unigram([tuple(vocabulary[n]) for n in kept], kept.index(unknown))
    tokenized = []
    for found in tokenizer.encode_batch(pairs):
        tokens = zip(found.ids, found.special_tokens_mask, strict=True)
        tokenized.append(_arrays([n if is_added else kept[n] for n, is_added in tokens], found))
    return tokenized


def _arrays(ids: list[int], encoding: Any) -> TokenizedPair:
    tokens = list(enumerate(zip(encoding.sequence_ids, encoding.offsets, strict=True)))
    sides = ([(place, a, b) for place, (own, (a, b)) in tokens if own == side] for side in (0, 1))
    return TokenizedPair(np.array(ids, np.int64), np.array(encoding.type_ids, np.int64), *sides)
