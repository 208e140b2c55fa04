"""Nearest-neighbour classification of BANKING77 intents in a scikit-learn pipeline."""

import csv
import time
from pathlib import Path

from common import parser, report
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from phrasemover.compat.sklearn import NeighborsTransformer


def banking77(data: Path, split: str) -> tuple[list[str], list[str]]:
    with (data / "banking77" / f"{split}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["category"] for row in rows]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("model", nargs="?", help="by default, the English transformer")
    arguments.add_argument("--methods", nargs="+", default=["cosine", "wmd", "wrd", "meaning"])
    arguments.add_argument("--neighbors", type=int, default=5)
    arguments.add_argument("--candidates", type=int)
    given = arguments.parse_args()
    train, test = banking77(given.data, "train"), banking77(given.data, "test")
    for method in given.methods:
        graph = NeighborsTransformer(
            given.neighbors, model=given.model, method=method, candidates=given.candidates
        )
        vote = KNeighborsClassifier(given.neighbors, metric="precomputed", weights="distance")
        start = time.perf_counter()
        accuracy = make_pipeline(graph, vote).fit(*train).score(*test)
        report(
            f"{method}: {given.neighbors} of {len(train[0]):,} texts, for {len(test[0]):,} texts",
            f"accuracy {100 * accuracy:.1f}, {time.perf_counter() - start:.0f} s to fit and score",
        )


if __name__ == "__main__":
    main()
