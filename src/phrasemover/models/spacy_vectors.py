"""The vectors of a spaCy package, read from its files so that spaCy need not be installed."""

import importlib.util
import json
import struct
from collections.abc import Iterator
from pathlib import Path

from phrasemover.errors import PhrasemoverError

# spaCy keys the names of its own labels by small numbers, not by hash. These are also words.
_LABELS = {
    64: "ID", 74: "POS", 79: "HEAD", 101: "X", 380: "PERSON", 390: "LAW", 391: "DATE",
    392: "TIME", 393: "PERCENT", 394: "MONEY", 401: "agent", 407: "cc", 411: "cop", 423: "mark",
    424: "meta", 432: "number", 441: "possessive", 443: "prep", 449: "root",
}  # fmt: skip
_INTEGER_WIDTHS = {0xCC: 1, 0xCD: 2, 0xCE: 4, 0xCF: 8, 0xD0: 1, 0xD1: 2, 0xD2: 4, 0xD3: 8}
_MULTIPLIER = 0xC6A4A7935BD1E995
_MASK = 2**64 - 1


def vocab_folder(folder: Path) -> Path | None:
    """The `vocab` folder of a pipeline, given it, the pipeline or the package around that."""
    for pattern in ("key2row", "vocab/key2row", "*/vocab/key2row"):
        for found in sorted(folder.glob(pattern)):
            return found.parent
    return None


def installed_package(name: str) -> Path | None:
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    if spec is None or not spec.submodule_search_locations:
        return None
    return vocab_folder(Path(spec.submodule_search_locations[0]))


def read_keys(vocab: Path) -> tuple[list[str], list[int]]:
    """The words, most frequent first, and the row of each. Pruned tables share rows."""
    try:
        names = {_hash(text): text for text in json.loads((vocab / "strings.json").read_bytes())}
        names.update(_LABELS)
        numbers = _map_integers((vocab / "key2row").read_bytes())
        found = {names[key]: row for key, row in zip(numbers, numbers, strict=True) if key in names}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise PhrasemoverError(f"{vocab} is not a readable spaCy vocabulary: {error}") from error
    if not found:
        raise PhrasemoverError(f"{vocab} lists no word vectors: use an _md or _lg package")
    return list(found), list(found.values())


def _map_integers(packed: bytes) -> Iterator[int]:
    """Keys and values, in turn, of a MessagePack map of integers."""
    position = {0xDE: 3, 0xDF: 5}.get(packed[0], 1)
    while position < len(packed):
        kind = packed[position]
        width = 0 if kind < 0x80 else _INTEGER_WIDTHS[kind]
        yield int.from_bytes(packed[position + 1 : position + 1 + width]) if width else kind
        position += 1 + width


def _hash(text: str) -> int:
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
