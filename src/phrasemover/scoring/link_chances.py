"""The chance that people would link two words, from two small networks.

The first sees how alike the two words and their neighbours are. The second also sees the matching
that the first one's chances give, so that words such as "the" follow the words around them.
No feature names a word. scripts/train_links.py learns the weights.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover import transport
from phrasemover.scoring.link_words import LinkText

Matrix = NDArray[Any]
"""A value for each word of the source (rows) and each word of the target (columns)."""

WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "links.json"
_DRAFT_CHANCE = 0.3  # the least chance of a pair in the matching that the second network sees
_LEAST_LIKENESS = 0.7  # of two words and of their texts, added up
_SAME_WORD = 0.7  # the least likeness of a word to itself, whatever its context
_EDGE = 0.8  # the two beginnings count as neighbours that match, and so do the two ends
_DECAY = 0.6  # of a match's influence, for each word of distance


class LinkNetwork(NamedTuple):
    """One hidden layer of rectified units, and a logistic output."""

    weights: Matrix
    biases: Matrix
    output_weights: Matrix
    output_bias: Matrix

    def chances(self, features: Matrix) -> Matrix:
        hidden = np.maximum(features @ self.weights + self.biases, 0)
        return np.asarray(
            0.5 + 0.5 * np.tanh((hidden @ self.output_weights + self.output_bias) / 2)
        )


@cache
def _networks() -> list[LinkNetwork]:
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))["networks"]
    return [LinkNetwork(*(np.array(part, np.float32) for part in parts)) for parts in stored]


def link_chances(source: LinkText, target: LinkText) -> Matrix:
    first, second = _networks()
    features = pair_features(source, target)
    chances = second.chances(with_matching(features, first.chances(features), source, target))
    # The networks saw only paraphrases. In unrelated texts, the same place is no reason to link.
    alike = features[..., 0]
    related = (alike.max(axis=0).mean() + alike.max(axis=1).mean()) / 2
    return np.asarray(chances * (alike + related > _LEAST_LIKENESS))


def partial_matching(chances: Matrix, least: float) -> Matrix:
    """The one-to-one matching that maximises the sum of `chances - least`, as booleans.

    This is partial transport: each word has a mass of one, and an extra word on each side takes
    at no cost what stays unmatched. Since the masses are whole, so is the optimal plan.
    """
    rows, columns = chances.shape
    cost = np.zeros((rows + 1, columns + 1))
    cost[:-1, :-1] = least - chances
    masses = np.append(np.ones(rows), columns), np.append(np.ones(columns), rows)
    return (transport.solve(*masses, cost).plan[:-1, :-1] > 0.5) & (chances > least)


def shared_keys(source: LinkText, target: LinkText) -> Matrix:
    """1 where two words are the same but for inflection, or two phrases share a word; else 0."""
    return _shared(*([word.keys for word in side.words] for side in (source, target))).clip(0, 1)


def pair_features(source: LinkText, target: LinkText) -> Matrix:
    """(rows, columns, features). Swapping the texts only transposes it."""
    same = shared_keys(source, target)
    sides = source.words, target.words
    places = [(np.arange(len(words)) + 0.5) / len(words) for words in sides]
    features = [
        *_likeness(source.in_context, target.in_context, same),
        *_likeness(source.alone, target.alone, same),
        same,
        _shifted(same, 1, 1),
        _shifted(same, -1, -1),
        _spelling(source, target),
        abs(places[0][:, None] - places[1]),
        np.full(same.shape, source.inner),
        *_unordered(same.max(axis=1)[:, None], same.max(axis=0)),
        *_unordered(*_function_words(source, target)),
        *_unordered(*_crossed([[min(len(w.form), 8) / 8 for w in words] for words in sides])),
    ]
    return np.stack(features, axis=-1, dtype=np.float32)


def with_matching(features: Matrix, chances: Matrix, source: LinkText, target: LinkText) -> Matrix:
    """The features of each pair, followed by how it lies in the matching that `chances` give."""
    matched = partial_matching(chances, _DRAFT_CHANCE) * chances
    by_row, by_column = matched.sum(axis=1, keepdims=True), matched.sum(axis=0, keepdims=True)
    row_taken, column_taken = by_row - matched, by_column - matched
    row_function, column_function = _function_words(source, target)
    down, right = (_following(size) for size in matched.shape)
    more = [
        chances,
        matched,
        *_unordered(row_taken, column_taken),
        down @ matched @ right.T,
        down.T @ matched @ right,
        down @ matched @ right + down.T @ matched @ right.T,
        _shifted(matched, 1, -1) + _shifted(matched, -1, 1),
    ]
    for step in (1, -1):
        in_column, in_row = _shifted(matched, step, 0), _shifted(matched, 0, step)
        more += [
            _shifted(matched, step, step),
            _shifted(matched, 2 * step, 2 * step),
            _shifted(matched, step, 2 * step) + _shifted(matched, 2 * step, step),
            in_column + in_row,
            in_column * row_taken + in_row * column_taken,
            in_column * row_function + in_row * column_function,
            *_unordered(_shifted(by_row, step, 0), _shifted(by_column, 0, step)),
        ]
    return np.concatenate([features, np.stack(more, axis=-1)], axis=-1, dtype=np.float32)


def _likeness(first: Matrix, second: Matrix, same: Matrix) -> list[Matrix]:
    """The cosine on a scale that suits any model, its lead over rivals, and the neighbours'."""
    cosines = first @ second.T
    # Some models give all words a high cosine. A few pairs are weak evidence of that.
    floor = min(float(np.median(cosines[same == 0])), 0.9) if not same.all() else 0.0
    floor *= cosines.size / (cosines.size + 8)
    known = first.any(axis=1, keepdims=True) & second.any(axis=1)
    alike = np.where(known, (cosines - floor) / (1 - floor), same)
    alike = np.where(same > 0, alike.clip(_SAME_WORD), alike)
    return [
        alike,
        *_unordered(alike.max(axis=1)[:, None] - alike, alike.max(axis=0) - alike),
        _shifted(alike, 1, 1),
        _shifted(alike, -1, -1),
        _shifted(alike, 2, 2) + _shifted(alike, -2, -2),
    ]


def _spelling(source: LinkText, target: LinkText) -> Matrix:
    """Dice's coefficient of the words' character trigrams."""
    trigrams = [
        [frozenset(f" {w.form} "[n : n + 3] for n in range(len(w.form))) for w in side.words]
        for side in (source, target)
    ]
    rows, columns = _crossed([list(map(len, side)) for side in trigrams])
    return np.asarray(2 * _shared(*trigrams) / (rows + columns).clip(1))


def _shared(first: Sequence[frozenset[str]], second: Sequence[frozenset[str]]) -> Matrix:
    """The size of the intersection of each set of `first` with each of `second`."""
    columns: dict[str, list[int]] = {}
    for column, items in enumerate(second):
        for item in items:
            columns.setdefault(item, []).append(column)
    counts = np.zeros((len(first), len(second)))
    for row, items in enumerate(first):
        found = [column for item in items for column in columns.get(item, ())]
        counts[row] = np.bincount(np.array(found, np.int64), minlength=len(second))
    return counts


def _function_words(source: LinkText, target: LinkText) -> tuple[Matrix, Matrix]:
    return _crossed([[word.function for word in side.words] for side in (source, target)])


def _crossed(values: Sequence[Sequence[float]]) -> tuple[Matrix, Matrix]:
    """The source's values as a column, and the target's as a row."""
    return np.array(values[0], np.float32)[:, None], np.array(values[1], np.float32)[None]


def _unordered(of_source: Matrix, of_target: Matrix) -> tuple[Matrix, Matrix]:
    return np.minimum(of_source, of_target), np.maximum(of_source, of_target)


def _shifted(values: Matrix, down: int, right: int) -> Matrix:
    """For each pair, the value of the pair that lies so many words further on in each text."""
    rows, columns = values.shape
    padded = np.zeros((rows + 4, columns + 4), np.float32)
    padded[2:-2, 2:-2] = values
    padded[1, 1] = padded[-2, -2] = _EDGE
    return padded[2 + down : 2 + down + rows, 2 + right : 2 + right + columns]


def _following(size: int) -> Matrix:
    """Weights that sum what follows each position, the nearest most."""
    return np.triu(_DECAY ** abs(np.arange(size) - np.arange(size)[:, None]), 1)
