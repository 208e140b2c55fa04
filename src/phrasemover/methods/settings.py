"""The few parts that every method is made of, settled for one model."""

from dataclasses import dataclass
from typing import Literal

from phrasemover.models.backend import Head


@dataclass(frozen=True)
class Fused:
    """Attention inside the transport problem itself."""

    alpha: float
    absolute: bool = False
    average_attention: bool = False
    """Solve once on the mean of the heads, not once for each."""
    balanced: bool = False
    """Scale the structure term to the mean word cost, for each pair and head."""


@dataclass(frozen=True)
class Settings:
    """distance = words * transport + sentence * (1 - cosine) + numbers * conflict + structure

    Without `fused`, every term is at least 0 and the plan is that of the word costs alone, so a
    lower bound on the transport, times `words`, is a lower bound on the distance.
    """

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
    literal: float = 0.6
    """The most that a literal reading costs, as a share of its distance from a meaning."""

    words: float = 1.0
    sentence: float = 0.0
    numbers: float = 0.0

    heads: tuple[Head, ...] = ()
    fused: Fused | None = None
    head_weights: tuple[float, ...] = ()
    """Without `fused`: the weight of each head's mismatch under the plan."""
    position_weights: tuple[tuple[str, float], ...] = ()
    """Likewise, of the terms in transport.disorder.POSITION_TERMS."""

    @property
    def structured(self) -> bool:
        """Whether the order of the words matters beyond their vectors."""
        return bool(self.heads or self.position_weights)


def transport_share(settings: Settings) -> float:
    """A distance is at least its terms that need no plan, plus this times the word transport."""
    return 1.0 - settings.fused.alpha if settings.fused else settings.words
