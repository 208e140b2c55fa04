"""phrasemover matrix: the distance between every two texts of a corpus."""

import math
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Annotated, Any

from phrasemover.cli.all_pairs import Corpus, wants_report, write_report
from phrasemover.cli.console import notice, progress
from phrasemover.cli.options import CorpusArgument, Json, MoverOptions, Scheduler
from phrasemover.cli.outputs import output_flag
from phrasemover.errors import PhrasemoverError
from phrasemover.io import atomic_path
from phrasemover.io.atomic import is_gzip_name, text_output
from phrasemover.io.source import format_suffix
from phrasemover.tables import ReadOptions, table_writer
from phrasemover.tables.cells import MOST_COLUMNS
from phrasemover.text.language import is_japanese

MatrixOutput = Annotated[
    Path | None,
    output_flag("A .npy or .json file, or a table such as .csv; else CSV on standard output."),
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

    By default it is the distance in topic (--method meaning), which is quick: a statement is close
    to its denial. --method claim tells them apart, but has a judge read every close pair.

    Rows and columns are in the corpus's order. Those of a text that cannot be scored are NaN,
    empty or null.
    """
    from phrasemover.corpus.matrix import check_room, matrix_rows, write_matrix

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
                report = stack.enter_context(text_output(output, inputs))
            else:
                table = stack.enter_context(
                    table_writer(output, ["id", *map(str, read.ids)], inputs)
                )
            # The cells are not computed row by row, so the matrix waits in a temporary file.
            folder = Path(tempfile.gettempdir())
            store = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        check_room(folder, len(read.texts))
        # The Japanese model reads English too, but not the reverse.
        japanese = [text for text in read.texts if is_japanese(text)]
        engine = settings.build(japanese or read.texts).topic_engine_for(read.texts)
        with progress("Comparing pairs", math.comb(len(read.texts), 2)) as advance:
            faults = write_matrix(engine, read.texts, store, scheduler, advance)
        fields: dict[str, Any] = {
            "signature": engine.signature,
            "ids": read.ids,
            "unscored": iter(read.unscored(faults)),
        }
        if report:
            write_report(report, fields | {"distances": matrix_rows(store)})
        elif table:
            for name, row in zip(read.ids, matrix_rows(store), strict=True):
                table.write([name, *row.tolist()])
    if as_json and not report:
        write_report(sys.stdout, fields)
    size = f"{len(read.texts):,}"
    read.summarise(f"{size} × {size} distances", faults, engine.signature)
    if settings.method is None:
        notice("these measure how close the topics are; --method claim measures the claims")


def _check_format(output: Path | None, count: int) -> None:
    if output and format_suffix(output) == ".npy" and is_gzip_name(output):
        raise PhrasemoverError(f"cannot write {output}: NumPy does not read .npy.gz; use .npy")
    if output and format_suffix(output) == ".xlsx" and count >= MOST_COLUMNS:
        raise PhrasemoverError(
            f"cannot write {output}: a workbook has no room for {count:,} columns; use .npy"
        )
