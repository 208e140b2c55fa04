"""Paired distances together with the reasons for those that are missing."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from phrasemover.alignment import similarity
from phrasemover.mover import Mover, engine_of, gather_pairs
from phrasemover.transport.clouds import Floats


class Scores(NamedTuple):
    distances: Floats
    similarities: Floats
    problems: list[str | None]


def score_pairs(mover: Mover, xs: Iterable[Any], ys: Iterable[Any]) -> Scores:
    engine = engine_of(mover)
    batch, firsts, seconds = gather_pairs(engine, xs, ys)
    distances = engine.distances(batch, batch, firsts, seconds)

    def problem(*places: int) -> str | None:
        sides = zip(("first", "second"), places, strict=True)
        found = [f"{side}: {batch.problems[at]}" for side, at in sides if at in batch.problems]
        return "; ".join(found) or None

    problems = list(map(problem, firsts.tolist(), seconds.tolist()))
    return Scores(distances, similarity(distances), problems)
