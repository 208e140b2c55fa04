"""Model2Vec and sentence-transformers' StaticEmbedding: one fixed vector for each subword."""

from collections.abc import Iterator

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.models.backend import Outputs, Request
from phrasemover.models.checkpoint import read_safetensors
from phrasemover.models.folder import ModelFolder
from phrasemover.models.runner import Rows


class SubwordTable:
    """Stands in for a `ModelRunner`. Every state of a subword is its row of the table."""

    def __init__(self, folder: ModelFolder, precision: str) -> None:
        self._name = name = folder.files.name
        if precision != "float32":
            raise PhrasemoverError(
                f"precision {precision} needs a transformer, but {name} is static"
            )
        weights = folder.weights(["safetensors"])
        tensors = read_safetensors(weights.path) if weights else {}
        table = tensors.get("embedding.weight", tensors.get("embeddings"))
        if table is None or table.ndim != 2:
            raise PhrasemoverError(f"model {name} has no model.safetensors with subword vectors")
        self._table, self.dimensions = table, table.shape[1]
        # Model2Vec may let subwords share a row, and then gives each a weight of its own.
        self._rows = tensors.get("mapping", np.arange(len(table)))
        self._scales = tensors.get("weights", np.ones(len(self._rows)))

    def run(
        self, rows: Rows, request: Request, threads: int
    ) -> Iterator[tuple[list[int], Outputs]]:
        for place, ids in enumerate(rows):
            if ids.max() >= len(self._rows):
                raise PhrasemoverError(f"{self._name} has fewer vectors than its tokenizer has ids")
            vectors = self._table[self._rows[ids]].astype(np.float32)
            vectors *= self._scales[ids, None].astype(np.float32)
            if not np.isfinite(vectors).all():
                raise PhrasemoverError(f"{self._name} holds NaN or infinity: it is damaged")
            yield [place], Outputs([vectors[None]] * len(request.states), [])
