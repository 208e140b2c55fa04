"""Where a model's files come from: a folder, or one commit of a Hugging Face repository."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from phrasemover.cache import cache_dir, make_writable
from phrasemover.errors import PhrasemoverError
from phrasemover.models.prepared import remembered

_FIRST_FILES = ("config.json", "modules.json")
"""Every model has one of these at its top."""
_PROBE_SECONDS = 5
"""The wait for a list of files that a cached model can do without."""
_LISTING_SECONDS = 20


class NotOnHub(PhrasemoverError):
    """The hub was reached, and has no such model."""


@dataclass
class LocalFiles:
    """The files of a model in a folder. A file is named by its path from the folder."""

    root: Path
    name: str

    @property
    def revision(self) -> str | None:
        """The commit on the hub that the files are from."""
        return None

    def at_hand(self, file: str) -> Path | None:
        """The file, if it can be had without the network."""
        return self.root / file if (self.root / file).is_file() else None

    def has(self, file: str) -> bool | None:
        """Whether the model has such a file. None means that there is no way to find out."""
        return self.at_hand(file) is not None

    def fetch(self, file: str) -> Path:
        """The path of a file, which exists if the model has it."""
        return self.root / file


@dataclass
class HubFiles(LocalFiles):
    """A snapshot in the hub's cache, to which files are added when they are needed.

    Another library may have filled the snapshot with only what it needs itself. So the list of the
    commit's files is asked for once and kept; after that, a cached model needs no network.
    """

    repository: str
    announced: bool = False

    @property
    def revision(self) -> str:
        return self.root.name

    def has(self, file: str) -> bool | None:
        if self.at_hand(file):
            return True
        if (self.root.parents[1] / ".no_exist" / self.revision / file).exists():
            return False
        return None if self.listing is None else file in self.listing

    def fetch(self, file: str) -> Path:
        if not self.at_hand(file) and self.has(file):
            if not self.announced:
                _announce(self.repository)
                self.announced = True
            _download(self.repository, file, self.revision, self.root.parents[2])
        return self.root / file

    @cached_property
    def listing(self) -> list[str] | None:
        """The files of the commit, or None if the hub cannot be asked."""
        with suppress(PhrasemoverError):
            return self.kept_listing(
                lambda: _list_files(self.repository, self.repository, self.revision, _PROBE_SECONDS)
            )
        return None

    def kept_listing(self, ask: Callable[[], list[str]]) -> list[str]:
        return list(remembered([], ("listing", self.repository, self.revision), ask))


def open_hub(name: str, revision: str | None, organisation: str) -> HubFiles:
    """A cached snapshot if there is one, else a new one.

    As in sentence-transformers, a name with no owner is looked for under `organisation` too.
    """
    repositories = [name] if "/" in name else [f"{organisation}/{name}", name]
    for repository in reversed(repositories):
        if root := _cached_snapshot(repository, revision):
            return HubFiles(root, name, repository)
    for repository in repositories[:-1]:
        with suppress(NotOnHub):
            return _new_snapshot(name, repository, revision)
    return _new_snapshot(name, repositories[-1], revision)


def _cached_snapshot(repository: str, revision: str | None) -> Path | None:
    """Reads the cache's documented layout, since importing the hub's client takes 0.3 seconds."""
    from huggingface_hub import constants

    for place in (constants.HF_HUB_CACHE, None):
        folder = Path(place or cache_dir("hub"), f"models--{repository.replace('/', '--')}")
        with suppress(OSError, ValueError):
            root = folder / "snapshots" / (revision or (folder / "refs/main").read_text("ascii"))
            if any((root / file).is_file() for file in _FIRST_FILES) and _can_be_completed(root):
                return root
    return None


def _can_be_completed(root: Path) -> bool:
    has_weights = any(path.suffix in (".onnx", ".safetensors", ".bin") for path in root.rglob("*"))
    return has_weights or make_writable(root)


def _new_snapshot(name: str, repository: str, revision: str | None) -> HubFiles:
    from huggingface_hub import constants

    listing = _list_files(name, repository, revision, _LISTING_SECONDS)
    first = next((file for file in _FIRST_FILES if file in listing), None)
    if first is None:
        raise PhrasemoverError(f"model {name!r} has neither a config.json nor a modules.json")
    _announce(repository)
    usual = Path(constants.HF_HUB_CACHE)
    path = _download(
        repository, first, revision, usual if make_writable(usual) else cache_dir("hub")
    )
    files = HubFiles(path.parent, name, repository, announced=True)
    files.kept_listing(lambda: listing)
    return files


def _list_files(name: str, repository: str, revision: str | None, seconds: float) -> list[str]:
    """`snapshot_download` asks for this list with no time-out, so it is not used."""
    with _explained(name, revision):
        found = _client().model_info(repository, revision=revision, timeout=seconds)
    return [file.rfilename for file in found.siblings or []]


def _client() -> Any:
    """The hub's client, which would report on its downloads and on the program that it runs in."""
    import huggingface_hub.constants

    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    return huggingface_hub


def _announce(repository: str) -> None:
    logging.getLogger("phrasemover").info("downloading %s (once)", repository)


def _download(repository: str, file: str, revision: str | None, cache: Path) -> Path:
    with _explained(repository, revision):
        return Path(_client().hf_hub_download(repository, file, revision=revision, cache_dir=cache))


@contextmanager
def _explained(name: str, revision: str | None) -> Iterator[None]:
    """Turn the many errors of the hub's client into one line each."""
    from huggingface_hub import errors

    model = f"model {name!r}" + (f" at revision {revision}" if revision else "")
    try:
        yield
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        causes = error, error.__cause__
        statuses = {getattr(getattr(c, "response", None), "status_code", None) for c in causes}
        if any(isinstance(cause, errors.GatedRepoError) for cause in causes):
            raise PhrasemoverError(
                f"{model} is gated: accept its terms on the Hugging Face hub, and log in with "
                "`hf auth login` or by setting HF_TOKEN"
            ) from error
        if 403 in statuses:
            raise PhrasemoverError(
                f"access to {model} is forbidden (HTTP 403): a proxy or a firewall may block the "
                "Hugging Face hub, or your token may lack the permission"
            ) from error
        if any("Timeout" in type(cause).__name__ for cause in causes):
            raise PhrasemoverError(
                f"{model} is not cached and cannot be downloaded (the hub timed out): try again, "
                "or give the path of a model folder"
            ) from error
        if statuses & {401, 404} or isinstance(error, errors.HFValidationError):
            raise NotOnHub(
                f"{model} is not a file, a folder, an installed spaCy package or a model that the "
                "Hugging Face hub gives access to: check the spelling, or log in if it is private"
            ) from error
        reason = getattr(error, "strerror", None) or type(error).__name__
        raise PhrasemoverError(
            f"{model} is not cached and cannot be downloaded ({reason}): "
            "check the network and the spelling, or give the path of a model folder"
        ) from error
