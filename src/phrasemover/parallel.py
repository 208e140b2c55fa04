"""Spread work over plain threads. Kernels release the GIL, so the threads run at once."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from numbers import Integral
from typing import Any, TypeVar

from phrasemover.errors import PhrasemoverError

Result = TypeVar("Result")

LONG_CELLS = 250_000
"""A transport problem with this many cells may take long enough for someone to press Ctrl-C."""
_MOST_THREADS = 1_024
_CHUNK_GRAINS = 16
"""The longest chunk, in grains. It bounds the wait after an error or Ctrl-C."""
_POLL_SECONDS = 0.1

# In a thread of the pool, `job` is the outermost `run_ranges` call that it is helping.
_helping = threading.local()


def interruptibly(cells: int, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a kernel on a problem of so many cells, without making a signal wait for it.

    Python handles no signal while a kernel runs, so a long call is made on a thread of its own.
    """
    return function(*arguments) if cells < LONG_CELLS else on_own_thread(function, *arguments)


def on_own_thread(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function where no signal handler runs, and wait for it.

    After a signal that thread is abandoned: it ends with its one call, or with the process.
    """
    outcome: Future[Result] = Future()

    def call() -> None:
        try:
            outcome.set_result(function(*arguments))
        except BaseException as error:
            outcome.set_exception(error)

    job = getattr(_helping, "job", None)
    if not (job and job.interrupted):
        threading.Thread(target=call, name="phrasemover-solve", daemon=True).start()
    while not (job and job.interrupted):
        if wait([outcome], _POLL_SECONDS).done:
            return outcome.result()
    raise CancelledError


def thread_count(threads: int | None) -> int:
    """The number of threads to use; None means one for each core that this process may use."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if isinstance(threads, bool) or not isinstance(threads, Integral) or threads < 1:
        raise PhrasemoverError(f"threads must be a whole number, 1 or more, not {threads!r}")
    return int(threads)


def run_ranges(
    work: Callable[[int, int], None], total: int, threads: int | None, grain: int = 64
) -> None:
    """Call `work(start, stop)` on chunks that together cover `range(total)` once.

    `grain` is the smallest chunk worth handing to a thread. The caller's thread takes part, and
    so the work gets done even while the pool's threads are busy elsewhere. After an error no
    chunk is started, and the error of the earliest failed chunk is raised.
    """
    grain = max(grain, 1)
    workers = max(1, min(thread_count(threads), total // grain))
    chunks = _Chunks(total, grain, workers)
    failures: dict[int, BaseException] = {}

    def drain() -> None:
        while chunk := chunks.take():
            try:
                work(chunk.start, chunk.stop)
            except BaseException as error:
                failures[chunk.start if isinstance(error, Exception) else -1] = error
                chunks.interrupted |= not isinstance(error, Exception)
                chunks.cancel()

    def assist(job: _Chunks) -> None:
        _helping.job = job
        drain()

    started = []
    try:
        with suppress(RuntimeError):  # no more threads: the interpreter is exiting, or at a limit
            for _ in range(workers - 1):
                started.append(_pool(os.getpid()).submit(assist, getattr(_helping, "job", chunks)))
        drain()
        _finish(started)
    except BaseException:
        chunks.interrupted = True
        chunks.cancel()
        _finish(started)
        raise
    if failures:
        raise failures[min(failures)]


def _finish(helpers: list[Future[None]]) -> None:
    for helper in helpers:
        if not helper.cancel():
            helper.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Starting a thread takes as long as a small job. A forked process gets a pool of its own."""
    return ThreadPoolExecutor(_MOST_THREADS, "phrasemover")


class _Chunks:
    """Hands out ranges that shrink towards the end, so that the threads finish together."""

    def __init__(self, total: int, grain: int, workers: int) -> None:
        self._total = total
        self._grain = grain
        self._shares = 1 if workers == 1 else 2 * workers
        self._next = 0
        self.interrupted = False
        self._lock = threading.Lock()

    def take(self) -> range:
        with self._lock:
            start = self._next
            share = (self._total - start) // self._shares
            size = min(max(share, self._grain), _CHUNK_GRAINS * self._grain)
            self._next = min(start + size, self._total)
            return range(start, self._next)

    def cancel(self) -> None:
        with self._lock:
            self._next = self._total
