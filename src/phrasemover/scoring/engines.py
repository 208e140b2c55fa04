"""What a Mover was asked for, and the engine that this gives for each language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import warn
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.methods.builtin import Method
from phrasemover.methods.files import UnitChoice
from phrasemover.models.encoders.space import Fit
from phrasemover.models.load import DEFAULT_MODELS, Model, load_model
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Measure
from phrasemover.scoring.token_lists import check_token_lists
from phrasemover.text.language import detect_language, is_japanese, look_ahead


@dataclass(frozen=True, kw_only=True)
class Engines:
    """Makes each language's engine when it is first needed. The fields are `Mover`'s arguments."""

    method: Method
    lang: str
    model: Model | None
    """None for each language's default, which is then loaded with `loading`."""
    loading: tuple[str | None, str, str | None] = (None, "float32", None)
    """The device, the precision and the prefix."""
    units: UnitChoice
    lexicon: Lexicon
    built_in_phrases: bool
    threads: int
    judge: Any = None
    fit: Fit | None = None
    models: dict[str, Model] = field(default_factory=dict, repr=False)
    """The default models that are loaded, by language. Copies under other methods share them."""
    made: dict[str, Engine] = field(default_factory=dict, init=False, repr=False)
    used: set[str] = field(default_factory=set, init=False, repr=False)
    """The languages that texts have been met in."""

    @classmethod
    def around(cls, engine: Engine) -> "Engines":
        """For an engine that exists already, and reads every text in its own language."""
        engines = cls(
            method=engine.method or Method(),
            lang=engine.lang,
            model=engine.model,
            units=engine.unit_choice,
            lexicon=engine.asked_lexicon,
            built_in_phrases=engine.built_in_phrases,
            threads=engine.threads,
            judge=engine.judge,
            fit=engine.fit,
        )
        engines.made[engine.lang] = engine
        return engines

    def __getitem__(self, lang: str) -> Engine:
        if lang not in self.made:
            self.made[lang] = self._make(lang)
        return self.made[lang]

    def _make(self, lang: str) -> Engine:
        model = self.model or self.models.get(lang)
        if model is None:
            model = self.models[lang] = load_model(DEFAULT_MODELS[lang], *self.loading)
        lexicon = self.lexicon
        if self.lang == "auto" and lang == "en":  # Only Japanese has the compounds lexicon.
            lexicon = lexicons.from_parts(lexicons.parts(lexicon)[0], compounds=False)
        engine = Engine.settled(
            self.method,
            model,
            self.units,
            lang=lang,
            lexicon=lexicon,
            built_in_phrases=self.built_in_phrases,
            threads=self.threads,
            fit=self.fit,
        ).with_judge(model.heads > 0 if self.judge is None else self.judge)
        engine.encoder  # noqa: B018  (a faulty lexicon is reported now, not at first use)
        if lang == "ja" and not model.knows_japanese:
            warn(f"lang is 'ja', but {model.name} does not know Japanese: its scores mean little")
        return engine

    def for_language(self, lang: str) -> Engine:
        """The engine for texts in a language: that language's own, unless one was asked for."""
        lang = lang if self.lang == "auto" else self.lang
        self.used.add(lang)
        return self[lang]

    def for_texts(self, items: Iterable[Any]) -> Engine:
        """One engine for a whole corpus, chosen by a sample of it."""
        known = items if isinstance(items, Sequence) else look_ahead(iter(items))[0]
        check_token_lists(known, "text {}", self.model, "give one text in each place")
        return self.for_language(detect_language(list(map(_text, known))))

    def japanese(self, items: Sequence[Any]) -> NDArray[np.bool_]:
        """Which items need the Japanese engine. A pair needs it if either of its texts does."""
        if self.lang != "auto":
            return np.full(len(items), self.lang == "ja")
        texts = map(" ".join if set(map(type, items)) == {list} else _text, items)
        return np.array([not text.isascii() and is_japanese(text) for text in texts], bool)

    def groups(self, japanese: NDArray[np.bool_]) -> Iterable[tuple[Engine, list[int]]]:
        """Each engine that is needed, with the positions that it serves."""
        for lang, chosen in (("en", ~japanese), ("ja", japanese)):
            if chosen.any():
                yield self.for_language(lang), np.flatnonzero(chosen).tolist()

    def changed(self, **arguments: Any) -> "Engines":
        """Engines for other arguments. They share the models that are loaded."""
        return replace(self, **arguments)


def _text(item: Any) -> str:
    if isinstance(item, str):
        return item
    if isinstance(item, list):
        return " ".join(item)
    return item.text if isinstance(item, Measure) else ""
