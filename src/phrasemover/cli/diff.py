"""phrasemover diff: what changed between two documents, by meaning."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, rich_console
from phrasemover.cli.options import Encoding, Json, MoverOptions
from phrasemover.cli.page import Html, page_writer
from phrasemover.errors import PhrasemoverError
from phrasemover.files import read_text


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="The earlier file, or - for standard input.")],
    new: Annotated[str, Argument(metavar="NEW", help="The later file, likewise.")],
    html: Html = None,
    every_sentence: Annotated[bool, Option("--all", help="List unchanged sentences too.")] = False,
    as_json: Json = False,
    encoding: Encoding = None,
    *,
    settings: MoverOptions,
) -> None:
    """Show what changed between two documents, ranked by how far the meaning moved.

    Each sentence is same, reworded, changed, added or removed.
    """
    if old == new == "-":
        raise PhrasemoverError("only one of OLD and NEW can be standard input")
    texts = read_text(old, encoding), read_text(new, encoding)
    if not any(text.strip() for text in texts):
        raise PhrasemoverError(f"there is no text in {old} or in {new}")
    from phrasemover import documents
    from phrasemover.render.diff_text import diff_view

    with page_writer(html, [old, new, *settings.inputs]) as write_page:
        result = documents.diff(*texts, settings.build(texts))
        write_page(lambda: result.to_html(*_names(old, new)))
    if as_json:
        print_json(result.to_dict())
    else:
        rich_console().print(diff_view(result, every_sentence))
        notice(f"signature: {result.signature}")


def _names(old: str, new: str) -> list[str]:
    """A page is passed on to others, so it shows no more of the paths than tells them apart."""
    parts = [Path("standard input" if path == "-" else path).parts for path in (old, new)]
    depths = range(1, max(map(len, parts)) + 1)
    depth = next((depth for depth in depths if parts[0][-depth:] != parts[1][-depth:]), 1)
    return [str(Path(*own[-depth:])) for own in parts]
