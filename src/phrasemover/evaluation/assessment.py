"""Methods against labels, and against the cosine baseline."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from phrasemover.evaluation import metrics
from phrasemover.evaluation.labelled import Labelled, check_enough, labelled
from phrasemover.mover import Mover, require_mover
from phrasemover.transport.clouds import Floats


@dataclass(frozen=True)
class Difference:
    """A metric less the baseline's, on the same bootstrap samples."""

    value: float
    interval: tuple[float, float]
    p_value: float
    """Two-sided; at least 0.002, since there are 1,000 samples."""


@dataclass(frozen=True, eq=False)
class Result:
    """Figures are times 100, with 95% intervals by the name of the metric."""

    method: str
    pearson: float
    spearman: float
    auc: float | None
    """Only for labels that are 0 or 1."""
    intervals: dict[str, tuple[float, float]]
    versus_baseline: dict[str, Difference]
    signature: str
    distances: Floats = field(repr=False)
    """For every row given, NaN where unscored."""

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "distances"}


@dataclass(frozen=True, eq=False)
class Evaluation:
    pairs: int
    """The rows that have a label and that every method scored. All figures are on these."""
    unscored: int
    results: tuple[Result, ...]
    baseline: Result
    labels: Floats = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The first method's figures stand at the top, and every method's under "methods"."""
        counts = {"pairs": self.pairs, "unscored": self.unscored}
        each = [counts | result.to_dict() for result in self.results]
        return {**each[0], "baseline": counts | self.baseline.to_dict(), "methods": each}


def evaluate(
    mover: Mover,
    xs: Iterable[Any],
    ys: Iterable[Any],
    labels: Iterable[Any],
    methods: Iterable[Any] = (),
    *,
    progress: Callable[[int], None] | None = None,
) -> Evaluation:
    """Compare the mover's method, and any further `methods`, with labels (higher is closer).

    The baseline is the unfitted `cosine` of the same model's last layer. `progress` is told how
    many more pairs a method has scored.
    """
    pairs = labelled(xs, ys, labels)
    others = [methods] if isinstance(methods, str) else methods
    engine = require_mover(mover).engine
    movers = [mover, *(Mover.wrapping(engine.with_method(m)) for m in others), _baseline(mover)]
    scored: dict[str, Floats] = {}
    for each in movers:
        if each.signature not in scored:
            scored[each.signature] = _distances(each, pairs, progress)
    usable = ~np.isnan([pairs.labels, *scored.values()]).any(axis=0)
    truth = pairs.labels[usable]
    check_enough(truth, 3)
    figures = {name: metrics.agreement(own[usable], truth) for name, own in scored.items()}
    samples = {name: metrics.bootstrap(own[usable], truth) for name, own in scored.items()}
    baseline = movers[-1].signature

    def result(each: Mover) -> Result:
        own, drawn = figures[each.signature], samples[each.signature]
        versus = {
            name: _difference(own[name] - figures[baseline][name], values - samples[baseline][name])
            for name, values in drawn.items()
            if each is not movers[-1]
        }
        return Result(
            each.engine.settings.name,
            own["pearson"],
            own["spearman"],
            own.get("auc"),
            {name: metrics.interval(values) for name, values in drawn.items()},
            versus,
            each.signature,
            scored[each.signature],
        )

    *results, reference = map(result, movers)
    return Evaluation(
        len(truth), len(pairs.labels) - len(truth), tuple(results), reference, pairs.labels
    )


def _baseline(mover: Mover) -> Mover:
    engine = mover.engine
    return Mover(engine.model, "cosine", engine.lang, threads=engine.threads)


def _distances(mover: Mover, pairs: Labelled, progress: Callable[[int], None] | None) -> Floats:
    parts = []
    for firsts, seconds in pairs.chunks():
        parts.append(mover.paired(firsts, seconds))
        if progress:
            progress(len(firsts))
    return np.concatenate(parts)


def _difference(value: float, samples: Floats) -> Difference:
    defined = samples[~np.isnan(samples)]
    tail = min(np.count_nonzero(defined <= 0), np.count_nonzero(defined >= 0))
    return Difference(
        value, metrics.interval(samples), min(1.0, float(2 * (tail + 1) / (len(defined) + 1)))
    )
