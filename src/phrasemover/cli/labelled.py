"""Reading the labelled pairs of evaluate and tune."""

from typing import NamedTuple

from phrasemover.cli.console import notice
from phrasemover.files import ReadOptions, read_pairs

_SAMPLE_TEXTS = 1_000


class Columns(NamedTuple):
    firsts: list[str | None]
    seconds: list[str | None]
    labels: list[float | None]

    @property
    def sample(self) -> list[str]:
        return [text for text in self.firsts[:_SAMPLE_TEXTS] + self.seconds[:_SAMPLE_TEXTS] if text]


def read_labelled(path: str, options: ReadOptions) -> Columns:
    """A row that cannot be read keeps its place, with missing values, and is counted."""
    table = read_pairs(path, options, labelled=True)
    rows = list(table)
    if faulty := [row for row in rows if row.problem]:
        first = f"{table.unit} {faulty[0].number}: {faulty[0].problem}"
        notice(f"{table.name}: {len(faulty):,} rows are not labelled pairs (first at {first})")
    return Columns(
        [None if row.problem else row.first for row in rows],
        [None if row.problem else row.second for row in rows],
        [row.label for row in rows],
    )
