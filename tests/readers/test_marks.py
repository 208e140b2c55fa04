"""What a person sees in HTML, Markdown and Word files, and the warnings for what is left out."""

import pytest
from documents import R, read_saved, run, texts, word_file

from phrasemover import PhrasemoverError, PhrasemoverWarning
from phrasemover.readers import read_document


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<head><title>T</title><main>Shown</main><body>", ["Shown"]),
        ("<style>.a{display:none}.b{display:flex}</style><p class='b a'>Shown", ["Shown"]),
        ("<style>.a.b{display:block}.a{display:none}</style><p class='a b'>Shown", ["Shown"]),
        ("<style media=print>p{display:none}</style><p>Shown", ["Shown"]),
        (
            "<style>p{display:none}@media(min-width:40em){p{display:block}}</style><p>Shown",
            ["Shown"],
        ),
        ("<style>@media(max-width:600px){p{display:none}}</style><p>Shown", ["Shown"]),
        ("<style>p::after{content:' (net)'}</style><p>Price", ["Price (net)"]),
        (
            "<style>:root{--line:line-through}p{text-decoration:var(--cut,none)}</style>"
            "<p style='--cut:var(--line)'>Pay<p>On",
            ["[struck out: Pay]", "On"],
        ),
        ("<style>p{--d:'5';&::after{content:' ' var(--d) ' days'}}</style><p>In", ["In 5 days"]),
        (
            "<style>b,div{p{text-decoration:line-through}}</style><p>On<div><p>Pay",
            ["On", "[struck out: Pay]"],
        ),
        ("<style>p{display:none;@media screen{display:block}}</style><p>Shown", ["Shown"]),
        ("<style>p{--a:var(--a)var(--a);color:var(--a)}</style><p>Shown", ["Shown"]),
        ("<style>p::before{counter-reset:c 5;content:counter(c)}</style><p> days", ["5 days"]),
        ("<ol start=3><li>Up.</li><ol><li>In.</ol><div><li>On.", ["3. Up.", "1. In.", "4. On."]),
        ("<p style='visibility:hidden'>) <b style='visibility:visible'>Shown", ["Shown"]),
        ("<body bgcolor=black><p style='color:#fff'>Shown", ["Shown"]),
        ("<?xml version='1.0'?><html><title/><p>Shown</p></html>", ["Shown"]),
        ("<svg><title>T</title><text>Shown</text></svg>", ["Shown"]),
        ("$250<sup>1</sup> for 6<sup>1</sup>/<sub>2</sub>%", ["$250¹ for 6 1/2%"]),
        ("10<span style='position:relative;top:-3pt'>6</span> on the 2<sup>nd", ["10⁶ on the 2nd"]),
        ("Pay <s>all</s><s> costs</s>.", ["Pay [struck out: all costs]."]),
        ("<input type=radio checked>Yes<input type=radio>No", ["☒ Yes ☐ No"]),
        (
            "It <select><option>may<option selected>must</select> pay <input value=5>",
            ["It must pay 5"],
        ),
        ("Yes <font face=Wingdings>&#254;</font> <font face=Symbol>&#179;</font>", ["Yes ☑ ≥"]),
        ("<p>□ Yes<p>■ No<p>- 5%<p>• Pumps", ["□ Yes", "No", "- 5%", "Pumps"]),
        ("<ol reversed style='list-style:upper-roman'><li>Up.<li>On.", ["II. Up.", "I. On."]),
        ("<div style='display:flex'><span>(a)</span><div>Pay it.</div></div>", ["(a) Pay it."]),
        (
            "Pay <a href=a.html>here</a> <a href=#top>now</a>.",
            ["Pay here now.", "Link: here → a.html"],
        ),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", ["1/2"]),
        ("<meta charset=iso-8859-15><p>€500".encode("iso-8859-15"), ["€500"]),
        ("<meta charset=shift_jis><p>売上高".encode("cp932"), ["売上高"]),
    ],
)
def test_html(tmp_path, markup, expected):
    document = read_saved(tmp_path, markup, "a.html")
    assert (texts(document), document.warnings) == (expected, ())


def test_clauses_that_a_style_sheet_counts_have_their_numbers(tmp_path):
    style = """section{counter-reset:c} h2{counter-increment:h} body{counter-reset:h 3}
    h2::before{content:"Article " counter(h, upper-roman) " "}
    div::before{counter-increment:c;content:counters(c, ".") ". "}"""
    body = "<h2>Fees</h2><section><div>Pay.<section><div>Now.</div><div>All.</div></section></div>"
    document = read_saved(tmp_path, f"<style>{style}</style>{body}<div>Wait.", "a.html")
    assert texts(document) == ["Article IV Fees", "1. Pay.", "1.1. Now.", "1.2. All.", "2. Wait."]


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>",
        "<style>html{--shown:none}</style><p style='display:var(--shown)'>",
        "<style>div > p{display:none!important}</style><div><p style='display:block'>",
        *(f"<p style='{css}'>" for css in ("visibility:hidden", "color:white", "opacity:0")),
        *(f"<p style='{css}'>" for css in ("font-size:0", "position:absolute;left:-9999px")),
    ],
)
def test_hidden_html_is_left_out_with_a_warning(tmp_path, hidden):
    (tmp_path / "a.html").write_text(f"<p>The price is firm.</p>{hidden}We would accept less.")
    with pytest.warns(PhrasemoverWarning, match=r"a\.html: text that is hidden"):
        document = read_document(tmp_path / "a.html")
    assert document.text == "The price is firm."
    assert document.warnings[0].endswith("(after “The price is firm.”)")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pay <Acme Holdings> or <a company>.", ["Pay <Acme Holdings> or <a company>."]),
        ("Use <title>.\n\nThen pay.", ["Use <title>.", "Then pay."]),
        ("A fee.[^1]\n\n[^1]: $5,000", ["A fee.¹", "¹ $5,000"]),
        ("- [x] Signed\n- [ ] Paid", ["☒ Signed", "☐ Paid"]),
        ("Pay ~~all~~ costs.", ["Pay [struck out: all] costs."]),
        ("|Fee|Due|\n|-|-|\n|Rent|5|late|", ["Fee | Due", "Rent | 5 | late"]),
    ],
)
def test_markdown(tmp_path, text, expected):
    assert texts(read_saved(tmp_path, text, "a.md")) == expected


def test_markdown_that_is_too_deep_is_refused_and_not_cut(tmp_path):
    assert texts(read_saved(tmp_path, "- " * 60 + "Deep.\n\nEnd.", "a.md")) == ["Deep.", "End."]
    with pytest.raises(PhrasemoverError, match="nests"):
        read_saved(tmp_path, "- " * 120 + "Deep.\n\nEnd.", "a.md")


def field(instruction, result=None, data=""):
    begin, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}">{data}</w:fldChar></w:r>'
        for kind in ("begin", "end")
    )
    shown = "" if result is None else f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{result}'
    return begin + instruction + shown + end


def instruction(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


CHOICES = '<w:result w:val="1"/><w:listEntry w:val="may"/><w:listEntry w:val="may not"/>'
HALF = "<m:oMath><m:f><m:num><m:t>a+1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>"


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (f"<x:new>{run('Kept')}<x:text> too</x:text></x:new>", "Kept too"),
        (run("$250") + run("1", '<w:vertAlign w:val="superscript"/>'), "$250¹"),
        (run("Pay ") + run("all", "<w:dstrike/>"), "Pay [struck out: all]"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>' + run(" 3"), "≥ 3"),
        (field("", None, "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "☒"),
        (field("", None, f"<w:ffData><w:ddList>{CHOICES}</w:ddList></w:ffData>"), "may not"),
        (field(instruction("IF") + field("", run("F")), run("Madam")), "Madam"),
        (field(instruction(r"EQ \* jc2 \o\ad(\s\up 9(かし),瑕疵)")), "瑕疵"),
        (HALF, "(a+1)/2"),
    ],
)
def test_word(tmp_path, inside, expected, strict):
    assert read_saved(tmp_path, word_file(f"<w:p>{inside}</w:p>", strict=strict)).text == expected


def test_word_says_what_it_leaves_out(tmp_path):
    hidden = run("Or less.", '<w:rStyle w:val="H"/>') + run(
        "Far less.", '<w:color w:val="FFFFFF"/>'
    )
    others = "<w:r><w:commentReference/><w:drawing><x:blip/></w:drawing></w:r>"
    styles = '<w:style w:styleId="H"><w:rPr><w:vanish/></w:rPr></w:style>'
    document = read_saved(
        tmp_path, word_file(f"<w:p>{run('Firm.')}{hidden}{others}</w:p>", styles=styles)
    )
    assert document.text == "Firm."
    assert [warning.split()[0] for warning in document.warnings] == ["text", "comments", "pictures"]
    assert all(warning.endswith("(after “Firm.”)") for warning in document.warnings)


def test_a_word_paragraph_is_followed_by_its_links_and_notes(tmp_path):
    link = f'<w:hyperlink r:id="a">{run("here")}</w:hyperlink>'
    link += '<w:r><w:footnoteReference w:id="2"/></w:r>'
    data = word_file(
        f"<w:p>{run('Pay ')}{link}</w:p><w:p>{run('The end.')}</w:p>",
        f'<Relationship Id="a" Type="{R}/hyperlink" Target="a.html"/>',
        footnotes=f'<w:footnote w:id="2"><w:p>{run("By May.")}</w:p></w:footnote>',
    )
    expected = ["Pay here¹", "Link: here → a.html", "By May.", "The end."]
    assert texts(read_saved(tmp_path, data)) == expected


def test_word_notes_are_marked_where_they_stand_and_counted_in_each_paragraph(tmp_path):
    a, b, c = (f'<w:r><w:footnoteReference w:id="{key}"/></w:r>' for key in "abc")
    notes = "".join(
        f'<w:footnote w:id="{key}"><w:p><w:r><w:footnoteRef/></w:r>{run(f" See {key}.")}</w:p>'
        "</w:footnote>"
        for key in "abc"
    )
    body = f"<w:p>{run('Rent')}{a}{run(' is $250')}{b}</w:p><w:p>{run('Pay.')}{c}</w:p>"
    expected = ["Rent¹ is $250²", "¹ See a.", "² See b.", "Pay.¹", "¹ See c."]
    assert texts(read_saved(tmp_path, word_file(body, footnotes=notes))) == expected


def test_word_clauses_in_heading_styles_are_cited_by_number(tmp_path):
    rules = [("%1.", "decimal", ""), ("%1.%2", "decimal", '<w:lvlRestart w:val="0"/>')]
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{style}"/>{more}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (text, style, more) in enumerate([*rules, ("(%3)", "lowerRoman", "")])
    )
    numbering = f"""<w:abstractNum w:abstractNumId="1"><w:styleLink w:val="L"/>{levels}
        </w:abstractNum>
        <w:abstractNum w:abstractNumId="2"><w:numStyleLink w:val="L"/></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="2"/></w:num>"""
    lines = [
        (0, "Fees"),
        (1, "The buyer pays:"),
        (2, "the rent."),
        (0, "Term"),
        (1, "It is a year."),
    ]
    body = "".join(
        f'<w:p><w:pPr><w:outlineLvl w:val="{depth}"/><w:numPr><w:ilvl w:val="{depth}"/>'
        f'<w:numId w:val="1"/></w:numPr></w:pPr>{run(text)}</w:p>'
        for depth, text in lines
    )
    blocks = read_saved(tmp_path, word_file(body, numbering=numbering)).blocks
    assert [block.clause for block in blocks] == ["1", "1.1", "1.1(i)", "2", "2.2"]
    assert [block.section for block in blocks] == [("1. Fees",)] * 3 + [("2. Term",)] * 2
