"""Compact indexes, filters, the time of a whole search process, and rerunning on a folder.

One exact MiniLM index of a sample of fed-sentences is built, or taken from --index. The large index
repeats its stored rows, each copy with a text of its own, since encoding 100,000 takes 20 minutes.
"""

import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from common import fed_sentences, parser, report, run_parts

from phrasemover import Index, Mover
from phrasemover.scoring import snapshot
from phrasemover.search.index_contents import Contents
from phrasemover.search.rewriting import rewritten
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.layout import LAYOUT_FILE
from phrasemover.search.store.records import Entry, record_arrays

WORK = tempfile.TemporaryDirectory(prefix="phrasemover-benchmark-")
FILTERS = {"year>=2002": 0.9, "year>=2010": 0.5, "year=2010": 0.05}


def timed(given, work) -> float:
    """With --cpu, processor time, that of child processes included."""

    def now() -> float:
        if not given.cpu:
            return time.perf_counter()
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = now()
    work()
    return now() - start


def mover(given) -> Mover:
    return Mover(method=given.method, threads=1 if given.cpu else None)


def queries(given) -> list[str]:
    return fed_sentences(given.data, given.texts + given.queries)[given.texts :]


def exact_index(given) -> Index:
    folder = given.index or Path(WORK.name, "exact")
    if not (folder / "index.json").exists():
        Index.build(mover(given), fed_sentences(given.data, given.texts), path=folder)
    return Index.load(folder, mover(given))


def repeated(index: Index, copies: int, compact: bool) -> Index:
    """The index's rows so many times over, with a year for each text."""
    engine, records = index.contents.engine, index.contents.records
    source, store = rewritten(index.contents, compact), Store()
    years = np.random.default_rng(0).integers(2000, 2020, (copies, len(index))).tolist()
    for copy in range(copies):
        texts = (records.text(at) + f" ({copy})" * bool(copy) for at in range(len(index)))
        chunk = [Entry(None, t, {"year": year}) for t, year in zip(texts, years[copy], strict=True)]
        own = record_arrays(engine, chunk, {})
        once = {*snapshot.FILES, LAYOUT_FILE} if copy else set()
        store.extend({name: source.array(name) for name in source if name not in once} | own)
    return Index(Contents(engine, store))


def compact(given) -> None:
    exact, folder = exact_index(given), Path(WORK.name, "compact")
    Index(Contents(exact.contents.engine, rewritten(exact.contents, True))).save(folder)
    small = Index.load(folder, mover(given))
    size = sum(path.stat().st_size for path in folder.rglob("*.*")) / len(small)
    report("compact: kB a sentence, with its text", f"{size / 1e3:.2f}", "at most 3")
    found, times = ([], []), ([], [])
    for query in queries(given):
        for index, own, spent in zip((exact, small), found, times, strict=True):
            spent.append(timed(given, lambda i=index, o=own, q=query: o.append(i.search(q))))
    shared = [len({h.id for h in a} & {h.id for h in b}) for a, b in zip(*found, strict=True)]
    report("compact: recall@10 against exact", f"{np.mean(shared) / 10:.3f}", "at least 0.97")
    report("a query: exact; compact", "; ".join(f"{np.median(t) * 1e3:.0f} ms" for t in times))


def filters(given) -> None:
    indexes = {"MiniLM": repeated(exact_index(given), 1, compact=False)}
    if given.vectors:
        texts = fed_sentences(given.data, 100_000)
        years = [{"year": y} for y in np.random.default_rng(0).integers(2000, 2020, len(texts))]
        static = Mover(given.vectors, threads=1 if given.cpu else None)
        indexes["static vectors"] = Index.build(static, texts, extras=years)
    for name, index in indexes.items():
        _filtered(given, f"{name}, {len(index):,} texts", index)


def _filtered(given, name: str, index: Index) -> None:
    asked = queries(given)[:25]
    times = {where: [] for where in (None, *FILTERS)}
    for query in asked:
        for where, own in times.items():
            runs = [timed(given, lambda q=query, w=where: index.search(q, where=w)) for _ in "12"]
            own.append(min(runs))
    plain = statistics.median(times.pop(None))
    report(f"{name}: unfiltered", f"{plain * 1e3:.1f} ms")
    for where, own in times.items():
        ratio = statistics.median(own) / plain
        report(f"  a filter that keeps {FILTERS[where]:.0%}", f"{ratio:.2f}x", "at most 1")
    everything = [index.search(query, len(index)) for query in asked[:3]]
    brute = [[hit.id for hit in hits if hit.extra["year"] == 2010][:10] for hits in everything]
    hits = [[hit.id for hit in index.search(query, where="year=2010")] for query in asked[:3]]
    report("  the same hits as ranking every text", str(hits == brute))


def process(given) -> None:
    exact, folder = exact_index(given), Path(WORK.name, "large")
    repeated(exact, 100_000 // len(exact), compact=True).save(folder)
    first, second = queries(given)[:2]
    commands = {"compare": [first, second], "search": [str(folder), first]}
    times = {name: [] for name in commands}
    for _ in range(4):
        for name, arguments in commands.items():
            line = [sys.executable, "-m", "phrasemover", name, *arguments]
            line += ["--threads", "1"] * given.cpu
            run = lambda own=line: subprocess.run(own, check=True, capture_output=True)  # noqa: E731
            times[name].append(timed(given, run))
    compare, search = map(min, times.values())
    figure = f"{search:.2f} s, {search / compare:.2f}x compare's {compare:.2f} s"
    report("a search process, 100,000 compact sentences", figure, "at most 1.5x")


def rerun(given) -> None:
    statements = sorted((given.data / "fomc-statements").glob("*.txt"))
    folder, own = Path(WORK.name, "files"), mover(given)
    folder.mkdir()

    def build() -> None:
        Index.build(own, folder, passages="sentence", path=Path(WORK.name, "passages"))

    own.distance("The model is loaded.", "So is the solver.")
    for path in statements[:200]:
        shutil.copy(path, folder)
    first, later = timed(given, build), []
    for path in statements[200:203]:
        shutil.copy(path, folder)
        later.append(timed(given, build))
    figure = f"{max(later):.2f} s, {max(later) / first:.1%} of the first build's {first:.1f} s"
    report("adding a file to 200, the slowest of three", figure, "at most 5%")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--index", type=Path, help="a folder to keep the exact index in")
    options.add_argument("--texts", type=int, default=5_000)
    options.add_argument("--queries", type=int, default=50)
    options.add_argument("--method", default="meaning")
    options.add_argument("--vectors", help="static vectors, to time filters on 100,000 texts too")
    options.add_argument("--cpu", action="store_true", help="processor time on one thread")
    run_parts(options, [compact, filters, process, rerun])
