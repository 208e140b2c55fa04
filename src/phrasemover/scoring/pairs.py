"""The distances of many pairs of texts, in bounded memory."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.batching import batch_slices
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Measure
from phrasemover.transport.clouds import Floats

_BATCH_CHARACTERS = 500_000
_MATRIX_BLOCK = 2**20


class Scores(NamedTuple):
    distances: Floats
    faults: dict[int, str]
    """Why a pair has NaN for its distance, by the pair's position."""
    relations: list[str | None]
    """None for a pair that cannot be scored, and for every pair unless they were asked for."""


def score_pairs(engine: Engine, left: list[Any], right: list[Any], relate: bool = False) -> Scores:
    """Each pair's distance, and if `relate` is true its relation. No pair is judged twice."""
    scores = Scores(np.empty(len(left)), {}, [None] * len(left))
    for part, xs, ys in _in_batches(engine, left, right):
        batch, firsts, seconds = engine.gather_pairs(xs, ys)
        distances = engine.distances(batch, batch, firsts, seconds)
        for pair in np.flatnonzero(np.isnan(distances)).tolist():
            sides = ("first", firsts[pair]), ("second", seconds[pair])
            found = [f"{side}: {batch.faults[t]}" for side, t in sides if t in batch.faults]
            scores.faults[part.start + pair] = "; ".join(found)
        if relate:
            usable = np.flatnonzero(~np.isnan(distances)).tolist()
            olds, news = ([engine.written(side[pair]) for pair in usable] for side in (xs, ys))
            if engine.judges_distance:
                added, relations = engine.judged(olds, news, distances[usable])
                distances[usable] += added
            else:
                relations = [comparison.relation for comparison in engine.compare(olds, news)]
            for pair, relation in zip(usable, relations, strict=True):
                scores.relations[part.start + pair] = relation
        else:
            distances = engine.whole_distances(xs, ys, distances)
        scores.distances[part] = distances
    return scores


def score_matrix(
    engine: Engine, left: list[Any], right: list[Any], wanted: NDArray[np.bool_]
) -> Floats:
    """The distance from each of `left` to each of `right`, in the cells that are `wanted`.

    Whether a cell is wanted must depend only on its two texts, in either order.
    """
    batch, places = engine.gather(left + right)
    texts = dict(zip(places.tolist(), left + right, strict=True))
    (rows, first_rows, row_of), (columns, first_columns, column_of) = (
        np.unique(side, return_index=True, return_inverse=True)
        for side in (places[: len(left)], places[len(left) :])
    )
    square = np.array_equal(rows, columns)
    wanted = wanted[np.ix_(first_rows, first_columns)]
    wanted = np.triu(wanted) if square else wanted
    result = np.empty(wanted.shape)
    for start in range(0, result.size, _MATRIX_BLOCK):
        cells = start + np.flatnonzero(wanted.ravel()[start : start + _MATRIX_BLOCK])
        i, j = np.divmod(cells, len(columns))
        stage_one = engine.distances(batch, batch, rows[i], columns[j])
        xs, ys = map(texts.get, rows[i]), map(texts.get, columns[j])
        result[i, j] = engine.whole_distances(xs, ys, stage_one)
        if square:
            result[j, i] = result[i, j]
    return result[np.ix_(row_of, column_of)]


def _in_batches(
    engine: Engine, left: list[Any], right: list[Any]
) -> Iterator[tuple[slice, list[Any], list[Any]]]:
    """A transformer's vectors take hundreds of times the room of the text, so few are held at once.

    Texts that are in several batches are encoded first, and so still only once.
    """
    pairs = list(zip(left, right, strict=True)) if engine.model.contextual else []
    parts = batch_slices(pairs, most_characters=_BATCH_CHARACTERS)
    if len(parts) < 2:
        yield slice(0, len(left)), left, right
        return
    uses = Counter(
        text
        for part in parts
        for text in {t for t in left[part] + right[part] if isinstance(t, str)}
    )
    repeated = [text for text, count in uses.items() if count > 1]
    encoded: dict[str, Measure] = dict(zip(repeated, engine.measures(repeated), strict=True))
    for part in parts:
        xs, ys = (
            [encoded.get(t, t) if isinstance(t, str) else t for t in side[part]]
            for side in (left, right)
        )
        yield part, xs, ys
