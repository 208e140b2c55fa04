"""A model's fingerprint: a hash of its weights, tokenizer and config, in whatever files."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.models.checkpoint import read_safetensors, shards
from phrasemover.models.folder import ModelFolder, WeightsFile
from phrasemover.models.onnx_backend import export_parts
from phrasemover.models.prepared import remembered
from phrasemover.models.tokenizer_files import tokenizer_files
from phrasemover.models.torch_backend import require_torch, torch_threads

_HEADS = re.compile(r"(^|\.)(pooler|classifier|pre_classifier|cls|lm_head|lm_predictions)\.")
"""The weights that an encoder does not use, and an export may leave out."""
_BOOKKEEPING = re.compile(
    r"^_|^output_|^use_cache|^return_dict|^tie_|^architectures|^tokenizer_class|^torchscript"
    r"|^auto_map|^transformers|^problem_type|^task_specific|^finetuning|^chunk_size|^is_encoder_d"
    r"|^gradient_checkp|^attn_impl|^initializer|^vocab_size|dropout|pdrop|dtype|label|_token_id$"
)
"""The keys of a config that change no vector, and differ with the program that saved it."""
_DEFAULTS = {"position_embedding_type": "absolute"}
_PROBE = "The U.S. CAFÉ's naïve 3.5% — ＡＢ１２ ｶﾞｷﾞ,\t①½ 営業利益は増えた。 한국어  Привет!\n🚀 x_y"
_BLOCK = 2**20


def fingerprints(folder: ModelFolder, tokenizer: Any, pooling: object) -> Iterator[str]:
    """The fingerprint by each weights file at hand. These agree, unless an export folded weights.

    The original checkpoint comes first, so that adding an export to a folder changes nothing.
    """
    config = {
        key: value
        for key, value in ({} if folder.is_static else folder.config).items()
        if value and not _BOOKKEEPING.search(key) and value != _DEFAULTS.get(key)
    }
    what = "tokenizer digest", folder.lowers_case
    splitting = remembered(tokenizer_files(folder), what, partial(_tokenizer_digest, tokenizer))
    without_torch = folder.weights_at_hand(["safetensors", "onnx"])
    for weights in without_torch or folder.weights_at_hand(["pickle"]):
        path = weights.path
        parts = export_parts(folder, path) if weights.format == "onnx" else shards(path)
        content = remembered([path, *parts], "digest", partial(_weights_digest, folder, weights))
        yield _hash([content, splitting, config, pooling])[:12]


def _hash(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _tokenizer_digest(tokenizer: Any) -> str:
    """The vocabulary and how some text is split, since one tokenizer can be saved in many ways."""
    vocabulary = sorted((number, entry) for entry, number in tokenizer.get_vocab().items())
    sample = [entry.lstrip("#▁Ġ") for _, entry in vocabulary[:: len(vocabulary) // 2_000 + 1]]
    texts = [_PROBE, *map("".join, zip(sample, reversed(sample), strict=True))]
    return _hash([vocabulary, [encoding.ids for encoding in tokenizer.encode_batch(texts)]])


def _weights_digest(folder: ModelFolder, weights: WeightsFile) -> str:
    """An export renames, transposes and merges equal tensors, so this hashes a set of tensors."""
    digests = {
        _tensor_digest(tensor)
        for name, tensor in _tensors(folder, weights)
        if tensor.size > 1
        and (tensor.dtype.kind not in "iub" or tensor.itemsize == 1 or name == "mapping")
        and tensor.dtype.kind != "b"
        and not _HEADS.search(name)
    }
    return _hash(sorted(digests))


def _tensors(folder: ModelFolder, weights: WeightsFile) -> Iterable[tuple[str, NDArray[Any]]]:
    if weights.format == "safetensors":
        return read_safetensors(weights.path).items()
    if weights.format == "pickle":
        return (named for shard in shards(weights.path) for named in _pickled(shard))
    from phrasemover.models.graphs.export import Export

    export = Export(weights.path, folder.fetch_parts)
    stored = export.graph.initializer or export.tensors()
    return ((tensor.name, export.values(tensor)) for tensor in stored)


def _pickled(path: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    torch, _ = require_torch(None)
    try:
        tensors = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # pickle's and torch's errors share no base class
        raise PhrasemoverError(f"{path} is not a usable PyTorch checkpoint") from error
    for name, tensor in tensors.items():
        with torch_threads(torch, 1):
            values = (tensor.float() if tensor.is_floating_point() else tensor).detach().numpy()
        yield name, values


def _tensor_digest(tensor: NDArray[Any]) -> str:
    """Hashes of the sums of the values' bits along rows and along columns, in either order."""
    tensor = np.atleast_2d(tensor.squeeze())
    matrix = tensor.reshape(len(tensor), -1)
    rows, columns = [], np.zeros(matrix.shape[1], np.uint64)
    step = _BLOCK // matrix.shape[1] + 1
    for start in range(0, len(matrix), step):
        bits = np.asarray(matrix[start : start + step], np.float32).view(np.uint32)
        rows.append(bits.sum(axis=1, dtype=np.uint64))
        columns += bits.sum(axis=0, dtype=np.uint64)
    sums = np.concatenate(rows), columns
    return "".join(sorted(hashlib.sha256(axis.astype("<u8").data).hexdigest() for axis in sums))
