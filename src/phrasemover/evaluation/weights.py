"""Learning non-negative weights for the cost terms and the attention heads."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phrasemover import methods
from phrasemover.evaluation.labelled import Labelled
from phrasemover.methods.files import COST_TERMS, Weighted
from phrasemover.models.backend import Head
from phrasemover.models.load import Model
from phrasemover.parallel import run_ranges
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import linear_plan, pose
from phrasemover.scoring.structure import plan_disorder
from phrasemover.transport.clouds import Floats, Integers
from phrasemover.transport.disorder import POSITION_TERMS

TERMS = COST_TERMS + POSITION_TERMS

_CHUNK_PAIRS = 400  # every head's attention is held for a chunk
_RIDGE = 0.01
_LASSO = 0.004  # keeps few heads, and each head costs time and memory at every use
_LEAST_WORDS = 0.05  # search needs the transport term, and an alignment is about it


class Task(NamedTuple):
    features: Floats
    labels: Floats
    importance: float = 1.0


def all_heads(model: Model) -> tuple[Head, ...]:
    return tuple((layer, head) for layer in range(model.depth) for head in range(model.heads))


def features(engine: Engine, pairs: Labelled, progress: Callable[[int], None] | None) -> Floats:
    """A row for each pair, NaN if unscored: the TERMS, then each head, all unweighted.

    Texts are read as written, since a reading with meanings depends on the weights.
    """
    everything = Weighted(dict.fromkeys(TERMS, 1.0), dict.fromkeys(all_heads(engine.model), 1.0))
    settings = replace(everything._settings(engine.model, engine.lang), meanings=False)
    engine = replace(engine, settings=settings)
    chunks = pairs.chunks(_CHUNK_PAIRS, progress)
    return np.concatenate([_features(engine, *engine.gather_pairs(*chunk)) for chunk in chunks])


def _features(engine: Engine, batch: Batch, firsts: Integers, seconds: Integers) -> Floats:
    settings = engine.settings
    readable = np.diff(batch.readings) > 0
    scored = np.flatnonzero(readable[firsts] & readable[seconds])
    a, b = batch.readings[firsts[scored]], batch.readings[seconds[scored]]
    rows = np.full((len(firsts), len(TERMS) + len(settings.heads)), np.nan)
    for term in settings.terms:
        kept = batch.features[term.key]
        rows[scored, TERMS.index(term.name)] = term.compare(kept, kept, a, b)

    def work(start: int, stop: int) -> None:
        for pair in range(start, stop):
            problem = pose(settings, batch, a[pair], batch, b[pair])
            plan = linear_plan(problem)
            row = rows[scored[pair]]
            row[TERMS.index("words")] = np.vdot(plan, problem.cost)
            row[len(COST_TERMS) :] = np.sqrt(plan_disorder(problem, plan)[1].sum(axis=1))

    run_ranges(work, len(scored), engine.threads, 8)
    return rows


def meaning_weights(engine: Engine, count: int) -> Floats:
    """The weights that make the features add up to the `meaning` method."""
    settings = methods.Meaning()._settings(engine.model, engine.lang)
    known = [settings.words, *map(settings.weight_of, COST_TERMS[1:])]
    return np.array(known + [0.0] * (count - len(known)))


def learn(tasks: Sequence[Task]) -> Floats:
    """Logistic regression with weights of one sign, scaled so that the mean distance is 0.5.

    Graded labels count as probabilities by their rank. The tasks share the weights; each has its
    own offset, and each after the first its own slope.
    """
    from scipy.optimize import minimize
    from scipy.special import expit
    from scipy.stats import rankdata

    spread = np.concatenate([task.features for task in tasks]).std(axis=0)
    spread[spread < 1e-9] = 1.0
    inputs = [(task.features - task.features.mean(axis=0)) / spread for task in tasks]
    ranks = [rankdata(-task.labels) for task in tasks]
    apart = [(rank - rank.min()) / (np.ptp(rank) or 1.0) for rank in ranks]
    count = len(spread)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, by_task = parameters[:count], parameters[count:].reshape(-1, 2)
        total = _RIDGE / 2 * weights @ weights + _LASSO * weights.sum()
        gradient = _RIDGE * weights + _LASSO
        task_gradients = []
        for task, x, y, (offset, slope) in zip(tasks, inputs, apart, by_task, strict=True):
            distance = x @ weights
            logit = slope * distance + offset
            total += task.importance * (np.logaddexp(0, logit) - y * logit).mean()
            error = task.importance * (expit(logit) - y) / len(y)
            gradient = gradient + slope * (error @ x)
            task_gradients += [error.sum(), error @ distance]
        return float(total), np.concatenate([gradient, task_gradients])

    bounds = [
        (_LEAST_WORDS if place == TERMS.index("words") else 0.0, None) for place in range(count)
    ]
    task_bounds = [(None, None), (1.0, 1.0)] + [(None, None), (0.01, 1.0)] * (len(tasks) - 1)
    start = np.concatenate([np.full(count, _LEAST_WORDS), [0.0, 1.0] * len(tasks)])
    found = minimize(loss, start, jac=True, bounds=[*bounds, *task_bounds], method="L-BFGS-B")
    weights = found.x[:count] / spread
    mean = np.mean([(task.features @ weights).mean() for task in tasks])
    return np.asarray(weights / (2 * mean or 1.0))


def as_method(weights: Floats, model: Model) -> Weighted:
    rounded = [float(f"{weight:.4g}") for weight in weights]
    terms = dict(zip(TERMS, rounded, strict=False))
    heads = zip(all_heads(model), rounded[len(TERMS) :], strict=True)
    return Weighted(terms, {head: weight for head, weight in heads if weight})
