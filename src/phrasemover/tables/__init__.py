"""Reading and writing tables: CSV, JSON, Excel and Parquet. See docs/files.md."""

from phrasemover.tables.lists import read_rows
from phrasemover.tables.options import ReadOptions
from phrasemover.tables.pairs import PairRow, PairTable, read_pairs
from phrasemover.tables.values import as_texts
from phrasemover.tables.writers import table_writer

__all__ = [
    "PairRow",
    "PairTable",
    "ReadOptions",
    "as_texts",
    "read_pairs",
    "read_rows",
    "table_writer",
]
