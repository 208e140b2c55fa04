"""Where derived files are kept between runs."""

import atexit
import functools
import os
import shutil
import tempfile
from pathlib import Path

from platformdirs import user_cache_dir

from phrasemover.errors import warn


def cache_dir(kind: str) -> Path:
    """An existing, writable folder for cached files of one kind.

    It lies under $PHRASEMOVER_CACHE, else in the user's cache folder. If that cannot be written,
    a private temporary folder stands in until the process ends.
    """
    chosen = os.environ.get("PHRASEMOVER_CACHE") or user_cache_dir("phrasemover", appauthor=False)
    # Unlike Path.expanduser, this does not raise for a user who has no home folder.
    root = Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111
    if make_writable(root / kind):
        return root / kind
    folder = _stand_in(root) / kind
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def make_writable(folder: Path) -> bool:
    """Create a folder if need be, and say whether files can be written in it.

    On Windows `os.access` ignores a folder's permissions, and `tempfile` retries for hours.
    """
    probe = folder / f".phrasemover-{os.urandom(6).hex()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch(exist_ok=False)
        probe.unlink(missing_ok=True)
    except OSError:
        return False
    return True


@functools.cache
def _stand_in(root: Path) -> Path:
    warn(
        f"cannot write to the cache folder {root}, so nothing is kept for the next run: "
        "set PHRASEMOVER_CACHE to a writable folder"
    )
    folder = Path(tempfile.mkdtemp(prefix="phrasemover-cache-"))
    atexit.register(_remove, folder, os.getpid())
    return folder


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child inherits exit handlers, but not the folder.
        shutil.rmtree(folder, ignore_errors=True)
