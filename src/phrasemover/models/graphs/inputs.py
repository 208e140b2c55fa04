"""What a graph is fed for a batch of token ids."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.models.architectures import EncoderWeights
from phrasemover.models.backend import TokenBatch

Feed = dict[str, NDArray[Any]]

EXPORT_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")


def export_inputs(batch: TokenBatch) -> Feed:
    """The inputs of a model's own ONNX export."""
    return dict(zip(EXPORT_INPUTS, (*batch, np.indices(batch.ids.shape)[1]), strict=True))


def encoder_inputs(weights: EncoderWeights, batch: TokenBatch) -> Feed:
    """The inputs of a graph that `graphs.encoder` built."""
    feed = {"embeddings": weights.embed(batch.ids, batch.types), "mask": batch.mask.astype("f4")}
    if weights.config.get("relative_attention"):
        feed |= _relative_inputs(weights, batch.ids.shape[1])
    return feed


def _relative_inputs(weights: EncoderWeights, length: int) -> Feed:
    """DeBERTa multiplies each token with the position embeddings from `first_row` to `stop_row`.

    "c2p" and "p2c" say where, among those products, the score of each (query, key) pair is.
    """
    rows = weights.relative_rows(length)
    queries, keys = np.indices((length, length)).reshape(2, -1)
    columns, count = rows[queries - keys + length - 1] - rows[0], rows[-1] + 1 - rows[0]
    return {
        "first_row": rows[:1],
        "stop_row": rows[-1:] + 1,
        "c2p": queries * count + columns,
        "p2c": keys * count + columns,
    }
