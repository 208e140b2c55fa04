import json
from pathlib import Path

import pytest

from phrasemover.cli import main

OLD = "The rate rose to 5 percent. The cat sat on the mat. A dog is \x1b[31m slow."
NEW = "The rate fell to 4 percent. The cat sat on the mat."


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, vector_file):
    monkeypatch.chdir(tmp_path)
    Path("old.txt").write_text(OLD, "utf-16")
    Path("new.txt").write_text(NEW, "utf-8")

    def run_command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([*arguments, "--model", str(vector_file)])
        return stop.value.code, *capsys.readouterr()

    return run_command


def test_json_and_page(run):
    code, out, _ = run(
        "diff", "old.txt", str(Path("new.txt").resolve()), "--json", "--html", "d.html"
    )
    result = json.loads(out)
    assert code == 0 and 0 < result["distance"] < 1
    assert [(c["kind"], c["old"], c["new"]) for c in result["changes"]] == [
        ("changed", "The rate rose to 5 percent.", "The rate fell to 4 percent."),
        ("removed", "A dog is \x1b[31m slow.", None),
        ("same", "The cat sat on the mat.", "The cat sat on the mat."),
    ]
    assert [word["text"] for word in result["changes"][0]["new_words"]] == ["fell", "4"]
    assert "<title>old.txt → new.txt</title>" in Path("d.html").read_text("utf-8")


def test_terminal(run):
    _, out, _ = run("diff", "old.txt", "new.txt")
    assert "direction: rose → fell" in out
    assert "\\x1b[31m" in out and "\x1b" not in out
    assert "mat" not in out and "mat" in run("diff", "old.txt", "new.txt", "--all")[1]


def test_compare_writes_a_page(run):
    code, out, _ = run("compare", "the cat", "a dog", "--html", "c.html", "--json")
    assert code == 0
    assert f"{json.loads(out)['distance']:.3f}" in Path("c.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["old.txt", "new.txt", "--html", "new.txt"], "new.txt"),
        (["old.txt", "new.txt", "--html", "nowhere/d.html"], "folder does not exist"),
        (["old.txt", "missing.txt"], "missing.txt"),
        (["-", "-"], "only one"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(run, arguments, cause):
    code, out, err = run("diff", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err
    assert sorted(path.name for path in Path().iterdir()) == ["new.txt", "old.txt"]
    assert Path("new.txt").read_text("utf-8") == NEW
