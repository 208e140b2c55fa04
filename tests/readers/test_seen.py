"""Changes that show by place, by a drawing or by a field reach the text, or else a warning."""

import io

import openpyxl
import pytest
from documents import R, read_saved, run, texts, word_file
from pdfs import read, written

from phrasemover.readers.workbook import with_signs

HEAD = ["Charge", "Landlord", "Tenant"]
UNSEEN = ["background:black", "color:rgb(254 254 254)", "opacity:.01", "width:0;overflow:hidden"]
UNSEEN += ["-webkit-text-fill-color:#0000", "filter:blur(9px)", "text-indent:-9999px"]
UNSEEN_IN_WORD = [
    '<w:highlight w:val="black"/>',
    '<w:color w:val="ff0000"/><w:shd w:fill="FF0000"/>',
]


def tabbed_in_word(rows):
    return word_file("".join(f"<w:p>{'<w:tab/>'.join(map(run, row))}</w:p>" for row in rows))


def lined_up(rows):
    return "\n".join("".join(cell.ljust(14) for cell in row) for row in rows)


@pytest.mark.parametrize("value", ["5,000", "yes", "X"])
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.txt", lined_up),
        ("a.txt", lambda rows: "\n".join(map("\t".join, rows))),
        ("a.csv", lambda rows: "\n".join(map(",".join, rows)).replace("5,000", '"5,000"')),
        ("a.html", lambda rows: f"<pre>{lined_up(rows)}</pre>"),
        ("a.md", lambda rows: f"```\n{lined_up(rows)}\n```"),
        ("a.docx", tabbed_in_word),
    ],
)
def test_a_typed_table_keeps_its_columns(tmp_path, name, write, value):
    for cells, party in (([value, ""], "Landlord"), (["", value], "Tenant")):
        document = read_saved(tmp_path, write([HEAD, ["Tax", "7", "3"], ["Roof", *cells]]), name)
        assert document.blocks[-1].row.describe() == f"Roof, {party}: {value}"


def test_a_figure_that_spans_rows_is_in_each(tmp_path):
    markup = "<table><tr><td>Tax<td rowspan=2>10<td>3<tr><td>Roof<td>2</table>"
    assert texts(read_saved(tmp_path, markup, "a.html")) == ["Tax | 10 | 3", "Roof | 10 | 2"]


def test_a_sentence_in_a_cell_knows_its_row_and_column(tmp_path):
    duty = "Keeps the roof, the walls and the drains of the building in good repair at all times."
    markup = f"<table><tr><th>{'<th>'.join(HEAD)}<tr><td>Repairs<td><td>{duty}"
    slot = read_saved(tmp_path, markup, "a.html").blocks[-1].slot
    assert (slot.label, slot.heading) == ("Repairs", ("Tenant",))


def test_a_table_without_a_text_column_keeps_its_title(tmp_path):
    document = read_saved(tmp_path, "Rents of May,,\nFlat,Rent,Tax\nEast,5,2\nWest,7,3\n", "a.csv")
    assert texts(document) == ["Rents of May", "Flat | Rent | Tax", "East | 5 | 2", "West | 7 | 3"]


def test_the_other_columns_of_a_table_of_texts_are_named(tmp_path):
    document = read_saved(tmp_path, "id,text,amount\n1,The rent is due.,5\n", "a.csv")
    assert document.text == "The rent is due."
    assert document.warnings == ("only the column text is read, and not amount",)


def test_what_stands_around_the_records_is_read_or_named(tmp_path):
    document = read_saved(tmp_path, "Lease of May,\n\nid,text\n1,Rent is due.\n", "a.csv")
    assert texts(document) == ["Lease of May", "Rent is due."]
    data = '{"fee": 5, "lease": {"term": 9, "clauses": [{"text": "Rent is due."}]}}'
    warnings = read_saved(tmp_path, data, "a.json").warnings
    assert warnings == ("only its records are read, and not fee, term",)


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Flat", "Rent", "Tax"], ["East", 5000, 0.07], ["West", 7000, "=C2"]):
        book.active.append(row)
    book.active["B2"].number_format, book.active["C2"].number_format = '"€"#,##0', "0%"
    book.active["B3"].font = openpyxl.styles.Font(strike=True)
    book.active["A2"].comment = openpyxl.comments.Comment("waived", "")
    for title in ("Terms", "Draft"):
        book.create_sheet(title).append(["text"])
        book[title].append(["Notice is 30 days."])
    book["Draft"].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    document = read_saved(tmp_path, data.getvalue(), "a.xlsx")
    rows = ["Flat | Rent | Tax", "East | €5,000 | 7%", "West | [struck out: 7000]"]
    assert texts(document) == ["Sheet", *rows, "Terms", "Notice is 30 days."]
    assert [w.split()[0] for w in document.warnings] == ["comments", "formulas", "hidden"]


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (-1234.5, '_("$"* #,##0.00_);[Red]_("$"* \\(#,##0.00\\);_("$"* "-"??_)', "$(1,234.5)"),
        (-3, "#,##0;[Red]#,##0", "-3"),
        (-3, '#,##0"円";"△"#,##0"円"', "△3円"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (5, "[$£-809]0", "£5"),
        (5, '0"%"', "5%"),
        (5, 'General" days"', "5 days"),
        (0.25, "# ?/?", "0.25"),
    ],
)
def test_a_figure_of_a_workbook_has_the_signs_of_its_format(value, number_format, expected):
    assert with_signs(value, number_format) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("10<sup>1.5</sup> and $250<sup>1)</sup>", ["10¹·⁵ and $250¹)"]),
        ("2<sup>n</sup>, 2<sup>n+1</sup>, K<sub>a</sub>, CO<sub>2e", ["2^n, 2^(n+1), K_a, CO₂e"]),
        ("Acme<sup>TM</sup> sales<sup>(a)</sup>, 1<sup>st</sup>", ["Acme™ sales(a), 1st"]),
        ("<sup>1 Includes $5,000 of rent.</sup>", ["¹ Includes $5,000 of rent."]),
        ("<p style='font:small-caps 9pt x'>Its <i style=font-variant:normal>rent", ["ITS rent"]),
        ("Pay <bdo dir=rtl>(1<b>9</b>) <bdo dir=ltr>25</bdo></bdo> now", ["Pay 25 (91) now"]),
        ("<p dir=rtl><i style=unicode-bidi:bidi-override>19</i>", ["91"]),
        ("<bdo dir=rtl>שלום</bdo> <bdo dir=ltr>19</bdo> &#x202e;52", ["שלום 19 25"]),
        ("Done <progress max=9 value=5></progress>", ["Done 5"]),
        ("<select size=2><option label=may>x<option selected>must</select>", ["☐ may ☒ must"]),
        ("<style>li::marker{content:'☒ '}</style><ul><li>Paid", ["☒ Paid"]),
        ("<ul style='list-style-type:\"☐ \"'><li>Paid", ["☐ Paid"]),
        (
            "<p style=text-transform:capitalize>its af<b>filiate's</b> rent",
            ["Its Affiliate's Rent"],
        ),
        ("<b style=text-transform:uppercase>as <i style=text-transform:none>is", ["AS is"]),
        ("<base href=//a.example/b/><a href=pay>Pay</a>", ["Pay", "Link: Pay → //a.example/b/pay"]),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2", ["(a+1)/2"]),
        ("<math><msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup>", ["x_1^2"]),
        ("<body text=white bgcolor=black><q>Safe</q>", ["“Safe”"]),
        ("<math><msqrt><mi>x</mi></msqrt></math>", ["√(x)"]),
        ("<p><a href=#b>Terms</a><p id=b>Fees.", ["Terms", "Link: Terms → #Fees.", "Fees."]),
        ("<p><a href=#b>Note 5</a><p><a name=b></a>Note 5. Debt", ["Note 5", "Note 5. Debt"]),
    ],
)
def test_html(tmp_path, markup, expected):
    assert texts(read_saved(tmp_path, markup, "a.html")) == expected


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (run("as ", "<w:caps/>") + run("is", "<w:smallCaps/>"), "AS IS"),
        ('<w:pPr><w:pStyle w:val="P"/></w:pPr>' + run("a") + run("b", '<w:caps w:val="0"/>'), "Ab"),
        (
            '<w:pPr><w:pStyle w:val="P"/></w:pPr>' + run("a") + run("b", '<w:rStyle w:val="C"/>'),
            "Ab",
        ),
        (run("2") + run("n", '<w:vertAlign w:val="superscript"/>'), "2^n"),
        (run("K") + run("a", '<w:position w:val="-6"/>'), "K_a"),
        (f'{run("Pay ")}<w:bdo w:val="rtl">{run("19")}</w:bdo>{run(" now")}', "Pay 91 now"),
    ],
)
def test_word(tmp_path, inside, expected):
    styles = "".join(f'<w:style w:styleId="{s}"><w:rPr><w:caps/></w:rPr></w:style>' for s in "PC")
    data = word_file(f"<w:p>{inside}</w:p>", styles=styles)
    assert texts(read_saved(tmp_path, data, "a.docx")) == [expected]


@pytest.mark.parametrize(
    ("style", "shading", "expected"),
    [
        ("", "", "A"),
        ("", '<w:shd w:val="clear" w:fill="1F3864"/>', "A | B"),
        ('<w:tblStylePr><w:tcPr><w:shd w:fill="1F3864"/></w:tcPr></w:tblStylePr>', "", "A | B"),
        ("<w:rPr><w:strike/></w:rPr>", "", "[struck out: A]"),
    ],
)
def test_a_word_cell_has_the_shading_and_the_styles_around_it(tmp_path, style, shading, expected):
    runs = run("a"), run("b", '<w:color w:val="FFFFFF"/>')
    cells = "".join(f"<w:tc><w:tcPr>{shading}</w:tcPr><w:p>{r}</w:p></w:tc>" for r in runs)
    table = f'<w:tbl><w:tblPr><w:tblStyle w:val="T"/></w:tblPr><w:tr>{cells}</w:tr></w:tbl>'
    styles = f'<w:style w:styleId="T">{style}</w:style><w:style w:type="paragraph" w:default="1" '
    styles += 'w:styleId="a"><w:rPr><w:caps/></w:rPr></w:style>'
    assert texts(read_saved(tmp_path, word_file(table, styles=styles), "a.docx")) == [expected]


def test_an_override_in_plain_text_keeps_the_offsets(tmp_path):
    document = read_saved(tmp_path, "Pay \u202e19\u202c now.", "a.txt")
    assert document.text == "Pay \u200b91\u200b now."


@pytest.mark.parametrize(("numbers", "counts"), [([1], True), ([25], False), ([25, 26], True)])
def test_a_number_at_a_form_feed_is_a_page_number_only_if_it_counts(tmp_path, numbers, counts):
    text = "".join(f"The fee is due.\n\n- {number} -\n\f" for number in numbers) + "It ends."
    block = read_saved(tmp_path, text, "a.txt").blocks[1]
    assert (block.kind == "furniture") == counts


def test_a_product_in_markdown_keeps_its_signs(tmp_path):
    document = read_saved(tmp_path, "It is 2*3*4, *not* 5**円**.", "a.md")
    assert texts(document) == ["It is 2*3*4, not 5円."]


def test_a_raised_letter_in_a_pdf():
    assert read(written("BT/F 12 Tf 72 700 Td(Pay 2)Tj/F 8 Tf 5 Ts(n)Tj ET")).text == "Pay 2^n"


@pytest.mark.parametrize(("cover", "is_named"), [("", True), ("1 g 65 690 40 25 re f 0 g", False)])
def test_a_long_line_through_text_is_named_if_it_shows(cover, is_named):
    document = read(written(f"20 704 m 570 704 l S {cover} BT/F 12 Tf 72 700 Td(Pay)Tj ET"))
    assert (document.text, "long line" in str(document.warnings)) == ("Pay", is_named)


def test_white_text_is_kept_where_an_outside_style_sheet_may_darken_the_page(tmp_path):
    markup = "<link rel=stylesheet href=a.css><p style='color:#fff'>Shown"
    assert read_saved(tmp_path, markup, "a.html").text == "Shown"


def test_a_word_link_keeps_its_fragment(tmp_path):
    link = f'<w:p><w:hyperlink r:id="a" w:anchor="fees">{run("Pay")}</w:hyperlink></w:p>'
    data = word_file(link, f'<Relationship Id="a" Type="{R}/hyperlink" Target="a.html"/>')
    assert texts(read_saved(tmp_path, data)) == ["Pay", "Link: Pay → a.html#fees"]


@pytest.mark.parametrize(
    ("name", "unread", "cause"),
    [
        ("a.html", "<script>document.write('Rent')</script>", "scripts"),
        ("a.html", "<div><template shadowrootmode=open>Rent</template></div>", "scripts"),
        ("a.html", "<svg><path d='M0 4L3 9L9 0'/></svg>", "pictures"),
        ("a.html", "<link rel=stylesheet href=a.css>", "style sheets"),
        ("a.html", "<div style='display:flex;flex-direction:row-reverse'></div>", "boxes"),
        ("a.html", "<style>@import 'a.css';</style>", "style sheets"),
        *(("a.html", f"<b style='{style}'>Rent</b>", "text that is hidden") for style in UNSEEN),
        *(("a.docx", run("Rent", unseen), "text that is hidden") for unseen in UNSEEN_IN_WORD),
        ("a.html", "<ruby><rt>あずま</rt></ruby>", "readings"),
        ("a.docx", "<w:ruby><w:rt/></w:ruby>", "readings"),
        ("a.docx", "<w:pict><x:oval/></w:pict>", "pictures"),
        ("a.docx", "<w:subDoc/>", "an inserted file"),
    ],
)
def test_what_is_not_read_is_named(tmp_path, name, unread, cause):
    data = f"Yes{unread}" if name == "a.html" else word_file(f"<w:p>{run('Yes')}{unread}</w:p>")
    document = read_saved(tmp_path, data, name)
    assert (document.text, [w[: len(cause)] for w in document.warnings]) == ("Yes", [cause])


@pytest.mark.parametrize(
    "mark",
    [
        "-16 0 m -16 5 -9 9 0 9 c 9 9 16 5 16 0 c 16 -5 9 -9 0 -9 c -9 -9 -16 -5 -16 0 c S",
        "20 4 m 23 0 l 29 9 l S",
    ],
    ids=["ring", "tick"],
)
def test_an_answer_that_is_marked_by_a_drawing_is_named(mark):
    document = read(written(f"BT/F 12 Tf 72 700 Td(Yes)Tj ET 1 0 0 1 82 704 cm {mark}"))
    assert (document.text, document.warnings[0][:19]) == ("Yes", "page 1 has pictures")


def test_a_short_xbrl_fact_has_its_unit_and_its_member(tmp_path):
    facts = """<context id="a"><typedMember><region>North</region></typedMember></context>
    <unit id="u"><measure>iso4217:EUR</measure></unit><ATextBlock>No sale fell.</ATextBlock>
    <Shell>No</Shell><Sales contextRef="a" unitRef="u">5</Sales>"""
    found = texts(read_saved(tmp_path, f"<xbrl>{facts}</xbrl>"))
    assert found[2:] == ["Shell | No", "North › Sales (EUR) | 5"]


def test_a_form_in_a_submission(tmp_path):
    form = '<a><shares><value>5</value><note id="F1"/></shares><p><![CDATA[A gift]]></p></a>'
    text = f"<DOCUMENT>\n<TYPE>4\n<TEXT>\n<XML>\n<?xml version='1.0'?>\n{form}\n</XML>\n</TEXT>"
    assert texts(read_saved(tmp_path, text)) == ["shares: 5", "note: F1", "p: A gift"]


def test_a_style_may_show_an_attribute_that_is_empty(tmp_path):
    markup = '<style>p::after{content:attr(title)}</style><p title="">Rent<p title=" due">Tax'
    assert texts(read_saved(tmp_path, markup, "a.html")) == ["Rent", "Tax due"]
