"""The redline, read back by pandoc, and the workbook, read back by openpyxl."""

import html
import io
import random
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace

import openpyxl
import pytest
import tiny
from lxml import etree

from phrasemover import Mover, diff
from phrasemover.render.diff_files import diff_writer
from phrasemover.results.diff import Movement

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OLD = """# 1. Fees

1.1 The bank <b>may</b> raise the rate. The fund pays & sues.

| Item | 2024 | 2023 |
|---|---|---|
| Late fee | 25 | 20 |
| Postage | 3 | 3 |
| Deposit | 500 | |

## Old market

The cat sat on the mat.
"""
NEW = OLD.replace("may", "must").replace("| 25 |", "| 75 |").replace("| Postage | 3 | 3 |\n", "")
NEW = NEW[: NEW.index("## Old")]


@pytest.fixture(scope="module")
def compare(tmp_path_factory):
    mover, folder = (
        Mover(tiny.random_vectors(), "meaning", judge=False),
        tmp_path_factory.mktemp("versions"),
    )

    def compared(old, new, suffix=".md"):
        paths = folder / f"old{suffix}", folder / f"new{suffix}"
        for path, text in zip(paths, (old, new), strict=True):
            path.write_text(text, "utf-8")
        return diff(*paths, mover)

    return compared


def pandoc(data, changes, source="docx"):
    if not shutil.which("pandoc"):
        pytest.skip("there is no pandoc on PATH")
    command = ["pandoc", "-f", source, "-t", "html", "--wrap=none", f"--track-changes={changes}"]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()


def letters(page):
    return "".join(html.unescape(re.sub("<.*?>", "", page)).split())


def paragraphs(data, left_out):
    """The paragraphs once changes are accepted or rejected, by the rules of the standard."""
    found, text = [], ""
    body = etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))
    for mark in body.findall(f".//{W}trPr/{W}{left_out}"):
        mark.getparent().getparent().clear()
    for paragraph in body.iter(W + "p"):
        runs = (run for run in paragraph.iter(W + "r") if run.getparent().tag != W + left_out)
        text += "".join(part for run in runs for part in run.itertext())
        if paragraph.find(f"{W}pPr/{W}rPr/{W}{left_out}") is None:
            found, text = [*found, text], ""
    return list(filter(None, found))


def test_a_redline_tracks_words_and_keeps_headings_clauses_and_tables(compare):
    result = compare(OLD, NEW)
    data = result.to_docx()
    for changes, text in (("reject", OLD), ("accept", NEW)):
        assert letters(pandoc(data, changes)) == letters(pandoc(text.encode(), changes, "gfm"))
    page = pandoc(data, "all")
    tracked = re.findall(r'class="(deletion|insertion)".*?>(.*?)<', page)
    assert tracked[:4] == [
        *zip(2 * ["deletion", "insertion"], ["may", "must", "25", "75"], strict=True)
    ]
    assert re.search(r"<h1.*>1\. Fees</h1>", pandoc(data, "accept")) and re.search(
        "<th.*>2023</th>", page
    )
    comments = re.findall(r'class="comment-start".*?>(.*?)</span>', page, re.DOTALL)
    assert len(comments) == len(result.findings) + 1 and "without a judge" in comments[0]
    assert any(re.search(r"Rank \d of \d: changed.*may → must", c, re.DOTALL) for c in comments)


def test_sentences_in_cells_stay_in_their_cells(compare):
    terms = "The bank may raise the target range of the rate by five percent in a weak bond market."
    old = f"| Term | Detail | Sum |\n|---|---|---|\n| Rate | {terms} | 5 |\n| Fund | {terms} | |\n"
    new = old.replace("may", "must", 1)
    data = compare(old, new).to_docx()
    for changes, text in (("reject", old), ("accept", new)):
        pages = pandoc(data, changes), pandoc(text.encode(), changes, "gfm")
        assert list(map(letters, re.split("<td.*?>", pages[0]))) == [
            letters(cell) for cell in re.split("<td.*?>", pages[1])
        ]
    assert re.findall('"(?:insertion|deletion)".*?>(.*?)<', pandoc(data, "all")) == ["may", "must"]


def test_rows_of_plain_text_make_a_table(compare):
    old = "Fees\n\nLate fee      25      20\nPostage        3       3\nDeposit      500     400\n"
    result = compare(old, old.replace("25", "75"), ".txt")
    cells = re.findall("<td.*?>(.*?)</td>", pandoc(result.to_docx(), "accept"), re.DOTALL)
    assert list(map(letters, cells[:3])) == ["Latefee", "75", "20"]


def test_a_changed_link_is_a_comment_and_no_part_of_the_body(compare):
    old = "The fund is on [the market](https://example.org/a).\n"
    data = compare(old, old.replace("/a", "/b")).to_docx()
    assert paragraphs(data, "ins") == paragraphs(data, "del") == ["The fund is on the market."]
    assert "example.org/b" in pandoc(data, "all")


def random_versions(rng):
    """Paragraphs of sentences, headings and tables, which are edited, split, joined and moved."""

    def sentence():
        return " ".join(rng.choices(tiny.WORDS, k=rng.randint(4, 9))).capitalize() + "."

    def table(columns):
        rows = (
            f"|{word}|" + f"{rng.randint(1, 3)}0|" * columns
            for word in rng.sample(tiny.WORDS[:6], 3)
        )
        return (
            "\n\n"
            + "\n".join(["|Item|" + "Sum|" * columns, "|-" * (columns + 1) + "|", *rows])
            + "\n\n"
        )

    def part():
        heading = f"\n\n## {sentence()[:-1]}\n\n"
        return rng.choice(
            [*4 * [sentence() + " "], "\n\n", "\n\n", heading, table(rng.randint(1, 2))]
        )

    old = [sentence() + " ", *(part() for _ in range(20))]
    new = list(old)
    for _ in range(8):
        place = rng.randrange(1, len(new))
        edited = new[place].replace(rng.choice(new[place].split() or "x"), "slow,", 1)
        choices = [[], [part(), new[place]], [edited], [part()], [rng.choice(old)]]
        new[place : place + 1] = rng.choice(choices)
    return "".join(old), "".join(new)


def test_rejecting_gives_the_old_paragraphs_and_accepting_the_new(compare):
    for seed in range(30):
        result = compare(*random_versions(random.Random(seed)))
        data = result.to_docx()
        for document, left_out in zip(result.documents, ("ins", "del"), strict=True):
            texts = [text for block in document.blocks for text in block.cells or [block.text]]
            assert paragraphs(data, left_out) == [" ".join(text.split()) for text in texts], seed
        body = zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml").decode()
        for number in range(len(result.findings) + 1):
            marks = re.findall(f'<w:comment(\\w+) w:id="{number}"', body)
            assert marks == ["RangeStart", "RangeEnd", "Reference"], seed


def test_japanese_is_tracked_by_words():
    pytest.importorskip("sudachipy")
    vectors = dict(zip(["当社", "売上高", "前年"], tiny.random_vectors().values(), strict=False))
    old = "当社の売上高は前年より増加しました。\x01"
    result = diff(old, old.replace("増加", "減少"), Mover(vectors, "meaning", "ja", judge=False))
    body = zipfile.ZipFile(io.BytesIO(result.to_docx())).read("word/document.xml")
    assert [part.text for part in etree.fromstring(body).iter(W + "delText")] == ["増加"]


def test_the_workbook(compare, tmp_path):
    result = compare("=SUM(A1) rose to 5 percent.", "=SUM(A1) fell to 4 percent.", ".txt")
    change = replace(result.in_order[0], movements=(Movement("=rate", "5", "4", 5.0, 4.0, "%"),))
    with diff_writer(tmp_path / "changes.xlsx", []) as write:
        write(replace(result, in_order=[change]))
    book = openpyxl.load_workbook(tmp_path / "changes.xlsx", rich_text=True)
    changes, figures = ({top.value: cell for top, cell in s.columns} for s in book.worksheets[:2])
    assert str(changes["old"].value) == "=SUM(A1) rose to 5 percent."
    assert [run.text for run in changes["old"].value if not isinstance(run, str)] == ["rose", "5"]
    assert changes["old"].data_type == figures["measure"].data_type == "s"
    numbers = [figures[name].value for name in ("old_value", "new_value", "relative")]
    assert numbers == [5, 4, -0.2]
    assert (figures["difference"].value, figures["difference"].number_format) == (-1, "#,##0")
    sheet = book.worksheets[0]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
    assert sheet.column_dimensions[changes["old"].column_letter].width > 27


def test_a_row_of_the_workbook_is_as_tall_as_its_text(compare, tmp_path):
    old = "The bank and the fund " * 12 + "rose."
    with diff_writer(tmp_path / "changes.xlsx", []) as write:
        write(compare(old, old.replace("rose", "fell"), ".txt"))
    book = openpyxl.load_workbook(tmp_path / "changes.xlsx")
    assert book["results"].row_dimensions[2].height >= 4 * 15
    assert "without a judge" in book["notes"]["A2"].value
