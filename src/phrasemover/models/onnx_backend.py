"""Transformers on onnxruntime."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

from phrasemover.errors import PhrasemoverError
from phrasemover.models.architectures import EncoderWeights
from phrasemover.models.backend import Outputs, Request, TokenBatch
from phrasemover.models.checkpoint import read_safetensors, shards
from phrasemover.models.derived import remembered
from phrasemover.models.folder import ModelFolder
from phrasemover.models.graphs import inputs, store


class UnsuitableExport(PhrasemoverError):
    """The model's ONNX file cannot answer the request, though its other weights might."""


class OnnxBackend:
    def __init__(
        self,
        cache: store.GraphCache,
        feed: Callable[[TokenBatch], inputs.Feed],
        request: Request,
        threads: int,
    ) -> None:
        path = cache.sources[0]
        self._path, self._feed, self._request = path, feed, request
        self._outputs = _output_names(request)
        # Batches side by side use the cores better than one batch that is split among them.
        self.callers = min(threads, max(2, threads // 4))
        shared = threads - self.callers + 1
        file = cache.graph(self._outputs)
        try:
            self._session = _session(file, shared, path)
        except PhrasemoverError:  # the cache may be damaged, and can always be made again
            self._session = _session(cache.graph(self._outputs, afresh=True), shared, path)
        self.inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, batch: TokenBatch) -> Outputs:
        feed = self._feed(batch)
        try:
            results = self._session.run(self._outputs, {name: feed[name] for name in self.inputs})
        except Exception as error:  # the runtime's errors share no base class
            raise _unusable(self._path, error) from error
        if self._request.logits:
            return Outputs([], [], results[0])
        return Outputs(results[: len(self._request.states)], results[len(self._request.states) :])


def from_checkpoint(
    folder: ModelFolder, path: Path, int8: bool, request: Request, threads: int
) -> OnnxBackend:
    """Run safetensors through a graph that is built from the model's config."""
    weights = EncoderWeights(path, read_safetensors(path), folder.config)

    def prepare(file: IO[bytes]) -> Any:
        from phrasemover.models.graphs.encoder import build_encoder

        try:
            return build_encoder(weights, file, int8, request.logits)
        except PhrasemoverError:
            raise
        except (KeyError, ValueError, TypeError) as error:
            raise PhrasemoverError(f"{path} does not fit its config.json: {error}") from error

    sources, variant = [path, *shards(path)], (int8, request.logits)
    cache = store.GraphCache(folder.files.name, sources, folder.config, variant, prepare)
    return OnnxBackend(cache, partial(inputs.encoder_inputs, weights), request, threads)


def from_export(
    folder: ModelFolder, path: Path, int8: bool, request: Request, threads: int
) -> OnnxBackend:
    """Run a model's own ONNX file."""

    def prepare(file: IO[bytes]) -> Any:
        from phrasemover.models.graphs.export import Export

        return Export(path, folder.fetch_parts).adapted(file, folder.depth, int8)

    sources = [path, *export_parts(folder, path)]
    cache = store.GraphCache(folder.files.name, sources, folder.depth, int8, prepare)
    try:
        backend = OnnxBackend(cache, inputs.export_inputs, request, threads)
    except store.HiddenOutput as error:
        raise UnsuitableExport(
            f"{path} does not show its inner layers or outputs (it has no {error}): use a plain, "
            "unfused ONNX export, or the model's safetensors"
        ) from error
    if others := sorted(set(backend.inputs) - set(inputs.EXPORT_INPUTS)):
        raise UnsuitableExport(f"the ONNX model is not a text encoder: it needs {others[0]}")
    return backend


def export_parts(folder: ModelFolder, path: Path) -> list[Path]:
    """The files of external data that an ONNX file refers to. They are downloaded if need be."""

    def names() -> list[str]:
        from phrasemover.models.graphs.export import Export

        parts = Export(path, folder.fetch_parts).parts
        return [str(part.relative_to(path.parent)) for part in parts]

    parts = [path.parent / name for name in remembered([path], "parts", names)]
    folder.fetch_parts(parts)
    return parts


def _output_names(request: Request) -> list[str]:
    if request.logits:
        return ["logits"]
    return [f"state.{n}" for n in request.states] + [f"attention.{n}" for n in request.layers]


def _session(graph: Path, threads: int, source: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Idle workers would otherwise keep spinning on the cores that the solver needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(
            str(graph),
            options,
            providers=["CPUExecutionProvider"],
            # On processors, that fused operator is several times slower than its parts.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
    except Exception as error:  # the runtime's errors share no base class
        raise _unusable(source, error) from error


def _unusable(path: Path, error: Exception) -> PhrasemoverError:
    problem = "is not a usable ONNX model" if path.suffix == ".onnx" else "cannot be run"
    return PhrasemoverError(f"{path} {problem}: {str(error).strip().splitlines()[0]}")
