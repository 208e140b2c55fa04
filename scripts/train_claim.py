"""Train the built-in `claim` method for one language's default model, and write its data file.

Stage one learns from graded similarity. The price of the judge's verdict is then fitted on a
sample of the same pairs, together with paraphrases that should be closer than changed claims.
"""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import curve_fit, minimize

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
import common

import phrasemover
from phrasemover import Mover
from phrasemover.evaluation import learning, tuning
from phrasemover.evaluation.labelled import labelled
from phrasemover.methods.grading import Grading

PASSES = 20
JUDGED_PAIRS = {"en": 2_800, "ja": 1_800}
CLAIMS_IMPORTANCE = {"en": 0.06, "ja": 0.05}
"""Against graded similarity, which forgives a contradiction; most of all in JSICK."""
LARGEST_WEIGHT = 0.35
RELATED_LABEL = 2.5
FADING_WIDTH = 0.15


def graded_sets(data, lang):
    """The first set's labels, from 0 to 5, are the scale of the similarity."""
    if lang == "en":
        return [common.stsb(data, "train")]
    return [
        tuple(column[::3] for column in common.jsts(data, "train")),
        common.jsick(data, "train"),
    ]


def claim_sets(data, lang):
    """Pairs that keep a claim, and as many that change it."""
    if lang == "en":
        rows = common.demetr(data, "train")
        return [[(row["text"], row[other]) for row in rows] for other in ("paraphrase", "edit")]
    lines = (data / "claims/jnli-neg/jnli-neg-train-v1.1.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines if line.strip()]
    first = {r["jnli_sentence_pair_id"]: r["sentence1"] for r in rows if r["type"] == "original"}
    negated = [
        (first[row["jnli_sentence_pair_id"]]["sentence"], row["sentence1"]["sentence"])
        for row in rows
        if row["type"] == "p_neg" and row["jnli_sentence_pair_id"] in first
    ]
    kept = [(a, b) for a, b, label in zip(*common.jsts(data, "train"), strict=True) if label >= 4.4]
    return kept[:100], negated[:100]


def judged(mover, xs, ys):
    return mover.paired(xs, ys), mover.engine.doubts(xs, ys)[1]


def fit_grading(mover, sets, claims):
    """Weights of one sign, by the same ranking loss as stage one's."""
    rng, lang = np.random.default_rng(0), mover.engine.lang
    tasks = []
    for columns in sets:
        xs, ys, labels = (c[:: len(c) // JUDGED_PAIRS[lang]] for c in columns)
        tasks.append(
            (*judged(mover, xs, ys), np.array(labels), rng.integers(len(xs), size=(2, 30_000)))
        )
    kept, changed = (judged(mover, *map(list, zip(*pairs, strict=True))) for pairs in claims)

    def loss(parameters):
        sharpness, weights = parameters[0], parameters[1:]
        lead = kept[0] - changed[0] + (kept[1] - changed[1]) @ weights
        total = CLAIMS_IMPORTANCE[lang] * len(tasks) * np.logaddexp(0, 3 * sharpness * lead).mean()
        for moved, doubts, labels, (i, j) in tasks:
            distances = sharpness * (moved + doubts @ weights)
            losses = np.logaddexp(0, distances[i] - distances[j])
            total += np.average(losses, weights=(labels[i] - labels[j]).clip(0))
        return total

    count = kept[1].shape[1]
    bounds = [(0, None)] + [(0, LARGEST_WEIGHT)] * count
    weights = minimize(loss, [5.0] + [0.1] * count, bounds=bounds).x[1:]
    moved, doubts, labels, _ = tasks[0]
    start = np.quantile(moved[labels >= RELATED_LABEL], 0.995)
    unrelated = (doubts[moved > start] @ weights).mean()
    rounded = [float(f"{x:.3g}") for x in (*weights, start, start + FADING_WIDTH, unrelated)]
    grading = Grading(tuple(rounded[:-3]), tuple(rounded[-3:-1]), rounded[-1], (1, 1), (1, 1))
    whole = moved + grading.costs(grading.trust(moved, np.zeros(len(moved))), doubts)
    return replace(grading, curve=fit_curve(moved, labels), judged_curve=fit_curve(whole, labels))


def fit_curve(distances, labels):
    """Each whole label counts alike, so that the scale's two ends are met too."""

    def similarity(distance, scale, power):
        return np.exp(-((distance / scale) ** power))

    counts = np.bincount(labels.round().astype(int))[labels.round().astype(int)]
    found = curve_fit(similarity, distances, labels / 5, (0.5, 2), np.sqrt(counts))[0]
    return tuple(float(f"{value:.3g}") for value in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("lang", choices=JUDGED_PAIRS)
    arguments = parser.parse_args()
    plain, sets = Mover(lang=arguments.lang), graded_sets(arguments.data, arguments.lang)
    engine = plain.engine
    tasks = [list(filter(None, learning.examples(engine, labelled(*own)))) for own in sets]
    start = learning.Parameters.starting_from(None, 0.15)
    weights = learning.train(start, tasks, PASSES, learning.RATE)
    # On the scale of `meaning`, whose transport other models use with the same grading.
    scale = (
        plain.paired(*(c[::10] for c in sets[0][:2])).mean()
        / weights.distances(tasks[0][::10]).mean()
    )
    method = weights.as_method(scale, engine.with_method("claim").settings.grading)
    stage_one = Mover(engine.model, tuning.bind(method, engine, {}), arguments.lang, judge=False)
    grading = fit_grading(stage_one, sets, claim_sets(arguments.data, arguments.lang))
    report = {"pairs": sum(map(len, tasks)), "passes": PASSES}
    path = Path(phrasemover.__file__).parent / "data" / f"claim-{arguments.lang}.json"
    tuning.bind(replace(method, grading=grading), engine, report).save(path)
    print(grading)


if __name__ == "__main__":
    main()
