"""The files that a command writes beside what it prints: a page, and tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from phrasemover.cli.console import notice
from phrasemover.errors import PhrasemoverError
from phrasemover.io.atomic import Inputs, atomic_path, is_standard_output, write_text
from phrasemover.tables import table_writer

Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Also write a page.")]


def output_flag(description: str) -> Any:
    return Option("--output", "-o", metavar="FILE", help=description)


def check_outputs(output: Path | None, as_json: bool, html: Path | None = None) -> bool:
    """Refuse two results in one place, and say whether --output is standard output."""
    if html and output and html.resolve() == output.resolve():
        raise PhrasemoverError(f"--html and --output both name {html}")
    is_printed = output is not None and is_standard_output(output)
    if is_printed and as_json:
        raise PhrasemoverError("--json and --output cannot both write to standard output")
    return is_printed


@contextmanager
def rows_writer(
    path: Path | None, header: Sequence[str], inputs: Inputs
) -> Iterator[Callable[[Iterable[Iterable[Any]]], None]]:
    """Yield a function that takes a table's rows. A bad path is refused before the work."""
    if path is None:
        yield lambda rows: None
        return
    with table_writer(path, header, inputs) as table:

        def write(rows: Iterable[Iterable[Any]]) -> None:
            for row in rows:
                table.write(list(row))

        yield write


@contextmanager
def page_writer(path: Path | None, inputs: Inputs) -> Iterator[Callable[[Callable[[], str]], None]]:
    """Yield a function that takes the page's maker. A bad path is refused before the work."""
    if path is None:
        yield lambda make: None
        return
    with atomic_path(path, inputs) as temporary:
        yield lambda make: write_text(temporary, make())
    notice(f"wrote {path}")
