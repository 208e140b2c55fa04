"""How an index was asked to store its texts."""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.scoring.engine import Engine
from phrasemover.search.store.arrays import Store

LAYOUT_FILE = "layout.json"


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
        return {LAYOUT_FILE: np.frombuffer(json.dumps(self._asdict()).encode(), np.uint8)}
