"""Encoding against sentence-transformers, on the same threads in the same run.

Our time is all of `Mover.encode`: reading the words, the model, and a vector for each word.
With --threads 1, processor time is reported in place of wall time.
"""

import os
import subprocess
import sys
import time
from functools import partial

from common import fed_sentences, jsts, parser, report, run_parts, stsb

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
JAPANESE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAIR = ["営業利益は前年より増加した。", "本業のもうけは前期を上回った。"]
PEER_COMPARE = f"""
from sentence_transformers import SentenceTransformer
model = SentenceTransformer({JAPANESE!r}, local_files_only=True)
print(model.similarity(*model.encode({PAIR!r})))
"""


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
    peer = SentenceTransformer(ENGLISH if lang == "en" else JAPANESE, local_files_only=True)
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


def process(*arguments):
    """Seconds, processor seconds and peak megabytes of a whole Python process."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen([sys.executable, *arguments], **quiet)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compare(arguments):
    ours = partial(process, "-m", "phrasemover", "compare", "--lang", "ja", *PAIR)
    ours()  # the first run fills the caches
    own, peer = ours(), process("-c", PEER_COMPARE)
    seconds, peer_seconds = own[arguments.threads == 1], peer[arguments.threads == 1]
    figure = f"{seconds / peer_seconds:.2f}x ({seconds:.1f} s, {peer_seconds:.1f} s)"
    report("a later Japanese compare, whole process", figure, "<= 0.4x")
    report("its peak memory", f"{own[2]:,.0f} MB against {peer[2]:,.0f} MB", "< 1,200 MB")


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
    # A child process starts with its parent's peak memory, so the whole command goes first.
    parts = [compare, english, japanese, lengths, accuracy]
    run_parts(options, parts, default=parts[:3])


if __name__ == "__main__":
    main()
