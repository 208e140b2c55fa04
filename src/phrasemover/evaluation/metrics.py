"""Agreement between scores and labels, times 100, for many bootstrap samples at once.

A sample is a row of counts: how often it drew each pair. So ranks need only one sort in all.
"""

import numpy as np

from phrasemover.transport.clouds import Floats

_RESAMPLES = 1_000
_BLOCK_CELLS = 2**21


def is_binary(labels: Floats) -> bool:
    return set(np.unique(labels).tolist()) == {0.0, 1.0}


def main_metric(labels: Floats) -> str:
    return "auc" if is_binary(labels) else "spearman"


def agreement(distances: Floats, labels: Floats) -> dict[str, float]:
    """Of the negated distances, since a high label means close. NaN where one is constant."""
    once = np.ones((1, len(labels)))
    return {name: float(values[0]) for name, values in _metrics(distances, labels, once).items()}


def bootstrap(distances: Floats, labels: Floats) -> dict[str, Floats]:
    """The samples are the same for the same number of pairs, so two methods' results pair up."""
    rng = np.random.default_rng(0)
    size = len(labels)
    block = max(1, _BLOCK_CELLS // size)
    results = []
    for start in range(0, _RESAMPLES, block):
        draws = rng.integers(size, size=(min(block, _RESAMPLES - start), size))
        counts = np.array([np.bincount(draw, minlength=size) for draw in draws], np.float64)
        results.append(_metrics(distances, labels, counts))
    return {name: np.concatenate([result[name] for result in results]) for name in results[0]}


def interval(samples: Floats) -> tuple[float, float]:
    """The central 95%."""
    defined = samples[~np.isnan(samples)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def _metrics(distances: Floats, labels: Floats, counts: Floats) -> dict[str, Floats]:
    ranks = _ranks(-distances, counts)
    with np.errstate(invalid="ignore", divide="ignore"):
        found = {
            "pearson": _correlation(-distances, labels, counts),
            "spearman": _correlation(ranks, _ranks(labels, counts), counts),
        }
        if is_binary(labels):
            ones = counts @ labels
            above = (counts * ranks) @ labels - ones * (ones + 1) / 2
            found["auc"] = above / (ones * (len(labels) - ones))
    return {name: 100 * values for name, values in found.items()}


def _ranks(values: Floats, counts: Floats) -> Floats:
    """From 1, with ties sharing their mean."""
    group = np.unique(values, return_inverse=True)[1]
    sizes = np.array([np.bincount(group, row) for row in counts])
    return np.asarray(sizes.cumsum(axis=1) - (sizes - 1) / 2)[:, group]


def _correlation(x: Floats, y: Floats, counts: Floats) -> Floats:
    def total(values: Floats) -> Floats:
        return np.asarray((counts * values).sum(axis=1))

    # Subtracting the first value makes a constant exactly 0, and so its correlation NaN.
    x, y = x - x[..., :1], y - y[..., :1]
    x, y = (v - total(v)[:, None] / counts.shape[1] for v in (x, y))
    return np.asarray(total(x * y) / np.sqrt(total(x * x) * total(y * y)))
