"""phrasemover screen: which companies' filings changed most."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json
from phrasemover.cli.diff import Ignore, Section, Watch, in_int8, stages
from phrasemover.cli.options import Encoding, Json, MoverOptions, Scheduler
from phrasemover.cli.outputs import check_outputs, output_flag, rows_writer
from phrasemover.errors import PhrasemoverError
from phrasemover.io.controls import one_line

if TYPE_CHECKING:
    from phrasemover.results.screen import Screen

Folder = Annotated[Path, Argument(metavar="FOLDER", help="Filings of any number of companies.")]
Into = Annotated[
    Path | None,
    Option(
        "--into",
        metavar="DIR",
        help="Where the pages and screen.csv go; by default FOLDER-screen, in the current folder.",
    ),
]
Output = Annotated[Path | None, output_flag("Also write a row for each pair to this table.")]
Metadata = Annotated[
    Path | None,
    Option("--metadata", metavar="TABLE", help="The company, period or form of each file."),
]
Latest = Annotated[bool, Option("--latest", help="Compare only each company's newest filing.")]


def screen(
    folder: Folder,
    into: Into = None,
    output: Output = None,
    metadata: Metadata = None,
    latest: Latest = False,
    section: Section = None,
    watch: Watch = None,
    ignore: Ignore = None,
    as_json: Json = False,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
    *,
    settings: MoverOptions,
) -> None:
    """Compare each filing with its company's previous one, and rank them by how much changed.

    Writes a page for each pair, an index page and a table. Run it again to resume, or to add new
    filings: finished pairs are not compared twice.
    """
    table_printed = check_outputs(output, as_json)
    from phrasemover import screening
    from phrasemover.results.screen import SCREEN_COLUMNS

    into = into or Path(f"{folder.resolve().name}-screen")
    inputs = [folder, metadata, *settings.inputs]
    with rows_writer(output, SCREEN_COLUMNS, inputs) as write_rows, stages("comparing") as report:
        result = screening.screen(
            folder,
            in_int8(settings).build(),
            into=into,
            metadata=metadata,
            latest=latest,
            section=section,
            watch=watch or (),
            ignore=ignore or (),
            encoding=encoding,
            scheduler=scheduler,
            progress=report,
        )
        for name, reason in result.left_out.items():
            notice(f"left out: {name}: {reason}")
        if not result.pairs:
            raise PhrasemoverError(f"no two filings in {folder} could be compared")
        write_rows(row.values() for row in result.to_rows())
    if as_json:
        print_json(result.to_dict())
    elif not table_printed:
        _print_ranking(result)
    if warned := sum(bool(pair.warnings) for pair in result.pairs):
        notice(f"pairs with warnings, which their pages and rows give: {warned:,}")
    notice(f"wrote {into / 'index.html'} and {into / 'screen.csv'}")


def _print_ranking(result: "Screen") -> None:
    for rank, pair in enumerate(result.pairs, 1):
        old = f"{pair.old_form or ''} {pair.old_period}".strip()
        new = f"{pair.new_form or ''} {pair.new_period}".strip()
        print(one_line(f"{rank:>3}  {pair.score:.2f}  {pair.company}, {old} → {new}"))
        for finding in pair.findings:
            print(one_line(f"           - {finding}"))
