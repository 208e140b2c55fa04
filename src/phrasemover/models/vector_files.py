"""Readers for the vector files of word2vec (text and binary), GloVe, fastText and spaCy.

spaCy itself need not be installed.
"""

import codecs
import importlib.util
import io
import itertools
import json
import re
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import msgpack
import numpy as np
from numpy.typing import NDArray

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io import open_binary

_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,12})\s*")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_FORMATS = {
    b"\xba\x16\x4f\x2f": "a fastText .bin model: use its .vec file",
    b"\x80": "a pickle: load it with gensim and pass the KeyedVectors, or use save_word2vec_format",
    b"PK\x03\x04": "a zip archive: unpack it first",
}
_MOST_DIMENSIONS = 100_000
_LONGEST_KEY = 10_000
# spaCy keys the names of its own labels by small numbers, not by hash. These are also words.
_SPACY_LABELS = {
    64: "ID", 74: "POS", 79: "HEAD", 101: "X", 380: "PERSON", 390: "LAW", 391: "DATE",
    392: "TIME", 393: "PERCENT", 394: "MONEY", 401: "agent", 407: "cc", 411: "cop", 423: "mark",
    424: "meta", 432: "number", 441: "possessive", 443: "prep", 449: "root",
}  # fmt: skip
_MULTIPLIER = 0xC6A4A7935BD1E995
_MASK = 2**64 - 1


class _Row(NamedTuple):
    place: str
    key: bytes
    vector: NDArray[np.float32]


def read_vectors(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Each key with its vector. Repeated and undecodable keys are skipped, with a count."""
    seen: set[str] = set()
    skipped: Counter[str] = Counter()
    with open_binary(path) as stream:
        for place, raw, vector in _rows(stream, path):
            if not np.isfinite(vector).all():
                raise PhrasemoverError(f"{path}, {place}: the vector holds NaN or infinity")
            try:
                key = raw.decode()
            except UnicodeDecodeError:
                skipped["not valid UTF-8"] += 1
                continue
            if key in seen:
                skipped["repeated; the first is kept"] += 1
                continue
            seen.add(key)
            yield key, vector
    if not seen:
        raise PhrasemoverError(f"{path} holds no word vectors")
    if skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        warn(f"{path}: skipped {skipped.total():,} keys ({reasons})")


def _rows(stream: IO[bytes], path: Path) -> Iterator[_Row]:
    first = stream.readline(limits.LINE_CHARACTERS)
    for magic, what in _OTHER_FORMATS.items():
        if first.startswith(magic):
            raise PhrasemoverError(f"{path} is {what}")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        stream = io.BytesIO((first + stream.read()).decode("utf-16", "replace").encode())
        first = stream.readline(limits.LINE_CHARACTERS)
    first = first.removeprefix(codecs.BOM_UTF8)
    header = _HEADER.fullmatch(first)
    if header is None:
        yield from _text_rows(_lines(first, stream, 1, path), None, path)
        return
    expected, dimensions = int(header[1]), int(header[2])
    if not 0 < dimensions <= _MOST_DIMENSIONS:
        raise PhrasemoverError(f"{path}, line 1: {dimensions:,} is not a usable vector length")
    sample = stream.read(max(2**16, 32 * dimensions))
    if _is_binary(sample, dimensions):
        rows = _binary_rows(sample, stream, dimensions, path)
    else:
        sample += stream.readline(limits.LINE_CHARACTERS)
        rows = _text_rows(_lines(sample, stream, 2, path), dimensions, path)
    count = 0
    for count, row in enumerate(rows, 1):  # noqa: B007
        yield row
    if count != expected:
        raise PhrasemoverError(
            f"{path}, line 1: the header promises {expected:,} vectors, but there are {count:,}"
        )


def _is_binary(sample: bytes, dimensions: int) -> bool:
    line = sample.lstrip().partition(b"\n")[0]
    if _trailing_numbers(line.split()) >= dimensions:
        return False
    values = line.partition(b" ")[2]
    return bool(_CONTROL.search(sample[:4_096])) or not values.isascii()


def _lines(start: bytes, stream: IO[bytes], first: int, path: Path) -> Iterator[tuple[int, bytes]]:
    rest = iter(lambda: stream.readline(limits.LINE_CHARACTERS), b"")
    for number, line in enumerate(itertools.chain(start.splitlines(), rest), first):
        if len(line) >= limits.LINE_CHARACTERS:
            raise PhrasemoverError(f"{path}, line {number}: too long for a row of a vector file")
        if line.strip():
            yield number, line


def _trailing_numbers(fields: list[bytes]) -> int:
    """How many fields at the end are numbers. The first field is always a key."""
    for count, field in enumerate(reversed(fields[1:])):
        try:
            float(field)
        except ValueError:
            return count
    return max(len(fields) - 1, 0)


def _text_rows(
    lines: Iterable[tuple[int, bytes]], dimensions: int | None, path: Path
) -> Iterator[_Row]:
    lines = iter(lines)
    head = list(itertools.islice(lines, 100))
    if dimensions is None and head:
        widths = Counter(_trailing_numbers(line.split()) for _, line in head)
        dimensions = widths.most_common()[0][0]
        if not dimensions:
            raise PhrasemoverError(f"{path}, line {head[0][0]}: expected a word and its numbers")
    doubtful = []
    for number, line in itertools.chain(head, lines):
        assert dimensions
        fields = line.split()
        if len(fields) == dimensions and line[:1].isspace():
            fields.insert(0, b" ")  # the key is itself a space
        try:
            with np.errstate(over="ignore"):
                vector = np.array(list(map(float, fields[1:][-dimensions:])), np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if len(vector) != dimensions:
            raise PhrasemoverError(
                f"{path}, line {number}: expected a word and {dimensions} numbers, "
                f"found {_trailing_numbers(fields)}"
            )
        if _trailing_numbers(fields[:-dimensions]):
            doubtful.append(number)
        yield _Row(f"line {number}", b" ".join(fields[:-dimensions]), vector)
    if doubtful:
        warn(
            f"{path}: {len(doubtful):,} rows, first on line {doubtful[0]}, have more than "
            f"{dimensions} numbers; the extra ones were read as part of the key"
        )


def _binary_rows(buffer: bytes, stream: IO[bytes], dimensions: int, path: Path) -> Iterator[_Row]:
    width, start = 4 * dimensions, 0
    for number in itertools.count(1):
        if len(buffer) - start < width + _LONGEST_KEY:
            buffer, start = buffer[start:] + stream.read(2**20 + width), 0
        space = buffer.find(b" ", start, start + _LONGEST_KEY)
        if space < 0 and not buffer[start:].strip():
            return
        if space < 0 or space + 1 + width > len(buffer):
            raise PhrasemoverError(f"{path}, row {number}: the binary file is cut off or damaged")
        vector = np.frombuffer(buffer, "<f4", dimensions, space + 1)
        yield _Row(f"row {number}", buffer[start:space].lstrip(b"\r\n"), vector)
        start = space + 1 + width


def spacy_vocab_in(folder: Path) -> Path | None:
    """The `vocab` folder of a pipeline, given it, the pipeline or the package around that."""
    for pattern in ("key2row", "vocab/key2row", "*/vocab/key2row"):
        for found in sorted(folder.glob(pattern)):
            return found.parent
    return None


def installed_spacy_vocab(name: str) -> Path | None:
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    if spec is None or not spec.submodule_search_locations:
        return None
    return spacy_vocab_in(Path(spec.submodule_search_locations[0]))


def spacy_keys(vocab: Path) -> tuple[list[str], list[int]]:
    """The words, most frequent first, and the row of each. Pruned tables share rows."""
    try:
        names = {
            _spacy_hash(text): text for text in json.loads((vocab / "strings.json").read_bytes())
        }
        names.update(_SPACY_LABELS)
        rows = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
        found = {names[key]: row for key, row in rows.items() if key in names}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise PhrasemoverError(f"{vocab} is not a readable spaCy vocabulary: {error}") from error
    if not found:
        raise PhrasemoverError(f"{vocab} lists no word vectors: use an _md or _lg package")
    return list(found), list(found.values())


def _spacy_hash(text: str) -> int:
    """MurmurHash64A with seed 1, which is how spaCy keys a string."""
    data = text.encode("utf-8", "surrogatepass")
    state = 1 ^ (len(data) * _MULTIPLIER & _MASK)
    blocks = len(data) // 8
    for block in struct.unpack_from(f"<{blocks}Q", data):
        block = block * _MULTIPLIER & _MASK
        state = (state ^ (block ^ block >> 47) * _MULTIPLIER) * _MULTIPLIER & _MASK
    if len(data) % 8:
        state = (state ^ int.from_bytes(data[8 * blocks :], "little")) * _MULTIPLIER & _MASK
    state = (state ^ state >> 47) * _MULTIPLIER & _MASK
    return state ^ state >> 47
