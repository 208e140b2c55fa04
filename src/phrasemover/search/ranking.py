"""The stored texts that are nearest to a query, by the distance that needs no judge."""

from typing import Any, NamedTuple

import numpy as np

from phrasemover import limits
from phrasemover.checking.coverage import passage_keys
from phrasemover.errors import PhrasemoverError
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.token_lists import check_token_lists
from phrasemover.search.cascade import nearest
from phrasemover.search.index_contents import Contents
from phrasemover.search.selection import Selection
from phrasemover.search.store.keys import figure_keys
from phrasemover.tables import as_texts
from phrasemover.transport.clouds import Floats


class EncodedQuery(NamedTuple):
    source: Any
    """A text, its tokens or its measure."""
    batch: Batch
    place: int


class Ranked(NamedTuple):
    distance: float
    position: int
    relation: str | None = None


def encoded_query(contents: Contents, query: Any) -> EncodedQuery:
    """Under coverage, a query without vectors, such as a code, is still found by its terms."""
    engine, (source,) = contents.engine, as_texts([query], "[query]")
    check_token_lists([source], "the query", engine.model, "search for each in turn")
    batch, (place,) = engine.gather([source])
    if place in batch.faults and not _has_known_term(contents, engine.written(source)):
        shown = engine.written(source)[:40]
        raise PhrasemoverError(f"the query, {shown!r}, cannot be scored: {batch.faults[place]}")
    return EncodedQuery(source, batch, place)


def _has_known_term(contents: Contents, text: str) -> bool:
    if not (contents.by_coverage and contents.keys) or len(text) > limits.UNITS:
        return False
    keys = passage_keys(contents.engine.lexicon, text) | figure_keys(text)
    return any(map(len, contents.keys.texts_with(list(keys))))


def rank(
    contents: Contents, query: EncodedQuery, selection: Selection, k: int, candidates: int | None
) -> list[Ranked]:
    """The k nearest of the selected texts, nearest first; ties go by position."""
    collection, wanted = contents.collection, k
    if contents.layout.compact:
        wanted = _encoded_again(contents.engine, k)
        if not collection.coded:
            candidates = candidates or _estimated(contents.engine, wanted, selection.texts)
    found = nearest(collection, query.batch, query.place, wanted, candidates, selection.barred)
    positions, distances = found[0].tolist(), found[1]
    if not (contents.layout.compact or collection.noise):
        return list(map(Ranked, distances.tolist(), positions))
    sources = [contents.records[position].source for position in positions]
    if contents.layout.compact:
        distances = _distances(contents.engine, query, sources)
        distances = np.where(np.isnan(distances), found[1], distances)
    else:
        distances = _unrounded(contents, query, sources, distances)
    scores: dict[str, float] = {}  # copies of a text score alike, whichever batch they were in
    shared = map(scores.setdefault, map(repr, sources), distances.tolist())
    return sorted(map(Ranked, shared, positions))[:k]


def _encoded_again(engine: Engine, k: int) -> int:
    """How many texts a compact index encodes again. Sentence vectors make its estimates surer."""
    return k + (3 + k // 5 if engine.settings.sentence else 10 + k)


def _estimated(engine: Engine, wanted: int, texts: int) -> int:
    """For how many texts it estimates the distance from the signs of their vectors."""
    return (
        max(15 * wanted, texts // 400)
        if engine.settings.sentence
        else max(30 * wanted, texts // 40)
    )


def _distances(engine: Engine, query: EncodedQuery, sources: list[Any]) -> Floats:
    batch, places = engine.gather(sources)
    distances = engine.distances(query.batch, batch, np.full(len(places), query.place), places)
    distances[[source == query.source for source in sources]] = 0.0
    return distances


def _unrounded(
    contents: Contents, query: EncodedQuery, sources: list[Any], stored: Floats
) -> Floats:
    """The rounding of stored vectors shows most near 0, so such texts are encoded again."""
    resolution = contents.collection.resolution()
    distances = np.where([source == query.source for source in sources], 0.0, stored)
    near = [hit for hit in np.flatnonzero(stored < resolution) if sources[hit] != query.source]
    if near:
        again = _distances(contents.engine, query, [sources[hit] for hit in near])
        # A measure made from tokens is stored as text, which may be read another way.
        distances[near] = np.where(abs(again - stored[near]) < resolution, again, stored[near])
    return distances
