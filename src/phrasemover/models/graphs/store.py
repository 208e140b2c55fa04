"""The cache of prepared graphs.

A model has one folder for each precision. It holds the whole graph, one file of weights, and a
small graph for each set of outputs in use, which stops at the last layer that those need.
"""

import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from phrasemover.cache import cache_dir
from phrasemover.io import atomic_path
from phrasemover.models.derived import cache_key

WEIGHTS_FILE = "weights.bin"
_WHOLE_GRAPH = "whole.onnx"
_VERSION = 2

Prepare = Callable[[IO[bytes]], Any]
"""Writes the weights to the file that it is given, and returns the ONNX model that uses them."""


class HiddenOutput(LookupError):
    """The graph does not compute the tensor that is asked for."""


@dataclass(frozen=True)
class GraphCache:
    """The graphs of one model in one variant, such as a precision."""

    name: str
    sources: Sequence[Path]
    """The files of weights. If they or the `config` change, the graphs are replaced."""
    config: object
    variant: object
    prepare: Prepare

    def graph(self, outputs: Sequence[str], afresh: bool = False) -> Path:
        """The graph that computes `outputs`. One process prepares it while any others wait."""
        place = cache_dir("onnx") / cache_key([], str(self.sources[0]), self.variant)
        folder = place / cache_key(self.sources, self.config, _VERSION)
        path = folder / f"{cache_key([], *outputs)}.onnx"
        if path.exists() and not afresh:
            return path
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(place / "lock"):
            model = (None if afresh else _read(folder / _WHOLE_GRAPH)) or self._prepared(folder)
            _keep_only(model.graph, outputs)
            _write(model, path)
        return path

    def _prepared(self, folder: Path) -> Any:
        logging.getLogger("phrasemover").info("preparing %s (once)", self.name)
        for other in folder.parent.iterdir():
            if other.is_dir() and other != folder:
                shutil.rmtree(other, ignore_errors=True)
        with atomic_path(folder / WEIGHTS_FILE) as temporary, temporary.open("wb") as weights:
            model = self.prepare(weights)
        _write(model, folder / _WHOLE_GRAPH)
        return model


def _read(path: Path) -> Any:
    """The ONNX model, or None if the file is missing or damaged."""
    import onnx

    try:
        model = onnx.load(str(path), load_external_data=False)
    except Exception:  # protobuf's errors share no base class with the system's
        return None
    return model if model.graph.node else None


def _write(model: Any, path: Path) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(model.SerializeToString())


def _keep_only(graph: Any, outputs: Sequence[str]) -> None:
    """Make these the graph's outputs, and drop whatever they do not depend on."""
    needed, nodes = set(outputs), []
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            nodes.append(node)
            needed.update(read_by(node))
    if hidden := set(outputs).difference(*(node.output for node in nodes)):
        raise HiddenOutput(min(hidden))
    kept = {
        "node": nodes[::-1],
        "initializer": [tensor for tensor in graph.initializer if tensor.name in needed],
        "input": [given for given in graph.input if given.name in needed],
        "output": [],
        "value_info": [],
    }
    for field, items in kept.items():
        graph.ClearField(field)
        getattr(graph, field).extend(items)
    for name in dict.fromkeys(outputs):
        graph.output.add().name = name


def read_by(node: Any) -> list[str]:
    """The tensors that a node reads, those in the branches of an If or the body of a Loop too."""
    inner = (inside for attribute in node.attribute for inside in attribute.g.node)
    return [*node.input, *(name for inside in inner for name in read_by(inside))]
