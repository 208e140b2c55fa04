"""Text similarity by optimal transport that knows phrases and structure, and shows its reasons."""

import importlib
from typing import TYPE_CHECKING, Any

from phrasemover.errors import PhrasemoverError, PhrasemoverWarning
from phrasemover.migrate import serve_old_pickles

if TYPE_CHECKING:
    from phrasemover import methods, transport
    from phrasemover.checking import check
    from phrasemover.corpus.duplicates import duplicates
    from phrasemover.diffing import diff
    from phrasemover.diffing.timeline import timeline
    from phrasemover.evaluation.assessment import evaluate
    from phrasemover.evaluation.tuning import tune
    from phrasemover.lexicon.lexicon import Lexicon
    from phrasemover.mover import Mover
    from phrasemover.results.alignment import Alignment
    from phrasemover.screening import screen
    from phrasemover.search.index import Index

__all__ = [
    "Alignment",
    "Index",
    "Lexicon",
    "Mover",
    "PhrasemoverError",
    "PhrasemoverWarning",
    "check",
    "diff",
    "duplicates",
    "evaluate",
    "methods",
    "screen",
    "timeline",
    "transport",
    "tune",
]

# Imported on first use, so that the command's --help loads neither NumPy nor Numba.
_HOMES = {
    "Alignment": "results.alignment",
    "Index": "search.index",
    "Lexicon": "lexicon.lexicon",
    "Mover": "mover",
    "check": "checking",
    "diff": "diffing",
    "duplicates": "corpus.duplicates",
    "evaluate": "evaluation.assessment",
    "screen": "screening",
    "timeline": "diffing.timeline",
    "tune": "evaluation.tuning",
}

serve_old_pickles()


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
