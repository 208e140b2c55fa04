"""Loading a model from a hub name, a folder, a vector file, a package or an object."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.models import static_store, vector_files
from phrasemover.models.folder import ModelFolder
from phrasemover.models.hub import LocalFiles, open_hub
from phrasemover.models.runner import check_precision
from phrasemover.models.static import StaticVectors
from phrasemover.models.transformer import Transformer

Model = StaticVectors | Transformer

DEFAULT_MODELS = {
    "en": "Xenova/all-MiniLM-L6-v2",
    "ja": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
CHECKPOINT_OF_EXPORT = {DEFAULT_MODELS["en"]: "sentence-transformers/all-MiniLM-L6-v2"}
"""The same weights in the format that PyTorch reads, and so with the same fingerprint."""
_loaded: dict[tuple[Path, str], Transformer] = {}
_LOOKS_LIKE_PATH = re.compile(r"^[./~]|\\|/.*/|\.(vec|txt|bin|gz|bz2|kv|w2v|onnx|safetensors)$")


def load_model(
    source: object,
    device: str | None = None,
    precision: str = "float32",
    prefix: str | None = None,
    revision: str | None = None,
) -> Model:
    """Open a model. Its `name` is what opens it again from any folder, if anything does.

    `prefix` is read before every text: None is the model's default prompt, and "" is none.
    `revision` is a commit on the hub, and means nothing for a model from elsewhere.
    A model that is already loaded keeps its own precision and prefix unless others are given.
    The default models stay loaded, so that a call without a Mover does not wait for them again.
    """
    check_precision(precision)
    if prefix is not None and not isinstance(prefix, str):
        raise PhrasemoverError(f"prefix must be a str, not {prefix!r:.60}")
    if isinstance(source, Transformer):
        precision = source.precision if precision == "float32" else precision
        prefix = source.prefix if prefix is None else prefix
        if (precision, prefix) == (source.precision, source.prefix):
            return source
        return Transformer(source.folder, device or source.device, precision, prefix)
    table = _word_vectors(source)
    if table is None:
        assert isinstance(source, str | os.PathLike)
        if device not in (None, "cpu") and source in CHECKPOINT_OF_EXPORT:
            source, revision = CHECKPOINT_OF_EXPORT[str(source)], None
        return _transformer(source, revision, device, precision, prefix)
    if prefix or precision != table.precision:
        raise PhrasemoverError(
            f"{'a prefix' if prefix else f'precision {precision}'} needs a transformer, "
            f"but {table.name} is a table of static vectors"
        )
    return table


def open_files(
    source: str | os.PathLike[str], organisation: str, revision: str | None = None
) -> LocalFiles:
    """A folder, or else a model on the hub, where a name with no owner may be `organisation`'s."""
    name = os.fspath(source)
    path = Path(name).expanduser()
    if path.is_dir():
        return LocalFiles(path.resolve(), str(path.resolve()))
    if path.exists():
        raise PhrasemoverError(f"model {name} is a file: give the folder that holds it")
    if not isinstance(source, str) or _LOOKS_LIKE_PATH.search(name):
        raise PhrasemoverError(f"model {name}: no such file or folder")
    return open_hub(name, revision, organisation)


def _transformer(
    source: str | os.PathLike[str],
    revision: str | None,
    device: str | None,
    precision: str,
    prefix: str | None,
) -> Transformer:
    files = open_files(source, "sentence-transformers", revision)
    if files.name in DEFAULT_MODELS.values():
        folder, key = ModelFolder(files, is_plain=True), (files.root, precision)
        if device or prefix:
            return Transformer(folder, device, precision, prefix)
        if key not in _loaded:
            _loaded[key] = Transformer(folder, None, precision)
        return _loaded[key]
    if files.has("modules.json") is None:
        warn(
            f"the hub cannot be reached, and the cache does not say how {files.name} pools its "
            "vectors, so their mean is used: load it once with the network on"
        )
    return Transformer(ModelFolder(files), device, precision, prefix)


def _word_vectors(source: object) -> StaticVectors | None:
    """The table of word vectors that `source` is or names, or None if it names another model."""
    if isinstance(source, StaticVectors):
        return source
    if isinstance(source, Mapping):
        return StaticVectors.from_mapping(source)
    keyed = getattr(source, "wv", source)
    if hasattr(keyed, "key_to_index") and hasattr(keyed, "vectors"):
        return StaticVectors.from_keyed_vectors(keyed)
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise PhrasemoverError(
            "model must be a hub name, a path, a spaCy package, gensim KeyedVectors or a dict of "
            f"vectors, not {source!r:.60}"
        )
    path = Path(source).expanduser()
    if path.is_dir():
        return _spacy_folder(path.resolve())
    if path.exists():
        return static_store.open_vector_file(path)
    vocab = vector_files.installed_spacy_vocab(source) if isinstance(source, str) else None
    return static_store.open_spacy(vocab, str(source)) if vocab else None


def _spacy_folder(folder: Path) -> StaticVectors | None:
    if (folder / "config.json").exists() or (folder / "modules.json").exists():
        return None
    if vocab := vector_files.spacy_vocab_in(folder):
        return static_store.open_spacy(vocab, str(folder))
    raise PhrasemoverError(
        f"model folder {folder} has neither a transformer's config.json nor spaCy's vocab/key2row"
    )
