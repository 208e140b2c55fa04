"""The forward pass: embeddings, the layers that a request needs, and a classifier's head."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.models.architectures import DEBERTA, GATES, EncoderWeights
from phrasemover.models.backend import Outputs, Request, TokenBatch
from phrasemover.models.checkpoint import read_safetensors, shards
from phrasemover.models.folder import ModelFolder, WeightsFile
from phrasemover.models.onnx_backend import open_session
from phrasemover.models.prepared import ARRAYS_FILE, checksum, prepared_folder
from phrasemover.models.runtime import avx2
from phrasemover.models.runtime.attention import MARGIN, Integers, attend
from phrasemover.models.runtime.rows import Array, activate, add_and_normalise, quantise
from phrasemover.models.runtime.simd import BLOCK
from phrasemover.ragged import starts_of
from phrasemover.transport.bounds_table import aligned

_PRODUCTS = ("inputs", "attended", "inner", "outer")
_NO_ATTENTION = np.empty((0, 0, 0, 0), np.float32)


class KernelBackend:
    """Runs safetensors, or an ONNX export that is known to hold a plain encoder's weights."""

    def __init__(
        self, folder: ModelFolder, file: WeightsFile, int8: bool, request: Request, threads: int
    ) -> None:
        self.callers, self._int8, self._request = threads, int8, request
        path, config, is_export = file.path, folder.config, file.format == "onnx"
        checkpoint = {} if is_export else read_safetensors(path)
        if folder.adapter:
            checkpoint |= read_safetensors(folder.adapter)
            config = config | {"adapter": checksum(folder.adapter)}

        def prepare(target: Path) -> None:
            from phrasemover.models.graphs.export import Export
            from phrasemover.models.runtime.prepare import write_layers

            tensors = checkpoint or Export(path, folder.fetch_parts).weights()
            try:
                write_layers(EncoderWeights(path, tensors, config), target, int8, is_export)
            except PhrasemoverError:
                raise
            except (KeyError, ValueError, TypeError) as error:
                raise PhrasemoverError(f"{path} does not fit its config.json: {error}") from error

        sources = [path, *shards(path)]
        variant = "layers", int8, int8 and avx2.is_fastest(), bool(folder.adapter)
        place = prepared_folder(folder.files.name, sources, config, variant, prepare)
        self._arrays = read_safetensors(place / ARRAYS_FILE)
        self._weights = EncoderWeights(path, checkpoint or self._arrays, config)
        needed = [*request.states, *(layer + 1 for layer in request.layers)]
        self._depth = folder.depth if request.logits else max(needed)
        names = [f"{layer}.{part}" for layer in range(self._depth) for part in _PRODUCTS]
        self._matrices: dict[str, _PackedMatrix | _OnnxMatrix] = {
            name: _PackedMatrix(place / f"{name}.npy", self._arrays[f"{name}.scales"])
            if f"{name}.scales" in self._arrays
            else _OnnxMatrix(place / f"{name}.onnx", path)
            for name in names
        }
        self._gate = _gate(config.get("hidden_act", "gelu"))

    def __call__(self, batch: TokenBatch) -> Outputs:
        weights, request, real = self._weights, self._request, batch.mask.astype(bool)
        starts, (texts, longest) = starts_of(real.sum(axis=1)), real.shape
        distances = weights.relative_rows(longest + MARGIN)
        state = embedded = weights.embed(batch.ids, batch.types, real)
        states, attention = {0: state}, []
        for layer in range(self._depth):
            kept = _NO_ATTENTION
            if layer in request.layers:
                kept = np.zeros((texts, weights.head_shape[0], longest, longest), np.float32)
                attention.append(kept)
            convolves = layer == 0 and weights.config.get("conv_kernel_size", 0) > 0
            # A classifier reads only each text's first token of the last layer.
            firsts_only = request.logits and layer == self._depth - 1 and not convolves
            mixed = self._attend(
                layer, state, starts, distances, 1 if firsts_only else longest, kept
            )
            if firsts_only:
                state, mixed, starts = state[starts[:-1]], mixed[starts[:-1]], np.arange(texts + 1)
            state = self._feed_forward(layer, state, mixed)
            if convolves:
                state = weights.normalised(
                    state + self._convolved(embedded, starts), "encoder.conv"
                )
            if layer + 1 in request.states:
                states[layer + 1] = state
        logits = self._classify(state[starts[:-1]]) if request.logits else None
        padded = np.zeros((len(request.states), texts, longest, state.shape[1]), np.float32)
        for target, number in zip(padded, request.states, strict=True):
            target[real] = states[number]
        return Outputs(list(padded), attention, logits)

    def _attend(
        self,
        layer: int,
        state: Array,
        starts: Integers,
        distances: Integers,
        most: int,
        kept: Array,
    ) -> Array:
        product, scales = self._product(f"{layer}.inputs", state)
        bias, positions = self._arrays[f"{layer}.inputs"], self._arrays[f"{layer}.positions"]
        mixed = np.empty((len(state), *bias.shape[1:]), np.float32)
        product = product.reshape(-1, *bias.shape)
        attend(product, scales, bias, starts, positions, distances, most, mixed, kept)
        return mixed.reshape(len(state), -1)

    def _feed_forward(self, layer: int, state: Array, mixed: Array) -> Array:
        state = self._added_to(state, f"{layer}.attended", mixed)
        inner, scales = self._product(f"{layer}.inner", state)
        activate(inner, scales, self._arrays[f"{layer}.inner"], self._gate)
        return self._added_to(state, f"{layer}.outer", inner)

    def _added_to(self, state: Array, name: str, rows: Array) -> Array:
        """The normalised sum of the state and the product of the rows with the named matrix."""
        product, scales = self._product(name, rows)
        add_and_normalise(product, scales, state, self._arrays[name], self._weights.epsilon)
        return product

    def _product(self, name: str, rows: Array) -> tuple[Array, Array]:
        """The product with the named matrix, and what each of its rows must be multiplied by."""
        scales = np.ones(len(rows), np.float32)
        given: Any = rows
        if self._int8:
            if rows.shape[1] % BLOCK:
                rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % BLOCK)])
            given = np.empty(rows.shape, np.uint8)
            quantise(rows, given, scales)
        return self._matrices[name].multiply(given), scales

    def _convolved(self, embedded: Array, starts: Integers) -> Array:
        """DeBERTa-v2 adds a convolution of the embeddings to the output of its first layer."""
        taps, parts = self._weights["encoder.conv.conv.weight"].T, []
        for text in np.split(embedded, starts[1:-1]):
            padded = np.pad(text, [[len(taps) // 2] * 2, (0, 0)])
            parts.append(sum(padded[n : n + len(text)] @ tap for n, tap in enumerate(taps)))
        activation = _activation(self._weights.config.get("conv_act", "tanh"))
        return activation(np.vstack(parts) + self._weights["encoder.conv.conv.bias"])

    def _classify(self, firsts: Array) -> Array:
        """Unlike `@`, einsum starts no threads, and gives each row the same sum in any batch."""
        weights = self._weights
        hidden, output = weights.head
        is_deberta = weights.architecture is DEBERTA
        name = weights.config.get("pooler_hidden_act", "gelu") if is_deberta else "tanh"
        pooled = _activation(name)(np.einsum("ti,io->to", firsts, hidden[0]) + hidden[1])
        return np.asarray(np.einsum("ti,io->to", pooled, output[0]) + output[1])


class _PackedMatrix:
    """A matrix of 8-bit weights for the kernel in `avx2`, mapped from its file."""

    def __init__(self, path: Path, scales: Array) -> None:
        self._panels, self._scales = np.asarray(np.load(path, mmap_mode="r")), scales

    def multiply(self, rows: Any) -> Array:
        product = aligned((len(rows), len(self._scales)), np.float32)
        avx2.multiply(rows, self._panels, self._scales, product)
        return product


class _OnnxMatrix:
    """A matrix of weights, which onnxruntime has packed for this processor."""

    def __init__(self, graph: Path, source: Path) -> None:
        self._session = open_session(graph, 1, source)
        self._columns = self._session.get_outputs()[0].shape[1]

    def multiply(self, rows: Any) -> Array:
        """onnxruntime's own aligned results would fragment the heap by hundreds of megabytes."""
        product = aligned((len(rows), self._columns), np.float32)
        binding = self._session.io_binding()
        binding.bind_cpu_input("rows", rows)
        binding.bind_output("product", "cpu", 0, np.float32, product.shape, product.ctypes.data)
        self._session.run_with_iobinding(binding)
        return product


def _gate(activation: str) -> tuple[np.float32, ...]:
    """The coefficients as `activate` takes them, as many for every activation."""
    lowest_first = np.pad(GATES[activation], (0, len(GATES["gelu"]) - len(GATES[activation])))
    return tuple((lowest_first[::-1] / -np.log(2)).astype(np.float32))


def _activation(name: str) -> Callable[[Array], Array]:
    def gated(x: Array) -> Array:
        gate = x * np.polyval(GATES[name][::-1], x * x)
        return np.asarray(x * (1 + np.tanh(gate / 2)) / 2, np.float32)

    return np.tanh if name == "tanh" else gated
