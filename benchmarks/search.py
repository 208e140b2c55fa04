"""Exact top-10 search with static vectors, against gensim's WmdSimilarity.

Past the 100,000 real sentences, a text is the first half of one joined to the second half of
another. The queries are sentences that are not in the corpus.
"""

import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from common import fed_sentences, parser, report, seconds

from phrasemover import Index, Mover

REAL = 100_000


def corpus(real: list[str], count: int) -> Iterator[str]:
    yield from real[:count]
    chance = random.Random(0)
    for _ in range(count - len(real)):
        first, second = chance.choice(real).split(), chance.choice(real).split()
        yield " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def gensim_seconds_a_text(mover: Mover, texts: list[str], queries: list[str]) -> float:
    """For the median query, on the same words and vectors; tokenising is not timed."""
    from gensim.models import KeyedVectors
    from gensim.similarities import WmdSimilarity

    engine = mover.engine

    def tokens(text: str) -> list[str]:
        ranks = map(engine.model.find_word, engine.encoder.reader.read(text)[0].words)
        return [engine.model.keys[rank] for rank in ranks if rank is not None]

    documents, asked = list(map(tokens, texts)), list(map(tokens, queries))
    keys = sorted({token for text in documents + asked for token in text})
    vectors = KeyedVectors(engine.model.dimensions)
    vectors.add_vectors(
        keys, [engine.model.vectors[engine.model.rows[engine.model.ranks[k]]] for k in keys]
    )
    peer = WmdSimilarity(documents, vectors, num_best=10)
    peer[asked[0]]
    return statistics.median(seconds(lambda q=query: peer[q], 1) for query in asked) / len(texts)


def measure(folder: Path, queries: list[str]) -> tuple[list[float], float, float]:
    """In a process of its own: the seconds of each query, bytes in memory, and bytes a token."""
    index = Index.load(folder)
    index.search(queries[0])
    times = sorted(seconds(lambda q=query: index.search(q)) for query in queries)
    apart = ("texts.txt", "vectors.f4")
    size = sum(path.stat().st_size for path in folder.rglob("*.*") if path.name not in apart)
    return times, psutil.Process().memory_info().rss, size / len(index.contents.collection.tokens)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("vectors", help="300-d English vectors, such as en_core_web_lg")
    arguments.add_argument("--texts", type=int, nargs="+", default=[REAL, 10 * REAL])
    arguments.add_argument("--methods", nargs="+", default=["wmd"])
    arguments.add_argument("--queries", type=int, default=50)
    arguments.add_argument("--sample", type=int, default=300, help="texts that gensim is timed on")
    arguments.add_argument("--keep", type=Path, help="a folder to keep the indexes in, for reuse")
    given = arguments.parse_args()
    real = fed_sentences(given.data, REAL + given.queries)
    real, queries = real[:REAL], real[REAL:]
    peer = gensim_seconds_a_text(Mover(given.vectors, "wmd"), real[: given.sample], queries)
    report(f"gensim, median query over {given.sample} texts", f"{peer * 1e3:.3f} ms a text")
    with tempfile.TemporaryDirectory() as scratch:
        for method, count in ((m, n) for m in given.methods for n in given.texts):
            name, folder = (
                f"{method}, {count:,} texts",
                Path(given.keep or scratch, f"{method}-{count}"),
            )
            if not (folder / "index.json").exists():
                start = time.perf_counter()
                Index.build(Mover(given.vectors, method), corpus(real, count), path=folder)
                report(f"{name}: build", f"{time.perf_counter() - start:.1f} s")
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                times, memory, per_token = pool.submit(measure, folder, queries).result()
            median = statistics.median(times)
            figure = f"{median * 1e3:.2f} ms (slowest {times[-1] * 1e3:.1f})"
            ratio = f", {peer * count / median:,.0f}x gensim" if method == "wmd" else ""
            report(f"{name}: median query", figure + ratio, "3,000x" if ratio else "")
            report(f"{name}: memory of the process", f"{memory / 1e6:.0f} MB")
            report(f"{name}: bytes a token", f"{per_token:.1f}", "at most 16")


if __name__ == "__main__":
    main()
