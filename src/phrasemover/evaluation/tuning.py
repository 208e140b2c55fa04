"""Tuning a method on labelled pairs, with a cross-validated estimate of how it will do."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np

from phrasemover import methods
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.evaluation import learning, metrics, weights
from phrasemover.evaluation.labelled import Labelled, check_enough, labelled
from phrasemover.evaluation.poster import Sweep
from phrasemover.methods.claim import WeightedClaim
from phrasemover.methods.files import Tuned, Weighted, claim_weights
from phrasemover.mover import Mover, require_mover
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.pairs import score_pairs
from phrasemover.transport.clouds import Floats, Integers

_LEAST_PER_FOLD = 4
_FINE_TUNING_RATE = 0.003


def tune(
    mover: Mover,
    xs: Iterable[Any],
    ys: Iterable[Any],
    labels: Iterable[Any],
    procedure: Literal["weights", "poster", "claim"] = "weights",
    folds: int = 5,
    *,
    progress: Callable[[int], None] | None = None,
) -> Tuned:
    """A method for the mover's model: pass it to Mover, `save` it, or read its `report`.

    "weights" learns a weight for each cost term and attention head. "poster" sets FGW's alpha,
    layer and heads. "claim" learns the masses and word costs of that method's first stage; it is
    also what "weights" means for a mover that was given `method="claim"`.
    """
    if procedure not in ("weights", "poster", "claim"):
        raise PhrasemoverError(
            f"procedure must be 'weights' or 'poster' or 'claim', not {procedure!r}"
        )
    if not isinstance(folds, int) or folds < 2:
        raise PhrasemoverError(f"folds must be a whole number, 2 or more, not {folds!r}")
    pairs = labelled(xs, ys, labels)
    require_mover(mover)
    choose = mover.engine_for if procedure == "claim" else mover.topic_engine_for
    engine = choose(pairs.firsts + pairs.seconds)
    check_enough(pairs.labels[~np.isnan(pairs.labels)], _LEAST_PER_FOLD * folds)
    if engine.fit:
        warn("a method file does not hold the fit: fit on the same corpus wherever it is used")
    if procedure == "weights" and engine.settings.grading:
        procedure = "claim"
    method: Weighted | WeightedClaim | methods.FGW
    if procedure == "claim":
        method, report = _claim(engine, pairs, folds, progress)
    elif procedure == "poster":
        method, report = _poster(engine, pairs, folds)
    else:
        method, report = _weights(engine, pairs, folds, progress)
    report = {"procedure": procedure, **report, "unscored": len(pairs.labels) - report["pairs"]}
    return bind(method, engine, report)


def bind(
    method: Weighted | WeightedClaim | methods.FGW, engine: Engine, report: dict[str, Any]
) -> Tuned:
    return Tuned(method, engine.model.name, engine.model.fingerprint, engine.unit_choice, report)


def _weights(
    engine: Engine, pairs: Labelled, folds: int, progress: Callable[[int], None] | None
) -> tuple[Weighted, dict[str, Any]]:
    features = weights.features(engine, pairs, progress)
    usable = ~np.isnan(features[:, 0] + pairs.labels)
    features, labels = features[usable], pairs.labels[usable]

    def learned(rows: Integers) -> Floats:
        return weights.learn([weights.Task(features[rows], labels[rows])])

    untuned = "meaning", features @ weights.meaning_weights(engine, features.shape[1])
    metric = metrics.main_metric(labels)
    report = cross_validate(lambda rows: features @ learned(rows), labels, metric, folds, untuned)
    return weights.as_method(learned(np.arange(len(labels))), engine.model), report


def _claim(
    engine: Engine, pairs: Labelled, folds: int, progress: Callable[[int], None] | None
) -> tuple[WeightedClaim, dict[str, Any]]:
    """Stage one keeps its mean distance, so that the judge's weights still suit it."""
    built_in = claim_weights(engine.model, engine.lang, engine.unit_choice)
    found = learning.examples(engine, pairs)
    stage_one = engine.with_method("claim").with_judge(False)
    untuned = score_pairs(stage_one, pairs.firsts, pairs.seconds).distances
    usable = np.array([example is not None for example in found]) & ~np.isnan(untuned)
    examples = [example for example, kept in zip(found, usable, strict=True) if example and kept]
    rate = _FINE_TUNING_RATE if built_in.transport else learning.RATE

    def learned(rows: Integers) -> learning.Parameters:
        scale = built_in.words if built_in.transport else 1.0
        start = learning.Parameters.starting_from(built_in.transport, built_in.quantities / scale)
        trained = learning.train(start, [[examples[row] for row in rows]], learning.PASSES, rate)
        if progress:
            progress(len(found) // (folds + 1))
        return trained

    labels, untuned = pairs.labels[usable], untuned[usable]
    report = cross_validate(
        lambda rows: learned(rows).distances(examples),
        labels,
        metrics.main_metric(labels),
        folds,
        ("claim", untuned),
    )
    final = learned(np.arange(len(labels)))
    scale = untuned.mean() / (final.distances(examples).mean() or 1.0)
    return final.as_method(scale or 1.0, built_in.grading), report


def _poster(engine: Engine, pairs: Labelled, folds: int) -> tuple[methods.FGW, dict[str, Any]]:
    sweep = Sweep(engine, pairs)
    report = cross_validate(
        lambda rows: sweep.distances(sweep.choose(rows)),
        sweep.labels,
        sweep.metric,
        folds,
        ("wmd", sweep.wmd),
    )
    return sweep.choose(np.arange(len(sweep.labels))), report


def cross_validate(
    train: Callable[[Integers], Floats],
    labels: Floats,
    metric: str,
    folds: int,
    untuned: tuple[str, Floats],
) -> dict[str, Any]:
    """`train` learns from some rows and gives distances for all. Folds have like labels."""
    check_enough(labels, _LEAST_PER_FOLD * folds)
    shuffled = np.random.default_rng(0).permutation(len(labels))
    fold = np.empty(len(labels), np.int64)
    fold[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % folds
    figures = []
    for held in (fold == turn for turn in range(folds)):
        if np.ptp(labels[held]) == 0:
            raise PhrasemoverError(f"too few pairs differ in label to fill {folds} folds")
        both = train(np.flatnonzero(~held)), untuned[1]
        figures.append([metrics.agreement(found[held], labels[held])[metric] for found in both])
    held_out, reference = np.nan_to_num(np.mean(figures, axis=0)).round(2).tolist()
    return {
        "pairs": len(labels),
        "folds": folds,
        "metric": metric,
        "held_out": held_out,
        "untuned": {"method": untuned[0], "held_out": reference},
    }
