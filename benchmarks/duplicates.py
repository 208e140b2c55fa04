"""Close pairs among all the Economy Watchers comments, against our own full matrix."""

import math
import random
import time

import numpy as np
from common import parser, report

from phrasemover import Mover, duplicates
from phrasemover.readers import read_corpus


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("model", help="static Japanese vectors, such as ja_ginza")
    arguments.add_argument("--method", default="meaning")
    arguments.add_argument("--threshold", type=float)
    arguments.add_argument("--count", type=int, help="the first so many texts; all by default")
    arguments.add_argument("--sample", type=int, default=1_000, help="texts in the full matrix")
    given = arguments.parse_args()
    records = read_corpus(given.data / "economy-watchers" / "comments.csv")
    texts = [record.text for record in records][: given.count]
    mover = Mover(given.model, given.method, lang="ja")
    duplicates(mover, texts[:600], 0.5)

    start = time.perf_counter()
    found = duplicates(mover, texts, given.threshold)
    pairs, groups = list(found.pairs()), found.groups
    pruned = time.perf_counter() - start
    report(
        f"duplicates, {len(texts):,} texts, {given.method} within {found.threshold:g}",
        f"{pruned:.1f} s with encoding; {len(pairs):,} pairs in {len(groups):,} groups",
    )

    draw = random.Random(0)
    measures = mover.encode(draw.sample(texts, given.sample))
    start = time.perf_counter()
    mover.matrix(measures)
    each = (time.perf_counter() - start) / math.comb(given.sample, 2)
    whole = each * math.comb(len(texts), 2)
    report(
        f"full matrix, from {given.sample:,} random texts",
        f"{each * 1e6:.1f} µs a pair, so {whole:,.0f} s: {whole / pruned:.0f}×",
        "100×",
    )

    # Random texts are seldom close, so half of the sample is the ends of pairs that were found.
    apart = [pair for pair in pairs if pair[2] > 0]
    ends = [
        end for pair in draw.sample(apart, min(len(apart), given.sample // 4)) for end in pair[:2]
    ]
    sample = sorted({*ends, *draw.sample(range(len(texts)), given.sample // 2)})
    distances = mover.matrix([texts[place] for place in sample])
    close = np.argwhere(np.triu(distances <= found.threshold, 1))
    expected = [(sample[i], sample[j], distances[i, j]) for i, j in close]
    inside = set(sample)
    same = [pair for pair in pairs if pair[0] in inside and pair[1] in inside] == expected
    report(
        f"the matrix's {len(expected):,} close pairs among {len(sample):,} texts", f"same: {same}"
    )


if __name__ == "__main__":
    main()
