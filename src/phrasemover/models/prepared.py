"""What is slow to work out from a model's files, kept until they change.

Small values are files of JSON. Weights that were prepared for running take a folder each.
"""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover.cache import cache_dir
from phrasemover.io import atomic_path

WEIGHTS_FILE = "weights.bin"
ARRAYS_FILE = "arrays.safetensors"
_CHECKSUMS = "checksums.json"
"""Written last, so a folder that lacks it was never finished."""
_VERSION = 3
_CHUNK = 2**18

Write = Callable[[Path], None]


def cache_key(files: Iterable[Path], *details: object) -> str:
    """A name that changes when one of the files or the details does."""
    statuses = [(path.resolve(), path.stat()) for path in files]
    stamps = [(str(path), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in statuses]
    return hashlib.sha256(ascii((stamps, details)).encode()).hexdigest()[:32]


def remembered(
    files: Iterable[Path],
    what: object,
    work_out: Callable[[], Any],
    still_holds: Callable[[Any], bool] = lambda value: True,
) -> Any:
    """The result of `work_out`, which must be JSON data that depends only on `files` and `what`."""
    path = cache_dir("derived") / f"{cache_key(files, what)}.json"
    with suppress(OSError, ValueError):
        if still_holds(kept := json.loads(path.read_bytes())):
            return kept
    value = work_out()
    with atomic_path(path) as temporary:
        temporary.write_text(json.dumps(value), "ascii")
    return value


def prepared_folder(
    name: str,
    sources: Sequence[Path],
    config: object,
    variant: object,
    prepare: Write,
    derived: tuple[str, Write] | None = None,
) -> Path:
    """The folder that `prepare` filled. One process prepares it while any others wait.

    It is prepared again if it is damaged, or if the `sources` or the `config` have changed.
    `derived` names one more file that is needed there, with what writes it from the others.
    """
    place = cache_dir("onnx") / cache_key([], str(sources[0]), variant)
    folder = place / cache_key(sources, config, _VERSION)
    if (files := _intact_files(folder)) and (derived is None or derived[0] in files):
        return folder
    from filelock import FileLock

    place.mkdir(exist_ok=True)
    with FileLock(place / "lock"):
        if not (files := _intact_files(folder)):
            logging.getLogger("phrasemover").info("preparing %s (once)", name)
            files = _filled(folder, prepare)
        if derived and derived[0] not in files:
            derived[1](folder / derived[0])
            files[derived[0]] = checksum(folder / derived[0])
        (folder / _CHECKSUMS).write_text(json.dumps(files), "ascii")
    return folder


def _filled(folder: Path, prepare: Write) -> dict[str, str]:
    for stale in filter(Path.is_dir, folder.parent.iterdir()):
        shutil.rmtree(stale, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    try:
        prepare(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return {path.name: checksum(path) for path in folder.iterdir() if path.name != _CHECKSUMS}


def _intact_files(folder: Path) -> dict[str, str]:
    """The checksum of each file, or nothing if one of them is not as it was written."""
    try:
        files = dict(json.loads((folder / _CHECKSUMS).read_bytes()))
        return files if all(checksum(folder / name) == files[name] for name in files) else {}
    except (OSError, ValueError, TypeError):
        return {}


def checksum(path: Path) -> str:
    """A hash of the sums of a file's chunks, which is quick enough to take at every start."""
    digest, chunk = hashlib.sha256(), np.empty(_CHUNK, np.uint8)
    with path.open("rb") as file:
        while size := file.readinto(chunk.data):
            chunk[size:] = 0
            digest.update(f"{size} {chunk.view(np.uint64).sum()} ".encode())
    return digest.hexdigest()[:16]
