"""The entries of one lexicon, and a cache for what is slow to derive from them."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from phrasemover.cache import cache_dir
from phrasemover.errors import PhrasemoverError
from phrasemover.io import atomic_path

_CACHE_VERSION = 4  # of the readers and the matcher's keys

HEADING = re.compile(r"\[(ladder|synonyms|related) (.+)\]")
"""Stands in a phrase's place, before the words of one rung or group: `[ladder pace 2]`."""
_RUNG = re.compile(r"\[ladder .+ [-+]?[0-9]{1,9}\]")


@dataclass(frozen=True, eq=False)
class Entries:
    name: str
    phrases: list[str]
    meanings: list[str]
    """For each phrase, its meanings joined by tabs: flat lists load from the cache at once."""
    digest: str
    built_in: bool = False

    @classmethod
    def collect(cls, name: str, entries: Iterable[tuple[str, Iterable[str]]]) -> "Entries":
        """A repeated phrase keeps all its meanings."""
        merged: dict[str, dict[str, None]] = {}
        for phrase, meanings in entries:
            senses = (" ".join(meaning.split()) for meaning in meanings)
            merged.setdefault(" ".join(phrase.split()), {}).update(dict.fromkeys(senses))
        phrases = sorted(filter(None, merged))
        for phrase in phrases:
            if phrase.startswith("[ladder ") and not _RUNG.fullmatch(phrase):
                raise PhrasemoverError(
                    f"lexicon {name}: {phrase!r:.60} is no rung: write the ladder's name and a "
                    "whole number, as in [ladder pace -1]"
                )
        joined = ["\t".join(filter(None, merged[phrase])) for phrase in phrases]
        digest = hashlib.sha256(json.dumps([phrases, joined]).encode()).hexdigest()[:12]
        return cls(name, phrases, joined, digest)

    def senses(self, entry: int) -> list[str]:
        return self.meanings[entry].split("\t") if self.meanings[entry] else []


def cached(key: str, compile_it: Callable[[], list[Any]]) -> list[Any]:
    """The JSON list stored under a key. A missing or damaged one is compiled again."""
    name = hashlib.sha256(f"{_CACHE_VERSION} {key}".encode("utf-8", "replace")).hexdigest()[:32]
    path = cache_dir("lexicons") / f"{name}.json"
    try:
        return list(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        compiled = compile_it()
    with atomic_path(path) as temporary:
        temporary.write_text(json.dumps(compiled), "ascii")
    return compiled
