"""Terms as objects, and methods that improve while what was stored keeps its scores."""

from dataclasses import replace

import numpy as np
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, duplicates, methods
from phrasemover.lexicon import files as lexicon_files
from phrasemover.lexicon.entries import Entries
from phrasemover.methods.settings import Settings
from phrasemover.methods.terms import TERMS, Term

VECTORS = tiny.random_vectors()
SAME, OTHER = "profit was $1,200 million", "profit was $1.2 million"
QUERY = "profit was $1.2 billion"


def numbers_term(mover, a, b):
    return mover.align(a, b).terms.get("numbers", 0.0)


def test_revision_2_compares_quantities_by_value():
    old, new = Mover(VECTORS, methods.Meaning(revision=1)), Mover(VECTORS)
    assert [numbers_term(old, QUERY, text) for text in (SAME, OTHER)] == [0.2, 0.0]
    assert [numbers_term(new, QUERY, text) for text in (SAME, OTHER)] == [0.0, 0.2]
    assert new.signature.startswith("phrasemover:2|")
    with pytest.raises(PhrasemoverError, match="revision must be 1 or 2"):
        methods.Meaning(revision=3)


def test_japanese_scales_are_applied():
    mover = Mover({"利益": (1.0, 0.0), "円": (0.0, 1.0)}, lang="ja")
    assert numbers_term(mover, "利益は1.2億円", "利益は1億2,000万円") == 0.0
    assert numbers_term(mover, "利益は1.2億円", "利益は1.2万円") == 0.2


def test_an_index_keeps_its_revision_under_the_same_arguments(tmp_path):
    Index.build(Mover(VECTORS, methods.Meaning(revision=1)), [SAME]).save(tmp_path / "index")
    mover = Mover(VECTORS)
    index = Index.load(tmp_path / "index", mover)
    index.add(mover.encode([OTHER]))
    hits = index.search(mover.encode([QUERY])[0])
    assert [hit.text for hit in hits] == [OTHER, SAME]
    assert [hit.distance for hit in hits] == pytest.approx([0.0, 0.2], abs=1e-6)
    for other in (methods.Meaning(revision=2), methods.Meaning(numbers=0.3)):
        with pytest.raises(PhrasemoverError, match="built with the method meaning@"):
            Index.load(tmp_path / "index", Mover(VECTORS, other))


def test_an_index_keeps_its_lexicon_when_the_built_in_one_changes(tmp_path, monkeypatch):
    built = Index.build(Mover(VECTORS, lexicon="finance"), ["the bond market fell"])
    built.save(tmp_path / "index")
    changed = Entries.collect("finance", [("bond market", ["cat"])])
    monkeypatch.setattr(lexicon_files, "finance", lambda: replace(changed, built_in=True))
    index = Index.load(tmp_path / "index", Mover(VECTORS, lexicon="finance"))
    assert index.search("the cat fell") == built.search("the cat fell")
    (tmp_path / "finance").write_text("bond market\tcat\n")
    with pytest.raises(PhrasemoverError, match="built with the lexicon finance@"):
        Index.load(tmp_path / "index", Mover(VECTORS, lexicon=tmp_path / "finance"))


def test_a_lexicon_may_change_its_name(tmp_path):
    for name in ("a.tsv", "b.tsv"):
        (tmp_path / name).write_text("kick the bucket\tdie\n")
    Index.build(Mover(VECTORS, lexicon=tmp_path / "a.tsv"), ["he die"]).save(tmp_path / "index")
    index = Index.load(tmp_path / "index", Mover(VECTORS, lexicon=tmp_path / "b.tsv"))
    assert index.search("he kick the bucket")[0].distance == pytest.approx(0, abs=1e-6)


def test_signatures_of_unchanged_methods_are_those_of_the_release():
    released = methods.WMD(), methods.Cosine(revision=1), methods.Meaning(revision=1)
    settings = [Mover(VECTORS, method).engine.settings for method in released]
    found = {own.name: own.digest for own in settings}
    assert found == {"wmd": "b96c4395", "cosine": "1a71fe78", "meaning": "a77b893f"}


class Length(Term):
    key = name = "length"
    files = ("length-counts.i4", "lengths.f8")

    @property
    def extractor(self):
        return lambda reading: [len(reading.words)]

    def compare(self, left, right, a, b):
        return np.abs(left.values[a] - right.values[b])


def test_a_listed_term_works_everywhere(tmp_path, monkeypatch):
    monkeypatch.setitem(TERMS, "length", Length)
    settings = Settings(name="longer", terms=(Length(0.5),))
    mover = Mover.wrapping(replace(Mover(VECTORS).engine, settings=settings))
    texts = list(dict.fromkeys(tiny.random_texts(30)))
    lengths = np.array([len(text.split()) for text in texts])
    expected = Mover(VECTORS, "wmd").matrix(texts) + 0.5 * abs(lengths[:, None] - lengths)
    assert mover.matrix(texts) == pytest.approx(expected)
    assert mover.align("the cat sat", "the cat").terms == {"length": 0.5}
    Index.build(mover, texts).save(tmp_path / "index")
    hits = Index.load(tmp_path / "index").search(texts[0], 5)
    assert [hit.distance for hit in hits] == pytest.approx(np.sort(expected[0])[:5])
    assert duplicates(mover, texts, 5.0).pair_count == (np.triu(expected <= 5.0, 1)).sum()
