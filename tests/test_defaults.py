"""What a Mover does when it is told nothing."""

import pickle

import numpy as np
import pandas as pd
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, duplicates, evaluate, tune
from phrasemover.cli import main
from phrasemover.models import judge, load

VECTORS = tiny.random_vectors()
BILINGUAL = {"利益": (1.0, 0.2), "増加": (0.1, 1.0), "cat": (1.0, 0.0), "dog": (0.6, 0.8)}
MIXED = ["cat dog", "利益が増加した", "dog", "利益とcat", None]

pytestmark = pytest.mark.filterwarnings("ignore:lang is 'ja'")


@pytest.fixture
def defaults(monkeypatch, tmp_path):
    """Each language has a default model of its own."""
    for lang, shift in (("en", 0.0), ("ja", 0.5)):
        table = {word: np.add(vector, shift) for word, vector in BILINGUAL.items()}
        path = tiny.write_vectors(tmp_path / f"{lang}.vec", table)
        monkeypatch.setitem(load.DEFAULT_MODELS, lang, str(path))


def test_the_default_is_claim_with_no_judge_for_static_vectors(monkeypatch, onnx_bert):
    monkeypatch.setattr(judge.Judge, "__init__", lambda *_: pytest.fail("a judge was loaded"))
    mover = Mover(VECTORS)
    assert mover.align("the cat sat", "the dog sat").method == "claim"
    assert mover.relations(["the cat sat", ""], ["the cat sat", "cat"]) == ["same", None]
    assert Mover(VECTORS, judge=True).engine.has_judge and Mover(onnx_bert).engine.has_judge


def test_only_claim_has_the_built_in_phrases():
    def names(mover):
        listed = mover.engine.signature_parts["lexicon"].split("+")
        return [name.partition("@")[0] for name in listed]

    mine = {"top cat": "dog"}
    assert names(Mover(VECTORS)) == ["built-in"]
    assert names(Mover(VECTORS, lexicon=mine)) == ["custom", "built-in"]
    assert names(Mover(VECTORS, lexicon=[mine, False])) == ["custom"]
    assert names(Mover(VECTORS, lexicon=False)) == names(Mover(VECTORS, "wmd")) == ["none"]
    fitted = Mover(VECTORS, lexicon=mine).fit(tiny.random_texts(30), whiten=False)
    assert names(fitted.with_method("mwmd")) == ["custom"]


def test_a_model_loads_only_when_its_language_is_met(defaults):
    mover = Mover()
    assert "no model" in repr(mover) and not mover.engines.models
    mover.distance("利益が増加した", "利益")
    assert list(mover.engines.models) == ["ja"]
    assert mover.signature == Mover(lang="ja").signature


@pytest.mark.parametrize("method", [None, "wmd"])
def test_a_pair_scores_the_same_through_every_call(defaults, method):
    mover = pickle.loads(pickle.dumps(Mover(method=method)))
    xs, ys = [x for x in MIXED for _ in MIXED], MIXED * len(MIXED)
    expected = [
        Mover(None, method, "en" if (x + y).isascii() else "ja").distance(x, y)
        if x and y
        else np.nan
        for x, y in zip(xs, ys, strict=True)
    ]
    measures = mover.encode(MIXED)
    for found in (
        mover.paired(xs, ys),
        mover.paired(mover.encode(xs), ys),
        mover.matrix(MIXED).ravel(),
        np.hstack([mover.matrix(measures, part) for part in (MIXED[:2], measures[2:])]).ravel(),
        [mover.align(x, y).distance if x and y else np.nan for x, y in zip(xs, ys, strict=True)],
        evaluate(mover, xs, ys, range(len(xs))).results[0].distances,
    ):
        np.testing.assert_allclose(found, expected, atol=1e-6)


def test_the_matrix_command_reads_a_mixed_corpus_with_one_model(defaults, tmp_path, capsys):
    texts = ["cat", "dog", "cat dog", "dog dog", "利益が増加した"]
    (tmp_path / "texts.txt").write_text("\n".join(texts), "utf-8")
    with pytest.raises(SystemExit, match="0"):
        main(["matrix", str(tmp_path / "texts.txt"), "-o", str(tmp_path / "matrix.npy")])
    expected = Mover(method="meaning", lang="ja").matrix(texts)
    np.testing.assert_allclose(np.load(tmp_path / "matrix.npy"), expected, atol=1e-6)
    assert "how close the topics are" in capsys.readouterr().err


def test_a_fit_settles_the_language_and_serves_a_search_by_topic(defaults):
    corpus = ["利益が増加した", "利益", "増加"]
    fitted = Mover().fit(corpus, whiten=False)
    assert fitted.align("cat", "dog").lang == "ja"
    explicit = Mover(method="meaning", lang="ja").fit(corpus, whiten=False)
    assert fitted.topic_engine_for(["cat"]).signature == explicit.signature
    assert Mover(method="claim").topic_engine_for(corpus).settings.name == "claim"


def test_relations_are_those_of_align_and_cost_no_second_reading(
    onnx_bert, tiny_judge, monkeypatch
):
    mover = Mover(onnx_bert, judge=tiny_judge)
    xs = ["the cat sat", "the cat sat down", "profit rose", "the dog fell"]
    ys = ["the cat sat", "the cat sat", "profit fell", "the cat fell"]
    alignments = list(map(mover.align, xs, ys))
    read, read_pairs = [], judge.Judge.read

    def counted(self, pairs, *rest):
        read.extend(pairs)
        return read_pairs(self, pairs, *rest)

    monkeypatch.setattr(judge.Judge, "read", counted)
    distances = mover.paired(xs, ys)
    for_distances = len(read)
    scores, _ = mover.scores(xs, ys, relate=True)
    assert 0 < len(read) <= 2 * for_distances
    assert scores.relations == [alignment.relation for alignment in alignments]
    assert scores.distances == pytest.approx(distances)
    assert Mover(onnx_bert, "wmd", judge=tiny_judge).relations(xs, ys)[0] == "same"


@pytest.mark.parametrize(
    "sentences",
    [
        ["the cat sat", "a dog"],
        ("cat", "dog", "The cat sat."),
        ["cat", "dog", "the cat and the dog"],
        np.array(["the cat"]),
        ["Yes.", "No!"],
        ["Refund", "Card lost", "Help"],
        ["利益が増加した", "売上は減った"],
        ["増収。", "減収。"],
        pd.Series(["the cat", "a dog"]),
    ],
)
def test_sentences_are_never_read_as_tokens(sentences):
    mover = Mover(VECTORS)
    with pytest.raises(PhrasemoverError, match=r"second text is a .*matrix\(xs, ys\)"):
        mover.similarity("cat", sentences)
    for call in (mover.paired, mover.matrix, mover.relations):
        with pytest.raises(PhrasemoverError, match=r"ys\[0\] is a list of sentences"):
            call(["cat"], [sentences])


def test_no_corpus_reads_sentences_as_tokens():
    mover, texts = Mover(VECTORS), [["The cat sat.", "A dog fell."]] * 30
    for call in (Index.build, duplicates, lambda _, xs: tune(mover, xs, xs, range(30))):
        with pytest.raises(PhrasemoverError, match="is a list of sentences"):
            call(mover, texts)


def test_a_column_of_single_words_is_not_one_text():
    with pytest.raises(PhrasemoverError, match="first text is a column"):
        Mover(VECTORS).similarity(pd.Series(["cat", "dog"]), pd.Series(["dog", "cat"]))


def test_tokens_may_be_names_of_several_words():
    mover = Mover(BILINGUAL | {"New York": (0.0, 1.0)}, "wmd")
    assert mover.distance(["New York"], ["cat"]) == pytest.approx(2**0.5)
    assert mover.distance(["cat", "Bank of Japan"], ["cat"]) == 0
    assert mover.distance(["利益", "が", "持ち上げる", "。"], ["利益"]) == 0
