"""A diff as a file: a Word redline, a workbook with marked words, or a plain table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from phrasemover.io.atomic import output_stream
from phrasemover.io.source import format_suffix
from phrasemover.render import marking, summaries
from phrasemover.render.reasons import reason_in_words
from phrasemover.results.diff import ROW_COLUMNS, Change, Diff
from phrasemover.tables import table_writer
from phrasemover.tables.cells import plain_value
from phrasemover.tables.stored_writers import Marked, workbook

_SHEET_COLUMNS = tuple(dict.fromkeys(("rank", "kind", "distance", "old", "new", *ROW_COLUMNS)))
"""The two texts come early, so that they are on the first screen."""
_FIGURE_COLUMNS = (
    *("rank", "measure", "old_value", "new_value", "unit", "difference", "relative", "old", "new"),
    *("old_column", "column", "section", "page"),
)
_FORMATS = {"distance": "0.00", "relative": "+0.0%;-0.0%"}


@contextmanager
def diff_writer(
    path: Path | None, inputs: Sequence[str], unchanged: bool = False
) -> Iterator[Callable[[Diff], object]]:
    """Yield a function that writes a diff. A bad path is refused before the work.

    `unchanged` gives the `same` sentences a row too.
    """
    if path is None:
        yield lambda diff: None
    elif format_suffix(path) == ".docx":
        with output_stream(path, inputs) as stream:
            yield lambda diff: stream.write(diff.to_docx())
    elif format_suffix(path) == ".xlsx":
        with output_stream(path, inputs) as stream:
            yield lambda diff: _write_workbook(stream, diff, unchanged)
    else:
        with table_writer(path, ROW_COLUMNS, inputs) as table:

            def write_rows(diff: Diff) -> None:
                for row in diff.to_rows(unchanged):
                    table.write(_cells(row))

            yield write_rows


def _cells(row: dict[str, Any], columns: Sequence[str] = ROW_COLUMNS) -> list[Any]:
    return [row[c] if isinstance(row[c], Marked) else plain_value(row[c]) for c in columns]


def _write_workbook(stream: IO[bytes], diff: Diff, unchanged: bool) -> None:
    listed = [c for c in diff.changes if unchanged or c.kind != "same" or c.moved]
    ranks = {id(change): rank for rank, change in enumerate(listed, 1)}
    with workbook(stream, _FORMATS) as add_sheet:
        write = add_sheet("results", _SHEET_COLUMNS)
        for rank, change in enumerate(listed, 1):
            said = "; ".join(reason_in_words(reason, diff.lang) for reason in change.reasons)
            row = change.to_row() | _marked_sides(change) | {"rank": rank, "reasons": said}
            write(_cells(row, _SHEET_COLUMNS))
        write = add_sheet("figures", _FIGURE_COLUMNS)
        for movement, change in diff.movements:
            place = {"section": " > ".join(change.section), "page": change.page}
            write(_cells({"rank": ranks[id(change)]} | movement.to_dict() | place, _FIGURE_COLUMNS))
        if notes := summaries.notices(diff):
            write = add_sheet("notes", ["note"])
            for note in notes:
                write([plain_value(note)])


def _marked_sides(change: Change) -> dict[str, Marked | None]:
    old, new = marking.both_sides(change)
    return {"old": _marked(old, "deleted"), "new": _marked(new, "inserted")}


def _marked(stretches: list[marking.Stretch], mark: Any) -> Marked | None:
    runs = [(plain_value(s.text), None if s.score is None else mark) for s in stretches]
    text = Marked("".join(text for text, _ in runs))
    text.runs = runs
    return text or None
