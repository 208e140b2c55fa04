"""phrasemover score: a distance for every row of a table."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING

from phrasemover.batching import batches
from phrasemover.cli.console import notice, progress
from phrasemover.cli.options import Json, MoverOptions, PairsArgument, TableOutput, announce
from phrasemover.tables import PairRow, ReadOptions, read_pairs, table_writer
from phrasemover.tables.names import distinct_names

if TYPE_CHECKING:
    from phrasemover.mover import Mover

_RESULTS = ("distance", "similarity", "status", "relation")
_CHUNK_ROWS = 2_000
_CHUNK_CHARACTERS = 500_000

_Result = tuple[float | None, float | None, str, str | None]


def score(
    pairs: PairsArgument,
    output: TableOutput = None,
    as_json: Json = False,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Score every pair of texts in a table.

    Each row comes out in order with all its columns, plus distance, similarity and status:
    "ok", or why the row has no score. Under claim, the default, there is also relation: the second
    text says the same as the first, adds to it, drops part of it, or is opposite or different.
    """
    table = read_pairs(pairs, reading)
    from phrasemover.methods.files import choose_method, is_claim

    relate = is_claim(choose_method(settings.method))
    results = _RESULTS if relate else _RESULTS[:-1]
    header = _output_header(table.header, results)
    unscored, first_reason = 0, ""
    # Rows that are printed on the terminal show progress by themselves.
    on_screen = output is None and sys.stdout.isatty()
    with table_writer(output, header, [pairs, *settings.inputs], as_json) as writer:
        mover = settings.build()
        with nullcontext(None) if on_screen else progress("Scoring", len(table)) as advance:
            for chunk in batches(table, _CHUNK_ROWS, _CHUNK_CHARACTERS, _length):
                for row, result in zip(chunk, _results(mover, chunk, relate), strict=True):
                    writer.write([*row.cells, *result[: len(results)]])
                    if result[0] is None:
                        unscored += 1
                        first_reason = first_reason or f"{table.unit} {row.number}: {result[2]}"
                if advance:
                    advance(len(chunk))
    summary = f"scored {len(table) - unscored:,} of {len(table):,} rows; {unscored:,} unscored"
    notice(f"{summary} (first at {first_reason})" if unscored else summary)
    announce(mover, settings)


def _output_header(names: list[str], results: tuple[str, ...]) -> list[str]:
    """The results always have their own names; an input column with one of them is renamed."""
    wanted = [f"input_{name}" if name.lower() in results else name for name in names]
    kept = distinct_names(wanted)
    for old, new in zip(names, kept, strict=True):
        if old != new:
            notice(f"the input column {old} is written as {new}")
    return [*kept, *results]


def _length(row: PairRow) -> int:
    return len(row.first) + len(row.second)


def _results(mover: "Mover", rows: list[PairRow], relate: bool) -> Iterator[_Result]:
    usable = [row for row in rows if row.fault is None]
    firsts, seconds = [row.first for row in usable], [row.second for row in usable]
    (distances, faults, relations), similarities = mover.scores(firsts, seconds, relate)
    scored = enumerate(zip(distances.tolist(), similarities.tolist(), strict=True))
    for row in rows:
        if row.fault:
            yield None, None, row.fault, None
            continue
        pair, figures = next(scored)
        if pair in faults:
            yield None, None, faults[pair], None
        else:
            yield *figures, "ok", relations[pair]
