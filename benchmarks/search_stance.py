"""Search with a stance: whether a paraphrase beats a near-copy, and the time against the peer.

The peer is sentence-transformers' `semantic_search`, and then its `CrossEncoder`, in one direction,
on as many of the nearest texts as our judge read for that query.
"""

import csv
import random
import time

from common import parser, report, run_parts

from phrasemover import Index, Mover
from phrasemover.models.judge import DEFAULT_JUDGES

QUERIES = {
    "inflation is falling": "agree",
    "The labor market is weak.": "oppose",
    "Business investment has slowed.": "agree",
    "Longer-term inflation expectations have risen.": "oppose",
    "The Committee lowered its target for the federal funds rate.": "agree",
    "Economic activity is expanding.": "oppose",
}


def paraphrases(given) -> None:
    """Each query has its paraphrase and its edited copy in one index with those of the others.

    The judge reads only the nearest four, to save time.
    """
    with (given.data / "claims" / "demetr-dev.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    random.Random(given.seed).shuffle(rows)
    rows = list({row["text"]: row for row in rows}.values())[: given.triples]
    mover = Mover(threads=1 if given.cpu else None)
    index = Index.build(mover, [row[name] for row in rows for name in ("paraphrase", "edit")])
    for stance, target in ((None, ""), ("agree", "at least 85%")):
        found = (index.search(row["text"], 1, stance=stance, most_judged=4) for row in rows)
        right = [bool(hits) and hits[0].id == 2 * at for at, hits in enumerate(found)]
        share = sum(right) / len(right)
        figure = f"{share:.1%} ± {196 * (share * (1 - share) / len(right)) ** 0.5:.1f}"
        report(f"the paraphrase is first, of {len(right)}; stance {stance}", figure, target)
    for kind in sorted({row["kind"] for row in rows}):
        own = [ok for ok, row in zip(right, rows, strict=True) if row["kind"] == kind]
        report(f"  {kind}", f"{sum(own)} of {len(own)}")


def speed(given) -> None:
    import torch
    from sentence_transformers import CrossEncoder, SentenceTransformer, util

    clock = time.process_time if given.cpu else time.perf_counter
    if given.cpu:
        torch.set_num_threads(1)
    mover, folder = Mover(threads=1 if given.cpu else None), given.data / "fomc-statements"
    index = Index.build(mover, folder, passages="sentence", path=given.index)
    texts = [index.contents.records.text(at) for at in range(len(index))]
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    corpus = model.encode(texts, convert_to_tensor=True, normalize_embeddings=True)
    judge = CrossEncoder(DEFAULT_JUDGES["en"], device="cpu")

    def peer(query: str, count: int) -> None:
        vector = model.encode(query, convert_to_tensor=True, normalize_embeddings=True)
        (found,) = util.semantic_search(vector, corpus, top_k=count, score_function=util.dot_score)
        judge.predict([(texts[own["corpus_id"]], query) for own in found])

    peer(
        "Both are loaded.",
        index.search("Both are loaded.", 1, stance="agree", most_judged=8).judged,
    )
    ours = theirs = judged = 0
    for query, stance in QUERIES.items():
        start = clock()
        count = index.search(query, 10, stance=stance).judged
        middle = clock()
        peer(query, count)
        ours, theirs, judged = ours + middle - start, theirs + clock() - middle, judged + count
    count = len(QUERIES)
    figure = f"{ours / count:.2f} s, {ours / theirs:.2f}x the peer's {theirs / count:.2f} s"
    report(f"a query with a stance, {judged / count:.0f} texts judged", figure, "at most 0.6x")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--triples", type=int, default=150)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--index", help="a folder to keep the index of FOMC statements in")
    options.add_argument("--cpu", action="store_true", help="processor time on one thread")
    run_parts(options, [paraphrases, speed])
