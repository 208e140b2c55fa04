"""phrasemover tune: a method file from labelled pairs."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from phrasemover.cli.console import print_json, progress
from phrasemover.cli.evaluate import read_labelled
from phrasemover.cli.options import Json, MoverOptions, PairsArgument
from phrasemover.cli.outputs import output_flag
from phrasemover.errors import PhrasemoverError
from phrasemover.io import atomic_path
from phrasemover.io.controls import one_line
from phrasemover.tables import ReadOptions


def tune(
    pairs: PairsArgument,
    output: Annotated[Path, output_flag("The method file to write (JSON).")],
    procedure: Annotated[
        str,
        Option(
            metavar="weights|poster|claim",
            help="Learn weights for heads and cost terms, set FGW as its poster does, or learn "
            "the masses and word costs of claim.",
        ),
    ] = "weights",
    folds: Annotated[int, Option(metavar="N", min=2, help="Folds of cross-validation.")] = 5,
    method: Annotated[str, Option(hidden=True)] = "",
    as_json: Json = False,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Tune a method on labelled pairs, for use with --method FILE.

    The figure that it reports is from pairs that were held out of the tuning.
    """
    if method == "claim":
        procedure = method
    elif method:
        raise PhrasemoverError("tune makes a method, so it takes no --method: see --procedure")
    columns = read_labelled(pairs, reading)
    from phrasemover.evaluation import tuning

    chosen: Any = procedure
    with atomic_path(output, [pairs, *settings.inputs]) as temporary:
        mover = settings.build(columns.firsts + columns.seconds)
        total = len(columns.labels) if procedure != "poster" else None
        with progress("Tuning", total) as advance:
            tuned = tuning.tune(mover, *columns, chosen, folds, progress=advance)
        temporary.write_text(tuned.to_json(), "utf-8")
    report = tuned.report
    if as_json:
        print_json({**report, "method": json.loads(tuned.to_json())["method"]})
        return
    print(
        f"held-out {report['metric']} {report['held_out']:.2f} "
        f"(untuned {report['untuned']['method']}: {report['untuned']['held_out']:.2f}); "
        f"{folds} folds of {report['pairs']:,} pairs, {report['unscored']:,} rows unscored"
    )
    print(one_line(f"wrote {output}; use it with --method {output}"))
