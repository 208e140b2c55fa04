"""A transformer model: texts in, a vector and attention for every subword out."""

import hashlib
import json
import math
import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.models.backend import Backend, Head, Outputs
from phrasemover.models.hub import weights_file
from phrasemover.models.subwords import Subwords, SubwordTokenizer, Window

_LONGEST_WINDOW = 512
_BATCH_TOKENS = 768  # small enough for a layer's activations to stay in the processor's cache
_TOKENIZE_AT_ONCE = 4_096


@dataclass(frozen=True)
class Request:
    """What to keep of a forward pass. State 0 is the input embedding, state n follows layer n-1."""

    states: tuple[int, ...]
    heads: tuple[Head, ...] = ()

    @property
    def layers(self) -> list[int]:
        return sorted({layer for layer, _ in self.heads})


@dataclass
class SubwordStates:
    subwords: Subwords
    states: NDArray[np.float32]
    """(states, subwords, dimensions)"""
    attention: NDArray[np.float32]
    """(heads, subwords, subwords). A row comes from one window, and is 0 outside it."""
    windows_left: int


class Transformer:
    contextual = True
    """A word's vector depends on the text around it."""

    def __init__(self, folder: Path, name: str, device: str | None = None) -> None:
        self.name = name
        self._folder = folder
        self.device = None if device == "cpu" else device
        weights = weights_file(folder, torch_only=self.device is not None)
        if weights is None:
            kinds = "PyTorch" if self.device else "ONNX or PyTorch"
            raise PhrasemoverError(f"model folder {folder} holds no {kinds} weights")
        self._weights = weights
        config = self._settings("config.json")
        self.depth = self._size(config, "num_hidden_layers", "n_layers", "n_layer", "num_layers")
        self.heads = self._size(config, "num_attention_heads", "n_heads", "n_head", "num_heads")
        self.dimensions = self._size(config, "hidden_size", "dim", "n_embd", "d_model")
        self.tokenizer = SubwordTokenizer(folder, self._window(config))
        self._padding = config.get("pad_token_id") or 0
        self._pooling = self._settings("1_Pooling/config.json")
        self._backends: dict[tuple[Request, int, int], Backend] = {}
        self._loading = threading.Lock()
        if "Dense" in json.dumps(self._settings("modules.json")):
            warn(f"{name} projects its sentence vector; phrasemover uses it before the projection")

    def __reduce__(self) -> tuple[Any, ...]:
        return Transformer, (self._folder, self.name, self.device)

    def _settings(self, name: str) -> Any:
        path = self._folder / name
        try:
            return json.loads(path.read_bytes()) if path.exists() else {}
        except ValueError as error:
            raise PhrasemoverError(f"{path} is not valid JSON: {error}") from error

    def _size(self, config: dict[str, Any], *names: str) -> int:
        for name in names:
            if name in config:
                return int(config[name])
        raise PhrasemoverError(f"{self._folder / 'config.json'} does not give {names[0]}")

    def _window(self, config: dict[str, Any]) -> int:
        positions = config.get(
            "max_position_embeddings", config.get("n_positions", _LONGEST_WINDOW)
        )
        if config.get("model_type") in ("roberta", "xlm-roberta", "camembert", "mpnet"):
            positions -= 2  # these count positions from after the padding index
        return int(min(positions, _LONGEST_WINDOW))

    @cached_property
    def fingerprint(self) -> str:
        """Tells models apart by content, wherever they are stored: samples of the weights."""
        digest = hashlib.sha256(str(self._pooling).encode())
        size = self._weights.stat().st_size
        with self._weights.open("rb") as weights:
            for offset in range(0, size, max(size // 256, 4_096)):
                weights.seek(offset)
                digest.update(weights.read(4_096))
        return digest.hexdigest()[:12]

    @property
    def knows_japanese(self) -> bool:
        return self.tokenizer.knows("営業利益")

    def sentence_vector(self, state: NDArray[np.float32]) -> NDArray[np.float32]:
        """Pool as sentence-transformers does: the mean, unless the model asks for another way."""
        mode = self._pooling.get("pooling_mode")
        if mode == "cls" or self._pooling.get("pooling_mode_cls_token"):
            return np.asarray(state[0])
        if mode == "lasttoken" or self._pooling.get("pooling_mode_lasttoken"):
            return np.asarray(state[-1])
        if mode == "max" or self._pooling.get("pooling_mode_max_tokens"):
            return np.asarray(state.max(axis=0))
        return np.asarray(state.mean(axis=0))

    def encode(
        self, texts: Sequence[str], request: Request, threads: int, most: float = math.inf
    ) -> Iterator[tuple[int, SubwordStates | int]]:
        """Each text's position with its encoding, in order of completion.

        A text with no subwords, or more than `most`, is not run: it comes with their number.
        """
        by_length = sorted(range(len(texts)), key=lambda position: len(texts[position]))
        for start in range(0, len(texts), _TOKENIZE_AT_ONCE):
            positions = by_length[start : start + _TOKENIZE_AT_ONCE]
            split = self.tokenizer.split([texts[position] for position in positions])
            usable = {}
            for position, subwords in zip(positions, split, strict=True):
                if subwords.is_empty:
                    yield position, 0
                elif len(subwords.ids) > most:
                    yield position, len(subwords.ids)
                else:
                    usable[position] = subwords
            yield from self._run(usable, request, threads)

    def _run(
        self, texts: dict[int, Subwords], request: Request, threads: int
    ) -> Iterator[tuple[int, SubwordStates]]:
        windows = {position: self.tokenizer.windows(text) for position, text in texts.items()}
        # The sort is stable, so the windows of a long text stay together and it is done soon.
        queue = sorted(
            ((position, window) for position, own in windows.items() for window in own),
            key=lambda item: len(item[1].tokens),
        )
        unfinished: dict[int, SubwordStates] = {}
        for batch in _batches(queue):
            outputs = self._forward([texts[p].ids[w.tokens] for p, w in batch], request, threads)
            for row, (position, window) in enumerate(batch):
                if position not in unfinished:
                    size = len(texts[position].ids)
                    unfinished[position] = SubwordStates(
                        texts[position],
                        np.empty((len(request.states), size, self.dimensions), np.float32),
                        np.zeros((len(request.heads), size, size), np.float32),
                        len(windows[position]),
                    )
                _copy_window(outputs, row, window, request, unfinished[position])
                if not unfinished[position].windows_left:
                    yield position, unfinished.pop(position)

    def _forward(self, rows: list[NDArray[np.int64]], request: Request, threads: int) -> Outputs:
        ids = np.full((len(rows), len(rows[-1])), self._padding, np.int64)
        mask = np.zeros_like(ids)
        for place, row in enumerate(rows):
            ids[place, : len(row)] = row
            mask[place, : len(row)] = 1
        outputs = self._backend(request, threads)(ids, mask)
        if any(state.shape != (*ids.shape, self.dimensions) for state in outputs.states):
            raise PhrasemoverError(f"{self.name} does not return a vector for each token")
        if not all(np.isfinite(state).all() for state in outputs.states):
            raise PhrasemoverError(f"{self.name} returned NaN or infinity: its weights are damaged")
        return outputs

    def _backend(self, request: Request, threads: int) -> Backend:
        key = request, threads, os.getpid()  # a runtime's threads do not survive a fork
        with self._loading:
            if key not in self._backends:
                self._backends[key] = self._load(request, threads)
            return self._backends[key]

    def _load(self, request: Request, threads: int) -> Backend:
        if self._weights.suffix == ".onnx":
            from phrasemover.models.onnx_backend import OnnxBackend

            return OnnxBackend(self._weights, self.depth, request.states, request.layers, threads)
        from phrasemover.models.torch_backend import TorchBackend

        return TorchBackend(self._folder, request.states, request.layers, threads, self.device)


def _batches(queue: list[tuple[int, Window]]) -> Iterator[list[tuple[int, Window]]]:
    batch: list[tuple[int, Window]] = []
    for item in queue:
        if batch and (len(batch) + 1) * len(item[1].tokens) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def _copy_window(
    outputs: Outputs, row: int, window: Window, request: Request, text: SubwordStates
) -> None:
    own, size = window.owned, len(window.tokens)
    first = window.tokens[own.start]
    target = slice(first, first + own.stop - own.start)
    for place, state in enumerate(outputs.states):
        text.states[place, target] = state[row, own]
    if request.heads:
        layers = dict(zip(request.layers, outputs.attention, strict=True))
        kept = np.array([layers[layer][row, head, own, :size] for layer, head in request.heads])
        text.attention[:, target, window.tokens] = kept
    text.windows_left -= 1
