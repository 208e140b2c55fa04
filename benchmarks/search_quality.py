"""How well the default search ranks, against cosine, BM25 and their fusion; and stances.

Every ranking uses the same encoder and the same words. The split "fit" set the constants.
"""

import json
import math
import random
import re
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import parser, report, run_parts, table

from phrasemover import Index, Mover
from phrasemover.text.tokens import tokenize

WORK = tempfile.TemporaryDirectory(prefix="phrasemover-benchmark-")


class Task(NamedTuple):
    texts: list[str]
    queries: list[tuple[str, set[int], range]]
    """Each with the texts that people found relevant, and those that are searched."""


def _lines(path: Path, split: str) -> list[dict]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))[split == "held" :: 2]


def wice(data: Path, split: str) -> Task:
    """A claim from Wikipedia, among the sentences of 40 cited pages."""
    texts, queries = [], []
    rows = _lines(data / "checking" / "wice-dev.jsonl", split)
    rows = [r for r in rows if any(r["supporting_sentences"]) and len(r["evidence"]) < 150][:40]
    for row in rows:
        relevant = {len(texts) + n for found in row["supporting_sentences"] for n in found}
        queries.append((row["claim"], relevant))
        texts += row["evidence"]
    return Task(texts, [(*query, range(len(texts))) for query in queries])


def contracts(data: Path, split: str) -> Task:
    """A claim about an agreement, among that agreement's clauses."""
    name = "contract-nli-dev.json" if split == "held" else "contract-nli-train.json"
    whole, task = json.loads((data / "checking" / name).read_text("utf-8")), Task([], [])
    for document in whole["documents"][:12]:
        clauses = range(len(task.texts), len(task.texts) + len(document["spans"]))
        task.texts.extend(document["text"][start:end] for start, end in document["spans"])
        for key, found in document["annotation_sets"][0]["annotations"].items():
            if relevant := {clauses[n] for n in found["spans"]}:
                task.queries.append((whole["labels"][key]["hypothesis"], relevant, clauses))
    return task


def banking(data: Path, split: str) -> Task:
    """A customer's question, among 1,500 others. Those with the same intent are relevant."""
    rows = table(data / "banking77" / ("test.csv" if split == "held" else "train.csv"))
    random.Random(0).shuffle(rows)
    stored, queries = rows[:1_500], []
    for row in rows[1_500:1_650]:
        relevant = {n for n, other in enumerate(stored) if other["category"] == row["category"]}
        queries.append((row["text"], relevant, range(len(stored))))
    return Task([row["text"] for row in stored], queries)


def jhars(data: Path, split: str) -> Task:
    """A Japanese question, among the sentences of 75 questions' sources."""
    texts, queries = [], []
    for row in _lines(data / "checking" / "jhars.jsonl", split):
        sentences = [s for s in re.findall(r"[^。\n]+。?", row["reference_text"]) if s.strip()]
        queries.append((row["question"], set(range(len(texts), len(texts) + len(sentences)))))
        texts += sentences
    return Task(texts, [(*query, range(len(texts))) for query in queries])


def index_of(given, name: str, texts: list[str]) -> Index:
    folder = Path(given.keep or WORK.name, f"{name}-{given.split}")
    if (folder / "index.json").exists():
        return Index.load(folder)
    return Index.build(Mover(precision="int8"), texts, path=folder)


def bm25(texts: list[str]):
    """Okapi BM25 with k1 = 1.2 and b = 0.75, on the stems of the words."""

    def stems(text: str) -> list[str]:
        return [token.key for token in tokenize(text) if token.kind != "mark"]

    counts = [Counter(stems(text)) for text in texts]
    lengths = np.array([count.total() for count in counts])
    damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())

    def scores(query: str) -> np.ndarray:
        total = np.zeros(len(texts))
        for stem in set(stems(query)):
            uses = np.array([count[stem] for count in counts])
            having = np.count_nonzero(uses)
            rarity = math.log(1 + (len(texts) - having + 0.5) / (having + 0.5))
            total += rarity * 2.2 * uses / (uses + damping)
        return total

    return scores


def cosines(index: Index):
    """Of the model's own sentence vectors, as sentence-transformers gives them."""
    plain = index.mover.with_method("cosine").engine
    texts = list(map(index.contents.records.text, range(len(index))))
    batch = plain.encode(texts)
    vectors = np.zeros((len(texts), plain.model.dimensions), np.float32)
    vectors[np.diff(batch.readings) > 0] = batch.sentence_vectors
    return lambda query: vectors @ plain.encode([query]).sentence_vectors[0]


def ndcg(ranking: list[int], relevant: set[int]) -> float:
    gains = 1 / np.log2(np.arange(2, 12))
    found = sum(gain for gain, text in zip(gains, ranking, strict=False) if text in relevant)
    return found / gains[: len(relevant)].sum()


def ranking(given) -> None:
    for make in (wice, contracts, banking, jhars):
        texts, queries = make(given.data, given.split)
        index = index_of(given, make.__name__, texts)
        by_meaning = Index.load(
            next(iter(index.contents.origins)), Mover(method="meaning", precision="int8")
        )
        baselines = {"cosine": cosines(index), "BM25": bm25(texts)}
        scores: dict[str, list[float]] = {}
        for query, relevant, searched in queries:
            where = [f"id>={searched.start}", f"id<{searched.stop}"]
            found = {
                "default": [hit.id for hit in index.search(query, where=where)],
                "meaning": [hit.id for hit in by_meaning.search(query, where=where)],
            }
            fused = np.zeros(len(searched))
            for name, score in baselines.items():
                order = np.argsort(-score(query)[searched], kind="stable")
                fused[order] += 1 / (61 + np.arange(len(order)))  # reciprocal rank fusion
                found[name] = (order + searched.start).tolist()
            found["fusion"] = (np.argsort(-fused, kind="stable") + searched.start).tolist()
            for name, hits in found.items():
                scores.setdefault(name, []).append(ndcg(hits, relevant))
        figures = "; ".join(f"{name} {100 * np.mean(own):.1f}" for name, own in scores.items())
        report(f"{make.__name__}, {len(queries)} queries: nDCG@10", figures)


def stance(given) -> None:
    """Each DEMETR text is a query against all the paraphrases and all the edited copies."""
    rows = table(given.data / "claims" / "demetr-dev.csv")
    random.Random(2).shuffle(rows)
    rows = list({row["text"]: row for row in rows}.values())[: given.triples]
    texts = [row[name] for row in rows for name in ("paraphrase", "edit")]
    index = index_of(given, f"demetr-{len(rows)}", texts)
    for asked in (None, "agree", "oppose"):
        start = time.process_time()
        found = [index.search(row["text"], 1, stance=asked, most_judged=3) for row in rows]
        each = (time.process_time() - start) / max(sum(hits.judged for hits in found), len(rows))
        first = Counter(hits[0].id - 2 * n for n, hits in enumerate(found) if hits)
        figure = f"the paraphrase {first[0]}, the edited copy {first[1]}; {each:.2f} s a text"
        report(f"the first hit of {len(rows)} queries, with the stance {asked}", figure)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--split", choices=("fit", "held"), default="held")
    options.add_argument("--triples", type=int, default=100)
    options.add_argument("--keep", type=Path, help="a folder to keep the indexes in, for reuse")
    run_parts(options, [ranking, stance])
