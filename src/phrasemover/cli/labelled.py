"""Reading the labelled pairs of evaluate and tune."""

from typing import NamedTuple

from phrasemover.cli.console import notice
from phrasemover.tables import ReadOptions, read_pairs


class LabelledPairs(NamedTuple):
    firsts: list[str | None]
    seconds: list[str | None]
    labels: list[float | None]


def read_labelled(path: str, options: ReadOptions) -> LabelledPairs:
    """A row that cannot be read keeps its place, with missing values, and is counted."""
    table = read_pairs(path, options, labelled=True)
    rows = list(table)
    if faulty := [row for row in rows if row.fault]:
        first = f"{table.unit} {faulty[0].number}: {faulty[0].fault}"
        notice(f"{table.name}: {len(faulty):,} rows are not labelled pairs (first at {first})")
    return LabelledPairs(
        [None if row.fault else row.first for row in rows],
        [None if row.fault else row.second for row in rows],
        [row.label for row in rows],
    )
