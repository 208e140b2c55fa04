"""A table with a row for each file, joined to documents by file name."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io.source import InputFile
from phrasemover.readers.corpus import open_texts
from phrasemover.results.hit import Id
from phrasemover.search.sources import Original
from phrasemover.search.store.records import extra_rows
from phrasemover.tables import ReadOptions
from phrasemover.tables.cells import cell_text
from phrasemover.tables.names import find_named
from phrasemover.tables.table import Table

Row = Mapping[str, Any]

_FILE_COLUMNS = ("file", "filename", "path", "filepath", "ファイル", "ファイル名", "document")
_ABSOLUTE = re.compile("/|[A-Za-z]:/")


class Metadata:
    """Rows by the name of their file. It remembers which rows and documents found no partner."""

    def __init__(self, rows: dict[str, Row], path: Path | None = None) -> None:
        self._rows, self._path = rows, path
        self._unused = dict.fromkeys(rows)
        self._bare: list[str] = []

    @classmethod
    def given(cls, table: Any) -> "Metadata | None":
        """From the path of a table, a DataFrame, or a dict of dicts by file name."""
        if table is None:
            return None
        if isinstance(table, str | os.PathLike):
            path = Path(table).expanduser()
            return cls(_by_name(_file_rows(path)), path.resolve())
        if isinstance(table, Mapping):
            rows = extra_rows(table.values(), "metadata")
            return cls(dict(zip(map(_key, table), rows, strict=True)))
        return cls(_by_name(extra_rows(table, "metadata")))

    def is_file(self, document: Original) -> bool:
        """Whether a document is the table itself, which may lie in the folder that it describes."""
        return isinstance(document.content, Path) and document.content.resolve() == self._path

    def row(self, name: Id, document: Original) -> Row:
        for key in _spellings(_key(name), document.content) if self._rows else ():
            if key in self._rows:
                self._unused.pop(key, None)
                return self._rows[key]
        self._bare.append(str(name))
        return {}

    def unused(self) -> dict[str, Row]:
        """The rows that no document asked for. Of an absolute path only the name is kept."""
        return {
            PurePosixPath(key).name if _ABSOLUTE.match(key) else key: self._rows[key]
            for key in self._unused
        }

    def report(self) -> None:
        for names, what in (
            (self._bare, "document(s) have no row in the metadata"),
            (list(self._unused), "row(s) of the metadata name no document"),
        ):
            if names:
                warn(f"{len(names):,} {what} (the first is {names[0]!r})")


def _file_rows(path: Path) -> Iterator[Row]:
    """The header is the first row that names the column of files; notes may stand above it."""
    source = InputFile(path)
    table = open_texts(source, ReadOptions(columns=_FILE_COLUMNS, header=True))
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


def _spellings(name: str, content: Path | str) -> list[str]:
    """The names by which a row may mean a document, the most exact first."""
    if isinstance(content, str):
        return [name]
    path = PurePosixPath(name)
    whole = [_key(content.as_posix()), _key(content.resolve().as_posix())]
    return [name, *whole, path.name, name.removesuffix(path.suffix), path.stem]
