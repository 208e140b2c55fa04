"""Do the change scores find the words that people marked in revised 10-K sentences?

R-precision on the majority of three labels, averaged over sentences. The weights in use were
fitted on these sentences, so the figure to quote is the cross-validated one.
"""

import json
from pathlib import Path
from typing import NamedTuple

import common
import numpy as np
from sklearn.linear_model import LogisticRegression

from phrasemover import Mover
from phrasemover.scoring.word_changes import WEIGHTS, gather_evidence, scores_from

FOLDS = 5


class Revision(NamedTuple):
    features: np.ndarray
    scores: np.ndarray
    token_of_word: np.ndarray
    """The data set's tokens lie between spaces, so one may hold several of our words, or none."""
    marked: np.ndarray


def revisions(data: Path, mover: Mover) -> list[Revision]:
    files = sorted((data / "final-10k").glob("*.jsonl.*"))
    found = []
    for lines in zip(*(file.read_text("utf-8").splitlines() for file in files), strict=True):
        rows = [json.loads(line) for line in lines]
        old, new = rows[0]["wordsA"], rows[0]["wordsB"]
        votes = np.sum([row["labels"][len(old) + 2 : -1] for row in rows], axis=0)
        alignment = mover.align(" ".join(old), " ".join(new))
        features, words = (
            gather_evidence(alignment)[1].features,
            alignment.changes.target,
        )
        ends = np.cumsum([len(token) + 1 for token in new])
        found.append(
            Revision(
                np.column_stack([features[name] for name in WEIGHTS]),
                np.array([word.score for word in words]),
                np.searchsorted(ends, [word.start for word in words], "right"),
                2 * votes > len(rows),
            )
        )
    return found


def r_precision(cases: list[Revision], scores: list[np.ndarray]) -> float:
    shares = []
    for case, own in zip(cases, scores, strict=True):
        by_token = np.full(len(case.marked), -np.inf)
        np.maximum.at(by_token, case.token_of_word, own)
        if count := case.marked.sum():
            shares.append(case.marked[np.argsort(-by_token, kind="stable")[:count]].mean())
    return float(np.mean(shares))


def fit(cases: list[Revision]) -> LogisticRegression:
    return LogisticRegression(solver="newton-cholesky").fit(
        np.vstack([case.features for case in cases]),
        np.concatenate([case.marked[case.token_of_word] for case in cases]),
    )


def cross_validated(cases: list[Revision]) -> float:
    models = [fit([c for at, c in enumerate(cases) if at % FOLDS != fold]) for fold in range(FOLDS)]
    odds = [models[at % FOLDS].decision_function(c.features) for at, c in enumerate(cases)]
    edited = [case.features[:, list(WEIGHTS).index("edited")] for case in cases]
    return r_precision(cases, list(map(scores_from, odds, edited)))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--method", default="meaning")
    parser.add_argument("--weights", action="store_true", help="print the fitted weights")
    arguments = parser.parse_args()
    cases = revisions(arguments.data, Mover(arguments.model, arguments.method))
    for name, feature in (("word not in the old sentence", "new"), ("transport cost", "cost")):
        scores = [case.features[:, list(WEIGHTS).index(feature)] for case in cases]
        common.report(f"baseline: {name}", f"{r_precision(cases, scores):.3f}")
    in_use = r_precision(cases, [case.scores for case in cases])
    common.report("weights in use, fitted on these sentences", f"{in_use:.3f}")
    common.report(f"{FOLDS}-fold cross-validation", f"{cross_validated(cases):.3f}", "≥ 0.68")
    if arguments.weights:
        model = fit(cases)
        print(f"BIAS = {model.intercept_[0]:.2f}")
        for name, weight in zip(WEIGHTS, model.coef_[0], strict=True):
            print(f'    "{name}": {weight:.2f},')


if __name__ == "__main__":
    main()
