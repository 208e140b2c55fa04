"""An index of the passages of documents."""

import gzip

import pandas as pd
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, PhrasemoverWarning
from phrasemover.readers import read_document
from phrasemover.search.store import building

FILES = {
    "2023/a.md": "# Market\n\n## Growth\n\nInflation fell. The bank rate\nrose. Profit was weak.\n",
    "2024/b.txt": "The cat sat. The bank rate rose.\n\nThe dog sat on the mat.\n",
    "c.html": "<html><body><h1>Bond</h1><p>The stock price fell.</p></body></html>",
}
METADATA = {"a.md": {"year": 2023}, "2024/b.txt": {"year": 2024}, "c": {"year": 2024, "page": 9}}


@pytest.fixture(scope="module")
def mover(vector_file):
    return Mover(vector_file)


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "files" / name).write_text(text)
    return tmp_path / "files"


@pytest.fixture
def encoded(monkeypatch):
    seen, encode = [], building.encode_chunk
    monkeypatch.setattr(building, "encode_chunk", lambda e, own: seen.extend(own) or encode(e, own))
    return seen


def everything(index):
    return {hit.text: (hit.distance, hit.places) for hit in index.search("the bank", 99)}


def test_a_recurring_passage_is_one_hit_with_its_places(mover, folder, encoded):
    index = Index.build(mover, folder, passages="sentence", metadata=METADATA)
    hit = index.search("the bank rate rose")[0]
    assert encoded.count("The bank rate rose.") == 1 and len(encoded) == len(index) == 9
    assert (hit.id, hit.file, hit.section) == ("2023/a.md", "2023/a.md", ("Market", "Growth"))
    assert [(p.file, p.before, p.after, p.extra) for p in hit.places] == [
        ("2023/a.md", "Inflation fell.", "Profit was weak.", {"year": 2023}),
        ("2024/b.txt", "The cat sat.", "The dog sat on the mat.", {"year": 2024}),
    ]
    for text, (_, places) in everything(index).items():
        for place in places:
            written = read_document(folder / place.file).text[place.start : place.end]
            assert written.split() == text.split()
    (first,) = index.search("The cat sat.")[0].places
    assert first.before == ""  # and not the last passage of another file


def test_a_gzipped_table_is_a_document_for_each_row(mover, tmp_path):
    table = tmp_path / "rows.csv.gz"
    table.write_bytes(gzip.compress(b"id,text,year\na,The cat sat.,2023\nb,The dog sat.,2024\n"))
    (hit,) = Index.build(mover, table, passages="sentence").search("dog", 1)
    assert (hit.file, hit.extra) == ("b", {"year": "2024"})


def test_a_filter_keeps_the_places_that_meet_all_of_it(mover, folder):
    table = pd.DataFrame({"year": [2023, 2024, 2024], "File name": ["a.md", "b.txt", "c.html"]})
    index = Index.build(mover, str(folder), passages="sentence", metadata=table)
    hit = index.search("the bank rate rose", where="year=2024")[0]
    assert (hit.id, hit.extra, len(hit.places)) == ("2024/b.txt", {"year": 2024}, 1)
    assert index.search("bank", where=["year=2024", "section~growth"]) == []
    hits = index.search("price", where={"file": "c.html"})
    assert {hit.text for hit in hits} == {"The stock price fell.", "Bond"}


def test_pages(mover, tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(tmp_path / "report.pdf"))
    for line in ("The cat sat on the mat.", "Inflation was strong."):
        canvas.drawString(72, 500, line)
        canvas.showPage()
    canvas.save()
    index = Index.build(mover, [tmp_path / "report.pdf"], passages="sentence")
    assert [(hit.file, hit.page) for hit in index.search("inflation")] == [
        ("report.pdf", 2),
        ("report.pdf", 1),
    ]
    assert [hit.page for hit in index.search("inflation", where="page<2")] == [1]


def test_a_rerun_encodes_only_new_passages_and_equals_a_fresh_build(mover, folder, encoded):
    def build(**more):
        return Index.build(mover, folder, passages="sentence", metadata=metadata, **more)

    path, metadata = folder.parent / "index", METADATA
    build(path=path)
    (folder / "2023/a.md").unlink()
    (folder / "2024/b.txt").write_text("The fund sued. The bank rate rose.")
    (folder / "d.txt").write_text("Inflation fell. She was strong.")
    metadata = {"b": {"year": 2024}, "c": {"year": 1999}, "d": {}}
    encoded.clear()
    rerun = build(path=path)
    assert encoded == ["The fund sued.", "She was strong."]
    assert everything(rerun) == everything(Index.load(path)) == everything(build())
    rerun.save(path)
    assert everything(Index.load(path)) == everything(rerun)
    on_disk = b"".join(file.read_bytes() for file in path.rglob("*.*"))
    assert not any(gone in on_disk for gone in (b"Profit", b"a.md", b"Growth", b"cat sat"))
    encoded.clear()
    assert everything(build(path=path)) == everything(rerun) and not encoded
    assert len(Index.build(mover, folder, passages="paragraph", path=path)) == len(encoded) == 4


def test_an_unreadable_file_is_reported_and_tried_again(mover, folder):
    path = folder.parent / "index"
    (folder / "bad.docx").write_bytes(b"PK\x03\x04\0\0")
    (folder / "empty.txt").write_text(" \n")
    with pytest.warns(PhrasemoverWarning, match="left out"):
        index = Index.build(mover, folder, passages="sentence", path=path)
    assert list(Index.load(path).problems) == ["bad.docx", "empty.txt"] and len(index) == 9
    (folder / "bad.docx").unlink()
    (folder / "empty.txt").write_text("Fish.")
    assert Index.build(mover, folder, passages="sentence", path=path).problems == {}


def test_strings_are_documents_that_can_be_added_and_removed(mover):
    index = Index.build(mover, ["Cat sat. Dog sat.\n\nFish.", "Fish."], passages="paragraph")
    index.add(["Bank.\n\nFish."], extras=[{"year": 1}])
    assert [place.file for place in index.search("fish")[0].places] == [0, 1, 2]
    index.remove([0, 1])
    assert [(hit.id, hit.text, hit.span) for hit in index.search("fish")] == [
        (2, "Fish.", (7, 12)),
        (2, "Bank.", (0, 5)),
    ]
    with pytest.warns(PhrasemoverWarning, match="takes the place of"):
        index.add(["Cat."], ids=[2])
    with pytest.warns(PhrasemoverWarning, match="holds no text"):
        index.add([""], ids=[2])
    assert list(everything(index)) == ["Cat."]


def test_a_passage_that_cannot_be_scored_is_named_by_its_place():
    with pytest.warns(PhrasemoverWarning, match="1 of 2 texts"):
        index = Index.build(Mover(tiny.TOY), ["Cat. Xyzzy."], ["a"], passages="sentence")
    assert list(index.problems) == ["a:5-11"]


def test_metadata_that_matches_nothing_is_pointed_out(mover, folder):
    with pytest.warns(PhrasemoverWarning) as caught:
        Index.build(mover, folder, passages="sentence", metadata={"c": {}, "z.pdf": {"year": 1}})
    assert ["2 document(s)" in str(caught[0].message), "'z.pdf'" in str(caught[1].message)] == [
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"passages": "word"}, "passages must be"),
        ({"passages": None}, "give passages="),
        ({"texts": "no-such-folder"}, "no such file or folder"),
        ({"texts": [["cat"]]}, "a document is a str or a Path"),
        ({"texts": ["Cat.", "Dog."], "ids": [1, "1"]}, "two documents have the id"),
        ({"ids": [1, 2, 3]}, "give metadata="),
        ({"metadata": [{"file": "c"}, {"file": "c"}]}, "two rows with the file 'c'"),
        ({"texts": []}, "no document that can be read"),
    ],
)
def test_bad_calls_change_nothing(mover, folder, arguments, message):
    usual = {"texts": folder, "passages": "sentence", "path": folder.parent / "index"}
    before = everything(Index.build(mover, **usual))
    with pytest.raises(PhrasemoverError, match=message):
        Index.build(mover, **usual | arguments)
    assert everything(Index.load(usual["path"])) == before
