"""The poster's way to set FGW: sweep alpha, pick the layer, keep the heads that beat WMD."""

from dataclasses import replace
from functools import cache

import numpy as np

from phrasemover import methods
from phrasemover.evaluation import metrics
from phrasemover.evaluation.labelled import Labelled
from phrasemover.methods.builtin import attending
from phrasemover.methods.settings import Fused
from phrasemover.parallel import run_ranges
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.problem import TransportProblem, linear_plan, pose
from phrasemover.scoring.structure import fused_values
from phrasemover.transport.clouds import Floats, Integers

ALPHAS = tuple(step / 100 for step in range(1, 100))


class Sweep:
    """The pairs, encoded once with every head, and the distances that the procedure asks for."""

    def __init__(self, engine: Engine, pairs: Labelled) -> None:
        model = attending(engine.model, "the poster's procedure")
        every_head = methods.FGW(layers=range(model.depth))._settings(model, engine.lang)
        settings = replace(every_head, meanings=False)
        batch, firsts, seconds = replace(engine, settings=settings).gather_pairs(*pairs[:2])
        readable = np.diff(batch.readings) > 0
        usable = readable[firsts] & readable[seconds] & ~np.isnan(pairs.labels)
        readings = zip(batch.readings[firsts[usable]], batch.readings[seconds[usable]], strict=True)
        self.labels = pairs.labels[usable]
        self.metric = "auc" if metrics.is_binary(self.labels) else "pearson"
        self._problems = [pose(settings, batch, a, batch, b) for a, b in readings]
        self._threads, self._shape = engine.threads, (model.depth, model.heads)
        self.wmd = np.array([np.vdot(linear_plan(p), p.cost) for p in self._problems])
        self._by_alpha = np.empty((len(self.labels), len(ALPHAS)))
        run_ranges(self._sweep, len(self.labels), self._threads, 2)
        self._by_head = cache(self._solve_heads)

    def _sweep(self, start: int, stop: int) -> None:
        for pair in range(start, stop):
            problem = _averaged(self._problems[pair])
            self._by_alpha[pair] = [fused_values(Fused(alpha), problem)[0] for alpha in ALPHAS]

    def _solve_heads(self, alpha: float) -> Floats:
        """(pairs, layers, heads)"""
        values = np.empty((len(self.labels), *self._shape))

        def work(start: int, stop: int) -> None:
            for pair in range(start, stop):
                values[pair].flat = fused_values(Fused(alpha), self._problems[pair])

        run_ranges(work, len(values), self._threads, 2)
        return values

    def choose(self, rows: Integers) -> methods.FGW:
        """Alpha is swept with the mean of all heads. If no head beats WMD, the best is kept."""

        def quality(distances: Floats) -> float:
            figure = metrics.agreement(distances[rows], self.labels[rows])[self.metric]
            return -np.inf if np.isnan(figure) else figure

        alpha = ALPHAS[int(np.argmax([quality(column) for column in self._by_alpha.T]))]
        figures = np.apply_along_axis(quality, 0, self._by_head(alpha))
        layer = int(np.argmax(figures.mean(axis=1)))
        heads = np.flatnonzero(figures[layer] > quality(self.wmd)).tolist()
        return methods.FGW(alpha, [layer], heads or [int(np.argmax(figures[layer]))], "distances")

    def distances(self, method: methods.FGW) -> Floats:
        by_head = self._by_head(method.alpha)[:, method.layers[0]]
        return np.asarray(by_head[:, list(method.heads or ())].mean(axis=1))


def _averaged(problem: TransportProblem) -> TransportProblem:
    source, target = (
        side._replace(attention=np.mean(np.asarray(side.attention), axis=0, keepdims=True))
        for side in (problem.source, problem.target)
    )
    return problem._replace(source=source, target=target)
