"""A transformer model: texts in, a vector and attention for every subword out."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover import migrate
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.models import identity
from phrasemover.models.backend import Outputs, Request
from phrasemover.models.folder import ModelFolder
from phrasemover.models.runner import ModelRunner, SubwordTable
from phrasemover.models.subwords import Subwords, SubwordTokenizer, Window
from phrasemover.models.tokenizer_files import load_tokenizer, lower_case_first, tokenizable

_TOKENIZE_AT_ONCE = 4_096
_HARMLESS_MODULES = ("Pooling", "Normalize", "Dropout")
_POOLINGS: dict[str, Callable[[NDArray[np.float32], int], NDArray[Any]]] = {
    "cls": lambda rows, first: rows[0],
    "max": lambda rows, first: rows.max(axis=0),
    "mean": lambda rows, first: rows.mean(axis=0),
    # The sum over the root of the length has the mean's direction, and only directions are used.
    "mean_sqrt_len_tokens": lambda rows, first: rows.mean(axis=0),
    "weightedmean": lambda rows, first: np.average(rows, 0, first + 1.0 + np.arange(len(rows))),
    "lasttoken": lambda rows, first: rows[-1],
}
"""Each takes the vectors to pool, and the position in the text of the first of them."""

_POOLING_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}


@dataclass
class SubwordStates:
    """What the model made of one text."""

    subwords: Subwords
    states: NDArray[np.float32]
    """(states, subwords, dimensions)"""
    attention: NDArray[np.float32]
    """(heads, subwords, subwords). A row comes from one window, and is 0 outside it."""
    windows_left: int


class Transformer:
    """A Model2Vec table is run as a transformer of one layer that has no attention."""

    contextual = True
    """A word's vector is made of the subwords of the text that it stands in."""

    def __init__(
        self,
        folder: ModelFolder,
        device: str | None = None,
        precision: str = "float32",
        prefix: str | None = None,
    ) -> None:
        self.folder = folder
        self.name, self.revision = folder.files.name, folder.files.revision
        self.device, self.precision = None if device == "cpu" else device, precision
        prompt = folder.default_prompt  # always read, so that the hub's cache holds its file
        self.prefix = tokenizable(prompt if prefix is None else prefix)
        self._runner: ModelRunner | SubwordTable
        if folder.is_static:
            self._runner = SubwordTable(folder, precision)
            self.depth, self.heads, self.dimensions = 1, 0, self._runner.dimensions
        else:
            self.depth = folder.depth
            self.heads = folder.size("num_attention_heads", "n_heads", "n_head", "num_heads")
            self.dimensions = folder.size("hidden_size", "dim", "n_embd", "d_model")
            self._runner = ModelRunner(folder, precision, device)
        self._splitter = load_tokenizer(folder)
        if folder.lowers_case:
            lower_case_first(self._splitter)
        window = math.inf if folder.is_static else folder.window
        self.tokenizer = SubwordTokenizer(self._splitter, window, self.prefix, not folder.is_static)
        self._modes = _pooling_modes(folder)
        # Of several kinds of pooling, the mean is used only if there is no more particular one.
        particular = [mode for mode in ("cls", "lasttoken", "max") if mode in self._modes]
        self._mode = (particular or self._modes)[0]
        self._warn_of_differences()
        self.centrings: dict[tuple[Request, str, int], Any] = {}
        """What `neutral_centring` found, which is the same for every Mover of this model."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Transformer, (self.folder, self.device, self.precision, self.prefix)

    def _warn_of_differences(self) -> None:
        """Say where the sentence vector is not that of sentence-transformers."""
        kinds = [module.kind for module in self.folder.modules[1:]]
        if "Dense" in kinds:
            warn(
                f"{self.name} projects its sentence vector; "
                "phrasemover uses it before the projection"
            )
        elif others := [kind for kind in kinds if kind not in _HARMLESS_MODULES]:
            warn(f"{self.name} has a {others[0]} module, which phrasemover leaves out")
        if len(self._modes) > 1:
            warn(
                f"{self.name} joins several kinds of pooling ({', '.join(self._modes)}) into its "
                f"sentence vector; phrasemover uses only {self._mode}"
            )

    @cached_property
    def fingerprint(self) -> str:
        """Tells models apart by their weights, tokenizer and config, whatever files hold those."""
        return next(self._fingerprints())

    def _fingerprints(self) -> Iterator[str]:
        pooling = self._modes, self.folder.pooling.get("include_prompt", True)
        return identity.fingerprints(self.folder, self._splitter, pooling)

    def has_fingerprint(self, stored: str, download: bool = False) -> bool:
        """Whether a stored fingerprint is this model's, by any of its files of weights."""
        if stored == self.fingerprint or stored in self._fingerprints():
            return True
        return migrate.had_fingerprint(self.folder, stored, download)

    @property
    def knows_japanese(self) -> bool:
        return self.tokenizer.knows("営業利益")

    def sentence_vector(self, state: NDArray[np.float32]) -> NDArray[np.float32]:
        """Pool a text's vectors as sentence-transformers does."""
        with_prefix = self.folder.pooling.get("include_prompt", True)
        first = 0 if with_prefix else min(self.tokenizer.prefix_length, len(state) - 1)
        return np.array(_POOLINGS[self._mode](state[first:], first), np.float32)

    def encode(
        self, texts: Sequence[str], request: Request, threads: int, most: float = math.inf
    ) -> Iterator[tuple[int, SubwordStates | int]]:
        """Each text's position with its encoding, in order of completion.

        A text with no subwords, or more than `most`, is not run: it comes with their number.
        """
        by_length = sorted(range(len(texts)), key=lambda position: len(texts[position]))
        for start in range(0, len(texts), _TOKENIZE_AT_ONCE):
            positions = by_length[start : start + _TOKENIZE_AT_ONCE]
            split = self.tokenizer.split([texts[position] for position in positions])
            usable = {}
            for position, subwords in zip(positions, split, strict=True):
                if subwords.is_empty:
                    yield position, 0
                elif len(subwords.ids) > most:
                    yield position, len(subwords.ids)
                else:
                    usable[position] = subwords
            yield from self._run(usable, request, threads)

    def _run(
        self, texts: dict[int, Subwords], request: Request, threads: int
    ) -> Iterator[tuple[int, SubwordStates]]:
        windows = {position: self.tokenizer.windows(text) for position, text in texts.items()}
        queue = [(position, window) for position in windows for window in windows[position]]
        rows = [texts[position].ids[window.tokens] for position, window in queue]
        unfinished: dict[int, SubwordStates] = {}
        for places, outputs in self._runner.run(rows, request, threads):
            if any(state.shape[2] != self.dimensions for state in outputs.states):
                raise PhrasemoverError(f"{self.name} does not return a vector for each token")
            for row, (position, window) in enumerate(queue[place] for place in places):
                if position not in unfinished:
                    size = len(texts[position].ids)
                    unfinished[position] = SubwordStates(
                        texts[position],
                        np.empty((len(request.states), size, self.dimensions), np.float32),
                        np.zeros((len(request.heads), size, size), np.float32),
                        len(windows[position]),
                    )
                _copy_window(outputs, row, window, request, unfinished[position])
                if not unfinished[position].windows_left:
                    yield position, unfinished.pop(position)


def _pooling_modes(folder: ModelFolder) -> list[str]:
    """The kinds of pooling whose results sentence-transformers would join."""
    settings, config = folder.pooling, folder.config
    if not settings:
        is_causal = (config.get("architectures") or [""])[0].endswith("ForCausalLM")
        return ["lasttoken" if is_causal and config.get("is_causal", True) else "mean"]
    flagged = [mode for mode, flag in _POOLING_FLAGS.items() if settings.get(flag)]
    named = settings.get("pooling_mode") or flagged
    modes = [named] if isinstance(named, str) else list(named) or ["mean"]
    if unknown := [mode for mode in modes if mode not in _POOLINGS]:
        raise PhrasemoverError(
            f"model {folder.files.name} asks for the unknown pooling {unknown[0]!r}"
        )
    return modes


def _copy_window(
    outputs: Outputs, row: int, window: Window, request: Request, text: SubwordStates
) -> None:
    owned, size = window.owned, len(window.tokens)
    first = window.tokens[owned.start]
    target = slice(first, first + owned.stop - owned.start)
    for place, state in enumerate(outputs.states):
        text.states[place, target] = state[row, owned]
    if request.heads:
        layers = dict(zip(request.layers, outputs.attention, strict=True))
        kept = np.array([layers[layer][row, head, owned, :size] for layer, head in request.heads])
        text.attention[:, target, window.tokens] = kept
    text.windows_left -= 1
