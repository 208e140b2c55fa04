"""The built-in methods. Each settles into `Settings` for a model and a language."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal

from phrasemover.errors import PhrasemoverError
from phrasemover.methods.settings import Fused, Settings, check_range, weighted_terms
from phrasemover.models.backend import Head
from phrasemover.models.load import Model


class Method:
    """The base class of the methods. It is not for subclassing outside this package."""

    def _settings(self, model: Model, lang: str) -> Settings:
        raise PhrasemoverError(f"{type(self).__name__} is not one of the methods")


@dataclass(frozen=True)
class WMD(Method):
    """Word Mover's Distance: uniform mass, Euclidean cost."""

    def _settings(self, model: Model, lang: str) -> Settings:
        return Settings(name="wmd")


@dataclass(frozen=True)
class WRD(Method):
    """Word Rotator's Distance: a vector's length is its mass, and the cost is 1 - cosine."""

    def _settings(self, model: Model, lang: str) -> Settings:
        return Settings(name="wrd", mass="norm", cosine=True)


@dataclass(frozen=True)
class MWMD(Method):
    """Modified WMD: a phrase is the sum of its words, length is mass, the cost is Euclidean."""

    def _settings(self, model: Model, lang: str) -> Settings:
        return Settings(name="mwmd", mass="norm", phrases="summed", meanings=False)


@dataclass(frozen=True)
class Cosine(Method):
    """1 - cosine of the model's own sentence vectors: the baseline. It ignores lexicons."""

    def _settings(self, model: Model, lang: str) -> Settings:
        return Settings(
            name="cosine",
            own_sentence_vector=True,
            mass="norm",
            cosine=True,
            phrases="ignored",
            meanings=False,
            words=0.0,
            terms=weighted_terms({"sentence": 1.0}),
        )


@dataclass(frozen=True)
class Meaning(Method):
    """Graded similarity: word transport, the sentence vector, and whether numbers conflict.

    The weights default to those that suit the language and the kind of model.
    sentence: the sentence vector's share, from 0 to below 1; the words have the rest.
    numbers: what it costs if all the numbers differ.
    merge_phrases: move a phrase without a meaning as one vector, not word by word.
    """

    sentence: float | None = None
    numbers: float = 0.2
    merge_phrases: bool = False

    def __post_init__(self) -> None:
        check_range("numbers", self.numbers, math.inf)
        if self.sentence is not None and check_range("sentence", self.sentence) == 1:
            raise PhrasemoverError("sentence must be below 1; the cosine method has no words")

    def _settings(self, model: Model, lang: str) -> Settings:
        usual = 0.5 if not model.contextual else 0.7 if lang == "en" else 0.1
        sentence = float(usual if self.sentence is None else self.sentence)
        return Settings(
            name="meaning",
            mass="information",
            cosine=True,
            same_word=0.5,
            centre=True,
            phrases="merged" if self.merge_phrases else "shown",
            compounds=True,
            words=1.0 - sentence,
            terms=weighted_terms({"sentence": sentence, "quantities": self.numbers}),
        )


@dataclass(frozen=True)
class Order(Method):
    """For "same words, different claim". Tuned for the default models; `WSMD` for others."""


@dataclass(frozen=True)
class FGW(Method):
    """Fused Gromov-Wasserstein: (1 - alpha) * Euclidean cost + alpha * attention mismatch.

    heads: of each of the layers; all by default.
    combine: average the heads' "attention" and solve once, or average their "distances".
    """

    alpha: float = 0.99
    layers: Sequence[int] = (0,)
    heads: Sequence[int] | None = None
    combine: Literal["attention", "distances"] = "distances"
    loss: Literal["square", "absolute"] = "square"

    def __post_init__(self) -> None:
        check_range("alpha", self.alpha)
        _check_choice("combine", self.combine, ("attention", "distances"))
        _check_choice("loss", self.loss, ("square", "absolute"))
        _freeze_indices(self, "layers", "heads")

    def _settings(self, model: Model, lang: str, name: str = "fgw") -> Settings:
        fused = Fused(float(self.alpha), self.loss == "absolute", self.combine == "attention")
        return Settings(name=name, heads=_heads(model, name, self.layers, self.heads), fused=fused)


@dataclass(frozen=True)
class GW(Method):
    """Gromov-Wasserstein on attention alone: `FGW` with alpha 1."""

    layers: Sequence[int] = (0,)
    heads: Sequence[int] | None = None
    combine: Literal["attention", "distances"] = "distances"
    loss: Literal["square", "absolute"] = "square"

    def __post_init__(self) -> None:
        _freeze_indices(self, "layers", "heads")
        self._fused()

    def _fused(self) -> FGW:
        return FGW(1.0, self.layers, self.heads, self.combine, self.loss)

    def _settings(self, model: Model, lang: str) -> Settings:
        return self._fused()._settings(model, lang, "gw")


@dataclass(frozen=True)
class WSMD(Method):
    """Word and sentence Structure Mover's Distance: `FGW` with its two terms on one scale.

    base: the method that gives the masses and word costs.
    mix: the share of the structure term.
    layers: by default, the one two thirds of the way up the model.
    """

    base: Literal["wmd", "wrd"] = "wmd"
    mix: float = 0.5
    layers: Sequence[int] | None = None
    heads: Sequence[int] | None = None

    def __post_init__(self) -> None:
        _check_choice("base", self.base, ("wmd", "wrd"))
        check_range("mix", self.mix)
        _freeze_indices(self, "layers", "heads")

    def _settings(self, model: Model, lang: str) -> Settings:
        layers = self.layers or [2 * attending(model, "wsmd").depth // 3]
        return replace(
            (WMD() if self.base == "wmd" else WRD())._settings(model, lang),
            name="wsmd",
            heads=_heads(model, "wsmd", layers, self.heads),
            fused=Fused(float(self.mix), balanced=True),
        )


def attending(model: Model, name: str) -> Model:
    """The model, if it has attention to compare."""
    if not model.heads:
        raise PhrasemoverError(
            f"{name} compares attention, which needs a transformer, but the model "
            f"{model.name} is a table of static vectors: use meaning, wmd or wrd"
        )
    return model


def check_heads(model: Model, name: str, heads: Iterable[Head]) -> None:
    for layer, head in heads:
        known = attending(model, name)
        if not (0 <= layer < known.depth and 0 <= head < known.heads):
            raise PhrasemoverError(
                f"{model.name} has layers 0 to {known.depth - 1} and heads 0 to "
                f"{known.heads - 1}, not layer {layer}, head {head}"
            )


def _heads(
    model: Model, name: str, layers: Sequence[int], heads: Sequence[int] | None
) -> tuple[Head, ...]:
    each = heads or range(attending(model, name).heads)
    chosen = tuple((layer, head) for layer in layers or (0,) for head in each)
    check_heads(model, name, chosen)
    return chosen


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise PhrasemoverError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")


def _freeze_indices(method: Method, *names: str) -> None:
    for name in names:
        given = getattr(method, name)
        if given is None:
            continue
        listed = list(given) if isinstance(given, Iterable) else []
        if not listed or not all(isinstance(index, Integral) for index in listed):
            raise PhrasemoverError(f"{name} must be a list of whole numbers, not {given!r}")
        object.__setattr__(method, name, tuple(sorted(set(map(int, listed)))))
