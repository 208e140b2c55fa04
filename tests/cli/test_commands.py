"""compare, evaluate, tune and phrases."""

import json

import pytest
from tiny import TOY, random_texts, write_vectors

from phrasemover import Lexicon, Mover
from phrasemover.cli import main
from phrasemover.cli.check import _source_texts


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_vectors(tmp_path / "toy.vec", TOY)

    def run_command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run_command


@pytest.fixture
def pairs(tmp_path, vector_file):
    xs, ys = random_texts(40, 1), random_texts(40, 2)
    labels = -Mover(vector_file, "wrd").paired(xs, ys)
    rows = [f"{x},{y},{label}" for x, y, label in zip(xs, ys, labels, strict=True)]
    (tmp_path / "pairs.csv").write_text("\n".join(["sentence1,sentence2,score", *rows, "cat,,1"]))
    return ["pairs.csv", "--model", vector_file]


def test_compare_as_json(run):
    code, out, _ = run(
        "compare", "cat bird", "fish", "--model", "toy.vec", "--method", "wrd", "--json"
    )
    result = json.loads(out)
    (flow,) = result["flows"]
    assert code == 0 and "method:wrd" in result["signature"]
    assert [result["distance"], result["similarity"], flow["cost"]] == pytest.approx(
        [0.4, 1 / 1.4, 0.4]
    )
    assert (flow["source"]["text"], flow["target"]["end"], flow["mass"]) == ("cat", 4, 1)
    assert [word["text"] for word in result["skipped"]] == ["bird"]


def test_compare_shows_meanings_and_keeps_text_as_text(run, tmp_path):
    (tmp_path / "idioms.txt").write_text("red herring\tfish\n")
    text = "[red]\x1b\x07herring"
    _, out, _ = run("compare", text, "fish", "--model", "toy.vec", "--lexicon", "idioms.txt")
    assert "similarity 1.0000" in out and "(= fish)" in out and "red]" in out
    assert "\x1b" not in out and "\x07" not in out


def test_compare_with_nothing_to_score(run):
    code, out, err = run("compare", "bird", "cat", "--model", "toy.vec", "--lang", "en")
    assert (code, out) == (2, "")
    assert (
        err
        == "error: the first text, 'bird', cannot be scored: no word has a vector in the model\n"
    )


def test_evaluate(run, pairs, tmp_path):
    code, out, _ = run("evaluate", *pairs, "--method", "wrd,wmd", "--json", "--plot", "plot.png")
    result = json.loads(out)
    assert (code, result["pairs"], result["unscored"], result["auc"]) == (0, 40, 1, None)
    assert result["pearson"] == pytest.approx(100) and result["baseline"]["pearson"] < 99
    assert [each["method"] for each in result["methods"]] == ["wrd", "wmd"]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    out = run("evaluate", *pairs, "--method", "wrd")[1]
    assert "100.00" in out and "40 pairs, 1 rows unscored" in out


def test_tune_writes_a_method_that_commands_accept(run, pairs):
    code, out, _ = run("tune", *pairs, "-o", "method.json")
    assert code == 0 and out.startswith("held-out spearman")
    result = json.loads(run("evaluate", "pairs.csv", "--method", "method.json", "--json")[1])
    assert result["method"] == "tuned" and result["spearman"] > 80
    code, _, err = run("compare", "cat", "dog", "--model", "toy.vec", "--method", "method.json")
    assert code == 2 and "words.vec" in err and "toy.vec" in err
    assert run("tune", *pairs, "-o", "pairs.csv")[0] == 2


def test_phrases(run, tmp_path):
    (tmp_path / "corpus.txt").write_text("営業利益が増えた。\n" * 5, "utf-8")
    assert run("phrases", "corpus.txt", "-o", "terms.txt")[0] == 0
    assert list(Lexicon(tmp_path / "terms.txt")) == ["営業利益"]
    code, _, err = run("phrases", "corpus.txt", "--min-count", "6")
    assert code == 2 and "--min-count" in err


@pytest.mark.parametrize("write", [json.dumps, repr])
def test_a_list_of_sources_in_a_cell_is_read_as_it_was_written(write):
    assert _source_texts(write(["𠮷田は来た。", None])) == ["𠮷田は来た。", ""]
