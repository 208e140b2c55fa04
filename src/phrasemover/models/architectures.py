"""The architectures that `runtime` runs: BERT, RoBERTa, XLM-R and DeBERTa-v2/v3."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.models.checkpoint import Tensors, release

Matrix = NDArray[np.float32]


class Architecture(NamedTuple):
    """Where a checkpoint of one family keeps its weights, and the defaults of its config."""

    projections: tuple[str, str, str] = ("query", "key", "value")
    head: tuple[str, str] = ("pooler.dense", "classifier")
    """The hidden and the output layer of the classification head."""
    positions_follow_padding: bool = False
    """Whether positions are counted from after the id of the padding token."""
    epsilon: float = 1e-12
    token_types: int = 2


_ROBERTA = Architecture(
    head=("classifier.dense", "classifier.out_proj"), positions_follow_padding=True
)
DEBERTA = Architecture(("query_proj", "key_proj", "value_proj"), epsilon=1e-7, token_types=0)
ARCHITECTURES = {
    "bert": Architecture(),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "deberta-v2": DEBERTA,
}
_GELU = (
    1.59576843, 7.26685669e-2, -6.62599108e-5, -1.1048034e-4, 7.93822206e-6, -2.66893012e-7,
    3.61123714e-9,
)  # fmt: skip
_TANH_GELU = (math.sqrt(8 / math.pi), 0.044715 * math.sqrt(8 / math.pi))
GATES: dict[str, tuple[float, ...]] = {
    "gelu": _GELU, "gelu_python": _GELU,
    "gelu_new": _TANH_GELU, "gelu_fast": _TANH_GELU, "gelu_pytorch_tanh": _TANH_GELU,
    "relu": (1e20,),
}  # fmt: skip
"""Each activation as x * sigmoid(x * p(x * x)), by the coefficients of p from the constant up.

Those of the exact GELU are a minimax fit, which errs by less than 1e-7.
"""

_LARGE_TABLE = 2**26
_WORDS = "embeddings.word_embeddings.weight"


def is_buildable(config: dict[str, Any]) -> bool:
    """Whether the config describes a plain encoder of one of the `ARCHITECTURES`."""
    others = (config.get(key, "tanh") for key in ("pooler_hidden_act", "conv_act"))
    return (
        config.get("model_type") in ARCHITECTURES
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and config.get("conv_groups", 1) == 1
        and config.get("hidden_act", "gelu") in GATES
        and all(activation in (*GATES, "tanh") for activation in others)
    )


def missing_weights(path: Path, example: str, kind: str) -> PhrasemoverError:
    return PhrasemoverError(
        f"{path} lacks weights that a {kind} model needs, such as {example}: it is damaged, or "
        "needs code of its own; use an ONNX export of it"
    )


@dataclass(frozen=True)
class EncoderWeights:
    """A checkpoint of one of the `ARCHITECTURES`, with its config."""

    path: Path
    tensors: Tensors
    config: dict[str, Any]

    @property
    def architecture(self) -> Architecture:
        return ARCHITECTURES[self.config["model_type"]]

    @cached_property
    def _by_name(self) -> Tensors:
        """The tensors without the prefix that a task head adds, and under their modern names."""
        names = (name for name in self.tensors if name.endswith(_WORDS))
        prefix = min(names, key=len, default="").removesuffix(_WORDS)
        return {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
            for name, tensor in self.tensors.items()
        }

    def stored(self, name: str) -> NDArray[Any]:
        if name not in self._by_name:
            raise missing_weights(self.path, name, self.config["model_type"])
        return self._by_name[name]

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self.stored(name), np.float32)

    def dense(self, name: str) -> tuple[Matrix, Matrix]:
        """The matrix that a layer's rows are multiplied with, after any adapter, and its bias."""
        matrix = self[f"{name}.weight"]
        if f"{name}.up" in self._by_name:
            matrix = matrix + self[f"{name}.up"] @ self[f"{name}.down"]
        return matrix.T, self[f"{name}.bias"]

    def norm(self, name: str) -> tuple[Matrix, Matrix]:
        """The gain and the shift of a module's layer normalisation."""
        return self[f"{name}.LayerNorm.weight"], self[f"{name}.LayerNorm.bias"]

    def normalised(self, rows: Matrix, name: str) -> Matrix:
        gain, shift = self.norm(name)
        rows = rows - rows.mean(axis=1, keepdims=True)
        deviations = np.sqrt(np.mean(rows * rows, axis=1, keepdims=True) + self.epsilon)
        return np.asarray(rows / deviations * gain + shift)

    @cached_property
    def head(self) -> list[tuple[Matrix, Matrix]]:
        """The hidden and the output layer of the classification head."""
        return list(map(self.dense, self.architecture.head))

    @property
    def epsilon(self) -> float:
        return float(self.config.get("layer_norm_eps", self.architecture.epsilon))

    @property
    def head_shape(self) -> tuple[int, int]:
        """The number of attention heads, and the width of each."""
        heads = self.config["num_attention_heads"]
        return heads, self.config.get("attention_head_size", self.config["hidden_size"] // heads)

    def embed(
        self, ids: NDArray[np.int64], types: NDArray[np.int64], real: NDArray[np.bool_]
    ) -> Matrix:
        """The first layer's input, with a row for each `real` token of a padded batch.

        The table of words is often most of a model, and only the rows in use are ever read.
        """
        total = self._rows("word", ids[real])
        if self.config.get("position_biased_input", True):
            positions = np.indices(ids.shape)[1]
            if self.architecture.positions_follow_padding:
                padding = self.config.get("pad_token_id", 1)
                positions = (ids != padding).cumsum(axis=1) * (ids != padding) + padding
            total += self._rows("position", positions[real])
        if kinds := self.config.get("type_vocab_size", self.architecture.token_types):
            total += self._rows("token_type", types[real] * (kinds > 1))
        if total.shape[1] != self.config["hidden_size"]:
            total = total @ self["embeddings.embed_proj.weight"].T
        return self.normalised(total, "embeddings")

    def _rows(self, table: str, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        values = self.stored(f"embeddings.{table}_embeddings.weight")
        if rows.max() >= len(values):
            raise PhrasemoverError(
                f"{self.path} has {len(values):,} {table} embeddings, and its tokenizer or config "
                f"asks for number {rows.max():,}: the files are not of one model"
            )
        chosen = np.asarray(values[rows], np.float32)
        if values.nbytes > _LARGE_TABLE:
            release(values)
        return chosen

    @property
    def relative_terms(self) -> list[str]:
        """DeBERTa's attention terms: "c2p" is content to position, and "p2c" the reverse."""
        terms = self.config.get("pos_att_type") or []
        listed = terms.lower() if isinstance(terms, str) else terms
        return [term for term in ("c2p", "p2c") if term in listed]

    @property
    def _farthest(self) -> int:
        farthest = self.config.get("max_relative_positions", -1)
        return int(farthest if farthest > 0 else self.config.get("max_position_embeddings", 512))

    @property
    def relative_span(self) -> int:
        """Half the number of DeBERTa's relative position embeddings."""
        buckets = self.config.get("position_buckets", -1)
        return int(buckets if buckets > 0 else self._farthest)

    def relative_rows(self, length: int) -> NDArray[np.int64]:
        """DeBERTa's position embedding for each distance from 1 - length to length - 1."""
        distances = np.arange(1 - length, length)
        half = self.config.get("position_buckets", -1) // 2
        if half > 0:  # beyond `half`, the buckets widen logarithmically
            ratios = np.float32(np.maximum(np.abs(distances), half) / half)
            steps = np.log(ratios) / np.float32(math.log((self._farthest - 1) / half)) * (half - 1)
            buckets = (np.ceil(steps).astype(np.int64) + half) * np.sign(distances)
            distances = np.where(np.abs(distances) <= half, distances, buckets)
        return np.asarray((distances + self.relative_span).clip(0, 2 * self.relative_span - 1))
