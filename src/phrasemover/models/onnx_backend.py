"""A model's own ONNX file on onnxruntime."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.models.backend import Outputs, Request, TokenBatch
from phrasemover.models.folder import ModelFolder
from phrasemover.models.prepared import WEIGHTS_FILE, cache_key, prepared_folder, remembered

_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")
_WHOLE_GRAPH = "whole.onnx"


class UnsuitableExport(PhrasemoverError):
    """The model's ONNX file cannot answer the request, though its other weights might."""


class OnnxBackend:
    def __init__(
        self, folder: ModelFolder, path: Path, int8: bool, request: Request, threads: int
    ) -> None:
        self._path, self._request = path, request
        self._outputs = _output_names(request)
        # Batches side by side use the cores better than one batch that is split among them.
        self.callers = min(threads, max(2, threads // 4))
        graph = _graph(folder, path, int8, self._outputs)
        self._session = open_session(graph, threads - self.callers + 1, path, arena=True)
        self._inputs = [given.name for given in self._session.get_inputs()]
        if others := sorted(set(self._inputs) - set(_INPUTS)):
            raise UnsuitableExport(f"the ONNX model is not a text encoder: it needs {others[0]}")

    def __call__(self, batch: TokenBatch) -> Outputs:
        feed = dict(zip(_INPUTS, (*batch, np.indices(batch.ids.shape)[1]), strict=True))
        try:
            results = self._session.run(self._outputs, {name: feed[name] for name in self._inputs})
        except Exception as error:  # the runtime's errors share no base class
            raise _unusable(self._path, error) from error
        logits = results.pop() if self._request.logits else None
        states = len(self._request.states)
        return Outputs(results[:states], results[states:], logits)


def _graph(folder: ModelFolder, path: Path, int8: bool, outputs: list[str]) -> Path:
    """The part of an export that computes the outputs, up to the last layer that they need."""

    def prepare(target: Path) -> None:
        from phrasemover.models.graphs.export import Export

        with (target / WEIGHTS_FILE).open("wb") as weights:
            model = Export(path, folder.fetch_parts).adapted(weights, folder.depth, int8)
        (target / _WHOLE_GRAPH).write_bytes(model.SerializeToString())

    def cut(target: Path) -> None:
        from phrasemover.models.graphs.export import pruned

        try:
            target.write_bytes(pruned(target.with_name(_WHOLE_GRAPH), outputs))
        except KeyError as error:
            raise UnsuitableExport(
                f"{path} does not show its inner layers or outputs (it has no {error.args[0]}): "
                "use a plain, unfused ONNX export, or the model's safetensors"
            ) from error

    sources, name = [path, *export_parts(folder, path)], f"{cache_key([], *outputs)}.onnx"
    model = folder.files.name
    return prepared_folder(model, sources, folder.depth, int8, prepare, (name, cut)) / name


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
    names = [f"state.{n}" for n in request.states] + [f"attention.{n}" for n in request.layers]
    return [*names, "logits"] if request.logits else names


def open_session(graph: Path, threads: int, source: Path, arena: bool = False) -> Any:
    """`source` is the file to blame. An `arena` keeps a session's memory between its runs."""
    # onnxruntime would send events to Microsoft, and store an id of the device. The variable
    # counts only before the import, and the call covers a program that imported it earlier.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena = threads, arena
    options.enable_mem_pattern = arena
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
