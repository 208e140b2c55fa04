"""The documents that a caller gives to an index of passages: a folder, files, or strings."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.readers import Document, read_corpus, read_document, text_document
from phrasemover.readers.corpus import distinct_tails, folder_files, is_table, readable_name
from phrasemover.readers.edinet import filing_files
from phrasemover.results.hit import Id
from phrasemover.search.store.records import entries
from phrasemover.tables import ReadOptions
from phrasemover.tables.options import DETECT

_LONGEST_PATH = 255


class Original(NamedTuple):
    """A document that has not been read yet."""

    id: Id | None
    """None stands for the next free number."""
    content: Path | str
    extra: Mapping[str, Any] | None = None
    """Columns that are set. The others stay as the index has them for this id."""
    encoding: str | None = None

    def digest(self) -> str:
        if isinstance(self.content, str):
            return hashlib.sha256(self.content.encode("utf-8", "surrogatepass")).hexdigest()
        digests = []
        try:
            for path in filing_files(self.content) or [self.content]:
                with path.open("rb") as file:
                    digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        except OSError as error:
            raise PhrasemoverError(f"cannot read {self.content}: {error.strerror}") from error
        return "".join(digests)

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
    if path.is_dir() and not filing_files(path):
        names = ((f.relative_to(path).as_posix(), f) for f in (*folder_files(path), *_closed(path)))
        return [Original(readable_name(name), file, None, options.encoding) for name, file in names]
    if not os.path.exists(path) and str(path) != "-":  # noqa: PTH110 - never raises
        raise PhrasemoverError(f"{str(path)[:200]}: no such file or folder")
    if is_table(path) or options.columns or str(path) == "-":
        return (Original(*record) for record in read_corpus(path, options))
    return [Original(readable_name(path.name), path, None, options.encoding)]


def _closed(folder: Path) -> list[Path]:
    """The broken links and the subfolders that cannot be listed. They were not deleted."""
    errors: list[OSError] = []
    links = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links += [Path(parent, name) for name in files if not name.startswith(".")]
    broken = [link for link in links if os.path.islink(link) and not os.path.exists(link)]  # noqa: PTH110, PTH114
    return broken + [Path(error.filename) for error in errors]


def _listed(given: Any, ids: Any, extras: Any) -> Iterator[Original]:
    """A file is known by its name, with its folders as far as another file has the same name."""
    items = list(given) if isinstance(given, Iterator | list | tuple) else []
    names = distinct_tails(Path(item) for item in items if isinstance(item, os.PathLike))
    texts = ["" if isinstance(item, os.PathLike) else item for item in items] if items else given
    for place, (key, text, extra) in enumerate(entries(texts, ids, extras)):
        if items and isinstance(items[place], os.PathLike):
            path = Path(items[place])
            yield Original(
                readable_name(names[path]) if key is None else key, path.expanduser(), extra
            )
        else:
            yield Original(key, _checked_text(text), extra)


def _checked_text(text: object) -> str:
    if not isinstance(text, str | None):
        raise PhrasemoverError(f"a document is a str or a Path, not {type(text).__name__}")
    if text and len(text) <= _LONGEST_PATH and os.path.isfile(text):  # noqa: PTH113
        warn(f"{text!r} is indexed as a text: to read the file of that name, pass a pathlib.Path")
    return text or ""
