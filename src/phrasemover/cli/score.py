"""phrasemover score: a distance for every row of a table."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import islice
from typing import TYPE_CHECKING

from phrasemover.cli.console import notice, progress
from phrasemover.cli.options import Json, MoverOptions, PairsArgument, TableOutput
from phrasemover.files import PairRow, PairTable, ReadOptions, read_pairs, table_writer
from phrasemover.files.names import distinct_names

if TYPE_CHECKING:
    from phrasemover.mover import Mover

_RESULTS = ("distance", "similarity", "status")
_CHUNK_ROWS = 2_000
_CHUNK_CHARACTERS = 500_000
_SAMPLE_ROWS = 1_000
_SAMPLE_CHARACTERS = 1_000

_Result = tuple[float | None, float | None, str]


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
    "ok", or why the row has no score.
    """
    table = read_pairs(pairs, reading)
    header = _output_header(table.header)
    unscored, first_reason = 0, ""
    # Rows that are printed on the terminal show progress by themselves.
    on_screen = output is None and sys.stdout.isatty()
    with table_writer(output, header, [pairs, *settings.inputs], as_json) as writer:
        mover = settings.build(_sample(table))
        with nullcontext(None) if on_screen else progress("Scoring", len(table)) as advance:
            for chunk in _chunks(table):
                for row, result in zip(chunk, _results(mover, chunk), strict=True):
                    writer.write([*row.cells, *result])
                    if result[0] is None:
                        unscored += 1
                        first_reason = first_reason or f"{table.unit} {row.number}: {result[2]}"
                if advance:
                    advance(len(chunk))
    summary = f"scored {len(table) - unscored:,} of {len(table):,} rows; {unscored:,} unscored"
    notice(f"{summary} (first at {first_reason})" if unscored else summary)
    notice(f"signature: {mover.signature}")


def _output_header(names: list[str]) -> list[str]:
    """The results always have their own names; an input column with one of them is renamed."""
    wanted = [f"input_{name}" if name.lower() in _RESULTS else name for name in names]
    kept = distinct_names(wanted)
    for old, new in zip(names, kept, strict=True):
        if old != new:
            notice(f"the input column {old} is written as {new}")
    return [*kept, *_RESULTS]


def _sample(table: PairTable) -> list[str]:
    rows = islice((row for row in table if row.problem is None), _SAMPLE_ROWS)
    return [text[:_SAMPLE_CHARACTERS] for row in rows for text in (row.first, row.second)]


def _chunks(rows: Iterable[PairRow]) -> Iterator[list[PairRow]]:
    chunk, size = [], 0
    for row in rows:
        chunk.append(row)
        size += len(row.first) + len(row.second)
        if len(chunk) == _CHUNK_ROWS or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _results(mover: "Mover", rows: list[PairRow]) -> Iterator[_Result]:
    from phrasemover.scoring import score_pairs

    usable = [row for row in rows if row.problem is None]
    scores = score_pairs(mover, [row.first for row in usable], [row.second for row in usable])
    scored = zip(scores.distances, scores.similarities, scores.problems, strict=True)
    for row in rows:
        distance, similarity, problem = (0, 0, row.problem) if row.problem else next(scored)
        yield (None, None, problem) if problem else (float(distance), float(similarity), "ok")
