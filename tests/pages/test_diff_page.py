"""The page of a diff."""

from dataclasses import replace

import pypdfium2
import pytest
import tiny

from phrasemover import Mover, diff
from phrasemover.render.summaries import finding_labels
from phrasemover.results.diff import Item, Movement, Reason, RiskFactor

MARKUP = """<script>window.ran=1</script><img src=x onerror="window.ran=1"> &amp; {{ 1 }} '"""
SUBJECTS = tiny.WORDS[2:4] + tiny.WORDS[9:12] + tiny.WORDS[23:29] + ["growth", "target", "range"]


def filing(day, months, verb, sales):
    first, second = (f"<td>{sales + n:,}</td><td>{3 * sales + n:,}</td>" for n in (0, 7))
    filler = "".join(f"<p>The committee sat on mat {word} and was slow.</p>" for word in tiny.WORDS)
    news = "".join(f"<p>The {word} rate {verb} to 5 percent.</p>" for word in SUBJECTS)
    return f"""<h1>Results</h1>{filler}<p>Net sales by region were as follows (in millions):</p>
        <table><tr><th></th><th>Three Months Ended</th><th>{months} Months Ended</th></tr>
        <tr><th></th><th>{day}, 2025</th><th>{day}, 2025</th></tr>
        <tr><td>Americas:</td><td></td><td></td></tr><tr><td>Net sales</td>{first}</tr>
        <tr><td>Europe:</td><td></td><td></td></tr><tr><td>Net sales</td>{second}</tr></table>
        <h1>Rates</h1>{news}{filler.replace("sat", "sued")}<p>The bond market is weak.</p>"""


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(), "meaning", judge=False)


@pytest.fixture(scope="module")
def result(mover, tmp_path_factory):
    """An item for each of the subjects, the last three in one, and a routine change at the end."""
    old, new = (tmp_path_factory.mktemp("filing") / "report.html" for _ in range(2))
    old.write_text(filing("March 29", "Six", "rose", 95_000))
    new.write_text(filing("June 28", "Nine", "fell", 94_000).replace("is weak", "is, weak"))
    made = diff(old, new, mover)
    last = replace(made.in_order[-1], routine="punctuation")
    prose = [f for f in made.findings if "percent" in (f.lead.new or "")]
    prose.sort(key=lambda finding: finding.lead.place.start)
    items = [*(Item((f,)) for f in prose[:-3]), Item(tuple(prose[-3:]), ("policy",))]
    return replace(made, in_order=[*made.in_order[:-1], last], findings=prose, items=items)


@pytest.fixture(scope="module")
def html(result):
    return result.to_html()


def test_text_stays_text_and_the_page_says_how_it_was_made(show, mover):
    old = f"The rate rose to 5 percent. The cat sat {MARKUP}."
    made = diff(old, old.replace("rose", "fell"), mover)
    (finding,) = made.findings
    change = replace(finding.lead, movements=(Movement(MARKUP, "4", "5", 4, 5),), term="Rate")
    change = replace(change, uses=(made.in_order[1].new_place,))
    made = replace(
        made,
        in_order=[change, *made.in_order[1:]],
        items=[Item((replace(finding, changes=(change,)),))],
        risk_factors=[RiskFactor(MARKUP, "added", change)],
        warnings=tuple(f"the {side} document: {MARKUP}" for side in ("old", "new")),
    )
    page = show(made.to_html(MARKUP, "new\x1b"))
    texts = [MARKUP, *(change.old for change in made.in_order)]
    assert page.locator(".row .old").all_text_contents() == texts
    assert page.text_content(".names .new") == "new\\x1b"
    assert page.locator(".row del, .row ins").all_text_contents() == ["rose", "fell"]
    assert "without a judge" in page.inner_text("#notices") and page.is_visible(".legend")
    assert f"Both documents: {MARKUP}" in page.inner_text("#notices")
    assert MARKUP in page.inner_text("#risks") and page.text_content("[data-count=risks]") == "1"
    assert f"{MARKUP} 4 → 5 +25.0%" in page.inner_text(".reasons")
    page.click(".uses a")
    assert page.text_content(".current .new") == texts[-1]
    assert "without a judge" not in replace(made, judged=True).to_html()


def test_each_figure_stands_under_its_period_with_its_group_and_unit(show, html):
    page = show(html)
    for table in (page.locator("#tables .table"), page.locator("#text .table")):
        for figure, period in (("94,000", "Three Months"), ("282,000", "Nine Months")):
            cell, head = (table.locator("th, td", has_text=text) for text in (figure, period))
            assert cell.bounding_box()["x"] == head.bounding_box()["x"]
        labels = table.locator("tr:not(.header) th").all_text_contents()
        assert labels == ["Americas:", "Net sales", "Europe:", "Net sales"]
        assert table.locator(".header del, .header ins").all_text_contents()[:4] == [
            *("Six Months Ended", "Nine Months Ended", "March 29, 2025", "June 28, 2025")
        ]
    assert "in millions" in page.inner_text("#tables .caption")


def test_a_copied_link_opens_on_its_change(show, html, result):
    page = show(html, f"#change-{len(result.in_order)}")  # the routine one
    assert page.text_content(".current .new") == "The bond market is, weak."
    assert 0 < page.locator(".current").bounding_box()["y"] < page.viewport_size["height"]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click(".finding .copy >> nth=2")
    link = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(link)
    assert page.text_content(".current .new") == f"The {SUBJECTS[2]} rate fell to 5 percent."
    assert 0 < page.locator(".current").bounding_box()["y"] < page.viewport_size["height"]


def test_paper_has_every_listed_change_and_the_filter(show, html, printed):
    page = show(html)
    assert page.locator(".ranked > li:visible").count() == 10
    text = printed(page)
    assert all(f"The {word} rate" in text for word in SUBJECTS)
    assert "282,007" in text and "The bond market is" in text and "Filtered" not in text
    page.fill("#find", "fish")
    text = printed(page)
    assert "Filtered: “fish”" in text and "The fish rate" in text and "The dog rate" not in text


def test_paper_repeats_the_periods_on_every_sheet_of_a_table(show, html):
    page = show(html)
    page.add_style_tag(content="#tables .data { height: 800px }")
    sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())]
    first, second = (next(s for s in sheets if figure in s) for figure in ("282,000", "282,007"))
    assert first != second and "Nine Months" in first and "Nine Months" in second


def test_reasons_are_plain_words_or_nothing(show, result):
    finding = result.findings[0]
    kinds = ("content as marked", "meaning", "direction")
    change = replace(finding.lead, reasons=tuple(Reason(k, ("rose",), ("fell",)) for k in kinds))
    in_order = [change if other is finding.lead else other for other in result.in_order]
    item = Item((replace(finding, changes=(change,)),))
    page = show(replace(result, in_order=in_order, items=[item]).to_html())
    assert page.inner_text(".reasons") == "the direction turned: rose → fell"
    for kind, said in (("number", ["changed"]), ("direction", ["changed", "says the opposite"])):
        change = replace(change, relation="opposite", reasons=(Reason(kind, ("5",), ("4",)),))
        assert finding_labels(replace(finding, changes=(change,)), "en") == said


def test_the_search_reaches_folded_findings_and_the_full_text_marks_gaps(show, html, result):
    page = show(html)
    assert page.locator(".gap, #text .item[hidden]").count() == 0
    for typed in ('"range rate fell to"', "RANGE rate rose"):
        page.fill("#find", typed)
        assert page.locator(".finding:visible").count() == 1
        assert "The range rate" in page.inner_text(".finding:visible")
    hidden = sum(int(text.split()[0]) for text in page.locator("div.gap").all_text_contents())
    assert hidden == page.locator("#text .item[hidden]").count() > 100
    page.fill("#find", "282,007")
    assert page.locator("#tables .data:visible").count() == 1
    assert page.is_visible("#tables .header >> nth=0") and page.is_visible("#text .header >> nth=0")


def test_counts_follow_the_filter_and_the_place_is_kept(show, html):
    page = show(html)
    assert page.text_content("[data-count=changed]") == "14"
    page.fill("#find", "t rate")  # cat, market, profit and target
    assert page.text_content("[data-count=changed]") == "4"
    page.locator("#find").blur()
    for key in "nnnnp" + "n":
        page.keyboard.press(key)
    assert page.text_content("#position") == "4 of 4"
    page.fill("#find", "")
    assert page.text_content("#position") == "12 of 12"
    assert page.inner_text(".current h3") == "policy (3 places)"
    assert 0 < page.locator(".current").bounding_box()["y"] < page.viewport_size["height"]
    page.uncheck("[value=changed]")
    assert page.locator(".ranked > li:visible").count() == 0 and page.is_visible(".nothing")
    page.check("[value=changed]")
    page.select_option("[name=section]", label="Results")
    assert page.text_content("[data-count=changed]") == "0" and page.is_visible("#tables")
    page.select_option("[name=section]", "")
    page.select_option("[name=routine]", "only")
    assert page.locator(".item:visible").count() == page.locator("[data-routine]:visible").count()
    page.locator("#outline a", has_text="Rates").click()
    assert page.text_content(".current .new") == "Rates"


def test_a_phone_keeps_figures_whole_and_next_in_reach(show, html, mover):
    page = show(html)
    page.set_viewport_size({"width": 390, "height": 700})
    page.locator("#tables td ins >> nth=0").scroll_into_view_if_needed()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    lines = """all => all.map(figure => { const range = new Range();
        range.selectNodeContents(figure); return range.getClientRects().length })"""
    assert set(page.eval_on_selector_all("#tables td ins", lines)) == {1}
    assert page.evaluate("scrollY") > 700 and 0 < page.locator("#next").bounding_box()["y"] < 700
    old = "".join(f"The {word} rate of the bank rose to 1-1/4 percent. " for word in SUBJECTS)
    page = show(diff(old, old.replace("1-1/4", "2-3/4"), mover).to_html())
    assert set(page.eval_on_selector_all(".ranked :is(del, ins):visible", lines)) == {1}


def test_a_japanese_page_has_japanese_labels(show, result):
    page = show(replace(result, lang="ja").to_html())
    assert page.inner_text("h1") == "変更点" and page.get_attribute("html", "lang") == "ja"
    assert page.inner_text("#more") == "さらに表示（残り2件）"
