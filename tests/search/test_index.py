"""The Index as a caller uses it."""

import copy
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import tiny
from gensim.models import KeyedVectors

from phrasemover import Index, Lexicon, Mover, PhrasemoverError, PhrasemoverWarning, methods
from phrasemover.scoring.snapshot import freeze, thaw
from phrasemover.search import cascade
from phrasemover.search.store import arrays

TEXTS = tiny.random_texts(60)
QUERY = "the bank rate rose"


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(), "wmd")


def test_hand_worked_hits():
    texts = ["dog", "zero", "kitty", None, "cat dog", "cat", "unknown"]
    with pytest.warns(PhrasemoverWarning, match="3 of 7 texts cannot be scored.*id 1: no word"):
        index = Index.build(Mover(tiny.TOY, "wmd"), texts)
    hits = index.search("cat")
    assert [(hit.id, hit.text) for hit in hits] == [(at, texts[at]) for at in (2, 5, 4, 0)]
    assert [hit.distance for hit in hits] == pytest.approx([0, 0, 0.5**0.5, 2**0.5])
    assert (len(index), list(index.problems), hits[0].similarity) == (7, [1, 3, 6], 1.0)
    assert index.problems[3] == "missing text"


@pytest.mark.parametrize("container", [tuple, iter, np.array, pd.Series, pl.Series, "measures"])
def test_containers(mover, container):
    texts = mover.encode(TEXTS) if container == "measures" else container(TEXTS)
    (query,) = mover.encode([QUERY])
    assert Index.build(mover, texts).search(query) == Index.build(mover, TEXTS).search(QUERY)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_ids_and_extras(mover, table, tmp_path):
    extras = table({"year": [1999, 2008], "note": ["\x00=1", None]})
    Index.build(mover, ["cat", "dog \ud800"], np.array([70, 80]), extras).save(tmp_path)
    first, second = Index.load(tmp_path).search("dog")
    assert (first.id, first.position, first.text) == (80, 1, "dog \ud800")
    assert (first.extra, second.extra) == (
        {"year": 2008, "note": None},
        {"year": 1999, "note": "\x00=1"},
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: Index.build(m, "cat"), "not one str"),
        (lambda m: Index.build("wmd", ["cat"]), "expected a Mover"),
        (lambda m: Index(m, ["cat"]), "Index.build"),
        (lambda m: Index.build(m, [object()]), "not object"),
        (lambda m: Index.build(m, ["cat"], [1, 2]), "more ids than the 1 texts"),
        (lambda m: Index.build(m, ["cat", "dog"], [1]), "more texts than the 1 ids"),
        (lambda m: Index.build(m, ["cat"], [1.5]), "an id is"),
        (lambda m: Index.build(m, ["cat"], None, ["x"]), "extras must be"),
        (lambda m: Index.build(m, ["cat"]).search("xyzzy"), "the query, 'xyzzy', cannot"),
        (lambda m: Index.build(m, ["cat"]).search("cat", 0), "k must be"),
        (lambda m: Index.build(m, ["cat"]).search("cat", 1, 0.5), "candidates must be"),
        (lambda m: Index.build(m, ["cat"]).remove([0, 1]), "no text with the id 1"),
        (lambda m: Index.build(m, ["cat"]).align("cat", 0), "one of this index's hits"),
        (lambda m: Index.load("no-such-folder"), "no such folder"),
    ],
)
def test_bad_calls(mover, call, message):
    with pytest.raises(PhrasemoverError, match=message):
        call(mover)


@pytest.mark.parametrize("kind", ["static", "transformer"])
@pytest.mark.parametrize("mapped_from", [arrays.MAPPED_FROM, 64])
def test_add_and_remove(mover, onnx_bert, kind, mapped_from, tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "MAPPED_FROM", mapped_from)
    mover = mover if kind == "static" else Mover(onnx_bert, "meaning")
    index = Index.build(mover, [])
    index.save(tmp_path)
    assert Index.load(tmp_path).search(QUERY) == []
    index.add(TEXTS[:30])
    index.save(tmp_path)
    index = Index.load(tmp_path)
    with pytest.raises(PhrasemoverError, match="more texts"):
        index.add(["cat"] * 10_000, range(9_000))
    index.add(TEXTS[30:])
    ranking = np.argsort(mover.matrix([QUERY], TEXTS)[0], kind="stable").tolist()
    index.remove(ranking[0])
    index.remove(ranking[2:4])
    index.save(tmp_path)
    for each in (index, Index.load(tmp_path)):
        assert [hit.id for hit in each.search(QUERY, 3)] == [ranking[1], *ranking[4:6]]
        assert len(each) == len(each.search(QUERY, 99)) == len(each.search(QUERY, 99, 99)) == 57


def test_alignment_adds_up_to_the_hit(mover):
    index = Index.build(mover, [["Cat", "dog", "", "no such"], "Cat, fish!"])
    for hit in index.search("cat sat"):
        assert index.align("cat sat", hit).distance == hit.distance


@pytest.mark.parametrize("method", ["meaning", "wmd", "wrd"])
def test_candidates_are_reranked_exactly_and_labelled(onnx_bert, method):
    index = Index.build(Mover(onnx_bert, method), tiny.random_texts(300))
    exact, rough = index.search(QUERY, 300), index.search(QUERY, 5, candidates=40)
    ranks = [exact.index(replace(hit, approximate=False)) for hit in rough]
    assert ranks == sorted(ranks) and len(ranks) == 5
    assert ranks[2] < 5  # by chance, fewer than one of the nearest five would be a candidate
    assert all(hit.approximate for hit in rough)
    assert len(index.search(QUERY, 5, candidates=2)) == 2


@pytest.mark.parametrize("method", ["wmd", "meaning"])
def test_few_texts_are_solved(method, monkeypatch):
    index = Index.build(Mover(tiny.random_vectors(), method), tiny.random_texts(5_000))
    solved, solve = [], cascade.reading_distances
    monkeypatch.setattr(cascade, "reading_distances", lambda *a: solved.extend(a[3]) or solve(*a))
    index.search(QUERY)
    assert 10 <= len(solved) < 100


def keyed_vectors():
    table, vectors = KeyedVectors(16), tiny.random_vectors()
    table.add_vectors(list(vectors), list(vectors.values()))
    return table


@pytest.mark.parametrize("kind", ["dict", "keyed", "file", "transformer", "structure"])
def test_a_saved_index_needs_nothing_else(kind, vector_file, onnx_bert, tmp_path):
    own = {"dict": tiny.random_vectors(), "keyed": keyed_vectors(), "file": vector_file}
    lexicon = tmp_path / "phrases.tsv"
    lexicon.write_text("bank rate\tinflation\n")
    method = methods.WSMD(heads=[1]) if kind == "structure" else methods.Meaning(sentence=0.3)
    mover = Mover(own.get(kind, onnx_bert), method, lexicon=lexicon)
    mover = mover if kind == "transformer" else mover.fit(TEXTS)
    index = Index.build(mover, TEXTS)
    index.save(tmp_path / "index")
    lexicon.unlink()
    (tmp_path / "index").rename(tmp_path / "moved")
    for loaded in (Index.load(tmp_path / "moved"), Index.load(tmp_path / "moved", mover)):
        assert loaded.signature == mover.signature
        assert loaded.search(QUERY) == index.search(QUERY)
    assert thaw(freeze(mover.engine)).signature == mover.signature


def test_another_model_method_or_lexicon_is_refused_by_name(vector_file, tmp_path):
    model = Path(shutil.copy(vector_file, tmp_path / "first.vec"))
    Index.build(Mover(model, "wmd"), TEXTS, path=tmp_path / "index")
    for mover, message in [
        (Mover(tiny.TOY, "wmd"), r"model first.vec@\w+, not dict@"),
        (Mover(model, "wrd"), r"method wmd@\w+, not wrd@"),
        (Mover(model, "wmd", lexicon=Lexicon(["a cat"])), "lexicon none, not custom@"),
        (Mover(model, "wmd").fit(TEXTS), "fit none, not"),
    ]:
        with pytest.raises(PhrasemoverError, match=message):
            Index.load(tmp_path / "index", mover)
    model.unlink()
    with pytest.raises(PhrasemoverError, match=r"first.vec: no such file.*--model"):
        Index.load(tmp_path / "index")
    assert len(Index.load(tmp_path / "index", Mover(vector_file, "wmd"))) == len(TEXTS)


@pytest.mark.parametrize("kind", ["static", "transformer"])
def test_size(kind, vector_file, onnx_bert, tmp_path):
    mover = Mover(vector_file) if kind == "static" else Mover(onnx_bert, "wrd")
    index = Index.build(mover, tiny.random_texts(600, longest=28), path=tmp_path)
    size = sum(path.stat().st_size for path in tmp_path.rglob("*.*") if path.name != "texts.txt")
    assert size / index.contents.collection.starts[-1] <= (16 if kind == "static" else 2 * 32 + 2)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize("mapped_from", [arrays.MAPPED_FROM, 64])
def test_a_copy_is_whole_and_independent(mover, duplicate, mapped_from, tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "MAPPED_FROM", mapped_from)
    built = Index.build(mover, TEXTS, extras=[{"n": n} for n in range(60)])
    built.save(tmp_path)
    for index in (built, Index.load(tmp_path)):
        hits = index.search(QUERY, where="n>5")
        other = duplicate(index)
        assert other.search(QUERY, where="n>5") == hits == duplicate(hits)
        other.add([QUERY])
        assert (len(other), len(index)) == (61, 60)


def test_a_moved_model_is_remembered(vector_file, tmp_path):
    first = Path(shutil.copy(vector_file, tmp_path / "first.vec"))
    hits = Index.build(Mover(first, "wmd"), TEXTS, path=tmp_path / "index").search(QUERY)
    second = first.rename(tmp_path / "second.vec")
    Index.load(tmp_path / "index", Mover(second, "wmd")).save(tmp_path / "index")
    assert Index.load(tmp_path / "index").search(QUERY) == hits
    second.unlink()
    with pytest.raises(PhrasemoverError, match=r"second.vec: no such file.*--model"):
        Index.load(tmp_path / "index")


@pytest.mark.parametrize(
    ("kind", "method", "compact"),
    [
        *(("static", "meaning", compact) for compact in (False, True)),
        *(("transformer", "meaning", compact) for compact in (False, True)),
        *(("transformer", method, False) for method in ("cosine", "wmd", "wsmd")),
    ],
)
def test_saving_leaves_nothing_of_a_removed_text(kind, method, compact, onnx_bert, tmp_path):
    model = onnx_bert if kind == "transformer" else tiny.random_vectors() | {"secret": np.ones(16)}
    mover = Mover(model, method, lexicon=Lexicon({"bank rate": "growth"}))
    texts = ["bank rate 5", *TEXTS[:9], "secret 31337", "7 cat"]
    extras = [{"note": text} for text in texts]
    index = Index.build(mover, texts, [f"id of {text}" for text in texts], extras, compact=compact)
    index.remove("id of secret 31337")
    index.save(tmp_path / "index")
    loaded = Index.load(tmp_path / "index")
    assert loaded.search(QUERY, 99) == index.search(QUERY, 99) and len(loaded) == 11
    Index.build(mover, texts[:10] + texts[11:], compact=compact).save(tmp_path / "without")
    for path in (tmp_path / "index").glob("data-*/*"):
        content = path.read_bytes()
        assert b"31337" not in content and np.float64(31337).tobytes() not in content
        if not path.name.startswith(("detail", "text-sizes", "readings", "removed")):
            assert len(content) == (tmp_path / "without" / "data-1" / path.name).stat().st_size


@pytest.mark.parametrize("method", ["meaning", "wmd", "cosine"])
@pytest.mark.parametrize("kind", ["static", "transformer"])
def test_a_compact_index_gives_true_distances_and_says_it_is_approximate(
    kind, method, vector_file, onnx_bert, tmp_path
):
    mover = Mover(vector_file if kind == "static" else onnx_bert, method)
    texts, queries = tiny.random_texts(200, 3), tiny.random_texts(5, 4)
    Index.build(mover, texts[:150], path=tmp_path, compact=True)
    index, found = Index.load(tmp_path), 0
    index.add(texts[150:])
    for query, row in zip(queries, mover.matrix(queries, texts), strict=True):
        hits = index.search(query)
        assert hits.approximate and all(hit.approximate for hit in hits)
        distances = [hit.distance for hit in hits]
        assert distances == pytest.approx(row[[hit.id for hit in hits]], abs=1e-4)
        found += sum(distance <= np.sort(row)[9] + 1e-4 for distance in distances)
    assert found >= 40  # of 50; 32 signs say much less of a vector than a real model's 384


def test_a_compact_index_refuses_structure(onnx_bert):
    with pytest.raises(PhrasemoverError, match="keeps no attention"):
        Index.build(Mover(onnx_bert, "wsmd"), TEXTS, compact=True)
