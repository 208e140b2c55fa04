"""`Mover`, which scores and explains pairs of texts. The other calls take one as an argument."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover import methods
from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon.lexicon import combine
from phrasemover.methods.files import Tuned, UnitChoice, choose_method
from phrasemover.models.load import load_model
from phrasemover.models.runner import check_precision
from phrasemover.parallel import thread_count
from phrasemover.results.alignment import Alignment
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.engines import Engines
from phrasemover.scoring.measure import Measure
from phrasemover.scoring.pairs import Scores, score_matrix, score_pairs
from phrasemover.scoring.reasons import reasoned_alignment
from phrasemover.scoring.token_lists import check_token_lists
from phrasemover.tables import as_texts

Text = str | Sequence[str] | Measure
"""A str is text, a list of str is tokens, and a measure comes from `Mover.encode`."""

_MANY_TEXTS = "use matrix(xs, ys) for every pair of many texts, or paired(xs, ys) for each row"
_SIDES = "the first text", "the second text"
_ONE_TEXT = "give one text in each place; matrix(xs, ys) compares each text with several"


class Mover:
    """Measures how close texts are, and shows why.

    model: a hub name, a model folder, a vector file, a spaCy package or its folder, gensim
        KeyedVectors, or a dict of vectors. By default, a small transformer for the language.
    method: a name, an object from `phrasemover.methods`, or the path of a tuned method. By
        default it is "claim", and an `Index` built from the Mover searches by topic ("meaning").
    lang: "en", "ja", or "auto", under which a pair is Japanese if either of its texts is.
    lexicon: a Lexicon, a path, a built-in name, or a list of these. Under `claim` they are added
        to the built-in phrases, which False leaves out, alone or in the list.
    units: "words", or a transformer's "subwords".
    special_tokens: whether a transformer's start and end tokens are units too.
    threads: by default, one for each core.
    layer: the transformer layer whose output gives the vectors, from 0; by default the last.
    device: such as "cuda", which runs the model on PyTorch.
    precision: "float32", or "int8", which is faster and changes scores a little.
    prefix: what the model reads before every text, such as e5's "query: ". It is no unit.
    judge: the entailment model, as a hub name or a folder; True for the language's own, or False
        for none. By default there is one unless the vectors are static. It loads at first use.
    """

    def __init__(
        self,
        model: Any = None,
        method: str | os.PathLike[str] | methods.Method | None = None,
        lang: str = "auto",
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
        if lang not in ("auto", "en", "ja"):
            raise PhrasemoverError(f"lang must be 'auto', 'en' or 'ja', not {lang!r}")
        if units not in ("words", "subwords"):
            raise PhrasemoverError(f"units must be 'words' or 'subwords', not {units!r}")
        check_precision(precision)
        workers, choice = thread_count(threads), choose_method(method)
        sources = lexicon if isinstance(lexicon, list | tuple) else [lexicon]
        phrases = combine([source for source in sources if not isinstance(source, bool | None)])
        if model is None and isinstance(choice, Tuned):
            model = choice.model_name
        self.method_is_default = method is None
        """Internal: if no method was named, an index and the matrix command go by topic."""
        self.engines = Engines(
            method=choice,
            lang=lang,
            model=None if model is None else load_model(model, device, precision, prefix),
            loading=(device, precision, prefix),
            units=UnitChoice(units, bool(special_tokens), layer),
            lexicon=phrases,
            built_in_phrases=all(source is not False for source in sources),
            threads=workers,
            judge=judge,
        )
        """Internal: what does the work, for each language."""
        if model is not None or lang != "auto":
            self.engine  # noqa: B018  (what does not suit the model is reported now)

    def __repr__(self) -> str:
        return f"<Mover {self.signature if self.engines.made else 'with no model loaded yet'}>"

    @property
    def signature(self) -> str:
        """Everything that a score depends on. Scores compare only under one signature.

        Under lang="auto" each language has its own. This is that of the languages scored so far,
        joined by " & " if both were, or that of English before any.
        """
        engines = [self.engines[lang] for lang in sorted(self.engines.used)] or [self.engine]
        return " & ".join(engine.signature for engine in engines)

    def distance(self, a: Text, b: Text) -> float:
        """0 for identical texts. A text with no usable unit raises PhrasemoverError."""
        return self._distance(*self._pair(a, b))

    def similarity(self, a: Text, b: Text) -> float:
        """1 for identical texts. Under `claim` about 0 for unrelated ones; else 1 / (1 + d)."""
        engine, *texts = self._pair(a, b)
        return float(engine.similarity(self._distance(engine, *texts)))

    def align(self, a: Text, b: Text) -> Alignment:
        """The distance, with the flows and terms that add up to it."""
        engine, first, second = self._pair(a, b)
        batch, places = engine.gather([first, second])
        return reasoned_alignment(engine, batch, *places)

    def paired(self, xs: Iterable[Text | None], ys: Iterable[Text | None]) -> NDArray[np.float64]:
        """The distance from each text to the one in its place; NaN where one cannot be scored."""
        return self.scores(xs, ys)[0].distances

    def relations(self, xs: Iterable[Text | None], ys: Iterable[Text | None]) -> list[str | None]:
        """What each of `ys` does to the claim of the text in its place in `xs`, under any method.

        It is the "same", "adds" to it, "drops" part of it, or is "opposite" or "different". A pair
        that cannot be scored has None.
        """
        return self.scores(xs, ys, relate=True)[0].relations

    def matrix(
        self, xs: Iterable[Text | None], ys: Iterable[Text | None] | None = None
    ) -> NDArray[np.float64]:
        """The distance from each of `xs` to each of `ys`, or to each other; NaN likewise."""
        left = self._texts(xs, "xs")
        right = left if ys is None or ys is xs else self._texts(ys, "ys")
        wanted = self.engines.japanese(left)[:, None] | self.engines.japanese(right)
        result = np.empty(wanted.shape)
        for lang, cells in (("en", ~wanted), ("ja", wanted)):
            if cells.any():
                engine = self.engines.for_language(lang)
                rows, columns = np.flatnonzero(cells.any(1)), np.flatnonzero(cells.any(0))
                block = np.ix_(rows, columns)
                sides = [left[row] for row in rows], [right[column] for column in columns]
                result[cells] = score_matrix(engine, *sides, cells[block])[cells[block]]
        return result

    def encode(self, texts: Iterable[Text | None]) -> list[Measure]:
        """Measures, to use in place of texts that are compared more than once."""
        items, measures = self._texts(texts, "texts"), dict[int, Measure]()
        for engine, positions in self.engines.groups(self.engines.japanese(items)):
            encoded = engine.measures([items[position] for position in positions])
            measures.update(zip(positions, encoded, strict=True))
        return [measures[position] for position in range(len(items))]

    def fit(
        self, corpus: Iterable[Text | None], *, idf: bool = True, whiten: bool = True
    ) -> "Mover":
        """A new Mover for the corpus's language, with masses by IDF and whitened vectors."""
        items = [item for item in self._texts(corpus, "corpus") if item is not None]
        engine = self.topic_engine_for(items)
        sources = [item if isinstance(item, list) else engine.written(item) for item in items]
        engine = engine.fitted(sources, idf, whiten)
        if not self.method_is_default:
            return self.wrapping(engine)
        return self.wrapping(self.engines.changed(lang=engine.lang, fit=engine.fit), True)

    # The rest is internal: it is what the package's other modules use.

    @classmethod
    def wrapping(cls, inner: Engine | Engines, method_is_default: bool = False) -> "Mover":
        """The Mover that scores with the given engine, or engines."""
        mover = cls.__new__(cls)
        mover.engines = inner if isinstance(inner, Engines) else Engines.around(inner)
        mover.method_is_default = method_is_default
        return mover

    @property
    def engine(self) -> Engine:
        """The engine of the language that was asked for; under "auto", that of English."""
        return self.engines["en" if self.engines.lang == "auto" else self.engines.lang]

    def engine_for(self, texts: Iterable[Any]) -> Engine:
        """The engine for a corpus: under "auto", Japanese if a quarter of a sample of it is."""
        return self.engines.for_texts(texts)

    def topic_engine_for(self, texts: Iterable[Any]) -> Engine:
        """Like `engine_for`, but under the quick `meaning` if the caller named no method."""
        if not self.method_is_default:
            return self.engine_for(texts)
        return self.engines.changed(method=methods.Meaning()).for_texts(texts)

    def with_method(self, method: object) -> "Mover":
        """The same model, language, lexicon and fit under another method."""
        if self.engines.fit:
            return self.wrapping(self.engine.with_method(method))
        return self.wrapping(self.engines.changed(method=choose_method(method)))

    def scores(
        self, xs: Iterable[Any], ys: Iterable[Any], relate: bool = False
    ) -> tuple[Scores, NDArray[np.float64]]:
        """The scores of pairs and their similarities, each pair in its own language."""
        left, right = as_texts(xs, "xs"), as_texts(ys, "ys")
        if len(left) != len(right):
            raise PhrasemoverError(f"xs has {len(left):,} texts but ys has {len(right):,}")
        for items, name in ((left, "xs[{}]"), (right, "ys[{}]")):
            check_token_lists(items, name, self.engines.model, _ONE_TEXT)
        scores = Scores(np.empty(len(left)), {}, [None] * len(left))
        similarities = np.empty(len(left))
        japanese = self.engines.japanese(left) | self.engines.japanese(right)
        for engine, positions in self.engines.groups(japanese):
            firsts, seconds = ([side[pair] for pair in positions] for side in (left, right))
            part = score_pairs(engine, firsts, seconds, relate)
            scores.distances[positions] = part.distances
            similarities[positions] = engine.similarity(part.distances)
            scores.faults.update({positions[pair]: why for pair, why in part.faults.items()})
            for position, relation in zip(positions, part.relations, strict=True):
                scores.relations[position] = relation
        return scores, similarities

    def _texts(self, texts: Iterable[Text | None], name: str) -> list[Any]:
        items = as_texts(texts, name)
        check_token_lists(items, name + "[{}]", self.engines.model, _ONE_TEXT)
        return items

    def _pair(self, a: Text, b: Text) -> tuple[Engine, Measure, Measure]:
        """The engine for one pair, and both texts encoded by it."""
        items = as_texts([a, b], "(a, b)")
        for name, given, item in zip(_SIDES, (a, b), items, strict=True):
            if hasattr(given, "to_numpy") and isinstance(item, list):
                raise PhrasemoverError(f"{name} is a column of texts: {_MANY_TEXTS}")
            if type(item) is list:
                check_token_lists([item], name, self.engines.model, _MANY_TEXTS)
        engine = self.engines.for_language("ja" if self.engines.japanese(items).any() else "en")
        first, second = engine.measures(items)
        for name, measure in zip(_SIDES, (first, second), strict=True):
            if measure.problem:
                raise PhrasemoverError(
                    f"{name}, {measure.text[:40]!r}, cannot be scored: {measure.problem}"
                )
        return engine, first, second

    @staticmethod
    def _distance(engine: Engine, first: Measure, second: Measure) -> float:
        batch, firsts, seconds = engine.gather_pairs([first], [second])
        stage_one = engine.distances(batch, batch, firsts, seconds)
        return float(engine.whole_distances([first], [second], stage_one)[0])


def require_mover(given: object) -> Mover:
    if not isinstance(given, Mover):
        raise PhrasemoverError(f"expected a Mover, not {type(given).__name__}")
    return given
