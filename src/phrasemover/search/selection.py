"""Which of an index's texts a search may return: those that are present and meet a filter."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from phrasemover.errors import PhrasemoverError
from phrasemover.search.filters import Column, Condition, Mask
from phrasemover.search.store.places import OWN_COLUMNS, Places
from phrasemover.search.store.records import Records
from phrasemover.transport.clouds import Integers, Vectors

_SELECTIONS_KEPT = 8


class Selection(NamedTuple):
    texts: int
    """How many texts can be hits."""
    barred: Vectors | None
    """For each stored reading, 0 if it is of such a text and else infinity; None if all are."""
    places: Mask | None
    """In an index of passages, the places that meet the filter; None for all."""


class Selector:
    """To a filter, an index is a table with a row for each text, or each place of a passage."""

    def __init__(self, records: Records, places: Places | None, text_of: Integers) -> None:
        self._records, self._places, self._text_of = records, places, text_of
        self._columns: dict[str, Column] = {}
        self._recent: dict[tuple[Condition, ...], Selection] = {}

    def select(self, conditions: tuple[Condition, ...]) -> Selection:
        selection = self._recent.get(conditions) or self._select(conditions)
        self._recent = dict([*self._recent.items(), (conditions, selection)][-_SELECTIONS_KEPT:])
        return selection

    def _select(self, conditions: tuple[Condition, ...]) -> Selection:
        texts, rows = self._records.present, None
        if conditions:
            met = np.logical_and.reduce([self._column(c.column).meeting(c) for c in conditions])
            if self._places:
                rows, met = met, np.isin(np.arange(len(texts)), self._places.positions[met])
            texts = texts & met
        count = np.count_nonzero(texts) - np.count_nonzero(texts[self._records.unusable])
        barred = np.where(texts[self._text_of], np.float32(0), np.float32(np.inf))
        return Selection(int(count), barred if barred.any() else None, rows)

    def extra_names(self) -> list[str]:
        return (self._places or self._records).extra_names

    def _column(self, name: str) -> Column:
        """It is read when a condition first names it."""
        own = OWN_COLUMNS if self._places else ()
        if name not in (names := dict.fromkeys([*self.extra_names(), *own, "id", "text"])):
            raise PhrasemoverError(
                f"the index has no column {name!r:.60}: its columns are {', '.join(names)}"
            )
        if name not in self._columns:
            self._columns[name] = Column(name, *self._cells(name))
        return self._columns[name]

    def _cells(self, name: str) -> tuple[Sequence[Any], Integers]:
        every = np.arange(len(self._records.present))
        if name == "text" and name not in self.extra_names():
            texts = list(map(self._records.text, every.tolist()))
            return texts, self._places.positions if self._places else every
        return self._places.column(name) if self._places else (self._records.column(name), every)
