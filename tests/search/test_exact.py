"""Search against brute force."""

import numpy as np
import pytest
import tiny

from phrasemover import Index, Lexicon, Mover, methods
from phrasemover.scoring.distances import reading_distances
from phrasemover.search import static
from phrasemover.search.store import building

LEXICON = {"kick the bucket": ["die", "fell down"], "interest rate": [], "bank": "fund"}
pytestmark = pytest.mark.filterwarnings("ignore::phrasemover.PhrasemoverWarning")


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(building, "chunk_limits", lambda engine: (64, 10**6))


def corpus(count, seed, longest=12):
    texts = tiny.random_texts(count, seed, longest)
    odd = ["The the THE cat", "he kick the bucket", "", None, "rate rose 5 percent", "rate 6 and 5"]
    return texts + odd + texts[:5] + [texts[0].split()]


def static_mover(method, dimensions=16):
    vectors = tiny.random_vectors(dimensions) | {"5": np.ones(dimensions)}
    vectors["cats"] = vectors["cat"] + 0.3
    return Mover(vectors, method, lexicon=Lexicon(LEXICON))


def ranked(distances, k):
    order = np.argsort(distances, kind="stable")[:k]
    return [(int(at), distances[at]) for at in order if not np.isnan(distances[at])]


def usable_rows(mover, queries, texts):
    rows = zip(queries, mover.matrix(queries, texts), strict=True)
    return [(query, row) for query, row in rows if not np.isnan(row).all()]


@pytest.mark.parametrize("fitted", [False, True])
@pytest.mark.parametrize("method", ["wmd", "wrd", "mwmd", "meaning", "cosine"])
def test_static_hits_equal_brute_force_to_the_bit(method, fitted):
    texts = corpus(700, 1)
    mover = static_mover(method, 15 if fitted else 16)
    mover = mover.fit(texts) if fitted else mover
    index = Index.build(mover, texts)
    for query, row in usable_rows(mover, [*corpus(8, 2), "cats sat", texts[0]], texts):
        for k in (1, 10, 5_000):
            assert [(hit.id, hit.distance) for hit in index.search(query, k)] == ranked(row, k)


@pytest.mark.parametrize("cells", [static.TABLE_CELLS, 0])
@pytest.mark.parametrize("method", ["wmd", "meaning"])
def test_long_texts(method, cells, monkeypatch):
    monkeypatch.setattr(static, "TABLE_CELLS", cells)
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefgh"), 6)) for _ in range(300)]
    mover = Mover({word: rng.normal(size=8) for word in words}, method)
    texts = [" ".join(rng.choice(words, rng.integers(1, 150))) for _ in range(200)]
    index = Index.build(mover, texts)
    for query, row in usable_rows(mover, texts[:5], texts):
        assert [(hit.id, hit.distance) for hit in index.search(query, 5)] == ranked(row, 5)


PLAIN = [
    "wmd",
    "wrd",
    "mwmd",
    "meaning",
    "cosine",
    *(methods.Meaning(sentence=s) for s in (0, 0.9)),
]


@pytest.mark.parametrize(
    ("kind", "method"),
    [*(("static", m) for m in PLAIN), *(("transformer", m) for m in [*PLAIN, "fgw", "wsmd"])],
    ids=str,
)
def test_no_bound_exceeds_the_distance(kind, method, onnx_bert):
    mover = static_mover(method) if kind == "static" else Mover(onnx_bert, method)
    texts, engine = corpus(40, 6), mover.engine
    collection = Index.build(mover, texts).contents.collection
    queries, _ = engine.gather(texts[-14:])
    every = np.arange(collection.count)
    stored = collection.batch(every)
    for reading in range(len(queries.surcharges)):
        exact = reading_distances(engine.settings, queries, stored, every * 0 + reading, every, 1)
        scan = collection.scan(queries, reading)
        found = [scan.bounds, *([scan.closer(every)] if scan.closer else [])]
        found += [scan.tighter(every, cutoff) for cutoff in exact[:3] if scan.tighter]
        assert (np.array(found) <= exact + 1e-12).all()
        assert np.max(found, axis=0).sum() > 0.1 * exact.sum()  # zeros would be bounds too


def test_copies_in_different_batches_tie_by_position(onnx_bert):
    texts = tiny.random_texts(640, 7, longest=25)
    texts[::40] = ["the bank rate rose by a slow percent"] * 16
    hits = Index.build(Mover(onnx_bert, "wmd"), texts).search("the bank rate fell by a percent", 5)
    assert [hit.id for hit in hits] == [0, 40, 80, 120, 160]


def test_words_that_cancel():
    mover = Mover({"up": (1, 0), "down": (-1, 0), "cat": (0, 1), "dog": (1, 1e-7)}, "meaning")
    texts = ["up down", "up down cat", "dog down", "cat", "up", "down up down up"] * 20
    index = Index.build(mover, texts)
    for query, row in usable_rows(mover, texts[:6], texts):
        assert [(hit.id, hit.distance) for hit in index.search(query, 25)] == ranked(row, 25)


@pytest.mark.parametrize(
    "method",
    [
        "meaning",
        "wmd",
        "wrd",
        "cosine",
        "wsmd",
        methods.FGW(alpha=0.5, combine="attention"),
        methods.GW(heads=[0]),
    ],
    ids=str,
)
def test_transformer_hits_equal_brute_force(onnx_bert, method):
    texts, mover = corpus(120, 4), Mover(onnx_bert, method, lexicon=Lexicon(LEXICON))
    index = Index.build(mover, texts)
    for query, row in usable_rows(mover, [*corpus(2, 5), texts[1], texts[7].upper()], texts):
        hits = index.search(query, 5)
        distances = [hit.distance for hit in hits]
        assert distances == pytest.approx([d for _, d in ranked(row, 5)], rel=3e-4, abs=2e-4)
        assert distances == pytest.approx(row[[hit.id for hit in hits]], rel=3e-4, abs=2e-4)
