"""phrasemover evaluate: how well methods agree with labelled pairs."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

from phrasemover.cli.console import notice, print_json, progress, rich_console
from phrasemover.cli.options import Json, MoverOptions, PairsArgument, announce
from phrasemover.io import atomic_path
from phrasemover.tables import ReadOptions, read_pairs


def evaluate(
    pairs: PairsArgument,
    method: Annotated[
        list[str] | None,
        Option("--method", metavar="METHOD", help="A name, or a file from tune. May be repeated."),
    ] = None,
    plot: Annotated[
        Path | None,
        Option("--plot", metavar="FILE", help="Draw a .png, .svg or .pdf scatter plot."),
    ] = None,
    as_json: Json = False,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Compare methods with labelled pairs, and with the cosine baseline.

    A higher label means closer. Labels of 0 and 1 also give the AUC.
    """
    columns = read_labelled(pairs, reading)
    from phrasemover.evaluation import assessment
    from phrasemover.render import evaluation as views

    if plot:
        views.check_plot(plot)
    first, *others = (name for given in method or ["claim"] for name in _names(given))
    settings = replace(settings, method=first)
    with atomic_path(plot, [pairs, *settings.inputs]) if plot else nullcontext() as picture:
        mover = settings.build()
        runs = len({first, *others, "cosine"})
        with progress("Scoring", runs * len(columns.labels)) as advance:
            evaluation = assessment.evaluate(mover, *columns, others, progress=advance)
        if plot and picture:
            views.write_plot(evaluation, picture, plot.suffix)
    if as_json:
        print_json(evaluation.to_dict())
    else:
        rich_console().print(views.evaluation_table(evaluation))
        announce(mover, settings)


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


def _names(given: str) -> list[str]:
    return [given] if Path(given).exists() else [name.strip() for name in given.split(",")]
