"""Search with MiniLM: the index's size, and --candidates against sentence-transformers.

The index is built in --index if it is not there yet; a build that is stopped resumes.
"""

import resource
import statistics
import time
from pathlib import Path

import numpy as np
from common import fed_sentences, parser, report, seconds

from phrasemover import Index, Mover
from phrasemover.search.store import packing


def build(folder: Path, texts: list[str], method: str) -> None:
    start = time.perf_counter()
    Index.build(Mover(method=method), texts, path=folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    report("build", f"{time.perf_counter() - start:.0f} s, {peak:.2f} GB at most", "under 2 GB")


def peer_latency(index: Index, queries: list[str]) -> float:
    """It searches the index's own sentence vectors, which are of the same size as its own."""
    import torch
    from sentence_transformers import SentenceTransformer, util

    collection = index.contents.collection
    rows, dimensions = np.arange(collection.count), collection.engine.model.dimensions
    corpus = torch.from_numpy(packing.unpack(collection.sentences, rows, dimensions))
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")

    def search(query: str) -> None:
        vector = model.encode(query, convert_to_tensor=True, normalize_embeddings=True)
        util.semantic_search(vector, corpus, top_k=10, score_function=util.dot_score)

    return statistics.median(seconds(lambda q=query: search(q), 2) for query in queries)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--index", type=Path, required=True, help="a folder to keep it in")
    arguments.add_argument("--texts", type=int, default=100_000)
    arguments.add_argument("--queries", type=int, default=50)
    arguments.add_argument("--method", default="meaning")
    arguments.add_argument("--candidates", type=int, nargs="+", default=[100, 300, 1_000])
    arguments.add_argument("--build-only", action="store_true")
    given = arguments.parse_args()
    texts = fed_sentences(given.data, given.texts + given.queries)
    texts, queries = texts[: given.texts], texts[given.texts :]
    if not (given.index / "index.json").exists():
        build(given.index, texts, given.method)
    if given.build_only:
        return
    start = time.perf_counter()
    index = Index.load(given.index)
    report("load, with every checksum", f"{time.perf_counter() - start:.2f} s")
    collection = index.contents.collection
    size = sum(p.stat().st_size for p in given.index.rglob("*.*") if p.name != "texts.txt")
    cells = collection.starts[-1] * collection.engine.model.dimensions
    report("bytes a dimension a unit, apart from raw text", f"{size / cells:.2f}", "at most 2")

    exact = [{hit.id for hit in index.search(query)} for query in queries]
    results = {}
    for count in (None, *given.candidates):
        found = [{hit.id for hit in index.search(query, 10, count)} for query in queries]
        recall = np.mean([len(a & b) / len(a) for a, b in zip(exact, found, strict=True)])
        times = [seconds(lambda q=query, n=count: index.search(q, 10, n), 2) for query in queries]
        results[count] = recall, statistics.median(times)
    peer = peer_latency(index, queries)
    report("sentence-transformers: encode and semantic_search", f"{peer * 1e3:.1f} ms")
    for count, (recall, latency) in results.items():
        figure = f"{latency * 1e3:.1f} ms, {latency / peer:.2f}x the peer's, recall@10 {recall:.3f}"
        if count is None:
            report(f"exact {given.method}", figure)
        else:
            report(f"{count} candidates", figure, "at most 2x, recall 0.98")


if __name__ == "__main__":
    main()
