"""A WordNet database as a lexicon of its expressions of two or more words."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_PARTS = ("noun", "verb", "adj", "adv")


class _Synset(NamedTuple):
    lemmas: list[str]
    parents: list[str]
    gloss: str


def main_file(path: Path) -> Path | None:
    """The file that stands for the database: its nouns, or NLTK's zip of the whole."""
    if path.is_dir():
        places = (path / folder / "data.noun" for folder in (".", "dict", "wordnet"))
        return next((place for place in places if place.is_file()), None)
    if path.suffix == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return path if any(n.endswith("data.noun") for n in archive.namelist()) else None
    return None


def read(path: Path) -> Iterator[tuple[str, list[str]]]:
    return iter(())
