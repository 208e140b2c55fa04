"""Bytes from a file or a pipe, decompressed and within the limits."""

import gzip
import io
import logging
import os
import re
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from phrasemover import limits
from phrasemover.errors import PhrasemoverError

StrPath = str | os.PathLike[str]

_BLOCK = 2**18
_HEAD = 2**16
_HIGHEST_RATIO = 100  # Real text shrinks about fourfold.
_GZIP = b"\x1f\x8b"
_OTHER_COMPRESSION = {
    "bzip2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "7-Zip": rb"7z\xbc\xaf",
}


def display_name(path: StrPath) -> str:
    return "standard input" if str(path) == "-" else str(path)


def notice(name: str, choice: str) -> None:
    """Tell the user what a reader has chosen for a file."""
    logging.getLogger("phrasemover").info("%s: %s", name, choice)


def format_suffix(path: StrPath) -> str:
    """The extension that names the format: ".csv" for both a.CSV and a.csv.gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_binary(path: StrPath) -> Iterator[io.BufferedReader]:
    """A buffered stream of the file's bytes, decompressed if they are gzip under any name."""
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else _open(path) as stream:
        yield _decompressed(stream, display_name(path))


def _open(path: StrPath) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except IsADirectoryError:
        raise PhrasemoverError(f"{path} is a folder, where a file is needed") from None
    except OSError as error:
        raise PhrasemoverError(f"cannot read {path}: {error.strerror}") from error


def _decompressed(stream: IO[bytes], name: str) -> io.BufferedReader:
    magic = stream.read(8)
    for method, pattern in _OTHER_COMPRESSION.items():
        if re.match(pattern, magic):
            raise PhrasemoverError(
                f"{name} is compressed by {method}, and only gzip is read: unpack it"
            )
    if magic.startswith(_GZIP):
        return io.BufferedReader(_Gunzipped(_Rejoined(magic, stream), name), _BLOCK)
    if isinstance(stream, io.BufferedReader) and stream.seekable():
        stream.seek(-len(magic), os.SEEK_CUR)
        return stream
    return io.BufferedReader(_Rejoined(magic, stream), _BLOCK)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were taken from its start put back."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest
        self.consumed = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer))
        data += self._rest.read(len(buffer) - len(data))
        buffer[: len(data)] = data
        self.consumed += len(data)
        return len(data)


class _Gunzipped(io.RawIOBase):
    def __init__(self, packed: _Rejoined, name: str) -> None:
        self._packed, self._name, self._total = packed, name, 0
        self._gzip = gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._gzip.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise PhrasemoverError(
                f"{self._name}: the gzip data is damaged or cut off ({error})"
            ) from error
        self._total += count
        if self._total > limits.DECOMPRESSED_BYTES:
            raise too_large(self._name, limits.DECOMPRESSED_BYTES)
        if self._total > max(limits.LOADED_BYTES, _HIGHEST_RATIO * self._packed.consumed):
            raise PhrasemoverError(
                f"{self._name} grows over {_HIGHEST_RATIO} times, to more than the limit of "
                f"{limits.LOADED_BYTES:,} bytes: if that is intended, unpack it first"
            )
        return count


def open_archive(stream: IO[bytes], name: str, limit: int | None = None) -> zipfile.ZipFile:
    """A ZIP archive, whose entries are read in memory and never written out.

    The limit is on all entries together, once unpacked; by default it is that of a document.
    An entry that holds more than the archive says is found to be damaged when it is read.
    """
    archive = zipfile.ZipFile(stream)
    entries, limit = archive.infolist(), limit or limits.DOCUMENT_BYTES
    if len(entries) > limits.ARCHIVE_ENTRIES:
        raise PhrasemoverError(
            f"{name} has {len(entries):,} entries, over the limit of {limits.ARCHIVE_ENTRIES:,}"
        )
    if sum(entry.file_size for entry in entries) > limit:
        raise too_large(name, limit)
    return archive


@contextmanager
def reading_as(name: str, kind: str) -> Iterator[None]:
    """Whatever a damaged file makes a parser raise becomes one line that names the file."""
    try:
        yield
    except (PhrasemoverError, MemoryError, Warning):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise PhrasemoverError(f"{name} is not a readable {kind}: {cause}") from error


def too_large(name: str, limit: int) -> PhrasemoverError:
    return PhrasemoverError(
        f"{name} holds more than the limit of {limit:,} bytes, once decompressed: split it"
    )


def line_too_long(name: str, number: int | None = None) -> PhrasemoverError:
    line = f"line {number}" if number else "a line"
    return PhrasemoverError(
        f"{name}: {line} is longer than the limit of {limits.LINE_CHARACTERS:,} characters"
    )


def _blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """The stream in blocks, stopping early at a line that is too long in any encoding."""
    block = stream.read(_BLOCK)
    # A whole JSON file may be a single line.
    is_json = block.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith((b"[", b"{"))
    longest = limits.LOADED_BYTES if is_json else 4 * limits.LINE_CHARACTERS
    unbroken = 0
    while block:
        unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
        if unbroken > longest:
            raise too_large(name, longest) if is_json else line_too_long(name)
        yield block
        block = stream.read(_BLOCK)


class InputFile:
    """An input that can be read more than once, one pass at a time.

    Encoding, quoting and columns are settled from the whole file before any row is used, so
    a pipe is first copied to a nameless temporary file.
    """

    def __init__(self, path: StrPath) -> None:
        self.name = display_name(path)
        self.suffix = format_suffix(path)
        self._path = path
        is_file = str(path) != "-" and os.path.isfile(path)  # noqa: PTH113 - never raises
        self._copy = None if is_file else self._spool()
        with self.open() as stream:
            self.head = stream.read(_HEAD)

    def _spool(self) -> IO[bytes]:
        copy = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the source
        weakref.finalize(self, copy.close)
        with open_binary(self._path) as stream:
            for block in _blocks(stream, self.name):
                copy.write(block)
                if copy.tell() > limits.DECOMPRESSED_BYTES:
                    raise too_large(self.name, limits.DECOMPRESSED_BYTES)
        copy.flush()
        return copy

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        if self._copy is None:
            with open_binary(self._path) as stream:
                yield stream
        else:
            with open(self._copy.fileno(), "rb", closefd=False) as stream:
                stream.seek(0)
                yield stream

    def sample(self) -> bytes:
        """Whole characters to tell the encoding by: the first lines that are not plain ASCII."""
        if b"\0" in self.head:  # In UTF-16 and UTF-32, a line feed byte need not end a line.
            return self.head
        lines = bytearray()
        with self.open() as stream:
            for block in _blocks(stream, self.name):
                if not _is_plain(block):
                    block += stream.readline(4 * limits.LINE_CHARACTERS)
                    lines += b"".join(own for own in block.splitlines(True) if not _is_plain(own))
                if len(lines) > _HEAD:
                    break
        return bytes(lines)

    @contextmanager
    def open_seekable(self, kind: str) -> Iterator[IO[bytes]]:
        """For the library of a format, of that kind, that keeps its directory at the end."""
        with reading_as(self.name, kind), self.open() as stream:
            yield stream if stream.seekable() else io.BytesIO(self.read(limits.LOADED_BYTES))

    def read(self, limit: int) -> bytes:
        """All of the bytes, unless there are more than the limit."""
        data = bytearray()
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                data += block
                if len(data) > limit:
                    raise too_large(self.name, limit)
        return bytes(data)


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\x1b$" not in data  # ISO-2022-JP is ASCII with such escapes.
