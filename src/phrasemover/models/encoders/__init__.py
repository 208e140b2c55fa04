"""From texts to points: there is an encoder for each kind of model."""

from phrasemover.lexicon.reading import Reader
from phrasemover.models.encoders.contextual import ContextualEncoder
from phrasemover.models.encoders.points import EncoderOptions
from phrasemover.models.encoders.static import StaticEncoder
from phrasemover.models.load import Model
from phrasemover.models.static import StaticVectors

Encoder = StaticEncoder | ContextualEncoder


def encoder_for(model: Model, reader: Reader, options: EncoderOptions) -> Encoder:
    if isinstance(model, StaticVectors):
        return StaticEncoder(model, reader, options)
    return ContextualEncoder(model, reader, options)
