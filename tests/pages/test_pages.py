"""The pages, opened from files in headless Chromium."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import tiny

from phrasemover import Lexicon, Mover, diff, timeline
from phrasemover.results.diff import Finding

MARKUP = """<script>window.ran=1</script><img src=x onerror="window.ran=1"> &amp; {{ 1 }} '"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--no-first-run"])
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open a page, and fail if it asks for anything else or a script goes wrong."""
    faults, page = [], browser.new_page()
    file = tmp_path / "page.html"
    page.on("request", lambda r: r.url.startswith(file.as_uri()) or faults.append(r.url))
    page.on("pageerror", lambda error: faults.append(error))

    def open_page(html):
        file.write_text(html, "utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    assert page.evaluate("window.ran") is None
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(), lexicon=Lexicon({"kick the bucket": "die <b>"}))


def test_texts_are_shown_as_written(show, mover):
    first, second = f"the cat  {MARKUP}\nkick the bucket 猫", "a dog, die!"
    alignment = mover.align(first, second)
    page = show(alignment.to_html())
    assert (page.text_content("#source"), page.text_content("#target")) == (first, second)
    assert page.text_content("#source .phrase") == "kick the bucket"
    assert page.get_attribute("#source .phrase", "data-meaning") == "die <b>"
    assert "猫" in page.locator("#source .skipped").all_text_contents()
    assert page.locator("#links path").count() == len(alignment.flows)
    assert page.locator(".map [id^=cell]").count() == len(alignment.flows)


def test_the_page_leads_with_the_relation_the_edits_and_the_links(show, tiny_judge):
    first, second = f"the bank rate rose {MARKUP}", f"the bank rate fell slow {MARKUP}"
    alignment = Mover(tiny.random_vectors(64), "claim", judge=tiny_judge).align(first, second)
    page = show(alignment.to_html())
    assert page.text_content("#relation") == alignment.relation
    assert (page.text_content("#first"), page.text_content("#second")) == (first, second)
    assert "rose → fell slow" in page.text_content("#edits tbody")
    assert page.locator("#lines path").count() == len(alignment.links) > 0
    page.hover("#first .word >> text=bank")
    assert page.locator("#second .lit").all_text_contents() == ["bank"]


def test_hover_and_focus_light_up_partners(show):
    page = show(Mover(tiny.TOY, "wmd").align("cat dog", "dog kitty").to_html())
    page.keyboard.press("Tab")
    assert page.locator(".unit.lit").all_text_contents() == ["kitty"]
    page.hover("#target-0")
    assert page.locator("#source .lit").all_text_contents() == ["dog"]
    assert "dog (100%" in page.text_content("#detail")


def test_units_are_shaded_by_cost(show):
    page = show(Mover(tiny.TOY, "wrd").align("cat dog", "kitty cat").to_html())
    styles = [page.get_attribute(f"#source-{place}", "style") for place in (0, 1)]
    assert styles == ["--shade:0.0", "--shade:1.0"]


@pytest.mark.parametrize(("method", "maps"), [("cosine", 0), ("wmd", 1), ("fgw", 3)])
def test_each_method_has_its_maps(show, onnx_bert, method, maps):
    mover = Mover(onnx_bert, method, units="subwords", special_tokens=True)
    page = show(mover.align("the banks sued", "a fund").to_html())
    assert page.locator(".map").count() == maps
    assert page.text_content("#source") == "[CLS]the banks sued[SEP]"


def test_a_long_alignment_draws_only_the_chosen_links(show, mover):
    first, second = (" ".join(tiny.random_texts(50, seed)) for seed in (1, 2))
    page = show(mover.align(first, second).to_html())
    assert "in blocks of" in page.text_content("figcaption")
    assert page.locator("#links path").count() == 0
    page.focus("#source-3")
    assert page.locator("#links path").count() == page.locator(".unit.lit").count() > 0


def test_the_diff_page(show, mover):
    old = f"The rate rose to 5 percent. The cat sat {MARKUP}."
    result = diff(old, old.replace("rose", "fell"), mover)
    page = show(result.to_html(MARKUP, "new\x1b"))
    assert page.locator(".row .old").all_text_contents() == [
        MARKUP,
        *(change.old for change in result.in_order),
    ]
    assert page.text_content(".names .new") == "new\\x1b"
    assert page.locator(".row del, .row ins").all_text_contents() == ["rose", "fell"]
    page.click(".ranked a")
    assert page.locator(".row.changed:target").count() == 1
    page.check("#hide")
    assert not page.is_visible(".row.same")


@pytest.fixture(scope="module")
def filings(mover):
    examples = Path(__file__).parents[2] / "examples"
    return diff(examples / "filing-2024.md", examples / "filing-2025.md", mover)


def test_routine_changes_are_folded_and_table_rows_apart(show, filings):
    page = show(filings.to_html())
    ranked = page.inner_text("#findings")
    assert "Product recall" in ranked and "Note 8" not in ranked and "397.2" not in ranked
    assert page.locator("#tables tr", has_text="Net sales").inner_text().split() == [
        *("Net", "sales", "412.6", "388.1", "397.2", "412.6")
    ]
    routine = page.locator("[data-routine]:visible")
    assert routine.count() == 0
    page.select_option("[name=routine]", "only")
    assert (
        page.locator(".item:visible").count()
        == routine.count()
        == 2 * len(filings.routine_changes)
        > 0
    )


def test_filters_and_outline(show, filings):
    judged = filings.findings[0].lead
    with_relation = replace(judged, relation="opposite")
    result = replace(
        filings,
        in_order=[with_relation if change is judged else change for change in filings.in_order],
        findings=[Finding((with_relation,)), *filings.findings[1:]],
    )
    page = show(result.to_html())
    listed = page.locator(".ranked > li:visible")
    page.select_option("[name=relation]", "opposite")
    assert listed.count() == 1
    page.select_option("[name=relation]", "")
    page.uncheck("[value=changed]")
    assert listed.count() == sum(f.lead.kind != "changed" for f in result.findings) > 0
    page.check("[value=changed]")
    page.locator("#outline a", has_text="Risk Factors").click()
    assert page.text_content(".current .new") == "Item 1A. Risk Factors"
    risks = page.locator("option", has_text="Risk Factors").get_attribute("value")
    page.select_option("[name=section]", risks)
    assert listed.count() == sum("Item 1A. Risk Factors" in f.lead.section for f in result.findings)


def test_keys_step_through_the_changes_and_past_the_first_ten(show, mover):
    old = " ".join(f"The {word} rate rose to 5 percent." for word in tiny.WORDS[10:24])
    page = show(diff(old, old.replace("rose", "fell"), mover).to_html())
    assert page.locator(".ranked > li:visible").count() == 10
    for key in "n" * 12 + "p":
        page.keyboard.press(key)
    assert page.text_content(".current .rank") == "11" and page.is_visible(".current")


def test_pages_fit_a_phone_and_follow_the_colour_scheme(show, mover):
    old = f"The rate rose to 5 percent {'w' * 200}."
    for result in (mover.align(old, "a cat"), diff(old, old.replace("5", "6"), mover)):
        page = show(result.to_html())
        page.set_viewport_size({"width": 340, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        grounds = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            grounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(grounds) == 2


def test_several_results_in_a_notebook_do_not_clash(show, mover):
    results = [mover.align(f"cat {MARKUP}", "dog"), mover.align("fish", "bank")]
    page = show("".join(result._repr_html_() for result in results))
    assert page.locator("style, script, .unit").count() == 0
    first, second = (page.frame_locator("iframe").nth(place) for place in (0, 1))
    second.locator("#source-0").focus()
    assert second.locator(".unit.lit").all_text_contents() == ["bank"]
    assert first.locator(".lit").count() == 0


def test_a_timelines_chart_leads_to_each_diff(show, mover):
    versions = {
        "2020-01": "The rate rose.",
        f"2020-04 {MARKUP}": f"The rate fell. A slow bond market {MARKUP}.",
        "2020-07": "The rate fell. The bank sued the fund.",
    }
    page = show(timeline(versions, mover).to_html(MARKUP))
    assert page.locator(".step:visible").count() == 0
    page.click(".plot a >> nth=0")
    assert page.inner_text(".step:visible h2").startswith("2020-01 → 2020-04")
    assert MARKUP in page.inner_text(".step:visible")
    page.keyboard.press("n")
    page.click(".step:visible .verdict a >> nth=0")
    assert page.locator("#step-2 .row.current").is_visible()
    page.fill("#find", "bond")
    assert " ".join(page.inner_text("#phrases li").split()) == "slow bond market 2020-04 → 2020-07"
    page.click("#phrases .dates a >> nth=0")
    assert page.locator("#step-1").is_visible() and not page.locator("#step-2").is_visible()
