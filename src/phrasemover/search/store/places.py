"""The documents of an index of passages, and where each passage stands in them.

    documents.txt  a line of JSON for each change to a document; the last line with an id holds
    places.i8      a row for each occurrence of a passage, in reading order

A passage is stored once, as one of the index's texts, however many places it has.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.results.hit import SECTION_JOINER, Id, Place
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.records import Records, checked_id
from phrasemover.transport.clouds import Integers

POSITION, START, END, SECTION, PAGE = range(5)
"""The fields of a row. A section is a place in its document's list, and page 0 is no page."""
WIDTH = 5
OWN_COLUMNS = ("file", "section", "page")


class StoredDocument(NamedTuple):
    id: Id
    digest: str
    """Of its content, to tell whether it has changed."""
    extra: dict[str, Any]
    first: int = 0
    rows: int = 0
    """Its places are this many rows from `first` on."""
    sections: Sequence[Sequence[str]] = ()
    reason: str | None = None
    """Why it could not be read, if it could not."""


def document_lines(documents: Iterable[StoredDocument], dropped: Iterable[Id] = ()) -> NDArray[Any]:
    changes = [*({"id": key} for key in dropped), *(own._asdict() for own in documents)]
    lines = (json.dumps(change, ensure_ascii=False, default=str) + "\n" for change in changes)
    return np.frombuffer("".join(lines).encode("utf-8", "surrogatepass"), np.uint8)


class Places:
    """The places in the documents that are present. Inconsistent arrays raise ValueError."""

    def __init__(self, store: Store) -> None:
        self.documents = _current_documents(store)
        """By their id as a string, in the order of their ids."""
        changes = np.count_nonzero(store.array("documents.txt") == ord("\n"))
        self.superseded = bool(changes > len(self.documents))
        """Whether the store also has documents, or versions of them, that are no longer present."""
        self._listed = list(self.documents.values())
        stored = store.array("places.i8", WIDTH)
        self.stored_rows = len(stored)
        parts = [stored[own.first : own.first + own.rows] for own in self._listed]
        self.rows = np.concatenate([stored[:0], *parts])
        self._owners = np.repeat(np.arange(len(parts)), [own.rows for own in self._listed])
        self.positions = self.rows[:, POSITION].copy()
        sections = np.array([len(own.sections) for own in self._listed], np.int64)
        if (
            len(self.rows) != len(self._owners)
            or self.rows.min(initial=0) < 0
            or (self.rows[:, SECTION] >= sections[self._owners]).any()
        ):
            raise ValueError("places.i8 does not match the other files")

    def of(
        self, position: int, records: Records, wanted: NDArray[np.bool_] | None = None
    ) -> tuple[Place, ...]:
        """The places of a passage, among the wanted rows."""
        rows = np.flatnonzero(self.positions == position)
        return tuple(
            self._place(int(row), records) for row in rows if wanted is None or wanted[row]
        )

    def _place(self, row: int, records: Records) -> Place:
        document = self._listed[self._owners[row]]
        _, start, end, section, page = self.rows[row].tolist()
        before, after = (
            records.text(self.positions[other])
            if 0 <= other < len(self.rows) and self._owners[other] == self._owners[row]
            else ""
            for other in (row - 1, row + 1)
        )
        headings, extra = tuple(document.sections[section]), dict(document.extra)
        return Place(document.id, headings, page or None, start, end, before, after, extra)

    def renumbered(self) -> dict[str, NDArray[Any]]:
        """Both arrays with nothing but the documents that are present."""
        firsts = np.searchsorted(self._owners, np.arange(len(self._listed))).tolist()
        moved = (own._replace(first=at) for own, at in zip(self._listed, firsts, strict=True))
        return {"documents.txt": document_lines(moved), "places.i8": self.rows}

    @cached_property
    def extra_names(self) -> list[str]:
        return list(dict.fromkeys(name for own in self._listed for name in own.extra))

    def column(self, name: str) -> tuple[Sequence[Any], Integers]:
        """Some cells, and which of them each place has."""
        if name == "page":
            return [None, *range(1, self.rows[:, PAGE].max(initial=0) + 1)], self.rows[:, PAGE]
        if name == "section":
            firsts = np.cumsum([0, *(len(own.sections) for own in self._listed)])
            paths = [SECTION_JOINER.join(path) for own in self._listed for path in own.sections]
            return paths, firsts[self._owners] + self.rows[:, SECTION]
        if name in self.extra_names:
            return [own.extra.get(name) for own in self._listed], self._owners
        return [own.id for own in self._listed], self._owners


def _current_documents(store: Store) -> dict[str, StoredDocument]:
    found = {}
    for line in store.array("documents.txt").tobytes().splitlines():
        change = json.loads(line.decode("utf-8", "surrogatepass"))
        key = str(checked_id(change["id"]))
        if "digest" in change:
            found[key] = StoredDocument(**change | {"extra": dict(change["extra"])})
        else:
            del found[key]
    return dict(sorted(found.items(), key=lambda item: (isinstance(item[1].id, str), item[1].id)))
