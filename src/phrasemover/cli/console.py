"""Results go to standard output; notices, warnings and progress go to standard error."""

import io
import json
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from phrasemover.errors import PhrasemoverWarning
from phrasemover.io.controls import one_line, visible_json
from phrasemover.tables.cells import plain_value

if TYPE_CHECKING:
    from rich.console import Console


def notice(message: str) -> None:
    """One plain line on standard error."""
    with suppress(OSError):  # Losing a notice is no reason to lose the results.
        print(one_line(message), file=sys.stderr, flush=True)


def json_text(value: Any, indent: int | None = None) -> str:
    """Strict JSON: NaN and infinity are null, NumPy values plain ones."""
    return visible_json(json.dumps(plain_value(value), ensure_ascii=False, indent=indent))


def print_json(value: Any) -> None:
    print(json_text(value, indent=2))


def rich_console(stderr: bool = False) -> "Console":
    """A Rich console that reads no markup in strings. Pass users' text through `visible`."""
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    return PipeAwareConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes how many more items are done. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich import progress as bars

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=rich_console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(one_line(description), total=total)
        yield lambda count: bar.advance(task, count)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


@contextmanager
def reporting() -> Iterator[None]:
    """Write UTF-8, and show the library's notices and each of its warnings once, as plain lines."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    shown: set[str] = set()

    def show(message: Warning | str, *_where: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            notice(f"warning: {message}")

    logger, handler = logging.getLogger("phrasemover"), _Notices()
    level, propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        with warnings.catch_warnings(action="always", category=PhrasemoverWarning):
            warnings.showwarning = show  # type: ignore[assignment]
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate
