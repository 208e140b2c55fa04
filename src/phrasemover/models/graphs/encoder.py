"""The graph of a BERT, RoBERTa, XLM-R or DeBERTa-v2/v3 encoder, from its config and weights.

Its inputs are those of `graphs.inputs`. Its outputs are "state.N" for the embeddings and after each
layer, "attention.N" for each layer, or "logits" alone for a classifier. Between the layers the
tokens of all texts are the rows of one matrix.
"""

from functools import cached_property
from typing import IO, Any

import numpy as np
import onnx
from numpy.typing import NDArray

from phrasemover.models.architectures import ACTIVATIONS, DEBERTA, EncoderWeights
from phrasemover.models.graphs.builder import FUSED, Builder

Matrix = NDArray[np.float32]

_FLOAT, _INTEGER = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64
_INPUTS = {
    "embeddings": (_FLOAT, ["texts", "tokens", "width"]),
    "mask": (_FLOAT, ["texts", "tokens"]),
    "first_row": (_INTEGER, [1]),
    "stop_row": (_INTEGER, [1]),
    "c2p": (_INTEGER, ["pairs"]),
    "p2c": (_INTEGER, ["pairs"]),
}


def build_encoder(weights: EncoderWeights, file: IO[bytes], int8: bool, classifier: bool) -> Any:
    """The model, whose large constants are written to `file`. An int8 graph takes no padding."""
    builder = Builder(file)
    _Encoder(builder, weights, int8, classifier).build()
    inputs = [onnx.helper.make_tensor_value_info(name, *kind) for name, kind in _INPUTS.items()]
    graph = onnx.helper.make_graph(builder.nodes, "encoder", inputs, [], builder.constants)
    opsets = [onnx.helper.make_opsetid("", builder.opset), onnx.helper.make_opsetid(FUSED, 1)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)


class _Encoder:
    def __init__(
        self, builder: Builder, weights: EncoderWeights, int8: bool, classifier: bool
    ) -> None:
        self.classifier = classifier
        self.builder, self.add, self.weights, self.int8 = builder, builder.add, weights, int8
        self.config = config = weights.config
        self.width, self.heads = config["hidden_size"], config["num_attention_heads"]
        self.head_width = config.get("attention_head_size", self.width // self.heads)
        self.epsilon = float(config.get("layer_norm_eps", weights.architecture.epsilon))
        self.batch_shape = self.add("Shape", "embeddings", end=2)

    def build(self) -> None:
        state = embedded = self._embeddings()
        depth, classifier = self.config["num_hidden_layers"], self.classifier
        for layer in range(depth):
            self._by_text(state, self.width, name=f"state.{layer}")
            convolves = layer == 0 and self.config.get("conv_kernel_size", 0) > 0
            state = self._layer(state, layer, classifier and layer == depth - 1 and not convolves)
            if convolves:
                state = self._convolution(embedded, state)
                state = self._first_tokens(state) if classifier and depth == 1 else state
        if classifier:
            self._classify(state)
        else:
            self._by_text(state, self.width, name=f"state.{depth}")

    def _embeddings(self) -> str:
        state = "embeddings"
        if self.config.get("embedding_size", self.width) != self.width:
            state = self.add("MatMul", state, self.weights["embeddings.embed_proj.weight"].T)
        norm = self._norm_weights("embeddings")
        state = self.add("LayerNormalization", state, *norm, epsilon=self.epsilon)
        return self.add("Reshape", state, [-1, self.width])

    def _layer(self, state: str, layer: int, first_tokens_only: bool) -> str:
        name = f"encoder.layer.{layer}"
        mixed = self._attention(state, layer)
        if first_tokens_only:  # a classifier reads nothing else of the last layer
            mixed = self._first_tokens(mixed, self.heads * self.head_width)
            state = self._first_tokens(state)
        matrix, bias = self._dense(f"{name}.attention.output.dense")
        return self._feed_forward(self._product(mixed, matrix), bias, state, name)

    def _feed_forward(self, attended: str, attended_bias: Matrix, state: str, name: str) -> str:
        """The rest of a layer, from the normalisation that follows its attention."""
        gain, shift = self._norm_weights(f"{name}.attention.output")
        expansion, inner_bias = self._dense(f"{name}.intermediate.dense")
        contraction, outer_bias = self._dense(f"{name}.output.dense")
        if self.int8:
            # This normalisation makes a few channels huge, which would leave the others no
            # precision in 8 bits. So its gain and shift move into the weights that follow.
            balance = np.maximum(np.mean(expansion**2, axis=1), 1e-12) ** 0.25
            rows = self._normalised(attended, attended_bias, state, balance, np.zeros_like(shift))
            state = self.add("Mul", rows, gain / balance)
            inner_bias, outer_bias = inner_bias + shift @ expansion, outer_bias + shift
            expansion = expansion * (gain / balance)[:, None]
        else:
            rows = state = self._normalised(attended, attended_bias, state, gain, shift)
        activation = self.config.get("hidden_act", "gelu")
        inner = self._activate(self._product(rows, expansion), inner_bias, activation)
        outer = self._product(inner, contraction, activation.startswith("gelu"), block=32)
        return self._normalised(outer, outer_bias, state, *self._norm_weights(f"{name}.output"))

    def _attention(self, state: str, layer: int) -> str:
        name = f"encoder.layer.{layer}.attention.self"
        query, key, value = (
            self._dense(f"{name}.{part}") for part in self.weights.architecture.projections
        )
        query = self._scaled(query)
        matrix, bias = (
            np.concatenate(parts, axis=-1) for parts in zip(query, key, value, strict=True)
        )
        joined = self.add("Add", self._product(state, matrix, block=64), bias)
        joined = self._by_text(joined, 3, self.heads, self.head_width)
        queries, keys, values = self.builder.split(
            self.add("Transpose", joined, perm=[2, 0, 3, 1, 4]), 3
        )
        scores = self.add("FusedMatMul", queries, keys, transB=1, domain=FUSED)
        for term in self.weights.relative_terms if self.config.get("relative_attention") else ():
            content, shared, own = (
                (queries, key, "pos_key_proj") if term == "c2p" else (keys, query, "pos_query_proj")
            )
            if not self.config.get("share_att_key"):
                shared = self._dense(f"{name}.{own}")
                shared = self._scaled(shared) if term == "p2c" else shared
            scores = self.add("Add", scores, self._relative_scores(term, content, shared, scores))
        if not self.int8:
            scores = self.add("Add", scores, self._padding_penalty)
        attention = self.add("Softmax", scores, axis=-1)
        self.add("Squeeze", attention, [0], name=f"attention.{layer}")
        mixed = self.add("Transpose", self.add("MatMul", attention, values), perm=[0, 1, 3, 2, 4])
        return self.add("Reshape", mixed, [-1, self.heads * self.head_width])

    def _scaled(self, query: tuple[Matrix, Matrix]) -> tuple[Matrix, Matrix]:
        """Fold the scale of the attention scores into the projection of the queries."""
        scale = np.float32((self.head_width * (1 + len(self.weights.relative_terms))) ** -0.5)
        return query[0] * scale, query[1] * scale

    def _relative_scores(
        self, term: str, content: str, projection: tuple[Matrix, Matrix], scores: str
    ) -> str:
        """One of DeBERTa's two position terms. The positions' projection is a constant."""
        table = self._relative_embeddings @ projection[0] + projection[1]
        table = table.reshape(-1, self.heads, self.head_width).transpose(1, 2, 0)
        in_use = self.add("Slice", table, "first_row", "stop_row", [2])
        products = self.add("MatMul", content, in_use)
        products = self.add("Reshape", products, [0, 0, 0, -1])
        picked = self.add("GatherElements", products, self._relative_places[term], axis=3)
        return self.add("Reshape", picked, self.add("Shape", scores))

    @cached_property
    def _relative_embeddings(self) -> Matrix:
        table = self.weights["encoder.rel_embeddings.weight"][: 2 * self.weights.relative_span]
        if "layer_norm" not in self.config.get("norm_rel_ebd", "none").lower():
            return table
        gain, bias = self._norm_weights("encoder")
        table = table - table.mean(axis=1, keepdims=True)
        return np.asarray(
            table / np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon) * gain + bias
        )

    @cached_property
    def _relative_places(self) -> dict[str, str]:
        texts = self.add("Shape", "embeddings", end=1)
        shape = self.add("Concat", [1], texts, [self.heads, 1], axis=0)
        return {term: self.add("Expand", term, shape) for term in ("c2p", "p2c")}

    @cached_property
    def _padding_penalty(self) -> str:
        penalty = self.add("Mul", self.add("Sub", "mask", np.float32(1)), np.float32(1e30))
        return self.add("Unsqueeze", penalty, [1, 2])

    def _convolution(self, embedded: str, state: str) -> str:
        """DeBERTa-v2 adds a convolution of the embeddings to the output of its first layer."""
        mask = self.add("Unsqueeze", "mask", [2])
        inputs = self.add("Mul", self._by_text(embedded, self.width), mask)
        mixed = self.add(
            "Conv",
            self.add("Transpose", inputs, perm=[0, 2, 1]),
            self.weights["encoder.conv.conv.weight"],
            pads=[(self.config["conv_kernel_size"] - 1) // 2] * 2,
            group=self.config.get("conv_groups", 1),
        )
        mixed = self.add("Transpose", mixed, perm=[0, 2, 1])
        mixed = self.add("Reshape", mixed, [-1, self.width])
        bias, activation = (
            self.weights["encoder.conv.conv.bias"],
            self.config.get("conv_act", "tanh"),
        )
        total = self.add("Add", state, self._activate(mixed, bias, activation))
        norm = self._norm_weights("encoder.conv")
        return self.add("LayerNormalization", total, *norm, epsilon=self.epsilon)

    def _classify(self, state: str) -> None:
        hidden, output = map(self._dense, self.weights.architecture.head)
        is_deberta = self.weights.architecture is DEBERTA
        activation = self.config.get("pooler_hidden_act", "gelu") if is_deberta else "tanh"
        pooled = self._activate(self.add("MatMul", state, hidden[0]), hidden[1], activation)
        self.add("Gemm", pooled, *output, name="logits")

    def _normalised(self, rows: str, bias: Matrix, state: str, gain: Matrix, shift: Matrix) -> str:
        """The layer normalisation of `rows + bias + state`."""
        total = self.add("Add", self.add("Add", rows, bias), state)
        return self.add("LayerNormalization", total, gain, shift, epsilon=self.epsilon)

    def _product(self, rows: str, matrix: Matrix, after_gelu: bool = False, block: int = 0) -> str:
        """A classifier's int8 products are rotated in blocks, where the caller gives a size.

        Its label rests on one token, whereas an embedding's errors average out over the text.
        """
        if not self.int8:
            return self.add("MatMul", rows, matrix)
        if self.classifier and block:
            return self.builder.rotated_int8_product(rows, matrix, block)
        return self.builder.int8_product(rows, matrix, after_gelu)

    def _activate(self, rows: str, bias: Matrix, activation: str) -> str:
        operator = ACTIVATIONS[activation]
        if operator.endswith("Gelu"):
            return self.add(operator, rows, bias, domain=FUSED)
        return self.add(operator, self.add("Add", rows, bias))

    def _first_tokens(self, rows: str, width: int | None = None) -> str:
        return self.add("Gather", self._by_text(rows, width or self.width), 0, axis=1)

    def _by_text(self, rows: str, *token_shape: int, name: str | None = None) -> str:
        """Reshape rows to (texts, tokens, *token_shape)."""
        shape = self.add("Concat", self.batch_shape, token_shape, axis=0)
        return self.add("Reshape", rows, shape, name=name)

    def _dense(self, name: str) -> tuple[Matrix, Matrix]:
        return self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"]

    def _norm_weights(self, name: str) -> tuple[Matrix, Matrix]:
        return self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
