"""phrasemover screen: which companies' filings changed most."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json
from phrasemover.cli.diff import Ignore, Section, Watch, in_int8, stages
from phrasemover.cli.options import Encoding, Json, MoverOptions, Scheduler
from phrasemover.errors import PhrasemoverError
from phrasemover.io.atomic import is_standard_output
from phrasemover.io.controls import one_line
from phrasemover.tables import table_writer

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
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Also write a row for each pair to this table."),
]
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
    table_printed = output is not None and is_standard_output(output)
    if table_printed and as_json:
        raise PhrasemoverError("--json and --output cannot both write to standard output")
    from phrasemover import screening
    from phrasemover.results.screen import SCREEN_COLUMNS

    into = into or Path(f"{folder.resolve().name}-screen")
    inputs = [folder, metadata, *settings.inputs]
    with ExitStack() as stack:
        table = output and stack.enter_context(table_writer(output, SCREEN_COLUMNS, inputs))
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
            progress=stack.enter_context(stages(logged="comparing")),
        )
        for name, reason in result.left_out.items():
            notice(f"left out: {name}: {reason}")
        if not result.pairs:
            raise PhrasemoverError(f"no two filings in {folder} could be compared")
        if table:
            for row in result.to_rows():
                table.write(list(row.values()))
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
