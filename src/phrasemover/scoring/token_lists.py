"""Telling a list of tokens from a list of sentences that was given in its place."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.models.load import Model
from phrasemover.models.static import StaticVectors
from phrasemover.text.ja import words as japanese

_SENTENCE_WORDS = 5
"""No name or set phrase that people keep as one token is this long."""
_SENTENCE_LIKE = re.compile(r"\s[a-z\d]\S*[.!?]\W*$|^[A-Z].*\s[a-z]+$|\w[。！？]")
"""Several words that end in a full stop, or that have a capital at the start and are no name."""
_ENDED = re.compile(r"[a-z][.!?]$")
_KANA_OR_STOP = re.compile(r"[ぁ-ゖ。！？\u3000]")
_JAPANESE_CLAUSE = re.compile(r"\w+[ぁ-ゖ]\w{2}")


def check_token_lists(items: Sequence[Any], name: str, model: Model | None, advice: str) -> None:
    """Raise PhrasemoverError if an item that would be read as tokens holds sentences.

    `name` is a format for the item's position. A key of a static `model` is always a token.
    """
    lists = [item for item in items if type(item) is list]
    with_several_words = (
        item
        for item, written in zip(lists, map("".join, lists), strict=True)
        if " " in written or (not written.isascii() and _KANA_OR_STOP.search(written))
    )
    lengths = {
        token: _word_count(token)
        for token in set(chain.from_iterable(with_several_words))
        if not (isinstance(model, StaticVectors) and model.find_token(token) is not None)
    }
    several = {token for token, length in lengths.items() if length > 1}
    sentences = {t for t in several if lengths[t] >= _SENTENCE_WORDS or _SENTENCE_LIKE.search(t)}
    for item in lists:
        found = [token for token in item if token in several] if several else []
        if len(item) > 1 and item[0][-1:] in ".!?" and all(map(_ENDED.search, item)):
            found = item
        if found and (2 * len(found) > len(item) or not sentences.isdisjoint(found)):
            raise PhrasemoverError(
                f"{name.format(items.index(item))} is a list of sentences, such as "
                f"{found[0][:40]!r}, but a list stands for the tokens of one text: {advice}"
            )


def _word_count(token: str) -> int:
    if not token.isascii() and (_JAPANESE_CLAUSE.match(token) or _SENTENCE_LIKE.search(token)):
        # One word with its ending counts as two, and one with a full stop is a sentence.
        return max(len(japanese.words(token)) - 1, 2 if token.endswith("。") else 1)
    return len(token.split())
