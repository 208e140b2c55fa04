"""From a text's subword vectors to one vector, in the ways of sentence-transformers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.models.folder import ModelFolder

POOLINGS: dict[str, Callable[[NDArray[np.float32], int], NDArray[Any]]] = {
    "cls": lambda rows, first: rows[0],
    "max": lambda rows, first: rows.max(axis=0),
    "mean": lambda rows, first: rows.mean(axis=0),
    # The sum over the root of the length has the mean's direction, and only directions are used.
    "mean_sqrt_len_tokens": lambda rows, first: rows.mean(axis=0),
    "weightedmean": lambda rows, first: np.average(rows, 0, first + 1.0 + np.arange(len(rows))),
    "lasttoken": lambda rows, first: rows[-1],
}
"""Each takes the vectors to pool, and the position in the text of the first of them."""

_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}


def pooling_modes(folder: ModelFolder) -> list[str]:
    """The kinds of pooling whose results sentence-transformers would join."""
    settings, config = folder.pooling, folder.config
    if not settings:
        is_causal = (config.get("architectures") or [""])[0].endswith("ForCausalLM")
        return ["lasttoken" if is_causal and config.get("is_causal", True) else "mean"]
    named = settings.get("pooling_mode") or [m for m, flag in _FLAGS.items() if settings.get(flag)]
    modes = [named] if isinstance(named, str) else list(named) or ["mean"]
    if unknown := [mode for mode in modes if mode not in POOLINGS]:
        raise PhrasemoverError(
            f"model {folder.files.name} asks for the unknown pooling {unknown[0]!r}"
        )
    return modes
