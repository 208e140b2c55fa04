"""An index's data: named arrays that only ever grow at the end."""

import mmap
import tempfile
import weakref
import zlib
from collections.abc import Mapping
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

MAPPED_FROM = 2**24
"""Bytes. A larger array lies in a file, so that memory stays flat however much is added."""


class Mark(NamedTuple):
    """An array as it was at some time: all that came later lies after `size`."""

    size: int = 0
    checksum: int = 0


class GrowingArray:
    def __init__(
        self, mark: Mark | None = None, content: Bytes | None = None, file: IO[bytes] | None = None
    ) -> None:
        """With a file, which must be unbuffered, what is appended goes there."""
        self.mark = mark or Mark()
        self._parts = [] if content is None else [content]
        self._file = file

    def append(self, values: NDArray[Any]) -> None:
        data = np.ascontiguousarray(values).reshape(-1).view(np.uint8)
        if not len(data):
            return
        if self._file is None and self.mark.size + len(data) > MAPPED_FROM:
            spill = tempfile.TemporaryFile(buffering=0, prefix="phrasemover-")  # noqa: SIM115
            weakref.finalize(self, spill.close)
            write_all(spill, self.content())
            self._file = spill
        if self._file is None:
            self._parts.append(data)
        else:
            self._parts = []
            self._file.seek(self.mark.size)
            write_all(self._file, data)
        self.mark = Mark(self.mark.size + len(data), zlib.crc32(data.data, self.mark.checksum))

    def rewind(self, mark: Mark) -> None:
        self._parts = [self.content()[: mark.size]] if self._file is None else []
        self.mark = mark

    def content(self) -> Bytes:
        if self._file is not None and not self._parts:
            self._parts = [mapped(self._file, self.mark.size)]
        if len(self._parts) != 1:
            self._parts = [np.concatenate([np.empty(0, np.uint8), *self._parts])]
        view = self._parts[0].view()
        view.flags.writeable = False
        return view


class Store(dict[str, GrowingArray]):
    """A name ends in the type of its numbers, such as `.i4`; one that is not there is empty."""

    @classmethod
    def of_files(cls, files: Mapping[str, Any]) -> "Store":
        """From the bytes of each file."""
        store = cls()
        store.put({name: np.frombuffer(content, np.uint8) for name, content in files.items()})
        return store

    def __missing__(self, name: str) -> GrowingArray:
        return self.setdefault(name, GrowingArray())

    def array(self, name: str, width: int | None = None) -> NDArray[Any]:
        values = (self[name] if name in self else GrowingArray()).content().view(dtype_of(name))
        return values if width is None else values.reshape(-1, width)

    def count(self, name: str) -> int:
        return self[name].mark.size // dtype_of(name).itemsize if name in self else 0

    def extend(self, arrays: Mapping[str, Any]) -> None:
        for name, values in arrays.items():
            if len(values):
                self[name].append(np.asarray(values, dtype_of(name)))

    def put(self, files: Mapping[str, Bytes]) -> None:
        for name, content in files.items():
            self[name].append(content)

    def marks(self) -> dict[str, Mark]:
        return {name: array.mark for name, array in sorted(self.items()) if array.mark.size}

    def rewind(self, marks: Mapping[str, Mark]) -> None:
        for name, array in self.items():
            array.rewind(marks.get(name, Mark()))


def dtype_of(name: str) -> np.dtype[Any]:
    kind = name.rpartition(".")[2]
    return np.dtype(np.uint8 if kind in ("json", "txt") else f"<{kind}")


def mapped(file: IO[bytes], size: int) -> Bytes:
    """The start of a file. It stays readable once the file is closed, replaced or deleted."""
    if size >= MAPPED_FROM // 16:
        return np.frombuffer(mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ), np.uint8)
    file.seek(0)
    return np.frombuffer(file.read(size), np.uint8).copy()


def write_all(file: IO[bytes], data: Bytes) -> None:
    """In pieces; a mapped source gives its pages back, so that copying takes no memory."""
    source: Any = data
    while isinstance(source, np.ndarray | memoryview):
        source = source.base if isinstance(source, np.ndarray) else source.obj
    done = 0
    while done < len(data):
        done += file.write(data[done : done + MAPPED_FROM].data)
        if isinstance(source, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            source.madvise(mmap.MADV_DONTNEED)
