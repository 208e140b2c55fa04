"""A file as a document, or as its lines."""

from collections.abc import Iterator
from dataclasses import replace

from phrasemover import limits
from phrasemover.io.source import InputFile, StrPath
from phrasemover.io.text import TextFile, check_length, too_long
from phrasemover.readers.assembly import assemble
from phrasemover.readers.columns import GridCell
from phrasemover.readers.corpus import open_document, table_records, text_column
from phrasemover.readers.document import Document
from phrasemover.readers.drafts import Draft
from phrasemover.readers.formats import announced
from phrasemover.readers.grid import grid_drafts
from phrasemover.readers.marks import as_displayed
from phrasemover.readers.plain import text_document
from phrasemover.tables.names import ID, TEXT, find_named
from phrasemover.tables.options import DETECT, ReadOptions
from phrasemover.tables.table import Table


def read_document(path: StrPath, encoding: str | None = None) -> Document:
    """The blocks of a file, in whichever format it is, or of an unpacked EDINET filing."""
    found = open_document(path, ReadOptions(encoding))
    if isinstance(found, Table):
        return announced(_table_document(found))
    if isinstance(found, TextFile):
        return text_document(as_displayed(found.document()), found.name)
    return found


def _table_document(table: Table) -> Document:
    """A column that is named as text gives paragraphs. Any other table is read as a table."""
    others = [at for at in range(len(table.header)) if at not in find_named(table.header, ID)[:1]]
    if len(others) > 1 and not find_named(table.header, TEXT):
        grid, size = [], 0
        for header, texts in table.typed_rows():
            grid.append([GridCell([Draft(text)], i, i + 1, header) for i, text in enumerate(texts)])
            if (size := size + len("|".join(texts))) > limits.TEXT_CHARACTERS:
                raise too_long(table.name)
        return assemble(table.name, grid_drafts(grid))
    document = text_document(_paragraphs(table), table.name)
    if len(others) < 2:
        return document
    text = text_column(table)
    unread = table.describe([at for at in others if at != text][:20])
    warning = f"only the column {table.header[text]} is read, and not {unread}"
    return replace(document, warnings=(warning,))


def _paragraphs(table: Table) -> str:
    paragraphs, size = [], 0
    for record in table_records(table, DETECT):
        if record.text.strip():
            paragraphs.append(record.text)
            size += len(record.text)
        if size > limits.TEXT_CHARACTERS:
            break
    return check_length("\n\n".join(paragraphs), table.name)


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """Every line, blank ones too, without its end. Only CR, LF and CRLF end a line."""
    return TextFile(InputFile(path), encoding).lines()
