"""The one class to learn."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover import methods
from phrasemover.alignment import Alignment, similarity
from phrasemover.comparison.explain import explain
from phrasemover.embed.load import DEFAULT_MODELS, Model, load_model
from phrasemover.embed.transformer import Transformer
from phrasemover.engine import Engine
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.files import as_texts
from phrasemover.measure import Batch, Measure
from phrasemover.method_files import Encoding, Tuned, choose_method, settle
from phrasemover.parallel import thread_count
from phrasemover.text.language import language
from phrasemover.text.lexicon import combine

Text = str | Sequence[str] | Measure
"""A str is text, a list of str is tokens, and a measure comes from `Mover.encode`."""

_MATRIX_BLOCK = 2**20
_STRETCH_CHARACTERS = 500_000


class Mover:
    """Measures how close texts are, and shows why.

    model: a hub name, a model folder, a vector file, a spaCy package or its folder, gensim
        KeyedVectors, or a dict of vectors. By default, a small transformer for the language.
    method: a name, an object from `phrasemover.methods`, or the path of a tuned method.
    lang: "en" or "ja".
    lexicon: a Lexicon, a path, a built-in name, or a list of these.
    units: "words", or a transformer's "subwords".
    special_tokens: whether a transformer's start and end tokens are units too.
    threads: by default, one for each core.
    layer: the transformer layer whose output gives the vectors, from 0; by default the last.
    device: such as "cuda", which runs the model on PyTorch.
    """

    def __init__(
        self,
        model: Any = None,
        method: str | os.PathLike[str] | methods.Method = "meaning",
        lang: str = "en",
        lexicon: Any = None,
        units: str = "words",
        special_tokens: bool = False,
        threads: int | None = None,
        *,
        layer: int | None = None,
        device: str | None = None,
    ) -> None:
        language(lang)
        if units not in ("words", "subwords"):
            raise PhrasemoverError(f"units must be 'words' or 'subwords', not {units!r}")
        workers = thread_count(threads)
        choice = choose_method(method)
        phrases = combine(lexicon)
        if model is None:
            model = choice.model_name if isinstance(choice, Tuned) else DEFAULT_MODELS[lang]
        loaded = load_model(model, device)
        asked = Encoding(units, bool(special_tokens), layer)
        settings, encoding = settle(choice, loaded, lang, asked)
        self._engine = Engine(
            loaded,
            settings,
            lang,
            phrases,
            encoding.units,
            encoding.special_tokens,
            _checked_layer(loaded, encoding),
            workers,
        )
        self._engine.encoder  # noqa: B018  (a faulty lexicon is reported now, not at first use)
        if lang == "ja" and not loaded.knows_japanese:
            warn(f"lang is 'ja', but {loaded.name} does not know Japanese: its scores mean little")

    def __repr__(self) -> str:
        return f"<Mover {self.signature}>"

    @property
    def signature(self) -> str:
        """Everything that a score depends on. Scores compare only under one signature."""
        return self._engine.signature

    def distance(self, a: Text, b: Text) -> float:
        """0 for identical texts. A text with no usable unit raises PhrasemoverError."""
        batch, places = self._pair(a, b)
        return float(self._engine.distances(batch, batch, places[:1], places[1:])[0])

    def similarity(self, a: Text, b: Text) -> float:
        """1 / (1 + distance)."""
        return float(similarity(self.distance(a, b)))

    def align(self, a: Text, b: Text) -> Alignment:
        """The distance, with the flows and terms that add up to it."""
        batch, (first, second) = self._pair(a, b)
        return explain(self._engine.settings, batch, first, batch, second)

    def paired(self, xs: Iterable[Text | None], ys: Iterable[Text | None]) -> NDArray[np.float64]:
        """The distance from each text to the one in its place; NaN where one cannot be scored."""
        engine = self._engine
        parts = []
        for left, right in _in_stretches(self, *_both_sides(xs, ys)):
            batch, places = engine.gather(left + right)
            parts.append(engine.distances(batch, batch, places[: len(left)], places[len(left) :]))
        return np.concatenate(parts)

    def matrix(
        self, xs: Iterable[Text | None], ys: Iterable[Text | None] | None = None
    ) -> NDArray[np.float64]:
        """The distance from each of `xs` to each of `ys`, or to each other; NaN likewise."""
        left = as_texts(xs, "xs")
        right = left if ys is None or ys is xs else as_texts(ys, "ys")
        batch, places = self._engine.gather(left if right is left else left + right)
        rows, row_of = np.unique(places[: len(left)], return_inverse=True)
        columns, column_of = np.unique(places[len(places) - len(right) :], return_inverse=True)
        square = np.array_equal(rows, columns)
        result = np.empty((len(rows), len(columns)))
        for start in range(0, result.size, _MATRIX_BLOCK):
            cells = np.arange(start, min(start + _MATRIX_BLOCK, result.size))
            i, j = np.divmod(cells, len(columns))
            if square:
                i, j = i[i <= j], j[i <= j]
            result[i, j] = self._engine.distances(batch, batch, rows[i], columns[j])
            if square:
                result[j, i] = result[i, j]
        return result[np.ix_(row_of, column_of)]

    def encode(self, texts: Iterable[Text | None]) -> list[Measure]:
        """Measures, to use in place of texts that are compared more than once."""
        items = as_texts(texts, "texts")
        batch, places = self._engine.gather(items)
        return [
            Measure(self._engine.written(item), batch.problems.get(place), batch, place)
            for item, place in zip(items, places.tolist(), strict=True)
        ]

    def fit(
        self, corpus: Iterable[Text | None], *, idf: bool = True, whiten: bool = True
    ) -> "Mover":
        """A new Mover whose masses are weighted by IDF, and whose vectors are whitened."""
        items = (item for item in as_texts(corpus, "corpus") if item is not None)
        sources = [item if isinstance(item, list) else self._engine.written(item) for item in items]
        return from_engine(self._engine.fitted(sources, idf, whiten))

    def _pair(self, a: Text, b: Text) -> tuple[Batch, NDArray[np.int64]]:
        items = as_texts([a, b], "(a, b)")
        batch, places = self._engine.gather(items)
        for which, item, place in zip(("first", "second"), items, places.tolist(), strict=True):
            if place in batch.problems:
                shown = self._engine.written(item)[:40]
                raise PhrasemoverError(
                    f"the {which} text, {shown!r}, cannot be scored: {batch.problems[place]}"
                )
        return batch, places


def engine_of(mover: Mover) -> Engine:
    """For the package's own higher layers."""
    if not isinstance(mover, Mover):
        raise PhrasemoverError(f"expected a Mover, not {type(mover).__name__}")
    return mover._engine


def from_engine(engine: Engine) -> Mover:
    mover = Mover.__new__(Mover)
    mover._engine = engine
    return mover


def with_method(mover: Mover, method: Any) -> Mover:
    """The same model, lexicon and fit under another method."""
    engine = engine_of(mover)
    asked = encoding_of(engine)
    settings, encoding = settle(choose_method(method), engine.model, engine.lang, asked)
    if engine.fit and encoding != asked:
        raise PhrasemoverError("the tuned method encodes texts in another way than the fit did")
    return from_engine(
        replace(
            engine,
            settings=settings,
            units=encoding.units,
            special_tokens=encoding.special_tokens,
            layer=_checked_layer(engine.model, encoding),
        )
    )


def encoding_of(engine: Engine) -> Encoding:
    is_last = not isinstance(engine.model, Transformer) or engine.layer == engine.model.depth - 1
    return Encoding(engine.units, engine.special_tokens, None if is_last else engine.layer)


def gather_pairs(
    engine: Engine, xs: Iterable[Any], ys: Iterable[Any]
) -> tuple[Batch, NDArray[np.int64], NDArray[np.int64]]:
    """One batch for both sides, and the places in it of each pair's texts."""
    left, right = _both_sides(xs, ys)
    batch, places = engine.gather(left + right)
    return batch, places[: len(left)], places[len(left) :]


def _both_sides(xs: Iterable[Any], ys: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    left, right = as_texts(xs, "xs"), as_texts(ys, "ys")
    if len(left) != len(right):
        raise PhrasemoverError(f"xs has {len(left):,} texts but ys has {len(right):,}")
    return left, right


def _in_stretches(
    mover: Mover, left: list[Any], right: list[Any]
) -> Iterator[tuple[list[Any], list[Any]]]:
    """A transformer's vectors take hundreds of times the room of the text, so few are held at once.

    Texts that are in several stretches are encoded first, and so still only once.
    """
    parts = list(stretches(left, right)) if isinstance(mover._engine.model, Transformer) else []
    if len(parts) < 2:
        yield left, right
        return
    uses = Counter(
        text
        for part in parts
        for text in {t for t in left[part] + right[part] if isinstance(t, str)}
    )
    repeated = [text for text, count in uses.items() if count > 1]
    encoded = dict(zip(repeated, mover.encode(repeated), strict=True))
    for part in parts:
        xs, ys = (
            [encoded.get(t, t) if isinstance(t, str) else t for t in side[part]]
            for side in (left, right)
        )
        yield xs, ys


def stretches(left: list[Any], right: list[Any], most: int = 2_000) -> Iterator[slice]:
    """Runs of at most `most` pairs, and fewer if their texts are long."""
    start = size = 0
    for stop, pair in enumerate(zip(left, right, strict=True), 1):
        size += sum(len(text) for text in pair if isinstance(text, str))
        if stop - start == most or size >= _STRETCH_CHARACTERS or stop == len(left):
            yield slice(start, stop)
            start, size = stop, 0


def _checked_layer(model: Model, encoding: Encoding) -> int | None:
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
