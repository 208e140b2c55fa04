"""A PDF's words as lines, paragraphs and columns, with its furniture set aside."""

import io
import random
import re
import textwrap

import pytest
from pdfs import body, drawn, painted, read, texts
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

from phrasemover.readers.sentences import document_sentences

PAGE = [(50, 700, "Sales rose in every region.")]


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


def sentences(document):
    found = document_sentences(document)
    return [s for s in found if document.blocks[s.block].kind != "furniture"]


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
def test_sentences_run_over_lines_columns_and_pages(columns, style):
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


def test_japanese_in_small_loose_print_at_the_foot_of_the_page_is_prose():
    usual, small = ("".join(made_up_sentences(count, japanese=True)) for count in (20, 3))
    lines = wrapped_in_japanese(usual, 780, 12, 16)
    loose = wrapped_in_japanese(small, 0, 9, 20)
    lines += [(y - loose[-2][0] + 30, size, text) for y, size, text in loose[:-1]]
    document = read(drawn_in_japanese(lines))
    assert document.content == usual + "\n\n" + "".join(text for _, _, text in loose[:-1])


def test_a_cross_reference_with_full_width_spaces_is_no_table_and_no_list():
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
def test_characters_drawn_singly_need_no_installed_font(in_a_form, overprints):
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


def test_a_line_that_sticks_out_does_not_move_the_margin():
    text = "".join(made_up_sentences(9, japanese=True))
    lines = [(780, 12, "あ" * 36 + "。"), *wrapped_in_japanese(text, 740, 12, 16)]
    assert [block.text for block in read(drawn_in_japanese(lines)).blocks[1:]] == [text]


def test_lines_that_are_wrapped_by_counting_characters():
    expected = [sentence.title() for sentence in made_up_sentences(60)]
    lines = textwrap.wrap(" ".join(expected), 70)
    pages = [
        [(50, 700 - 14 * at, line) for at, line in enumerate(lines[first : first + 9])]
        for first in range(0, len(lines), 9)
    ]
    assert [sentence.text for sentence in sentences(read(drawn(*pages)))] == expected


def test_figures_that_line_up_in_a_typewriter_font_are_no_cells():
    lines = ["Sales of pumps rose in May 2024,", "when we sold a total of 12 1,200", "ton barges."]
    canvas = Canvas(data := io.BytesIO())
    canvas.setFont("Courier", 10)
    for at, line in enumerate(lines):
        for word in re.finditer(r"\S+", line):
            canvas.drawString(50 + 6 * word.start(), 700 - 12 * at, word[0])
    canvas.save()
    assert read(data.getvalue()).content == " ".join(lines)


def test_a_sentence_that_every_page_repeats_is_no_running_head():
    assert len(body(read(drawn(PAGE, PAGE, PAGE)))) == 3


def test_columns_that_are_drawn_line_by_line():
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


def test_a_column_of_spaced_out_headings_beside_prose_is_no_table():
    expected = made_up_sentences(8)
    page = [(x, 700 - 28 * at, f"Part{at}") for at in range(12) for x in (50, 200)]
    page.append((50, 350, "These parts make up the report."))
    lines = textwrap.wrap(" ".join(expected), 40)
    page += [(260, 700 - 14 * at, line) for at, line in enumerate(lines)]
    assert [sentence.text for sentence in sentences(read(drawn(page)))][-8:] == expected


def test_hyphens_at_line_ends():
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


def test_cells_that_nearly_touch():
    rows = [("Big pumps", "1,200", "(35)"), ("Valves", "80", "75")]
    page = [
        (x, 660 - 14 * at, cell)
        for at, row in enumerate(rows)
        for x, cell in zip((50, 113, 147.5), row, strict=True)
    ]
    assert [block.cells for block in read(drawn(page)).blocks] == rows


def test_bullets_that_are_drawn_as_shapes():
    canvas = Canvas(data := io.BytesIO())
    for at, item in enumerate(["pumps for mines", "valves for pipelines"]):
        canvas.circle(60, 704 - 14 * at, 2, stroke=0, fill=1)
        canvas.drawString(72, 700 - 14 * at, item)
    canvas.save()
    assert [(block.kind, block.text) for block in read(data.getvalue()).blocks] == [
        ("list item", "pumps for mines"),
        ("list item", "valves for pipelines"),
    ]


def test_headings_lists_and_tables():
    content = [
        (1, "Item 1. Business"),
        (2, "Products"),
        ("p", "We sell these lines:"),
        ("bullet", "Pumps for mines and farms."),
        ("table", [["Segment", "2024"], ["Pumps", "1,200"]]),
        ("number", "Prices may fall."),
    ]
    blocks = body(read(as_pdf(content * 4, (300, 260))))
    assert [(block.kind, block.text, len(block.section)) for block in blocks[:6]] == [
        ("heading", "Item 1. Business", 1),
        ("heading", "Products", 2),
        ("paragraph", "We sell these lines:", 2),
        ("list item", "Pumps for mines and farms.", 2),
        ("table row", "Segment | 2024", 2),
        ("table row", "Pumps | 1,200", 2),
    ]


def test_italic_letters_drawn_singly_keep_their_spaces_and_twins():
    title = "Effect of Foreign Offers of Staff"

    def paint(canvas):
        canvas.setFont("Times-BoldItalic", 10)
        x = 50
        for position, letter in enumerate(title):
            if letter != " ":
                canvas.drawString(x, 700, letter)
            x += canvas.stringWidth(letter) - 0.5 * title.startswith("ff", position)

    assert texts(read(painted(paint))) == [title]


@pytest.mark.parametrize(("pages", "kind"), [(1, "paragraph"), (3, "furniture")])
def test_a_watermark_is_furniture_only_if_it_recurs(pages, kind):
    def paint(canvas):
        canvas.rotate(90)
        canvas.drawString(100, -100, f"Sales rose in {'abc'[canvas.getPageNumber() - 1]} and")
        canvas.drawString(100, -114, f"fell in {'xyz'[canvas.getPageNumber() - 1]}.")
        canvas.rotate(-45)
        canvas.drawString(300, 100, "DRAFT")

    blocks = read(painted(*[paint] * pages)).blocks
    assert [(block.kind, block.text) for block in blocks[:2]] == [
        ("paragraph", "Sales rose in a and fell in x."),
        (kind, "DRAFT"),
    ]


def test_small_print_in_the_margin_is_content():
    def paint(canvas):
        canvas.drawString(50, 700, "The fee is due on signing.")
        canvas.setFont("Helvetica", 6)
        canvas.drawString(50, 20, "Not refundable")

    assert texts(read(painted(paint))) == ["The fee is due on signing.", "Not refundable"]


@pytest.mark.parametrize(
    ("x", "step", "pitch"), [(20, 1, 14), (20, 5, 14), (540, 1, 14), (20, 1, 24)]
)
def test_line_numbers_in_the_margin_are_furniture(x, step, pitch):
    expected = made_up_sentences(14)
    lines = textwrap.wrap(" ".join(expected), 65)
    page = [(60, 780 - pitch * row, line) for row, line in enumerate(lines)]
    page += [(x, 780 - pitch * (n - 1), str(n)) for n in range(step, len(lines) + 1, step)]
    assert [sentence.text for sentence in sentences(read(drawn(page)))] == expected


def test_the_numbers_of_rows_are_no_line_numbers():
    rows = [(str(n), name, "Owned") for n, name in enumerate(["Ames", "Bray", "Cork", "Dorf"], 1)]
    page = [(50 + 90 * x, 700 - 14 * y, t) for y, row in enumerate(rows) for x, t in enumerate(row)]
    assert [block.cells for block in body(read(drawn(page)))] == rows


def test_vertical_japanese():
    text = "当期の売上高は海外の需要により増加し、利益も前期を上回る結果となりました。"
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))

    def paint(canvas):
        canvas.setFont("HeiseiMin-W3", 12)
        for position, character in enumerate(text):
            canvas.drawString(500 - 18 * (position // 20), 700 - 12 * (position % 20), character)

    assert texts(read(painted(paint))) == [text]


def test_words_broken_in_either_column_show_that_the_document_hyphenates():
    filler = ["The buyer pays the rent of the plant and"] * 50
    left = [
        *filler,
        "it must give a report on the produc-",
        "tivity of the site and on its neu-",
    ]
    left += ["tral stance, as productivity may fall."]
    right = [*filler, "the seller keeps all of the deposit for it", *filler[:2], "so it ends."]
    left[5:7] = [
        "The buyer pays the rent and the depo-",
        "sit of the plant to the seller of it and",
    ]
    page = [
        (x, 780 - 14 * number, line)
        for x, lines in ((50, left), (320, right))
        for number, line in enumerate(lines)
    ]
    assert "its neutral stance" in read(drawn(page)).text
