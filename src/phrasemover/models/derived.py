"""Values that are slow to work out from a model's files, kept until the files change."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from phrasemover.cache import cache_dir
from phrasemover.io import atomic_path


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
