"""Self-attention over texts of any lengths, whose tokens are the rows of one matrix."""

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import inline, kernel, leaf_kernel
from phrasemover.models.runtime.simd import multiply_add, power_of_two
from phrasemover.transport.lanes import (
    WIDE,
    full_wide,
    item,
    least,
    lesser,
    load_wide,
    store,
    total,
)

Array = NDArray[np.float32]
Integers = NDArray[np.int64]

_ROWS = 4
"""The rows of a tile of a product. With `WIDE` columns, its sums fill half of AVX2's registers."""
MARGIN = _ROWS + WIDE
"""How far tiles reach beyond the longest distance within a text."""


@kernel
def attend(
    product: Array,
    scales: Array,
    bias: Array,
    starts: Integers,
    positions: Array,
    distances: Integers,
    most_queries: int,
    mixed: Array,
    kept: Array,
) -> None:
    """Write each token's mix of values. Scores are in units of log 2.

    product: (tokens, 3, heads, width), the queries, keys and values without `scales` and `bias`.
    starts: where each text begins, and where the last ends.
    positions: (2, heads, width, embeddings), DeBERTa's projected position embeddings: those that
        queries meet, and those that keys meet. Other models have no embeddings.
    distances: the embedding for each distance from a key to its query; the middle one is for 0.
    most_queries: only the first so many tokens of each text are written.
    mixed: (tokens, heads, width).
    kept: (texts, heads, longest, longest) receives the attention, unless it is empty.
    """
    heads, width = product.shape[2:]
    room = _whole_tiles(max(starts[1:] - starts[:-1]))
    parts = np.zeros((3, room, _whole_tiles(width)), np.float32)
    turned_keys = np.zeros((width, room), np.float32)
    scores, tile = np.empty((room, room), np.float32), np.empty((_ROWS, parts.shape[2]), np.float32)
    tables = np.empty((2, width, len(distances)), np.float32)
    band = np.empty((_ROWS, room + WIDE), np.float32)
    for head in range(heads):
        if positions.size:
            _lay_out(positions[0, head], distances[::-1], tables[0])
            _lay_out(positions[1, head], distances[::-1][::-1], tables[1])
        for text in range(len(starts) - 1):
            first, length = starts[text], starts[text + 1] - starts[text]
            queries = min(length, most_queries)
            _gather(product[first:], scales[first:], bias, head, length, parts, turned_keys)
            for query in range(0, queries, _ROWS):
                _multiply(parts[0, query:], turned_keys, 0, width, length, scores[query:])
            if positions.size:
                _add_position_scores(parts[0], tables[0], queries, length, band, scores)
                _add_position_scores(parts[1], tables[1], length, queries, band, scores.T)
            _softmax(scores, queries, length)
            for query in range(0, queries, _ROWS):
                _multiply(scores[query:], parts[2], 0, length, width, tile)
                for row in range(min(_ROWS, queries - query)):
                    _copy(tile[row], mixed[first + query + row, head], width)
            for query in range(queries if kept.size else 0):
                _copy(scores[query], kept[text, head, query], length)


@inline
def _whole_tiles(count: int) -> int:
    return (count + WIDE - 1) // WIDE * WIDE


@inline
def _copy(source: Array, target: Array, count: int) -> None:
    for column in range(count):
        target[column] = source[column]


@leaf_kernel
def _lay_out(embeddings: Array, order: Integers, table: Array) -> None:
    for channel in range(len(table)):
        source, target = embeddings[channel], table[channel]
        for column in range(len(order)):
            target[column] = item(source, order[column])


@leaf_kernel
def _gather(
    product: Array, scales: Array, bias: Array, head: int, length: int, parts: Array, turned: Array
) -> None:
    """Finish one head's queries, keys and values, and transpose the keys too."""
    for token in range(length):
        scale = scales[token]
        for part in range(3):
            source, added, target = product[token, part, head], bias[part, head], parts[part, token]
            for channel in range(len(source)):
                target[channel] = source[channel] * scale + added[channel]
        for channel in range(len(turned)):
            turned[channel, token] = parts[1, token, channel]


@leaf_kernel
def _multiply(left: Array, right: Array, first: int, depth: int, count: int, out: Array) -> None:
    """out[:4, :count] = left[:4, :depth] @ right[:depth, first:][:, :count], in whole tiles."""
    left_step, right_step, out_step = left.shape[1], right.shape[1], out.shape[1]
    for column in range(0, count, WIDE):
        a = b = c = d = full_wide(np.float32(0))
        for k in range(depth):
            values = load_wide(right, k * right_step + first + column)
            a = multiply_add(full_wide(item(left, k)), values, a)
            b = multiply_add(full_wide(item(left, left_step + k)), values, b)
            c = multiply_add(full_wide(item(left, 2 * left_step + k)), values, c)
            d = multiply_add(full_wide(item(left, 3 * left_step + k)), values, d)
        store(out, column, a)
        store(out, out_step + column, b)
        store(out, 2 * out_step + column, c)
        store(out, 3 * out_step + column, d)


@leaf_kernel
def _add_position_scores(
    tokens: Array, table: Array, count: int, others: int, band: Array, scores: Array
) -> None:
    """Add to scores[i, j] the product of token i with the table's column j - i from its middle.

    Four neighbouring tokens need nearly the same columns, so only that band is multiplied.
    """
    for first in range(0, count, _ROWS):
        start = table.shape[1] // 2 - first - (_ROWS - 1)
        _multiply(tokens[first:], table, start, len(table), others + _ROWS - 1, band)
        for row in range(min(_ROWS, count - first)):
            source, target = band[row, _ROWS - 1 - row :], scores[first + row]
            for other in range(others):
                target[other] += source[other]


@leaf_kernel
def _softmax(scores: Array, queries: int, length: int) -> None:
    stop = _whole_tiles(length)
    for query in range(queries):
        row = scores[query]
        for column in range(length, stop):
            row[column] = -np.inf
        negated, sums = full_wide(np.float32(np.inf)), full_wide(np.float32(0))
        for column in range(0, stop, WIDE):
            negated = lesser(0 - load_wide(row, column), negated)
        shift = least(negated)
        for column in range(0, stop, WIDE):
            odds = power_of_two(load_wide(row, column) + shift)
            store(row, column, odds)
            sums += odds
        factor = np.float32(1) / total(sums)
        for column in range(0, stop, WIDE):
            store(row, column, load_wide(row, column) * factor)
