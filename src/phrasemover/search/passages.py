"""Cutting documents into passages, and working out what that changes in an index."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.checking.passages import document_passages
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.readers import Document
from phrasemover.readers.sentences import unwrap
from phrasemover.results.check import Passage
from phrasemover.results.hit import Id
from phrasemover.search.metadata import Metadata
from phrasemover.search.sources import Original
from phrasemover.search.store.places import (
    OWN_COLUMNS,
    WIDTH,
    Places,
    StoredDocument,
    document_lines,
    metadata_line,
)
from phrasemover.search.store.records import Entry, Records

_SAMPLED_DOCUMENTS = 8
_READER = 3
"""Raise it when documents are cut differently, so that a rerun reads unchanged files again."""


def passages_of(document: Document, unit: str) -> list[Passage]:
    """The sentences and table rows that `check` reads, or the paragraphs that those make up."""
    sentences = document_passages(document)
    if unit == "sentence":
        return sentences
    starts = [block.start for block in document.blocks]
    paragraphs = []
    for _, group in groupby(sentences, lambda p: np.searchsorted(starts, p.start, "right")):
        first, *others = group
        if others:
            written = document.readable[first.start : others[-1].end]
            first = replace(first, text=unwrap(written)[0].strip(), end=others[-1].end)
        paragraphs.append(first)
    return paragraphs


def sample_of(items: Sequence[Any]) -> Iterator[Any]:
    """The texts of some entries, or texts from a few of some documents, to tell the language by.

    A document that cannot be read is reported later.
    """
    if items and isinstance(items[0], Entry):
        yield from (entry.text for entry in items)
        return
    for original in items[:: len(items) // _SAMPLED_DOCUMENTS + 1]:
        try:
            blocks = original.read().blocks
        except PhrasemoverError:
            continue
        yield from (block.text for block in islice(blocks, 0, None, len(blocks) // 100 + 1))


class Written(NamedTuple):
    """What an index holds apart from its vectors. It can be read without the index's model."""

    records: Records
    places: Places


class DocumentChange:
    """Brings documents into an index, and drops others. Only passages that it lacks are encoded.

    `entries` must be read to the end before `closing_arrays` is called.
    """

    def __init__(
        self,
        unit: str,
        base: Written,
        documents: Iterable[Original],
        metadata: Metadata | None = None,
        dropped: Iterable[Id] | None = (),
        earlier: Written | None = None,
    ) -> None:
        """With `dropped` None, the given documents take the place of all that the index has.

        `earlier` is an index under other options that an empty `base` replaces. It gives the
        metadata, and the passages of the files that cannot be read now.
        """
        self._unit, self._base, self._documents = unit, base, documents
        self._earlier = earlier or base
        self._stored, self._replacing = self._earlier.places.documents, dropped is None
        self._dropped = set(self._stored if dropped is None else map(str, dropped))
        self._metadata = metadata
        self._waiting = Metadata(dict(self._earlier.places.waiting_metadata))
        self._texts, self._rows = len(base.records.present), base.places.stored_rows
        self._written: list[StoredDocument] = []
        self._new_rows: list[NDArray[np.int64]] = []
        self.counts = Counter(added=0, changed=0, unchanged=0, removed=0, unreadable=0)

    def entries(self) -> Iterator[Entry]:
        taken = [int(key) for key in self._stored if key.isdecimal() and not self._replacing]
        numbers, seen = count(max(taken, default=-1) + 1), set()
        documents = (inner for given in self._documents for inner in self._standing_for(given))
        for place, (original, number) in enumerate(zip(documents, numbers, strict=False)):
            key = number if original.id is None else original.id
            if str(key) in seen:
                raise PhrasemoverError(f"two documents have the id {key!r:.80}")
            seen.add(str(key))
            if not (self._metadata and self._metadata.is_file(original)):
                yield from self._take(key, original, self._extra(key, place, original))
                self._dropped.discard(str(key))
        none_read = self.counts.total() == self.counts["unreadable"]
        if self._replacing and none_read and (seen or self._stored):
            raise PhrasemoverError("there is no document that can be read: nothing was changed")
        if self._metadata:
            self._metadata.report()
        self.counts["removed"] = len(self._dropped & self._stored.keys())

    def _standing_for(self, given: Original) -> list[Original]:
        """A subfolder that cannot be listed stands for the files that the index has from it."""
        folder, prefix = given.content, f"{given.id}/"
        if not (isinstance(folder, Path) and os.path.isdir(folder)):  # noqa: PTH112 - never raises
            return [given]
        keys = [key for key in self._stored if key.startswith(prefix)]
        is_closed = keys and not os.access(folder, os.R_OK)
        inside = [given._replace(id=key, content=folder / key.removeprefix(prefix)) for key in keys]
        return inside if is_closed else [given]

    def closing_arrays(self) -> dict[str, NDArray[Any]]:
        dropped = sorted(self._dropped & self._base.places.documents.keys())
        arrays = {
            "documents.txt": document_lines(self._written, dropped),
            "places.i8": np.concatenate([np.empty((0, WIDTH), np.int64), *self._new_rows]),
        }
        waiting = self._still_waiting()
        return arrays | (
            metadata_line(waiting) if waiting != self._base.places.waiting_metadata else {}
        )

    def _still_waiting(self) -> dict[str, Any]:
        """A file that is merely away keeps its metadata. A removal or a new table ends that."""
        waiting = self._waiting.unused()
        if not self._replacing:
            waiting = {name: row for name, row in waiting.items() if name not in self._dropped}
        elif self._metadata:
            waiting = {}
        else:
            away = (self._stored[key] for key in sorted(self._dropped))
            waiting |= {str(document.id): document.extra for document in away if document.extra}
        return waiting | (self._metadata.unused() if self._metadata else {})

    def _extra(self, key: Id, place: int, original: Original) -> dict[str, Any]:
        waiting, old = self._waiting.row(key, original), self._stored.get(str(key))
        if self._metadata:
            name = place if original.id is None else key
            return _renamed({**(original.extra or {}), **self._metadata.row(name, original)})
        if original.extra:
            return _renamed({**(old.extra if old else waiting), **original.extra})
        return old.extra if old else _renamed(waiting)

    def _take(self, key: Id, original: Original, extra: dict[str, Any]) -> Iterator[Entry]:
        old, new = self._stored.get(str(key)), StoredDocument(key, "", extra)
        if old and not (old.rows and (self._replacing or str(key) not in self._dropped)):
            old = None
        try:
            digest = original.digest()
            if old and old.digest == digest:
                original = original._replace(encoding=original.encoding or old.encoding)
                is_read_alike = (old.reader, old.encoding) == (_READER, original.encoding)
                if is_read_alike and self._earlier is self._base:
                    self.counts["unchanged"] += 1
                    self._note(old._replace(extra=extra, reason=None))
                    return
            document = original.read()
        except PhrasemoverError as error:
            yield from self._unreadable(new._replace(reason=_without_path(error, original)), old)
            return
        if not (passages := passages_of(document, self._unit)):
            # A file that was emptied loses its passages, but an empty addition replaces nothing.
            empty = new._replace(reason=f"{key} holds no text")
            yield from self._unreadable(empty, None if self._replacing else old)
            return
        if old and old.digest != digest and not self._replacing:
            warn(f"{key} takes the place of the document that the index had under that name")
        self.counts["added" if not old else "unchanged" if old.digest == digest else "changed"] += 1
        period = document.period.isoformat() if document.period else None
        new = new._replace(digest=digest, company=document.company, period=period, reader=_READER)
        yield from self._place(new._replace(encoding=original.encoding), passages)

    def _unreadable(self, new: StoredDocument, old: StoredDocument | None) -> Iterator[Entry]:
        self.counts["unreadable"] += 1
        if old is None:
            warn(f"left out: {new.reason}")
            self._note(new)
            return
        warn(f"{new.reason} (the index keeps the passages that it had)")
        kept = old._replace(extra=new.extra, reason=new.reason)
        if self._earlier is self._base:
            self._note(kept)
        else:
            passages = self._earlier.places.passages_of(old, self._earlier.records)
            yield from self._place(kept._replace(reader=0), passages)

    def _note(self, document: StoredDocument) -> None:
        if self._base.places.documents.get(str(document.id)) != document:
            self._written.append(document)

    def _place(self, document: StoredDocument, passages: Iterable[Passage]) -> Iterator[Entry]:
        contexts: dict[tuple[tuple[str, ...], str], int] = {}
        rows = []
        for passage in passages:
            if passage.text not in self._positions:
                self._positions[passage.text] = self._texts
                self._texts += 1
                yield Entry(None, passage.text, {})
            context = contexts.setdefault((passage.section, passage.lead), len(contexts))
            span = passage.start, passage.end
            rows.append((self._positions[passage.text], *span, context, passage.page or 0))
        sections, leads = zip(*contexts, strict=True)
        self._written.append(
            document._replace(first=self._rows, rows=len(rows), sections=sections, leads=leads)
        )
        self._new_rows.append(np.array(rows, np.int64))
        self._rows += len(rows)

    @cached_property
    def _positions(self) -> dict[str, int]:
        """Of every stored passage, also those of documents that this change drops."""
        records = self._base.records
        return {records.text(position): position for position in range(len(records.present))}


def _without_path(error: PhrasemoverError, original: Original) -> str:
    """An index is passed on to others, so it does not say where its owner keeps the files."""
    if not isinstance(original.content, Path):
        return str(error)
    reason = str(error).replace(str(original.content), str(original.id))
    folder = original.content.parent
    return reason.replace(f"{folder}{os.sep}", "") if folder.parent != folder else reason


def _renamed(extra: Mapping[str, Any]) -> dict[str, Any]:
    return {f"input_{name}" if name in OWN_COLUMNS else name: cell for name, cell in extra.items()}
