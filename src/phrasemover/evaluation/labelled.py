"""Labelled pairs as Python callers give them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from phrasemover.batching import batch_slices
from phrasemover.errors import PhrasemoverError
from phrasemover.scoring.measure import Measure
from phrasemover.tables import as_texts
from phrasemover.transport.clouds import Floats


class Labelled(NamedTuple):
    firsts: list[Any]
    seconds: list[Any]
    labels: Floats
    """NaN where missing."""

    def chunks(
        self, most: int = 2_000, progress: Callable[[int], None] | None = None
    ) -> Iterator[tuple[list[Any], list[Any]]]:
        """Stretches that are small enough to hold encoded. `progress` is told of each when done."""
        for part in batch_slices(list(zip(self.firsts, self.seconds, strict=True)), most):
            yield self.firsts[part], self.seconds[part]
            if progress:
                progress(part.stop - part.start)


def labelled(xs: Iterable[Any], ys: Iterable[Any], labels: Iterable[Any]) -> Labelled:
    """Measures go back to their text, since each method encodes in its own way."""
    firsts, seconds = (
        [item.text if isinstance(item, Measure) else item for item in as_texts(texts, name)]
        for texts, name in ((xs, "xs"), (ys, "ys"))
    )
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise PhrasemoverError(f"labels must be a list of numbers, not {type(labels).__name__}")
    values = np.array([_label(label, place) for place, label in enumerate(labels)], np.float64)
    if not len(firsts) == len(seconds) == len(values):
        raise PhrasemoverError(
            f"xs, ys and labels differ in length: {len(firsts)}, {len(seconds)}, {len(values)}"
        )
    check_enough(values[~np.isnan(values)], 3)
    return Labelled(firsts, seconds, values)


def _label(label: Any, place: int) -> float:
    if label is None or type(label).__name__ == "NAType":
        return np.nan
    try:
        if not np.isinf(value := float(label)):
            return value
    except (TypeError, ValueError):
        pass
    raise PhrasemoverError(f"labels[{place}] is {label!r:.40}, not a number")


def check_enough(labels: Floats, least: int) -> None:
    if len(labels) < least:
        raise PhrasemoverError(
            f"only {len(labels)} pairs have a label and can be scored; at least {least} are needed"
        )
    if labels.min() == labels.max():
        raise PhrasemoverError(f"every label is {labels[0]:g}, so there is nothing to agree with")
