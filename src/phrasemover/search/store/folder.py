"""An index on disk.

    index.json     the version, the data folder, and each file's size and checksum
    data-N/        one file for each array
    progress.json  while texts are being added: a line for each finished chunk
    lock           held by the one writer

Only index.json says what the index is, and it is replaced in one step. An update appends to the
files, after the sizes that readers know; a new index goes into a new data folder.
"""

import errno
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from filelock import FileLock, Timeout

from phrasemover.errors import PhrasemoverError
from phrasemover.io import write_text
from phrasemover.search.store.arrays import GrowingArray, Mark, Store, mapped, write_all

FORMAT = "phrasemover index"
VERSION = 3
MANIFEST, PROGRESS, _LOCK = "index.json", "progress.json", "lock"

_DATA = re.compile(r"data-([0-9]{1,18})")
_ARRAY = re.compile(r"[a-z-]{1,40}\.(json|txt|[iu]1|[if][48]|f2)")
_LEFT_OVER = re.compile(r"\.phrasemover-[0-9a-f]+\.json")
_READ_BYTES = 2**20


class Manifest(NamedTuple):
    data: str
    signature: str
    marks: dict[str, Mark]
    version: int = VERSION


def damaged(folder: Path, cause: object) -> PhrasemoverError:
    return PhrasemoverError(
        f"the index {folder} is damaged ({cause}): restore it or build it again"
    )


def sealed(manifest: Manifest, more: Mapping[str, Any] | None = None) -> str:
    """One line of JSON that carries its own checksum."""
    content = {"format": FORMAT, **(more or {}), **manifest._asdict()}
    return json.dumps(content | {"checksum": zlib.crc32(json.dumps(content).encode())}) + "\n"


def unsealed(line: bytes) -> tuple[Manifest, dict[str, Any]]:
    """Raises ValueError for whatever `sealed` did not write."""
    try:
        content = json.loads(line)
        if content["format"] != FORMAT:
            raise ValueError("it is not the file of an index")
        if type(content["version"]) is int and content["version"] > VERSION:
            raise PhrasemoverError(f"format version {content['version']} needs a newer phrasemover")
        if content.pop("checksum") != zlib.crc32(json.dumps(content).encode()):
            raise ValueError("its checksum is wrong")
        marks = {name: Mark(*mark) for name, mark in content["marks"].items()}
        sound = all(type(mark.size) is int and mark.size > 0 for mark in marks.values())
        if not (sound and all(map(_ARRAY.fullmatch, marks)) and _DATA.fullmatch(content["data"])):
            raise ValueError("it lists an impossible file")
        fields = content["data"], str(content["signature"]), marks, int(content["version"])
        return Manifest(*fields), content
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"it is incomplete: {error}") from error


def read_manifest(folder: Path) -> Manifest:
    try:
        return unsealed((folder / MANIFEST).read_bytes())[0]
    except (FileNotFoundError, NotADirectoryError):
        if (folder / PROGRESS).exists():
            cause = "its build has not finished; run it again to resume"
        else:
            cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise PhrasemoverError(f"{folder} is not an index: {cause}") from None
    except OSError as error:
        raise PhrasemoverError(f"cannot read {folder / MANIFEST}: {error.strerror}") from error
    except PhrasemoverError as error:
        raise PhrasemoverError(f"{folder}: {error}") from error
    except ValueError as error:
        raise damaged(folder, f"{MANIFEST}: {error}") from error


def read(folder: Path, verified: bool = True) -> tuple[Manifest, Store]:
    """The arrays, checked against their checksums unless told otherwise. It takes no lock."""
    manifest = read_manifest(folder)
    while True:
        try:
            with ExitStack() as stack:
                files = {
                    name: stack.enter_context((folder / manifest.data / name).open("rb"))
                    for name in manifest.marks
                }
                store = Store()
                for name, mark in manifest.marks.items():
                    if verified:
                        verify(files[name], name, mark)
                    store[name] = GrowingArray(mark, mapped(files[name], mark.size))
                return manifest, store
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError) as error:
            if (latest := read_manifest(folder)) == manifest:
                raise damaged(folder, f"{Path(error.filename).name} is missing") from error
            manifest = latest  # A writer has just replaced the index.
        except ValueError as error:
            raise damaged(folder, error) from error


def verify(file: IO[bytes], name: str, mark: Mark) -> None:
    file.seek(0)
    left, checksum = mark.size, 0
    while left and (data := file.read(min(left, _READ_BYTES))):
        left, checksum = left - len(data), zlib.crc32(data, checksum)
    if left:
        raise ValueError(f"{name} is cut short")
    if checksum != mark.checksum:
        raise ValueError(f"{name} has the wrong checksum")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and be its only writer. The lock ends with the process."""
    if folder.exists() and not folder.is_dir():
        raise PhrasemoverError(f"cannot write an index to {folder}: it is a file; name a folder")
    if folder.exists() and not _may_write(folder):
        raise PhrasemoverError(
            f"cannot write an index to {folder}: it holds other files; name a new or empty folder"
        )
    lock = FileLock(folder / _LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise PhrasemoverError(
            f"the index {folder} is locked by another writer: wait for it to finish"
        ) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise PhrasemoverError(f"cannot write an index to {folder}: {error.strerror}") from error
    try:
        yield
    except OSError as error:
        if error.errno and error.filename is None:
            error.filename = str(folder)
        raise
    finally:
        lock.release()


def _may_write(folder: Path) -> bool:
    """Whether the folder is an index, what is left of one, or empty. Others' files are safe."""
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    data = set(filter(_DATA.fullmatch, names))
    if not all(_holds_arrays(folder / name) for name in data):
        return False
    if MANIFEST in names and FORMAT.encode() in (folder / MANIFEST).read_bytes()[:64]:
        return True
    ours = {_LOCK, *data} | ({MANIFEST, PROGRESS} if data else set())
    return names <= ours


def _holds_arrays(data: Path) -> bool:
    with suppress(FileNotFoundError):
        names = [path.name for path in data.iterdir()] if data.is_dir() else [data.name]
        shown = [name for name in names if not name.startswith(".")]
        ours = not shown or any(name[-1].isdigit() or name == "engine.json" for name in shown)
        return ours and all(map(_ARRAY.fullmatch, shown))
    return True


class FolderStore(Store):
    """Arrays that are written straight into a data folder, under the lock."""

    def __init__(self, folder: Path, data: str, marks: Mapping[str, Mark]) -> None:
        self.folder, self.data = folder, data
        self._files: dict[str, IO[bytes]] = {}
        (folder / data).mkdir(exist_ok=True)
        for name, mark in marks.items():
            self[name] = GrowingArray(mark, file=self._open(name))

    def __missing__(self, name: str) -> GrowingArray:
        return self.setdefault(name, GrowingArray(file=self._open(name)))

    def _open(self, name: str) -> IO[bytes]:
        path = self.folder / self.data / name
        path.touch()
        return self._files.setdefault(name, path.open("r+b", buffering=0))

    def commit(self, signature: str) -> None:
        self.trim()
        for file in self._files.values():
            os.fsync(file.fileno())
        self.close()  # Windows cannot delete an open file, and the empty ones are deleted
        _publish(self.folder, Manifest(self.data, signature, self.marks()))

    def trim(self) -> None:
        """Give back the space of whatever was written after the arrays' ends."""
        for name, file in self._files.items():
            if os.fstat(file.fileno()).st_size != self[name].mark.size:  # it may be mapped
                file.truncate(self[name].mark.size)

    def close(self) -> None:
        for file in self._files.values():
            file.close()


def new_data(folder: Path) -> str:
    """The name of a data folder that no reader knows of."""
    found = (_DATA.fullmatch(path.name) for path in folder.iterdir())
    return f"data-{max((int(match[1]) for match in found if match), default=0) + 1}"


def write(folder: Path, store: Store, signature: str) -> None:
    """Replace the index in a locked folder."""
    manifest = Manifest(new_data(folder), signature, store.marks())
    data = folder / manifest.data
    try:
        data.mkdir()
        for name in manifest.marks:
            with (data / name).open("wb", buffering=0) as file:
                write_all(file, store[name].content())
                os.fsync(file.fileno())
    except BaseException:
        shutil.rmtree(data, ignore_errors=True)
        raise
    _publish(folder, manifest)


def _publish(folder: Path, manifest: Manifest) -> None:
    _sync(folder / manifest.data)
    write_text(folder / MANIFEST, sealed(manifest))
    _sync(folder)
    (folder / PROGRESS).unlink(missing_ok=True)
    tidy(folder, {manifest.data})
    for path in (folder / manifest.data).iterdir():
        if _ARRAY.fullmatch(path.name) and path.name not in manifest.marks:
            path.unlink()


def tidy(folder: Path, kept: set[str]) -> None:
    """Delete the data of replaced indexes and of builds that will not be resumed."""
    for path in folder.iterdir():
        if _DATA.fullmatch(path.name) and path.name not in kept:
            shutil.rmtree(path, ignore_errors=True)
        elif _LEFT_OVER.fullmatch(path.name):
            path.unlink(missing_ok=True)


def _sync(folder: Path) -> None:
    with suppress(OSError):  # Not every system can open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
