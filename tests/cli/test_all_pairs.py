import csv
import gzip
import io
import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from phrasemover.cli import main
from phrasemover.corpus import matrix as allpairs

CORPUS = "id,text\n007,cat\n=b,dog\nc,zebra\nd,cat\ne,=fish\n"
ROOT2, CAT_FISH, DOG_FISH = math.sqrt(2), math.hypot(0.4, 0.8), math.hypot(0.6, 0.2)
EXPECTED = [
    [0, ROOT2, math.nan, 0, CAT_FISH],
    [ROOT2, 0, math.nan, ROOT2, DOG_FISH],
    [math.nan] * 5,
    [0, ROOT2, math.nan, 0, CAT_FISH],
    [CAT_FISH, DOG_FISH, math.nan, CAT_FISH, 0],
]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(allpairs, "_SHARD_TEXTS", 2)
    Path("toy.vec").write_text("3 2\ncat 1 0\ndog 0 1\nfish 0.6 0.8\n")
    Path("corpus.csv").write_text(CORPUS)

    def run_command(command, *arguments, corpus="corpus.csv"):
        with pytest.raises(SystemExit) as stop:
            main([command, corpus, "--model", "toy.vec", "--method", "wmd", *arguments])
        return stop.value.code, *capsys.readouterr()

    return run_command


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def test_matrix_as_csv(run):
    code, out, err = run("matrix")
    header, *body = rows(out)
    assert code == 0
    assert header == ["id", "007", "'=b", "c", "d", "e"]
    assert [row[0] for row in body] == header[1:]
    cells = [[float(cell or "nan") for cell in row[1:]] for row in body]
    np.testing.assert_allclose(cells, EXPECTED, atol=1e-6)
    assert "1 of 5 texts unscored (first at id c: no word has a vector" in err


def test_matrix_as_npy_with_a_report(run):
    code, out, _ = run("matrix", "-o", "m.npy", "--json")
    np.testing.assert_allclose(np.load("m.npy"), EXPECTED, atol=1e-6)
    report = json.loads(out)
    assert (code, list(report)) == (0, ["signature", "ids", "unscored"])
    assert [text["id"] for text in report["unscored"]] == ["c"]


def test_matrix_as_json(run):
    out = run("matrix", "--json")[1]
    np.testing.assert_allclose(np.array(json.loads(out)["distances"], float), EXPECTED, atol=1e-6)
    assert run("matrix", "-o", "m.json.gz")[:2] == (0, "")
    assert gzip.decompress(Path("m.json.gz").read_bytes()).decode() == out


@pytest.mark.parametrize("name", ["m.npy", "m.csv", "m.json"])
def test_an_interrupted_matrix_leaves_the_old_file(run, monkeypatch, name):
    Path(name).write_text("old")
    before, tile = set(Path().iterdir()), allpairs._tile

    def interrupted(engine, left, right):
        if len(left.batch) == 1:
            raise KeyboardInterrupt
        return tile(engine, left, right)

    monkeypatch.setattr(allpairs, "_tile", interrupted)
    assert run("matrix", "-o", name)[0] == 130
    assert (Path(name).read_text(), set(Path().iterdir())) == ("old", before)


def test_a_matrix_too_large_for_the_disk_is_refused_first(run, monkeypatch):
    full = shutil.disk_usage(".")._replace(free=100)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: full)
    code, out, err = run("matrix", "-o", "m.npy")
    assert (code, out, Path("m.npy").exists()) == (1, "", False)
    assert "a matrix of 5 texts takes" in err


def test_duplicates_as_csv(run):
    code, out, err = run("duplicates", "--threshold", "0.7")
    header, copies, near = rows(out)
    assert header == [
        "group",
        "first",
        "second",
        "distance",
        "first_text",
        "second_text",
        "conflict",
    ]
    assert copies == ["0", "007", "d", "0.0", "cat", "cat", ""]
    assert near[:3] + near[4:] == ["1", "'=b", "e", "dog", "'=fish", ""]
    assert float(near[3]) == pytest.approx(DOG_FISH)
    assert code == 0 and "within 0.7, pairs: 2; groups: 2; 1 of 5 texts unscored" in err


def test_a_conflicting_pair_is_marked_and_in_no_group(run):
    Path("lines.txt").write_text("a cat\nnot a cat\nthe cat\n")
    _, out, err = run("duplicates", corpus="lines.txt")
    marks = [(row[0], row[1], row[2], row[-1]) for row in rows(out)[1:]]
    assert marks == [("", "0", "1", "negation"), ("0", "0", "2", ""), ("", "1", "2", "negation")]
    assert "conflict in what they say" in err


def test_duplicates_as_json_and_as_groups(run):
    Path("lines.txt").write_text("cat\ndog\ncat\n")
    _, out, err = run("duplicates", "--json", corpus="lines.txt")
    report = json.loads(out)
    assert (report["threshold"], report["groups"], report["unscored"]) == (0.1, [[0, 2]], [])
    assert [(pair["first"], pair["second"]) for pair in report["pairs"]] == [(0, 2)]
    assert "threshold: 0.1" in err
    assert run("duplicates", "--groups", "-o", "g.csv")[:2] == (0, "")
    assert Path("g.csv").read_text() == "group,id,text\n0,007,cat\n0,d,cat\n"


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["matrix", "-o", "corpus.csv"], "overwrite the input"),
        (["matrix", "-o", "m.npy.gz"], "use .npy"),
        (["matrix", "-o", "missing/m.npy"], "folder does not exist"),
        (["duplicates", "-o", "corpus.csv"], "overwrite the input"),
        (["duplicates", "--threshold", "-1"], "--threshold"),
        (["duplicates", "--threshold", "inf"], "threshold must be a number"),
    ],
)
def test_bad_arguments(run, arguments, cause):
    code, out, err = run(*arguments)
    assert (code, out, Path("corpus.csv").read_text()) == (2, "", CORPUS)
    assert cause in err.splitlines()[-1]


@pytest.mark.parametrize("command", ["matrix", "duplicates"])
def test_an_empty_corpus_and_repeated_ids(run, command):
    Path("corpus.csv").write_text("id,text\n")
    assert run(command) == (2, "", "error: corpus.csv has no texts\n")
    Path("corpus.csv").write_text("id,text\na,cat\na,dog\n")
    assert "2 texts have the id 'a'" in run(command)[2]
