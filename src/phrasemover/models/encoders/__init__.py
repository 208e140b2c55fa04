"""From texts to points: one protocol, with an encoder for each kind of model."""

from collections.abc import Sequence
from typing import Protocol

from phrasemover.lexicon.reading import Reader, TextOrTokens
from phrasemover.models.encoders.contextual import ContextualEncoder
from phrasemover.models.encoders.points import EncoderOptions, Points
from phrasemover.models.encoders.space import Space
from phrasemover.models.encoders.static import StaticEncoder
from phrasemover.models.load import Model
from phrasemover.models.static import StaticVectors


class Encoder(Protocol):
    @property
    def reader(self) -> Reader: ...

    def points(self, sources: Sequence[TextOrTokens], tagged: bool, threads: int) -> Points:
        """Encode every reading of each text. Unless `tagged`, the points' tags may all be 0."""

    def default_space(self, threads: int) -> Space | None:
        """The map that removes what all of the model's vectors have in common."""


def encoder_for(model: Model, reader: Reader, options: EncoderOptions) -> Encoder:
    if isinstance(model, StaticVectors):
        return StaticEncoder(model, reader, options)
    return ContextualEncoder(model, reader, options)
