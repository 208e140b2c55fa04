import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import tiny
from scipy.sparse.csgraph import connected_components

from phrasemover import Lexicon, Mover, PhrasemoverError, duplicates, limits, methods
from phrasemover.corpus import duplicates as finding
from phrasemover.corpus import duplicates_pruning as pruning
from phrasemover.corpus import duplicates_tiles as tiles
from phrasemover.corpus.stances import Stances
from phrasemover.scoring.problem import ground
from phrasemover.transport.disorder import POSITION_TERMS
from phrasemover.transport.pair_bounds import cost_floors, relaxed_pairs

IDIOMS = {"kick the bucket": ["die"], "bond market": ["stock", "price of bond"]}


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(finding, "_SHARD_TEXTS", 37)
    monkeypatch.setattr(pruning, "_BLOCK_ROWS", 16)
    monkeypatch.setattr(pruning, "_DIMENSIONS", 5)
    monkeypatch.setattr(pruning, "_FIRST_WIDTH", 4)
    monkeypatch.setattr(Stances, "add", lambda self, texts: [0] * len(texts))  # see test_groups.py


def corpus(count, seed=0):
    """Texts with their copies, reorderings and small edits, and some that cannot be scored."""
    rng = np.random.default_rng(seed)
    texts = tiny.random_texts(count, seed)
    for text in texts[: count // 3]:
        edits = (text, " ".join(text.split()[::-1]), f"{text} {rng.choice(tiny.WORDS)}")
        texts.append(edits[rng.integers(3)])
    texts += ["he kick the bucket", "he die", "bond market fell", "stock fell", "rates rose 5"]
    texts += ["rates rose 6", "Rates rose 5", "", "", None]
    return [texts[place] for place in rng.permutation(len(texts))]


def with_disorder(model):
    """Structure terms under the word plan, as a tuned method has them."""
    engine = Mover(model).engine
    terms = {"position_weights": ((POSITION_TERMS[0], 0.3),), "head_weights": (0.5,)}
    return Mover.wrapping(
        replace(engine, settings=replace(engine.settings, heads=((0, 1),), **terms))
    )


def chains(distances, threshold):
    labels = connected_components(distances <= threshold)[1]
    groups = [np.flatnonzero(labels == label).tolist() for label in set(labels)]
    return sorted(group for group in groups if len(group) > 1)


def close_in(distances, threshold):
    return [(i, j, distances[i, j]) for i, j in np.argwhere(np.triu(distances <= threshold, 1))]


@pytest.mark.parametrize(("floor_cells", "crowded_pairs"), [(0, 10), (2**20, 2**20)])
@pytest.mark.parametrize("method", ["meaning", "wmd", "wrd", "mwmd", "cosine"])
def test_the_pairs_and_groups_are_those_of_the_matrix(
    method, floor_cells, crowded_pairs, monkeypatch
):
    monkeypatch.setattr(tiles, "_CROWDED_PAIRS", crowded_pairs)
    monkeypatch.setattr(pruning, "_FLOOR_CELLS", floor_cells)
    mover = Mover(tiny.random_vectors(19), method, lexicon=Lexicon(IDIOMS))
    texts = corpus(90)
    distances = mover.matrix(texts)
    values = np.sort(distances[np.isfinite(distances)])
    # Each threshold is itself a distance, so some pair lies exactly on it.
    for threshold in values[[0, 200, 260, len(values) // 10, len(values) // 2, -1]]:
        found = duplicates(mover, texts, threshold)
        expected = close_in(distances, threshold)
        assert list(found.pairs()) == expected
        assert found.pair_count == len(expected) > 0
        assert found.groups == chains(distances, threshold)
    assert list(found.problems) == np.flatnonzero(np.isnan(distances.diagonal())).tolist()


@pytest.mark.parametrize(
    "method",
    ["meaning", "disorder", "wmd", "wsmd", methods.FGW(0.5, heads=[0]), methods.GW(heads=[1])],
    ids=str,
)
def test_every_method_of_a_transformer_is_exact(onnx_bert, method):
    mover = with_disorder(onnx_bert) if method == "disorder" else Mover(onnx_bert, method)
    texts = corpus(24)
    distances = mover.matrix(texts)
    values = np.unique(distances[np.isfinite(distances)])
    for place in (len(values) // 20, len(values) // 3):
        widest = place + np.argmax(np.diff(values[place : place + 10]))
        threshold = values[widest : widest + 2].mean()
        found, expected = (
            duplicates(mover, texts, threshold).pairs(),
            close_in(distances, threshold),
        )
        np.testing.assert_allclose(list(found), expected, atol=1e-4)


@pytest.mark.parametrize("scale, offset", [(1e-6, 0), (1e6, 0), (1, 1e3)])
def test_rounding_loses_no_pair_at_any_scale(scale, offset):
    vectors = {word: scale * row + offset for word, row in tiny.random_vectors(50).items()}
    mover = Mover(vectors, "wmd")
    texts = tiny.random_texts(80, longest=2)  # With one word each, the bounds are the distance.
    distances = mover.matrix(texts)
    for threshold in np.sort(distances, axis=None)[::601]:
        assert list(duplicates(mover, texts, threshold).pairs()) == close_in(distances, threshold)


@pytest.mark.parametrize("width", [7, 100])
@pytest.mark.parametrize("method", ["wmd", "wrd", "meaning"])
def test_the_relaxed_bound_is_each_word_to_its_nearest(method, width):
    engine = Mover(tiny.random_vectors(), method).engine
    left, right = (engine.encode(tiny.random_texts(9, seed)).clouds for seed in (1, 2))
    a, b = np.divmod(np.arange(81), 9)
    bounds = np.empty(81)
    floors = cost_floors(left, right, ground(engine.settings), width)
    relaxed_pairs(left, right, floors, a, b, bounds)
    costs = np.linalg.norm(left.table[:, None].astype(float) - right.table, axis=2)
    costs = costs**2 / 2 if engine.settings.cosine else costs
    costs[left.tags[:, None] == right.tags] *= engine.settings.same_word
    costs[:, floors.columns == width] = 0
    for i, j, bound in zip(a, b, bounds, strict=True):
        own, other = (
            side.rows[slice(*side.starts[k : k + 2])] for side, k in ((left, i), (right, j))
        )
        nearest = np.average(costs[np.ix_(own, other)].min(axis=0), weights=right.weights[other])
        assert nearest - 1e-3 <= bound <= nearest


def test_few_pairs_reach_the_solver(monkeypatch):
    solved, solve = [], pruning.reading_distances
    monkeypatch.setattr(pruning, "reading_distances", lambda *a: solved.extend(a[3]) or solve(*a))
    found = duplicates(Mover(tiny.random_vectors(), "wmd"), corpus(300), 0.5)
    assert 0 < len(solved) < 2 * found.pair_count < 1_000


def test_copies_take_no_more_than_linear_memory():
    mover = Mover(tiny.TOY, "wmd")
    texts = ["cat dog", "dog cat", "fish"] * 20_000
    duplicates(mover, texts[:3], 0)
    tracemalloc.start()
    found = duplicates(mover, texts, 0)
    first, groups = next(found.pairs()), found.groups
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.pair_count == 40_000 * 39_999 // 2 + 20_000 * 19_999 // 2
    assert (first, list(map(len, groups))) == ((0, 1, 0.0), [40_000, 20_000])
    assert peak < 30e6


def test_the_usual_threshold_follows_the_scale_of_the_vectors(onnx_bert):
    vectors = {"cat": (30, 40), "dog": (0, 50)}
    assert duplicates(Mover(vectors, "wmd"), ["cat", "dog"]).threshold == 5
    assert duplicates(Mover(vectors, "meaning"), ["cat", "dog"]).threshold == 0.1
    with pytest.raises(PhrasemoverError, match="gw has no usual threshold"):
        duplicates(Mover(onnx_bert, "gw"), ["cat", "dog"])


def test_tokens_and_measures_are_texts_too():
    mover = Mover(tiny.TOY, "wmd")
    fish, cat = mover.encode(["fish", "cat"])
    done = []
    found = duplicates(mover, [cat, ["fish"], fish, "kitty", cat], 0, progress=done.append)
    assert found.groups == [[0, 3, 4], [1, 2]]
    assert sum(done) == 10


def test_the_result_as_plain_data():
    assert duplicates(Mover(tiny.TOY, "wmd"), ["cat", "", "kitty"], 0.5).to_dict() == {
        "threshold": 0.5,
        "unscored": [{"id": 1, "status": "empty text"}],
        "groups": [[0, 2]],
        "pairs": [{"first": 0, "second": 2, "distance": 0.0, "conflict": None}],
    }


@pytest.mark.parametrize("method", ["wmd", "meaning"])
@pytest.mark.parametrize("texts", [[], ["cat"], ["zebra", "zebra", "zero", ""]])
def test_nothing_to_find(texts, method):
    found = duplicates(Mover(tiny.TOY, method), texts)
    assert (list(found.pairs()), found.groups, found.pair_count) == ([], [], 0)
    assert len(found.problems) == len(texts) - texts.count("cat")


def test_bad_input_is_refused(monkeypatch):
    mover = Mover(tiny.TOY, "wmd")
    for threshold in (-1, float("nan"), float("inf"), "0.1"):
        with pytest.raises(PhrasemoverError, match="threshold must be a number"):
            duplicates(mover, ["cat"], threshold)
    with pytest.raises(PhrasemoverError, match="not one str"):
        duplicates(mover, "cat")
    monkeypatch.setattr(limits, "CLOSE_PAIRS", 2)
    with pytest.raises(PhrasemoverError, match="lower the threshold"):
        duplicates(mover, ["cat", "dog", "fish"], 10)
