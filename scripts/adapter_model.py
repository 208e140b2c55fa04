"""A DeBERTa-v3 judge with a low-rank adapter (Hu et al. 2021), made to train on a processor.

The lower layers are frozen, and run in int8 as they do in the product. The upper ones run in
PyTorch. Queries and keys are not adapted, so the tables of relative positions need no gradient.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from phrasemover.claims.judging import LAYER
from phrasemover.models.architectures import EncoderWeights
from phrasemover.models.backend import Request
from phrasemover.models.checkpoint import read_safetensors
from phrasemover.models.folder import ModelFolder
from phrasemover.models.runner import ModelRunner

FROZEN, RANK = 6, 8
_PADDING = 16
"""Lengths are rounded up to this, since PyTorch compiles a product for each shape."""


class Dense(nn.Module):
    """A frozen linear layer. If it has a rank, `up @ down` is added to its matrix."""

    def __init__(self, weights: EncoderWeights, name: str, rank: int = RANK) -> None:
        super().__init__()
        self.name, self.rank = name, rank
        self.matrix, self.bias = (torch.tensor(part).bfloat16() for part in weights.dense(name))
        inputs, outputs = self.matrix.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, state: Tensor) -> Tensor:
        rows = state.flatten(0, -2).bfloat16()
        product = torch.addmm(self.bias, rows, self.matrix)
        if self.rank:
            product = product.addmm_(rows @ self.down.T.bfloat16(), self.up.T.bfloat16())
        return product.unflatten(0, state.shape[:-1])


class Layer(nn.Module):
    def __init__(self, weights: EncoderWeights, number: int) -> None:
        super().__init__()
        name, self.weights = f"encoder.layer.{number}", weights
        self.query = Dense(weights, f"{name}.attention.self.query_proj", rank=0)
        self.key = Dense(weights, f"{name}.attention.self.key_proj", rank=0)
        self.value = Dense(weights, f"{name}.attention.self.value_proj")
        self.attended = Dense(weights, f"{name}.attention.output.dense")
        self.inner = Dense(weights, f"{name}.intermediate.dense")
        self.outer = Dense(weights, f"{name}.output.dense")
        self.norms = [
            [torch.tensor(part) for part in weights.norm(f"{name}.{module}")]
            for module in ("attention.output", "output")
        ]
        table = torch.tensor(
            weights.normalised(weights["encoder.rel_embeddings.weight"], "encoder")
        )
        self.positions = [self._heads(project(table)) for project in (self.key, self.query)]

    def _heads(self, state: Tensor) -> Tensor:
        return state.unflatten(-1, self.weights.head_shape).movedim(-2, 0).contiguous()

    def forward(self, state: Tensor, padding: Tensor, kept: int) -> Tensor:
        """The next states of the first `kept` tokens of each text."""
        rounded, state = state.bfloat16(), state[:, :kept]
        queries = self._heads(self.query(rounded[:, :kept]))
        keys, values = self._heads(self.key(rounded)), self._heads(self.value(rounded))
        length, scale = keys.shape[2], (3 * keys.shape[3]) ** -0.5
        rows = torch.tensor(self.weights.relative_rows(length + 1))
        to_keys = _by_distance(queries, self.positions[0][:, rows.flip(0)[1:]], length)
        to_queries = _by_distance(keys, self.positions[1][:, rows[1:]], length)[..., :kept].mT
        scores = (queries @ keys.mT + to_keys + to_queries) * scale + padding
        mixed = (scores.softmax(-1) @ values).movedim(0, -2).flatten(-2)
        state = self._normalised(state + self.attended(mixed), 0)
        return self._normalised(state + self.outer(functional.gelu(self.inner(state))), 1)

    def _normalised(self, state: Tensor, place: int) -> Tensor:
        gain, shift = self.norms[place]
        return functional.layer_norm(state, gain.shape, gain, shift, self.weights.epsilon)


def _by_distance(vectors: Tensor, table: Tensor, length: int) -> Tensor:
    """At [i, j], the product of vector i with row `length - 1 - i + j` of the table."""
    products = (vectors.flatten(1, 2) @ table.mT).unflatten(1, vectors.shape[1:3]).flatten(2)
    count, stride = vectors.shape[2], 2 * length - 1
    shifted = functional.pad(products[..., length - 1 :], (0, length))[..., : count * stride]
    return shifted.unflatten(2, (count, stride))[..., :length]


class AdaptedJudge(nn.Module):
    """Gives the three verdicts of `check`, and two marks for each token.

    The first is for a statement's word that lacks support, and the second for a word of the
    evidence that limits the claim and that the statement has lost.
    """

    def __init__(self, folder: ModelFolder) -> None:
        """The judge's first label must be entailment."""
        super().__init__()
        self.runner = ModelRunner(folder, "int8", None)
        path = self.runner.weights.path
        weights = EncoderWeights(path, read_safetensors(path), folder.config)
        self.layers = nn.ModuleList(Layer(weights, n) for n in range(FROZEN, folder.depth))
        self.pooler = Dense(weights, "pooler.dense")
        matrix, bias = (torch.tensor(part) for part in weights.dense("classifier"))
        self.classifier, self.marker = nn.Linear(len(matrix), 3), nn.Linear(len(matrix), 2)
        labels = [0, 1, len(bias) - 1]
        self.classifier.load_state_dict({"weight": matrix.T[labels], "bias": bias[labels]})

    def forward(self, rows: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
        """For rows of token ids: the logits of the verdicts, and of each token's marks."""
        lengths = torch.tensor(list(map(len, rows)))
        length = -(-int(lengths.max()) // _PADDING) * _PADDING
        state = torch.zeros(len(rows), length, self.marker.in_features)
        for places, outputs in self.runner.run(rows, Request((FROZEN,)), torch.get_num_threads()):
            state[places, : outputs.states[0].shape[1]] = torch.from_numpy(outputs.states[0])
        padding = (torch.arange(length) >= lengths[:, None, None]).bfloat16() * -1e4
        for number, layer in enumerate(self.layers, FROZEN + 1):
            state = layer(state, padding, 1 if layer is self.layers[-1] else length)
            if number == LAYER:
                marks = self.marker(state)
        return self.classifier(functional.gelu(self.pooler(state[:, 0]).float())), marks

    def adapter(self) -> dict[str, Tensor]:
        """The trained weights themselves, under the names that the product reads."""
        named = {m.name: m for m in self.modules() if isinstance(m, Dense) and m.rank}
        named |= {"classifier": self.classifier, "marker": self.marker}
        return {
            f"{name}.{part}": own.detach()
            for name, module in named.items()
            for part, own in module.named_parameters()
        }
