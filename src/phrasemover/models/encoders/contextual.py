"""Texts to points with a transformer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from phrasemover.lexicon.reading import Reader, Reading, TextOrTokens
from phrasemover.models.backend import Request
from phrasemover.models.encoders.points import (
    NO_VECTORS,
    NO_WORDS,
    EncoderOptions,
    Layout,
    Points,
    tag,
)
from phrasemover.models.encoders.space import Space, neutral_centring
from phrasemover.models.subword_pooling import Overlaps, add_attention, add_vectors, overlaps
from phrasemover.models.transformer import SubwordStates, Transformer
from phrasemover.ragged import starts_of
from phrasemover.transport.clouds import Floats, Integers, Vectors

UNKNOWN = "unknown to the model; it matches only the same spelling"
_SUBWORDS_A_UNIT = 3  # the limit on subwords, as a multiple of that on units
_DROPPED = "dropped by the model's tokenizer"


class _Cloud(NamedTuple):
    vectors: Vectors
    salience: Floats
    tags: Integers
    pooled: Vectors
    attention: Vectors
    layout: Layout


class _Words(NamedTuple):
    """The words or subwords of a reading, and the model's subwords that make up each."""

    spans: Integers
    keys: list[str]
    links: Overlaps


@dataclass(frozen=True)
class ContextualEncoder:
    """Pools a transformer's subword vectors and attention into those of words and phrases."""

    model: Transformer
    reader: Reader
    options: EncoderOptions

    @property
    def request(self) -> Request:
        return Request((self.options.layer + 1,), self.options.heads)

    def default_space(self, threads: int) -> Space:
        """The map that removes what all of the model's vectors have in common."""
        key = self.request, self.reader.language.code, threads
        if key not in self.model.centrings:
            self.model.centrings[key] = neutral_centring(self.model, *key)
        return self.model.centrings[key]

    def points(self, sources: Sequence[TextOrTokens], tagged: bool, threads: int) -> Points:
        """Encode every reading of each text. Unless `tagged`, the points' tags may all be 0."""
        by_text = [self.reader.read(source) for source in sources]
        readings = [reading for of_text in by_text for reading in of_text]
        faults: dict[int, str] = {}
        clouds = [self._empty(reading) for reading in readings]
        most = self.options.most_units
        for place, reading in enumerate(readings):  # before the model spends minutes on them
            merged = sum(phrase.stop - phrase.first - 1 for phrase in reading.phrases)
            if len(reading.words) - merged > most:
                faults[place] = self._too_long(len(reading.words) - merged, "units", most)
        texts = ["" if place in faults else read.text for place, read in enumerate(readings)]
        most *= _SUBWORDS_A_UNIT
        extractors = self.options.extractors
        extracted: dict[str, list[list[float]]] = {name: [[]] * len(texts) for name in extractors}
        for place, encoded in self.model.encode(texts, self.request, threads, most):
            for name, extract in extractors.items():  # here, while the model runs on
                extracted[name][place] = extract(readings[place])
            if isinstance(encoded, int):
                fault = self._too_long(encoded, "subwords", most) if encoded else NO_WORDS
                faults.setdefault(place, fault)
            elif isinstance(made := self._cloud(readings[place], encoded), str):
                faults[place] = made
            else:
                clouds[place] = made
        starts = starts_of([len(cloud.tags) for cloud in clouds])
        return Points(
            starts_of(list(map(len, by_text))),
            np.concatenate([cloud.vectors for cloud in clouds]),
            np.concatenate([cloud.salience for cloud in clouds]),
            np.concatenate([cloud.tags for cloud in clouds]),
            np.arange(starts[-1], dtype=np.int32),
            starts,
            [place for place, reading in enumerate(readings) if reading.literal],
            extracted,
            [partial(Layout, *cloud.layout) for cloud in clouds],
            lambda place: faults.get(place, NO_VECTORS),
            np.array([cloud.pooled for cloud in clouds]),
            [cloud.attention for cloud in clouds if self.options.heads],
        )

    def _too_long(self, count: int, what: str, most: float) -> str:
        return (
            f"{count:,} {what} are too many for the {self.options.method} method "
            f"(at most {most:,}): split the text, or compare it with diff"
        )

    def _empty(self, reading: Reading) -> _Cloud:
        pooled = np.zeros(self.model.dimensions, np.float32)
        nothing = pooled[None][:0]
        layout = Layout(reading, [], [], {})
        return _Cloud(nothing, np.empty(0), np.empty(0, np.int64), pooled, nothing, layout)

    def _cloud(self, reading: Reading, encoded: SubwordStates) -> _Cloud | str:
        ids, state = encoded.subwords.ids, encoded.states[0]
        pooled = self.model.sentence_vector(state)
        skipped = self._spell_unknown(reading, encoded)
        if skipped and not self.options.own_sentence_vector:
            pooled = self.model.sentence_vector(state)
        spans, keys, links = (
            self._subwords(encoded) if self.options.subwords else self._words(reading, encoded)
        )
        if not len(spans):
            return NO_WORDS
        if not len(links.units) or (skipped and (ids[links.subwords] == self._unknown).all()):
            return NO_VECTORS

        # A word is the mean of its subwords, and a phrase the sum of its words.
        word_sizes = np.bincount(links.units, links.shares, len(spans))
        weights = links.shares / word_sizes[links.units]
        if not word_sizes.all():
            skipped += [(start, end, _DROPPED) for start, end in spans[word_sizes == 0].tolist()]
        if not word_sizes.all() or (reading.phrases and self.options.phrases != "shown"):
            spans, keys, links = self._regrouped(reading, _Words(spans, keys, links))
        special: dict[int, str] = {}
        if self.options.special_tokens:
            (spans, keys, links), special = self._with_special(encoded, _Words(spans, keys, links))
            weights = np.concatenate([weights, np.ones(len(special))])
        count = len(keys)
        if count > self.options.most_units:
            return self._too_long(count, "units", self.options.most_units)

        vectors = np.zeros((count, state.shape[1]), np.float32)
        add_vectors(links._replace(shares=weights), state, vectors)
        sizes = np.asarray(np.bincount(links.units, links.shares, count), np.float64)
        # Vocabularies list frequent subwords first, so the log of an id is near its information.
        rarest = np.zeros(count, np.int64)
        np.maximum.at(rarest, links.units, ids[links.subwords])
        salience = np.log(rarest + 2.0) * sizes / np.bincount(links.units, weights, count)
        return _Cloud(
            vectors,
            salience,
            np.array([tag(key) for key in keys], np.int64),
            pooled,
            self._attention(links, sizes, encoded.attention),
            Layout(reading, spans, skipped, special),
        )

    @property
    def _unknown(self) -> int:
        return self.model.tokenizer.unknown

    def _spell_unknown(
        self, reading: Reading, encoded: SubwordStates
    ) -> list[tuple[int, int, str]]:
        """Give each unknown subword a random direction that its spelling fixes."""
        found = []
        state, subwords = encoded.states[0], encoded.subwords
        body = subwords.body
        for place in np.flatnonzero(subwords.ids[body] == self._unknown) + body.start:
            start, end = subwords.spans[place].tolist()
            seed = tag(reading.text[start:end].strip().casefold()) % 2**32
            direction = np.random.RandomState(seed).standard_normal(state.shape[1])
            state[place] = direction * (math.hypot(*state[place]) / math.hypot(*direction))
            found.append((start, end, UNKNOWN))
        return found

    def _words(self, reading: Reading, encoded: SubwordStates) -> _Words:
        spans = np.array([word[:2] for word in reading.words], np.int64).reshape(-1, 2)
        subwords = encoded.subwords
        filled = subwords.spans * (subwords.ids != self.model.tokenizer.space)[:, None]
        return _Words(spans, self.reader.language.keys(reading.words)[0], overlaps(spans, filled))

    def _subwords(self, encoded: SubwordStates) -> _Words:
        ids, spans, body = encoded.subwords.ids, encoded.subwords.spans, encoded.subwords.body
        kept = np.arange(body.start, body.stop)
        kept = kept[(ids[kept] != self.model.tokenizer.space) & (spans[kept, 0] < spans[kept, 1])]
        links = Overlaps(np.arange(len(kept)), kept, np.ones(len(kept)))
        return _Words(spans[kept], [f"{token} " for token in ids[kept].tolist()], links)

    def _regrouped(self, reading: Reading, words: _Words) -> _Words:
        """One point for each merged phrase, and none for a word without subwords."""
        leader = np.arange(len(words.keys))
        spans, keys = words.spans.copy(), list(words.keys)
        for phrase in reading.phrases if self.options.phrases != "shown" else ():
            first = np.searchsorted(words.spans[:, 1], phrase.start, "right")
            stop = np.searchsorted(words.spans[:, 0], phrase.end)
            if phrase.meaning is None and first < stop:
                leader[first:stop] = first
                spans[first, 1] = words.spans[stop - 1, 1]
                keys[first] = "".join(words.keys[first:stop])
        kept, units = np.unique(leader[words.links.units], return_inverse=True)
        return _Words(spans[kept], [keys[k] for k in kept], words.links._replace(units=units))

    def _with_special(self, encoded: SubwordStates, words: _Words) -> tuple[_Words, dict[int, str]]:
        ids, body = encoded.subwords.ids, encoded.subwords.body
        opening = encoded.subwords.opening
        places = np.r_[:opening, body.stop : len(ids)]
        points = np.where(places < opening, places, places - body.stop + opening + len(words.keys))
        names = [self.model.tokenizer.name(token) for token in ids[places]]
        links = Overlaps(
            np.concatenate([words.links.units + opening, points]),
            np.concatenate([words.links.subwords, places]),
            np.concatenate([words.links.shares, np.ones(len(places))]),
        )
        spans = np.pad(words.spans, ((opening, len(ids) - body.stop), (0, 0)))
        keys = names[:opening] + words.keys + names[opening:]
        return _Words(spans, keys, links), dict(zip(points.tolist(), names, strict=True))

    def _attention(self, links: Overlaps, sizes: Floats, attention: Vectors) -> Vectors:
        if self.options.average_attention:
            attention = attention.mean(axis=0, keepdims=True)
        pooled = np.zeros((len(attention), len(sizes), len(sizes)), np.float32)
        if len(attention):
            add_attention(links, sizes, attention, pooled)
        return pooled
