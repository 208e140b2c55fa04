"""Duplicates in a corpus: the texts that make the same claim, or those within a distance."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from phrasemover import limits
from phrasemover.corpus.close_pairs import (
    ClosePairs,
    CorpusPairs,
    by_label,
    joined,
    pairs_of_copies,
)
from phrasemover.corpus.cluster import Workers, open_workers
from phrasemover.corpus.duplicates_claims import ClaimSearch
from phrasemover.corpus.duplicates_groups import Grouping
from phrasemover.corpus.duplicates_tiles import Summary, close_pairs, sketch_shard, summary_of
from phrasemover.corpus.shards import Advance, Shards
from phrasemover.errors import PhrasemoverError
from phrasemover.methods.builtin import check_range
from phrasemover.methods.settings import transport_share
from phrasemover.mover import Mover, require_mover
from phrasemover.ragged import starts_of
from phrasemover.scoring.engine import Engine
from phrasemover.tables import as_texts
from phrasemover.transport.clouds import Integers

_SHARD_TEXTS = 4_096
_USUAL_THRESHOLD = 0.1

logger = logging.getLogger("phrasemover")


@dataclass(frozen=True, eq=False)
class Duplicates:
    """The duplicate pairs of a corpus and their groups. Texts are named by their positions."""

    threshold: float
    groups: list[list[int]] = field(repr=False)
    """Texts that make one claim. In a search by distance, chains of pairs with no conflict."""
    problems: dict[int, str] = field(repr=False)
    """Why some texts cannot be scored. They are in no pair."""
    has_conflicts: bool = field(repr=False)
    """Whether any close texts were kept in separate groups."""
    _conflict: Callable[[int, int], str | None] = field(repr=False)
    _found: CorpusPairs | Callable[[], CorpusPairs] = field(repr=False)
    """The pairs or, if they were too many to list unasked, a function that finds them."""

    @property
    def pair_count(self) -> int:
        return self._pairs.count

    @property
    def pairs_are_listed(self) -> bool:
        """If not, the first use of `pairs` or `pair_count` searches the corpus again."""
        return not callable(self._found)

    def pairs(self) -> Iterator[tuple[int, int, float]]:
        """Each (first, second, distance) with first < second, in order, made as it is read."""
        return iter(self._pairs)

    def conflict(self, first: int, second: int) -> str | None:
        """Why the texts of a close pair are kept apart, such as "negation"; else None."""
        return self._conflict(first, second)

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, with the command's JSON keys and positions for ids."""
        return {
            "threshold": self.threshold,
            "unscored": [{"id": place, "status": fault} for place, fault in self.problems.items()],
            "groups": self.groups,
            "pairs": [
                {"first": a, "second": b, "distance": distance, "conflict": self.conflict(a, b)}
                for a, b, distance in self.pairs()
            ],
        }

    @cached_property
    def _pairs(self) -> CorpusPairs:
        return self._found() if callable(self._found) else self._found


def duplicates(
    mover: Mover,
    texts: Iterable[Any],
    threshold: float | None = None,
    *,
    scheduler: str | None = None,
    progress: Advance | None = None,
    list_pairs: bool = False,
) -> Duplicates:
    """Group the texts that make the same claim, as `mover.relations` decides it.

    If the mover was given another method than `claim`, or `claim` and also a threshold, find
    instead exactly the pairs that `mover.matrix(texts)` has at or under the threshold.

    threshold: how far apart, before the judge reads them, two texts may be to be compared. By
        default, as far as the size of the corpus allows. Under another method it is about one word
        in ten: 0.1, times the mean length of the vectors if the method's cost is Euclidean.
    scheduler: the address of a Dask scheduler, to do the work there.
    progress: a function that is told how many more of the n * (n - 1) / 2 pairs are done.
    list_pairs: find every pair within the threshold now. Otherwise the pairs within a large group,
        whose number is the square of its size, are found only if `pairs` or `pair_count` is used.
    """
    require_mover(mover)
    if threshold is not None:
        threshold = check_range("threshold", threshold, math.inf)
    items = as_texts(texts, "texts")
    engine, advance = mover.engine_for(items), progress or (lambda count: None)
    if engine.settings.grading and (mover.method_is_default or threshold is None):
        return _same_claims(mover, items, threshold, scheduler, advance)
    if threshold is None and engine.settings.fused and not transport_share(engine.settings):
        raise PhrasemoverError(f"{engine.settings.name} has no usual threshold: give one")
    with _open_search(engine, items, threshold, scheduler) as search:
        found, complete = search.run(list_pairs, advance)
        grouping = Grouping(found, lambda position: engine.written(items[position]))
        groups = grouping.groups(found)
        if not complete and groups != grouping.chains:
            # The few pairs that connect a large group may pass through texts that conflict.
            more = search.run(False, labels=grouping.stance_at)[0]
            groups = grouping.groups(
                CorpusPairs(found.measure_at, joined([found.pairs, more.pairs]))
            )
    pairs = found if complete else partial(_all_pairs, engine, items, search.threshold, scheduler)
    split = groups != grouping.chains
    return Duplicates(search.threshold, groups, search.faults, split, grouping.conflict, pairs)


def _same_claims(
    mover: Mover, items: list[Any], threshold: float | None, scheduler: str | None, advance: Advance
) -> Duplicates:
    """Search each language's distinct texts, and name the results by position."""
    distinct, text_at = _distinct(items)
    labels = np.arange(len(distinct))
    faults: dict[int, str] = {}
    reasons: dict[tuple[int, int], str] = {}
    found, reached, unsearched = [], [], math.comb(len(items), 2)
    for engine, texts in mover.engines.groups(mover.engines.japanese(distinct)):
        number = np.array(texts, np.int64)
        with open_workers(engine, scheduler) as workers:
            search = ClaimSearch(workers, [distinct[text] for text in texts])
            leaders, reach = search.group(threshold, advance)
            labels[number] = number[leaders]
            firsts, seconds, distances = search.same_pairs()
        found.append(ClosePairs(number[firsts], number[seconds], distances))
        faults |= {texts[text]: fault for text, fault in search.faults.items()}
        reasons |= {(texts[a], texts[b]): why for (a, b), why in search.reasons.items() if why}
        reached.append(reach)
        unsearched -= math.comb(len(texts), 2)
    advance(unsearched)
    if threshold is None:
        threshold = min(reached, default=0.0)
        logger.info("compared the texts within %g (a higher --threshold reads more)", threshold)
    problems = _faults_by_position(faults, text_at)
    usable = np.delete(np.arange(len(items)), list(problems))
    return Duplicates(
        threshold,
        by_label(usable, labels[text_at[usable]]),
        problems,
        bool(reasons),
        partial(_reason, reasons, text_at),
        CorpusPairs(text_at, joined([pairs_of_copies(text_at[usable]), *found])),
    )


def _reason(reasons: dict[tuple[int, int], str], text_at: Integers, a: int, b: int) -> str | None:
    first, second = sorted(text_at[[a, b]].tolist())
    return reasons.get((first, second))


def _faults_by_position(faults: dict[int, str], text_at: Integers) -> dict[int, str]:
    unusable = np.flatnonzero(np.isin(text_at, list(faults))).tolist()
    return {position: faults[int(text_at[position])] for position in unusable}


def _all_pairs(
    engine: Engine, items: list[Any], threshold: float, scheduler: str | None
) -> CorpusPairs:
    with _open_search(engine, items, threshold, scheduler) as search:
        return search.run(True)[0]


@contextmanager
def _open_search(
    engine: Engine, items: list[Any], threshold: float | None, scheduler: str | None
) -> Iterator["_Search"]:
    engine.space  # noqa: B018  (worked out now, with the BLAS as it is for every other call)
    # Our own threads share out whole blocks; the BLAS's would only compete with them.
    with open_workers(engine, scheduler) as workers, threadpool_limits(1, "blas"):
        yield _Search(workers, items, threshold)


class _Search:
    """A corpus whose distinct texts are encoded in shards, ready to be compared."""

    def __init__(self, workers: Workers, items: list[Any], threshold: float | None) -> None:
        distinct, text_at = _distinct(items)
        self._shards = Shards(workers, sketch_shard, distinct, _SHARD_TEXTS)
        summaries = self._shards.each(summary_of)
        self._starts = starts_of([own.measure_of.max() + 1 for own in summaries])
        measures = [s.measure_of + at for s, at in zip(summaries, self._starts, strict=False)]
        self._measure_at = np.concatenate([text_at[:0], *measures])[text_at]
        faults = self._shards.by_position(own.faults for own in summaries)
        self.faults = _faults_by_position(faults, text_at)
        self._repeated_pairs = math.comb(len(items), 2) - math.comb(len(distinct), 2)
        self.threshold = (
            _usual_threshold(workers.engine, summaries) if threshold is None else threshold
        )

    def run(
        self, list_all: bool, advance: Advance = lambda count: None, labels: Integers | None = None
    ) -> tuple[CorpusPairs, bool]:
        """The close pairs, and whether that is all of them. See `close_pairs` for the arguments."""
        advance(self._repeated_pairs)
        starts, by_shard = self._starts, []
        if labels is not None:
            first_positions = np.unique(self._measure_at, return_index=True)[1]
            by_shard = np.split(labels[first_positions], starts[1:-1])

        def arguments(i: int, j: int) -> tuple[Any, ...]:
            return self.threshold, list_all, (by_shard[i], by_shard[j]) if by_shard else None

        copies = pairs_of_copies(np.delete(self._measure_at, list(self.faults)))
        found, count, complete = [copies], 0, True
        for i, j, (pairs, whole) in self._shards.tiles(close_pairs, advance, arguments):
            firsts, seconds, distances = pairs
            found.append(ClosePairs(firsts + starts[i], seconds + starts[j], distances))
            complete &= whole
            if (count := count + len(distances)) > limits.CLOSE_PAIRS:
                raise PhrasemoverError(
                    f"over {limits.CLOSE_PAIRS:,} pairs of different texts are within "
                    f"{self.threshold:g}: lower the threshold, or ask only for the groups"
                )
        return CorpusPairs(self._measure_at, joined(found)), complete


def _distinct(items: list[Any]) -> tuple[list[Any], Integers]:
    """The distinct texts, and for each position the number of its text among them."""
    places: dict[Any, int] = {}
    distinct: list[Any] = []
    text_at = []
    for item in items:
        key = item if isinstance(item, str) else tuple(item) if isinstance(item, list) else id(item)
        text_at.append(places.setdefault(key, len(places)))
        if len(distinct) < len(places):
            distinct.append(item)
    return distinct, np.array(text_at, np.int64)


def _usual_threshold(engine: Engine, summaries: list[Summary]) -> float:
    settings = engine.settings
    scale = transport_share(settings) if settings.fused else 1.0
    if not settings.cosine and (points := sum(own.points for own in summaries)):
        scale *= sum(own.total_length for own in summaries) / points
    threshold = float(f"{_USUAL_THRESHOLD * scale:.2g}")
    logger.info("threshold: %g, about one word in ten (--threshold sets it)", threshold)
    return threshold
