import math
import pickle

import gensim
import numpy as np
import pytest
import tiny

from phrasemover import PhrasemoverError, PhrasemoverWarning
from phrasemover.compat.gensim import WmdSimilarity, wmdistance

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot be scored")


def keyed(vectors):
    table = gensim.models.KeyedVectors(len(next(iter(vectors.values()))))
    table.add_vectors(list(vectors), np.array(list(vectors.values()), np.float32))
    return table


TOY, RANDOM = keyed(tiny.TOY), keyed(tiny.random_vectors())
# Neither "Cat" nor its full-width form is "cat" to gensim.
CORPUS = [text.split() for text in tiny.random_texts(60)] + [
    [],
    ["Cat", "ｃａｔ"],
    ["dog", "zebra"],
]


def test_the_worked_values():
    assert wmdistance(TOY, ["cat"], ["fish"]) == pytest.approx(0.894427, abs=1e-6)
    assert wmdistance(TOY, ["cat"], ["fish"], norm=False) == pytest.approx(4.472136, abs=1e-6)
    assert wmdistance(TOY, ("cat", "cat", "dog"), ["fish"]) == pytest.approx(0.807103, abs=1e-6)
    assert wmdistance(TOY, ["zebra"], ["cat"]) == wmdistance(TOY, [], []) == math.inf
    np.testing.assert_array_equal(TOY["fish"], [3, 4])


@pytest.mark.parametrize("norm", [True, False])
def test_distances_are_gensims(norm):
    for a, b in zip(CORPUS, CORPUS[::-1], strict=True):
        assert wmdistance(RANDOM, a, b, norm) == pytest.approx(RANDOM.wmdistance(a, b, norm), 1e-6)
        assert wmdistance(RANDOM, a, b, norm) == wmdistance(RANDOM, b, a, norm)


def test_words_that_share_a_vector_are_at_zero():
    assert wmdistance(TOY, ["cat"], ["kitty"]) == 0
    assert WmdSimilarity([["dog"], ["kitty"]], TOY, 1)[["cat"]] == [(1, 1.0)]


def test_a_zero_vector_is_skipped_and_reported():
    with pytest.warns(PhrasemoverWarning, match="'zero' is skipped"):
        assert wmdistance(TOY, ["zero"], ["cat"]) == math.inf
        assert wmdistance(TOY, ["zero", "dog"], ["cat"]) == wmdistance(TOY, ["dog"], ["cat"])
    with pytest.warns(PhrasemoverWarning, match="'zero' is skipped"):
        assert [hit[0] for hit in WmdSimilarity([["zero"], ["dog"]], TOY, 2)[["cat"]]] == [1]


@pytest.mark.parametrize(
    "query",
    [CORPUS[3], ["zebra"], [], CORPUS[-5:], [CORPUS[0]], np.array([4, 1])],
    ids=["one", "unknown", "empty", "several", "a list of one", "positions"],
)
def test_similarities_are_gensims(query):
    theirs = gensim.similarities.WmdSimilarity(CORPUS, RANDOM)[query]
    ours = WmdSimilarity(CORPUS, RANDOM)[query]
    assert ours.shape == theirs.shape
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize("count", [0, 1, 5, 100])
def test_the_best_are_gensims(count):
    queries = [["bank", "fund", "rose"], ["zebra"], CORPUS[7]]
    theirs = gensim.similarities.WmdSimilarity(CORPUS, RANDOM, count)[queries]
    index = WmdSimilarity(CORPUS, RANDOM, count)
    assert index[queries] == [index[query] for query in queries]
    for query, own, expected in zip(queries, index[queries], theirs, strict=True):
        assert [hit[1] for hit in own] == pytest.approx([hit[1] for hit in expected], abs=1e-6)
        every = index.get_similarities(query)
        assert own == [(at, every[at]) for at in np.argsort(-every, kind="stable")[: len(own)]]


def test_length_iteration_and_pickling():
    theirs, ours = (
        gensim.similarities.WmdSimilarity(CORPUS[:9], RANDOM),
        WmdSimilarity(iter(CORPUS[:9]), RANDOM),
    )
    assert (len(ours), str(ours)) == (len(theirs), str(theirs))
    np.testing.assert_allclose(list(ours), list(theirs), atol=1e-6)
    ours.num_best = 2
    assert list(pickle.loads(pickle.dumps(ours))) == list(ours)
    assert [hits[0] for hits in ours] == [(place, 1.0) for place in range(9)]
    assert WmdSimilarity([], RANDOM, 3)[["cat"]] == list(WmdSimilarity([], RANDOM)[["cat"]]) == []


def test_fasttext_has_vectors_for_unseen_words():
    model = gensim.models.FastText(CORPUS[:20], vector_size=8, min_count=1, bucket=500, workers=1)
    query = ["zebras", "bank"]
    expected = gensim.similarities.WmdSimilarity(CORPUS, model.wv)[query]
    np.testing.assert_allclose(WmdSimilarity(CORPUS, model.wv)[query], expected, atol=1e-6)
    assert 1 / (1 + wmdistance(model, query, CORPUS[-1])) == pytest.approx(expected[-1])


def test_bad_input_is_refused():
    broken = keyed({"cat": (1, 0), "dog": (math.nan, 1)})
    for call, cause in [
        (lambda: wmdistance(TOY, "cat", ["dog"]), "document1 must be a list of tokens"),
        (lambda: wmdistance(tiny.TOY, ["cat"], ["dog"]), "KeyedVectors"),
        (lambda: wmdistance(broken, ["cat"], ["dog"]), "'dog' holds NaN"),
        (lambda: WmdSimilarity([["dog"]], broken), "'dog' holds NaN"),
        (lambda: WmdSimilarity(["cat dog"], TOY), r"corpus\[0\] must be a list of tokens"),
        (lambda: WmdSimilarity([["cat"]], TOY)["cat"], "a query must be a list of tokens"),
    ]:
        with pytest.raises(PhrasemoverError, match=cause):
            call()


@pytest.mark.parametrize("name", ["index", "index.gz"])
@pytest.mark.parametrize("maker", [WmdSimilarity, gensim.similarities.WmdSimilarity])
def test_a_saved_index_loads_whichever_class_saved_it(tmp_path, maker, name):
    maker(CORPUS[:9], RANDOM, 3).save(str(tmp_path / name), sep_limit=1)
    loaded = WmdSimilarity.load(tmp_path / name)
    assert type(loaded) is WmdSimilarity
    assert loaded[CORPUS[10]] == WmdSimilarity(CORPUS[:9], RANDOM, 3)[CORPUS[10]]


def test_saving_to_an_open_file_and_loading_something_else(tmp_path):
    with (tmp_path / "index").open("wb") as file:
        WmdSimilarity(CORPUS[:9], RANDOM).save(file)
    assert len(WmdSimilarity.load(tmp_path / "index")) == 9
    RANDOM.save(str(tmp_path / "vectors"))
    with pytest.raises(PhrasemoverError, match="holds a KeyedVectors"):
        WmdSimilarity.load(tmp_path / "vectors")
