"""Text similarity by optimal transport that knows phrases and structure, and shows its reasons."""

import importlib
from typing import TYPE_CHECKING, Any

from phrasemover.errors import PhrasemoverError, PhrasemoverWarning

if TYPE_CHECKING:
    from phrasemover import methods, transport
    from phrasemover.corpus.duplicates import duplicates
    from phrasemover.documents import diff
    from phrasemover.documents.timeline import timeline
    from phrasemover.evaluation.assessment import evaluate
    from phrasemover.evaluation.tuning import tune
    from phrasemover.mover import Mover
    from phrasemover.results.alignment import Alignment
    from phrasemover.search.index import Index
    from phrasemover.text.lexicon import Lexicon

__all__ = [
    "Alignment",
    "Index",
    "Lexicon",
    "Mover",
    "PhrasemoverError",
    "PhrasemoverWarning",
    "diff",
    "duplicates",
    "evaluate",
    "methods",
    "timeline",
    "transport",
    "tune",
]

# Imported on first use, so that the command's --help loads neither NumPy nor Numba.
_HOMES = {
    "Alignment": "results.alignment",
    "Index": "search.index",
    "Lexicon": "text.lexicon",
    "Mover": "mover",
    "diff": "documents",
    "duplicates": "corpus.duplicates",
    "evaluate": "evaluation.assessment",
    "timeline": "documents.timeline",
    "tune": "evaluation.tuning",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
