"""Reading a file of any supported format as a Document. See docs/formats.md."""

from phrasemover.readers.corpus import Record, read_corpus
from phrasemover.readers.document import Block, Document
from phrasemover.readers.plain import text_document
from phrasemover.readers.reading import read_document, read_lines
from phrasemover.readers.rows import Cell, Fact, Row, Table

__all__ = [
    "Block",
    "Cell",
    "Document",
    "Fact",
    "Record",
    "Row",
    "Table",
    "read_corpus",
    "read_document",
    "read_lines",
    "text_document",
]
