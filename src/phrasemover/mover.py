"""The one class to learn."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover import methods
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.lexicon.lexicon import combine
from phrasemover.methods.files import Tuned, UnitChoice, choose_method
from phrasemover.models.load import DEFAULT_MODELS, load_model
from phrasemover.parallel import thread_count
from phrasemover.results.alignment import Alignment
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch, Measure
from phrasemover.scoring.pairs import score_pairs
from phrasemover.scoring.reasons import reasoned_alignment
from phrasemover.tables import as_texts
from phrasemover.text.language import language
from phrasemover.transport.clouds import Floats, Integers

Text = str | Sequence[str] | Measure
"""A str is text, a list of str is tokens, and a measure comes from `Mover.encode`."""

_MATRIX_BLOCK = 2**20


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
    precision: "float32", or "int8", which is faster and changes scores a little.
    prefix: what the model reads before every text, such as e5's "query: ". It is no unit.
    judge: the entailment model of `claim`, `diff`, `timeline` and `stance`, as a hub name or a
        folder. None is the language's default, and False is no judge. It loads at first use.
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
        precision: str = "float32",
        prefix: str | None = None,
        judge: str | os.PathLike[str] | bool | None = None,
    ) -> None:
        language(lang)
        if units not in ("words", "subwords"):
            raise PhrasemoverError(f"units must be 'words' or 'subwords', not {units!r}")
        workers = thread_count(threads)
        choice = choose_method(method)
        phrases = combine(lexicon)
        if model is None:
            model = choice.model_name if isinstance(choice, Tuned) else DEFAULT_MODELS[lang]
        loaded = load_model(model, device, precision, prefix)
        asked = UnitChoice(units, bool(special_tokens), layer)
        self.engine = Engine.settled(
            choice, loaded, asked, lang=lang, lexicon=phrases, threads=workers
        ).with_judge(judge)
        self.engine.encoder  # noqa: B018  (a faulty lexicon is reported now, not at first use)
        if lang == "ja" and not loaded.knows_japanese:
            warn(f"lang is 'ja', but {loaded.name} does not know Japanese: its scores mean little")

    @classmethod
    def wrapping(cls, engine: Engine) -> "Mover":
        """Internal: the Mover whose `engine` is the given one."""
        mover = cls.__new__(cls)
        mover.engine = engine
        return mover

    def __repr__(self) -> str:
        return f"<Mover {self.signature}>"

    @property
    def signature(self) -> str:
        """Everything that a score depends on. Scores compare only under one signature."""
        return self.engine.signature

    def distance(self, a: Text, b: Text) -> float:
        """0 for identical texts. A text with no usable unit raises PhrasemoverError."""
        batch, places, texts = self._pair(a, b)
        return float(self._distances(batch, places[:1], places[1:], texts)[0])

    def similarity(self, a: Text, b: Text) -> float:
        """1 / (1 + distance). Under `claim`, on people's scale: about 0 for unrelated texts."""
        return float(self.engine.similarity(self.distance(a, b)))

    def align(self, a: Text, b: Text) -> Alignment:
        """The distance, with the flows and terms that add up to it."""
        batch, (first, second), _ = self._pair(a, b)
        return reasoned_alignment(self.engine, batch, first, second)

    def paired(self, xs: Iterable[Text | None], ys: Iterable[Text | None]) -> NDArray[np.float64]:
        """The distance from each text to the one in its place; NaN where one cannot be scored."""
        return score_pairs(self.engine, xs, ys).distances

    def matrix(
        self, xs: Iterable[Text | None], ys: Iterable[Text | None] | None = None
    ) -> NDArray[np.float64]:
        """The distance from each of `xs` to each of `ys`, or to each other; NaN likewise."""
        left = as_texts(xs, "xs")
        right = left if ys is None or ys is xs else as_texts(ys, "ys")
        items = left if right is left else left + right
        batch, places = self.engine.gather(items)
        texts = dict(zip(places.tolist(), items, strict=True))
        rows, row_of = np.unique(places[: len(left)], return_inverse=True)
        columns, column_of = np.unique(places[len(places) - len(right) :], return_inverse=True)
        square = np.array_equal(rows, columns)
        result = np.empty((len(rows), len(columns)))
        for start in range(0, result.size, _MATRIX_BLOCK):
            cells = np.arange(start, min(start + _MATRIX_BLOCK, result.size))
            i, j = np.divmod(cells, len(columns))
            if square:
                i, j = i[i <= j], j[i <= j]
            result[i, j] = self._distances(batch, rows[i], columns[j], texts)
            if square:
                result[j, i] = result[i, j]
        return result[np.ix_(row_of, column_of)]

    def encode(self, texts: Iterable[Text | None]) -> list[Measure]:
        """Measures, to use in place of texts that are compared more than once."""
        return self.engine.measures(as_texts(texts, "texts"))

    def fit(
        self, corpus: Iterable[Text | None], *, idf: bool = True, whiten: bool = True
    ) -> "Mover":
        """A new Mover whose masses are weighted by IDF, and whose vectors are whitened."""
        items = (item for item in as_texts(corpus, "corpus") if item is not None)
        sources = [item if isinstance(item, list) else self.engine.written(item) for item in items]
        return self.wrapping(self.engine.fitted(sources, idf, whiten))

    def _distances(
        self, batch: Batch, firsts: Integers, seconds: Integers, texts: dict[int, Any]
    ) -> Floats:
        """`texts` has what was encoded at each place in the batch, for the judge to read."""
        stage_one = self.engine.distances(batch, batch, firsts, seconds)
        xs, ys = (map(texts.get, places) for places in (firsts, seconds))
        return self.engine.whole_distances(xs, ys, stage_one)

    def _pair(self, a: Text, b: Text) -> tuple[Batch, Integers, dict[int, Any]]:
        items = as_texts([a, b], "(a, b)")
        batch, places = self.engine.gather(items)
        for which, item, place in zip(("first", "second"), items, places.tolist(), strict=True):
            if place in batch.faults:
                shown = self.engine.written(item)[:40]
                raise PhrasemoverError(
                    f"the {which} text, {shown!r}, cannot be scored: {batch.faults[place]}"
                )
        return batch, places, dict(zip(places.tolist(), items, strict=True))


def require_mover(given: object) -> Mover:
    if not isinstance(given, Mover):
        raise PhrasemoverError(f"expected a Mover, not {type(given).__name__}")
    return given
