"""The index and search commands."""

import csv
import json
import os
from pathlib import Path

import pytest
import tiny

from phrasemover.cli import main

TABLE = "id,text,kind\n007,cat dog,=pair\nb,kitty,\x1b[31mred\nc,,empty\nd,fish,wet\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tiny.write_vectors(Path("toy.vec"), tiny.TOY)
    Path("pets.csv").write_text(TABLE)

    def command(line, code=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        out, err = capsys.readouterr()
        assert stop.value.code == code, err
        return out, err

    _, err = command("index pets.csv -o ix --model toy.vec --method wmd")
    assert "1 of 4 texts cannot be scored" in err and "id 'c': empty text" in err
    return command


def found(run, flags=""):
    return json.loads(run(f"search ix cat --json {flags}")[0])


def test_hits_as_json(run):
    result = found(run, "-k 2 --align --model toy.vec --method wmd --lang en")
    first, second = result["hits"]
    assert (first["id"], first["distance"], first["text"]) == ("b", 0, "kitty")
    assert (second["id"], second["extra"]) == ("007", {"kind": "=pair"})
    assert second["distance"] == pytest.approx(0.5**0.5) == second["alignment"]["distance"]
    assert result["approximate"] is False


def test_hits_on_the_terminal(run):
    out, err = run("search ix cat --align")
    assert out.index("kitty") < out.index("cat dog") < out.index("fish")
    assert "\x1b" not in out and "second text" in out and "method:wmd" in err


def test_candidates_are_labelled_everywhere(run):
    assert found(run, "--candidates 2")["approximate"] is True
    assert "approximate" in run("search ix cat --candidates 2")[0]
    run("search ix cat --candidates 2 -o hits.csv")
    assert Path("hits.csv").read_text().count("approximate") == 2


def test_every_query_of_a_file_comes_out(run):
    Path("asked.txt").write_text("fish\nxyzzy\ncat dog\n")
    _, err = run("search ix --queries asked.txt -k 1 -o hits.csv")
    rows = list(csv.DictReader(Path("hits.csv").read_text().splitlines()))
    assert [(row["query"], row["id"], row["kind"]) for row in rows] == [
        ("fish", "d", "wet"),
        ("xyzzy", "", ""),
        ("cat dog", "007", "'=pair"),
    ]
    assert "no word has a vector" in rows[1]["status"] and "1 unscored" in err
    results = json.loads(run("search ix --queries asked.txt --json")[0])["results"]
    assert [len(result["hits"]) for result in results] == [3, 0, 3]
    assert "not searched" in run("search ix --queries asked.txt")[0]


def test_add_remove_and_replace(run):
    Path("more").mkdir()
    Path("more/one.txt").write_text("dog")
    summary = json.loads(run("index more -o ix --add --remove b --remove 007 --json")[0])
    assert (summary["texts"], summary["added"], summary["removed"]) == (3, 1, 2)
    assert summary["problems"] == [{"id": "c", "status": "empty text"}]
    assert [hit["id"] for hit in found(run)["hits"]] == ["one.txt", "d"]
    run("index -o ix --remove d")
    assert [hit["id"] for hit in found(run)["hits"]] == ["one.txt"]
    Path("lines.txt").write_text("dog\ncat\n")
    run("index lines.txt -o ix --model toy.vec")
    assert [hit["id"] for hit in found(run)["hits"]] == [1, 0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("search ix", "either a QUERY or --queries"),
        ("search ix xyzzy", "cannot be scored"),
        ("search nowhere cat", "nowhere is not an index"),
        ("search ix cat --method meaning", "method wmd@"),
        ("search ix cat --lexicon finance", "lexicon none, not finance"),
        ("search ix cat --lang ja", "lang en, not ja"),
        ("search ix cat --model other.vec", "model toy.vec@"),
        ("search ix cat --fit pets.csv", "fit none"),
        ("search ix cat -o ix/index.json", "would overwrite"),
        ("index -o ix", "name the CORPUS"),
        ("index -o ix --remove nobody", "no text with the id 'nobody'"),
        ("index pets.csv -o ix --add --method wrd", "method wmd@"),
        ("index pets.csv -o new --add", "new is not an index"),
        ("index missing.txt -o ix --model toy.vec", "missing.txt"),
        ("index . -o inside --model toy.vec", "would lie in the input"),
        ("index pets.csv -o . --model toy.vec --lang en", "holds other files"),
    ],
)
def test_bad_input_changes_nothing(run, line, message):
    tiny.write_vectors(Path("other.vec"), {"cat": (1, 1)})
    before = found(run)
    assert message in run(line, 2)[1].splitlines()[-1]
    assert found(run) == before and not Path("new").exists()


def test_filters(run):
    assert [hit["id"] for hit in found(run, "--where kind!=wet --where id~0")["hits"]] == ["007"]
    assert "no text meets the filter" in run("search ix cat --where kind=dry")[0]
    assert "its columns are kind, id, text" in run("search ix cat --where year>1", 2)[1]


def test_a_moved_model_is_remembered(run):
    Path("toy.vec").rename("moved.vec")
    run("index pets.csv -o ix --add --model moved.vec")
    assert len(found(run)["hits"]) == 6


def test_a_removed_text_leaves_the_disk_and_rewriting_can_compact(run):
    assert b"kitty" in on_disk() and run("index -o ix --remove b") and b"kitty" not in on_disk()
    before = found(run)
    assert "not compact" in run("index pets.csv -o ix --add --compact", 2)[1]
    run("index -o ix --rewrite --compact")
    assert found(run) == before | {"approximate": True}


def test_passages_from_a_folder_to_every_output(run):
    Path("docs").mkdir()
    Path("docs/a.md").write_text("# Fish\n\nDog. Cat <b and kitty. Fish dog.\n")
    Path("docs/b.txt").write_text("Cat <b and kitty.")
    Path("docs/broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    Path("docs/about.csv").write_text("company,file\n=TIS,a.md\nApple,b\n")
    build = "index docs -o ix --model toy.vec --passages sentence --metadata docs/about.csv --json"
    out, err = run(build)
    assert "left out:" in err and [own["id"] for own in json.loads(out)["problems"]] == [
        "broken.pdf"
    ]
    hit = found(run)["hits"][0]
    assert (hit["file"], hit["section"], hit["extra"]) == ("a.md", ["Fish"], {"company": "=TIS"})
    assert [place["file"] for place in hit["places"]] == ["a.md", "b.txt"]
    out = " ".join(run("search ix cat -k 1 --html hits.html")[0].split())
    assert (
        out.index("Dog.") < out.index("> Cat") < out.index("Fish dog.") < out.index("also in b.txt")
    )
    assert "&lt;b and" in Path("hits.html").read_text()
    run("search ix cat -k 1 --where company=Apple -o hits.csv")
    (row,) = csv.DictReader(Path("hits.csv").read_text().splitlines())
    assert (row["file"], row["start"], row["end"], row["company"]) == ("b.txt", "0", "17", "Apple")
    Path("docs/a.md").unlink()
    summary = json.loads(run(build)[0])
    assert (summary["texts"], summary["added"], summary["removed"]) == (1, 0, 3)
    assert (summary["documents"]["unchanged"], summary["documents"]["removed"]) == (1, 1)
    assert "holds sentences" in run("index docs -o ix --add --passages paragraph", 2)[1]


def on_disk():
    return b"".join(path.read_bytes() for path in Path("ix").rglob("*.*"))


@pytest.fixture
def filings(run):
    """An index of passages with metadata, a lexicon and a fit."""
    Path("docs/sub").mkdir(parents=True)
    Path("docs/a.txt").write_text("Cat and dog. Fish secret.")
    Path("docs/sub/b.txt").write_text("Kitty.")
    Path("about.csv").write_text("Exported, 2024\nNotes\n\nFile,owner\na.txt,Ann\nsub/b.txt,Bob\n")
    Path("phrases.tsv").write_text("big cat\tdog\n")
    flags = "--metadata about.csv --lexicon phrases.tsv --fit pets.csv --model toy.vec"
    run(f"index docs -o ix --passages sentence {flags}")
    return lambda: {hit["text"]: hit["extra"] for hit in found(run)["hits"]}


@pytest.mark.parametrize("flag", ["", "--method wrd", "--compact", "--no-lexicon"])
def test_a_rerun_keeps_the_metadata_and_every_option_that_is_left_out(run, filings, flag):
    before, parts = filings(), set(found(run)["signature"].split("|"))
    assert before["Kitty."] == {"owner": "Bob"}
    run(f"index docs -o ix {flag}")
    changed = parts - set(found(run)["signature"].split("|"))
    assert filings() == before
    assert [part for part in changed if part.partition(":")[0] not in flag] == []


def test_a_search_cannot_leave_out_the_phrases_of_its_index(run):
    assert found(run, "--no-lexicon") == found(run)
    run("index pets.csv -o claims --model toy.vec --method claim")
    assert "built with the lexicon" in run("search claims cat --no-lexicon", 2)[1]


def test_a_fit_is_not_dropped_for_another_model(run, filings):
    tiny.write_vectors(Path("other.vec"), {"cat": (1, 1)})
    assert "give --fit again" in run("index docs -o ix --model other.vec", 2)[1]


def test_a_subfolder_that_was_away_gets_its_metadata_back(run, filings):
    before = filings()
    Path("docs/sub").rename("away")
    run("index docs -o ix")
    assert b"Kitty" not in on_disk()
    Path("away").rename("docs/sub")
    run("index docs -o ix")
    assert filings() == before


@pytest.mark.parametrize("flag", ["", "--method wrd"])
def test_a_file_that_cannot_be_read_keeps_its_passages(run, filings, flag):
    before = filings()
    Path("docs/a.txt").write_bytes(b"%PDF-1.4 and no more")
    Path("docs/sub/b.txt").unlink()
    Path("docs/sub/b.txt").symlink_to("nowhere")
    Path("docs/c.txt").write_text("Kitty.")
    out, err = run(f"index {Path('docs').resolve()} -o ix --json {flag}")
    assert [problem["id"] for problem in json.loads(out)["problems"]] == ["a.txt", "sub/b.txt"]
    assert "keeps the passages" in err and filings().keys() == before.keys()
    assert str(Path("docs").resolve()) not in out + on_disk().decode("latin-1")


def test_what_was_replaced_or_removed_is_gone_from_the_disk(run, filings):
    Path("docs/a.txt").write_text("Cat and dog. Fish.")
    Path("about.csv").write_text("file,owner\na.txt,Eve\nsub/b.txt,Bob\n")
    run("index docs -o ix --metadata about.csv")
    run("index -o ix --remove sub/b.txt")
    assert [word for word in (b"secret", b"Ann", b"Bob", b"Kitty") if word in on_disk()] == []


@pytest.mark.parametrize("flag", ["", "--passages sentence"])
def test_file_names_in_shift_jis(run, flag):
    Path("docs").mkdir()
    for name, text in (("報告.txt", "Cat."), ("契約.txt", "Dog.")):
        Path("docs", os.fsdecode(name.encode("cp932"))).write_text(text)
    run(f"index docs -o ix {flag}")
    assert [hit["id"] for hit in found(run)["hits"]] == ["報告.txt", "契約.txt"]


def test_whole_texts_are_kept_too_while_their_file_cannot_be_read(run):
    Path("docs").mkdir()
    Path("docs/a.txt").write_text("cat")
    Path("docs/pets.csv").write_text(TABLE)
    run("index docs -o ix")
    before = found(run)
    for name in ("a.txt", "pets.csv"):
        Path("docs", name).write_bytes(b"%PDF-1.4 and no more")
    assert "keeps what it had" in run("index docs -o ix")[1] and found(run) == before


def test_a_subfolder_that_cannot_be_listed_keeps_its_passages(run, filings, monkeypatch):
    def refusing(function):
        def call(path, *arguments, **options):
            if str(path).endswith(("sub", "b.txt")):
                raise PermissionError(13, "Permission denied", str(path))
            return function(path, *arguments, **options)

        return call

    before = filings()
    for owner, name in ((os, "scandir"), (Path, "iterdir"), (Path, "open")):
        monkeypatch.setattr(owner, name, refusing(getattr(owner, name)))
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).endswith("sub"))
    problems = json.loads(run("index docs -o ix --json")[0])["problems"]
    assert [problem["id"] for problem in problems] == ["sub/b.txt"] and filings() == before


def test_a_stated_encoding_is_kept_for_an_unchanged_file(run):
    Path("docs").mkdir()
    Path("docs/a.txt").write_bytes("cat й".encode("koi8-r"))
    run("index docs -o ix --passages sentence --encoding koi8-r")
    for flag in ("", "--method wrd"):
        run(f"index docs -o ix {flag}")
        assert [hit["text"] for hit in found(run)["hits"]] == ["cat й"]


def test_an_index_can_go_back_to_coverage(run):
    assert "method wmd, not coverage" in run("search ix cat --method coverage", 2)[1]
    run("index pets.csv -o ix --method coverage")
    assert found(run, "--method coverage")["signature"].endswith("ranking:coverage")
