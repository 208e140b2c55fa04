"""A model, a method and a lexicon at work on batches. Mover is its public face."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.methods.files import Encoding, choose_method, settle
from phrasemover.methods.settings import Settings
from phrasemover.models.encoders.contextual import ContextualEncoder
from phrasemover.models.encoders.space import (
    Centring,
    Fit,
    Whitening,
    fit,
    own_centring,
    own_whitening,
)
from phrasemover.models.encoders.static import StaticEncoder
from phrasemover.models.load import Model
from phrasemover.models.static import StaticVectors
from phrasemover.models.transformer import Transformer
from phrasemover.scoring.distances import text_distances
from phrasemover.scoring.literal import price_literal_readings
from phrasemover.scoring.measure import Batch, Measure, concatenate, locate, starts_of
from phrasemover.scoring.weighing import unusable, weigh
from phrasemover.text import lexicon as lexicons
from phrasemover.text.language import is_japanese, language
from phrasemover.text.lexicon import Detector, Lexicon
from phrasemover.text.reading import Reader, Source
from phrasemover.transport.clouds import Floats, Integers

SCORING_VERSION = 1
"""Raised when a release changes any score, so that signatures tell."""


@dataclass(frozen=True, eq=False)
class Engine:
    model: Model
    settings: Settings
    lang: str
    lexicon: Lexicon
    units: str
    special_tokens: bool
    layer: int | None
    """The transformer layer of the vectors, from 0; None for static vectors."""
    threads: int
    fit: Fit | None = None

    @cached_property
    def signature(self) -> str:
        method = hashlib.sha256(repr(self.settings).encode()).hexdigest()[:8]
        fields = {
            "phrasemover": SCORING_VERSION,
            "model": f"{short_name(self.model)}@{self.model.fingerprint}",
            "layer": self.layer,
            "method": f"{self.settings.name}@{method}",
            "lang": self.lang,
            "units": self.units + "+special" * self.special_tokens,
            "lexicon": lexicons.signature(self.lexicon),
            "fit": self.fit.digest if self.fit else "none",
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items() if value is not None)

    @cached_property
    def encoder(self) -> StaticEncoder | ContextualEncoder:
        settings, tongue = self.settings, language(self.lang)
        lexicon = Lexicon() if settings.phrases == "ignored" else self.lexicon
        reader = Reader(tongue, Detector(lexicon, tongue, settings.compounds), settings.meanings)
        if isinstance(self.model, StaticVectors):
            return StaticEncoder(self.model, reader, settings)
        assert self.layer is not None
        subwords = self.units == "subwords"
        return ContextualEncoder(
            self.model, reader, settings, self.layer + 1, subwords, self.special_tokens
        )

    @cached_property
    def space(self) -> Whitening | Centring | None:
        if self.fit and self.fit.whitening:
            return self.fit.whitening
        if not self.settings.centre:
            return None
        if isinstance(self.encoder, StaticEncoder):
            return own_whitening(self.encoder.model)
        return own_centring(self.encoder.model, self.encoder.request, self.lang, self.threads)

    def encode(self, sources: Sequence[Source | None]) -> Batch:
        """One text for each source, repeated or not. Those that cannot be scored say why."""
        refused = self._refused(sources)
        texts: Any = sources or [""]
        if refused:
            texts = ["" if place in refused else source for place, source in enumerate(sources)]
        tagged = self.fit is not None or self.settings.same_word != 1
        points = self.encoder.points(texts, tagged, self.threads)
        batch = weigh(points, self.settings, self.space, self.fit, self)
        faults = unusable(batch, points, self.settings)
        price_literal_readings(self.settings, batch, points.literal, faults, self.threads)
        if faults:
            batch = _without(batch, faults)
            batch.problems.update(refused)
        return batch if sources else batch.take(np.arange(0))

    def _refused(self, sources: Sequence[Source | None]) -> dict[int, str]:
        refused = {}
        foreign = None
        for place, source in enumerate(sources):
            if source is None:
                refused[place] = "missing text"
            elif len(source) > limits.TEXT_CHARACTERS:
                refused[place] = f"longer than {limits.TEXT_CHARACTERS:,} characters"
            elif isinstance(source, str):
                if not source or source.isspace():
                    refused[place] = "empty text"
                elif self.lang == "en" and foreign is None and is_japanese(source):
                    foreign = source
        if foreign:
            warn(
                f"{foreign[:20]!r} looks Japanese, but lang is 'en', so its score means little: "
                "use lang='ja' (--lang ja)"
            )
        return refused

    def gather(self, items: Sequence[Any]) -> tuple[Batch, Integers]:
        """A batch for a mix of texts, token lists, None and measures, and each one's place in it.

        Each distinct text is encoded once.
        """
        # Tokens are keyed by a string: as many tuples would keep the garbage collector busy.
        places: dict[str | None, int] = {}
        sources: list[Source | None] = []
        positions: list[int] = []
        measures: dict[Batch, list[tuple[int, int]]] = {}
        for item in items:
            if isinstance(item, Measure):
                batch, text = locate(item)
                measures.setdefault(batch, []).append((len(positions), text))
                positions.append(0)
                continue
            if isinstance(item, list):
                place = places.setdefault("\0".join(item) + "\0", len(sources))
            elif isinstance(item, str) or item is None:
                place = places.setdefault(item, len(sources))
            else:
                raise _not_a_text(item)
            if place == len(sources) or sources[place] != item:
                place = len(sources)
                sources.append(item)
            positions.append(place)
        found = np.array(positions, np.int64)
        batches = [self.encode(sources)] if sources or not measures else []
        offset = len(sources)
        for batch, uses in measures.items():
            self._check_maker(batch)
            at, texts = np.array(uses, np.int64).T
            if sources or len(measures) > 1:
                kept, texts = np.unique(texts, return_inverse=True)
                batch = batch.take(kept)
            found[at] = offset + texts
            offset += len(batch)
            batches.append(batch)
        return concatenate(batches), found

    def gather_pairs(self, xs: list[Any], ys: list[Any]) -> tuple[Batch, Integers, Integers]:
        """One batch for both sides of some pairs, and the place in it of each text of each side."""
        batch, places = self.gather(xs + ys)
        return batch, places[: len(xs)], places[len(xs) :]

    def measures(self, items: Sequence[Any]) -> list[Measure]:
        batch, places = self.gather(items)
        return [
            Measure(self.written(item), batch.problems.get(place), batch, place)
            for item, place in zip(items, places.tolist(), strict=True)
        ]

    def written(self, item: Any) -> str:
        """The text of anything that `gather` takes."""
        if isinstance(item, Measure):
            return item.text
        if not isinstance(item, str | list | None):
            raise _not_a_text(item)
        return self.encoder.reader.joined(item or "")

    def _check_maker(self, batch: Batch) -> None:
        if batch.maker is not self and batch.maker.signature != self.signature:
            raise PhrasemoverError(
                f"a measure was encoded by {batch.maker.signature}, not by {self.signature}"
            )

    def distances(self, left: Batch, right: Batch, firsts: Integers, seconds: Integers) -> Floats:
        return text_distances(self.settings, left, right, firsts, seconds, self.threads)

    @property
    def encoding(self) -> Encoding:
        is_last = not isinstance(self.model, Transformer) or self.layer == self.model.depth - 1
        return Encoding(self.units, self.special_tokens, None if is_last else self.layer)

    def with_method(self, method: object) -> "Engine":
        """The same model, lexicon and fit under another method."""
        settings, encoding = settle(choose_method(method), self.model, self.lang, self.encoding)
        if self.fit and encoding != self.encoding:
            raise PhrasemoverError("the tuned method encodes texts in another way than the fit did")
        return replace(
            self,
            settings=settings,
            units=encoding.units,
            special_tokens=encoding.special_tokens,
            layer=checked_layer(self.model, encoding),
        )

    def fitted(self, sources: Sequence[Source], idf: bool, whiten: bool) -> "Engine":
        """Fitted on the texts as written, whatever was fitted before."""
        plain = replace(self.settings, meanings=False, heads=(), fused=None)
        encoder = replace(self, settings=plain).encoder
        points = encoder.points(sources or [""], True, self.threads)
        if not len(points.rows):
            raise PhrasemoverError("the corpus to fit on has no word with a vector")
        return replace(self, fit=fit(points, idf, whiten))


def _not_a_text(item: object) -> PhrasemoverError:
    kind = type(item).__name__
    return PhrasemoverError(f"a text is a str, a list of tokens or a measure, not {kind}")


def short_name(model: Model) -> str:
    """A hub name, or the last part of a path: a file is the same model wherever it lies."""
    return Path(model.name).name if Path(model.name).is_absolute() else model.name


def _without(batch: Batch, faults: dict[int, str]) -> Batch:
    kept = np.ones(len(batch.surcharges), bool)
    kept[list(faults)] = False
    readings = starts_of(kept)[batch.readings]
    lost = np.flatnonzero(np.diff(readings) == 0).tolist()
    problems = {text: faults[int(batch.readings[text])] for text in lost}
    return batch.regrouped(np.flatnonzero(kept), readings, problems)


def checked_layer(model: Model, encoding: Encoding) -> int | None:
    if not isinstance(model, Transformer):
        if encoding != Encoding():
            raise PhrasemoverError(
                "subwords, special tokens and layers need a transformer, "
                f"but {model.name} is a table of static vectors"
            )
        return None
    layer = -1 if encoding.layer is None else encoding.layer
    if not isinstance(layer, int | np.integer) or not -model.depth <= layer < model.depth:
        raise PhrasemoverError(f"{model.name} has layers 0 to {model.depth - 1}, not {layer!r}")
    return int(layer) % model.depth
