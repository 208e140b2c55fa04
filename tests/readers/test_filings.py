"""Filings as EDINET and EDGAR deliver them, their covers and Items, and what is furniture."""

import io
import zipfile
from datetime import date

import pytest
from documents import edinet_csv, read_saved, texts, zipped

from phrasemover import PhrasemoverError, PhrasemoverWarning, limits
from phrasemover.readers import read_corpus, read_document, text_document

COVER = """<table><tr><td>【提出書類】<td>有価証券報告書<tr><td>【会社名】<td>港工業株式会社
<tr><td>【事業年度】<td>第５期（自 平成29年４月１日 至 平成30年３月31日）</table>"""
FILING = {
    "XBRL/AuditDoc/jpaud_ixbrl.htm": "<p>監査しました。",
    "XBRL/PublicDoc/0102010_honbun_ixbrl.htm": "<h3>３【事業等のリスク】</h3><p>円高が進みます。",
    "XBRL/PublicDoc/0000000_header_ixbrl.htm": COVER,
    "XBRL/PublicDoc/jpcrp.xbrl": "<xbrl/>",
}


def test_an_edinet_archive_and_its_folder_are_one_document(tmp_path):
    packed = read_saved(tmp_path, zipped(FILING), "a.zip")
    zipfile.ZipFile(io.BytesIO(zipped(FILING))).extractall(tmp_path / "b")
    assert read_document(tmp_path / "b").blocks == packed.blocks
    assert read_document(tmp_path / "b" / "XBRL").blocks == packed.blocks
    assert [(b.text, b.section) for b in packed.blocks[-2:]] == [
        ("円高が進みます。", ("３【事業等のリスク】",)),
        ("監査しました。", ()),
    ]
    cover = "港工業株式会社", "有価証券報告書", date(2018, 3, 31)
    assert (packed.company, packed.form, packed.period) == cover
    assert [record.id for record in read_corpus(tmp_path)] == ["a.zip", "b"]


def test_archives_that_are_refused(tmp_path, monkeypatch):
    with pytest.raises(PhrasemoverError, match="holds 2 filings"):
        read_saved(tmp_path, zipped({f"{name}/XBRL/PublicDoc/a.htm": "Text" for name in "ab"}))
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 3)
    with pytest.raises(PhrasemoverError, match="4 entries, over the limit of 3"):
        read_saved(tmp_path, zipped(FILING))


@pytest.mark.parametrize("pack", [bytes, lambda data: zipped({"XBRL_TO_CSV/jpcrp.csv": data})])
def test_edinet_csv_gives_the_values_and_not_the_labels(tmp_path, pack):
    risks = (
        "３【事業等のリスク】　（１）為替　円高が進みます。 （２）金利　借入は12,500百万円です。"
    )
    rows = [
        ["jppfs_cor:Loans", "借入金", "Prior1YearInstant", "前期末", "連結", "円", "9000000000"],
        ["jppfs_cor:Loans", "借入金", "CurrentYearInstant", "当期末", "連結", "円", "12500000000"],
        ["jpcrp_cor:RisksTextBlock", "リスク", "FilingDateInstant", "", "", "－", risks],
        ["jpcrp_cor:RatesTextBlock", "金利", "FilingDateInstant", "", "", "－", risks[-20:]],
    ]
    document = read_saved(tmp_path, pack(edinet_csv([rows[1], rows[0], *rows[2:]])))
    assert [(block.text, len(block.section)) for block in document.blocks] == [
        ("３【事業等のリスク】", 1),
        ("（１）為替", 2),
        ("円高が進みます。", 2),
        ("（２）金利", 2),
        ("借入は12,500百万円です。", 2),
        ("当期末 | 前期末", 2),
        ("連結 › 借入金（円） | 12,500,000,000 | 9,000,000,000", 2),
    ]


def test_a_figure_of_a_statement_that_is_not_tagged_is_kept(tmp_path):
    amounts = range(1_001, 1_031)
    rows = [[f"jppfs_cor:A{n}", f"科目{n}", "Year", "当期", "", "円", str(n)] for n in amounts]
    text = "【貸借対照表】 " + "".join(f"科目{n:,}" for n in amounts) + "仮払金7,777"
    rows.append(["jpcrp_cor:BalanceSheetTextBlock", "表", "Year", "", "", "－", text])
    document = read_saved(tmp_path, edinet_csv(rows), "a.csv")
    assert (document.text.count("1,001"), texts(document)[1]) == (1, "仮払金 | 7,777")


def test_xbrl_facts_outside_text_blocks_are_content(tmp_path):
    facts = "<ATextBlock>Profit: 150</ATextBlock><BTextBlock>Profit: 15</BTextBlock>"
    facts += "<Events>None arose.</Events><NetSales unitRef='u'>5000</NetSales>"
    expected = ["Profit: 150", "Profit: 15", "Events", "None arose."]
    expected += ["Tagged facts", "Net Sales (u) | 5,000"]
    assert texts(read_saved(tmp_path, f"<xbrl>{facts}</xbrl>")) == expected


def test_a_complete_submission(tmp_path):
    documents = [
        ("10-K", "Sales rose because\n\n      2\n<PAGE>   3\ndemand was strong."),
        ("EX-99.1", "<html><p>It&#8217;s a record.</html>"),
        ("GRAPHIC\n<FILENAME>a.jpg", "begin 644 a.jpg\nM_]C_X\nend"),
        ("EX-101.SCH", "<XBRL><schema>Derived</schema></XBRL>"),
    ]
    text = (
        "<SEC-DOCUMENT>\nCONFORMED SUBMISSION TYPE:\t10-K\nCONFORMED PERIOD OF REPORT:\t19981231\n"
    )
    text += "\tCOMPANY CONFORMED NAME:\tHARBOR CORP\n"
    text += "".join(
        f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{body}\n</TEXT>\n" for kind, body in documents
    )
    document = read_saved(tmp_path, text, "a.txt")
    assert texts(document) == [
        "Sales rose because demand was strong.",
        "Exhibit 99.1",
        "It’s a record.",
    ]
    assert (document.company, document.form, document.period) == (
        "HARBOR CORP",
        "10-K",
        date(1998, 12, 31),
    )
    assert document.warnings == ("pictures and embedded objects are not read (a.jpg)",)


def test_a_printed_cover():
    document = text_document(
        "FORM 10-Q\n\nFor the quarterly period ended June 28, 2025\n\nHarbor Inc.\n"
        "(Exact name of registrant as specified in its charter)"
    )
    assert (document.company, document.form, document.period) == (
        "Harbor Inc.",
        "10-Q",
        date(2025, 6, 28),
    )
    assert text_document("Sales for the year ended June 28, 2025 rose.").period is None


@pytest.mark.parametrize(
    "item", ["Items 7 and 7A. Discussion", "Item No. 7 Discussion", "ITEMS 7, 7A AND 8"]
)
def test_an_item_in_any_spelling_ends_the_one_before(item):
    document = text_document(f"Item 6. Reserved\n\nNothing.\n\n{item}\n\nSales rose.")
    assert document.blocks[-1].section == (item,)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "line", ["250", "1/2", "Late fee | 25", "Acme Holdings", "F-1", "Item 2. | Page 9"]
)
def test_what_occurs_once_is_not_furniture(tmp_path, name, line):
    document = read_saved(tmp_path, f"It shall all be paid to\n\n{line}\n\nwithin a month.", name)
    assert line in document.content


def test_what_ends_several_pages_can_be_content(tmp_path):
    pages = (
        f"<p>{title}の状況<p>該当事項はありません。<p>{number * 37}"
        for number, title in enumerate(["株式", "社債", "設備", "役員", "監査", "配当"], 1)
    )
    document = read_saved(tmp_path, "<hr style='page-break-after:always'>".join(pages), "a.html")
    assert not [block for block in document.blocks if block.kind == "furniture"]


def test_a_long_passage_in_a_heading_style_names_no_section(tmp_path):
    passage = "provided that the buyer has paid the rent and the taxes in full, " * 3
    document = read_saved(tmp_path, f"<h1>Fees</h1><h2>{passage}</h2><p>It ends.", "a.html")
    assert document.blocks[-1].section == ("Fees",)


def test_a_table_titled_index_is_no_contents_page(tmp_path):
    text = "## Index\n\n|Region|Level|\n|-|-|\n|North|101|\n|South|104|\n|West|110|"
    assert len(texts(read_saved(tmp_path, text, "a.md"))) == 5


def test_no_bad_file_ends_a_folder(tmp_path):
    bad = {"a.docx": zipped({"word/a": ""}), "b.csv": b"text,id\na,1\nb,c,2\n", "c.xbrl": b"<xbrl"}
    for name, data in (bad | {"d.txt": b"Sales rose."}).items():
        (tmp_path / name).write_bytes(data)
    with pytest.warns(PhrasemoverWarning, match="left out") as caught:
        assert [record.id for record in read_corpus(tmp_path)] == ["d.txt"]
    assert len(caught) == 3
