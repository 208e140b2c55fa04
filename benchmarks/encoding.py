"""Encoding against sentence-transformers, on the same threads in the same run.

Our time is all of `Mover.encode`: reading the words, the model, and a vector for each word.
With --threads 1, processor time is reported in place of wall time.
"""

import os
import time

from common import fed_sentences, jsts, parser, report, run_parts, stsb

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
JAPANESE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def best_times(jobs, texts, threads, rounds):
    """Each job's seconds for all the texts. The jobs take turns, so that they meet equal load."""
    clock = time.process_time if threads == 1 else time.perf_counter
    best = dict.fromkeys(jobs, float("inf"))
    for job in jobs.values():
        job(texts[:4])
    for _ in range(rounds):
        for name, job in jobs.items():
            start = clock()
            job(texts)
            best[name] = min(best[name], clock() - start)
    return best


def mover(lang, precision, threads):
    from phrasemover import Mover

    return Mover(None, "meaning", lang, threads=threads, precision=precision)


def race(arguments, lang, work, texts, targets=("", "")):
    import torch
    from sentence_transformers import SentenceTransformer

    threads = arguments.threads
    torch.set_num_threads(threads)
    peer = SentenceTransformer(ENGLISH if lang == "en" else JAPANESE)
    peer.max_seq_length = 512  # it would cut long texts, and so do less work
    jobs = {precision: mover(lang, precision, threads).encode for precision in ("float32", "int8")}
    times = best_times(jobs | {"peer": peer.encode}, texts, threads, arguments.rounds)
    for precision, target in zip(jobs, targets, strict=True):
        rates = f"{len(texts) / times[precision]:.0f} and {len(texts) / times['peer']:.0f} a second"
        report(f"{work}, {precision}", f"{times['peer'] / times[precision]:.2f}x ({rates})", target)


def english(arguments):
    texts = fed_sentences(arguments.data, arguments.count)
    race(arguments, "en", f"{len(texts):,} fed-sentences", texts, ("", ">= 2.4x"))


def japanese(arguments):
    texts = list(dict.fromkeys(jsts(arguments.data, "valid")[0]))[: arguments.count]
    race(arguments, "ja", f"{len(texts):,} JSTS sentences", texts, ("", ">= 2x"))


def lengths(arguments):
    short = list(dict.fromkeys(stsb(arguments.data, "dev")[0]))[: arguments.count // 2]
    race(arguments, "en", "STS-B captions, about 13 tokens", short)
    sentences = fed_sentences(arguments.data, arguments.count // 2)
    long = [" ".join(sentences[start : start + 10]) for start in range(0, len(sentences), 10)]
    race(arguments, "en", "ten fed-sentences, about 350 tokens", long)


def accuracy(arguments):
    from scipy.stats import spearmanr

    sets = {"STS-B dev": ("en", stsb, "dev"), "JSTS valid": ("ja", jsts, "valid")}
    for name, (lang, read, split) in sets.items():
        xs, ys, gold = read(arguments.data, split)
        exact, rounded = (
            -100 * spearmanr(mover(lang, precision, arguments.threads).paired(xs, ys), gold)[0]
            for precision in ("float32", "int8")
        )
        figure = f"{exact - rounded:.2f} ({exact:.2f} to {rounded:.2f})"
        report(f"Spearman that int8 loses on {name}", figure, "<= 0.3")


def main():
    options = parser(__doc__)
    options.add_argument("--threads", type=int, default=os.cpu_count())
    options.add_argument("--count", type=int, default=1_000, help="sentences in a run")
    options.add_argument("--rounds", type=int, default=1, help="the best of so many runs counts")
    run_parts(options, [english, japanese, lengths, accuracy], default=[english, japanese])


if __name__ == "__main__":
    main()
