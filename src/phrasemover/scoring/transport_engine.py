"""A model, a method and a lexicon at work on batches: all of an engine but its judge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.lexicon.lexicon import Detector, Lexicon
from phrasemover.lexicon.reading import Reader, TextOrTokens
from phrasemover.methods.builtin import Method
from phrasemover.methods.files import UnitChoice, choose_method, settle
from phrasemover.methods.settings import Settings
from phrasemover.models.encoders.contextual import ContextualEncoder
from phrasemover.models.encoders.points import EncoderOptions
from phrasemover.models.encoders.space import Fit, Space, fit
from phrasemover.models.encoders.static import StaticEncoder
from phrasemover.models.load import Model
from phrasemover.models.static import StaticVectors
from phrasemover.ragged import starts_of
from phrasemover.results.alignment import Alignment
from phrasemover.scoring.distances import text_distances
from phrasemover.scoring.explain import explain
from phrasemover.scoring.literal import price_literal_readings
from phrasemover.scoring.measure import Batch, Measure, Origin, concatenate
from phrasemover.scoring.weighing import unusable, weigh
from phrasemover.text.language import is_japanese, language
from phrasemover.transport.clouds import Floats, Integers

_FREE_PARTS = ("phrasemover", "judge")
"""The parts of a signature that encoded texts do not depend on."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TransportEngine:
    """Encodes texts, and finds the transport between them. `Engine` adds the judge."""

    model: Model
    settings: Settings
    lang: str
    lexicon: Lexicon
    """All the phrases in use: the caller's, and under `claim` the built-in ones."""
    given_lexicon: Lexicon | None = None
    """The caller's alone, if it is known to be less than `lexicon`."""
    built_in_phrases: bool = True
    """Whether `claim` may add the built-in phrases."""
    units: str = "words"
    special_tokens: bool = False
    layer: int | None = None
    """The transformer layer of the vectors, from 0; None for static vectors."""
    threads: int
    fit: Fit | None = None
    method: Method | None = None
    """What the caller asked for. An engine that was stored has only its settings."""
    stored_space: Space | None = field(default=None, repr=False)
    """The `space` as it was stored: worked out again, it would differ in its last bits."""

    @classmethod
    def settled(cls, method: Method, model: Model, asked: UnitChoice, **rest: Any) -> Self:
        settings, chosen = settle(method, model, rest["lang"], asked)
        rest.update(units=chosen.units, special_tokens=chosen.special_tokens, method=method)
        if settings.name == "claim" and rest.get("built_in_phrases", True):
            both = rest["lexicon"], lexicons.built_in_phrases(rest["lang"])
            rest.update(given_lexicon=both[0], lexicon=lexicons.combine(both))
        return cls(model=model, settings=settings, layer=_checked_layer(model, chosen), **rest)

    @property
    def asked_lexicon(self) -> Lexicon:
        return self.lexicon if self.given_lexicon is None else self.given_lexicon

    @cached_property
    def signature(self) -> str:
        parts = self.signature_parts.items()
        return "|".join(f"{name}:{value}" for name, value in parts if value is not None)

    @property
    def signature_parts(self) -> dict[str, object]:
        return {
            "phrasemover": _version(),
            "model": f"{short_name(self.model.name)}@{self.model.fingerprint}",
            "precision": None if self.model.precision == "float32" else self.model.precision,
            "prefix": repr(self.model.prefix) if self.model.prefix else None,
            "layer": self.layer,
            "method": f"{self.settings.name}@{self.settings.digest}",
            "lang": self.lang,
            "units": self.units + "+special" * self.special_tokens,
            "lexicon": lexicons.signature(self.lexicon),
            "fit": self.fit.digest if self.fit else "none",
        }

    def disagreement(self, asked: "TransportEngine") -> str | None:
        """Which part of the signature keeps this stored engine from serving for another.

        The same request stays acceptable when the built-in phrases have changed, or its model or
        lexicon goes by another name.
        """
        stored, other = self.signature_parts, asked.signature_parts
        same = {name: stored[name] == other[name] for name in stored if name not in _FREE_PARTS}
        same["model"] = asked.model.has_fingerprint(self.model.fingerprint)
        same["lexicon"] = any(
            lexicons.stands_for(self.lexicon, each) for each in (asked.lexicon, asked.asked_lexicon)
        )
        return next((name for name, agrees in same.items() if not agrees), None)

    @cached_property
    def encoder(self) -> StaticEncoder | ContextualEncoder:
        settings, rules = self.settings, language(self.lang)
        lexicon = Lexicon() if settings.phrases == "ignored" else self.lexicon
        detector = Detector(lexicon, rules, settings.compounds)
        reader = Reader(rules, detector, settings.meanings, settings.respell)
        options = EncoderOptions(
            method=settings.name,
            phrases=settings.phrases,
            extractors={term.key: term.extractor for term in settings.terms if term.extractor},
            most_units=_most_units(settings),
            layer=self.layer or 0,
            subwords=self.units == "subwords",
            special_tokens=self.special_tokens,
            heads=settings.heads,
            own_sentence_vector=settings.own_sentence_vector,
            average_attention=bool(settings.fused and settings.fused.average_attention),
        )
        if isinstance(self.model, StaticVectors):
            return StaticEncoder(self.model, reader, options)
        return ContextualEncoder(self.model, reader, options)

    @cached_property
    def space(self) -> Space | None:
        """The map that the model's vectors go through before they are compared."""
        if self.fit and self.fit.whitening:
            return self.fit.whitening
        if not self.settings.centre:
            return None
        return self.stored_space or self.encoder.default_space(self.threads)

    def encode(self, sources: Sequence[TextOrTokens | None]) -> Batch:
        """Encode every source, repeated ones too. The batch says why any cannot be scored."""
        refused = self._refused(sources)
        texts: Any = sources or [""]
        if refused:
            texts = ["" if place in refused else source for place, source in enumerate(sources)]
        tagged = self.fit is not None or self.settings.same_word != 1
        points = self.encoder.points(texts, tagged, self.threads)
        batch = weigh(points, self.settings, self.space, self.fit)
        faults = unusable(batch, points, self.settings)
        price_literal_readings(self, batch, points.literal, faults)
        if faults:
            batch = _without(batch, faults)
            batch.faults.update(refused)
        return batch if sources else batch.take(np.arange(0))

    def _refused(self, sources: Sequence[TextOrTokens | None]) -> dict[int, str]:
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
        sources: list[TextOrTokens | None] = []
        positions: list[int] = []
        measures: dict[Batch, list[tuple[int, int]]] = {}
        for item in items:
            if isinstance(item, Measure):
                maker, item, batch, text = item.origin
                if maker is self or maker.signature == self.signature:
                    measures.setdefault(batch, []).append((len(positions), text))
                    positions.append(0)
                    continue
                if not self._accepts_text_of(maker):
                    raise PhrasemoverError(
                        f"a measure was encoded by {maker.signature}, not by {self.signature}"
                    )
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
            used_at, texts = np.array(uses, np.int64).T
            if sources or len(measures) > 1:
                kept, texts = np.unique(texts, return_inverse=True)
                batch = batch.take(kept)
            found[used_at] = offset + texts
            offset += len(batch)
            batches.append(batch)
        return concatenate(batches), found

    def _accepts_text_of(self, maker: "TransportEngine") -> bool:
        """Whether another engine's measure is taken as its text, since one Mover may use both."""
        names = {self.settings.name, maker.settings.name}
        by_default = self.lang != maker.lang or names == {"claim", "meaning"}
        return by_default or not self.disagreement(maker)

    def gather_pairs(self, xs: list[Any], ys: list[Any]) -> tuple[Batch, Integers, Integers]:
        """One batch for both sides of some pairs, and the place in it of each text of each side."""
        batch, places = self.gather(xs + ys)
        return batch, places[: len(xs)], places[len(xs) :]

    def measures(self, items: Sequence[Any]) -> list[Measure]:
        batch, places = self.gather(items)
        sources = (item.origin.source if isinstance(item, Measure) else item for item in items)
        return [
            Measure(self.written(source), batch.faults.get(row), Origin(self, source, batch, row))
            for source, row in zip(sources, places.tolist(), strict=True)
        ]

    def written(self, item: Any) -> str:
        """The text of anything that `gather` takes."""
        if isinstance(item, Measure):
            return item.text
        if not isinstance(item, str | list | None):
            raise _not_a_text(item)
        return self.encoder.reader.joined(item or "")

    def distances(self, left: Batch, right: Batch, firsts: Integers, seconds: Integers) -> Floats:
        return text_distances(self.settings, left, right, firsts, seconds, self.threads)

    def _similarity(self, distances: Any, judged: bool = False) -> Any:
        grading = self.settings.grading
        return grading.similarity(distances, judged) if grading else 1.0 / (1.0 + distances)

    def align(self, batch: Batch, first: int, second: int) -> Alignment:
        """The transport between two texts of a batch, with no judge. Both must have a reading."""
        found = explain(self.settings, batch, first, second, self.signature, self.lang)
        return replace(found, similarity=float(self._similarity(found.distance)))

    @property
    def unit_choice(self) -> UnitChoice:
        is_last = self.layer == self.model.depth - 1
        return UnitChoice(self.units, self.special_tokens, None if is_last else self.layer)

    def with_method(self, method: object) -> Self:
        """The same model, lexicon and fit under another method."""
        names = "lang", "built_in_phrases", "threads", "fit", "judge"
        kept = {name: getattr(self, name) for name in names} | {"lexicon": self.asked_lexicon}
        engine = self.settled(choose_method(method), self.model, self.unit_choice, **kept)
        if self.fit and engine.unit_choice != self.unit_choice:
            raise PhrasemoverError("the tuned method encodes texts in another way than the fit did")
        return engine

    def fitted(self, sources: Sequence[TextOrTokens], idf: bool, whiten: bool) -> Self:
        """An engine with IDF and whitening from these texts, in place of any earlier fit."""
        plain = replace(self.settings, meanings=False, heads=(), fused=None)
        encoder = replace(self, settings=plain).encoder
        points = encoder.points(sources or [""], True, self.threads)
        if not len(points.rows):
            raise PhrasemoverError("the corpus to fit on has no word with a vector")
        return replace(self, fit=fit(points, idf, whiten))


@cache
def _version() -> str:
    """Our own methods may score differently in each release."""
    from importlib.metadata import version

    return version("phrasemover")


def _not_a_text(item: object) -> PhrasemoverError:
    kind = type(item).__name__
    return PhrasemoverError(f"a text is a str, a list of tokens or a measure, not {kind}")


def short_name(model: str) -> str:
    """A hub name, or the last part of a path: a file is the same model wherever it lies."""
    return Path(model).name if Path(model).is_absolute() else model


def _most_units(settings: Settings) -> float:
    if settings.fused and settings.fused.absolute:
        return limits.ABSOLUTE_LOSS_UNITS
    if settings.heads:
        return limits.STRUCTURE_UNITS
    return limits.UNITS if settings.words else math.inf


def _without(batch: Batch, faults: dict[int, str]) -> Batch:
    kept = np.ones(len(batch.surcharges), bool)
    kept[list(faults)] = False
    readings = starts_of(kept)[batch.readings]
    lost = np.flatnonzero(np.diff(readings) == 0).tolist()
    reasons = {text: faults[int(batch.readings[text])] for text in lost}
    return batch.regrouped(np.flatnonzero(kept), readings, reasons)


def _checked_layer(model: Model, chosen: UnitChoice) -> int | None:
    if not model.depth:
        if chosen != UnitChoice():
            raise PhrasemoverError(
                "subwords, special tokens and layers need a transformer, "
                f"but {model.name} is a table of static vectors"
            )
        return None
    layer = -1 if chosen.layer is None else chosen.layer
    if not isinstance(layer, int | np.integer) or not -model.depth <= layer < model.depth:
        raise PhrasemoverError(f"{model.name} has layers 0 to {model.depth - 1}, not {layer!r}")
    return int(layer) % model.depth
