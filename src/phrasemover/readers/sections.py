"""Finding the part of a document that a user names, such as "Item 1A" or "Risk Factors"."""

import re
from collections.abc import Callable, Iterable, Sequence

from phrasemover.errors import PhrasemoverError
from phrasemover.readers.document import Block, Document
from phrasemover.text.normalise import normalise

Headings = tuple[str, ...]
"""The path of a section, outermost first."""

_ITEMS = re.compile(
    r"(?i)\W*items?\s(?:no\.?\s?)?"
    r"(\d+[A-D]?(?:\.\d\d)?(?:\.?(?:,?\s(?:and|&)\s|,\s?)\d+[A-D]?)*)\b\W*"
)
_POINTER = re.compile(
    r"(?i)incorporated (?:\w+ ){0,2}by reference|\b(?:see|refer to|reference is made)\b|に記載|参照"
    r"|\b(?:set forth|included|contained|presented|appears?|found|begins?|submitted)"
    r" (?:in|on|under|as)\b"
)
_COUNTERPARTS = (("Risk Factors", "事業等のリスク"),)
"""One section's titles in American and in Japanese reports. Either finds both."""
_LONGEST_POINTER = 800
"""In characters. A longer section says something itself, whatever else it points to."""
_SHORTEST_TITLE = 2
"""In words. A heading of one word turns up in too many sentences to be what they point to."""
_MOST_LISTED = 80


def find_section(
    documents: Sequence[Document], name: str, warn: Callable[[str], None]
) -> list[set[Headings]]:
    """The paths of a named section in an old and a new version of a document.

    An Item is also known by the title that an index, or the other document, gives it.
    """
    names = [
        name,
        *(n for pair in _COUNTERPARTS if _words(name) in map(_words, pair) for n in pair),
    ]
    found = [max((_sections(d, each) for each in names), key=lambda f: f[0]) for d in documents]
    best = max(fit for fit, _ in found)
    chosen = [paths if fit == best else set() for fit, paths in found]
    chosen = [
        paths | (set.union(*chosen) & _paths(d)) for paths, d in zip(chosen, documents, strict=True)
    ]
    titles = [without_item(path[-1]) for paths in chosen for path in paths]
    titles += [title for document in documents for title in _indexed_titles(document, name)]
    if _ITEMS.fullmatch(name.rpartition(" > ")[2]):
        chosen = [p or _titled(d, titles) for p, d in zip(chosen, documents, strict=True)]
    if not any(chosen):
        headings = [b.section for d in documents for b in d.blocks if b.kind == "heading"]
        raise PhrasemoverError(f"no section is named {name!r}: {_listing(headings)}")
    for which, document, paths in zip(("old", "new"), documents, chosen, strict=True):
        if not paths:
            warn(f"the {which} document has no section named {name!r}")
        elif pointer := _pointer(document, paths):
            targets = _pointed_to(document, pointer, paths)
            paths |= targets
            listed = "; ".join(sorted(path[-1] for path in targets))
            outcome = f"so it is compared with: {listed}" if targets else "which is not compared"
            warn(f"in the {which} document, {name!r} only points to another part, {outcome}")
    return chosen


def lies_under(block: Block, paths: Iterable[Headings]) -> bool:
    return any(block.section[: len(path)] == path for path in paths)


def _paths(document: Document) -> set[Headings]:
    return {block.section for block in document.blocks if block.kind == "heading"}


def _sections(document: Document, name: str) -> tuple[int, set[Headings]]:
    """How well the best headings fit a name, and their paths.

    A heading's whole number or title is preferred to its first words, and those to any others.
    Case, spacing and punctuation are ignored, and "Part II > Item 1" looks inside "Part II".
    """
    *outer, wanted = name.split(" > ")
    fits = {
        block.section: _fit(wanted, block.section[-1], block.label or "")
        for block in document.blocks
        if block.kind == "heading"
        and all(any(_fit(part, heading, "") for heading in block.section[:-1]) for part in outer)
    }
    best = max(fits.values(), default=0)
    return best, {path for path, fit in fits.items() if fit == best > 0}


def _fit(name: str, heading: str, label: str) -> int:
    if _ITEMS.fullmatch(name):
        return 3 if _item_numbers(name) & _item_numbers(heading) else 0
    wanted, whole = _words(name), _words(heading)
    titles = _words(heading[len(label) :]), _words(without_item(heading))
    if wanted.isspace():
        return 0
    if wanted in (whole, *titles, _words(label)):
        return 3
    return 2 if any(text.startswith(wanted) for text in (whole, *titles)) else int(wanted in whole)


def _words(text: str) -> str:
    """Lower-case words, numbers and single Japanese characters, each between two spaces."""
    parts = re.findall(r"[a-z0-9]+(?:\.\d+)*|\w", normalise(text).text.casefold())
    return f" {' '.join(parts)} "


def _item_numbers(text: str) -> set[str]:
    """Both 1 and 2 for "Items 1 and 2. Business and Properties"."""
    found = _ITEMS.match(text)
    return (
        set(re.findall(r"\d+(?:\.\d\d)?[A-D]?", found[1].upper().replace("AND", "")))
        if found
        else set()
    )


def without_item(heading: str) -> str:
    """The title of a heading such as "Item 1A. Risk Factors"."""
    found = _ITEMS.match(heading)
    return heading[found.end() :] if found else heading


def _indexed_titles(document: Document, name: str) -> Iterable[str]:
    """The titles that lines such as "Item 1A. | Risk Factors | 45" give to an Item."""
    wanted = _item_numbers(name.rpartition(" > ")[2])
    for block in document.blocks:
        for line in block.text.splitlines() if wanted and block.kind != "heading" else ():
            line = (
                line
                if _ITEMS.match(line) or not re.match(r"\d+[A-D]?\.? \|", line)
                else f"Item {line}"
            )
            if wanted & _item_numbers(line):
                yield re.split(
                    r" \||\.{2}|\s(?:pages?\s)?\d", without_item(line), flags=re.IGNORECASE
                )[0]


def _titled(document: Document, titles: Iterable[str]) -> set[Headings]:
    """The sections with one of some titles, or with the first few words of one."""
    wanted = [words for words in map(_words, titles) if not words.isspace()]
    headings = {path: _words(without_item(path[-1])) for path in _paths(document)}
    return {path for path, words in headings.items() if words in wanted} or {
        path
        for path, words in headings.items()
        if len(words.split()) > _SHORTEST_TITLE and any(title.startswith(words) for title in wanted)
    }


def _pointer(document: Document, paths: set[Headings]) -> str | None:
    """The text of a section that is short and sends the reader elsewhere."""
    prose = (block for block in document.blocks if block.kind in ("paragraph", "list item"))
    text = " ".join(block.text for block in prose if lies_under(block, paths))
    is_item = any(_ITEMS.match(path[-1]) or "【" in path[-1] for path in paths)
    return text if is_item and len(text) <= _LONGEST_POINTER and _POINTER.search(text) else None


def _pointed_to(document: Document, pointer: str, paths: set[Headings]) -> set[Headings]:
    """The other sections whose titles the pointer names, or that have its section's own title."""
    words = _words(pointer)
    titles = {path: _words(without_item(path[-1])) for path in _paths(document)}
    named = {
        p for p, title in titles.items() if len(title.split()) >= _SHORTEST_TITLE and title in words
    }
    named |= _titled(document, [without_item(path[-1]) for path in paths])
    return {path for path in named if not any(path == outer[: len(path)] for outer in paths)}


def _listing(paths: Sequence[Headings]) -> str:
    """As many levels of headings as fit a message."""
    depths = {" ".join(path[-1].split()): len(path) for path in reversed(paths)}
    if not depths:
        return "the documents have no headings"
    ranked = sorted(depths.values())
    deepest = max(ranked[0], ranked[_MOST_LISTED] - 1) if len(ranked) > _MOST_LISTED else ranked[-1]
    names = dict.fromkeys(" ".join(path[-1].split()) for path in paths if len(path) <= deepest)
    more = f"; and {len(depths) - len(names):,} subsections" if len(depths) > len(names) else ""
    return f"the sections are {'; '.join(name[:70] for name in names)}{more}"
