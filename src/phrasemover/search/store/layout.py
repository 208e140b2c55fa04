"""How an index was asked to store its texts, and where its model was last found."""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.scoring.engine import Engine
from phrasemover.search.store.arrays import Store

LAYOUT_FILE = "layout.json"
_MODEL_NAMES = "model-names.txt"


class IndexLayout(NamedTuple):
    passages: str | None = None
    """What documents are cut into; None if each text is indexed whole."""
    compact: bool = False
    coverage: bool = False
    """Whether texts are ranked by how well they cover a query, and not by the method's distance."""

    @classmethod
    def of(cls, store: Store) -> "IndexLayout":
        return cls(**json.loads(store.array(LAYOUT_FILE).tobytes() or "{}"))

    def checked(self, engine: Engine) -> "IndexLayout":
        if self.passages not in (None, "sentence", "paragraph"):
            raise PhrasemoverError(
                f"passages must be 'sentence' or 'paragraph', not {self.passages!r:.40}"
            )
        if self.compact and engine.settings.structured:
            raise PhrasemoverError(
                f"a compact index keeps no attention, which the method {engine.settings.name} "
                "needs: use another method, or an exact index"
            )
        return self._replace(compact=bool(self.compact))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {LAYOUT_FILE: _json_line(self._asdict())}


def moved_model(store: Store) -> str | None:
    """The model's latest name or path, if that has changed since the index was built."""
    lines = store.array(_MODEL_NAMES).tobytes().splitlines()
    return str(json.loads(lines[-1])) if lines else None


def model_note(store: Store, engine: Engine) -> dict[str, NDArray[Any]]:
    """What to append so that the store remembers where the engine's model is."""
    if not store.count("engine.json") or store.count("model-keys.json"):
        return {}
    known = moved_model(store) or json.loads(store.array("engine.json").tobytes())["model"]
    name = engine.model.name
    return {} if name in (known, "dict", "KeyedVectors") else {_MODEL_NAMES: _json_line(name)}


def _json_line(value: Any) -> NDArray[Any]:
    return np.frombuffer(json.dumps(value).encode() + b"\n", np.uint8)
