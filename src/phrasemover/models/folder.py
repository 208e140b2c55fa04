"""What a model's files say, read by the rules of sentence-transformers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple

from phrasemover.errors import PhrasemoverError
from phrasemover.models.checkpoint import read_json, shards
from phrasemover.models.hub import LocalFiles

Format = Literal["onnx", "safetensors", "pickle"]


_WEIGHTS_FILES: dict[Format, tuple[str, ...]] = {
    "onnx": ("onnx/model.onnx", "model.onnx"),
    "safetensors": ("model.safetensors", "model.safetensors.index.json"),
    "pickle": ("pytorch_model.bin", "pytorch_model.bin.index.json"),
}
"""Where a model may hold its weights. A .json file lists the shards of a checkpoint."""


class WeightsFile(NamedTuple):
    path: Path
    format: Format


class Module(NamedTuple):
    """A step of a sentence-transformers model, such as Transformer, Pooling or Dense."""

    kind: str
    folder: str


_LONGEST_WINDOW = 512
_POSITIONS_AFTER_PADDING = ("roberta", "xlm-roberta", "camembert", "mpnet")
_MODULE_SETTINGS = [
    f"sentence_{family}_config.json"
    for family in ("bert", "roberta", "distilbert", "camembert", "albert", "xlm-roberta", "xlnet")
]


@dataclass
class ModelFolder:
    """The settings and the weights of a model. Files are downloaded as they are asked for."""

    files: LocalFiles
    is_plain: bool = False
    """The settings of sentence-transformers are known not to matter, so they are not fetched."""
    adapter: Path | None = None
    """A safetensors file of low-rank changes to the weights, and of layers that replace some."""

    @cached_property
    def modules(self) -> list[Module]:
        """The steps that modules.json lists. A plain transformers model has only the first."""
        if not self._has_modules:
            return [Module("Transformer", "")]
        path = self.files.fetch("modules.json")
        try:
            listed = [
                Module(entry["type"].rpartition(".")[2], entry.get("path", ""))
                for entry in read_json(path, list)
            ]
            folders = [PurePosixPath(module.folder) for module in listed]
        except (KeyError, TypeError, AttributeError) as error:
            raise PhrasemoverError(f"{path} does not give a type for each module") from error
        if any(folder.is_absolute() or ".." in folder.parts for folder in folders):
            raise PhrasemoverError(f"{path} names a folder outside the model")
        return listed or [Module("Transformer", "")]

    def file(self, name: str) -> str:
        """Where the first module, which reads the text, keeps a file."""
        return str(PurePosixPath(self.modules[0].folder, name))

    def settings(self, name: str) -> dict[str, Any]:
        return dict(read_json(self.files.fetch(self.file(name))))

    @cached_property
    def config(self) -> dict[str, Any]:
        return self.settings("config.json")

    @property
    def is_static(self) -> bool:
        """Whether the model is a table of subword vectors, as Model2Vec's are."""
        kind = self.modules[0].kind
        return kind == "StaticEmbedding" or self.config.get("model_type") == "model2vec"

    def size(self, *names: str) -> int:
        """A number from the config, which each architecture calls by another name."""
        for name in names:
            if isinstance(self.config.get(name), int):
                return int(self.config[name])
        if not self.config and self.modules[0].kind != "Transformer":
            raise PhrasemoverError(
                f"model {self.files.name} begins with a {self.modules[0].kind} module: only "
                "Transformer and StaticEmbedding are supported"
            )
        path = self.files.root / self.file("config.json")
        raise PhrasemoverError(f"{path} does not give {names[0]}")

    @property
    def depth(self) -> int:
        return self.size("num_hidden_layers", "n_layers", "n_layer", "num_layers")

    @property
    def window(self) -> int:
        """The most tokens that the model reads at once."""
        config = self.config
        positions = config.get("max_position_embeddings", config.get("n_positions"))
        if not positions or positions < 0:
            return _LONGEST_WINDOW
        if config.get("model_type") in _POSITIONS_AFTER_PADDING:
            positions -= 2
        return int(min(positions, _LONGEST_WINDOW))

    @cached_property
    def _has_modules(self) -> bool:
        return not self.is_plain and bool(self.files.has("modules.json"))

    @property
    def lowers_case(self) -> bool:
        """Whether sentence-transformers lowers the case of a text before the tokenizer sees it."""
        names = (name for name in _MODULE_SETTINGS if self.files.has(self.file(name)))
        name = next(names, None) if self._has_modules and not self.is_static else None
        return bool(name and self.settings(name).get("do_lower_case"))

    @property
    def default_prompt(self) -> str:
        if not self._has_modules:
            return ""
        settings = read_json(self.files.fetch("config_sentence_transformers.json"))
        return str((settings.get("prompts") or {}).get(settings.get("default_prompt_name")) or "")

    @cached_property
    def pooling(self) -> dict[str, Any]:
        """The settings of the Pooling module."""
        folders = [module.folder for module in self.modules if module.kind == "Pooling"]
        file = str(PurePosixPath(folders[0] if folders else "1_Pooling", "config.json"))
        if folders and not self.files.fetch(file).exists():
            raise PhrasemoverError(
                f"model {self.files.name} lacks {file}, which says how to pool its vectors: "
                "add the file, or load the model once with the network on"
            )
        return dict(read_json(self.files.root / file))

    def first_of(self, names: Collection[str]) -> str | None:
        """The first of these files that is at hand, or else the first that can be downloaded."""
        tests = self.files.at_hand, self.files.has
        return next((name for exists in tests for name in names if exists(self.file(name))), None)

    def weights_at_hand(self, formats: Sequence[Format]) -> list[WeightsFile]:
        """The weights that need no download, in the order of `formats`."""
        return [
            WeightsFile(path, kind)
            for name, kind in _weights_files(formats).items()
            if (path := self.files.at_hand(self.file(name)))
        ]

    def weights(self, formats: Sequence[Format]) -> WeightsFile | None:
        """The weights in the first of the formats that is at hand, or else can be downloaded."""
        kinds = _weights_files(formats)
        if (name := self.first_of(kinds)) is None:
            return None
        path = self.files.fetch(self.file(name))
        self.fetch_parts(shards(path))
        return WeightsFile(path, kinds[name])

    def has_weights(self, formats: Sequence[Format]) -> bool:
        return self.first_of(_weights_files(formats)) is not None

    def fetch_parts(self, parts: Sequence[Path]) -> None:
        """Make sure of the files that a weights file refers to."""
        for part in parts:
            root = self.files.root
            inside = part.is_relative_to(root) and ".." not in part.parts
            if not (inside and self.files.fetch(part.relative_to(root).as_posix()).exists()):
                raise PhrasemoverError(f"model {self.files.name} lacks a file of weights: {part}")


def _weights_files(formats: Sequence[Format]) -> dict[str, Format]:
    return {name: kind for kind in formats for name in _WEIGHTS_FILES[kind]}
