"""What the default `compare` and `score` cost, in processor time on one thread.

The peers are `--method claim` of an earlier release, as a whole process, and
sentence-transformers' CrossEncoder with our larger English judge, reading each pair both ways.
"""

import csv
import os
import random
import tempfile
import time
from pathlib import Path

from common import demetr, parser, process, report, run_parts, stsb

PAIRS = {
    "an edit": ("The drug is safe.", "The drug is not safe."),
    "a paraphrase": ("The bank may raise rates.", "The lender could lift borrowing costs."),
    "Japanese": ("営業利益は前年より増加した。", "本業のもうけは前期を上回った。"),
}


def samples(arguments):
    """Seeded samples of loose pairs of captions and news, and of paraphrases and small edits."""
    rng, count = random.Random(0), arguments.count
    rows = rng.sample(demetr(arguments.data, "dev"), count)
    return {
        "STS-B dev": rng.sample(list(zip(*stsb(arguments.data, "dev")[:2], strict=True)), count),
        "DEMETR": [(row["text"], row[rng.choice(["paraphrase", "edit"])]) for row in rows],
    }


def race(arguments, work, command, rounds):
    """The two take turns. With several rounds the best counts, since the first fills the caches."""
    ours = "-m", "phrasemover", *command, "--threads", "1"
    earlier = os.environ | {"PYTHONPATH": str(arguments.release)}
    runs = [
        (process(*ours), process(*ours, "--method", "claim", environment=earlier))
        for _ in range(rounds)
    ]
    own, peer = (min(side, key=lambda run: run.processor) for side in zip(*runs, strict=True))
    figure = f"{own.processor:.2f} s against {peer.processor:.2f} s, {own.megabytes:,.0f} MB"
    report(work, f"{own.processor / peer.processor:.2f}x ({figure})", "<= 1.0x")


def compare(arguments):
    for name, pair in PAIRS.items():
        race(arguments, f"a later compare of {name}, over the release's", ["compare", *pair], 3)


def score(arguments):
    for name, pairs in samples(arguments).items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pairs.csv")
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("sentence1", "sentence2"), *pairs])
            race(arguments, f"score {len(pairs)} of {name}, over the release's", ["score", path], 3)


def cross_encoder(arguments):
    """With the models of both loaded. The peer is timed on every fifth pair."""
    import torch
    from sentence_transformers import CrossEncoder

    from phrasemover import Mover
    from phrasemover.models.judge import ADAPTED_JUDGES, load_judge

    torch.set_num_threads(1)
    peer, mover = CrossEncoder(ADAPTED_JUDGES["en"]).float(), Mover(threads=1)
    peer.predict([PAIRS["an edit"]])
    mover.relations(*zip(PAIRS["an edit"], PAIRS["a paraphrase"], strict=True))
    load_judge(ADAPTED_JUDGES["en"]).probabilities(["It rose."], ["It fell."], 1)
    for name, pairs in samples(arguments).items():
        start = time.process_time()
        mover.scores(*zip(*pairs, strict=True), relate=True)
        own = (time.process_time() - start) / len(pairs)
        # In order of length and in small batches, the peer spends least on padding.
        timed = sorted(pairs, key=lambda pair: len("".join(pair)))[2::5]
        start = time.process_time()
        peer.predict([way for pair in timed for way in (pair, pair[::-1])], batch_size=8)
        theirs = (time.process_time() - start) / len(timed)
        figure = f"{theirs / own:.1f}x ({1e3 * own:.0f} ms a pair against {1e3 * theirs:.0f})"
        report(f"score {name}, times as fast as CrossEncoder", figure, ">= 6x")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--release", type=Path, required=True, help="its src folder")
    options.add_argument("--count", type=int, default=500, help="pairs of each set")
    # A child process starts with its parent's peak memory, so the whole commands go first.
    run_parts(options, [compare, score, cross_encoder])
