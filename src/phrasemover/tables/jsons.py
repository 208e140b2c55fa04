"""Records from JSON and JSON Lines, told apart by content and not by name."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import too_large
from phrasemover.io.text import TextFile
from phrasemover.tables.cells import HeaderTest
from phrasemover.tables.names import TEXT, find_named, find_paired

Records = Callable[[], Iterator[tuple[int, Any]]]

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENING = re.compile(r'\s*(\{\s*"(?:[^"\\\n]|\\.)*+"\s*:|\[\s*(\{\s*"|\[\s*"|"[^\n]*?"\s*[,\]]))')
# What stands around JSON that was copied or annotated: a code fence, or comment lines on top.
_WRAPPING = re.compile(r"\A(?:\s*(?:```|//).*\n)+|^```[ \t]*$", re.MULTILINE)
_START_CHARACTERS = 2**16


def is_json(file: TextFile) -> bool:
    start = _unwrapped(file.read(_START_CHARACTERS))
    if file.source.suffix in _SUFFIXES:
        return start.lstrip().startswith(("{", "[", '"'))
    return _OPENING.match(start) is not None


def _unwrapped(text: str) -> str:
    return _WRAPPING.sub(lambda match: "\n" * match[0].count("\n"), text)


def json_records(
    file: TextFile, key: str | None, is_header: HeaderTest
) -> tuple[Records, str, list[str]]:
    """A function that yields numbered records, what their numbers count, and other keys."""
    if _is_json_lines(file):
        return lambda: _json_lines(file), "line", []
    text = file.read(limits.LOADED_BYTES)
    if len(text) > limits.LOADED_BYTES:
        raise too_large(file.name, limits.LOADED_BYTES)
    values = _parse_all(_unwrapped(text), file.name, 1)
    records = values
    if len(values) == 1 and (key is not None or not _is_record(values[0], is_header)):
        records = _records_in(values[0], file.name, key)
    other_keys = _keys_beside(values[0], records) if values else None
    return lambda: enumerate(records, 1), "record", other_keys or []


def _keys_beside(holder: Any, records: list[Any], depth: int = 3) -> list[str] | None:
    """The other keys of the objects that enclose the records; None if this one does not."""
    for key, item in holder.items() if isinstance(holder, dict) and depth else ():
        inner = [] if item is records else _keys_beside(item, records, depth - 1)
        if inner is not None:
            return [other for other in holder if other != key] + inner
    return None


def _is_json_lines(file: TextFile) -> bool:
    for size in (_START_CHARACTERS, limits.LINE_CHARACTERS):
        first, _, rest = _unwrapped(file.read(size)).lstrip().partition("\n")
        if rest.strip():
            break
    if not rest.strip() and not (file.source.suffix in _SUFFIXES[1:] and first.startswith("{")):
        return False
    try:
        json.loads(first, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _json_lines(file: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(), 1):
        if line.startswith(("//", "```")):
            continue
        for value in _parse_all(line, file.name, number):
            yield number, value


_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


def _parse_all(text: str, name: str, first_line: int) -> list[Any]:
    """The JSON values that follow one another in the text."""
    values, at = [], 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = _DECODER.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise PhrasemoverError(
            f"{name}: line {first_line + error.lineno - 1} is not valid JSON "
            f"({error.msg}, column {error.colno})"
        ) from error
    except (ValueError, RecursionError) as error:
        raise PhrasemoverError(
            f"{name}: the JSON from line {first_line} is nested too deeply or has a huge number"
        ) from error
    return values


def _is_record(value: Any, is_header: HeaderTest) -> bool:
    """Whether the value is one record, and not something that holds records."""
    if not isinstance(value, dict):
        return False
    texts = [key for key, item in value.items() if isinstance(item, str)]
    if find_paired(texts) or find_named(texts, TEXT[:2]):
        return True
    return is_header(texts) and not _record_lists(value)


def _records_in(value: Any, name: str, key: str | None) -> list[Any]:
    """The records of a list, of an object that holds one, or of an object of columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if key is not None:
        if key not in value:
            raise PhrasemoverError(f"{name} has no key {key!r}; it has {_listed(value)}")
        return _records_in(value[key], name, None)
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]  # pandas, orient="split"
    lists = _record_lists(value)
    if len(lists) > 1:
        raise PhrasemoverError(
            f"{name} holds several lists ({_listed(lists)}): choose one with --sheet"
        )
    return next(iter(lists.values()), None) or _transposed(value) or _keyed(value)


def _record_lists(value: dict[str, Any], depth: int = 2) -> dict[str, list[Any]]:
    found = {}
    for key, item in value.items():
        if isinstance(item, list) and item and isinstance(item[0], dict | list):
            found[key] = item
        elif isinstance(item, dict) and depth and len(inner := _record_lists(item, depth - 1)) == 1:
            found[key] = inner.popitem()[1]
    return found


def _transposed(columns: dict[str, Any]) -> list[Any]:
    """Records from {"text": ["a", "b"]}, or from pandas' {"text": {"0": "a", "1": "b"}}."""
    values = list(columns.values())
    if values and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
    named = find_paired(list(columns)) or find_named(list(columns), TEXT)
    if named and all(isinstance(v, dict) and v.keys() == values[0].keys() for v in values):
        return [{name: columns[name][row] for name in columns} for row in values[0]]
    return []


def _keyed(value: dict[str, Any]) -> list[Any]:
    """Records from {"id": {...}, ...} or {"id": "text", ...}; else the object is one record."""
    if all(isinstance(item, dict) for item in value.values()):
        return [{"id": key} | item for key, item in value.items()]
    if all(isinstance(item, str | None) for item in value.values()):
        return [{"id": key, "text": text} for key, text in value.items()]
    lists = [item for item in value.values() if isinstance(item, list)]
    return lists[0] if len(lists) == 1 else [value]


def _listed(keys: dict[str, Any]) -> str:
    return ", ".join(islice(keys, 12))
