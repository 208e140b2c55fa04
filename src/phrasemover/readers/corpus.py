"""Collections of texts: lines, a column of a table, or a folder of files."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io.source import InputFile, StrPath, format_suffix
from phrasemover.io.text import TextFile, check_length
from phrasemover.readers.document import Document
from phrasemover.readers.edinet import filing_files
from phrasemover.readers.formats import document_format, formatted_document, unpacked_filing
from phrasemover.tables import delimited
from phrasemover.tables.cells import HeaderTest, cell_text
from phrasemover.tables.grid import Grid, open_grid, split_grid
from phrasemover.tables.names import ID, TEXT, find_named, find_paired
from phrasemover.tables.options import DETECT, ReadOptions
from phrasemover.tables.table import Table, header_test

_DELIMITED = (".csv", ".tsv")
_TABLES = (*_DELIMITED, ".xlsx", ".parquet", ".json", ".jsonl", ".ndjson")
_SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX")


class Record(NamedTuple):
    id: str | None
    """From an id column, or the path within a folder."""
    text: str
    extra: dict[str, str]
    """The table's other columns."""


def read_corpus(
    path: StrPath, options: ReadOptions = DETECT, kept: Callable[[str], list[Any]] | None = None
) -> Iterator[Record]:
    """The texts in order. Blank lines are no records, but a row with an empty text cell is one.

    `kept` gives, by name, the records that stand in for a folder's file that cannot be read.
    """
    if filing := unpacked_filing(path):
        yield from _block_records(filing)
        return
    if str(path) != "-" and os.path.isdir(path):  # noqa: PTH112 - never raises
        yield from _folder_records(Path(path), options, kept)
        return
    source = InputFile(path)
    kind = None if options.delimiter or options.columns else document_format(source)
    if kind and kind != "Markdown file":  # which is plain text too, and so a text a line
        yield from _block_records(formatted_document(source, kind, options.encoding))
        return
    opened = open_texts(source, options)
    if isinstance(opened, Table):
        yield from table_records(opened, options)
        return
    lines = enumerate(opened.lines(), 1)
    texts = ((number, line) for number, line in lines if line.strip())
    if options.header:
        next(texts, None)
    for number, line in texts:
        yield Record(None, check_length(line, f"{opened.name}: line {number}"), {})


def _block_records(document: Document) -> Iterator[Record]:
    kept = (block for block in document.blocks if block.kind not in ("furniture", "link"))
    return (Record(None, block.text, {}) for block in kept)


def names_text(cells: list[Any]) -> bool:
    return bool(find_named(cells, TEXT) or find_paired(cells))


def is_table(path: StrPath) -> bool:
    """Whether a file has a table's name, and is no document such as EDINET's CSV."""
    return format_suffix(path) in _TABLES and not document_format(InputFile(path))


def open_texts(source: InputFile, options: ReadOptions) -> Table | TextFile:
    """The file as a table if it is one, else as plain text."""
    is_header = header_test(options, names_text)
    opened = open_grid(source, options, is_header)
    if isinstance(opened, Grid):
        return Table(opened, options, is_header)
    if options.separator == "":
        return opened
    separator = options.separator or _separator(opened, options, is_header)
    if separator is None:
        return opened
    return Table(split_grid(opened, separator, options.quotes), options, is_header)


def _separator(file: TextFile, options: ReadOptions, is_header: HeaderTest) -> str | None:
    """Commas make a table only under a known header, or when the name or a flag says so."""
    sample = delimited.sample_lines(file)
    if found := delimited.hinted_separator(file):
        return found
    suffix = file.source.suffix
    declared = suffix in _DELIMITED or bool(options.columns)
    found = delimited.header_separator(sample, is_header)
    if found and (declared or delimited.share_split(sample, found) > 0.5):
        return found
    one_column = any(is_header([line]) for _, line in sample[:10])
    if declared:
        candidates = "\t" if suffix == ".tsv" else "\t,;"
        found = None if one_column else delimited.guess_separator(sample, candidates, 0.7)
        return found or ""
    if one_column and suffix != ".txt" and is_header([sample[0][1]]):
        return ""
    return delimited.guess_separator(sample, "\t", 0.95) if len(sample) > 1 else None


def table_records(table: Table, options: ReadOptions) -> Iterator[Record]:
    if not table.header:
        return
    text, key = _columns(table, options)
    others = [(at, name) for at, name in enumerate(table.header) if at not in (text, key)]
    for number, cells in table.rows():
        place = f"{table.name}: {table.unit} {number}"
        if fault := table.overflow(cells):
            raise PhrasemoverError(f"{place} has {fault}")
        if isinstance(cells[text], list | dict):
            raise PhrasemoverError(f"{place}: the text is a list or an object, not a string")
        yield Record(
            None if key is None else cell_text(cells[key]).strip() or None,
            check_length(cell_text(cells[text]), place),
            {name: cell_text(cells[at]) for at, name in others},
        )


def _columns(table: Table, options: ReadOptions) -> tuple[int, int | None]:
    """The positions of the text and of the id."""
    wanted = [table.locate(name) for name in options.wanted]
    if len(wanted) > 2:
        raise PhrasemoverError("--columns takes TEXT or TEXT,ID for a corpus")
    text = wanted[0] if wanted else text_column(table)
    keys = wanted[1:] or [at for at in find_named(table.header, ID) if at != text]
    return text, keys[0] if keys else None


def text_column(table: Table) -> int:
    named = find_named(table.header, TEXT)
    named = [at for at in named if table.values(at) and not table.is_numeric(at)] or named
    if len(named) == 1 or len(table.header) == 1:
        return named[0] if named else 0
    found = named[:1] or table.text_columns(1)
    if not found:
        raise table.error(
            "cannot tell which column holds the texts",
            "name it text, or give --columns TEXT (or --delimiter none for whole lines)",
        )
    table.notice(f"texts from column {table.describe(found)} (--columns names another)")
    return found[0]


def _folder_records(
    folder: Path, options: ReadOptions, kept: Callable[[str], list[Any]] | None
) -> Iterator[Record]:
    """A document is one record. A table gives one for each row, as "path#id"."""
    for path in folder_files(folder):
        name = readable_name(path.relative_to(folder).as_posix())
        try:
            yield from _file_records(path, name, options)
        except PhrasemoverError as error:
            earlier = kept(name) if kept else []
            warn(f"{error} (the index keeps what it had)" if earlier else f"left out: {error}")
            yield from earlier


def _file_records(path: Path, name: str, options: ReadOptions) -> Iterator[Record]:
    opened = unpacked_filing(path) or open_document(InputFile(path), options)
    if isinstance(opened, Document):
        yield Record(name, opened.content, {})
    elif isinstance(opened, TextFile):
        yield Record(name, opened.document(), {})
    else:
        for _ in table_records(opened, options):  # A table is left out whole or not at all.
            pass
        for position, record in enumerate(table_records(opened, options)):
            yield record._replace(id=f"{name}#{record.id or position}")


def open_document(source: InputFile, options: ReadOptions) -> Document | Table | TextFile:
    """A file in a document format, a table or plain text. Text is a table only by its name."""
    if kind := document_format(source):
        return formatted_document(source, kind, options.encoding)
    if source.suffix in _DELIMITED:
        return open_texts(source, options)
    is_header = header_test(options, names_text)
    opened = open_grid(source, options, is_header)
    return Table(opened, options, is_header) if isinstance(opened, Grid) else opened


def folder_files(folder: Path) -> Iterator[Path]:
    """Files in name order, without hidden ones and the lock files of Office.

    A folder inside that holds one unpacked EDINET filing is given as if it were a file.
    """
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise PhrasemoverError(f"cannot read {folder}: {error.strerror}") from error
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name in _SYSTEM_FILES:
            continue
        if entry.is_file() or filing_files(entry):
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            try:
                yield from folder_files(entry)
            except PhrasemoverError as error:
                warn(f"left out: {error}")
        else:
            warn(f"left out: {entry} is a link to a folder, a broken link or a device")


def readable_name(name: str) -> str:
    """A ZIP archive from Japanese Windows unpacks to names in Shift_JIS. No two names merge."""
    try:
        return os.fsencode(name).decode()
    except UnicodeDecodeError:
        parts = name.split("/")
        if len(parts) > 1:
            return "/".join(map(readable_name, parts))
        return os.fsencode(name).decode("cp932", "backslashreplace")


def distinct_tails(paths: Iterable[Path]) -> dict[Path, str]:
    """No more of each path than tells it from the others."""
    parts = {path: path.parts[bool(path.anchor) :] for path in paths}
    tails = Counter(p[-depth:] for p in parts.values() for depth in range(1, len(p) + 1))
    return {
        path: "/".join(next((p[-n:] for n in range(1, len(p)) if tails[p[-n:]] == 1), p))
        for path, p in parts.items()
    }
