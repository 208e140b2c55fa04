"""Texts from the containers that Python callers have."""

import numbers
from collections import deque
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from typing import Any

from phrasemover.errors import PhrasemoverError

_MISSING_TYPES = ("NAType", "NaTType", "MaskedConstant")


def as_texts(values: Any, name: str) -> list[Any]:
    """A list whose items are text, a list of tokens, None if missing, or some other object.

    Lists, tuples, generators, NumPy arrays and pandas, Polars and Arrow columns are accepted.
    `name` is the argument's name, for messages.
    """
    items = list(_iterable(values, name))
    if set(map(type, items)) == {list}:
        with suppress(TypeError):  # A token that is no string is named below.
            deque(map("".join, items), 0)
            return items
    return [item if type(item) is str else _item(item, name, at) for at, item in enumerate(items)]


def _iterable(values: Any, name: str) -> Iterable[Any]:
    kind = type(values).__name__
    if isinstance(values, str | bytes | bytearray):
        raise PhrasemoverError(f"{name} must be a list of texts, not one {kind}: write [text]")
    if hasattr(type(values), "columns"):
        raise PhrasemoverError(f'{name} must be one column, not a {kind}: write table["text"]')
    if isinstance(values, Mapping | Set):
        raise PhrasemoverError(f"{name} must be texts in a definite order, not a {kind}")
    if getattr(values, "shape", ())[1:] == (1,):  # Each text would pass for one token.
        raise PhrasemoverError(f"{name} must have one dimension: write array[:, 0]")
    listed = _unpacked(values)
    if isinstance(listed, str) or not isinstance(listed, Iterable):
        raise PhrasemoverError(f"{name} must be a list of texts, not {kind}")
    return listed


def _unpacked(value: Any) -> Any:
    """Python objects in place of an array's, a column's or a scalar's own."""
    for method in ("to_pylist", "tolist", "to_list", "as_py"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    return value


def _item(item: Any, name: str, at: int) -> Any:
    if type(item) is not list:
        if type(item).__name__ in _MISSING_TYPES:
            return None
        item = _unpacked(item)
    if isinstance(item, list) or type(item) is tuple:
        return _tokens(item, name, at)
    if isinstance(item, str):
        return str.__str__(item)
    if isinstance(item, numbers.Number) and item != item:  # NaN
        return None
    if isinstance(item, numbers.Number | bytes | bytearray | Mapping | Set):
        fix = "decode it" if isinstance(item, bytes) else "read the column as strings"
        raise PhrasemoverError(f"{name}[{at}] is {type(item).__name__}, not text: {fix}")
    return item


def _tokens(tokens: Any, name: str, at: int) -> list[str]:
    try:
        "".join(tokens)  # The fastest check that all of them are strings.
    except TypeError:
        bad = next(place for place, token in enumerate(tokens) if not isinstance(token, str))
        raise PhrasemoverError(
            f"{name}[{at}][{bad}] is {type(tokens[bad]).__name__}, but tokens must be strings"
        ) from None
    return tokens if type(tokens) is list else list(tokens)
