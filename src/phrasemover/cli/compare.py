"""phrasemover compare: the score of two texts, and the reasons for it."""

from typing import Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, rich_console
from phrasemover.cli.options import Json, MoverOptions
from phrasemover.cli.outputs import Html, page_writer


def compare(
    first: Annotated[str, Argument(metavar="A", help="The first text.")],
    second: Annotated[str, Argument(metavar="B", help="The second text.")],
    html: Html = None,
    every_flow: Annotated[
        bool, Option("--all", help="List the small flows and edits too.")
    ] = False,
    as_json: Json = False,
    *,
    settings: MoverOptions,
) -> None:
    """Score two texts, and show which words correspond and which decide."""
    from phrasemover.render.alignment_text import alignment_view

    with page_writer(html, settings.inputs) as write_page:
        alignment = settings.build([first, second]).align(first, second)
        write_page(alignment.to_html)
    if as_json:
        print_json(alignment.to_dict())
    else:
        rich_console().print(alignment_view(alignment, every_flow))
        notice(f"signature: {alignment.signature}")
