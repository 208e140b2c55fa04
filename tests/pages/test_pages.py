"""The pages of a pair and of a timeline, and what all pages share."""

import re
from dataclasses import replace
from importlib.resources import files

import pytest
import tiny

from phrasemover import Lexicon, Mover, diff, timeline
from phrasemover.render import labels, reasons, summaries
from phrasemover.render.translation import japanese_labels

MARKUP = """<script>window.ran=1</script><img src=x onerror="window.ran=1"> &amp; {{ 1 }} '"""


@pytest.fixture(scope="module")
def mover():
    return Mover(
        tiny.random_vectors(),
        "meaning",
        judge=False,
        lexicon=Lexicon({"kick the bucket": "die <b>"}),
    )


def test_texts_are_shown_as_written(show, mover):
    first, second = f"the cat  {MARKUP}\nkick the bucket 猫", "a dog, die!"
    alignment = mover.align(first, second)
    page = show(alignment.to_html())
    assert (page.text_content("#source"), page.text_content("#target")) == (first, second)
    assert page.text_content("#source .phrase") == "kick the bucket"
    assert page.get_attribute("#source .phrase", "data-meaning") == "die <b>"
    assert "猫" in page.locator("#source .skipped").all_text_contents()
    page.click("#workings > summary")
    page.wait_for_selector("#links path", state="attached")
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
    page.click("#workings > summary")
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
    page.click("#workings > summary")
    page.mouse.move(0, 0)  # or scrolling to the focus would bring a word under the pointer
    page.focus("#source-3")
    assert page.locator("#links path").count() == page.locator(".unit.lit").count() > 0


def test_masses_are_folded_and_the_lines_join_their_words_on_paper(show, mover):
    page = show(mover.align("the bank sued the fund", "the fund was sued by the bank").to_html())
    assert "mass" not in page.inner_text("main").lower()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    words = "document.getElementById('words').getBoundingClientRect().left"
    middles = f"""[...document.querySelectorAll('#first .word')].map(w => w.getBoundingClientRect())
        .map(box => Math.round(box.left + box.width / 2 - {words}))"""
    starts = page.eval_on_selector_all(
        "#lines path", "all => all.map(p => p.getPointAtLength(0).x)"
    )
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 900})
    assert starts and {round(x) for x in starts} <= set(page.evaluate(middles))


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
    second.locator("summary").click()
    second.locator("#source-0").focus()
    assert second.locator(".unit.lit").all_text_contents() == ["bank"]
    assert first.locator(".lit").count() == 0


def test_a_timelines_chart_leads_to_each_diff(show, mover, printed):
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
    for typed, expected in [
        ("bond", ["bond 2020-04 → 2020-07", "slow bond market 2020-04 → 2020-07"]),
        ("Sued the", ["Sued the 2020-07 → still there"]),
        ('"the rate"', ['"the rate" the start → still there']),
        ("rose and fell", []),
        ("“a slow bond”", ["“a slow bond” 2020-04 → 2020-07"]),
    ]:
        page.fill("#find", typed)
        found = page.locator("#phrases li").all_inner_texts()
        assert [" ".join(row.split()) for row in found] == expected
    page.click("#phrases .dates a >> nth=0")
    assert page.locator("#step-1").is_visible() and not page.locator("#step-2").is_visible()
    assert "2020-04 → 2020-07 distance" in printed(page)


def test_a_timelines_warnings_name_their_step(show, mover):
    result = timeline({"2020": "The rate rose.", "2021": "The rate fell.", "2022": "A cat."}, mover)
    first, second = result.steps
    second = replace(second, diff=replace(second.diff, warnings=("the new document: a scan",)))
    page = show(replace(result, steps=[first, second]).to_html())
    assert page.locator("#notices p").all_text_contents() == [
        summaries.WITHOUT_JUDGE,
        "2021 → 2022. The new document: a scan",
    ]


def test_every_label_has_its_japanese():
    used = {*reasons.RELATIONS, *reasons.RELATIONS.values(), *labels.ROUTINE_CAUSES.values()}
    used.update(summaries.RELATIONS.values(), [summaries.WITHOUT_JUDGE])
    for template in files("phrasemover.render.pages").joinpath("templates").iterdir():
        text = template.read_text("utf-8")
        used.update(found[1] for found in re.findall(r"""\b_\((["'])(.+?)\1""", text))
        used.update(
            f"{{}} {noun}s" for noun in re.findall(r"""counted\(.*?, ["'](.+?)["']""", text)
        )
    assert used - set(japanese_labels()) == set()
    assert all(a.count("{}") == b.count("{}") for a, b in japanese_labels().items())
