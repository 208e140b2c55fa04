"""One content, written in every format, must give the same blocks."""

import html
import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, PhrasemoverWarning
from phrasemover.readers import read_corpus, read_document

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RISKS = "Item 1A. Risk Factors"
LONG = (
    "Our plants depend on a few suppliers, and a long delay at any one of them could stop "
    "production for several weeks. We hold little stock of the parts that they make."
)
CONTENT = [
    (1, "Item 1. Business"),
    ("p", "We make pumps and valves."),
    (2, "Products"),
    ("p", "We sell these lines:"),
    ("bullet", "Pumps for mines and farms."),
    ("bullet", "Valves for pipelines."),
    ("table", [["Segment", "2024", "2023"], ["Pumps", "1,200", "(35)"], ["Valves", "80", "75"]]),
    (1, RISKS),
    ("p", LONG),
    ("number", "Prices may fall."),
    ("number", "Wages may rise."),
]
BUSINESS, PRODUCTS = ("Item 1. Business",), ("Item 1. Business", "Products")
BLOCKS = [
    ("heading", "Item 1. Business", BUSINESS, "Item 1."),
    ("paragraph", "We make pumps and valves.", BUSINESS, None),
    ("heading", "Products", PRODUCTS, None),
    ("paragraph", "We sell these lines:", PRODUCTS, None),
    ("list item", "Pumps for mines and farms.", PRODUCTS, None),
    ("list item", "Valves for pipelines.", PRODUCTS, None),
    ("table row", "Segment | 2024 | 2023", PRODUCTS, None),
    ("table row", "Pumps | 1,200 | (35)", PRODUCTS, None),
    ("table row", "Valves | 80 | 75", PRODUCTS, None),
    ("heading", RISKS, (RISKS,), "Item 1A."),
    ("paragraph", LONG, (RISKS,), None),
    ("list item", "1. Prices may fall.", (RISKS,), "1."),
    ("list item", "2. Wages may rise.", (RISKS,), "2."),
]


def html_table(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def as_html(content):
    tags = {1: "h1", 2: "h2", "p": "p", "bullet": "ul", "number": "ol"}
    parts = []
    for kind, text in content:
        inner = f"<li>{text}</li>" if kind in ("bullet", "number") else text
        tag = tags.get(kind)
        parts.append(f"<{tag}>{inner}</{tag}>" if tag else html_table(text))
    return "".join(parts).replace("</ol><ol>", "")


def as_filing(content):
    """Headings are styled, lists are tables, and the facts have a hidden header."""
    styles = {1: "font-weight:700", 2: "font:italic 12pt serif", "p": "color:black"}
    parts, number = ["<html><div><ix:header>false 0001 --12-31</ix:header></div>"], 0
    for kind, text in content:
        if kind in styles:
            parts.append(f'<div><span style="{styles[kind]}"><ix:x>{text}</ix:x></span></div>')
        else:
            number += kind == "number"
            marker = "&#8226;" if kind == "bullet" else f"{number}."
            parts.append(html_table(text if kind == "table" else [["&nbsp;", marker, text]]))
    markup = "".join(parts).replace("<td>(35)</td>", "<td>(35</td><td>)</td>")
    return markup.replace("<td>2023", "<td colspan=2>2023")


def as_xbrl(content):
    blocks = [as_html(content), as_html(content[2:4])]  # The second lies inside the first.
    facts = "".join(f"<c:NotesTextBlock>{html.escape(b)}</c:NotesTextBlock>" for b in blocks)
    return f'<?xml version="1.0"?><x:xbrl xmlns:x="x" xmlns:c="c">{facts}</x:xbrl>'


def as_markdown(content):
    marks = {1: "# ", 2: "## ", "p": "", "bullet": "- ", "number": "1. "}
    parts = []
    for kind, text in content:
        if kind == "table":
            parts.append("\n".join("|".join(row) for row in [text[0], "---", *text[1:]]))
        else:
            parts.append(marks[kind] + text.replace("pumps", "<b>pumps</b>").replace(", ", ",\n"))
    return "\n\n".join(parts).replace("-|-|-", "--|--|--")


def as_docx(content, change=lambda document: None):
    document = docx.Document()
    styles = {1: "Heading 1", 2: "Heading 2", "bullet": "List Bullet", "number": "List Number"}
    for kind, text in content:
        if kind == "table":
            table = document.add_table(len(text), len(text[0]))
            for cell, value in zip(table._cells, sum(text, []), strict=True):  # noqa: RUF017
                cell.text = value
        else:
            document.add_paragraph(text, styles.get(kind))
    change(document)
    document.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_saved(data, name="file"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        document = read_document(tmp_path / name)
        assert all(document.text[b.start : b.end] == b.text for b in document.blocks)
        return document

    return read_saved


def body(document):
    return [block for block in document.blocks if block.kind != "furniture"]


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (as_html, "a.html"),
        (as_filing, "a"),
        (lambda content: as_filing(content).encode("utf-16"), "a.txt"),
        (as_xbrl, "a.xml"),
        (as_markdown, "a.md"),
        (as_docx, "a"),
    ],
)
def test_every_format_gives_the_same_blocks(read, write, name):
    blocks = body(read(write(CONTENT), name))
    assert [(b.kind, b.text, b.section, b.label) for b in blocks] == BLOCKS
    assert (blocks[7].cells, blocks[7].table) == (("Pumps", "1,200", "(35)"), 0)


def test_a_contents_page_is_furniture_but_a_rising_table_is_not(read):
    contents = html_table([["Item 1.", "Business", "3"], ["Item 1A.", "Risk Factors", "9"]])
    figures = html_table([["Pumps", "3"], ["Valves", "9"], ["Total", "12"]])
    blocks = read(f"<p>Contents</p>{contents}{as_html(CONTENT)}{figures}", "a.htm").blocks
    assert [block.kind for block in blocks[:4]] == ["furniture"] * 3 + ["heading"]
    assert [block.kind for block in blocks[-3:]] == ["table row"] * 3


@pytest.mark.parametrize("page_break", ["<hr>", '<div style="page-break-before: always"></div>'])
def test_a_sentence_runs_over_a_footer_in_html(read, page_break):
    parts = ["Demand was weak in the", "north. It was strong in the", "south."]
    pages = [f"<p>{part}</p>" + html_table([["Acme 10-K", at]]) for at, part in enumerate(parts, 7)]
    document = read(page_break.join(pages), "a.html")
    assert document.content == "Demand was weak in the north. It was strong in the south."
    assert [document.page_at(document.text.index(word)) for word in ("weak", "north")] == [1, 2]


def test_html_gives_what_a_browser_shows(read):
    markup = """<title>T</title><style>.gone {display:none} p.big {font-size:2em}</style>
        <script>var a = "<p>x</p>";</script><p class=big>Out<!-- c -->look</p><p class=gone>No.</p>
        <p>Sales <del>fell</del> ro&shy;se.<br>Costs &lt; 5.</p><p>⻑期の\n⻘写真。</p>"""
    blocks = read(markup + "<div>" * 5000 + "Deep.", "a.html").blocks
    assert [b.text for b in blocks] == [
        "Outlook",
        "Sales [struck out: fell] rose.",
        "Costs < 5.",
        "長期の青写真。",
        "Deep.",
    ]
    assert {(block.section, block.page) for block in blocks} == {(("Outlook",), None)}


def test_a_japanese_note_encloses_its_bracketed_subheadings(read):
    lines = [
        "（重要な後発事象）",
        "（社債の発行）",
        "社債を発行しました。",
        "（合併）",
        "合併しました。",
    ]
    lines += ["（リース取引関係）", "該当事項はありません。"]
    document = read("".join(f"<p>{line}</p>" for line in lines), "a.html")
    assert [block.section for block in document.blocks if block.kind == "paragraph"] == [
        ("（重要な後発事象）", "（社債の発行）"),
        ("（重要な後発事象）", "（合併）"),
        ("（リース取引関係）",),
    ]


def test_a_line_of_check_boxes_is_no_heading(read):
    document = read("<p><b>Yes ☒ No ☐</b></p><p>The firm has filed all reports.</p>", "a.html")
    assert [block.kind for block in document.blocks] == ["paragraph", "paragraph"]


def test_japanese_numbering_makes_the_outline(read):
    lines = ["第２【事業の状況】", "４【事業等のリスク】", "(1) 競争について", "競争は激しい。"]
    lines += ["(2) 人材について", "① 採用", "採用は難しい。", "５【研究開発活動】", "特になし。"]
    for document in (read("\n".join(lines), "a.txt"), read("<p>".join(lines), "a.html")):
        assert document.blocks[6].section == (lines[0], lines[1], lines[4], lines[5])
        assert document.blocks[8].section == (lines[0], lines[7])


def test_outside_entities_are_not_resolved(read, tmp_path):
    (secret := tmp_path / "secret").write_text("Hidden words.")
    head = f'<?xml version="1.0"?><!DOCTYPE xbrl [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    assert "Hidden" not in read(head + "<xbrl><ATextBlock>Shown. &e;</ATextBlock></xbrl>").text


def test_tracked_changes_are_accepted_with_a_notice(read):
    def change(document):
        paragraph = f"""<w:p {W}><w:r><w:t xml:space="preserve">Risks </w:t></w:r>
            <w:del><w:r><w:delText>could harm</w:delText></w:r></w:del>
            <w:ins><w:r><w:t>have harmed</w:t></w:r></w:ins><w:r><w:t> us.</w:t></w:r></w:p>"""
        document.element.body.insert(0, parse_xml(paragraph))
        document.sections[0].footer.paragraphs[0].text = "Draft of May"

    with pytest.warns(PhrasemoverWarning, match="tracked changes"):
        document = read(as_docx([], change))
    assert [(b.kind, b.text) for b in document.blocks] == [
        ("paragraph", "Risks have harmed us."),
        ("furniture", "Draft of May"),
    ]


def test_word_counts_nested_lists(read):
    def change(document):
        levels = "".join(
            f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
            for at, (style, text) in enumerate(
                [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
            )
        )
        numbering = document.part.numbering_part.element
        numbering.append(
            parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>')
        )
        numbering.append(
            parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>')
        )
        for depth in (0, 1, 2, 2, 1, 0, 1):
            number = f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr>'
            document.add_paragraph("It applies.")._p.get_or_add_pPr().append(parse_xml(number))

    labels = [block.label for block in read(as_docx([], change)).blocks]
    assert labels == ["1.", "1.1", "(i)", "(ii)", "1.2", "2.", "2.1"]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (as_docx(CONTENT)[:3000], "a.docx", "not a readable Word document"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "a.docx", "password-protected"),
        (as_xbrl(CONTENT)[:-20], "a", "not a readable XBRL"),
        ("<html><img src=a.png></html>", "a", "holds no text"),
    ],
    ids=range(4),
)
def test_an_unreadable_document_gets_one_line(read, data, name, cause):
    with pytest.raises(PhrasemoverError, match=cause) as raised:
        read(data, name)
    assert "\n" not in str(raised.value)


def test_the_limit_on_unpacked_size(read, monkeypatch):
    data = as_docx(CONTENT)
    unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", unpacked - 1)
    with pytest.raises(PhrasemoverError, match=f"limit of {unpacked - 1:,} bytes"):
        read(data)


def test_texts_and_folders_leave_the_furniture_out(tmp_path):
    (tmp_path / "a.html").write_text(as_html(CONTENT))
    (tmp_path / "b.docx").write_bytes(as_docx(CONTENT))
    texts = [text for _, text, _, _ in BLOCKS]
    assert read_document(tmp_path / "a.html").content == "\n\n".join(texts)
    assert [record.text for record in read_corpus(tmp_path)] == ["\n\n".join(texts)] * 2
    assert [record.text for record in read_corpus(tmp_path / "b.docx")] == texts
