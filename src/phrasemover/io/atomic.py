"""Files that appear whole or not at all."""

import errno
import gzip
import io
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import StrPath, display_name

Inputs = Iterable[StrPath | None]

_STANDARD = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")


@contextmanager
def atomic_path(path: StrPath, inputs: Inputs = ()) -> Iterator[Path]:
    """A temporary file beside `path`, with its extension, that replaces it on success.

    `path` may not be one of `inputs` under any name, nor a file in an input folder. A link is
    followed. A device or a pipe, which cannot be replaced, is sent the finished file.
    """
    descriptor = _descriptor(path)
    existing = _status(path if descriptor is None else descriptor)
    _refuse_overwriting(path, existing, inputs)
    if existing and stat.S_ISDIR(existing.st_mode):
        raise PhrasemoverError(f"cannot write {path}: it is a folder; name a file")
    if descriptor is not None or (existing and not stat.S_ISREG(existing.st_mode)):
        with _sent_when_whole(path, descriptor) as temporary:
            yield temporary
        return
    target = Path(os.path.realpath(path))
    if existing and not os.access(target, os.W_OK):
        raise PhrasemoverError(f"cannot write {path}: it is read-only")
    temporary = target.with_name(f".phrasemover-{os.urandom(6).hex()}{target.suffix[:16]}")
    try:
        _create(temporary, path, existing)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_text(path: StrPath, text: str, inputs: Inputs = ()) -> None:
    """Write UTF-8 text atomically, compressed if the name ends in .gz."""
    with output_stream(path, inputs) as stream:
        stream.write(text.encode("utf-8", "backslashreplace"))


@contextmanager
def output_stream(path: StrPath, inputs: Inputs) -> Iterator[Any]:
    with atomic_path(path, inputs) as temporary, temporary.open("wb") as stream:
        if is_gzip_name(path):
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                yield compressed
        else:
            yield stream


@contextmanager
def text_output(path: StrPath | None, inputs: Inputs) -> Iterator[IO[str]]:
    """Standard output, or a UTF-8 file that appears whole or not at all."""
    if path is None or is_standard_output(path):
        # `command FILE >> FILE` would read its own output for ever.
        _refuse_overwriting("-", _status(1), inputs)
        yield sys.stdout
        sys.stdout.flush()
        return
    with output_stream(path, inputs) as file, io.TextIOWrapper(file, "utf-8", newline="") as text:
        yield text


def is_gzip_name(path: StrPath) -> bool:
    return str(path).lower().endswith(".gz")


def is_standard_output(path: StrPath | None) -> bool:
    return path is None or _descriptor(path) == 1


def _descriptor(path: StrPath) -> int | None:
    match = _DESCRIPTOR.fullmatch(str(path))
    return int(match[1]) if match else _STANDARD.get(str(path))


def _status(file: StrPath | int) -> os.stat_result | None:
    try:
        return os.stat(file)  # noqa: PTH116 - also takes a descriptor
    except (OSError, ValueError):
        return None


def _refuse_overwriting(path: StrPath, existing: os.stat_result | None, inputs: Inputs) -> None:
    if existing is None or not stat.S_ISREG(existing.st_mode):
        return
    for source in inputs:
        status = None if source is None else _status(0 if str(source) == "-" else source)
        if source is None or status is None:
            continue
        if os.path.samestat(status, existing) or (
            stat.S_ISDIR(status.st_mode)
            and _descriptor(path) is None
            and Path(path).resolve().is_relative_to(Path(source).resolve())
        ):
            target = "standard output" if is_standard_output(path) else path
            raise PhrasemoverError(
                f"writing to {target} would overwrite the input {display_name(source)}: "
                "choose another name"
            )


def _create(temporary: Path, path: StrPath, existing: os.stat_result | None) -> None:
    try:
        temporary.touch(0o600 if existing else 0o666, exist_ok=False)
    except FileNotFoundError:
        raise PhrasemoverError(f"cannot write {path}: its folder does not exist") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise PhrasemoverError(f"cannot write {path}: {error.strerror}") from error
    if existing:
        with suppress(OSError):  # Some file systems keep no permissions.
            temporary.chmod(stat.S_IMODE(existing.st_mode))


@contextmanager
def _sent_when_whole(path: StrPath, descriptor: int | None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="phrasemover-") as folder:
        temporary = Path(folder, "output" + Path(path).suffix)
        temporary.touch()
        yield temporary
        sys.stdout.flush()
        # Reopening /dev/stdout by name would empty a file that the shell is appending to.
        with (
            temporary.open("rb") as finished,
            open(path if descriptor is None else os.dup(descriptor), "wb") as target,  # noqa: PTH123
        ):
            shutil.copyfileobj(finished, target)
