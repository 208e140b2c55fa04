"""The documents that a caller gives to an index of passages: a folder, files, or strings."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.readers import Document, read_corpus, read_document, text_document
from phrasemover.readers.corpus import folder_files
from phrasemover.results.hit import Id
from phrasemover.search.store.records import entries
from phrasemover.tables import ReadOptions
from phrasemover.tables.options import DETECT

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson")
_LONGEST_PATH = 255


class Original(NamedTuple):
    """A document that has not been read yet."""

    id: Id | None
    """None stands for the next free number."""
    content: Path | str
    extra: Mapping[str, Any] | None = None
    """None leaves the metadata that the index has for this id."""
    encoding: str | None = None

    def digest(self) -> str:
        if isinstance(self.content, str):
            return hashlib.sha256(self.content.encode("utf-8", "surrogatepass")).hexdigest()
        try:
            with self.content.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() + (self.encoding or "")
        except OSError as error:
            raise PhrasemoverError(f"cannot read {self.content}: {error.strerror}") from error

    def read(self) -> Document:
        if isinstance(self.content, str):
            return text_document(self.content)
        return read_document(self.content, self.encoding)


def originals(given: Any, ids: Any = None, extras: Any = None) -> Iterable[Original]:
    """From a caller's arguments: one path, or a list in which a str is a document's text."""
    if isinstance(given, str | os.PathLike):
        if ids is not None or extras is not None:
            raise PhrasemoverError(
                "the files of a folder are known by their names: give metadata=, not ids or extras"
            )
        return originals_at(Path(given).expanduser())
    return _listed(given, ids, extras)


def originals_at(path: Path, options: ReadOptions = DETECT) -> Iterable[Original]:
    """A folder's files, a table's rows, or one file."""
    if path.is_dir():
        names = ((file.relative_to(path).as_posix(), file) for file in folder_files(path))
        return [Original(_shown(name), file, None, options.encoding) for name, file in names]
    if not os.path.exists(path) and str(path) != "-":  # noqa: PTH110 - never raises
        raise PhrasemoverError(f"{str(path)[:200]}: no such file or folder")
    if path.suffix.lower() in _TABLE_SUFFIXES or options.columns or str(path) == "-":
        return (Original(*record) for record in read_corpus(path, options))
    return [Original(_shown(path.name), path, None, options.encoding)]


def _shown(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")


def _listed(given: Any, ids: Any, extras: Any) -> Iterator[Original]:
    """A file is known by its name, or by its whole path if another file has the same name."""
    names: Counter[str] = Counter()
    if isinstance(given, Iterator | list | tuple):
        given = list(given)
        names.update(Path(item).name for item in given if isinstance(item, os.PathLike))
    items = given if names else None
    texts = ["" if isinstance(item, os.PathLike) else item for item in given] if names else given
    for place, (key, text, extra) in enumerate(entries(texts, ids, extras)):
        own = None if extras is None else extra
        if items and isinstance(items[place], os.PathLike):
            path = Path(items[place]).expanduser()
            name = _shown(path.name if names[path.name] == 1 else path.as_posix())
            yield Original(name if key is None else key, path, own)
        else:
            yield Original(key, _checked_text(text), own)


def _checked_text(text: object) -> str:
    if not isinstance(text, str | None):
        raise PhrasemoverError(f"a document is a str or a Path, not {type(text).__name__}")
    if text and len(text) <= _LONGEST_PATH and os.path.isfile(text):  # noqa: PTH113
        warn(f"{text!r} is indexed as a text: to read the file of that name, pass a pathlib.Path")
    return text or ""
