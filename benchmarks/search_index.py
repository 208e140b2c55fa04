"""The cost of a search with MiniLM, and what the shortlists and a compact index miss.

Times are processor time on one thread. One index of a sample of fed-sentences is built, or taken
from --keep. The large index repeats its stored rows, so it shows times and says nothing of recall.
"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from common import fed_sentences, parser, report, run_parts

from phrasemover import Index, Mover
from phrasemover.scoring import snapshot
from phrasemover.search.index_contents import Contents
from phrasemover.search.store import packing
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.layout import LAYOUT_FILE
from phrasemover.search.updating import rewritten

WORK = tempfile.TemporaryDirectory(prefix="phrasemover-benchmark-")


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def answers(search, given) -> tuple[list, str]:
    """For queries that are not in the index, the results and the median time."""
    first, *queries = fed_sentences(given.data, given.texts + given.queries + 1)[given.texts :]
    search(first)
    found, times = zip(*(timed(search, query) for query in queries), strict=True)
    return list(found), f"{np.median(times) * 1e3:.0f} ms"


def recall(found: list, best: list) -> str:
    shares = [
        len({h.id for h in a} & {h.id for h in b}) / len(b)
        for a, b in zip(found, best, strict=True)
    ]
    return f"recall@10 {np.mean(shares):.3f}"


def index_of(given, method: str | None = None, **options) -> Index:
    """An index of the default ranking also serves `meaning`."""
    mover = Mover(method=method, threads=1, **options)
    folder = Path(given.keep or WORK.name, "claim" if method == "claim" else "default")
    if not (folder / "index.json").exists():
        builder = mover if method == "claim" else Mover(threads=1)
        Index.build(builder, fed_sentences(given.data, given.texts), path=folder)
    return Index.load(folder, mover)


def repeated(index: Index, copies: int) -> Index:
    source, store = index.contents.store, Store()
    for copy in range(copies):
        once = {*snapshot.FILES, LAYOUT_FILE} if copy else set()
        store.extend({name: source.array(name) for name in source if name not in once})
    contents = Contents(index.contents.engine, store)
    contents.by_coverage = index.contents.by_coverage
    return Index(contents)


def shortlist(given) -> None:
    index = index_of(given)
    found, spent = answers(index.search, given)
    best, whole = answers(lambda query: index.search(query, 10, len(index)), given)
    report("default; with every text ranked", f"{spent}, {recall(found, best)}; {whole}")
    small = Index(Contents(index.contents.engine, rewritten(index.contents, compact=True)))
    compact, spent = answers(small.search, given)
    report("compact, against default", f"{spent}, {recall(compact, found)}")
    stores = (own.contents.store.marks().values() for own in (index, small))
    sizes = (sum(mark.size for mark in marks) / len(index) / 1e3 for marks in stores)
    report("kB a sentence: whole; compact", "; ".join(f"{size:.1f}" for size in sizes))


def claim(given) -> None:
    index = index_of(given, "claim", judge=False)
    found, spent = answers(index.search, given)
    best, whole = answers(lambda query: index.search(query, 10, len(index)), given)
    report("claim without its judge; every text", f"{spent}, {recall(found, best)}; {whole}")


def large(given) -> None:
    """The peer searches the index's own sentence vectors, which are of the same size as its own."""
    import torch
    from sentence_transformers import SentenceTransformer, util

    index = repeated(index_of(given), 100_000 // given.texts)
    report(f"{len(index):,} texts: default", answers(index.search, given)[1])
    index.contents.by_coverage = False
    report("  meaning, exact", answers(index.search, given)[1])
    torch.set_num_threads(1)
    collection = index.contents.collection
    rows, dimensions = np.arange(collection.count), collection.engine.model.dimensions
    corpus = torch.from_numpy(packing.unpack(collection.sentences, rows, dimensions))
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")

    def peer(query: str) -> None:
        vector = model.encode(query, convert_to_tensor=True, normalize_embeddings=True)
        util.semantic_search(vector, corpus, top_k=10, score_function=util.dot_score)

    report("  sentence-transformers' semantic_search", answers(peer, given)[1])


def rerun(given) -> None:
    statements = sorted((given.data / "fomc-statements").glob("*.txt"))
    folder, mover = Path(WORK.name, "files"), Mover(threads=1)
    folder.mkdir()

    def build(paths: list[Path]) -> None:
        for path in paths:
            shutil.copy(path, folder)
        Index.build(mover, folder, passages="sentence", path=Path(WORK.name, "passages"))

    Index.build(mover, ["The model is loaded."])
    first, later = (timed(build, paths)[1] for paths in (statements[:200], statements[200:201]))
    report("adding a file to 200", f"{later:.2f} s, {later / first:.1%} of the first {first:.1f} s")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--keep", type=Path, help="a folder to keep the indexes in, for reuse")
    options.add_argument("--texts", type=int, default=5_000)
    options.add_argument("--queries", type=int, default=30)
    run_parts(options, [shortlist, claim, large, rerun])
