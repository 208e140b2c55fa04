"""The vectors of a spaCy package, read from its files so that spaCy need not be installed."""

import importlib.util
import json
import struct
from pathlib import Path

import msgpack

from phrasemover.errors import PhrasemoverError

# spaCy keys the names of its own labels by small numbers, not by hash. These are also words.
_LABELS = {
    64: "ID", 74: "POS", 79: "HEAD", 101: "X", 380: "PERSON", 390: "LAW", 391: "DATE",
    392: "TIME", 393: "PERCENT", 394: "MONEY", 401: "agent", 407: "cc", 411: "cop", 423: "mark",
    424: "meta", 432: "number", 441: "possessive", 443: "prep", 449: "root",
}  # fmt: skip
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
        rows = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
        found = {names[key]: row for key, row in rows.items() if key in names}
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise PhrasemoverError(f"{vocab} is not a readable spaCy vocabulary: {error}") from error
    if not found:
        raise PhrasemoverError(f"{vocab} lists no word vectors: use an _md or _lg package")
    return list(found), list(found.values())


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
