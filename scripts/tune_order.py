"""Tune the built-in `order` method for one language's default model, and write its data file.

The weights are learned on two tasks at once: telling scrambled sentences from paraphrases (PAWS),
and graded similarity (the STS-B or JSTS training set), so that `order` is still a similarity.
"""

import argparse
from pathlib import Path

import numpy as np

import phrasemover
from phrasemover import Mover
from phrasemover.cli.evaluate import read_labelled
from phrasemover.evaluation import metrics, tuning, weights
from phrasemover.evaluation.labelled import labelled
from phrasemover.tables import ReadOptions

SETS = {
    "en": ("paws-wiki/dev.tsv", "stsb/sts-train.csv"),
    "ja": ("paws-x-ja/dev-first-1000.tsv", "jsts/train-v1.3.json"),
}
GRADED_PAIRS = 3_000
GRADED_IMPORTANCE = 2.0


def task(engine, path, most=None):
    columns = read_labelled(str(path), ReadOptions())
    step = max(1, len(columns.labels) // most) if most else 1
    pairs = labelled(*(column[::step] for column in columns))
    features = weights.features(engine, pairs, None)
    usable = ~np.isnan(features[:, 0] + pairs.labels)
    return weights.Task(features[usable], pairs.labels[usable])


def write_method(engine, scrambled, graded):
    graded = graded._replace(importance=GRADED_IMPORTANCE)
    features, labels, _ = scrambled

    def learned(rows):
        return weights.learn([weights.Task(features[rows], labels[rows]), graded])

    untuned = "meaning", features @ weights.meaning_weights(engine, features.shape[1])
    report = tuning.cross_validate(lambda rows: features @ learned(rows), labels, "auc", 5, untuned)
    final = learned(np.arange(len(labels)))
    report["sets"] = SETS[engine.lang]
    path = Path(phrasemover.__file__).parent / "data" / f"order-{engine.lang}.json"
    tuning.bind(weights.as_method(final, engine.model), engine, report).save(path)
    spearman = metrics.agreement(graded.features @ final, graded.labels)["spearman"]
    print(report, f"Spearman on the graded training pairs: {spearman:.2f}", sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("lang", choices=SETS)
    arguments = parser.parse_args()
    engine = Mover(method="meaning", lang=arguments.lang).engine
    scrambled, graded = (arguments.data / name for name in SETS[arguments.lang])
    write_method(engine, task(engine, scrambled), task(engine, graded, GRADED_PAIRS))


if __name__ == "__main__":
    main()
