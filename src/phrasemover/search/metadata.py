"""A table with a row for each file, joined to documents by file name."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io.source import InputFile
from phrasemover.readers.corpus import open_texts
from phrasemover.search.sources import Original
from phrasemover.search.store.records import extra_rows
from phrasemover.tables import ReadOptions
from phrasemover.tables.cells import cell_text
from phrasemover.tables.names import find_named
from phrasemover.tables.table import Table

Row = Mapping[str, Any]

_FILE_COLUMNS = ("file", "filename", "path", "filepath", "ファイル", "ファイル名", "document")


def joined(documents: Iterable[Original], metadata: Any) -> Iterable[Original]:
    """The documents with their rows, from a file, a DataFrame, or a dict of dicts by file name."""
    if metadata is None:
        return documents
    if isinstance(metadata, str | os.PathLike):
        path = Path(metadata).expanduser()
        others = (own for own in documents if not _is_file(own, path))
        return _with_rows(others, _by_name(_file_rows(path)))
    if isinstance(metadata, Mapping):
        rows = extra_rows(metadata.values(), "metadata")
        return _with_rows(documents, dict(zip(map(_key, metadata), rows, strict=True)))
    return _with_rows(documents, _by_name(extra_rows(metadata, "metadata")))


def _is_file(document: Original, path: Path) -> bool:
    content = document.content
    return isinstance(content, Path) and content.resolve() == path.resolve()


def _file_rows(path: Path) -> Iterator[Row]:
    table = open_texts(InputFile(path), ReadOptions(columns="1", header=True))
    if not isinstance(table, Table) or len(table.header) < 2:
        raise PhrasemoverError(f"{path}: metadata is a table with a column file, and others")
    for number, cells in table.rows():
        if fault := table.overflow(cells):
            raise PhrasemoverError(f"{table.name}: {table.unit} {number} has {fault}")
        yield next(extra_rows([dict(zip(table.header, cells, strict=True))]))


def _by_name(rows: Iterable[Row]) -> dict[str, Row]:
    """The file's name is in the column that is called so, or else in the first."""
    found: dict[str, Row] = {}
    for row in filter(None, rows):
        header = list(row)
        column = header[(find_named(header, _FILE_COLUMNS) or [0])[0]]
        if (key := _key(row[column])) in found:
            raise PhrasemoverError(f"the metadata has two rows with the {column} {key!r:.80}")
        if key:
            found[key] = {name: value for name, value in row.items() if name != column}
    return found


def _key(name: Any) -> str:
    """macOS stores names decomposed, and Windows separates folders with a backslash."""
    return (
        unicodedata.normalize("NFC", cell_text(name).strip()).replace("\\", "/").removeprefix("./")
    )


def _with_rows(documents: Iterable[Original], rows: dict[str, Row]) -> Iterator[Original]:
    unused, bare = dict.fromkeys(rows), []
    for place, document in enumerate(documents):
        name = _key(place if document.id is None else document.id)
        key = next((key for key in _spellings(name, document.content) if key in rows), None)
        if key is None:
            bare.append(name)
        unused.pop(key or "", None)
        yield document._replace(extra={**(document.extra or {}), **rows.get(key or "", {})})
    if bare:
        warn(f"{len(bare):,} document(s) have no row in the metadata (the first is {bare[0]!r})")
    if unused:
        first = next(iter(unused))
        warn(f"{len(unused):,} row(s) of the metadata name no document (the first is {first!r})")


def _spellings(name: str, content: Path | str) -> list[str]:
    """The names by which a row may mean a document, the most exact first."""
    if isinstance(content, str):
        return [name]
    path = PurePosixPath(name)
    whole = [_key(content.as_posix()), _key(content.resolve().as_posix())]
    return [name, *whole, path.name, name.removesuffix(path.suffix), path.stem]
