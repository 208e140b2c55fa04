import csv
import json
import re
from pathlib import Path

import pytest

from phrasemover.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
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
    assert "rose → fell" in out and "rate: 5 percent → 4 percent (−1 point)" in out
    assert "\\x1b[31m" in out and "\x1b" not in out
    assert "mat" not in out and "mat" in run("diff", "old.txt", "new.txt", "--all")[1]


def test_a_filing_in_the_terminal(run):
    files = [str(EXAMPLES / f"filing-{year}.md") for year in (2024, 2025)]
    out = run("diff", *files)[1]
    assert "added, whole section" in out and "Risk Factors › Product recall" in " ".join(
        out.split()
    )
    assert re.search(r"Net sales +2025 +412.6 +397.2 +−3.7%", out)
    assert "new risk factor: Product recall" in out
    assert "routine changes: " in out and "routine (period)" not in out
    assert "routine (period)" in run("diff", *files, "--all")[1]
    out = run("diff", *files, "--watch", "dividend", "--ignore", "recall", "--update")[1]
    assert "update: " in out and "ignored as asked" in out and "recalled" not in out
    out = run("diff", *files, "--top", "1")[1]
    assert len(re.findall(r"^0\.\d\d ", out, re.MULTILINE)) == 1 and "not listed: " in out
    out = run("diff", *files, "--section", "Item 1A")[1]
    assert "recall" in out and "covenants" not in out


def test_top_folds_a_long_passage_and_says_so(run):
    added = " ".join(f"The bank sued fund {number} in the bond market." for number in range(30))
    Path("new.txt").write_text(f"{OLD}\n\n{added}", "utf-8")
    folded, whole = (run("diff", "old.txt", "new.txt", *top)[1] for top in (["--top", "1"], []))
    assert (folded.count("sued"), whole.count("sued")) == (10, 30)
    assert "and 20 more sentences" in folded


def test_a_table_has_a_row_for_each_change(run):
    code, out, err = run("diff", "old.txt", "new.txt", "-o", "changes.csv")
    with Path("changes.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["rank"], row["kind"]) for row in csv.DictReader(file)]
    assert (code, rows) == (0, [("1", "changed"), ("2", "removed")])
    assert "rose" in out and "wrote changes.csv" in err
    run("diff", "new.txt", "new.txt", "-o", "none.csv")
    assert Path("none.csv").read_text("utf-8").startswith("rank,kind,")


def test_compare_under_claim_leads_with_the_relation(run, tiny_judge):
    arguments = "compare", "the rate rose", "the rate fell", "--method", "claim"
    arguments += "--judge", str(tiny_judge)
    result, out = json.loads(run(*arguments, "--json")[1]), run(*arguments)[1]
    assert out.startswith(result["relation"] + ": ") and "100%  rose → fell" in out
    assert result["edits"][0]["target"] == {"text": "fell", "start": 9, "end": 13}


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
        (["old.txt", "new.txt", "-o", "new.txt"], "new.txt"),
        (["old.txt", "new.txt", "-o", "d.pdf", "--html", "d.html"], "end the name in"),
        (["old.txt", "new.txt", "-o", "d", "--html", "d"], "both name"),
        (["-", "-"], "only one"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(run, arguments, cause):
    code, out, err = run("diff", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err
    assert sorted(path.name for path in Path().iterdir()) == ["new.txt", "old.txt"]
    assert Path("new.txt").read_text("utf-8") == NEW
