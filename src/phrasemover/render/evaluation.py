"""An evaluation as a table and as a scatter plot."""

from pathlib import Path

import numpy as np
from rich import box
from rich.table import Table

from phrasemover.errors import PhrasemoverError, require
from phrasemover.evaluation.assessment import Evaluation
from phrasemover.evaluation.metrics import main_metric

_NAMES = {"pearson": "Pearson", "spearman": "Spearman", "auc": "AUC"}
_PLOT_FORMATS = (".png", ".svg", ".pdf")


def evaluation_table(evaluation: Evaluation) -> Table:
    shown = list(evaluation.baseline.intervals)
    main = "auc" if "auc" in shown else "spearman"
    caption = f"{evaluation.pairs:,} pairs, {evaluation.unscored:,} rows unscored; 95% intervals"
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, caption=caption, caption_justify="left")
    table.add_column("method", overflow="fold")
    for title in (*(_NAMES[name] for name in shown), f"{_NAMES[main]} − cosine", "p"):
        table.add_column(title, justify="right", overflow="fold")
    for result in (*evaluation.results, evaluation.baseline):
        cells = [_figure(getattr(result, name), result.intervals[name]) for name in shown]
        if gain := result.versus_baseline.get(main):
            cells += [_figure(gain.value, gain.interval, "+"), f"{gain.p_value:.3f}"]
        table.add_row(result.method + "\n(baseline)" * (result is evaluation.baseline), *cells)
    return table


def _figure(value: float, interval: tuple[float, float], sign: str = "") -> str:
    if np.isnan(value):
        return "undefined"
    return f"{value:{sign}.2f}\n[{interval[0]:{sign}.1f}, {interval[1]:{sign}.1f}]"


def check_plot(path: Path) -> None:
    require("matplotlib", "plot", "a plot")
    if path.suffix.lower() not in _PLOT_FORMATS:
        raise PhrasemoverError(f"{path}: a plot's name ends in {', '.join(_PLOT_FORMATS)}")


def write_plot(evaluation: Evaluation, path: Path, suffix: str) -> None:
    """A panel for each method. Labels of 0 and 1 are spread sideways, to show their density."""
    from matplotlib.figure import Figure

    results = (*evaluation.results, evaluation.baseline)
    labels = evaluation.labels
    metric = main_metric(labels[~np.isnan(labels)])
    if metric == "auc":
        labels = labels + np.random.default_rng(0).uniform(-0.3, 0.3, len(labels))
    figure = Figure(figsize=(4 * len(results), 4), layout="constrained")
    for axes, result in zip(figure.subplots(1, len(results)), results, strict=True):
        axes.scatter(labels, result.distances, s=8, alpha=0.35, linewidths=0, rasterized=True)
        title = f"{result.method}: {_NAMES[metric]} {getattr(result, metric):.1f}"
        axes.set(title=title, xlabel="label", ylabel="distance")
        axes.spines[["top", "right"]].set_visible(False)
        if metric == "auc":
            axes.set_xticks([0, 1])
    figure.savefig(path, format=suffix.lower().lstrip("."), dpi=130)
