"""The words and phrases of two texts that correspond. Unlike a flow, a link may be absent."""

from collections.abc import Iterator

import numpy as np

from phrasemover.models.transformer import Transformer
from phrasemover.results.units import AlignedText, Link, Span
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.link_chances import Matrix, link_chances, partial_matching, shared_keys
from phrasemover.scoring.link_words import (
    LinkText,
    link_words,
    with_inner_vectors,
    with_unit_vectors,
)

_LEAST_CHANCE = 0.4
_SECOND_LINK_CHANCE = 0.5  # a word that has a partner takes another only if that is likely
_PIECE_WORDS = 150
_WINDOW_WORDS = 400


def find_links(engine: Engine, source: AlignedText, target: AlignedText) -> tuple[Link, ...]:
    """The links between the two sides of an alignment, in the order of the source."""
    first, second = link_texts(engine, source, target)
    if not first.words or not second.words:
        return ()
    pairs = ((first.words[row], second.words[column]) for row, column in _pairs(first, second))
    return tuple(
        Link(
            Span(source.text[a.start : a.end], a.start, a.end),
            Span(target.text[b.start : b.end], b.start, b.end),
        )
        for a, b in pairs
    )


def link_texts(engine: Engine, source: AlignedText, target: AlignedText) -> list[LinkText]:
    """The words of both texts, with the best vectors that are to be had.

    Inner layers were measured to be better only in English, and they do not know a phrase's
    meaning.
    """
    words, sides = [link_words(source, target), link_words(target, source)], (source, target)
    as_written = not any(unit.meaning for side in sides for unit in side.units)
    if isinstance(engine.model, Transformer) and engine.lang == "en" and as_written:
        texts = [side.text for side in sides]
        if inner := with_inner_vectors(engine.model, words, texts, engine.threads):
            return inner
    return [with_unit_vectors(own, side) for own, side in zip(words, sides, strict=True)]


def _pairs(source: LinkText, target: LinkText) -> Iterator[tuple[int, int]]:
    """Link a long text piece by piece, each to a window of the other, so memory is bounded."""
    size = len(source.words)
    pieces = 1 if size <= _WINDOW_WORDS else -(-size // _PIECE_WORDS)
    free = np.ones(len(target.words), bool)
    expected = 0
    for number in range(pieces):
        start, stop = number * size // pieces, (number + 1) * size // pieces
        piece = source.part(start, stop)
        offset = _window(piece, target, free, expected)
        window = target.part(offset, offset + _WINDOW_WORDS)
        rows, columns = np.nonzero(_linked(piece, window, free[offset : offset + _WINDOW_WORDS]))
        free[columns + offset] = False
        expected = offset + int(np.median(columns)) + stop - start if len(columns) else expected
        yield from zip((rows + start).tolist(), (columns + offset).tolist(), strict=True)


def _window(piece: LinkText, target: LinkText, free: Matrix, expected: int) -> int:
    """Where the window begins. It is centred on the run of free words most like the piece."""
    room = len(target.words) - _WINDOW_WORDS
    if room <= 0:
        return 0
    cosines = np.maximum(piece.alone @ target.alone.T, shared_keys(piece, target)) * free
    if len(cosines) > 1:  # pairs of neighbours tell a passage better than single words do
        cosines = np.minimum(cosines[:-1, :-1], cosines[1:, 1:])
    width = min(len(piece.words), _WINDOW_WORDS)
    fits = np.convolve(cosines.max(axis=0), np.ones(width), "same")
    centre = int(np.argmax(fits - 1e-3 * abs(np.arange(len(fits)) - expected)))
    return min(max(centre - _WINDOW_WORDS // 2, 0), room)


def _linked(source: LinkText, target: LinkText, free: Matrix) -> Matrix:
    chances = link_chances(source, target) * free
    matched = partial_matching(chances, _LEAST_CHANCE)
    open_rows, open_columns = ~matched.any(axis=1, keepdims=True), ~matched.any(axis=0)
    linked = matched | ((chances > _SECOND_LINK_CHANCE) & (open_rows | open_columns))
    # A phrase that found no phrase takes the unlinked words that it shares, wherever they stand.
    rows, columns = (np.array([word.whole for word in side.words]) for side in (source, target))
    settled = linked & rows[:, None] & columns
    takes = (rows & ~settled.any(axis=1))[:, None] & ~linked.any(axis=0)
    takes |= columns & ~settled.any(axis=0) & ~linked.any(axis=1, keepdims=True)
    return np.asarray(linked | (takes & free & (shared_keys(source, target) > 0)))
