"""Where a model's files come from: a folder, or one commit of a Hugging Face repository."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from phrasemover.cache import cache_dir
from phrasemover.errors import PhrasemoverError
from phrasemover.io import atomic_path

_FIRST_FILES = ("config.json", "modules.json")
"""Every model has one of these at its top."""
_PROBE_SECONDS = 5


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
        from huggingface_hub import model_info

        with suppress(OSError, ValueError):
            return list(json.loads(self._listing_file.read_bytes()))
        try:
            found = model_info(self.repository, revision=self.revision, timeout=_PROBE_SECONDS)
        except Exception:  # the hub's errors and its HTTP client's share no base class
            return None
        return self.remember([file.rfilename for file in found.siblings or []])

    def remember(self, listing: list[str]) -> list[str]:
        with atomic_path(self._listing_file) as temporary:
            temporary.write_text(json.dumps(listing), "ascii")
        return listing

    @property
    def _listing_file(self) -> Path:
        key = hashlib.sha256(f"{self.repository}@{self.revision}".encode()).hexdigest()[:32]
        return cache_dir("listings") / f"{key}.json"


def open_hub(name: str, revision: str | None, organisation: str) -> HubFiles:
    """A cached snapshot if there is one, else a new one.

    As in sentence-transformers, a name with no owner is looked for under `organisation` too.
    """
    repositories = [name] if "/" in name else [f"{organisation}/{name}", name]
    for repository in reversed(repositories):
        with _explained(name, revision):
            if root := _cached_snapshot(repository, revision):
                return HubFiles(root, name, repository)
    for repository in repositories[:-1]:
        with suppress(NotOnHub):
            return _new_snapshot(name, repository, revision)
    return _new_snapshot(name, repositories[-1], revision)


def _cached_snapshot(repository: str, revision: str | None) -> Path | None:
    from huggingface_hub import constants, try_to_load_from_cache

    for place in (constants.HF_HUB_CACHE, None):
        for file in _FIRST_FILES:
            found = try_to_load_from_cache(repository, file, place or cache_dir("hub"), revision)
            if isinstance(found, str) and _can_be_completed(Path(found).parent):
                return Path(found).parent
    return None


def _can_be_completed(root: Path) -> bool:
    has_weights = any(path.suffix in (".onnx", ".safetensors", ".bin") for path in root.rglob("*"))
    return has_weights or _is_writable(root)


def _new_snapshot(name: str, repository: str, revision: str | None) -> HubFiles:
    from huggingface_hub import constants, list_repo_files

    with _explained(name, revision):
        pinned = {"revision": revision} if revision else {}
        listing = list_repo_files(repository, **pinned)
    first = next((file for file in _FIRST_FILES if file in listing), None)
    if first is None:
        raise PhrasemoverError(f"model {name!r} has neither a config.json nor a modules.json")
    _announce(repository)
    usual = Path(constants.HF_HUB_CACHE)
    path = _download(
        repository, first, revision, usual if _is_writable(usual) else cache_dir("hub")
    )
    files = HubFiles(path.parent, name, repository, announced=True)
    files.remember(listing)
    return files


def _announce(repository: str) -> None:
    logging.getLogger("phrasemover").info("downloading %s (once)", repository)


def _download(repository: str, file: str, revision: str | None, cache: Path) -> Path:
    from huggingface_hub import hf_hub_download

    with _explained(repository, revision):
        return Path(hf_hub_download(repository, file, revision=revision, cache_dir=cache))


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


@contextmanager
def _explained(name: str, revision: str | None) -> Iterator[None]:
    """Turn the many errors of the hub's client into one line each."""
    from huggingface_hub import errors

    model = f"model {name!r}" + (f" at revision {revision}" if revision else "")
    try:
        yield
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        if any(isinstance(cause, errors.GatedRepoError) for cause in (error, error.__cause__)):
            raise PhrasemoverError(
                f"{model} is gated: accept its terms on the Hugging Face hub, and log in with "
                "`hf auth login` or by setting HF_TOKEN"
            ) from error
        if status in (401, 403, 404) or isinstance(error, errors.HFValidationError):
            raise NotOnHub(
                f"{model} is not a file, a folder, an installed spaCy package or a model that the "
                "Hugging Face hub gives access to: check the spelling, or log in if it is private"
            ) from error
        reason = getattr(error, "strerror", None) or type(error).__name__
        raise PhrasemoverError(
            f"{model} is not cached and cannot be downloaded ({reason}): "
            "check the network and the spelling, or give the path of a model folder"
        ) from error
