"""Short solver, pairs and search timings under another source tree and under this one.

    git worktree add ../release 1f5ff00
    python benchmarks/release.py ../release/src

Each tree runs in a process of its own, on one thread and with made-up static vectors. The two
take turns at each piece of work, and the least processor time of each is compared.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import report

OWN_SOURCE = Path(__file__).resolve().parents[1] / "src"
REPEATS = 5


def workloads() -> dict[str, Callable[[], object]]:
    """The work to time, through the interface that every release has."""
    from phrasemover import Index, Mover, duplicates, transport

    rng = np.random.default_rng(0)

    def problem(size: int) -> tuple[np.ndarray, ...]:
        return *rng.dirichlet(np.ones(size), 2), rng.random((size, size))

    small, large = [problem(rng.integers(5, 40)) for _ in range(10_000)], problem(1_000)
    fused = [(*problem(20), rng.random((20, 20)), rng.random((20, 20)), 0.5) for _ in range(500)]
    words = ["".join(rng.choice(list("bcdfghklmnprtaeiou"), 7)) for _ in range(4_000)]
    vectors = dict(zip(words, rng.normal(size=(len(words), 100)).astype("f4"), strict=True))
    ranks = (len(words) ** rng.random((20_000, 20))).astype(int) - 1  # Zipf's law
    texts = [" ".join(words[rank] for rank in row) for row in ranks]
    work = {
        "solver: 10,000 small problems at once": lambda: transport.solve_many(small, 1),
        "solver: 5,000 of them singly": lambda: [transport.solve(*p) for p in small[:5_000]],
        "solver: 1,000 × 1,000": lambda: transport.solve(*large),
        "solver: 500 fused problems": lambda: [transport.solve_fused(*p) for p in fused],
    }
    for method in ("wmd", "meaning"):
        mover = Mover(vectors, method, threads=1)
        index = Index.build(mover, texts)
        work |= {
            f"pairs: 2,000 by {method}": lambda m=mover: m.paired(texts[:2_000], texts[-2_000:]),
            f"pairs: 200 singly by {method}": lambda m=mover: [
                m.distance(text, texts[-1]) for text in texts[:200]
            ],
            f"search: 30 queries by {method}": lambda i=index: [i.search(q) for q in texts[:30]],
            f"duplicates: 3,000 by {method}": lambda m=mover: duplicates(m, texts[:3_000]),
        }
    return work


def serve() -> None:
    """Print the names of the workloads, and then the time of each one that is asked for."""
    work = workloads()
    print("\t".join(work), flush=True)
    for name in sys.stdin:
        start = time.process_time()
        work[name.strip()]()
        print(time.process_time() - start, flush=True)


def start(source: Path) -> subprocess.Popen[str]:
    settings = {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    return subprocess.Popen(
        [sys.executable, __file__, str(source), "--serve"],
        env=os.environ | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )


def timed(process: subprocess.Popen[str], name: str) -> float:
    print(name, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("source", type=Path, help="the src folder of the other tree")
    arguments.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    given = arguments.parse_args()
    if not (given.source / "phrasemover").is_dir():
        arguments.error(f"{given.source} does not hold the phrasemover package")
    if given.serve:
        return serve()
    with start(given.source) as other, start(OWN_SOURCE) as own:
        other.stdout.readline()
        for name in own.stdout.readline().strip().split("\t"):
            turns = [(timed(other, name), timed(own, name)) for _ in range(REPEATS)]
            then, now = np.min(turns, axis=0)
            figure = f"{1e3 * then:5.0f} ms there, {1e3 * now:5.0f} ms here: {now / then:.2f}×"
            report(name, figure)


if __name__ == "__main__":
    main()
