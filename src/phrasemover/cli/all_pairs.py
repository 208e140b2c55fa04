"""What matrix and duplicates share: a corpus with its ids, and reports too long to hold."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from phrasemover.cli.console import json_text, notice
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io.source import display_name, format_suffix
from phrasemover.readers import read_corpus
from phrasemover.tables import ReadOptions

_OTHER_FORMATS = (".npy", ".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".parquet")


@dataclass(frozen=True)
class Corpus:
    ids: list[str | int]
    """A text without an id has its position, from 0."""
    texts: list[str]

    @classmethod
    def read(cls, path: str, reading: ReadOptions) -> "Corpus":
        corpus = cls([], [])
        for position, record in enumerate(read_corpus(path, reading)):
            corpus.ids.append(position if record.id is None else record.id)
            corpus.texts.append(record.text)
        if not corpus.texts:
            raise PhrasemoverError(f"{display_name(path)} has no texts")
        name, count = Counter(map(str, corpus.ids)).most_common(1)[0]
        if count > 1:
            warn(f"{count:,} texts have the id {name!r}: --columns TEXT,ID names other ids")
        return corpus

    def unscored(self, faults: dict[int, str]) -> list[dict[str, Any]]:
        return [{"id": self.ids[place], "status": fault} for place, fault in faults.items()]

    def summarise(self, done: str, faults: dict[int, str], signature: str) -> None:
        done += f"; {len(faults):,} of {len(self.texts):,} texts unscored"
        if faults:
            first = min(faults)
            done += f" (first at id {self.ids[first]}: {faults[first]})"
        notice(done)
        notice(f"signature: {signature}")


def wants_report(output: Path | None, as_json: bool) -> bool:
    """Whether the results go out as one JSON object, rather than as a table or an array."""
    suffix = format_suffix(output) if output else ""
    return suffix == ".json" or (as_json and suffix not in _OTHER_FORMATS)


def write_report(stream: IO[str], fields: dict[str, Any]) -> None:
    """A JSON object. A field that is an iterator is written as it is read, an item a line."""
    for place, (name, value) in enumerate(fields.items()):
        stream.write(f'{"," if place else "{"}\n  "{name}": ')
        if not isinstance(value, Iterator):
            stream.write(json_text(value))
            continue
        lead = "["
        for item in value:
            stream.write(f"{lead}\n    {json_text(item)}")
            lead = ","
        stream.write("[]" if lead == "[" else "\n  ]")
    stream.write("\n}\n")
    stream.flush()
