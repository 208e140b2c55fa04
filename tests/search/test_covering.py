"""The default ranking, by how well a text covers the query."""

import numpy as np
import pytest
import tiny

from phrasemover import Index, Lexicon, Mover, PhrasemoverError

FILLER = tiny.random_texts(300, 7)
TABLE = """The results follow (in millions).

| | 2025 | 2024 |
|---|---|---|
| Bond profit | $72,880 | $29,760 |
| Bond loss | $11,146 | $4,058 |
"""


@pytest.fixture(scope="module")
def mover():
    others = np.random.default_rng(1).normal(size=(2, 64))
    return Mover(tiny.random_vectors(64) | dict(zip(("net", "income"), others, strict=True)))


def best(mover, texts, query, k=1):
    """Among more texts than a shortlist holds."""
    return [hit.text for hit in Index.build(mover, FILLER + texts).search(query, k)]


def test_a_long_text_that_answers_is_not_behind_a_short_one_that_echoes(mover):
    answer = "the cat sat on a mat in the slow market and the committee sued the weak bond fund"
    texts, query = ["committee sued", answer], "committee sued bond fund"
    assert Index.build(mover, texts).search(query)[0].text == answer
    assert Index.build(mover.with_method("wmd"), texts).search(query)[0].text != answer


@pytest.mark.parametrize(
    ("query", "right", "wrong"),
    [
        ("KX-4417", "the weak fund sued the bank for KX-4417", "the KX-4418"),
        ("price of KX-4417", "KX-4417 is not in the market", "the price of KX-4418"),
        ("Okonkwo", "the committee is by Okonkwo and a dog", "the Okonedo"),
        ("$1.2 billion", "the fund was sued for $1,200 million", "the $1.2 million"),
        ("net profit", "the bank's net income", "the bank's net loss"),
    ],
)
def test_codes_names_figures_and_synonyms_match(mover, query, right, wrong):
    assert best(mover, [wrong, right], query) == [right]


def test_the_model_does_not_blur_codes(onnx_bert):
    texts = ["part KX-4418", "the bank sued the fund for part KX-4417", "KX-4471"]
    assert Index.build(Mover(onnx_bert), texts).search("KX-4417")[0].id == 1


def test_a_lexicons_idiom_is_found_by_its_meaning():
    mover = Mover(tiny.random_vectors(64), lexicon=Lexicon({"went south": "plunged"}))
    texts = ["the cat went north", "the cat went south"]
    assert best(mover, texts, "plunged") == texts[1:]


def test_a_topic_is_found_by_its_related_terms():
    mover = Mover({"の": (1, 0), "が": (0, 1), "は": (1, 1)}, lang="ja")
    texts = ["人材の確保が課題です。", "為替レートの変動があります。", "地震の被害が生じます。"]
    assert Index.build(mover, texts).search("円高のリスク")[0].id == 1


def test_a_company_is_the_we_of_its_own_documents(mover):
    documents = ["We raise the price. Copyright by Acme.", "We raise the target price."]
    extras = [{"company": "Acme"}, {"company": "Globex"}]
    index = Index.build(mover, documents, extras=extras, passages="sentence")
    assert index.search("Acme will raise the price")[0].text == "We raise the price."
    assert index.search("Globex will raise the price")[0].text == "We raise the target price."


@pytest.mark.parametrize("query", ["72,880", "72880", "$72.9 billion", "$73 billion in 2025"])
def test_a_figure_in_a_table_is_found_with_its_row_column_and_unit(mover, query, tmp_path):
    (tmp_path / "table.md").write_text(TABLE)
    (tmp_path / "prose.txt").write_text("\n\n".join(f"{text} in 2025." for text in FILLER))
    (hit,) = Index.build(mover, tmp_path, passages="sentence").search(query, 1)
    assert hit.text.startswith("Bond profit | 2025: $72,880 million")


def test_the_shortlist_holds_the_best_texts_and_is_labelled(mover):
    index, recalls = Index.build(mover, FILLER), []
    for query in tiny.random_texts(10, 8, longest=5):
        hits, whole = index.search(query, 5), index.search(query, 5, candidates=len(FILLER))
        recalls.append(np.mean([hit.distance <= whole[-1].distance for hit in hits]))
        assert hits.approximate and all(hit.similarity == 1 - hit.distance for hit in hits)
    assert np.mean(recalls) > 0.9 and not index.search("cat", where="id<50").approximate


def test_a_query_that_shares_nothing_with_the_index_is_refused(mover):
    with pytest.raises(PhrasemoverError, match="cannot be scored"):
        best(mover, [], "KX-4417")


def test_an_index_loads_with_the_arguments_that_built_it(vector_file, tmp_path):
    hits = Index.build(Mover(vector_file), FILLER[:20], path=tmp_path).search("bank rate")
    assert Index.load(tmp_path, Mover(vector_file)).search("bank rate") == hits
    named = Mover(vector_file, "meaning")
    for hit in Index.load(tmp_path, named).search("bank rate"):
        assert hit.distance == named.distance("bank rate", hit.text)
