"""Stance, against `check`; and ranking under `claim`, against brute force."""

import json

import numpy as np
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, check
from phrasemover.cli import main
from phrasemover.search import judging

QUERY = "the bank rate rose"
LONGER = "the bank rate rose and inflation was strong in the bond market"
TEXTS = [LONGER, "the bank rate fell", QUERY, "the fund profit rose", "the cat fell on the mat"]


@pytest.fixture
def index(monkeypatch, tiny_judge):
    """Its judge sees entailment in shared words, and a contradiction in every "fell"."""

    def answer(premise, hypothesis):
        if ("fell" in premise) != ("fell" in hypothesis):
            return 0.0, 0.0, 1.0
        return (1.0, 0.0, 0.0) if hypothesis.rstrip(".") in premise else (0.0, 1.0, 0.0)

    def probabilities(judge, premises, hypotheses, *_, **__):
        return np.reshape(list(map(answer, premises, hypotheses)), (-1, 3))

    tiny.script_judges(monkeypatch, probabilities)
    return Index.build(Mover(tiny.random_vectors(64), judge=tiny_judge), TEXTS)


def test_agreeing_texts_with_the_same_claim_come_first(index):
    hits = index.search(QUERY, stance="agree")
    assert [(hit.text, hit.relation) for hit in hits] == [(QUERY, "same"), (LONGER, "adds")]
    assert (hits.judged, hits.searched, hits.approximate) == (5, 5, False)


def test_a_text_on_another_subject_does_not_oppose(index):
    (hit,) = index.search(QUERY, stance="oppose")
    assert (hit.text, hit.relation) == ("the bank rate fell", "opposite")


@pytest.mark.parametrize("query", [QUERY, "the bank rate fell", "the fund profit fell"])
def test_a_stance_is_the_verdict_of_check(index, query):
    verdicts = [check(query, text, index.mover).verdict for text in TEXTS]
    for stance, verdict in (("agree", "supported"), ("oppose", "contradicted")):
        found = {hit.position for hit in index.search(query, stance=stance)}
        assert found == {position for position, own in enumerate(verdicts) if own == verdict}


def test_the_judge_reads_no_more_than_it_must_or_may(index):
    assert index.search("the fund profit fell", 1, stance="oppose").judged < len(TEXTS)
    assert index.search(QUERY, stance="agree", most_judged=3).judged == 3
    assert index.search(QUERY, stance="oppose", where="id>1") == []


def test_static_vectors_get_a_judge_only_for_a_stance(monkeypatch, tmp_path):
    judges = []
    monkeypatch.setattr(judging, "has_verdict", lambda query, *_: judges.append(query.engine.judge))
    for index in (Index.build(Mover(tiny.TOY), ["cat"], path=tmp_path), Index.load(tmp_path)):
        assert not index.mover.engine.has_judge
        index.search("cat", stance="oppose")
    assert judges == [True, True]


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
