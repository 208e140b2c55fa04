"""Where shards of a corpus are worked on: in this process, or on a Dask cluster.

A task is a plain function of an engine and some arguments. The same tasks run in both places.
If a worker of a cluster dies, Dask recomputes the results that it held.
"""

import logging
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from uuid import uuid4

from phrasemover.errors import PhrasemoverError, require
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Measure
from phrasemover.scoring.snapshot import Frozen, freeze, thaw

Result = TypeVar("Result")

_CONNECT_SECONDS = 5
_TASKS_PER_THREAD = 4
_ENGINES_KEPT = 2

# On a worker: the engines that it has loaded, by signature.
_engines: dict[str, Engine] = {}
_loading = threading.Lock()


class Workers:
    """Runs tasks in this process."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def keep(self, task: Callable[..., Any], shards: Iterable[list[Any]]) -> list[Any]:
        """Run the task on each list of texts, and return handles to pass as arguments in `map`."""
        return [task(self.engine, texts) for texts in shards]

    def map(self, task: Callable[..., Result], jobs: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        """The task's result for each tuple of arguments, in order. Few are held at a time."""
        return (task(self.engine, *arguments) for arguments in jobs)


@contextmanager
def open_workers(engine: Engine, address: str | None) -> Iterator[Workers]:
    """The workers of the Dask scheduler at an address or, without one, this process."""
    if address is None:
        yield Workers(engine)
        return
    dask = require("distributed", "dask", "a scheduler")
    if not isinstance(address, str) or not address.strip():
        raise PhrasemoverError(f"a scheduler is an address, tcp://HOST:PORT, not {address!r:.60}")
    try:
        client = open_client(address)
    except (OSError, ValueError, TypeError, AssertionError, RuntimeError) as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise PhrasemoverError(
            f"cannot reach a Dask scheduler at {address} ({cause}): check the "
            "address, or start one with dask scheduler"
        ) from error
    with _without_tracebacks(), client:
        try:
            yield _Cluster(engine, client)
        except dask.KilledWorker as error:
            raise PhrasemoverError(
                f"one shard killed several workers of {address}: give them more memory"
            ) from error
        except (CancelledError, dask.comm.CommClosedError, _Disconnected) as error:
            raise PhrasemoverError(
                f"the Dask scheduler at {address} went away, or cancelled the work"
            ) from error


def open_client(address: str) -> Any:
    """A client that the caller must close, since it has no finaliser.

    Dask's finaliser takes a lock that every starting client holds. If the garbage collector runs
    it just then, the process waits for ever.
    """
    usual = require("distributed", "dask", "a scheduler").Client
    client: Any = object.__new__(type("Client", (usual,), {"__del__": lambda self: None}))
    try:
        usual.__init__(client, address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except BaseException:
        with suppress(Exception):  # it may not have got far enough to be closed
            client.close()
        raise
    return client


@contextmanager
def _without_tracebacks() -> Iterator[None]:
    """Hide the traceback that the client logs when a connection ends. A failure is still raised."""

    def plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    loggers = [logging.getLogger(f"distributed.{name}") for name in ("client", "batched")]
    for logger in loggers:
        logger.addFilter(plain)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(plain)


class _Disconnected(Exception):
    pass


class _Cluster(Workers):
    def __init__(self, engine: Engine, client: Any) -> None:
        self.engine, self._client = engine, client
        if not self._threads():
            logging.getLogger("phrasemover").info("the scheduler has no workers yet: waiting")
        # A task, unlike scattered data, outlives the workers that hold its result.
        recipe = _Recipe(engine.signature, freeze(engine), engine.model.device)
        self._recipe = self._submit("engine", _same, recipe)

    def keep(self, task: Callable[..., Any], shards: Iterable[list[Any]]) -> list[Any]:
        return [self._start(task, (texts,)) for texts in shards]

    def map(self, task: Callable[..., Result], jobs: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        waiting: deque[Any] = deque()
        for arguments in jobs:
            waiting.append(self._start(task, arguments))
            while len(waiting) > _TASKS_PER_THREAD * max(self._threads(), 1):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def _threads(self) -> int:
        """The number of worker threads now. It is not cached, since workers come and go."""
        self._check_connection()
        try:
            return sum(self._client.nthreads().values())
        except OSError as error:
            raise _Disconnected from error

    def _start(self, task: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        packed = [_Texts(given) if isinstance(given, list) else given for given in arguments]
        return self._submit(task.__name__.strip("_"), _run, self._recipe, task, *packed)

    def _submit(self, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        self._check_connection()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, key=f"{name}-{uuid4().hex}")

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise _Disconnected


class _Texts:
    """Keeps Dask from searching a long list for its own objects."""

    def __init__(self, texts: list[Any]) -> None:
        if any(isinstance(text, Measure) for text in texts):
            raise PhrasemoverError("a scheduler's workers encode texts: pass those, not measures")
        self.texts = texts


class _Recipe:
    """What a worker needs in order to load its own copy of an engine."""

    def __init__(self, signature: str, frozen: Frozen, device: str | None) -> None:
        self.signature, self.frozen, self.device = signature, frozen, device

    def __sizeof__(self) -> int:
        return sum(part.nbytes for part in self.frozen.values())

    def engine(self) -> Engine:
        """The engine, loaded once in each worker. It has one thread, as each Dask task does."""
        with _loading:
            if self.signature not in _engines:
                if len(_engines) == _ENGINES_KEPT:
                    del _engines[next(iter(_engines))]
                _engines[self.signature] = self._thawed()
            return _engines[self.signature]

    def _thawed(self) -> Engine:
        try:
            return thaw(self.frozen, None, 1, self.device)
        except PhrasemoverError as error:
            raise PhrasemoverError(
                "a Dask worker needs the same release of phrasemover, and the same model under "
                f"the same name or path ({error.__cause__ or error})"
            ) from error


def _same(recipe: _Recipe) -> _Recipe:
    return recipe


def _run(recipe: _Recipe, task: Callable[..., Result], *arguments: Any) -> Result:
    unpacked = (given.texts if isinstance(given, _Texts) else given for given in arguments)
    return task(recipe.engine(), *unpacked)
