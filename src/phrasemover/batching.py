"""Cutting a long series of texts into batches that are small enough to hold encoded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")

_CHARACTERS_A_TOKEN = 6


def characters_in(item: Any) -> int:
    """The length of a text, of a list of tokens (estimated), or of all the texts in a tuple."""
    if isinstance(item, tuple):
        return sum(map(characters_in, item))
    if isinstance(item, list):
        return _CHARACTERS_A_TOKEN * len(item)
    return len(item) if isinstance(item, str) else 0


def batches(
    items: Iterable[Item],
    most_items: int = 2_000,
    most_characters: int = 500_000,
    size: Callable[[Item], int] = characters_in,
) -> Iterator[list[Item]]:
    """Group consecutive items. A batch ends with the item that reaches either limit."""
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += size(item)
        if len(batch) == most_items or characters >= most_characters:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def batch_slices(
    items: Sequence[Any], most_items: int = 2_000, most_characters: int = 500_000
) -> list[slice]:
    """Where each of the `batches` of a sequence starts and stops."""
    slices: list[slice] = []
    for batch in batches(items, most_items, most_characters):
        start = slices[-1].stop if slices else 0
        slices.append(slice(start, start + len(batch)))
    return slices
