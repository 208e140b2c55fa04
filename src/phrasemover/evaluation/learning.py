"""Learning the masses and word costs of `claim` through the exact solver.

At an optimum, the plan is the gradient of the distance in the costs, and the dual potentials are
its gradient in the masses. The loss asks that a pair with a higher label be closer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phrasemover import limits, transport
from phrasemover.evaluation.labelled import Labelled
from phrasemover.methods import learned
from phrasemover.methods.claim import WeightedClaim
from phrasemover.methods.grading import Grading
from phrasemover.methods.learned import MASS_FEATURES, LearnedTransport
from phrasemover.methods.terms import Values
from phrasemover.models.encoders.space import normalise_rows
from phrasemover.parallel import on_own_thread
from phrasemover.ragged import Ragged
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.word_tags import with_word_classes
from phrasemover.transport.clouds import Clouds, Floats, Integers, Vectors
from phrasemover.transport.learned import (
    FEATURES,
    FLOOR,
    Network,
    cell_features,
    describe_pair,
    learned_costs,
)

PASSES, RATE = 10, 0.02

_COST_UNITS, _MASS_UNITS = 32, 8
_BATCH = 64
_LEAST_STEPS = 60
_SHARPNESS = 8.0
_DECAY = 0.04


class Example(NamedTuple):
    """One labelled pair. Its clouds are the two texts, with masses that are not yet scaled."""

    clouds: Clouds
    mass_features: Vectors
    conflict: float
    """The unweighted term for quantities."""
    label: float


def examples(engine: Engine, pairs: Labelled) -> list[Example | None]:
    """None for a pair that has no label or cannot be scored. Texts are read as written."""
    term = Values(1.0)
    settings = replace(engine.with_method("claim").settings, meanings=False, terms=(term,))
    engine = replace(engine, settings=settings)
    found: list[Example | None] = []
    for xs, ys in pairs.chunks():
        texts = [(text or "")[: limits.TEXT_CHARACTERS + 1] for text in xs + ys]
        plain = engine.encoder.points(texts, True, engine.threads)
        points, before = with_word_classes(plain)
        if engine.space:
            engine.space.apply(points.table)
        lengths = normalise_rows(points.table)
        weights = (lengths * points.salience).clip(1e-30)
        weights *= engine.fit.idf(plain.tags)[before] if engine.fit else 1.0
        features = learned.mass_features(lengths, points.salience, points.tags)
        values, firsts = Ragged.of(points.extracted[term.key]), np.arange(len(xs))
        conflicts = term.compare(values, values, firsts, firsts + len(xs))
        for pair, conflict in enumerate(conflicts.tolist()):
            rows, starts = Ragged(points.rows, points.starts).take(np.array([0, len(xs)]) + pair)
            label, sizes = pairs.labels[len(found)], np.diff(starts)
            in_order = np.arange(len(rows), dtype=np.int32)
            clouds = Clouds(points.table[rows], weights[rows], points.tags[rows], in_order, starts)
            usable = 0 < sizes.min() <= sizes.max() <= limits.UNITS and not np.isnan(label)
            found.append(Example(clouds, features[rows], conflict, label) if usable else None)
    return found


class _Solved(NamedTuple):
    value: float
    cells: Vectors
    """The features of the cells that the plan uses."""
    by_factor: Floats
    """The gradient of the value in the factor on each of those cells' costs."""
    by_log_mass: Floats


@dataclass
class Parameters:
    mass: Network
    cost: Network
    logs: Vectors
    """The logarithms of the weight of quantities, and of the sharpness of the loss."""

    @classmethod
    def starting_from(cls, given: LearnedTransport | None, quantities: float) -> "Parameters":
        """Without networks, nearly those that leave masses and costs as they are."""
        logs = np.log([max(quantities, 0.01), _SHARPNESS]).astype(np.float32)
        if given:
            mass, cost = (
                Network(*map(np.copy, n)) for n in (given.mass_network, given.cost_network)
            )
            return cls(mass, cost, logs)
        rng = np.random.default_rng(0)
        return cls(
            _random(MASS_FEATURES, _MASS_UNITS, rng), _random(FEATURES, _COST_UNITS, rng), logs
        )

    @property
    def arrays(self) -> list[Vectors]:
        return [*self.mass, *self.cost, self.logs]

    def distances(self, pairs: Sequence[Example]) -> Floats:
        conflicts = np.array([pair.conflict for pair in pairs])
        moved = np.array([on_own_thread(self._solve, pair).value for pair in pairs])
        return np.asarray(moved + np.exp(self.logs[0]) * conflicts)

    def _solve(self, example: Example) -> _Solved:
        clouds, split = example.clouds, example.clouds.starts[1]
        weights = clouds.weights * learned.mass_factors(self.mass, example.mass_features)
        a, b = (side / side.sum() for side in (weights[:split], weights[split:]))
        pair = describe_pair(clouds, clouds.rows[:split], a, clouds, clouds.rows[split:], b)
        solution = transport.solve(a, b, learned_costs(pair, self.cost))
        rows, columns = map(np.ascontiguousarray, np.nonzero(solution.plan))
        cells, plain = cell_features(pair, rows, columns)
        u, v = solution.potentials
        by_log_mass = np.concatenate([a * (u - a @ u), b * (v - b @ v)])
        return _Solved(solution.value, cells, solution.plan[rows, columns] * plain, by_log_mass)

    def loss_and_gradients(self, batch: Sequence[Example]) -> tuple[float, list[Floats]]:
        solved = [self._solve(example) for example in batch]
        labels, conflicts = np.array([(pair.label, pair.conflict) for pair in batch]).T
        quantities, sharpness = np.exp(self.logs)
        distances = np.array([pair.value for pair in solved]) + quantities * conflicts
        importance = (labels[:, None] - labels).clip(0)
        importance /= importance.sum() or 1.0
        margins = sharpness * (distances[:, None] - distances)
        by_margin = importance * _logistic(margins)
        by_distance = sharpness * (by_margin.sum(axis=1) - by_margin.sum(axis=0))
        weighted = list(zip(by_distance, solved, strict=True))
        cells = np.concatenate([pair.cells for pair in solved])
        by_cost = np.concatenate([weight * pair.by_factor for weight, pair in weighted])
        by_cost *= _logistic(learned.output(self.cost, cells))
        by_mass = np.concatenate([weight * pair.by_log_mass for weight, pair in weighted])
        words = np.concatenate([example.mass_features for example in batch])
        by_logs = np.array([quantities * by_distance @ conflicts, (by_margin * margins).sum()])
        gradients = [*_back(self.mass, words, by_mass), *_back(self.cost, cells, by_cost), by_logs]
        return float((importance * np.logaddexp(0, margins)).sum()), gradients

    def as_method(self, scale: float, grading: Grading) -> WeightedClaim:
        words, quantities = (
            float(f"{scale * weight:.4g}") for weight in (1.0, np.exp(self.logs[0]))
        )
        return WeightedClaim(LearnedTransport.of(self.mass, self.cost), words, quantities, grading)


def train(
    weights: Parameters, tasks: Sequence[Sequence[Example]], passes: int, rate: float
) -> Parameters:
    """Adam, in place, with a rate that falls to 0. A batch is of one task, whose labels compare."""
    rng = np.random.default_rng(0)
    steps: list[tuple[int, Integers]] = []
    while passes > 0 or len(steps) < _LEAST_STEPS:
        passes -= 1
        batches = [
            (task, rows)
            for task, pairs in enumerate(tasks)
            for rows in np.array_split(rng.permutation(len(pairs)), len(pairs) // _BATCH or 1)
        ]
        steps += [batches[place] for place in rng.permutation(len(batches))]
    moments = [np.zeros((2, *array.shape)) for array in weights.arrays]
    for done, (task, rows) in enumerate(steps):
        gradients = on_own_thread(weights.loss_and_gradients, [tasks[task][row] for row in rows])[1]
        step = rate * (1 - done / len(steps))
        for array, (mean, square), gradient in zip(weights.arrays, moments, gradients, strict=True):
            mean += (gradient - mean) * 0.1 / (1 - 0.9 ** (done + 1))
            square += (gradient**2 - square) * 0.001 / (1 - 0.999 ** (done + 1))
            array -= step * (mean / (np.sqrt(square) + 1e-8) + _DECAY * array)
    return weights


def _random(features: int, units: int, rng: np.random.Generator) -> Network:
    inner = rng.uniform(-1, 1, (features + 1, units)) / np.sqrt(features)
    outer = np.append(0.1 * rng.uniform(-1, 1, units) / np.sqrt(units), np.log(np.expm1(FLOOR)))
    return Network(inner.astype(np.float32), outer.astype(np.float32))


def _back(network: Network, features: Vectors, by_output: Floats) -> tuple[Floats, Floats]:
    """The gradients in a network's arrays, given that in its output for each row of features."""
    hidden = learned.hidden_layer(network, features)
    by_sums = (hidden > 0) * np.outer(by_output, network.outer[:-1])
    inner = np.vstack([features.T @ by_sums, by_sums.sum(axis=0)])
    return inner, np.append(by_output @ hidden, by_output.sum())


def _logistic(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))
