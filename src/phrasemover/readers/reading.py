"""A file as a document, as one text, or as its lines."""

from collections.abc import Iterator

from phrasemover import limits
from phrasemover.io.source import InputFile, StrPath
from phrasemover.io.text import TextFile, check_length
from phrasemover.readers.choice import document_format, formatted_document, unpacked_filing
from phrasemover.readers.corpus import open_document, table_records
from phrasemover.readers.document import Document
from phrasemover.readers.plain import text_document
from phrasemover.tables.options import ReadOptions


def read_document(path: StrPath, encoding: str | None = None) -> Document:
    """The blocks of a file, in whichever format it is, or of an unpacked EDINET filing."""
    if filing := unpacked_filing(path):
        return filing
    source = InputFile(path)
    if kind := document_format(source):
        return formatted_document(source, kind, encoding)
    return text_document(_plain_text(source, encoding), source.name)


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """A whole document with LF line ends.

    A table gives its text column, a paragraph a row. PDF, HTML and the other document formats
    give their text without running heads, page numbers and contents pages.
    """
    if filing := unpacked_filing(path):
        return filing.content
    source = InputFile(path)
    if kind := document_format(source):
        return formatted_document(source, kind, encoding).content
    return _plain_text(source, encoding)


def _plain_text(source: InputFile, encoding: str | None) -> str:
    options = ReadOptions(encoding)
    opened = open_document(source, options)
    if isinstance(opened, TextFile):
        return opened.document()
    paragraphs, size = [], 0
    for record in table_records(opened, options):
        if record.text.strip():
            paragraphs.append(record.text)
            size += len(record.text)
        if size > limits.TEXT_CHARACTERS:
            break
    return check_length("\n\n".join(paragraphs), opened.name)


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """Every line, blank ones too, without its end. Only CR, LF and CRLF end a line."""
    return TextFile(InputFile(path), encoding).lines()
