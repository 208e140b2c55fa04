"""Transformers on onnxruntime, with inner tensors of the graph made outputs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.cache import cache_dir
from phrasemover.errors import PhrasemoverError
from phrasemover.files import atomic_path
from phrasemover.models.backend import Outputs


class OnnxBackend:
    def __init__(
        self, path: Path, depth: int, states: Sequence[int], layers: Sequence[int], threads: int
    ) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # Idle workers would otherwise keep spinning on the cores that the solver needs next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(path.parent)
        )
        inner = [state for state in states if state != depth]
        try:
            model: str | bytes = str(path)
            if inner or layers:
                # Protocol buffers merge when joined, so the weights need no second copy on disk.
                model = path.read_bytes() + _more_outputs(path, depth, inner, layers)
            self._session = onnxruntime.InferenceSession(
                model, options, providers=["CPUExecutionProvider"]
            )
        except (PhrasemoverError, OSError):
            raise
        except Exception as error:  # the runtime's and protobuf's errors share no base class
            reason = str(error).splitlines()[0]
            raise PhrasemoverError(f"{path} is not a usable ONNX model: {reason}") from error
        outputs = [output.name for output in self._session.get_outputs()]
        added = iter(outputs[len(outputs) - len(inner) - len(layers) :])
        last = "last_hidden_state" if "last_hidden_state" in outputs else outputs[0]
        self._states = [last if state == depth else next(added) for state in states]
        self._attention = list(added)
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> Outputs:
        known = {
            "input_ids": ids,
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        if others := sorted(set(self._inputs) - set(known)):
            raise PhrasemoverError(f"the ONNX model is not a text encoder: it needs {others[0]}")
        feed = {name: known[name] for name in self._inputs}
        results = self._session.run(self._states + self._attention, feed)
        return Outputs(results[: len(self._states)], results[len(self._states) :])


def _more_outputs(path: Path, depth: int, states: Sequence[int], layers: Sequence[int]) -> bytes:
    """A serialised model that holds only the added outputs. Cached, as parsing is slow."""
    status = path.stat()
    key = f"{path.resolve()} {status.st_size} {status.st_mtime_ns} {[*states]} {[*layers]}"
    cached = cache_dir("onnx") / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.outputs"
    if cached.exists():
        return cached.read_bytes()
    import onnx

    graph = onnx.load(str(path), load_external_data=False).graph
    softmaxes = [node.output[0] for node in graph.node if node.op_type == "Softmax"]
    try:
        if len(softmaxes) != depth:
            raise LookupError(f"{len(softmaxes)} Softmax nodes for {depth} layers")
        names = [_layer_input(graph, softmaxes[state]) for state in states]
    except LookupError as error:
        raise PhrasemoverError(
            f"{path} does not show its inner layers ({error}): use a plain, unfused ONNX export, "
            "or the model's PyTorch weights with the [torch] extra"
        ) from error
    extra = onnx.ModelProto()
    for name in names + [softmaxes[layer] for layer in layers]:
        extra.graph.output.add().name = name
    serialised: bytes = extra.SerializeToString()
    with atomic_path(cached) as temporary:
        temporary.write_bytes(serialised)
    return serialised


def _layer_input(graph: Any, softmax: str) -> str:
    """Follow the attention weights to the values that they mix, and those back to their source."""
    producers: dict[str, Any] = {given.name: None for given in graph.input}
    for node in graph.node:  # of the tensors that depend on the input, so not of weights
        if any(name in producers for name in node.input):
            producers.update(dict.fromkeys(node.output, node))
    weighted = {softmax}
    for node in graph.node:
        if weighted.intersection(node.input):
            if node.op_type == "MatMul":
                break
            weighted.update(node.output)
    source = producers[node.input[1]]
    while source.op_type not in ("MatMul", "Gemm"):
        source = [producers[name] for name in source.input if name in producers][0]  # noqa: RUF015
    return str(source.input[0])
