"""The folder that a screen writes, which also remembers the work that is done."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from phrasemover.errors import PhrasemoverError
from phrasemover.io import write_text

STATE = ".screen"
"""The subfolder of records, which also marks a folder as a screen's."""


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=repr).encode()).hexdigest()


class Store:
    """Without a folder, nothing is written or remembered."""

    def __init__(self, folder: Path | None) -> None:
        self.folder, self._release = folder, version("phrasemover")

    def recall(self, name: str, inputs: Any) -> Any:
        """What `remember` stored under this name, if it was made from the same inputs."""
        with suppress(OSError, ValueError, TypeError):
            key, value = json.loads(self._record(name).read_bytes()) if self.folder else (0, 0)
            return value if key == digest(self._release, inputs) else None
        return None

    def remember(self, name: str, inputs: Any, value: Any, page: str | None = None) -> None:
        """A page is written under that name too. No record outlives the page that it describes."""
        if self.folder:
            self._record(name).unlink(missing_ok=True)
            if page is not None:
                write_text(self.folder / name, page)
            write_text(self._record(name), json.dumps([digest(self._release, inputs), value]))

    def has(self, name: str) -> bool:
        return self.folder is not None and (self.folder / name).is_file()

    def _record(self, name: str) -> Path:
        assert self.folder
        return self.folder / STATE / f"{digest(name)[:24]}.json"


@contextmanager
def open_store(folder: Path | None) -> Iterator[Store]:
    if folder is None:
        yield Store(None)
        return
    try:
        if folder.exists() and not (folder / STATE).is_dir() and any(folder.iterdir()):
            raise PhrasemoverError(f"{folder} holds other files: write the screen to a new folder")
        (folder / STATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / STATE / "lock", timeout=0).acquire()
    except Timeout:
        raise PhrasemoverError(f"another screen is writing to {folder}") from None
    except OSError as error:
        raise PhrasemoverError(f"cannot write to {folder}: {error.strerror}") from error
    with lock:
        for unfinished in folder.rglob(".phrasemover-*"):  # left by a run that was killed
            unfinished.unlink()
        yield Store(folder)
