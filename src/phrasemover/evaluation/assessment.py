"""Methods against labels, and against the cosine baseline."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from phrasemover.evaluation import metrics
from phrasemover.evaluation.labelled import check_enough, labelled
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.methods import Cosine
from phrasemover.methods.files import UnitChoice
from phrasemover.mover import Mover, require_mover
from phrasemover.scoring.engine import Engine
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
    movers = [require_mover(mover), *map(mover.with_method, others), _baseline(mover)]
    engines = [each.engine_for(pairs.firsts + pairs.seconds) for each in movers]
    scored: dict[str, Floats] = {}
    for each, engine in zip(movers, engines, strict=True):
        if engine.signature not in scored:
            parts = [each.paired(*chunk) for chunk in pairs.chunks(progress=progress)]
            scored[engine.signature] = np.concatenate(parts)
    usable = ~np.isnan([pairs.labels, *scored.values()]).any(axis=0)
    truth = pairs.labels[usable]
    check_enough(truth, 3)
    figures = {key: metrics.agreement(found[usable], truth) for key, found in scored.items()}
    samples = {key: metrics.bootstrap(found[usable], truth) for key, found in scored.items()}
    baseline = engines[-1].signature

    def result(engine: Engine) -> Result:
        figure, drawn = figures[engine.signature], samples[engine.signature]
        versus = {
            name: _difference(figure[name] - figures[baseline][name], row - samples[baseline][name])
            for name, row in drawn.items()
            if engine is not engines[-1]
        }
        return Result(
            engine.settings.name,
            figure["pearson"],
            figure["spearman"],
            figure.get("auc"),
            {name: metrics.interval(values) for name, values in drawn.items()},
            versus,
            engine.signature,
            scored[engine.signature],
        )

    *results, reference = map(result, engines)
    return Evaluation(
        len(truth), len(pairs.labels) - len(truth), tuple(results), reference, pairs.labels
    )


def _baseline(mover: Mover) -> Mover:
    plain = {"units": UnitChoice(), "lexicon": Lexicon(), "fit": None}
    return Mover.wrapping(mover.engines.changed(method=Cosine(), **plain))


def _difference(value: float, samples: Floats) -> Difference:
    defined = samples[~np.isnan(samples)]
    tail = min(np.count_nonzero(defined <= 0), np.count_nonzero(defined >= 0))
    return Difference(
        value, metrics.interval(samples), min(1.0, float(2 * (tail + 1) / (len(defined) + 1)))
    )
