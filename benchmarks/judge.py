"""The judge against sentence-transformers' CrossEncoder, on the same threads in the same run.

With --threads 1, processor time is reported in place of wall time.
"""

import os
import random

import numpy as np
from common import jsts, parser, report, stsb
from encoding import best_times

from phrasemover.models.judge import ADAPTED_JUDGES, DEFAULT_JUDGES, load_judge

LABELS = ("entailment", "neutral", "contradiction", "not_entailment")


def main():
    import torch
    from sentence_transformers import CrossEncoder

    options = parser(__doc__)
    options.add_argument("--lang", choices=DEFAULT_JUDGES, default="en")
    options.add_argument("--larger", action="store_true", help="the judge for doubtful pairs")
    options.add_argument("--threads", type=int, default=os.cpu_count())
    options.add_argument("--count", type=int, default=600, help="pairs of STS-B dev or JSTS valid")
    arguments = options.parse_args()
    data, threads = arguments.data, arguments.threads
    name = (ADAPTED_JUDGES if arguments.larger else DEFAULT_JUDGES)[arguments.lang]
    xs, ys, _ = stsb(data, "dev") if arguments.lang == "en" else jsts(data, "valid")
    pairs = random.Random(0).sample(sorted(set(zip(xs, ys, strict=True))), arguments.count)

    torch.set_num_threads(threads)
    peer = CrossEncoder(name).float()
    columns = [peer.config.label2id[label] for label in LABELS if label in peer.config.label2id]
    found = {}

    def predict(given):
        found["peer"] = peer.predict(given, apply_softmax=True)[:, columns]

    def job(judge):
        def run(given):
            rows = judge.probabilities(*zip(*given, strict=True), threads)
            found[judge.precision] = rows[:, : len(columns)]

        return run

    jobs = {precision: job(load_judge(name, precision)) for precision in ("float32", "int8")}
    times = best_times(jobs | {"peer": predict}, pairs, threads, rounds=1)
    for precision in jobs:
        speed, labels = (">= 2x", ">= 98%") if precision == "int8" else ("", "")
        rate = f"{len(pairs) / times[precision]:.0f} pairs a second"
        report(f"{name}, {precision}", f"{times['peer'] / times[precision]:.2f}x ({rate})", speed)
        same = np.mean(found[precision].argmax(axis=1) == found["peer"].argmax(axis=1))
        gaps = np.abs(found[precision] - found["peer"]).max(axis=1)
        figure = f"{same:.1%}; probabilities differ by {gaps.mean():.1e}, at most {gaps.max():.1e}"
        report("  the same label as CrossEncoder", figure, labels)


if __name__ == "__main__":
    main()
