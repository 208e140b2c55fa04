"""The terms of a distance, and the lexicon that an index keeps."""

from dataclasses import replace

import numpy as np
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, duplicates
from phrasemover.lexicon import files as lexicon_files
from phrasemover.lexicon.entries import Entries
from phrasemover.methods.settings import Settings
from phrasemover.methods.terms import TERMS, Term

VECTORS = tiny.random_vectors()
SAME, OTHER = "profit was $1,200 million", "profit was $1.2 million"
QUERY = "profit was $1.2 billion"


def numbers_term(mover, a, b):
    return mover.align(a, b).terms.get("numbers", 0.0)


def test_quantities_are_compared_by_value():
    mover = Mover(VECTORS, "meaning")
    assert [numbers_term(mover, QUERY, text) for text in (SAME, OTHER)] == [0.0, 0.2]


def test_japanese_scales_are_applied():
    mover = Mover({"利益": (1.0, 0.0), "円": (0.0, 1.0)}, "meaning", "ja")
    assert numbers_term(mover, "利益は1.2億円", "利益は1億2,000万円") == 0.0
    assert numbers_term(mover, "利益は1.2億円", "利益は1.2万円") == 0.2


def test_an_index_keeps_its_lexicon_when_the_built_in_one_changes(tmp_path, monkeypatch):
    built = Index.build(Mover(VECTORS, lexicon="finance"), ["the bond market fell"])
    built.save(tmp_path / "index")
    changed = Entries.collect("finance", [("bond market", ["cat"])])
    monkeypatch.setattr(lexicon_files, "built_in", lambda *_: replace(changed, built_in=True))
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
    mover = Mover.wrapping(replace(Mover(VECTORS, "wmd").engine, settings=settings))
    texts = list(dict.fromkeys(tiny.random_texts(30)))
    lengths = np.array([len(text.split()) for text in texts])
    expected = Mover(VECTORS, "wmd").matrix(texts) + 0.5 * abs(lengths[:, None] - lengths)
    assert mover.matrix(texts) == pytest.approx(expected)
    assert mover.align("the cat sat", "the cat").terms == {"length": 0.5}
    Index.build(mover, texts).save(tmp_path / "index")
    hits = Index.load(tmp_path / "index").search(texts[0], 5)
    assert [hit.distance for hit in hits] == pytest.approx(np.sort(expected[0])[:5])
    assert duplicates(mover, texts, 5.0).pair_count == (np.triu(expected <= 5.0, 1)).sum()
