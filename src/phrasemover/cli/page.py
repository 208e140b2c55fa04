"""The --html option."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

from phrasemover.cli.console import notice
from phrasemover.io import atomic_path, write_text

Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Also write a page.")]


@contextmanager
def page_writer(
    path: Path | None, inputs: Sequence[str]
) -> Iterator[Callable[[Callable[[], str]], None]]:
    """Yield a function that takes the page's maker. A bad path is refused before the work."""
    if path is None:
        yield lambda make: None
        return
    with atomic_path(path, inputs) as temporary:
        yield lambda make: write_text(temporary, make())
    notice(f"wrote {path}")
