"""Reading a file of any supported format as a Document. See docs/formats.md."""

from phrasemover.readers.corpus import Record, read_corpus
from phrasemover.readers.document import Block, Document
from phrasemover.readers.plain import text_document
from phrasemover.readers.reading import read_document, read_lines, read_text

__all__ = [
    "Block",
    "Document",
    "Record",
    "read_corpus",
    "read_document",
    "read_lines",
    "read_text",
    "text_document",
]
