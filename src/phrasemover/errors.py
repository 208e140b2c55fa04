"""The one error and the one warning that the package raises on purpose."""

import importlib
import warnings
from types import ModuleType


class PhrasemoverError(ValueError):
    """Bad input or a missing resource. The message is one line that names the cause."""


class PhrasemoverWarning(UserWarning):
    """The work went on, but not quite as asked."""


def warn(message: str) -> None:
    warnings.warn(message, PhrasemoverWarning, stacklevel=3)


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise PhrasemoverError(
            f"{purpose} needs the [{extra}] extra ({error}): "
            f'run pip install ".[{extra}]" in the phrasemover folder'
        ) from error
