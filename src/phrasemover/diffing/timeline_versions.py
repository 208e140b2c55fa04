"""Reading the versions of a timeline, with their order and dates."""

import datetime
import logging
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from phrasemover.diffing.comparer import as_document
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.readers import Document, read_document
from phrasemover.readers.corpus import folder_files
from phrasemover.results.timeline import Edition, first_day
from phrasemover.text.quantities import find_quantities

_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)"
_MONTH, _DAY = r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>[0-3]\d)"
_DATES_IN_FIGURES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}{_MONTH}{_DAY}(?:\d{{4}}|\d{{6}})?(?!\d)",
        rf"{_YEAR}[-_./](?P<month>\d\d?)[-_./](?P<day>\d\d?)(?!\d)",
        rf"{_YEAR}[-_ /]?q(?P<quarter>[1-4])(?!\d)",
        rf"(?<![a-z0-9])q(?P<quarter>[1-4])[-_ ]?{_YEAR}(?!\d)",
        rf"{_YEAR}[-_./]?{_MONTH}(?![0-9a-z])",
    )
]

Versions = list[tuple[Edition, Document]]


def read_versions(documents: Any, encoding: str | None = None) -> Versions:
    """Read what `timeline` takes. A folder is put in order, and anything else keeps its own."""
    if isinstance(documents, str | os.PathLike):
        named = _read_folder(Path(documents).expanduser(), encoding)
    elif isinstance(documents, Mapping):
        named = [(str(name), _read(own, str(name), encoding)) for name, own in documents.items()]
    elif isinstance(documents, Iterable) and not isinstance(documents, set | frozenset | bytes):
        sources = _as_paths(list(documents))
        named = [(n, _read(s, n, encoding)) for n, s in zip(_names(sources), sources, strict=True)]
    else:
        raise PhrasemoverError(
            f"documents must be a folder or a list of versions, not {type(documents).__name__}"
        )
    if len(named) < 2:
        raise PhrasemoverError(f"a timeline needs at least two versions, not {len(named)}")
    dates = [date_in(name) for name, _ in named]
    if (known := [date for date in dates if date]) != sorted(known, key=first_day):
        warn("the versions are compared in the order listed, which is not that of their dates")
    return [
        (Edition(at, name, date, date if date and known.count(date) == 1 else name), document)
        for at, ((name, document), date) in enumerate(zip(named, dates, strict=True))
    ]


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
    paths = {Path(source).parts for source in sources if isinstance(source, os.PathLike)}
    depth = 1
    while len({parts[-depth:] for parts in paths}) < len(paths):
        depth += 1
    return [
        "/".join(Path(s).parts[-depth:]) if isinstance(s, os.PathLike) else f"version {number}"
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
            named.append((path.relative_to(folder).as_posix(), document))
        else:
            warn(f"left out of the timeline: {path} has no text")
    named.sort(key=lambda item: _natural(item[0]))
    undated = [name for name, _ in named if not date_in(name)]
    if not undated:
        named.sort(key=lambda item: first_day(str(date_in(item[0]))))
    elif len(undated) < len(named):
        warn(
            f"{undated[0]} has no date in its name, so the versions are in the order of their names"
        )
    return named


def _natural(name: str) -> list[Any]:
    """A sort key under which v2 comes before v10, and v1 before v1.1."""
    parts = re.split(r"(\d+)", str(Path(name).with_suffix("")).casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def date_in(name: str) -> str | None:
    """The date in a file's name or its folders, as 2024-03-20, 2024-03, 2024-Q1 or 2024."""
    for pattern in _DATES_IN_FIGURES:
        if found := pattern.search(name):
            parts = found.groupdict()
            if "quarter" in parts:
                return f"{parts['year']}-Q{parts['quarter']}"
            if date := _written(parts["year"], parts["month"], parts.get("day")):
                return date
    spaced = re.sub(r"[-_./]|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])", " ", name).title()
    for quantity in find_quantities(spaced, "en" if name.isascii() else "ja"):
        if quantity.kind == "date" and isinstance(quantity.value, tuple) and quantity.value[0]:
            return _written(*quantity.value)
    return None


def _written(*parts: Any) -> str | None:
    """A year, month and day, of which the last ones may be None. None if there is no such day."""
    known = [int(part) for part in parts if part]
    try:
        return datetime.date(*(*known, 1, 1)[:3]).isoformat()[: 1 + 3 * len(known)]
    except ValueError:
        return None
