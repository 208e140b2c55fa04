"""Text similarity by optimal transport that knows phrases and structure, and shows its reasons."""

import importlib
from typing import TYPE_CHECKING, Any

from phrasemover.errors import PhrasemoverError, PhrasemoverWarning

if TYPE_CHECKING:
    from phrasemover import methods, transport
    from phrasemover.alignment import Alignment
    from phrasemover.mover import Mover
    from phrasemover.text.lexicon import Lexicon

__all__ = [
    "Alignment",
    "Lexicon",
    "Mover",
    "PhrasemoverError",
    "PhrasemoverWarning",
    "methods",
    "transport",
]

# Imported on first use, so that the command's --help loads neither NumPy nor Numba.
_HOMES = {
    "Alignment": "alignment",
    "Lexicon": "text.lexicon",
    "Mover": "mover",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
