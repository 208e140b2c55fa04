"""One content, written in every format, must give the same blocks."""

import gzip
import html
import io
import random
import re
import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, PhrasemoverWarning
from phrasemover.readers import read_corpus, read_document, read_text
from phrasemover.readers.sentences import document_sentences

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
    return (
        f'<?xml version="1.0"?><x:xbrl xmlns:x="x" xmlns:c="c"><c:Sales>5</c:Sales>{facts}</x:xbrl>'
    )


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


def as_pdf(content, size=(595, 842), columns=1, **style):
    plain = ParagraphStyle("p", spaceAfter=6, **style)
    styles = {
        1: ParagraphStyle("1", plain, fontSize=14, leading=17),
        2: ParagraphStyle("2", plain, fontName="Helvetica-Bold"),
    }
    story, number = [], 0
    for kind, text in content:
        number += kind == "number"
        marker = {"bullet": "\u2013", "number": f"{number}."}.get(kind)
        own = ParagraphStyle("item", plain, leftIndent=24) if marker else styles.get(kind, plain)
        story.append(Table(text, 90) if kind == "table" else Paragraph(text, own, marker))

    def furniture(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(40, size[1] - 25, "Acme Annual Report")
        canvas.drawString(size[0] / 2, 20, str(document.page))

    wide = (size[0] - 60) / columns
    frames = [Frame(30 + wide * at, 40, wide, size[1] - 90) for at in range(columns)]
    pages = [PageTemplate(frames=frames, onPage=furniture)]
    BaseDocTemplate(data := io.BytesIO(), pagesize=size, pageTemplates=pages).build(story)
    return data.getvalue()


def drawn(*pages, **options):
    """A PDF from the (x, y, text) of each page."""
    canvas = Canvas(data := io.BytesIO(), **options)
    for page in pages:
        for x, y, text in page:
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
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


def sentences(document):
    found = document_sentences(document)
    return [s for s in found if document.blocks[s.block].kind != "furniture"]


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (as_html, "a.html"),
        (as_filing, "a"),
        (lambda content: as_filing(content).encode("utf-16"), "a.txt"),
        (as_xbrl, "a.xml"),
        (as_markdown, "a.md"),
        (as_docx, "a"),
        (as_pdf, "a"),
        (lambda content: gzip.compress(as_pdf(content, (300, 260))), "a.pdf.gz"),
    ],
)
def test_every_format_gives_the_same_blocks(read, write, name):
    blocks = body(read(write(CONTENT), name))
    assert [(b.kind, b.text, b.section, b.label) for b in blocks] == BLOCKS
    assert (blocks[7].cells, blocks[7].table) == (("Pumps", "1,200", "(35)"), 0)


def made_up_sentences(count, japanese=False):
    rng = random.Random(0)
    if japanese:
        words = [
            "当社は",
            "売上高が",
            "海外の",
            "為替の影響により",
            "１０％",
            "増加し、",
            "新製品を",
        ]
        return [
            "".join(rng.choices(words, k=rng.randint(4, 14))) + "示した。" for _ in range(count)
        ]
    words = "we sold more third-party pumps to Northern Mines in 2024 despite uncertainty".split()  # noqa: SIM905
    return [
        f"The {' '.join(rng.choices(words, k=rng.randint(4, 30)))} there." for _ in range(count)
    ]


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("style", [{}, {"alignment": 4, "embeddedHyphenation": 1}, "Japanese"])
def test_sentences_run_over_lines_columns_and_pages(read, columns, style):
    expected = made_up_sentences(90, japanese=style == "Japanese")
    joint = "" if style == "Japanese" else " "
    if style == "Japanese":
        pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
        style = {"fontName": "HeiseiMin-W3", "wordWrap": "CJK"}
    content = [("p", joint.join(expected[at : at + 6])) for at in range(0, 90, 6)]
    document = read(as_pdf(content, (480, 330), columns, **style))
    found = sentences(document)
    assert [sentence.text for sentence in found] == expected
    pages = [document.page_at(sentence.start) for sentence in found]
    assert pages == sorted(pages)
    assert {b.text for b in document.blocks if b.kind == "furniture"} == {
        "Acme Annual Report",
        *map(str, range(1, document.page_at(found[-1].end - 1) + 1)),
    }


def drawn_in_japanese(lines):
    """A page from each line's (y, size, text). A space is left as a gap, as browsers leave it."""
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    canvas = Canvas(data := io.BytesIO())
    for y, size, text in lines:
        canvas.setFont("HeiseiMin-W3", size)
        for word in re.finditer(r"\S+", text):
            canvas.drawString(50 + size * word.start(), y, word[0])
    canvas.save()
    return data.getvalue()


def wrapped_in_japanese(text, top, size, pitch):
    starts = enumerate(range(0, len(text), 360 // size))
    return [(top - pitch * line, size, text[at : at + 360 // size]) for line, at in starts]


def test_japanese_in_small_loose_print_at_the_foot_of_the_page_is_prose(read):
    usual, small = ("".join(made_up_sentences(count, japanese=True)) for count in (20, 3))
    lines = wrapped_in_japanese(usual, 780, 12, 16)
    loose = wrapped_in_japanese(small, 0, 9, 20)
    lines += [(y - loose[-2][0] + 30, size, text) for y, size, text in loose[:-1]]
    document = read(drawn_in_japanese(lines))
    assert document.content == usual + "\n\n" + "".join(text for _, _, text in loose[:-1])


def test_a_cross_reference_with_full_width_spaces_is_no_table_and_no_list(read):
    lines = [
        "当期の資金の状況につきましては、次の箇所すなわち「第２ 事業",
        "の状況 経営者による分析 (1)経営成績等の状況のあらましと概要",
        "① 資金の状況」に記載したとおりであります。",
    ]
    data = drawn_in_japanese([(700 - 16 * at, 12, line) for at, line in enumerate(lines)])
    (block,) = read(data).blocks
    assert (block.kind, block.text.replace(" ", "")) == (
        "paragraph",
        "".join(lines).replace(" ", ""),
    )


@pytest.mark.parametrize("in_a_form", [False, True])
@pytest.mark.parametrize("overprints", [[0], [0, 0.3]], ids=["plain", "bold by overprinting"])
def test_characters_drawn_singly_need_no_installed_font(read, in_a_form, overprints):
    # The font is not embedded, so its outlines are those of the machine, which may have none.
    sentence = "当期の利益は△１００百万円となり、ますます減りました。"
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    canvas = Canvas(data := io.BytesIO())
    if in_a_form:
        canvas.beginForm("text")
    canvas.setFont("HeiseiMin-W3", 10)
    for at, character in enumerate(sentence):
        for shift in overprints:
            canvas.drawString(50 + 10 * at + shift, 700, character)
    if in_a_form:
        canvas.endForm()
        canvas.doForm("text")
    canvas.save()
    assert read(data.getvalue()).content == sentence


def test_a_line_that_sticks_out_does_not_move_the_margin(read):
    text = "".join(made_up_sentences(9, japanese=True))
    lines = [(780, 12, "あ" * 36 + "。"), *wrapped_in_japanese(text, 740, 12, 16)]
    assert [block.text for block in read(drawn_in_japanese(lines)).blocks[1:]] == [text]


def test_lines_that_are_wrapped_by_counting_characters(read):
    expected = [sentence.title() for sentence in made_up_sentences(60)]
    lines = textwrap.wrap(" ".join(expected), 70)
    pages = [
        [(50, 700 - 14 * at, line) for at, line in enumerate(lines[first : first + 9])]
        for first in range(0, len(lines), 9)
    ]
    assert [sentence.text for sentence in sentences(read(drawn(*pages)))] == expected


def test_figures_that_line_up_in_a_typewriter_font_are_no_cells(read):
    lines = ["Sales of pumps rose in May 2024,", "when we sold a total of 12 1,200", "ton barges."]
    canvas = Canvas(data := io.BytesIO())
    canvas.setFont("Courier", 10)
    for at, line in enumerate(lines):
        for word in re.finditer(r"\S+", line):
            canvas.drawString(50 + 6 * word.start(), 700 - 12 * at, word[0])
    canvas.save()
    assert read(data.getvalue()).content == " ".join(lines)


def test_a_sentence_that_every_page_repeats_is_no_running_head(read):
    assert len(body(read(drawn(PAGE, PAGE, PAGE)))) == 3


def test_a_turned_page_reads_upright_and_a_watermark_is_furniture(read):
    canvas = Canvas(data := io.BytesIO())
    canvas.rotate(90)
    canvas.drawString(100, -100, "Sales rose in the north and")
    canvas.drawString(100, -114, "fell in the south.")
    canvas.rotate(-45)
    canvas.drawString(300, 100, "DRAFT")
    canvas.save()
    assert [(block.kind, block.text) for block in read(data.getvalue()).blocks] == [
        ("paragraph", "Sales rose in the north and fell in the south."),
        ("furniture", "DRAFT"),
    ]


def test_columns_that_are_drawn_line_by_line(read):
    left = [
        "Sales of pumps rose in the spring,",
        "but they fell again in the autumn.",
        "Costs were",
    ]
    right = ["flat over the whole of the year.", "We expect the same for next year."]
    lines = [
        (x, 700 - 14 * at, t) for x, own in ((50, left), (260, right)) for at, t in enumerate(own)
    ]
    document = read(drawn(sorted(lines, key=lambda line: -line[1])))
    assert " ".join(document.content.split()) == " ".join(left + right)


def test_a_column_of_spaced_out_headings_beside_prose_is_no_table(read):
    expected = made_up_sentences(8)
    page = [(x, 700 - 28 * at, f"Part{at}") for at in range(12) for x in (50, 200)]
    page.append((50, 350, "These parts make up the report."))
    lines = textwrap.wrap(" ".join(expected), 40)
    page += [(260, 700 - 14 * at, line) for at, line in enumerate(lines)]
    assert [sentence.text for sentence in sentences(read(drawn(page)))][-8:] == expected


def test_hyphens_at_line_ends(read):
    lines = [
        "There is much un-",
        "certainty about the long-",
        "term plan and its cost-",
        "cutting.",
    ]
    lines += ["Our cost-cutting goes on."]
    document = read(drawn([(50, 700 - 14 * at, line) for at, line in enumerate(lines)]))
    first = sentences(document)[0].text
    assert first == "There is much uncertainty about the long-term plan and its cost-cutting."
    assert "un-\ncertainty" in document.as_broken(first)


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


def test_a_running_head_that_occurs_once_inside_a_sentence(read):
    markup = "<p>We expect that demand for pumps<p>12<p>Acme Annual Report<p>will fall.<p>12 Fell."
    assert (
        read(markup, "a.html").content == "We expect that demand for pumps will fall.\n\n12 Fell."
    )


def test_cells_that_nearly_touch(read):
    rows = [("Big pumps", "1,200", "(35)"), ("Valves", "80", "75")]
    page = [
        (x, 660 - 14 * at, cell)
        for at, row in enumerate(rows)
        for x, cell in zip((50, 113, 147.5), row, strict=True)
    ]
    assert [block.cells for block in read(drawn(page)).blocks] == rows


def test_bullets_that_are_drawn_as_shapes(read):
    canvas = Canvas(data := io.BytesIO())
    for at, item in enumerate(["pumps for mines", "valves for pipelines"]):
        canvas.circle(60, 704 - 14 * at, 2, stroke=0, fill=1)
        canvas.drawString(72, 700 - 14 * at, item)
    canvas.save()
    assert [(block.kind, block.text) for block in read(data.getvalue()).blocks] == [
        ("list item", "pumps for mines"),
        ("list item", "valves for pipelines"),
    ]


def test_html_gives_what_a_browser_shows(read):
    markup = """<title>T</title><style>.gone {display:none} p.big {font-size:2em}</style>
        <script>var a = "<p>x</p>";</script><p class=big>Out<!-- c -->look</p><p class=gone>No.</p>
        <p>Sales <del>fell</del> ro&shy;se.<br>Costs &lt; 5.</p><p>⻑期の\n⻘写真。</p>"""
    blocks = read(markup + "<div>" * 5000 + "Deep.", "a.html").blocks
    assert [b.text for b in blocks] == [
        "Outlook",
        "Sales rose.",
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


PAGE = [(50, 700, "Sales rose in every region.")]


def test_pages_without_text_are_named(read):
    with pytest.warns(PhrasemoverWarning, match="pages 2-3, 5 have no text"):
        assert len(read(drawn(PAGE, [], [], [(50, 700, "Costs fell.")], [])).blocks) == 2


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (drawn([], []), "a", "no text that can be read, as in a scan"),
        (drawn(PAGE, encrypt="secret"), "a", "encrypted PDF"),
        (drawn(PAGE)[:300], "a", "damaged or cut off"),
        (as_docx(CONTENT)[:3000], "a.docx", "not a readable Word document"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "a.docx", "password-protected"),
        (as_xbrl(CONTENT)[:-20], "a", "not readable XBRL"),
        ("<xbrl><Sales>5</Sales></xbrl>", "a", "without text blocks"),
        ("<html><img src=a.png></html>", "a", "holds no text"),
    ],
    ids=range(8),
)
def test_an_unreadable_document_gets_one_line(read, data, name, cause):
    with pytest.raises(PhrasemoverError, match=cause) as raised:
        read(data, name)
    assert "\n" not in str(raised.value)


def test_limits_on_pages_and_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 1)
    with pytest.raises(PhrasemoverError, match="2 pages, over the limit of 1"):
        read(drawn(PAGE, PAGE))
    data = as_docx(CONTENT)
    unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", unpacked - 1)
    with pytest.raises(PhrasemoverError, match=f"limit of {unpacked - 1:,} bytes"):
        read(data)


def test_texts_and_folders_leave_the_furniture_out(tmp_path):
    (tmp_path / "a.pdf").write_bytes(as_pdf(CONTENT))
    (tmp_path / "b.docx").write_bytes(as_docx(CONTENT))
    texts = [text for _, text, _, _ in BLOCKS]
    assert read_text(tmp_path / "a.pdf") == "\n\n".join(texts)
    assert [record.text for record in read_corpus(tmp_path)] == ["\n\n".join(texts)] * 2
    assert [record.text for record in read_corpus(tmp_path / "b.docx")] == texts
