"""Where shards are worked on: in this process, or on a Dask cluster.

A task is a plain function of an engine and some arguments. The same tasks run in both places.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from phrasemover.scoring.engine import Engine

Result = TypeVar("Result")


class Workers(Protocol):
    @property
    def engine(self) -> Engine: ...

    def keep(self, task: Callable[..., Any], shards: Iterable[list[Any]]) -> list[Any]:
        """Run the task on each list of texts, and return handles to pass as arguments in `map`."""

    def map(self, task: Callable[..., Result], jobs: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        """The task's result for each tuple of arguments, in order. Few are held at a time."""


@dataclass(frozen=True)
class _ThisProcess:
    engine: Engine

    def keep(self, task: Callable[..., Any], shards: Iterable[list[Any]]) -> list[Any]:
        return [task(self.engine, texts) for texts in shards]

    def map(self, task: Callable[..., Result], jobs: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        return (task(self.engine, *arguments) for arguments in jobs)


@contextmanager
def open_workers(engine: Engine, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield _ThisProcess(engine)
        return
    from phrasemover.corpus.cluster_dask import connect

    with connect(engine, scheduler) as cluster:
        yield cluster
