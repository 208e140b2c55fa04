"""Train the built-in `claim` method for one language's default model, and write its data file.

Stage one learns from graded similarity. The price of the comparison is then fitted on a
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
from phrasemover.methods.files import read_method
from phrasemover.methods.grading import Grading
from phrasemover.scoring.pricing import Judged

PASSES = 20
ROUNDS = 3
JUDGED_PAIRS = {"en": 1_400, "ja": 500}
CLAIMS_IMPORTANCE = {"en": 0.04, "ja": 0.02}
"""Against graded similarity, which forgives a contradiction; most of all in JSICK."""
LARGEST_WEIGHT = 0.6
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
    """For each set, pairs that keep a claim, and as many that change it."""
    if lang == "en":
        rows = common.demetr(data, "train")
        edits = [[(row["text"], row[other]) for row in rows] for other in ("paraphrase", "edit")]
        triples = [
            ((row["input"], row["sentences"][row["label"]]), (row["input"], wrong))
            for row in common.semantoneg(data, "train")[:150]
            for number, wrong in enumerate(row["sentences"])
            if number != row["label"]
        ]
        return [edits, list(zip(*triples, strict=True))]
    lines = (data / "claims/jnli-neg/jnli-neg-train-v1.1.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines if line.strip()]
    first = {r["jnli_sentence_pair_id"]: r["sentence1"] for r in rows if r["type"] == "original"}
    negated = [
        (first[row["jnli_sentence_pair_id"]]["sentence"], row["sentence1"]["sentence"])
        for row in rows
        if row["type"] == "p_neg" and row["jnli_sentence_pair_id"] in first
    ]
    kept = [(a, b) for a, b, label in zip(*common.jsts(data, "train"), strict=True) if label >= 4.4]
    return [(kept[:100], negated[:100])]


def judged(engine, xs, ys):
    batch, firsts, seconds = engine.gather_pairs(xs, ys)
    moved = engine.distances(batch, batch, firsts, seconds)
    return Judged.of(moved, engine.compare_related(xs, ys, moved))


def fit_grading(tasks, claims, importance):
    """Weights of one sign, by the same ranking loss as stage one's.

    The relations' ranges depend on the curve, and the curve on the weights, so they take turns.
    """
    first, labels = tasks[0]
    start = float(f"{np.quantile(first.stage_one[labels >= RELATED_LABEL], 0.995):.3g}")
    fading = start, round(start + FADING_WIDTH, 3)
    picks = [np.random.default_rng(0).integers(len(own), size=(2, 20_000)) for _, own in tasks]

    def with_weights(weights):
        weights = tuple(map(float, weights))
        unrelated = float((first.doubts[first.stage_one > start] @ weights).mean())
        return Grading(weights, fading, unrelated, fit_stage_one, curve)

    def loss(parameters):
        sharpness, grading = parameters[0], with_weights(parameters[1:])
        leads = (kept.distances(grading) - changed.distances(grading) for kept, changed in claims)
        total = sum(np.logaddexp(0, 3 * sharpness * lead).mean() for lead in leads)
        total *= importance * len(tasks)
        for (pairs, scores), (i, j) in zip(tasks, picks, strict=True):
            distances = sharpness * pairs.distances(grading)
            losses = np.logaddexp(0, distances[i] - distances[j])
            total += np.average(losses, weights=(scores[i] - scores[j]).clip(0))
        return total

    fit_stage_one, count = fit_curve(first.stage_one, labels), first.doubts.shape[1]
    curve, parameters = fit_stage_one, [5.0] + [0.1] * count
    for _ in range(ROUNDS):
        parameters = minimize(
            loss, parameters, bounds=[(0, None)] + [(0, LARGEST_WEIGHT)] * count
        ).x
        curve = fit_curve(first.distances(with_weights(parameters[1:])), labels)
    grading = with_weights(parameters[1:].round(3))
    return replace(grading, unrelated=round(grading.unrelated, 3))


def fit_curve(distances, labels):
    """Each whole label counts alike, so that the scale's two ends are met too."""

    def similarity(distance, scale, power):
        return np.exp(-((distance / scale) ** power))

    counts = np.bincount(labels.round().astype(int))[labels.round().astype(int)]
    found = curve_fit(
        similarity, distances, labels / 5, (0.5, 2), np.sqrt(counts), bounds=(0.01, 9)
    )[0]
    return tuple(float(f"{value:.3g}") for value in found)


def train_stage_one(data, lang):
    plain, sets = Mover(method="meaning", lang=lang), graded_sets(data, lang)
    engine = plain.engine
    tasks = [list(filter(None, learning.examples(engine, labelled(*own)))) for own in sets]
    weights = learning.train(
        learning.Parameters.starting_from(None, 0.15), tasks, PASSES, learning.RATE
    )
    # On the scale of `meaning`, whose transport other models use with the same grading.
    meaning = plain.paired(*(column[::10] for column in sets[0][:2])).mean()
    scale = meaning / weights.distances(tasks[0][::10]).mean()
    method = weights.as_method(scale, engine.with_method("claim").settings.grading)
    return tuning.bind(method, engine, {"pairs": sum(map(len, tasks)), "passes": PASSES})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("lang", choices=JUDGED_PAIRS)
    parser.add_argument("--price-only", action="store_true", help="keep stage one as it is")
    arguments = parser.parse_args()
    data, lang = arguments.data, arguments.lang
    path = Path(phrasemover.__file__).parent / "data" / f"claim-{lang}.json"
    if not arguments.price_only:
        train_stage_one(data, lang).save(path)
    engine, tasks = Mover(method=path, lang=lang).engine, []
    for columns in graded_sets(data, lang):
        # Only even rows, since the comparison learns its gaps from the odd ones.
        step = len(columns[0]) // JUDGED_PAIRS[lang] // 2 * 2
        xs, ys, labels = (column[::step] for column in columns)
        tasks.append((judged(engine, xs, ys), np.array(labels)))
    claims = [
        [judged(engine, *map(list, zip(*pairs, strict=True))) for pairs in both]
        for both in claim_sets(data, lang)
    ]
    grading = fit_grading(tasks, claims, CLAIMS_IMPORTANCE[lang])
    stored = read_method(path)
    replace(stored, method=replace(stored.method, grading=grading)).save(path)
    print(grading)


if __name__ == "__main__":
    main()
