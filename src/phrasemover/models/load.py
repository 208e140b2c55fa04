"""From whatever a user calls a model to a loaded one."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from phrasemover.errors import PhrasemoverError
from phrasemover.models import hub, spacy_vectors, static_store
from phrasemover.models.static import StaticVectors
from phrasemover.models.transformer import Transformer

Model = StaticVectors | Transformer

DEFAULT_MODELS = {
    "en": "Xenova/all-MiniLM-L6-v2",
    "ja": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_LOOKS_LIKE_PATH = re.compile(r"^[./~]|\\|/.*/|\.(vec|txt|bin|gz|kv|w2v|onnx)$")


def load_model(source: object, device: str | None = None) -> Model:
    """The model's `name` is what opens it again from any folder, if anything does."""
    if isinstance(source, Model):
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
    name = os.fspath(source)
    path = Path(name).expanduser()
    if path.is_dir():
        return _from_folder(path.resolve(), device)
    if path.exists():
        return static_store.open_vector_file(path)
    if not isinstance(source, str) or _LOOKS_LIKE_PATH.search(name):
        raise PhrasemoverError(f"model {name}: no such file or folder")
    if vocab := spacy_vectors.installed_package(name):
        return static_store.open_spacy(vocab, name)
    return Transformer(hub.model_folder(name, device not in (None, "cpu")), name, device)


def _from_folder(folder: Path, device: str | None) -> Model:
    if (folder / "config.json").exists():
        return Transformer(folder, str(folder), device)
    if vocab := spacy_vectors.vocab_folder(folder):
        return static_store.open_spacy(vocab, str(folder))
    raise PhrasemoverError(
        f"model folder {folder} has neither a transformer's config.json nor spaCy's vocab/key2row"
    )
