"""The Typer application. Each command is the function NAME in the module cli/NAME.py."""

import importlib
from collections.abc import Sequence
from typing import Annotated

import typer

from phrasemover.cli.options import expand_groups
from phrasemover.errors import PhrasemoverError

COMMANDS = (
    "compare",
    "score",
    "diff",
    "check",
    "timeline",
    "screen",
    "evaluate",
    "tune",
    "phrases",
    "index",
    "search",
    "matrix",
    "duplicates",
)  # fmt: skip


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"phrasemover {version('phrasemover')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Text similarity by optimal transport that knows phrases and shows its reasons."""


def run(arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, loading no other, and give its exit code."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        function = getattr(importlib.import_module(f"phrasemover.cli.{name}"), name)
        app.command(name)(expand_groups(function))
    command = typer.main.get_command(app)
    try:
        with command.make_context("phrasemover", list(arguments) or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except Exception as error:
        # The class of usage errors is Click's or Typer's own, depending on the version.
        if not hasattr(error, "format_message"):
            raise
        where = getattr(getattr(error, "ctx", None), "command_path", "phrasemover")
        raise PhrasemoverError(f"{error.format_message()} (see {where} --help)") from error
    return 0
