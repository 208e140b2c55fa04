"""Texts to points with a table of word vectors."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from typing import Any

import numpy as np

from phrasemover.lexicon.reading import Reader, Reading, TextOrTokens
from phrasemover.models.encoders.points import (
    NO_VECTORS,
    NO_WORDS,
    EncoderOptions,
    Layout,
    Points,
    tag,
)
from phrasemover.models.encoders.space import LARGE_TABLE, Space, zipf_whitening
from phrasemover.models.static import StaticVectors
from phrasemover.ragged import starts_of
from phrasemover.text.words import Word
from phrasemover.transport.clouds import Floats, Integers, Rows, Vectors

Key = str | tuple[Any, ...]
"""Names a row of a batch's table: a token; a word, as the fields of a Word after its span; or
a phrase, as None followed by the keys of its words."""


@dataclass(frozen=True)
class StaticEncoder:
    """Looks words up. Each distinct word of a batch is one row, which all its uses share."""

    model: StaticVectors
    reader: Reader
    options: EncoderOptions

    def default_space(self, threads: int) -> Space | None:
        """The map that removes what all of the model's vectors have in common."""
        return zipf_whitening(self.model)

    def points(self, sources: Sequence[TextOrTokens], tagged: bool, threads: int) -> Points:
        """Encode every reading of each text. Unless `tagged`, the points' tags may all be 0."""
        units: list[Sequence[Key]] = []
        counts, literal = [], []
        extracted: dict[str, list[list[float]]] = {name: [] for name in self.options.extractors}
        plain_tokens = not (self.reader.detector.active or extracted)
        for source in sources:
            if plain_tokens and not isinstance(source, str):
                units.append(source)
                counts.append(1)
                continue
            readings = self.reader.read(source)
            counts.append(len(readings))
            if readings[0].literal:
                literal.append(len(units))
            for reading in readings:
                units.append(self._units(reading, source)[0])
                for name, extract in self.options.extractors.items():
                    extracted[name].append(extract(reading))

        keys, rows = _numbered(units)
        starts = starts_of(list(map(len, units)))
        table, ranks = self.vectors(keys)
        usable = np.any(table, axis=1).take(rows)
        if not usable.all():
            rows, starts = rows[usable], starts_of(usable)[starts]
        first_readings = starts_of(counts)
        return Points(
            first_readings,
            table,
            self._salience(ranks),
            self.tags(keys) if tagged else np.zeros(len(keys), np.int64),
            rows,
            starts,
            literal,
            extracted,
            _Layouts(self._layout, sources, first_readings),
            lambda reading: NO_VECTORS if units[reading] else NO_WORDS,
        )

    def _units(self, reading: Reading, source: TextOrTokens) -> tuple[list[Key], list[Word]]:
        """A key for each point, and a word whose span is the point's."""
        words = reading.words
        keys: list[Key] = [word[2:] for word in words]
        if not isinstance(source, str):
            meant = {n for p in reading.phrases if p.meaning for n in range(p.first, p.stop)}
            keys = [key if n in meant else words[n].form for n, key in enumerate(keys)]
        if reading.phrases and self.options.phrases != "shown":
            words = list(words)
            for first, stop, start, end, _, meaning in reversed(reading.phrases):
                if meaning is None:
                    keys[first:stop] = [(None, *keys[first:stop])]
                    words[first:stop] = [Word(start, end, "")]
        return keys, words

    def vectors(self, keys: Sequence[Key]) -> tuple[Vectors, Integers]:
        """A vector for each key, 0 if it has none, and the rank of its rarest part or -1."""
        known = self.model.ranks
        ranks = np.array([known.get(key, -1) for key in keys], np.int64)  # type: ignore[arg-type]
        sums = {}
        for place in np.flatnonzero(ranks < 0).tolist():
            if parts := self._parts(keys[place]):
                ranks[place] = max(parts)
                if len(parts) > 1:
                    sums[place] = parts
        table = self.model.take(ranks)
        for place, parts in sums.items():
            table[place] = self.model.take(np.array(parts)).sum(axis=0)
        return table, ranks

    def _parts(self, key: Key) -> list[int]:
        """The ranks of the vectors that add up to a key's."""
        model = self.model
        if isinstance(key, str):
            rank = model.find_token(key)
            return [] if rank is None else [rank]
        if key[0] is None:
            forms = [word if isinstance(word, str) else word[0] for word in key[1:]]
            joiners = ("_", " ") if self.reader.language.space else ("",)
            for joiner in joiners if self.options.phrases == "merged" else ():
                if (rank := model.find_word(Word(0, 0, joiner.join(forms)))) is not None:
                    return [rank]
            return [rank for word in key[1:] for rank in self._parts(word)]
        if (rank := model.find_word(Word(0, 0, *key))) is not None:
            return [rank]
        found = map(model.find_word, self.reader.language.pieces(key[0]))
        return [rank for rank in found if rank is not None]

    def _salience(self, ranks: Integers) -> Floats:
        """Smooth inverse frequency, with the frequency taken from the rank by Zipf's law."""
        if len(self.model.keys) < LARGE_TABLE:
            return np.ones(len(ranks))
        return (ranks + 10.0) / (ranks + 40.0)

    def tags(self, keys: Iterable[Key]) -> Integers:
        spell = self.reader.language.keys
        return np.array([tag("".join(spell(_words(key))[0])) for key in keys], np.int64)

    def _layout(self, source: TextOrTokens, place: int) -> Layout:
        reading = self.reader.read(source)[place]
        keys, words = self._units(reading, source)
        table, ranks = self.vectors(keys)
        spans, skipped = [], []
        for key, word, usable, rank in zip(keys, words, map(np.any, table), ranks, strict=True):
            if usable:
                spans.append(word[:2])
            else:
                skipped.append((*word[:2], "no vector" if rank < 0 else "zero vector"))
            if usable and key[0] is None:
                inside = (part for part in reading.words if word.start <= part.start < word.end)
                missing = (
                    w for w, part in zip(inside, key[1:], strict=True) if not self._parts(part)
                )
                skipped += [(*part[:2], "no vector") for part in missing]
        return Layout(reading, spans, skipped, {})


@dataclass(frozen=True)
class _Layouts(Sequence[Callable[[], Layout]]):
    """Reads a text again when its layout is wanted, so that scoring keeps nothing for it."""

    layout: Callable[[TextOrTokens, int], Layout]
    sources: Sequence[TextOrTokens]
    first_readings: Integers

    def __len__(self) -> int:
        return int(self.first_readings[-1])

    def __getitem__(self, reading: Any) -> Any:
        text = int(self.first_readings.searchsorted(reading, "right")) - 1
        return partial(self.layout, self.sources[text], reading - self.first_readings[text])


def _numbered(units: Sequence[Sequence[Key]]) -> tuple[list[Key], Rows]:
    """The distinct keys, and each unit as its key's place among them; no Python loop runs."""
    places: defaultdict[Key, int] = defaultdict(count().__next__)
    rows = np.fromiter(map(places.__getitem__, chain.from_iterable(units)), np.int32)
    return list(places), rows


def _words(key: Key) -> list[Word]:
    if isinstance(key, str):
        return [Word(0, 0, key)]
    if key[0] is None:
        return [word for part in key[1:] for word in _words(part)]
    return [Word(0, 0, *key)]
