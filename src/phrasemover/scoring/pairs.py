"""The distances of many pairs of texts, in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from phrasemover.batching import batch_slices
from phrasemover.errors import PhrasemoverError
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Measure
from phrasemover.tables import as_texts
from phrasemover.transport.clouds import Floats

_BATCH_CHARACTERS = 500_000


class Scores(NamedTuple):
    distances: Floats
    faults: dict[int, str]
    """Why a pair has NaN for its distance, by the pair's position."""


def score_pairs(engine: Engine, xs: Iterable[Any], ys: Iterable[Any]) -> Scores:
    left, right = as_texts(xs, "xs"), as_texts(ys, "ys")
    if len(left) != len(right):
        raise PhrasemoverError(f"xs has {len(left):,} texts but ys has {len(right):,}")
    distances, faults = np.empty(len(left)), {}
    for part, own_left, own_right in _in_batches(engine, left, right):
        batch, firsts, seconds = engine.gather_pairs(own_left, own_right)
        stage_one = engine.distances(batch, batch, firsts, seconds)
        distances[part] = engine.whole_distances(own_left, own_right, stage_one)
        for pair in np.flatnonzero(np.isnan(distances[part])).tolist():
            sides = ("first", firsts[pair]), ("second", seconds[pair])
            found = [f"{side}: {batch.faults[at]}" for side, at in sides if at in batch.faults]
            faults[part.start + pair] = "; ".join(found)
    return Scores(distances, faults)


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
