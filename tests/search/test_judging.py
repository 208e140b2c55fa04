"""Stance, with a judge whose answers are known; and ranking under `claim`, against brute force."""

import json

import numpy as np
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError
from phrasemover.cli import main

YES, MAYBE, NO = (0.99, 0.01, 0.0), (0.0, 1.0, 0.0), (0.0, 0.01, 0.99)
QUERY = "the bank rate rose"
ANSWERS = {
    # text: how it bears on the query, and the query on it
    "the bank rate fell": (NO, NO),
    "the bank rate rose and inflation was strong": (YES, MAYBE),
    "the weak bank rate rose": (YES, YES),
    "the rate rose": (YES, YES),
    "the bank rate is up": (YES, YES),
    "the bank rate": (MAYBE, YES),
    "the cat sat on a mat and the dog sued a slow fish": (NO, NO),
}


@pytest.fixture
def index(monkeypatch):
    def one_way(engine, premises, hypotheses):
        pairs = zip(premises, hypotheses, strict=True)
        unknown = (MAYBE, MAYBE)
        return np.array(
            [ANSWERS.get(b if a == QUERY else a, unknown)[a == QUERY] for a, b in pairs]
        )

    monkeypatch.setattr("phrasemover.scoring.engine.Engine.one_way", one_way)
    return Index.build(Mover(tiny.random_vectors(64)), [*ANSWERS, *tiny.random_texts(30)])


def test_agreeing_texts_with_the_same_claim_come_first(index):
    hits = index.search(QUERY, stance="agree")
    assert (hits[0].text, hits[0].relation) == ("the bank rate is up", "same")
    assert {hit.text: hit.relation for hit in hits[1:]} == {
        "the bank rate rose and inflation was strong": "adds",
        "the weak bank rate rose": "adds",
        "the rate rose": "drops",
    }
    assert hits[-1].relation == "drops"
    assert (hits.judged, hits.searched, hits.approximate) == (37, 37, False)
    assert [hit.distance for hit in hits] == [index.mover.distance(QUERY, h.text) for h in hits]


def test_a_restatement_that_misses_a_detail_agrees_but_a_fragment_does_not(monkeypatch):
    query = "the weak bank sued the strong fund in the slow bond market"
    texts = [query.replace("bond", "stock"), query.replace("slow ", ""), "the bank sued a dog"]
    monkeypatch.setattr(
        "phrasemover.scoring.engine.Engine.one_way",
        lambda engine, premises, _: np.array([YES if own == query else MAYBE for own in premises]),
    )
    (hit,) = Index.build(Mover(tiny.random_vectors(64)), texts).search(query, stance="agree")
    assert (hit.text, hit.relation) == (texts[0], "drops")


def test_a_text_on_another_subject_does_not_oppose(index):
    (hit,) = index.search(QUERY, stance="oppose")
    assert (hit.text, hit.relation) == ("the bank rate fell", "opposite")


def test_the_judge_reads_no_more_than_it_must_or_may(index):
    assert index.search(QUERY, 1, stance="agree").judged == 8
    assert index.search(QUERY, stance="agree", most_judged=3).judged == 3
    assert index.search(QUERY, stance="oppose", where="id>0") == []


def test_bad_stances(index):
    with pytest.raises(PhrasemoverError, match="stance must be"):
        index.search(QUERY, stance="neutral")
    with pytest.raises(PhrasemoverError, match="needs the judge"):
        Index.build(Mover(tiny.TOY, judge=False), ["cat"]).search("cat", stance="agree")


@pytest.mark.parametrize("kind", ["static", "transformer"])
def test_claim_ranks_as_brute_force_or_says_that_it_may_not(
    kind, vector_file, onnx_bert, tiny_judge
):
    mover = Mover(vector_file if kind == "static" else onnx_bert, "claim", judge=tiny_judge)
    texts = sorted(set(tiny.random_texts(40, 3, longest=5)))
    index, distances = Index.build(mover, texts), mover.matrix([QUERY], texts)[0]
    hits = index.search(QUERY, 3)
    assert [hit.distance for hit in hits] == pytest.approx(np.sort(distances)[:3], abs=2e-3)
    assert not hits.approximate and all(hit.relation for hit in hits)
    assert hits[0].similarity == pytest.approx(mover.similarity(QUERY, hits[0].text), abs=2e-3)
    assert index.search(texts[0], 1).judged <= 8  # nothing can beat a distance of 0
    assert "only the nearest 3" in index.search(QUERY, 3, most_judged=3).caveat


def test_the_judge_is_chosen_when_searching(vector_file, tiny_judge, tmp_path, capsys):
    texts, alone = tiny.random_texts(9), Mover(vector_file, "claim", judge=False)
    Index.build(Mover(vector_file, "claim", judge=tiny_judge), texts, path=tmp_path)
    assert Index.load(tmp_path).search(QUERY).judged == 9
    assert Index.load(tmp_path, alone).search(QUERY) == Index.build(alone, texts).search(QUERY)
    for flags, judged in ((["--no-judge"], 0), (["--stance", "agree"], 9)):
        with pytest.raises(SystemExit, match="0"):
            main(["search", str(tmp_path), QUERY, "--json", *flags])
        assert json.loads(capsys.readouterr().out)["judged"] == judged
