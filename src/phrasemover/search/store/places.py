"""The documents of an index of passages, and where each passage stands in them.

    documents.txt  a line of JSON for each change to a document; the last line with an id holds
    places.i8      a row for each occurrence of a passage, in reading order
    metadata.txt   the rows of metadata whose files are not there now; the last line of JSON holds

A passage is stored once, as one of the index's texts, however many places it has.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import warn
from phrasemover.results.check import Passage
from phrasemover.results.hit import SECTION_JOINER, Id, Place
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.records import Records, checked_id
from phrasemover.tables.cells import cell_text
from phrasemover.tables.names import find_named
from phrasemover.transport.clouds import Integers

POSITION, START, END, SECTION, PAGE = range(5)
"""The fields of a row. A section is a place in its document's list, and page 0 is no page."""
WIDTH = 5
OWN_COLUMNS = ("file", "section", "page")
_COMPANY_COLUMNS = ("company", "companyname", "issuer", "registrant", "会社", "会社名", "企業名")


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
    """Why it could not be read the last time. It keeps the passages that it had before."""
    leads: Sequence[str] = ()
    """For each of `sections`, what its passages are read after, such as a table's caption."""
    company: str | None = None
    period: str | None = None
    """Whom and what the document reports on, where it says so."""
    encoding: str | None = None
    """The one that the caller stated. It holds for as long as the file's bytes stay the same."""
    reader: int = 0
    """The version of the code that cut it into passages."""


def company_in(extra: Mapping[str, Any]) -> str | None:
    """The company that a row of metadata names."""
    columns = find_named(list(extra), _COMPANY_COLUMNS)
    return cell_text(list(extra.values())[columns[0]]) or None if columns else None


def document_lines(documents: Iterable[StoredDocument], dropped: Iterable[Id] = ()) -> NDArray[Any]:
    changes = [*({"id": key} for key in dropped), *(document._asdict() for document in documents)]
    lines = (json.dumps(change, ensure_ascii=False, default=str) + "\n" for change in changes)
    return np.frombuffer("".join(lines).encode("utf-8", "surrogatepass"), np.uint8)


def metadata_line(rows: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    return {"metadata.txt": np.frombuffer(json.dumps(rows, default=str).encode() + b"\n", np.uint8)}


class Places:
    """The places in the documents that are present. Inconsistent arrays raise ValueError."""

    def __init__(self, store: Store) -> None:
        self.documents = _current_documents(store)
        """By their id as a string, in the order of their ids."""
        changes = np.count_nonzero(store.array("documents.txt") == ord("\n"))
        tables = store.array("metadata.txt").tobytes().splitlines()
        self.waiting_metadata = dict(json.loads(tables[-1])) if tables else {}
        """By file name, the rows that a document will get if it comes, or comes back."""
        self.superseded = bool(changes > len(self.documents)) or len(tables) > 1
        """Whether the store also has documents, or versions of them, that are no longer present."""
        self._listed = list(self.documents.values())
        stored = store.array("places.i8", WIDTH)
        self.stored_rows = len(stored)
        parts = [
            stored[document.first : document.first + document.rows] for document in self._listed
        ]
        self.rows = np.concatenate([stored[:0], *parts])
        self._owners = np.repeat(
            np.arange(len(parts)), [document.rows for document in self._listed]
        )
        self.positions = self.rows[:, POSITION].copy()
        sections = np.array([len(document.sections) for document in self._listed], np.int64)
        if (
            len(self.rows) != len(self._owners)
            or self.rows.min(initial=0) < 0
            or (self.rows[:, SECTION] >= sections[self._owners]).any()
        ):
            raise ValueError("places.i8 does not match the other files")

    def rows_of(self, position: int, wanted: NDArray[np.bool_] | None = None) -> list[int]:
        """The rows of a passage's places, among the wanted ones."""
        order, ordered = self._by_position
        rows = order[slice(*np.searchsorted(ordered, (position, position + 1)))]
        return [row for row in rows.tolist() if wanted is None or wanted[row]]

    @cached_property
    def _by_position(self) -> tuple[Integers, Integers]:
        order = np.argsort(self.positions, kind="stable")
        return order, self.positions[order]

    def of(
        self, position: int, records: Records, wanted: NDArray[np.bool_] | None = None
    ) -> tuple[Place, ...]:
        return tuple(self._place(row, records) for row in self.rows_of(position, wanted))

    def passage(self, row: int, records: Records) -> Passage:
        """The passage at one place, with all that it is read by."""
        document = self._listed[self._owners[row]]
        position, start, end, section, page = self.rows[row].tolist()
        text = records.text(position)
        if not document.reader and " | " in text:
            # The empty cells were dropped, so only the file can say which column a figure is in.
            warn(
                "an earlier release stored this index's table rows without their columns, so "
                "their figures cannot be confirmed: run `index` on the documents again"
            )
        return Passage(
            *(text, document.id, tuple(document.sections[section])),
            *(page or None, start, end),
            company=self.company_of(row),
            period=date.fromisoformat(document.period) if document.period else None,
            lead=document.leads[section] if document.leads else "",
        )

    def company_of(self, row: int) -> str | None:
        return self._company_names[self._owners[row]]

    @cached_property
    def _company_names(self) -> list[str | None]:
        return [company_in(document.extra) or document.company for document in self._listed]

    def passages_of(self, document: StoredDocument, records: Records) -> Iterator[Passage]:
        rows = np.flatnonzero(self._owners == self._listed.index(document))
        return (self.passage(row, records) for row in rows.tolist())

    @cached_property
    def companies(self) -> dict[str, Integers]:
        """The positions of the passages of each company's documents."""
        names = self._company_names
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        owners = np.array([numbers[name] for name in names], np.int64)[self._owners]
        return {name: self.positions[owners == n] for name, n in numbers.items() if name}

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
        """The arrays with nothing but the documents that are present."""
        firsts = np.searchsorted(self._owners, np.arange(len(self._listed))).tolist()
        moved = (
            document._replace(first=first)
            for document, first in zip(self._listed, firsts, strict=True)
        )
        arrays = {"documents.txt": document_lines(moved), "places.i8": self.rows}
        return arrays | (metadata_line(self.waiting_metadata) if self.waiting_metadata else {})

    @cached_property
    def extra_names(self) -> list[str]:
        return list(dict.fromkeys(name for document in self._listed for name in document.extra))

    def column(self, name: str) -> tuple[Sequence[Any], Integers]:
        """Some cells, and which of them each place has."""
        if name == "page":
            return [None, *range(1, self.rows[:, PAGE].max(initial=0) + 1)], self.rows[:, PAGE]
        if name == "section":
            firsts = np.cumsum([0, *(len(document.sections) for document in self._listed)])
            paths = [
                SECTION_JOINER.join(path) for document in self._listed for path in document.sections
            ]
            return paths, firsts[self._owners] + self.rows[:, SECTION]
        if name in self.extra_names:
            return [document.extra.get(name) for document in self._listed], self._owners
        return [document.id for document in self._listed], self._owners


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
