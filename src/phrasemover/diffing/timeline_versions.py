"""Reading the versions of a timeline, with their order and dates."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from phrasemover.diffing.comparer import as_document
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.readers import Document, read_document
from phrasemover.readers.corpus import distinct_tails, folder_files, readable_name
from phrasemover.results.timeline import Edition
from phrasemover.text.dates import Period, find_date, month_in, possible_readings

Versions = list[tuple[Edition, Document]]


def read_versions(documents: Any, encoding: str | None = None) -> Versions:
    """Read what `timeline` takes, and put it in order of time.

    A list keeps the caller's order, unless that is merely alphabetical, as a shell's wildcard is.
    """
    is_folder = isinstance(documents, str | os.PathLike)
    if is_folder:
        named = _read_folder(Path(documents).expanduser(), encoding)
    elif isinstance(documents, Mapping):
        named = [(str(key), _read(text, str(key), encoding)) for key, text in documents.items()]
    elif isinstance(documents, Iterable) and not isinstance(documents, set | frozenset | bytes):
        sources = _as_paths(list(documents))
        named = [(n, _read(s, n, encoding)) for n, s in zip(_names(sources), sources, strict=True)]
    else:
        raise PhrasemoverError(
            f"documents must be a folder or a list of versions, not {type(documents).__name__}"
        )
    if len(named) < 2:
        raise PhrasemoverError(f"a timeline needs at least two versions, not {len(named)}")
    names = [name for name, _ in named]
    readings = possible_readings([find_date(name) for name in names])
    alphabetical = names in (sorted(names), sorted(names, key=str.casefold))
    order = list(range(len(names)))
    if is_folder or (alphabetical and all(readings[0])):
        order = _order_of_time(names, readings, is_folder)
    elif not any(map(_is_in_order, readings)):
        warn("the versions are compared in the order listed, which is not that of their dates")
    # A date that can be read in two ways is not shown.
    dates = [str(d[0]) if d[0] and len(set(d)) == 1 else None for d in zip(*readings, strict=True)]
    versions = []
    for position, listed in enumerate(order):
        (name, document), date = named[listed], dates[listed]
        label = date if date and dates.count(date) == 1 else name
        versions.append((Edition(position, name, date, label), document))
    return versions


def _order_of_time(
    names: list[str], readings: list[list[Period | None]], is_folder: bool
) -> list[int]:
    """The places of the names, oldest first. An order that is in doubt is refused."""
    by_name = sorted(range(len(names)), key=lambda place: _natural(names[place]))
    advice = "name the files as in 2024-03-05, or list them in order, oldest first"
    if undated := [name for name, date in zip(names, readings[0], strict=True) if not date]:
        months = [month_in(name) for name in names]
        clues = [months] if all(months) else readings
        if not any(_is_in_order([clue[place] for place in by_name]) for clue in clues):
            raise PhrasemoverError(
                f"the order of the versions is ambiguous, since {undated[0]} has no year in its "
                f"name: {advice}"
            )
        if len(undated) < len(names):
            warn(f"{undated[0]} has no date, so the versions are in the order of their names")
        return by_name
    orders = [sorted(by_name, key=lambda place: dates[place] or ()) for dates in readings]
    if all(order == orders[0] for order in orders):
        return orders[0]
    if not is_folder and list(range(len(names))) in orders:
        return list(range(len(names)))
    doubtful = next(n for n, *dates in zip(names, *readings, strict=True) if len(set(dates)) > 1)
    raise PhrasemoverError(
        f"the order of the versions is ambiguous, since the date in {doubtful} may begin with "
        f"its day or with its month: {advice}"
    )


def _is_in_order(dates: Iterable[Any]) -> bool:
    known = [date for date in dates if date]
    return known == sorted(known)


def _read(source: Any, name: str, encoding: str | None) -> Document:
    if isinstance(source, os.PathLike):
        return read_document(source, encoding)
    return as_document(source, name)


def _as_paths(sources: list[Any]) -> list[Any]:
    """A str is a text, as in `diff`, unless every one of them is the name of a file."""
    if sources and all(isinstance(s, str) and os.path.isfile(s) for s in sources):  # noqa: PTH113
        logging.getLogger("phrasemover").info("each version names a file, so those files are read")
        return [Path(source) for source in sources]
    return sources


def _names(sources: list[Any]) -> list[str]:
    """No more of each path than tells the files apart, since a page is passed on to others."""
    tails = distinct_tails(Path(source) for source in sources if isinstance(source, os.PathLike))
    return [
        readable_name(tails[Path(s)]) if isinstance(s, os.PathLike) else f"version {number}"
        for number, s in enumerate(sources, 1)
    ]


def _read_folder(folder: Path, encoding: str | None) -> list[tuple[str, Document]]:
    if not os.path.isdir(folder):  # noqa: PTH112  (Path.is_dir raises if it is given a long text)
        raise PhrasemoverError(
            f"{str(folder)[:80]!r} is not a folder: give a folder of versions, or two or more files"
        )
    named = []
    for path in folder_files(folder):
        try:
            document = read_document(path, encoding)
        except PhrasemoverError as error:
            warn(f"left out of the timeline: {error}")
            continue
        if document.blocks:
            named.append((readable_name(path.relative_to(folder).as_posix()), document))
        else:
            warn(f"left out of the timeline: {path} has no text")
    return named


def _natural(name: str) -> list[Any]:
    """A sort key under which v2 comes before v10, and v1 before v1.1."""
    parts = re.split(r"(\d+)", str(Path(name).with_suffix("")).casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
