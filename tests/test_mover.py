"""The Mover against POT, gensim and hand-worked values."""

import pickle

import numpy as np
import ot
import pandas as pd
import polars as pl
import pytest
from gensim.models import KeyedVectors
from scipy.spatial.distance import cdist
from tiny import TOY, random_texts, random_vectors

from phrasemover import Lexicon, Mover, PhrasemoverError, PhrasemoverWarning, limits, methods

VECTORS = random_vectors()
LINEAR = ["wmd", "wrd", "mwmd", "cosine", "meaning"]


def oracle(x, y, by_norm, metric):
    x, y = np.array(x, float), np.array(y, float)
    a, b = (np.linalg.norm(v, axis=1) if by_norm else np.ones(len(v)) for v in (x, y))
    return ot.emd2(a / a.sum(), b / b.sum(), cdist(x, y, metric))


def vectors(text):
    return [VECTORS[word] for word in text.split()]


@pytest.mark.parametrize(
    ("method", "by_norm", "metric"),
    [("wmd", False, "euclidean"), ("wrd", True, "cosine"), ("mwmd", True, "euclidean")],
)
def test_paper_methods_match_pot(method, by_norm, metric):
    xs, ys = random_texts(60, 1), random_texts(60, 2)
    expected = [
        oracle(vectors(x), vectors(y), by_norm, metric) for x, y in zip(xs, ys, strict=True)
    ]
    assert Mover(VECTORS, method).paired(xs, ys) == pytest.approx(expected, abs=1e-6)


def test_wmd_on_tokens_matches_gensim():
    keyed = KeyedVectors(16)
    keyed.add_vectors(list(VECTORS), list(VECTORS.values()))
    xs, ys = ([[*text.split(), "Cat", "unheard"] for text in random_texts(30, s)] for s in (3, 4))
    expected = [keyed.wmdistance(x, y, norm=False) for x, y in zip(xs, ys, strict=True)]
    assert Mover(keyed, "wmd").paired(xs, ys) == pytest.approx(expected, abs=1e-6)


def test_mwmd_sums_a_phrase_and_ignores_its_own_vector_and_meanings():
    table = VECTORS | {"stock_market": np.ones(16)}
    lexicon = Lexicon({"stock market": "bank"})
    rest, other = vectors("rose"), vectors("the bond fell")
    summed = oracle([VECTORS["stock"] + VECTORS["market"], *rest], other, True, "euclidean")
    mover = Mover(table, "mwmd", lexicon=lexicon)
    assert mover.distance("stock market rose", "the bond fell") == pytest.approx(summed)
    own = oracle([np.ones(16), *rest], other, True, "cosine")
    mover = Mover(table, "wrd", lexicon=Lexicon(["stock market"]))
    assert mover.distance("stock market rose", "the bond fell") == pytest.approx(own, abs=1e-6)


def test_hand_worked_values():
    assert Mover(TOY, "wmd").distance("cat", "fish") == pytest.approx(20**0.5)
    assert Mover(TOY, "wrd").distance("cat", "fish") == pytest.approx(0.4)
    assert Mover(TOY, "cosine").distance("cat dog", "fish") == pytest.approx(1 - 7 / 5 / 2**0.5)
    assert Mover(TOY, "wrd").similarity("cat", "dog") == pytest.approx(0.5)
    # Half of 1 - cos for the words, half for the sentence, and 0.2 for the replaced number.
    assert Mover(TOY, "meaning").distance("cat 5", "fish 4-3/4") == pytest.approx(0.6)
    assert Mover(TOY).distance("cat 4.75", "fish 4-3/4 2024") == pytest.approx(0.4)


@pytest.mark.parametrize("method", LINEAR)
def test_shared_rows_and_zero_vectors(method):
    mover = Mover(TOY, method)
    assert mover.distance("cat", "kitty") == 0
    alignment = mover.align("cat zero bird", "dog")
    assert alignment.distance == mover.distance("cat", "dog") > 0
    reported = [(word.text, word.start, word.reason) for word in alignment.skipped]
    assert reported == [("zero", 4, "zero vector"), ("bird", 9, "no vector")]


@pytest.mark.parametrize("method", LINEAR)
@pytest.mark.parametrize("fitted", [False, True])
def test_every_route_gives_exactly_the_same_number(method, fitted):
    lexicon = Lexicon({"kick the": ["die", "fell down"], "stock market": [], "fish": "dog"})
    xs, ys = random_texts(25, 5), [*random_texts(24, 6), "he kick the stock market"]
    mover, single = (Mover(VECTORS, method, lexicon=lexicon, threads=n) for n in (2, 1))
    if fitted:
        mover, single = mover.fit(xs), single.fit(xs)
    paired = mover.paired(xs, ys).tolist()
    assert paired == [single.distance(x, y) for x, y in zip(xs, ys, strict=True)]
    assert paired == mover.paired(ys, xs).tolist() == np.diag(mover.matrix(xs, ys)).tolist()
    assert paired == single.paired(mover.encode(xs), ys).tolist()
    assert paired == mover.paired(mover.encode(xs), [mover.encode([y])[0] for y in ys]).tolist()
    assert paired == mover.paired([x.split() for x in xs], ys).tolist()
    square = mover.matrix(ys)
    assert (square == square.T).all() and not square.diagonal().any()
    assert (square == mover.matrix(ys, [*ys, "cat"])[:, :-1]).all()
    for x, y, distance in zip(xs, ys, paired, strict=True):
        alignment = mover.align(x, y)
        flows = sum(flow.mass * flow.cost for flow in alignment.flows)
        assert alignment.distance == distance
        assert flows + sum(alignment.terms.values()) == pytest.approx(distance, abs=1e-9)
        for flow in alignment.flows:
            assert x[flow.source.start : flow.source.end] == flow.source.text
            assert y[flow.target.start : flow.target.end] == flow.target.text


@pytest.mark.parametrize("method", LINEAR)
def test_unusable_texts_are_nan_in_a_batch_and_an_error_alone(method):
    mover = Mover(TOY, method)
    bad = ["", "  \n", "bird", "zero", "?!", [], None, float("nan")]
    assert np.isnan(mover.paired([*bad, "cat"], ["dog"] * 9)).tolist() == [True] * 8 + [False]
    assert np.isnan(mover.matrix(bad)).all()
    problems = [measure.problem for measure in mover.encode(["", "?", "bird", None, "cat"])]
    assert problems == [
        "empty text",
        "no words",
        "no word has a vector in the model",
        "missing text",
        None,
    ]
    for text in bad:
        with pytest.raises(PhrasemoverError, match="second text"):
            mover.distance("cat", text)


def test_containers():
    mover = Mover(TOY, "wrd")
    texts = ["cat", None, "fish"]
    for column in (pd.Series(texts), pl.Series(texts), np.array(texts), iter(texts)):
        assert mover.paired(column, ["dog"] * 3) == pytest.approx([1, np.nan, 0.2], nan_ok=True)
    assert mover.paired([], []).shape == (0,) and mover.matrix([], ["cat"]).shape == (0, 1)
    assert mover.encode([]) == []
    for call in (mover.paired, mover.matrix):
        with pytest.raises(PhrasemoverError, match="not one str"):
            call("cat", "dog")
    with pytest.raises(PhrasemoverError, match="1 texts but ys has 2"):
        mover.paired(["cat"], ["cat", "dog"])


def test_repeated_words_align_in_order():
    flows = Mover(TOY, "wmd").align("cat dog cat", "cat cat dog").flows
    assert [(flow.source.start, flow.target.start) for flow in flows] == [(0, 0), (4, 8), (8, 4)]


def test_unusual_unicode_scores_as_usual_with_spans_into_the_original():
    mover = Mover(TOY | {"café": (2, 1)}, "wmd")
    alignment = mover.align("ﬁsh, cafe\u0301 ＣＡＴ", "fish café cat")
    assert alignment.distance == 0
    assert [unit.text for unit in alignment.source.units] == ["ﬁsh", "cafe\u0301", "ＣＡＴ"]


def test_idf_is_smoothed_and_the_fit_is_a_new_mover():
    mover = Mover(TOY, "wmd")
    fitted = mover.fit(["cat dog", "cats cat", "cat"], whiten=False)
    rare = 1 + np.log(4 / 2)
    assert fitted.align("cat dog", "fish").source.mass == pytest.approx(
        np.array([1, rare]) / (1 + rare)
    )
    assert mover.align("cat dog", "fish").source.mass.tolist() == [0.5, 0.5]
    assert fitted.signature != mover.signature
    one_document = mover.fit(["cat"])
    assert (one_document.align("cat dog", "fish").source.mass > 0).all()
    assert one_document.distance("cat", "dog") > 0
    with pytest.raises(PhrasemoverError, match="no word with a vector"):
        mover.fit(["bird"])


def test_whitening_gives_the_mahalanobis_distance():
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(4000, 2)) @ [[2, 0], [1, 1]] + 1
    table = {f"w{place}": row for place, row in enumerate(cloud)}
    fitted = Mover(table, "wmd").fit(list(table), idf=False)
    expected = cdist(cloud[:1], cloud[1:6], "mahalanobis", VI=np.linalg.inv(np.cov(cloud.T)))
    assert fitted.matrix(["w0"], list(table)[1:6]) == pytest.approx(expected, rel=0.02)


def test_the_signature_follows_content_and_guards_measures(vector_file):
    mover = Mover(VECTORS)
    others = [
        Mover(random_vectors(seed=1)),
        Mover(VECTORS, "wrd"),
        Mover(VECTORS, methods.Meaning(numbers=0)),
        Mover(VECTORS | {"猫": VECTORS["cat"]}, lang="ja"),
        Mover(VECTORS, lexicon=Lexicon(["stock market"])),
        Mover(vector_file),
    ]
    assert len({other.signature for other in [mover, *others]}) == 7
    assert Mover(dict(VECTORS), threads=1).signature == mover.signature
    with pytest.raises(PhrasemoverError, match="was encoded by"):
        others[0].distance(mover.encode(["cat"])[0], "dog")


def test_a_mover_can_go_to_another_process(onnx_bert):
    for mover in (
        Mover(TOY | {"猫": (1, 0)}, lang="ja", lexicon="finance"),
        Mover(onnx_bert, judge=False),
    ):
        expected = mover.distance("cat", "dog fish")
        assert pickle.loads(pickle.dumps(mover)).distance("cat", "dog fish") == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "wmdd"}, "not a file or one of meaning"),
        ({"lang": "fr"}, "lang must be"),
        ({"units": "letters"}, "units must be"),
        ({"units": "subwords"}, "need a transformer"),
        ({"threads": 0}, "threads must be"),
        ({"lexicon": "finanse"}, "no such file"),
        ({"lexicon": "compounds", "lang": "en"}, "set lang to ja"),
        ({"model": {"cat": (1, np.nan)}}, "'cat' holds NaN"),
        ({"model": {"cat": (1, 2), "dog": (1,)}}, "one length"),
        ({"model": "missing/vectors.vec"}, "no such file"),
        ({"model": 3}, "model must be"),
        *(({"method": name}, "static vectors") for name in ("gw", "fgw", "wsmd", "order")),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(PhrasemoverError, match=message):
        Mover(**{"model": TOY} | arguments)


def test_japanese_text_as_english_warns():
    with pytest.warns(PhrasemoverWarning, match="lang='ja'"):
        Mover(TOY, lang="en").paired(["営業利益が増えた cat"], ["cat"])
    with pytest.warns(PhrasemoverWarning, match="does not know Japanese"):
        Mover(TOY, lang="ja")


def test_limits_refuse_a_text_and_leave_the_rest(monkeypatch):
    monkeypatch.setattr(limits, "UNITS", 2)
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 30)
    long, many, repeated = Mover(TOY, "wmd").encode(["cat " * 9, "cat dog fish", "cat dog cat dog"])
    assert "longer than 30" in long.problem and "3 units are too many" in many.problem
    assert repeated.problem is None
