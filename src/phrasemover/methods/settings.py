"""`Settings`: a method as plain data, with every choice made for one model and language."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, fields
from functools import cached_property
from numbers import Real
from typing import Any, Literal

from phrasemover.errors import PhrasemoverError
from phrasemover.methods.grading import Grading
from phrasemover.methods.learned import LearnedTransport
from phrasemover.methods.terms import TERMS, Term
from phrasemover.models.backend import Head
from phrasemover.transport.learned import FLOOR


@dataclass(frozen=True)
class Fused:
    """How attention enters the transport problem itself."""

    alpha: float
    absolute: bool = False
    average_attention: bool = False
    """Solve once on the mean of the heads, not once for each."""
    balanced: bool = False
    """Scale the structure term to the mean word cost, for each pair and head."""


_PARTS = {"fused": Fused, "learned": LearnedTransport, "grading": Grading}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """distance = words * the cost of transport + the terms + structure"""

    name: str
    mass: Literal["uniform", "norm", "information"] = "uniform"
    cosine: bool = False
    """The word cost is 1 - cosine, not the Euclidean distance."""
    same_word: float = 1.0
    """A factor on the cost between two forms of one word."""
    centre: bool = False
    """Remove what all the model's vectors have in common, unless a fit does."""

    phrases: Literal["ignored", "shown", "summed", "merged"] = "merged"
    """shown: words travel apart. merged: a phrase's own vector if it has one, else summed."""
    meanings: bool = True
    compounds: bool = False
    respell: bool = False
    """Read quantities in their standard spelling: $1,200 million as $1.2 billion."""
    literal: float = 0.6
    """The most that a literal reading costs, as a share of its distance from a meaning."""

    words: float = 1.0
    terms: tuple[Term, ...] = ()

    heads: tuple[Head, ...] = ()
    fused: Fused | None = None
    head_weights: tuple[float, ...] = ()
    """Without `fused`: the weight of each head's mismatch under the plan."""
    position_weights: tuple[tuple[str, float], ...] = ()
    """Likewise, of the terms in transport.disorder.POSITION_TERMS."""

    own_sentence_vector: bool = False
    """Unknown subwords enter the sentence vector as the model has them, not by their spelling."""
    learned: LearnedTransport | None = None
    """Scales the masses and the word costs."""
    grading: Grading | None = None
    """Present if a judge may add to the distance."""

    @property
    def structured(self) -> bool:
        """Whether the order of the words matters beyond their vectors."""
        return bool(self.heads or self.position_weights)

    @cached_property
    def sentence(self) -> float:
        return self.weight_of("sentence")

    def weight_of(self, name: str) -> float:
        return sum((term.weight for term in self.terms if term.name == name), 0.0)

    @cached_property
    def digest(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self._in_use().items())
        return hashlib.sha256(f"Settings({listed})".encode()).hexdigest()[:8]

    def _in_use(self) -> dict[str, Any]:
        """The settings that differ from their defaults, and the weight of each term by its key."""
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "terms"}
        changed = {k: value for k, value in values.items() if value != getattr(Settings, k, None)}
        return changed | {term.key: term.weight for term in self.terms}

    def to_dict(self) -> dict[str, Any]:
        return {k: asdict(v) if k in _PARTS and v else v for k, v in self._in_use().items()}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Settings":
        """Data that `to_dict` did not make raises KeyError, TypeError or ValueError."""
        values = {name: _as_tuples(value) for name, value in stored.items()}
        terms = weighted_terms({key: values.pop(key) for key in TERMS if key in values})
        if unknown := values.keys() - {field.name for field in fields(cls)}:
            raise PhrasemoverError(f"the setting {min(unknown)!r:.40} needs a newer phrasemover")
        for name, kind in _PARTS.items():
            values[name] = part_from_dict(kind, values.get(name))
        settings = cls(**values, terms=terms)
        settings._check()
        return settings

    def _check(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if kind is float:
                check_range(field.name, value, math.inf)
            elif kind in (bool, int, str, tuple) and type(value) is not kind:
                raise TypeError(f"the setting {field.name} is {value!r:.40}")
        for weight in (*self.head_weights, *dict(self.position_weights).values()):
            check_range("a weight", weight, math.inf)
        if not all(type(number) is int for head in self.heads for number in head):
            raise TypeError("layers and heads are whole numbers")
        if self.fused:
            check_range("alpha", self.fused.alpha)
            if not all(type(flag) is bool for flag in astuple(self.fused)[1:]):
                raise TypeError(f"the method is {self.fused!r:.80}")
        if not self.heads if self.fused else len(self.heads) != len(self.head_weights):
            raise ValueError("the method's heads do not match its weights")


def part_from_dict(kind: type, stored: Mapping[str, Any] | None) -> Any:
    return kind(**{name: _as_tuples(value) for name, value in stored.items()}) if stored else None


def weighted_terms(weights: Mapping[str, object]) -> tuple[Term, ...]:
    """The terms with these keys, without those whose weight is 0."""
    checked = {key: check_range(key, weight, math.inf) for key, weight in weights.items()}
    return tuple(TERMS[key](weight) for key, weight in checked.items() if weight)


def transport_share(settings: Settings) -> float:
    """A distance is at least its terms, plus this factor times the plain word transport."""
    if settings.fused:
        return 1.0 - settings.fused.alpha
    return settings.words * (FLOOR if settings.learned else 1.0)


def check_range(name: str, value: object, most: float = 1.0) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= most or math.isinf(value):
        bounds = "0 or more" if most == math.inf else f"from 0 to {most:g}"
        raise PhrasemoverError(f"{name} must be a number, {bounds}, not {value!r}")
    return float(value)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
