"""A file as a document, or as its lines."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from phrasemover import limits
from phrasemover.io.source import InputFile, StrPath
from phrasemover.io.text import TextFile, check_length, too_long
from phrasemover.readers.assembly import assemble
from phrasemover.readers.columns import GridCell
from phrasemover.readers.corpus import names_text, open_document, table_records, text_column
from phrasemover.readers.document import Document
from phrasemover.readers.drafts import Draft, Reading
from phrasemover.readers.formats import unpacked_filing
from phrasemover.readers.grid import grid_drafts
from phrasemover.readers.marks import as_displayed
from phrasemover.readers.plain import text_document, text_drafts
from phrasemover.readers.workbook import shown_sheets
from phrasemover.tables.grid import Grid
from phrasemover.tables.names import ID, TEXT, find_named
from phrasemover.tables.options import DETECT, ReadOptions
from phrasemover.tables.stored import is_workbook
from phrasemover.tables.table import Table


def read_document(path: StrPath, encoding: str | None = None) -> Document:
    """The blocks of a file, in whichever format it is, or of an unpacked EDINET filing."""
    if filing := unpacked_filing(path):
        return filing
    source, reading = InputFile(path), Reading()
    if is_workbook(source):
        tables = {
            title: Table(Grid(source.name, partial(iter, rows), "row"), DETECT, names_text)
            for title, rows in shown_sheets(source, reading).items()
        }
        return _tables_document(source.name, tables, reading)
    found = open_document(source, ReadOptions(encoding))
    if isinstance(found, Table):
        return _tables_document(source.name, {"": found}, reading)
    if isinstance(found, TextFile):
        return text_document(as_displayed(found.document()), found.name)
    return found


def _tables_document(name: str, tables: dict[str, Table], reading: Reading) -> Document:
    """The tables in turn, under their titles if there are several."""
    drafts = []
    for title, table in tables.items():
        content = _content(table, reading)
        if isinstance(content, str) and len(tables) == 1:
            return replace(text_document(content, name), warnings=reading.warn(name))
        drafts += [Draft(title, level=1, restarts=True)] if len(tables) > 1 else []
        drafts += text_drafts(content) if isinstance(content, str) else content
    return assemble(name, drafts, reading)


def _content(table: Table, reading: Reading) -> str | list[Draft]:
    """A column that is named as text gives paragraphs. Any other table is read as a table."""
    if table.other_keys:
        reading.omit(f"only its records are read, and not {', '.join(table.other_keys[:20])}")
    others = [at for at in range(len(table.header)) if at not in find_named(table.header, ID)[:1]]
    if len(others) > 1 and not find_named(table.header, TEXT):
        grid, size = [], 0
        for header, texts in table.typed_rows():
            grid.append([GridCell([Draft(text)], i, i + 1, header) for i, text in enumerate(texts)])
            if (size := size + len("|".join(texts))) > limits.TEXT_CHARACTERS:
                raise too_long(table.name)
        return grid_drafts(grid)
    if len(others) > 1:
        text = text_column(table)
        unread = table.describe([at for at in others if at != text][:20])
        reading.omit(f"only the column {table.header[text]} is read, and not {unread}")
    return _paragraphs(table)


def _paragraphs(table: Table) -> str:
    """The titles above the header, if any, and then the texts."""
    above = takewhile(lambda row: table.has_header and not row[0], table.typed_rows())
    paragraphs, size = [" ".join(filter(None, cells)) for _, cells in above], 0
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
