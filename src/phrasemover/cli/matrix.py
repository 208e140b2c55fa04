"""phrasemover matrix: the distance between every two texts of a corpus."""

import errno
import math
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

from typer import Option

from phrasemover.cli.all_pairs import Corpus, report_stream, wants_report, write_report
from phrasemover.cli.console import progress
from phrasemover.cli.options import CorpusArgument, Json, MoverOptions, Scheduler
from phrasemover.errors import PhrasemoverError
from phrasemover.files import ReadOptions, atomic_path, table_writer
from phrasemover.files.atomic import is_gzip_name
from phrasemover.files.cells import MOST_COLUMNS
from phrasemover.files.source import format_suffix

if TYPE_CHECKING:
    from phrasemover.mover import Mover

MatrixOutput = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .npy or .json file, or a table such as .csv; else CSV on standard output.",
    ),
]


def matrix(
    corpus: CorpusArgument,
    output: MatrixOutput = None,
    as_json: Json = False,
    scheduler: Scheduler = None,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Compute the distance between every two texts.

    Rows and columns are in the corpus's order. Those of a text that cannot be scored are NaN,
    empty or null.
    """
    from phrasemover.corpus.matrix import matrix_rows

    read = Corpus.read(corpus, reading)
    inputs = [corpus, *settings.inputs]
    _check_format(output, len(read.texts))
    report = table = None
    store: IO[bytes]
    with ExitStack() as stack:
        if output and format_suffix(output) == ".npy":
            path = stack.enter_context(atomic_path(output, inputs))
            folder, store = path.parent, stack.enter_context(path.open("wb"))
        else:
            if wants_report(output, as_json):
                report = stack.enter_context(report_stream(output, inputs))
            else:
                table = stack.enter_context(
                    table_writer(output, ["id", *map(str, read.ids)], inputs)
                )
            # A tile fills its mirror image too, so no row is whole until its tiles above are.
            folder = Path(tempfile.gettempdir())
            store = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        _check_room(folder, len(read.texts))
        mover = settings.build(read.texts)
        problems = _compute(mover, read.texts, store, scheduler)
        fields: dict[str, Any] = {
            "signature": mover.signature,
            "ids": read.ids,
            "unscored": iter(read.unscored(problems)),
        }
        if report:
            write_report(report, fields | {"distances": matrix_rows(store)})
        elif table:
            for name, row in zip(read.ids, matrix_rows(store), strict=True):
                table.write([name, *row.tolist()])
    if as_json and not report:
        write_report(sys.stdout, fields)
    size = f"{len(read.texts):,}"
    read.summarise(f"{size} × {size} distances", problems, mover.signature)


def _compute(
    mover: "Mover", texts: list[str], store: IO[bytes], scheduler: str | None
) -> dict[int, str]:
    from phrasemover.corpus.cluster import open_workers
    from phrasemover.corpus.matrix import write_matrix

    with (
        open_workers(mover.engine, scheduler) as workers,
        progress("Comparing pairs", math.comb(len(texts), 2)) as advance,
    ):
        return write_matrix(workers, texts, store, advance)


def _check_format(output: Path | None, count: int) -> None:
    if output and format_suffix(output) == ".npy" and is_gzip_name(output):
        raise PhrasemoverError(f"cannot write {output}: NumPy does not read .npy.gz; use .npy")
    if output and format_suffix(output) == ".xlsx" and count >= MOST_COLUMNS:
        raise PhrasemoverError(
            f"cannot write {output}: a workbook has no room for {count:,} columns; use .npy"
        )


def _check_room(folder: Path, count: int) -> None:
    """Better now than after hours of work."""
    from phrasemover.corpus.matrix import matrix_bytes

    needed, free = matrix_bytes(count), shutil.disk_usage(folder).free
    if needed > free:
        raise OSError(
            errno.ENOSPC,
            f"a matrix of {count:,} texts takes {needed / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB "
            "is free (duplicates finds the close pairs without it)",
            str(folder),
        )
