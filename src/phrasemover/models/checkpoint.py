"""The tensors of a safetensors checkpoint, memory-mapped so that only what is used is read."""

import json
import mmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError

Tensors = dict[str, NDArray[Any]]

_DTYPES = {
    "F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "bfloat16",
    "I64": "<i8", "I32": "<i4", "I16": "<i2", "I8": "i1", "U8": "u1", "BOOL": "?",
}  # fmt: skip


def read_json(path: Path, kind: type = dict) -> Any:
    """The content of a model's settings file, which is empty if there is no such file."""
    try:
        content = json.loads(path.read_bytes()) if path.exists() else kind()
    except ValueError as error:
        raise PhrasemoverError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(content, kind):
        raise PhrasemoverError(f"{path} should hold a JSON {'list' if kind is list else 'object'}")
    return content


def shards(path: Path) -> list[Path]:
    """The files that hold a checkpoint: those that an index file lists, or else the one given."""
    if path.suffix != ".json":
        return [path]
    names = set(read_json(path).get("weight_map", {}).values())
    return [path.parent / name for name in sorted(names)]


def read_safetensors(path: Path) -> Tensors:
    """Every tensor by name, in the type that it is stored in. `path` may be an index of shards."""
    return {name: tensor for shard in shards(path) for name, tensor in _mapped(shard).items()}


def release(tensor: NDArray[Any]) -> None:
    """Give back the pages that have been read of a tensor's file. They are read again if needed.

    The system maps far more than the rows that are asked for, and counts it as memory in use.
    """
    owner: Any = tensor
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def _mapped(path: Path) -> Tensors:
    """The safetensors library checks the file, but it would copy each tensor that it returns."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, "numpy") as checked:
            names = checked.keys()
    except (SafetensorError, OSError) as error:
        raise PhrasemoverError(f"{path} is not a usable safetensors file: {error}") from error
    content = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int(content[:8].view("<u8")[0])
    header = json.loads(content[8:start].tobytes())
    tensors = {}
    for name in names:
        entry = header[name]
        if entry["dtype"] not in _DTYPES:
            raise PhrasemoverError(f"{path} holds {name} as {entry['dtype']}, an unsupported type")
        if entry["dtype"] == "BF16":
            import ml_dtypes  # noqa: F401 - teaches NumPy the type, but is slow to import
        first, stop = entry["data_offsets"]
        values = content[start + first : start + stop].view(_DTYPES[entry["dtype"]])
        tensors[name] = values.reshape(entry["shape"])
    return tensors
