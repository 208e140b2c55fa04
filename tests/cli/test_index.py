"""The index and search commands."""

import csv
import json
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


def test_rewriting_takes_removed_texts_off_the_disk(run):
    def on_disk():
        return any(b"kitty" in path.read_bytes() for path in Path("ix").rglob("*.*"))

    assert "--rewrite" in run("index -o ix --remove b")[1] and on_disk()
    before = found(run)
    run("index -o ix --rewrite")
    assert found(run) == before and not on_disk()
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
