"""The `claim` method: learned transport, and then a judge."""

from dataclasses import dataclass, replace

from phrasemover.methods.builtin import Meaning, Method
from phrasemover.methods.grading import Grading
from phrasemover.methods.learned import LearnedTransport
from phrasemover.methods.settings import Settings, weighted_terms
from phrasemover.models.load import Model


@dataclass(frozen=True)
class Claim(Method):
    """Whether two texts make the same claim. `Mover(judge=False)` gives its first stage alone.

    Its transport is learned for the default models. Any other model has the transport of
    `meaning` until `tune` learns one for it.
    """


@dataclass(frozen=True)
class WeightedClaim(Method):
    """The weights of `Claim` for one model."""

    transport: LearnedTransport | None
    words: float
    quantities: float
    grading: Grading

    def _settings(self, model: Model, lang: str) -> Settings:
        plain = Meaning()._settings(model, lang)
        sentence = 0.0 if self.transport else plain.sentence
        return replace(
            plain,
            name="claim",
            respell=True,
            words=self.words if self.transport else plain.words,
            terms=weighted_terms({"sentence": sentence, "values": self.quantities}),
            learned=self.transport,
            grading=self.grading,
        )
