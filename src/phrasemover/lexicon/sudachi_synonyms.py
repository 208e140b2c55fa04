"""Sudachi's synonym file as a lexicon: a word means the first word of each of its groups."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from phrasemover.errors import PhrasemoverError
from phrasemover.io import open_binary
from phrasemover.readers import read_lines

_FIRST_ROW = re.compile(rb"(\xef\xbb\xbf)?\s*\d{6},\d?,\d?,")
_ALWAYS, _NEVER = ("", "0"), "2"  # when a word expands; with "1" it is a target only


def recognises(path: Path) -> bool:
    if not path.is_file():
        return False
    with open_binary(path) as stream:
        return bool(_FIRST_ROW.match(stream.read(256)))


def read(path: Path) -> Iterator[tuple[str, list[str]]]:
    leaders: dict[str, str] = {}
    meanings: dict[str, list[str]] = {}
    for number, line in enumerate(read_lines(path), 1):
        try:
            row = next(csv.reader([line]), [])
        except csv.Error as error:
            raise PhrasemoverError(f"{path}, line {number}: {error}") from error
        if not "".join(row).strip():
            continue
        if len(row) < 9:
            raise PhrasemoverError(f"{path}, line {number}: a synonym row has at least 9 fields")
        group, expansion, word = row[0], row[2], row[8]
        if expansion != _NEVER:
            leader = leaders.setdefault(group, word)
            meanings.setdefault(word, []).extend([leader] if expansion in _ALWAYS else [])
    for word, senses in meanings.items():
        # A word that leads a group of its own stands for itself.
        yield word, [] if word in senses else senses
