"""The command line: arguments in, exit codes out. Nothing else in the package prints."""

import atexit
import errno
import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn

from phrasemover.errors import PhrasemoverError

_FAILED, _BAD_INPUT, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, imports are scanned over and over
_WRONG_PATH = (errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run one command, and end the process without a traceback for any foreseen failure."""
    if arguments is None:
        atexit.register(gc.freeze)  # collecting Numba's garbage would delay the exit by a second
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        code = _run(_utf8_arguments() if arguments is None else arguments)
    except KeyboardInterrupt:
        code = _INTERRUPTED
    if code:
        _settle_output()
    sys.exit(code)


def _run(arguments: Sequence[str]) -> int:
    from phrasemover.cli import app, console

    with console.reporting(), _clean_termination():
        try:
            code = app.run(arguments)
            sys.stdout.flush()
        except PhrasemoverError as error:
            console.notice(f"error: {error}")
            return _BAD_INPUT
        except BrokenPipeError:
            return _PIPE_CLOSED
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            console.notice(f"error: {place}{error.strerror or error}")
            return _BAD_INPUT if error.errno in _WRONG_PATH else _FAILED
        except MemoryError:
            console.notice(
                "error: out of memory: use shorter texts, fewer of them or fewer threads"
            )
            return _FAILED
    return code


def _utf8_arguments() -> list[str]:
    """Arguments typed in UTF-8 keep their meaning under an ASCII locale."""
    if sys.getfilesystemencoding() == "ascii" and not all(map(str.isascii, sys.argv)):
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    return sys.argv[1:]


@contextmanager
def _clean_termination() -> Iterator[None]:
    """Unwind on SIGTERM and SIGHUP, so that unfinished files are removed."""

    def stop(number: int, _frame: FrameType | None) -> None:
        raise SystemExit(128 + number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    ours = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in ours:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


def _settle_output() -> None:
    """Drop what cannot be written, or Python would try again at exit and print the failure."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
