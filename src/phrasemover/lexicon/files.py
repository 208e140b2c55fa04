"""Where lexicon entries come from: lexicon files, the built-in ones, WordNet and Sudachi."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.lexicon import sudachi_synonyms, wordnet
from phrasemover.lexicon.entries import HEADING, Entries, cached
from phrasemover.tables import read_rows

VERSION = 2
"""Format 2 adds rows for ladders, synonyms and related terms."""

_DATA = Path(__file__).parent.parent / "data"
_VERSION_LINE = re.compile(r"#\s*phrasemover lexicon (\d{1,9})")
_SEPARATOR = re.compile(r"[,;][^\s\d]")
_WORTH_CACHING_BYTES = 2**18

Rows = Iterable[tuple[str, Iterable[str]]]


@cache
def built_in(name: str, *files: str) -> Entries:
    """The entries of some of the package's own lexicon files, under one name."""
    lines = (line for file in files for line in (_DATA / file).read_text("utf-8").splitlines())
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return replace(Entries.collect(name, ((row[0], row[1:]) for row in rows)), built_in=True)


def read_entries(path: Path) -> Entries:
    if not path.exists():
        raise PhrasemoverError(
            f"lexicon {path}: no such file or folder (the built-in names are finance and compounds)"
        )
    source = wordnet.main_file(path)
    if source is None and path.is_dir():
        raise PhrasemoverError(f"lexicon {path} is a folder, but has no WordNet data.noun file")
    status = (source or path).stat()

    def read() -> Entries:
        if source:
            return Entries.collect(path.name, wordnet.read(path))
        is_synonyms = sudachi_synonyms.recognises(path)
        rows = sudachi_synonyms.read(path) if is_synonyms else _lexicon_rows(path)
        entries = Entries.collect(path.name, rows)
        if not entries.phrases:
            raise PhrasemoverError(f"lexicon {path} has no entries")
        return entries

    def compile_it() -> list[object]:
        logging.getLogger("phrasemover").info("compiling %s (once; it is cached afterwards)", path)
        return list(astuple(read()))

    if status.st_size < _WORTH_CACHING_BYTES:
        return read()
    return Entries(*cached(f"{path.resolve()} {status.st_size} {status.st_mtime_ns}", compile_it))


def _lexicon_rows(path: Path) -> Iterator[tuple[str, list[str]]]:
    count, unsplit = 0, []
    for number, (phrase, *meanings) in read_rows(path):
        if phrase.startswith("#"):
            version = _VERSION_LINE.match(phrase)
            if version and int(version[1]) > VERSION:
                raise PhrasemoverError(
                    f"{path}, line {number}: lexicon format {version[1]} needs a newer phrasemover"
                )
            continue
        if not phrase.strip():
            raise PhrasemoverError(f"{path}, line {number}: a meaning without a phrase before it")
        count += 1
        if not meanings and _SEPARATOR.search(phrase):
            unsplit.append(number)
        yield phrase, meanings
    if 4 * len(unsplit) > count:
        warn(
            f"{path}, line {unsplit[0]}: commas and semicolons were read as part of the phrase; "
            "if they separate meanings, use tabs or name the file .csv"
        )


def lexicon_text(rows: Rows) -> str:
    """The file form. A leading space keeps a phrase from being a comment or a formula."""
    lines = ["\t".join(_guarded(cell) for cell in (phrase, *senses)) for phrase, senses in rows]
    version = VERSION if any(HEADING.match(line) for line in lines) else 1
    return "\n".join([f"# phrasemover lexicon {version}", *lines, ""])


def _guarded(cell: str) -> str:
    return f" {cell}" if cell.startswith(tuple('#=+-@"')) else cell
