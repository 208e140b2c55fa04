"""The words and phrases that links join, and their vectors."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from phrasemover.errors import PhrasemoverError
from phrasemover.models.pooling import overlaps
from phrasemover.models.transformer import Request, Transformer
from phrasemover.results.units import AlignedText
from phrasemover.text.quantities import find_quantities
from phrasemover.text.wording import keyed_words
from phrasemover.transport.clouds import Vectors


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


def link_words(source: AlignedText, target: AlignedText, lang: str) -> list[list[LinkWord]]:
    """The words of both texts. A quantity that the other text spells differently is one word."""
    sides = source, target
    quantities = [find_quantities(side.text, lang) for side in sides]
    spellings: list[dict[str, set[str]]] = [{}, {}]
    for side, own, known in zip(sides, quantities, spellings, strict=True):
        for quantity in own:
            spelling = side.text[quantity.start : quantity.end].casefold()
            known.setdefault(quantity.standard, set()).add(spelling)
    both = spellings[0].keys() & spellings[1].keys()
    respelled = {key for key in both if len(spellings[0][key] | spellings[1][key]) > 1}
    found = []
    for side, own in zip(sides, quantities, strict=True):
        wholes = [
            LinkWord(q.start, q.end, q.standard, frozenset([q.standard]), False, True)
            for q in own
            if q.standard in respelled
        ]
        for unit in side.units:
            if unit.phrase:
                words = keyed_words(unit.meaning or unit.text, lang)
                keys = {word.key for word in words if not word.function} or {unit.text}
                form = (unit.meaning or unit.text).casefold()
                wholes.append(LinkWord(unit.start, unit.end, form, frozenset(keys), False, True))
        found.append(_with_wholes(side.text, wholes, lang))
    return found


def _with_wholes(text: str, wholes: Sequence[LinkWord], lang: str) -> list[LinkWord]:
    """The words of a text, with each of `wholes` that overlaps no earlier one in their place."""
    words = [
        LinkWord(word.start, word.end, word.form, frozenset([word.key]), word.function)
        for word in keyed_words(text, lang)
    ]
    taken = np.zeros(len(text), bool)
    kept = []
    for word in (*wholes, *words):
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
    members = csr_array((np.ones(len(rows), np.float32), (rows, columns)), (count, len(vectors)))
    sums = members @ vectors
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12), np.float32)
