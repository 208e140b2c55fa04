"""The default ranking: how well each text covers a query, by the transport that `check` uses.

Exact terms and sentence vectors, both cheap, choose a shortlist, and only that is ranked.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from phrasemover.checking.coverage import (
    COVERED,
    Encoded,
    Query,
    encode,
    joined,
    passage_keys,
    rarity,
    words_in,
)
from phrasemover.ragged import ragged_take
from phrasemover.results.check import Passage
from phrasemover.search.cascade import lowest
from phrasemover.search.index_contents import Contents
from phrasemover.search.ranking import EncodedQuery, Ranked
from phrasemover.search.selection import Selection
from phrasemover.search.store.keys import digits, figure_keys, readings
from phrasemover.search.store.places import company_in
from phrasemover.text.tokens import tokenize
from phrasemover.transport.clouds import Floats, Integers

# Chosen on the fitting halves of the sets in benchmarks/search_quality.py, and on a dozen
# model-labelled queries of Japanese securities reports.
_TOPIC = 0.375  # the sentence cosine's share: what a text is about, against what it only mentions
_LOOKALIKE = 0.75  # what is left of a match by vectors alone, which put 円高 near 百万円
_RELATED = 0.4  # the share of a word's remaining distance that a term on the same topic closes
_MOST_PLACES = 200
"""Of a passage that recurs, so many places are searched for the company that a query names."""


class _SearchQuery(Query):
    @cached_property
    def _exact_matches(self) -> dict[Passage, list[float]]:
        return {}

    def scores(
        self, passages: list[Passage], encoded: Encoded, weights: dict[str, float]
    ) -> Floats:
        """From 0 to 1 for each passage."""
        exact = np.array([self.exact(passage) for passage in passages]).T
        matches = self.matches(passages, encoded)
        is_value = np.array([token.kind == "value" for token in self.tokens], bool)
        related = np.where(~is_value[:, None] & (exact < COVERED), _RELATED * (1 - matches), 0.0)
        matches = np.where(exact == 0, _LOOKALIKE * matches, matches + related)
        topic = self._cosines(encoded)
        # Vectors cannot tell KX-4417 from KX-4418, so the cosine counts as far as the values match.
        if len(values := exact[is_value & exact.any(axis=1)]):
            topic *= values.mean(axis=0)
        covered = self.rare_masses(passages, weights) @ matches
        return np.asarray((1 - _TOPIC) * covered + _TOPIC * topic)

    def exact(self, passage: Passage) -> list[float]:
        """People look a figure up as it is printed, without the unit that heads its table."""
        if passage in self._exact_matches:
            return self._exact_matches[passage]
        matches = self._exact_matches[passage] = super().exact(passage)
        for position, token in enumerate(self.tokens):
            is_bare = token.quantity and digits(token) == token.text.replace(",", "")
            if is_bare and not matches[position]:
                matches[position] = float(digits(token) in map(digits, tokenize(passage.text)))
        return matches


def shortlist_size(k: int) -> int:
    """How many texts are ranked for k hits, unless the caller says."""
    return 70 + 3 * k


def rank_by_coverage(
    contents: Contents, asked: EncodedQuery, selection: Selection, k: int, candidates: int
) -> list[Ranked]:
    """The k texts that leave the least of the query uncovered; ties go by position."""
    engine = contents.engine
    written, *others = readings(engine, engine.written(asked.source))
    queries = [_SearchQuery(engine, written, words_in(asked.batch)[asked.place])]
    queries += [_SearchQuery(engine, text) for text in others]
    terms, weights = _term_scores(contents, queries)
    gaps = _topic_gaps(contents, asked, selection)
    # The two measures together, and the best of each alone, since either may be blind.
    barred = np.where(np.isfinite(gaps), 0.0, np.inf)
    alone = [lowest(values, candidates // 5) for values in (gaps, barred - terms)]
    together = gaps - terms
    together[np.concatenate(alone)] -= 1e9
    positions = lowest(together, candidates)
    found = _ranked(contents, queries, positions, selection, weights, stored_vectors=True)
    if contents.layout.compact and engine.model.contextual:  # Its vectors are only estimates.
        positions = np.array([ranked.position for ranked in found[: k + 10]], np.int64)
        found = _ranked(contents, queries, positions, selection, weights, stored_vectors=False)
    return found[:k]


def _term_scores(
    contents: Contents, queries: list[_SearchQuery]
) -> tuple[Floats, dict[str, float]]:
    """The share of the query's terms that each text has, rare ones counting most; their rarity."""
    assert contents.keys is not None
    keys = sorted(figure_keys(queries[0].text).union(*(query.keys for query in queries)))
    function_words = {t.key for query in queries for t in query.tokens if t.kind == "function"}
    present, companies = contents.records.present, contents.places.companies
    scores, weights, count = np.zeros(len(present)), {}, int(present.sum())
    for key, positions in zip(keys, contents.keys.texts_with(keys), strict=True):
        has_key = np.zeros(len(present), bool)
        has_key[positions] = True
        for company, passages in companies.items():
            if key in passage_keys(None, company):  # A company's own report calls it "we".
                has_key[passages] = True
        weights[key] = rarity(count, int(np.count_nonzero(has_key & present)))
        if key not in function_words:
            scores += weights[key] * has_key
    return scores / max(scores.max(initial=0.0, where=present), 1e-9), weights


def _topic_gaps(contents: Contents, asked: EncodedQuery, selection: Selection) -> Floats:
    """An estimate of each text's distance from the query; infinity if it may not be a hit."""
    collection, batch = contents.collection, asked.batch
    query_readings = range(batch.readings[asked.place], batch.readings[asked.place + 1])
    gaps = np.full(len(contents.records.present), np.inf)
    if collection.count:
        scans = [collection.scan(batch, r, selection.barred).promise for r in query_readings]
        estimates = np.min(scans, axis=0) if scans else np.zeros(collection.count)
        barred = 0.0 if selection.barred is None else selection.barred
        np.minimum.at(gaps, collection.text_of, estimates + barred)
    return gaps


def _ranked(
    contents: Contents,
    queries: list[_SearchQuery],
    positions: Integers,
    selection: Selection,
    weights: dict[str, float],
    stored_vectors: bool,
) -> list[Ranked]:
    """A text with an idiom counts in whichever of its readings covers the most."""
    if not len(positions):
        return []
    stored, starts = ragged_take(contents.collection.text_readings, positions)
    passages = []
    for position, count in zip(positions.tolist(), np.diff(starts).tolist(), strict=True):
        passage = passage_at(contents, position, selection, queries[0].text)
        texts = readings(contents.engine, passage.text) if count > 1 else [passage.text]
        passages += [replace(passage, text=text) for text in (texts * count)[:count]]
    if stored_vectors:
        encoded = _stored(contents, stored)
    else:
        encoded = joined(encode(contents.engine, [passage.text for passage in passages]))
    covered = np.max([query.scores(passages, encoded, weights) for query in queries], axis=0)
    # Rounded, so that copies of a text tie.
    distances = (1.0 - np.maximum.reduceat(covered, starts[:-1])).clip(0).round(5)
    return sorted(map(Ranked, distances.tolist(), positions.tolist()))


def _stored(contents: Contents, readings: Integers) -> Encoded:
    batch = contents.collection.batch(readings)
    clouds = batch.clouds
    return Encoded(clouds.table[clouds.rows], clouds.starts, batch.sentence_vectors)


def vectors_at(contents: Contents, position: int) -> Encoded | None:
    """A text's stored vectors, if they are those that `check` would compute."""
    if not contents.by_coverage or contents.layout.compact:
        return None
    return _stored(contents, contents.collection.text_readings[position : position + 1])


def passage_at(contents: Contents, position: int, selection: Selection, query: str) -> Passage:
    """A text with its context, at the place whose company the query names, or else the first."""
    if not contents.layout.passages:
        record = contents.records[position]
        company = company_in(record.extra)
        return Passage(record.text, record.id, end=len(record.text), company=company)
    places, keys = contents.places, passage_keys(None, query)
    rows = places.rows_of(position, selection.places)[:_MOST_PLACES]
    row = max(rows, key=lambda row: len(keys & passage_keys(None, places.company_of(row) or "")))
    return places.passage(row, contents.records)
