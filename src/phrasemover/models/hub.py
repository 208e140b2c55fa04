"""Model folders from the Hugging Face hub, without the network once they are cached."""

import logging
import os
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from phrasemover.cache import cache_dir
from phrasemover.errors import PhrasemoverError, require


class WeightsLayout(NamedTuple):
    """One way in which a model folder holds its weights."""

    file: str
    parts: str = ""
    """A pattern for the further files that `file` refers to."""
    onnx: bool = False


WEIGHTS_LAYOUTS = (
    WeightsLayout("onnx/model.onnx", "onnx/model.onnx?data", onnx=True),
    WeightsLayout("model.onnx", "model.onnx?data", onnx=True),
    WeightsLayout("model.safetensors"),
    WeightsLayout("model.safetensors.index.json", "model-*.safetensors"),
    WeightsLayout("pytorch_model.bin"),
)
"""In order of preference."""
_SETTINGS = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "modules.json",
    "1_Pooling/config.json",
)


def weights_file(folder: Path, torch_only: bool) -> Path | None:
    """The weights to run: ONNX where there is a choice."""
    paths = (folder / layout.file for layout in _layouts(torch_only))
    return next((path for path in paths if path.is_file()), None)


def _layouts(torch_only: bool) -> list[WeightsLayout]:
    return [layout for layout in WEIGHTS_LAYOUTS if not (torch_only and layout.onnx)]


def model_folder(name: str, torch_only: bool) -> Path:
    from huggingface_hub import constants, errors, try_to_load_from_cache

    try:
        for place in (constants.HF_HUB_CACHE, None):
            config = try_to_load_from_cache(name, "config.json", place or cache_dir("hub"))
            if isinstance(config, str) and _is_complete(Path(config).parent, torch_only):
                return Path(config).parent
        usual = Path(constants.HF_HUB_CACHE)
        return _download(name, usual if _is_writable(usual) else cache_dir("hub"), torch_only)
    except PhrasemoverError:
        raise
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404) or isinstance(error, errors.HFValidationError):
            raise PhrasemoverError(
                f"model {name!r} is not a file, a folder, an installed spaCy package or a model "
                "that the Hugging Face hub gives access to: check the spelling"
            ) from error
        raise PhrasemoverError(
            f"model {name!r} is not cached and cannot be downloaded ({type(error).__name__}): "
            "check the network and the spelling, or give the path of a model folder"
        ) from error


def _is_complete(folder: Path, torch_only: bool) -> bool:
    has_tokenizer = any(
        (folder / n).exists() for n in ("tokenizer.json", "vocab.txt", "vocab.json")
    )
    weights = weights_file(folder, torch_only)
    # Without PyTorch, cached PyTorch weights are no use, and the hub may have an ONNX file too.
    runs = weights is not None and (weights.suffix == ".onnx" or find_spec("torch") is not None)
    return has_tokenizer and runs


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _download(name: str, cache: Path, torch_only: bool) -> Path:
    from huggingface_hub import list_repo_files, snapshot_download

    files = list_repo_files(name)
    weights = next((layout for layout in _layouts(torch_only) if layout.file in files), None)
    if weights is None or "config.json" not in files:
        kinds = "PyTorch" if torch_only else "ONNX or PyTorch"
        raise PhrasemoverError(f"model {name!r} has no config.json with {kinds} weights")
    if not weights.onnx:
        require("torch", "torch", f"{name}, which runs on PyTorch,")
    logging.getLogger("phrasemover").info("downloading %s (once)", name)
    # The weights come last, so an interrupted download never looks complete.
    snapshot_download(name, cache_dir=cache, allow_patterns=[*_SETTINGS, "*.model", weights.parts])
    return Path(snapshot_download(name, cache_dir=cache, allow_patterns=[weights.file]))
