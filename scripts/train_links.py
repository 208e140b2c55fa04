"""Learn the two networks that give word links, and write their data file.

They learn from people's links on the training part of MTRef, once with the default model's inner
layers and once with its last, which stands for the models whose inner layers are not used.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from phrasemover import Mover
from phrasemover.scoring import link_chances as chances
from phrasemover.scoring.link_words import with_unit_vectors
from phrasemover.scoring.links import link_texts

SET = "alignment/mtref-train.tsv"
EASY_LIKENESS, EASY_KEPT = 0.25, 0.1  # most pairs of words are plainly unrelated: sample those


def labels(row, source, target):
    """This part of MTRef does not tell sure links from possible ones, so the links inside a
    block of several words to several are left out, unless they join the same word."""
    marked = {tuple(map(int, link.split("-"))) for link in row[7].split()}
    rows, columns = (
        [text.count(" ", 0, word.start) for word in side.words]
        for text, side in ((row[1], source), (row[3], target))
    )
    linked = np.array([[(i, j) in marked for j in columns] for i in rows])
    single = (linked.sum(axis=1, keepdims=True) == 1) | (linked.sum(axis=0) == 1)
    return linked & (single | (chances.shared_keys(source, target) > 0))


def examples(path):
    mover = Mover(method="meaning")
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    firsts, seconds = (mover.encode([row[field] for row in rows]) for field in (1, 3))
    for row, first, second in zip(rows, firsts, seconds, strict=True):
        alignment = mover.align(first, second)
        sides = alignment.source, alignment.target
        inner = link_texts(mover.engine, *sides)
        last = [with_unit_vectors(own.words, side) for own, side in zip(inner, sides, strict=True)]
        for texts in (inner, last):
            yield texts, labels(row, *texts)


def learn(features, linked, hidden):
    rng = np.random.default_rng(0)
    samples = []
    for own, wanted in zip(features, linked, strict=True):
        easy = ~wanted & (own[..., 0] < EASY_LIKENESS)
        kept = ~easy | (rng.random(easy.shape) < EASY_KEPT)
        samples.append((own[kept], wanted[kept], np.where(easy, 1 / EASY_KEPT, 1)[kept]))
    x, y, weights = map(np.concatenate, zip(*samples, strict=True))
    model = MLPClassifier((hidden,), batch_size=1024, warm_start=True, random_state=0)
    for rate, passes in ((0.02, 20), (0.004, 8), (0.0008, 4)):
        with warnings.catch_warnings(action="ignore"):  # that so few passes do not converge
            model.set_params(learning_rate_init=rate, max_iter=passes, n_iter_no_change=100)
            model.fit(x, y, sample_weight=weights.astype(np.float32))
    (first, last), (biases, bias) = model.coefs_, model.intercepts_
    return chances.LinkNetwork(first, biases, last[:, 0], bias)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    texts, linked = zip(*examples(parser.parse_args().data / SET), strict=True)
    features = [chances.pair_features(*pair) for pair in texts]
    first = learn(features, linked, 16)
    fuller = (
        chances.with_matching(own, first.chances(own), *pair)
        for own, pair in zip(features, texts, strict=True)
    )
    networks = [
        [part.astype(float).round(4).tolist() for part in network]
        for network in (first, learn(fuller, linked, 24))
    ]
    chances.WEIGHTS_FILE.write_text(json.dumps({"set": SET, "networks": networks}) + "\n", "utf-8")


if __name__ == "__main__":
    main()
