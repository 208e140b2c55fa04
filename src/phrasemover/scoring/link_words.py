"""The words and phrases that links join, and their vectors."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.models.subword_pooling import overlaps
from phrasemover.models.transformer import Request, Transformer
from phrasemover.results.units import AlignedText
from phrasemover.text.tokens import tokenize
from phrasemover.transport.clouds import Vectors

_PIECE = re.compile(r"\S*[^\s,]")
_GRAMMAR = ("article", "pronoun", "auxiliary", "modal", "coordinator", "connective", "preposition")


class LinkWord(NamedTuple):
    """A word, or a phrase or quantity that is linked as a whole."""

    start: int
    end: int
    form: str
    keys: frozenset[str]
    """A word has one key. A phrase has those of its content words, or of its meaning's."""
    function: bool
    whole: bool = False
    """Whether it is a phrase or a quantity."""


class LinkText(NamedTuple):
    """The words of one text, each with two vectors of unit length, or zeros if it has none."""

    words: list[LinkWord]
    in_context: Vectors
    alone: Vectors
    inner: bool
    """Whether they come from inner layers. If not, both are the method's own vectors."""

    def part(self, start: int, stop: int) -> "LinkText":
        cut = slice(start, stop)
        return LinkText(self.words[cut], self.in_context[cut], self.alone[cut], self.inner)


def link_words(side: AlignedText, other: AlignedText) -> list[LinkWord]:
    """The words of a text, in order.

    A phrase is one word, and so is a quantity that the other text spells differently.
    """
    phrases, words = [], []
    for unit in side.units:
        if unit.phrase:
            wording = unit.meaning or unit.text
            keys = {token.key for token in tokenize(wording) if token.kind in ("content", "value")}
            span = unit.start, unit.end, wording.casefold()
            phrases.append(LinkWord(*span, frozenset(keys or [unit.text]), False, True))
    spellings = {token.key: token.text for token in tokenize(other.text) if token.quantity}
    for token in tokenize(side.text):
        if token.quantity and spellings.get(token.key, token.text) == token.text:
            for piece in _PIECE.finditer(side.text, token.start, token.end):
                form = piece[0].casefold()
                words.append(LinkWord(*piece.span(), form, frozenset([form]), False))
        elif token.kind != "mark":
            span = token.start, token.end, token.form
            kind = token.role in _GRAMMAR, bool(token.quantity)
            words.append(LinkWord(*span, frozenset([token.key]), *kind))
    taken = np.zeros(len(side.text), bool)
    kept = []
    for word in (*phrases, *words):
        if not taken[word.start : word.end].any():
            taken[word.start : word.end] = True
            kept.append(word)
    return sorted(kept, key=lambda word: word.start)


def with_unit_vectors(words: list[LinkWord], side: AlignedText) -> LinkText:
    """The vectors that the method itself compared."""
    starts, ends = [word.start for word in words], [word.end for word in words]
    cells = [
        (row, column)
        for column, unit in enumerate(side.units)
        for row in range(bisect_right(ends, unit.start), bisect_left(starts, unit.end))
    ]
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
    vectors = _summed(rows, columns, side.directions, len(words))
    return LinkText(words, vectors, vectors, False)


def with_inner_vectors(
    model: Transformer, words: Sequence[list[LinkWord]], texts: Sequence[str], threads: int
) -> list[LinkText] | None:
    """Vectors from the middle layer and from the input embeddings, if the model shows them.

    These tell a word's partner better than the last layer, which is tuned for the whole sentence.
    """
    found = {}
    try:
        for place, encoded in model.encode(texts, Request((0, max(1, model.depth // 2))), threads):
            if isinstance(encoded, int):
                return None
            spans = np.array([word[:2] for word in words[place]], np.int64).reshape(-1, 2)
            shared = overlaps(spans, encoded.subwords.spans)
            alone, in_context = (
                _summed(shared.units, shared.subwords, state, len(spans))
                for state in encoded.states
            )
            found[place] = LinkText(words[place], in_context, alone, True)
    except PhrasemoverError:  # an ONNX graph may be fused so that it has no inner outputs
        return None
    return [found[place] for place in range(len(texts))]


def _summed(rows: Any, columns: Any, vectors: Vectors, count: int) -> Vectors:
    """Row `rows[k]` of the result has vector `columns[k]` added to it, and then unit length."""
    sums = np.zeros((count, vectors.shape[1]), np.float32)
    np.add.at(sums, rows, vectors[columns])
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12), np.float32)
