"""The comparison without a judge, and with one whose answers are scripted."""

import pytest
import tiny

from phrasemover.claims.align import find_edits
from phrasemover.claims.judging import Answer, Judges
from phrasemover.claims.pairs import Pair
from phrasemover.claims.passages import compare_texts
from phrasemover.results.comparison import MIRRORED

LONG = "Under the lease {} the rooms that it occupies on the third floor of the north building."


class Credulous(Judges):
    """Finds that everything entails everything, as real judges nearly do with a small edit."""

    asked = []  # noqa: RUF012

    def ask(self, questions, adapted=False):
        self.asked.extend(questions)
        return dict.fromkeys(questions, Answer(0.99, 0.001))


def compared(old, new, judges=None, harmless=()):
    return compare_texts([Pair(old, new, tuple(harmless))], None, judges)[0]


@pytest.mark.parametrize("judges", [None, Credulous()])
@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("the tenant may insure", "the tenant must insure", "certainty"),
        ("the tenant insures", "the tenant may insure", "certainty"),
        ("the tenant insures all", "the tenant insures some of", "degree"),
        ("the tenant insures", "the tenant does not insure", "negation"),
        ("the tenant plans to insure", "the tenant has insured", "realised"),
        ("the tenant pays $500 for", "the tenant pays $600 for", "number"),
        ("the tenant pays for", "the tenant pays $600 for", "number"),
        ("the tenant cleans and heats", "the tenant cleans, paints and heats", "meaning"),
        ("the tenant ☐ insures", "the tenant ☒ insures", "meaning"),
    ],
)
def test_a_small_edit_of_a_long_sentence_is_a_change(old, new, reason, judges):
    found = compared(LONG.format(old), LONG.format(new), judges)
    assert found.relation != "same" and found.edits[0].reason == reason


def test_without_a_judge_an_unknown_replacement_is_a_change():
    old, new = (LONG.format(f"the tenant {verb}") for verb in ("scrubs", "washes"))
    assert compared(old, new).relation == "different"


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("Profit rose.", "Profit fell.", "opposite"),
        ("The stock is overvalued.", "The stock is undervalued.", "opposite"),
        ("この修理は有償です。", "この修理は無償です。", "opposite"),
        ("Exports rose.", "Wages fell.", "different"),
        ("Demand is weak.", "Demand is weak in Asia.", "adds"),
        ("We pay prior to delivery.", "We pay before delivery.", "same"),
        ("営業利益は△50億円でした。", "営業損失は50億円でした。", "same"),
        ("", "", "same"),
    ],
)
def test_the_words_alone_name_plain_relations(old, new, relation):
    assert compared(old, new).relation == relation


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Activity expanded at a solid pace.", "Activity expanded at a modest pace."),
        ("個人消費は持ち直している。", "個人消費は足踏みしている。"),
    ],
)
def test_a_graded_wording_says_which_way_it_moved(old, new):
    assert [compared(*pair).edits[0].step for pair in ((old, new), (new, old))] == [-1, 1]


def test_exchanging_the_texts_mirrors_the_result():
    for old, new in tiny.random_revisions(500):
        forward, backward = compared(old, new), compared(new, old)
        assert backward.relation == MIRRORED.get(forward.relation, forward.relation)
        assert backward.change == forward.change
        assert sum(edit.share for edit in forward.edits) == pytest.approx(1 if forward.edits else 0)
        for edit in forward.edits:
            for span, text in ((edit.source, old), (edit.target, new)):
                assert span is None or text[span.start : span.end] == span.text


def test_an_edit_proved_harmless_hides_no_other_and_is_not_shown_to_the_judge():
    old, rolled, hedged = (
        f"In {year} the tenant {verb} the rooms."
        for year, verb in ((2024, "scrubs"), (2025, "scrubs"), (2025, "washes"))
    )
    assert compared(old, rolled, harmless=find_edits(old, rolled)).relation == "same"
    proved = find_edits(old, hedged)[:1]
    assert compared(old, hedged, harmless=proved).relation != "same"
    Credulous.asked.clear()
    compared(old, hedged, Credulous(), proved)
    assert Credulous.asked and not any(
        "2024" in "".join(question[:2]) for question in Credulous.asked
    )


def test_a_judge_is_told_where_each_edit_stands_in_what_it_reads():
    filler = "and the rooms on the third floor of the north building " * 3
    old = f"In 2024 {filler}we paid $1.2 billion and may sell {filler}"
    new = f"In fiscal 2025 {filler}we paid $1,200 million and must sell it {filler}"
    pair = Pair(old, new, tuple(e for e in find_edits(old, new) if e.places[0] < 3))
    words = [[own.text[slice(*span)] for span in own.spans] for own in pair.excerpts]
    assert words == [["may", ""], ["must", "it"]]
    assert len(pair.excerpts[0].text) < len(old) / 2


@pytest.mark.parametrize("judges", [None, Credulous()])
def test_a_negation_is_not_excused_by_the_word_before_it(judges):
    old = "On Monday the court told the owners to publish the records that auditors reviewed."
    new = "The court on Monday told the firms not to publish the records reviewed by auditors."
    assert compared(old, new, judges).relation != "same"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Rates rose, hurting demand.", "Rates rose, which hurt demand."),
        ("稼働率は低下しております。", "稼働率は低下傾向にありました。"),
    ],
)
def test_a_participle_is_no_plan_that_came_true(old, new):
    assert "realised" not in {edit.reason for edit in compared(old, new).edits}


@pytest.mark.parametrize(("entailment", "readings"), [(0.01, 1), (0.9, 2)])
def test_a_rewrite_is_read_back_only_if_its_longer_text_may_entail_the_shorter(
    entailment, readings
):
    asked = []

    class Scripted(Judges):
        def ask(self, questions, adapted=False):
            asked.extend(questions)
            return dict.fromkeys(questions, Answer(entailment, 0.001))

    short, long = "A woman slices bread.", "Three dogs chase a red ball along the beach at dawn."
    compared(short, long, Scripted())
    assert len(asked) == readings and asked[0].premise == long


def test_long_texts_are_compared_sentence_by_sentence():
    sentences = [f"Plant {number} made parts for model {number * 7}." for number in range(2, 60)]
    report = " ".join(sentences)
    assert compared(sentences[20], report).relation == "adds"
    assert compared(report, " ".join(sentences[::-1])).relation == "same"
    edited = report.replace("Plant 30 made", "Plant 30 never made")
    found = compared(report, edited)
    assert found.relation == "opposite" and len(found.edits) == 1
    assert edited[found.edits[0].target.start :].startswith("never made")
