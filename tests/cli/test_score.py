import csv
import io
import json
import math
import sys

import pytest

from phrasemover.cli import main, score

PAIRS = "id,sentence1,sentence2\n007,cat,fish\n=2,cat,\n3,zebra,cat\n4,cat dog,dog cat\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path / "cache"))
    (tmp_path / "toy.vec").write_text("3 2\ncat 1 0\ndog 0 1\nfish 0.6 0.8\n")

    def run_score(text, *arguments):
        (tmp_path / "pairs.csv").write_text(text, encoding="utf-8")
        with pytest.raises(SystemExit) as stop:
            main(["score", "--model", "toy.vec", "--method", "wmd", *arguments])
        return stop.value.code, *capsys.readouterr()

    return run_score


def parsed(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_every_row_comes_out_in_order_with_its_status(run):
    code, out, err = run(PAIRS, "pairs.csv")
    rows = parsed(out)
    assert code == 0
    assert list(rows[0]) == ["id", "sentence1", "sentence2", "distance", "similarity", "status"]
    assert [row["id"] for row in rows] == ["007", "'=2", "3", "4"]
    assert [row["status"] == "ok" for row in rows] == [True, False, False, True]
    assert float(rows[0]["distance"]) == pytest.approx(math.hypot(0.4, 0.8))
    assert (rows[1]["distance"], rows[2]["similarity"]) == ("", "")
    assert float(rows[3]["similarity"]) == 1
    assert err.count("language: English") == 1
    assert "2 unscored (first at line 3: the second text is empty)" in err
    assert err.splitlines()[-1].startswith("signature: ")


@pytest.mark.parametrize("limit", ["_CHUNK_ROWS", "_CHUNK_CHARACTERS"])
def test_chunks_do_not_change_the_result(run, monkeypatch, limit):
    whole = run(PAIRS, "pairs.csv")[1]
    monkeypatch.setattr(score, limit, 1)
    assert run(PAIRS, "pairs.csv")[1] == whole


def test_standard_input_and_json(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PAIRS.encode("utf-16"))))
    rows = json.loads(run("", "-", "--json")[1])
    assert [(row["id"], row["distance"]) for row in rows[1:]] == [
        ("=2", None),
        ("3", None),
        ("4", 0),
    ]


def test_results_can_be_scored_again(run):
    assert run(PAIRS, "pairs.csv", "-o", "once.jsonl")[:2] == (0, "")
    row = parsed(run("", "once.jsonl")[1])[0]
    assert list(row)[3:6] == ["input_distance", "input_similarity", "input_status"]
    assert row["input_distance"] == row["distance"] != ""


def test_a_header_alone_gives_a_header(run):
    out = run("sentence1,sentence2\n", "pairs.csv")[1]
    assert out == "sentence1,sentence2,distance,similarity,status\n"


def test_fitting_on_the_pairs_changes_the_signature(run):
    plain = run(PAIRS, "pairs.csv")
    fitted = run(PAIRS, "pairs.csv", "--fit", "pairs.csv")
    assert fitted[0] == 0
    assert fitted[2].splitlines()[-1] != plain[2].splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "cannot read absent.csv"),
        (["pairs.csv", "-o", "pairs.csv"], "would overwrite the input pairs.csv"),
        (["pairs.csv", "-o", "toy.vec"], "would overwrite the input toy.vec"),
        (["pairs.csv", "--columns", "sentence1,x"], "no column 'x'"),
        (["pairs.csv", "--lang", "fr"], "--lang takes"),
    ],
)
def test_bad_input_is_one_line_and_no_output(run, tmp_path, arguments, cause):
    code, out, err = run(PAIRS, *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert (tmp_path / "pairs.csv").read_text() == PAIRS
