"""What an index keeps of each text beside its vectors: the text, its id and its other columns."""

import json
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise, repeat
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon.reading import TextOrTokens
from phrasemover.ragged import starts_of
from phrasemover.results.hit import Id
from phrasemover.scoring.engine import Engine
from phrasemover.search.collection import checked, sized
from phrasemover.search.store.arrays import Store
from phrasemover.tables import as_texts
from phrasemover.tables.cells import plain_value
from phrasemover.text.language import language
from phrasemover.transport.clouds import Integers

_SLICE = 4_096
_END = object()


class Entry(NamedTuple):
    """The same fields as a record of a corpus file."""

    id: Id | None
    text: Any
    extra: Mapping[str, Any]


def entries(texts: Any, ids: Any, extras: Any) -> Iterator[Entry]:
    """From a caller's arguments. A generator is read a little at a time."""
    own_ids = repeat(None) if ids is None else map(checked_id, listed(ids, "ids"))
    own_extras = repeat({}) if extras is None else extra_rows(extras)
    count = 0
    for text in _sliced(texts):
        key, extra = next(own_ids, _END), next(own_extras, _END)
        if key is _END or extra is _END:
            name = "ids" if key is _END else "extras"
            raise PhrasemoverError(f"there are more texts than the {count:,} {name}")
        yield Entry(key, text, extra)  # type: ignore[arg-type]
        count += 1
    for name, given, rest in (("ids", ids, own_ids), ("extras", extras, own_extras)):
        if given is not None and next(rest, _END) is not _END:
            raise PhrasemoverError(f"there are more {name} than the {count:,} texts")


def _sliced(texts: Any) -> Iterator[Any]:
    if not isinstance(texts, Iterator):
        yield from as_texts(texts, "texts")
        return
    done = 0
    while part := as_texts(list(islice(texts, _SLICE)), f"texts[{done}:]" if done else "texts"):
        yield from part
        done += len(part)


def listed(values: Any, name: str) -> Iterator[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise PhrasemoverError(f"{name} must be a list, not one {type(values).__name__}")
    return iter(values.to_pylist() if hasattr(values, "to_pylist") else values)


def checked_id(given: Any) -> Id:
    key = given.item() if isinstance(given, np.generic) else given
    if isinstance(key, bool) or not isinstance(key, int | str):
        raise PhrasemoverError(f"an id is a string or a whole number, not {given!r:.60}")
    return key


def extra_rows(extras: Any, name: str = "extras") -> Iterator[Mapping[str, Any]]:
    if hasattr(extras, "to_dicts"):
        extras = extras.to_dicts()
    elif hasattr(extras, "columns") and hasattr(extras, "to_dict"):
        extras = extras.to_dict("records")
    for extra in listed(extras, name):
        if not isinstance(extra, Mapping):
            raise PhrasemoverError(f"{name} must be a table, or a dict for each text")
        yield {str(column): plain_value(value) for column, value in extra.items()}


def record_arrays(
    engine: Engine, chunk: Sequence[Entry], reasons: Mapping[int, str]
) -> dict[str, NDArray[Any]]:
    """A text's details are a JSON object, or nothing if it has none."""
    texts, details = [], []
    for place, (key, text, extra) in enumerate(chunk):
        texts.append(engine.written(text).encode("utf-8", "surrogatepass"))
        own: dict[str, Any] = {} if key is None else {"id": key}
        if extra:
            own["extra"] = extra
        if isinstance(text, list):
            own["tokens"] = list(map(len, text))
        if place in reasons:
            own["problem"] = reasons[place]
        line = (
            json.dumps(own, ensure_ascii=False, separators=(",", ":"), default=str) if own else ""
        )
        details.append(line.encode("utf-8", "surrogatepass"))
    return {
        "texts.txt": np.frombuffer(b"".join(texts), np.uint8),
        "text-sizes.i4": np.array(list(map(len, texts)), np.int32),
        "details.txt": np.frombuffer(b"".join(details), np.uint8),
        "detail-sizes.i4": np.array(list(map(len, details)), np.int32),
    }


class Stored(NamedTuple):
    id: Id
    text: str
    source: TextOrTokens
    """The text, or its tokens if it was given as tokens."""
    extra: dict[str, Any]
    reason: str | None
    """Why the text cannot be scored, if it cannot."""


class Records:
    """By position, removed texts included. Inconsistent arrays raise ValueError."""

    def __init__(self, lang: str, store: Store, used: Integers | None = None) -> None:
        """used: in an index of passages, the positions of the texts that have a place."""
        self._gap = len(language(lang).space)
        self._count = store.count("readings.i4")
        self._text_starts = starts_of(checked(store, "text-sizes.i4", self._count, 0))
        self._detail_starts = starts_of(checked(store, "detail-sizes.i4", self._count, 0))
        self._texts = sized(store, "texts.txt", int(self._text_starts[-1])).data
        self._details = sized(store, "details.txt", int(self._detail_starts[-1])).data
        self.present = np.full(self._count, used is None)
        if used is not None:
            self.present[used] = True
        self.present[checked(store, "removed.i8", None, 0, self._count - 1)] = False
        self.unusable = np.flatnonzero(self.present & (store.array("readings.i4") == 0))

    def __getitem__(self, position: int) -> Stored:
        try:
            text = self.text(position)
            own = json.loads(_cut(self._details, self._detail_starts, position) or "{}")
            source: TextOrTokens = text
            if "tokens" in own:
                edges = accumulate((size + self._gap for size in own["tokens"]), initial=0)
                source = [text[start : stop - self._gap] for start, stop in pairwise(edges)]
            key, extra = checked_id(own.get("id", position)), dict(own.get("extra", {}))
            return Stored(key, text, source, extra, own.get("problem"))
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise _damaged(f"text {position}", error) from error

    def text(self, position: int) -> str:
        try:
            return _cut(self._texts, self._text_starts, position)
        except ValueError as error:
            raise _damaged(f"text {position}", error) from error

    @property
    def filled(self) -> NDArray[np.bool_]:
        """Which texts have anything stored."""
        return np.asarray(np.diff(self._text_starts + self._detail_starts) > 0)

    def present_arrays(self) -> Iterator[dict[str, NDArray[Any]]]:
        """The four arrays, a part at a time, with nothing in the place of a removed text."""
        for first in range(0, self._count, _SLICE):
            kept = self.present[first : first + _SLICE]
            for kind, data, starts in (
                ("text", self._texts, self._text_starts[first : first + _SLICE + 1]),
                ("detail", self._details, self._detail_starts[first : first + _SLICE + 1]),
            ):
                part, sizes = np.asarray(data[starts[0] : starts[-1]]), np.diff(starts)
                yield {
                    f"{kind}s.txt": part[np.repeat(kept, sizes)],
                    f"{kind}-sizes.i4": sizes * kept,
                }

    def _all_details(self) -> list[dict[str, Any]]:
        """For each position; empty where a text was removed. One call to the parser reads all."""
        spans = zip(pairwise(self._detail_starts.tolist()), self.present.tolist(), strict=True)
        data = self._details.tobytes()
        parts = ((kept and data[start:stop]) or b"{}" for (start, stop), kept in spans)
        try:
            found = json.loads(str(b"[%s]" % b",".join(parts), "utf-8", "surrogatepass"))
            if len(found) != self._count or not all(isinstance(own, dict) for own in found):
                raise ValueError("it does not match the other files")
        except (ValueError, RecursionError) as error:
            raise _damaged("details.txt", error) from error
        return list(found)

    @cached_property
    def extra_names(self) -> list[str]:
        names = (name for own in self._all_details() for name in own.get("extra", ()))
        return list(dict.fromkeys(names))

    def column(self, name: str) -> list[Any]:
        """For each position, the cell of one of `extra_names`, or else the id."""
        if name in self.extra_names:
            return [own.get("extra", {}).get(name) for own in self._all_details()]
        return self._ids()

    def _ids(self) -> list[Id]:
        return [own.get("id", position) for position, own in enumerate(self._all_details())]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        """Of the texts that are present, by their id as a string, which is how a shell gives it."""
        found: dict[str, list[int]] = {}
        ids = self._ids()
        for position in np.flatnonzero(self.present).tolist():
            found.setdefault(str(ids[position]), []).append(position)
        return found

    def positions_of(self, ids: Id | Iterable[Id]) -> list[int]:
        if isinstance(ids, tuple) and not ids:
            return []
        keys = known_ids(ids, self._positions, "text")
        return sorted({position for key in keys for position in self._positions[key]})


def known_ids(ids: Id | Iterable[Id], known: Container[str], kind: str) -> list[str]:
    """One or more ids to remove, as strings. One that the index lacks is an error."""
    keys = list(map(checked_id, [ids] if isinstance(ids, str | Integral) else listed(ids, "ids")))
    for key in keys:
        if str(key) not in known:
            raise PhrasemoverError(
                f"the index has no {kind} with the id {key!r}: nothing was removed"
            )
    return list(map(str, keys))


def _damaged(where: str, error: Exception) -> PhrasemoverError:
    return PhrasemoverError(f"the index is damaged at {where} ({error}): build it again")


def _cut(data: memoryview, starts: NDArray[np.int64], place: int) -> str:
    return str(data[starts[place] : starts[place + 1]], "utf-8", "surrogatepass")
