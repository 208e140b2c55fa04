"""Finding the sections of a document by the name that a user gives."""

import re
from collections.abc import Iterable, Sequence

from phrasemover.errors import PhrasemoverError
from phrasemover.readers import Document
from phrasemover.text.normalise import normalise

Headings = tuple[str, ...]
_MOST_LISTED = 80


def find_sections(documents: Sequence[Document], name: str) -> set[Headings]:
    """The paths of the sections that a name refers to, in any of the documents.

    A heading's whole number or title is preferred to its first words, and those to any others.
    Case, spacing and punctuation are ignored, and "Part II > Item 1" looks inside "Part II".
    """
    labels = {b.section: b.label for d in documents for b in d.blocks if b.kind == "heading"}
    *outer, wanted = map(_words, name.split(" > "))
    fits = {
        path: _fit(wanted, path[-1], label or "")
        for path, label in labels.items()
        if all(any(_fit(part, heading, "") for heading in path[:-1]) for part in outer)
    }
    if not any(fits.values()):
        raise PhrasemoverError(f"no section is named {name!r}: {_listing(labels)}")
    return {path for path, fit in fits.items() if fit == max(fits.values())}


def _words(text: str) -> str:
    """Lower-case words, numbers and single Japanese characters, each between two spaces."""
    parts = re.findall(r"[a-z0-9]+(?:\.\d+)*|\w", normalise(text).text.casefold())
    return f" {' '.join(parts)} "


def _fit(wanted: str, heading: str, label: str) -> int:
    whole, title = _words(heading), _words(heading[len(label) :])
    if wanted.isspace():
        return 0
    if wanted in (whole, title, _words(label)):
        return 3
    return 2 if whole.startswith(wanted) or title.startswith(wanted) else int(wanted in whole)


def _listing(paths: Iterable[Headings]) -> str:
    """As many levels of headings as fit a message."""
    depths = {" ".join(path[-1].split()): len(path) for path in reversed(list(paths))}
    if not depths:
        return "the documents have no headings"
    ranked = sorted(depths.values())
    deepest = max(ranked[0], ranked[_MOST_LISTED] - 1) if len(ranked) > _MOST_LISTED else ranked[-1]
    names = list(
        dict.fromkeys(" ".join(path[-1].split()) for path in paths if len(path) <= deepest)
    )
    more = f"; and {len(depths) - len(names):,} subsections" * (len(depths) > len(names))
    return f"the sections are {'; '.join(name[:70] for name in names)}{more}"
