"""Bytes, encodings and atomic writes. The path "-" is standard input for every reader."""

from phrasemover.io.atomic import atomic_path, write_text
from phrasemover.io.source import open_binary

__all__ = ["atomic_path", "open_binary", "write_text"]
