"""`check` and its command, with made-up vectors, and with no judge or one that agrees to all."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, check
from phrasemover.cli import main
from phrasemover.readers import text_document

REPORT = """# Results

The bank raised the target range. The fund sued the committee in May.

| In millions | 2025 | 2024 |
|---|---|---|
| Profit | $72,880 | $29,760 |
"""
TRUE, FALSE = "Profit was $72.9 billion in 2025.", "Profit was $72.9 billion in 2024."


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(64))


@pytest.fixture
def credulous(monkeypatch, tiny_judge):
    """A mover whose judge finds everything entailed, and the premises that it was given."""
    premises = []

    def probabilities(judge, asked, *_, **__):
        premises.extend(asked)
        return np.tile([1.0, 0.0, 0.0], (len(asked), 1))

    tiny.script_judges(monkeypatch, probabilities)
    return Mover(tiny.random_vectors(64), judge=tiny_judge), premises


@pytest.fixture
def report(tmp_path):
    (tmp_path / "sources").mkdir()
    (path := tmp_path / "sources" / "report.md").write_text(REPORT, "utf-8")
    return path


def test_each_sentence_has_its_span_verdict_and_evidence(mover, report):
    text = f"{TRUE}  {FALSE}\n\nThe bank raised\nthe bond price."
    found = check(text, report, mover).statements
    assert [s.verdict for s in found] == ["supported", "contradicted", "not found"]
    assert [text[s.start : s.end] for s in found] == [s.text for s in found]
    assert [s.support >= 0.5 for s in found] == [True, False, False]
    marked = [[text[span.start : span.end] for span in s.unsupported] for s in found]
    assert marked == [[], ["$72.9 billion"], ["bond price"]]
    row = found[0].evidence[0]
    assert row.text == "Profit | 2025: $72,880 million | 2024: $29,760 million"
    assert (row.file, row.section, row.page) == ("report.md", ("Results",), None)


def test_an_answer_is_checked_without_its_citations(mover, report):
    text = f"{TRUE}[2][3] {FALSE[:-1]} [1, 4]."
    first, second = check(text, report, mover).statements
    assert (first.text, first.verdict) == (f"{TRUE}[2][3]", "supported")
    assert [text[span.start : span.end] for span in second.unsupported] == ["$72.9 billion"]


def test_every_kind_of_source_gives_the_same_verdicts(mover, report):
    index = Index.build(mover, report.parent, passages="sentence")
    for sources in (REPORT, report, report.parent, ["The cat sat.", report], index):
        found = check(f"{TRUE} {FALSE}", sources, mover).statements
        assert [s.verdict for s in found] == ["supported", "contradicted"]


@pytest.mark.parametrize("place", [0, 200, 400])
def test_evidence_is_found_anywhere_in_a_long_source(mover, place):
    sentences = [f"{text.capitalize()}." for text in tiny.random_texts(400)]
    sentences.insert(place, "The fund paid $4,417 to the bank.")
    (found,) = check("The fund paid $4,417.", "\n\n".join(sentences), mover).statements
    assert (found.verdict, found.evidence[0].text) == ("supported", sentences[place])


def test_evidence_that_shares_no_word_is_found_in_a_long_source():
    vectors = dict(tiny.random_vectors(64))
    vectors |= dict.fromkeys(("physician", "doctor"), np.eye(64)[0])
    sentences = [f"{text.capitalize()}." for text in tiny.random_texts(600)]
    sentences.insert(450, "A doctor.")
    (found,) = check("The physician.", "\n\n".join(sentences), Mover(vectors)).statements
    assert found.evidence[0].text == "A doctor."


@pytest.mark.parametrize(
    "text", ["The bank raised the target range by 2%.", FALSE, "The fund sued in June 2021."]
)
def test_no_judge_can_support_a_figure_that_the_source_lacks(credulous, text):
    assert check(text, REPORT, credulous[0]).verdict != "supported"


@pytest.mark.parametrize("condition", ["if the price fell", "unless the bond market is weak"])
def test_a_statement_without_a_judge_keeps_every_condition(mover, condition):
    source = f"The bank may raise the rate {condition}."
    assert check("The bank may raise the rate.", source, mover).verdict == "not found"
    assert check(source, source, mover).verdict == "supported"


@pytest.mark.parametrize(
    "source",
    [
        "The bank tried to raise the rate and sell the bond.",
        "Most of the bank and the fund sell the bond.",
        "The bank and the fund sell the bond:\n\n- if the price fell",
    ],
)
def test_a_statement_without_a_judge_keeps_every_hedge(mover, source):
    assert check("The banks sell the bond.", source, mover).verdict == "not found"
    assert (
        check("The banks sell the bond.", "The bank and the fund sell the bond.", mover).support
        > 0.5
    )


def test_without_a_judge_no_figure_is_taken_from_a_list(mover):
    source = "In May the fund paid the bank $5 million and sued the committee for $6 million."
    assert check("The fund paid $6 million.", source, mover).verdict == "not found"
    assert check(source, source, mover).verdict == "supported"


SEGMENTS = """# Results

The profit was $90 million, and it rose.

## Bond

The profit was $40 million, and it fell.

# Notes

| In millions | 2025 |
|---|---|
| Fund: | |
| Price | $25 |
| Bank: | |
| Price | $35 |
"""


@pytest.mark.parametrize(
    ("text", "is_supported"),
    [
        ("Profit was $90 million.", True),
        ("Profit was $40 million.", False),
        ("Bond profit was $40 million.", True),
        ("Price was $25 million.", False),
        ("Fund price was $25 million.", True),
    ],
)
def test_the_figure_of_a_part_is_not_that_of_the_whole(credulous, text, is_supported):
    assert (check(text, SEGMENTS, credulous[0]).verdict == "supported") == is_supported


def test_a_figure_keeps_the_date_that_any_passage_gives_it(credulous):
    source = f"{REPORT}\nThe bank said that the profit was $72.9 billion, a strong market."
    assert check(TRUE, source, credulous[0]).verdict == "supported"
    assert check(FALSE, source, credulous[0]).verdict != "supported"


def test_no_judge_can_support_a_name_that_the_source_lacks(credulous):
    assert (
        check("The fund sued the committee in Ohio.", REPORT, credulous[0]).verdict == "not found"
    )


@pytest.mark.parametrize(
    ("name", "initials", "is_supported"),
    [
        ("Department of Justice", "DOJ", True),
        ("Securities and Exchange Commission", "SEC", True),
        ("Department of Justice", "SEC", False),
    ],
)
def test_initials_stand_for_the_words_that_they_begin(credulous, name, initials, is_supported):
    source = f"In May the {name}, which raised the target range, sued the bank and the fund."
    found = check(f"The {initials} sued the fund.", source, credulous[0])
    assert (found.verdict == "supported") == is_supported


def test_the_judge_reads_a_row_as_sentences(credulous):
    check("Profit rose to $72.9 billion.", REPORT.split("\n\n")[2], credulous[0])
    assert (
        credulous[1][0]
        == "Profit was $72.9 billion for 2025, an increase of 145% from $29,760 million for 2024."
    )


def test_a_passage_too_long_for_the_judge_is_read_where_it_matters(credulous):
    source = "the cat sat on the mat and " * 60 + "the fund sued the committee"
    assert check("The fund sued.", source, credulous[0]).verdict == "supported"
    assert all("the fund sued" in premise for premise in credulous[1]) and credulous[1]


def test_the_end_of_a_very_long_statement_is_checked(mover):
    text = "the cat sat on the mat, " * 30 + "and the rate is 7%"
    (found,) = check(text, "the cat sat on the mat, and the rate is 5%", mover).statements
    assert found.verdict != "supported" and [span.text for span in found.unsupported] == ["7%"]


def test_we_is_the_company_whose_document_it_is(mover):
    acme = replace(text_document("We sued the bank."), company="Acme Inc.")
    beta = replace(text_document("We raised the price."), company="Beta Corp.")
    found = check("Acme sued the bank. Beta sued the bank.", [acme, beta], mover).statements
    assert [s.verdict for s in found] == ["supported", "not found"]


@pytest.mark.parametrize(
    ("text", "sources", "message"),
    [
        (" ", REPORT, "has no sentence"),
        (TRUE, [], "hold no text"),
        (TRUE, [3], "a source is a str or a Path, not int"),
        (None, REPORT, "not NoneType"),
        (TRUE, Path("missing.pdf"), "missing.pdf"),
    ],
)
def test_bad_input(mover, text, sources, message):
    with pytest.raises(PhrasemoverError, match=message):
        check(text, sources, mover)


@pytest.fixture
def run(report, monkeypatch, capsys, vector_file):
    monkeypatch.chdir(report.parent.parent)
    Path("true.txt").write_text(TRUE, "utf-8")
    Path("mixed.txt").write_text(f"{TRUE} {FALSE} The <b>dog</b> is \x1b[31m slow.", "utf-8")

    def run_command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["check", *arguments, "--model", str(vector_file)])
        return stop.value.code, *capsys.readouterr()

    return run_command


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def test_every_output_gives_the_same_verdicts(run):
    code, out, _ = run("mixed.txt", "sources", "--json", "-o", "rows.csv", "--html", "page.html")
    verdicts = ["supported", "contradicted", "not found"]
    assert code == 0 and [s["verdict"] for s in json.loads(out)["statements"]] == verdicts
    assert [row["verdict"] for row in rows_of("rows.csv")] == verdicts
    page = Path("page.html").read_text("utf-8")
    assert "<mark>$72.9 billion</mark>" in page and "<b>dog</b>" not in page
    _, out, _ = run("mixed.txt", "sources")
    assert "1 supported, 1 not found, 1 contradicted" in out and "report.md, Results" in out
    assert "\x1b" not in out


def test_strict_fails_on_an_unsupported_statement(run):
    assert run("true.txt", "sources", "--strict")[0] == 0
    assert run("mixed.txt", "sources", "--strict")[0] == 1
    assert run("true.txt", "missing.md", "--strict")[0] not in (0, 1)


def test_a_table_gives_a_row_for_each_text(run):
    rows = [(TRUE, ["The cat sat.", REPORT]), (FALSE, [REPORT]), ("", [REPORT]), (TRUE, [])]
    lines = (json.dumps({"answer": text, "contexts": sources}) for text, sources in rows)
    Path("answers.jsonl").write_text("\n".join(lines), "utf-8")
    assert run("answers.jsonl", "-o", "out.csv", "--strict")[0] == 1
    assert [(row["verdict"], row["status"]) for row in rows_of("out.csv")] == [
        ("supported", "ok"),
        ("contradicted", "ok"),
        ("", "the text is empty"),
        ("", "no source"),
    ]
    run("answers.jsonl", "sources", "-o", "out.csv")
    assert rows_of("out.csv")[3]["verdict"] == "supported"


def test_a_text_in_its_source_folder_does_not_support_itself(run, mover):
    (text := Path("sources/summary.txt")).write_text("The dog sat on the mat.", "utf-8")
    assert check(text, text.parent, mover).verdict == "not found"
    assert run(str(text), "sources", "--strict")[0] == 1


def test_an_input_is_never_overwritten(run):
    Path("texts.csv").write_text(f"text\n{TRUE}\n", "utf-8")
    assert run("texts.csv", "sources", "-o", "texts.csv")[0] != 0
    assert run("true.txt", "sources", "--html", "true.txt")[0] != 0
    assert (
        TRUE in Path("texts.csv").read_text("utf-8") and Path("true.txt").read_text("utf-8") == TRUE
    )


def test_a_rows_label_keeps_an_aside_that_limits_it(credulous):
    check("Profit was 5.", "| | 2025 |\n|---|---|\n| Profit (domestic) | 5 |", credulous[0])
    assert credulous[1][0] == "Profit (domestic) was 5 for 2025."


def test_a_trend_is_read_from_the_row_of_the_whole(mover):
    tables = (
        f"# {heading}\n\n| | 2025 | 2024 |\n|---|---|---|\n| {label} | {new} | {old} |"
        for heading, label, new, old in (
            ("Fund", "Profit", 4, 5),
            ("Market", "Bond profit", 900, 950),
            ("Results", "Profit", 90, 80),
        )
    )
    (found,) = check("Profit rose in 2025.", "\n\n".join(tables), mover).statements
    assert found.evidence[0].section == ("Results",)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("5 | 3", "Profit was 5 for 2025, an increase of 67% from 3 for 2024."),
        ("(5) | 3", "Profit (loss) was -5 for 2025, turning negative from 3 for 2024."),
        ("(5) | (3)", "Profit (loss) was -5 for 2025, a larger negative amount than -3 for 2024."),
    ],
)
def test_the_judge_is_told_how_a_row_moved_whatever_the_verb(credulous, cells, expected):
    mover, premises = credulous
    check("Profit eased.", f"| | 2025 | 2024 |\n|---|---|---|\n| Profit (loss) | {cells} |", mover)
    assert premises[0] == expected
