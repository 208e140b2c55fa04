"""Cutting documents into passages, and working out what that changes in an index."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.readers import Block, Document
from phrasemover.readers.sentences import document_sentences, unwrap
from phrasemover.results.hit import Id
from phrasemover.search.sources import Original
from phrasemover.search.store.places import (
    OWN_COLUMNS,
    WIDTH,
    Places,
    StoredDocument,
    document_lines,
)
from phrasemover.search.store.records import Entry, Records
from phrasemover.text.language import detect_language

_SAMPLED_DOCUMENTS = 8


class CutPassage(NamedTuple):
    text: str
    """On one line, so that it recurs however it was wrapped."""
    start: int
    end: int
    block: Block


def passages_of(document: Document, unit: str) -> Iterator[CutPassage]:
    """Leaves out running heads, page and list numbers, and whatever has no letter or digit."""
    if unit == "sentence":
        spans = [(s.start, s.end, document.blocks[s.block]) for s in document_sentences(document)]
    else:
        spans = [(block.start, block.end, block) for block in document.blocks]
    for start, end, block in spans:
        if block.kind == "list item":
            start = max(start, block.start + len(block.label or ""))
        written = document.readable[start:end].lstrip()
        if block.kind != "furniture" and any(map(str.isalnum, written)):
            yield CutPassage(unwrap(written)[0].strip(), end - len(written), end, block)


def language_of(documents: list[Original]) -> str:
    """Told from a few documents, spread evenly. Those that cannot be read are reported later."""
    sample: list[str] = []
    for original in documents[:: len(documents) // _SAMPLED_DOCUMENTS + 1]:
        try:
            texts = [passage.text for passage in passages_of(original.read(), "paragraph")]
        except PhrasemoverError:
            continue
        sample += islice(texts, 0, None, len(texts) // 100 + 1)
    return detect_language(sample)


class DocumentChange:
    """Brings documents into an index, and drops others. Only passages that it lacks are encoded.

    `entries` must be read to the end before `closing_arrays` is called.
    """

    def __init__(
        self,
        unit: str,
        records: Records,
        places: Places,
        documents: Iterable[Original],
        dropped: Iterable[Id] | None = (),
    ) -> None:
        """With `dropped` None, the given documents take the place of all that the index has."""
        self._unit, self._records, self._documents = unit, records, documents
        self._stored, self._replacing = places.documents, dropped is None
        self._dropped = set(self._stored if dropped is None else map(str, dropped))
        self._texts, self._rows = len(records.present), places.stored_rows
        self._written: list[StoredDocument] = []
        self._new_rows: list[NDArray[np.int64]] = []
        self.counts = Counter(added=0, changed=0, unchanged=0, removed=0, unreadable=0)

    def entries(self) -> Iterator[Entry]:
        taken = [int(key) for key in self._stored if key.isdecimal() and not self._replacing]
        numbers, seen = count(max(taken, default=-1) + 1), set()
        for original, number in zip(self._documents, numbers, strict=False):
            key = number if original.id is None else original.id
            if str(key) in seen:
                raise PhrasemoverError(f"two documents have the id {key!r:.80}")
            seen.add(str(key))
            yield from self._take(key, original)
            self._dropped.discard(str(key))
        if self._replacing and self.counts["unreadable"] == len(seen) and (seen or self._stored):
            raise PhrasemoverError("there is no document that can be read: nothing was changed")
        self.counts["removed"] = len(self._dropped)

    def closing_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "documents.txt": document_lines(self._written, sorted(self._dropped)),
            "places.i8": np.concatenate([np.empty((0, WIDTH), np.int64), *self._new_rows]),
        }

    def _take(self, key: Id, original: Original) -> Iterator[Entry]:
        old = self._stored.get(str(key))
        extra = old.extra if old and original.extra is None else _renamed(original.extra or {})
        try:
            digest = original.digest()
            document = None if old and old.digest == digest else original.read()
        except PhrasemoverError as error:
            self._unreadable(StoredDocument(key, "", extra, reason=str(error)), old)
            return
        if document is not None:
            yield from self._cut(StoredDocument(key, digest, extra), document, old)
        elif old:
            self.counts["unchanged"] += 1
            if old.extra != extra:
                self._written.append(old._replace(extra=extra))

    def _unreadable(self, new: StoredDocument, old: StoredDocument | None) -> None:
        self.counts["unreadable"] += 1
        warn(f"left out: {new.reason}")
        if old and old.digest and str(new.id) not in self._dropped:
            return  # A failed addition leaves the document that it would have replaced.
        if not old or (old.reason, old.extra) != (new.reason, new.extra):
            self._written.append(new)

    def _cut(
        self, new: StoredDocument, document: Document, old: StoredDocument | None
    ) -> Iterator[Entry]:
        sections: dict[tuple[str, ...], int] = {}
        rows = []
        for text, start, end, block in passages_of(document, self._unit):
            if text not in self._positions:
                self._positions[text] = self._texts
                self._texts += 1
                yield Entry(None, text, {})
            section = sections.setdefault(block.section, len(sections))
            page = document.page_at(start) or block.page or 0
            rows.append((self._positions[text], start, end, section, page))
        if not rows:
            self._unreadable(new._replace(digest="", reason=f"{new.id} holds no text"), old)
            return
        if old and old.digest and str(new.id) not in self._dropped:
            warn(f"{new.id} takes the place of the document that the index had under that name")
        self.counts["changed" if old and old.digest else "added"] += 1
        self._written.append(new._replace(first=self._rows, rows=len(rows), sections=[*sections]))
        self._new_rows.append(np.array(rows, np.int64))
        self._rows += len(rows)

    @cached_property
    def _positions(self) -> dict[str, int]:
        """Of every stored passage, also those of dropped documents, which may come back."""
        return {self._records.text(at): at for at in range(len(self._records.present))}


def _renamed(extra: Mapping[str, Any]) -> dict[str, Any]:
    return {f"input_{name}" if name in OWN_COLUMNS else name: cell for name, cell in extra.items()}
