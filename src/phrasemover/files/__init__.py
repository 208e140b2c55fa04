"""Reading users' tables, texts and documents, and writing results.

The path "-" is standard input for every reader. docs/files.md and docs/formats.md describe the
formats.
"""

from phrasemover.files.atomic import atomic_path, write_text
from phrasemover.files.corpus import Record, read_corpus
from phrasemover.files.document import Block, Document
from phrasemover.files.formats.plain import text_document
from phrasemover.files.lists import read_rows
from phrasemover.files.options import ReadOptions
from phrasemover.files.pairs import PairRow, PairTable, read_pairs
from phrasemover.files.reading import read_document, read_lines, read_text
from phrasemover.files.source import open_binary
from phrasemover.files.values import as_texts
from phrasemover.files.writers import TableWriter, table_writer

__all__ = [
    "Block",
    "Document",
    "PairRow",
    "PairTable",
    "ReadOptions",
    "Record",
    "TableWriter",
    "as_texts",
    "atomic_path",
    "open_binary",
    "read_corpus",
    "read_document",
    "read_lines",
    "read_pairs",
    "read_rows",
    "read_text",
    "table_writer",
    "text_document",
    "write_text",
]
