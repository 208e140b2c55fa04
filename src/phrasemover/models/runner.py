"""A model's weights on the runtime that suits them: token ids in, tensors out."""

import os
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.models.architectures import is_buildable
from phrasemover.models.backend import Backend, Outputs, Request, TokenBatch
from phrasemover.models.checkpoint import read_safetensors
from phrasemover.models.folder import Format, ModelFolder, WeightsFile
from phrasemover.models.onnx_backend import OnnxBackend, UnsuitableExport
from phrasemover.models.runtime.forward import KernelBackend
from phrasemover.models.torch_backend import TorchBackend, require_torch

PRECISIONS = ("float32", "int8")
TORCH_FORMATS: list[Format] = ["safetensors", "pickle"]

_BATCH_TOKENS = 512  # small enough for a layer's activations to stay in the processor's cache
_PLAIN_EXPORTS = ("Xenova/all-MiniLM-L6-v2",)

Rows = Sequence[NDArray[np.int64]]


def check_precision(precision: object) -> None:
    if precision not in PRECISIONS:
        raise PhrasemoverError(f"precision must be float32 or int8, not {precision!r}")


class ModelRunner:
    """Chooses a file of weights and a back end for it, and feeds that batches of token ids."""

    def __init__(self, folder: ModelFolder, precision: str, device: str | None) -> None:
        check_precision(precision)
        self.folder, self.precision = folder, precision
        self.device = None if device == "cpu" else device
        self._int8 = precision == "int8"
        if self._int8 and self.device:
            raise PhrasemoverError(f"precision int8 runs only on the cpu, not on {device!r}")
        self.weights = self._choose_weights()
        self._backends: dict[tuple[Request, int, int], Backend] = {}
        self._locks: dict[int, threading.Lock] = {}

    def _choose_weights(self) -> WeightsFile:
        """Weights that are cached come first, and then those that need no PyTorch."""
        folder, name = self.folder, self.folder.files.name
        formats: list[Format] = [] if self.device else ["onnx"]
        if formats and is_buildable(folder.config):
            # A model with code of its own may differ from the architecture that it names.
            formats.insert(1 if "auto_map" in folder.config else 0, "safetensors")
        if not self._int8 and find_spec("torch") and find_spec("transformers"):
            formats += TORCH_FORMATS
        if weights := folder.weights(["safetensors"] if folder.adapter else formats):
            return weights
        if not folder.has_weights(TORCH_FORMATS):
            kinds = "PyTorch" if self.device else "ONNX or PyTorch"
            if folder.files.has("model.safetensors") is None:
                raise PhrasemoverError(
                    f"model {name!r} is not cached and cannot be downloaded: check the network"
                )
            raise PhrasemoverError(f"model folder {folder.files.root} holds no {kinds} weights")
        if not self._int8:
            require_torch(self.device)
        raise PhrasemoverError(
            f"{name} runs only on PyTorch, which has no precision int8 here: use float32, "
            "or an ONNX export of the model"
        )

    def run(
        self, rows: Rows, request: Request, threads: int, types: Rows | None = None
    ) -> Iterator[tuple[list[int], Outputs]]:
        """The outputs for rows of token ids, in batches, each with the places of its rows.

        While the caller works on one batch, the next ones are already running.
        """
        if not rows:
            return
        backend = self._backend(request, threads)
        batches = self._batches([len(row) for row in rows], backend)
        forward = partial(self._forward, backend, rows, types)
        if min(backend.callers, len(batches)) == 1:
            yield from ((places, forward(places)) for places in batches)
            return
        pool = ThreadPoolExecutor(backend.callers, "phrasemover-model")
        running: deque[Future[Outputs]] = deque()
        ahead = 2 * backend.callers
        try:
            running.extend(pool.submit(forward, places) for places in batches[:ahead])
            for number, places in enumerate(batches):
                outputs = running.popleft().result()
                if number + ahead < len(batches):
                    running.append(pool.submit(forward, batches[number + ahead]))
                yield places, outputs
        finally:
            pool.shutdown(cancel_futures=True)

    def _batches(self, lengths: list[int], backend: Backend) -> list[list[int]]:
        """Rows of like length. The sort is stable, so the windows of a text stay together.

        An export in int8 gets no padding. Padding moves the last bits of a sum, and rounding to
        8 bits would magnify that into a result that depends on the other texts.
        """
        most = min(_BATCH_TOKENS, sum(lengths) // backend.callers + 1)  # threads share a small job
        equal = self._int8 and isinstance(backend, OnnxBackend)
        batches: list[list[int]] = []
        for place in sorted(range(len(lengths)), key=lengths.__getitem__):
            if (
                not batches
                or (len(batches[-1]) + 1) * lengths[place] > most
                or (equal and lengths[place] != lengths[batches[-1][0]])
            ):
                batches.append([])
            batches[-1].append(place)
        return batches

    def _forward(
        self, backend: Backend, rows: Rows, types: Rows | None, places: list[int]
    ) -> Outputs:
        shape = len(places), len(rows[places[-1]])
        ids = np.full(shape, self.folder.config.get("pad_token_id") or 0, np.int64)
        batch = TokenBatch(ids, np.zeros_like(ids), np.zeros_like(ids))
        for row, place in enumerate(places):
            cells = row, slice(len(rows[place]))
            batch.ids[cells], batch.mask[cells] = rows[place], 1
            batch.types[cells] = types[place] if types else 0
        outputs, name = backend(batch), self.folder.files.name
        if any(state.shape[:-1] != shape for state in outputs.states):
            raise PhrasemoverError(f"{name} does not return a vector for each token")
        results = outputs.states if outputs.logits is None else [outputs.logits]
        if not all(np.isfinite(result).all() for result in results):
            raise PhrasemoverError(f"{name} returned NaN or infinity: its weights are damaged")
        return outputs

    def _backend(self, request: Request, threads: int) -> Backend:
        process = os.getpid()  # neither a runtime's threads nor a held lock survive a fork
        key = request, threads, process
        with self._locks.setdefault(process, threading.Lock()):
            if key not in self._backends:
                self._backends[key] = self._load_or_fall_back(request, threads)
            return self._backends[key]

    def _load_or_fall_back(self, request: Request, threads: int) -> Backend:
        try:
            return self._load(self.weights, request, threads)
        except UnsuitableExport:
            if weights := self.folder.weights(TORCH_FORMATS):
                return self._load(weights, request, threads)
            raise

    def _load(self, weights: WeightsFile, request: Request, threads: int) -> Backend:
        folder, path = self.folder, weights.path
        # Any other export may hold more than the architecture that its config names.
        is_plain = weights.format == "safetensors" or folder.files.name in _PLAIN_EXPORTS
        if is_plain and is_buildable(folder.config) and not self.device:
            return KernelBackend(folder, weights, self._int8, request, threads)
        if weights.format == "onnx":
            return OnnxBackend(folder, path, self._int8, request, threads)
        if self._int8:
            raise PhrasemoverError(
                f"the inner layers of {folder.files.name} need PyTorch, which has no precision "
                "int8 here: use float32"
            )
        return TorchBackend(folder, path, self.device, request, threads)


class SubwordTable:
    """Stands in for a `ModelRunner`. Every state of a subword is its row of the table."""

    def __init__(self, folder: ModelFolder, precision: str) -> None:
        self._name = name = folder.files.name
        if precision != "float32":
            raise PhrasemoverError(
                f"precision {precision} needs a transformer, but {name} is static"
            )
        weights = folder.weights(["safetensors"])
        tensors = read_safetensors(weights.path) if weights else {}
        table = tensors.get("embedding.weight", tensors.get("embeddings"))
        if table is None or table.ndim != 2:
            raise PhrasemoverError(f"model {name} has no model.safetensors with subword vectors")
        self._table, self.dimensions = table, table.shape[1]
        # Model2Vec may let subwords share a row, and then gives each a weight of its own.
        self._rows = tensors.get("mapping", np.arange(len(table)))
        self._scales = tensors.get("weights", np.ones(len(self._rows)))

    def run(
        self, rows: Rows, request: Request, threads: int
    ) -> Iterator[tuple[list[int], Outputs]]:
        for place, ids in enumerate(rows):
            if ids.max() >= len(self._rows):
                raise PhrasemoverError(f"{self._name} has fewer vectors than its tokenizer has ids")
            vectors = self._table[self._rows[ids]].astype(np.float32)
            vectors *= self._scales[ids, None].astype(np.float32)
            if not np.isfinite(vectors).all():
                raise PhrasemoverError(f"{self._name} holds NaN or infinity: it is damaged")
            yield [place], Outputs([vectors[None]] * len(request.states), [])
