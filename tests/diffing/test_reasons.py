"""What the rules make of one edited sentence, with random vectors and no judge."""

import numpy as np
import pytest

from phrasemover import Mover, diff
from phrasemover.text.facts import Statement
from phrasemover.text.language import detect_language
from phrasemover.text.rewrites.conflicts import word_differences
from phrasemover.text.rewrites.revision import Revision
from phrasemover.text.rewrites.tokens import tokenize
from phrasemover.text.wording import keyed_words


def change(old, new):
    lang, rng = detect_language([old]), np.random.default_rng(0)
    forms = sorted({word.parsed.form for text in (old, new) for word in keyed_words(text, lang)})
    mover = Mover({form: rng.normal(size=48) for form in forms}, lang=lang)
    lead = "The filing says so, and adds: " if lang == "en" else "報告書の記載によると、"
    (found,) = diff(lead + old, lead + new, mover).changes
    return found


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("number", "It cost $5 million.", "It cost $5 billion."),
        ("number", "It cost $5.", "It cost €5."),
        ("number", "Growth was –2%.", "Growth was 2%."),
        ("number", "The result was $1.5 million.", "The result was $(1.5) million."),
        ("number", "It went from 5 to 6.", "It went from 6 to 5."),
        ("number", "Sales were 5 and costs were 6.", "Sales were 6 and costs were 5."),
        ("number", "It lasts for three months.", "It lasts for three years."),
        ("number", "Cure it within a six-month period.", "Cure it within a nine-month period."),
        ("number", "We hired staff.", "We hired 40 staff."),
        ("number", "損益は５億円です。", "損益は△５億円です。"),
        ("identifier", "The rating is BBB+.", "The rating is BBB-."),
        (
            "identifier",
            "See Section 11 of the Clean Air Act.",
            "See Section 12 of the Clean Air Act.",
        ),
        ("date", "We meet in May.", "We meet in June."),
        ("date", "We meet on Monday.", "We meet on Friday."),
        ("date", "It ended last year.", "It ended this year."),
        ("date", "The lease expires in 2030.", "The lease expires in 2031."),
        ("date", "We plan to open the mill in 2024.", "We plan to open the mill in 2025."),
        ("date", "The offer is valid through 2024.", "The offer is valid through 2025."),
        ("date", "2025年3月までに返済します。", "2026年3月までに返済します。"),
        ("negation", "We will act.", "We won’t act."),
        ("direction", "They raised rates.", "They lowered rates."),
        ("degree", "It grew at a solid pace.", "It grew at a modest pace."),
        ("degree", "We will act.", "We may act."),
        ("degree", "Users should log in.", "Users must log in."),
        ("degree", "Frost harms the crop.", "Frost can harm the crop."),
        ("opposite", "The assets are overvalued.", "The assets are undervalued."),
        ("opposite", "Notice goes to the licensor.", "Notice goes to the licensee."),
        ("opposite", "保守は有償です。", "保守は無償です。"),
        ("connective", "Pay when it ships.", "Pay unless it ships."),
        ("connective", "It needs a deed and a bond.", "It needs a deed or a bond."),
        ("name", "The plant in Peru shut.", "The plant in Chile shut."),
        ("topic", "The licence is perpetual.", "The licence is revocable."),
        ("content", "It is a breach.", "It is an incurable breach."),
        ("content", "The H5N1 outbreak hurt us.", "The outbreak hurt us."),
    ],
)
def test_a_difference_is_found_both_ways(kind, old, new):
    for found in (change(old, new), change(new, old)):
        assert [reason.kind for reason in found.reasons] == [kind]
        assert (found.kind, found.routine) == ("changed", None)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Strikes may delay our output.", "Strikes have delayed our output.", "have delayed"),
        ("We intend to sell the unit.", "We sold the unit.", "sold"),
        ("We could be sued by owners.", "We have been sued by owners.", "have been sued"),
        ("Fires can close a mine.", "Fires have closed and can close a mine.", "have closed"),
        ("納期が遅れるおそれがあります。", "納期が遅れています。", "遅れています"),
        ("If a mine floods, output would fall.", "A mine flooded, and output fell.", "fell"),
        ("Frost could have an effect on us.", "Frost has had an effect on us.", "has had"),
        ("納期が遅れるおそれがあり、注視します。", "納期が遅れており、注視します。", "遅れており"),
    ],
)
def test_a_risk_that_came_true_outranks_its_reverse(old, new, words):
    found, reverse = change(old, new), change(new, old)
    assert (found.reasons[0].kind, found.reasons[0].new) == ("realised", (words,))
    assert reverse.reasons[0].kind == "certainty"
    assert found.distance > max(0.8, reverse.distance)


@pytest.mark.parametrize(
    ("cause", "old", "new"),
    [
        ("period", "We had no debt in 2023.", "We had no debt in 2024."),
        ("period", "For the six months ended May 3.", "For the nine months ended August 2."),
        ("period", "In the fourth quarter of 2022.", "In the first quarter of 2023."),
        ("period", "第9期は平成29年3月31日現在です。", "第10期は平成30年3月31日現在です。"),
        ("period", "These are sales through FY21.", "These are sales through FY22."),
        ("numbering", "「第２ 事業の状況」にあります。", "「第３ 事業の状況」にあります。"),
        ("numbering", "See Note 4 and Section 9.1(a).", "See Note 5 and Section 8.1(b)."),
        ("numbering", "Sections 3.1 and 3.2 apply.", "Sections 4.1 and 4.2 apply."),
        ("numbering", "第5条の規定によります。", "第6条の規定によります。"),
        ("punctuation", "The totals were as follows.", "The totals, were as follows:"),
    ],
)
def test_routine_changes(cause, old, new):
    found = change(old, new)
    assert found.routine == found.to_dict()["routine"] == cause
    assert 0 < found.distance < 0.01


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It is 4-3/4 percent.", "It is 4.75%."),
        ("It is $1.5 billion.", "It is 1,500 million dollars."),
        ("We met on Sept. 5.", "We met on 5 September."),
        ("It rose from 5 to 6.", "It rose to 6 from 5."),
        ("We also sell oil.", "We sell oil."),
        ("令和2年7月に開業しました。", "2020年7月に開業しました。"),
    ],
)
def test_the_same_claim_in_other_words(old, new):
    found = change(old, new)
    assert (found.kind, found.reasons) == ("reworded", ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ore prices may be high in our main markets.", "At home, ore prices slid over the year."),
        ("Output was expected to fall.", "Output was still expected to fall."),
        ("A new shaft would support deep mining.", "Deep mining was supported by one new shaft."),
        ("Ore output is set to grow, and could double.", "Ore output was expected to double."),
    ],
)
def test_other_verbs_in_a_rewritten_sentence_are_no_risk_come_true(old, new):
    statements = [Statement(text, "en") for text in (old, new)]
    revision = Revision(*statements, *map(tokenize, statements))
    assert "realised" not in [difference.kind for difference in word_differences(revision)]


def test_a_denying_prefix_is_quoted_with_the_plain_word():
    found = change("The bonds are unsecured debt.", "The bonds are secured debt.")
    assert list(map(str, found.reasons)) == ["negation: unsecured → secured"]


def test_a_trivial_reason_hides_no_real_one():
    found = change(
        "Sales in Peru rose in the first quarter.", "Sales in Chile rose in the second quarter."
    )
    assert list(map(str, found.reasons)) == [
        "name: Peru → Chile",
        "date: first quarter → second quarter",
    ]
    found = change("In 2023 the fee is due each month.", "In 2024 the fee is due each year.")
    assert (found.routine, found.reasons[0].new) == (None, ("year",))
    found = change("We sold 5 mills.", "We sold 6 flooded mills.")
    assert {reason.kind for reason in found.reasons} == {"number", "content"}


def test_reasons_quote_the_words_as_written():
    found = change("Raise it to 5 percent by May 1.", "Lower it to ４ to 4-3/4 percent by May 1.")
    assert list(map(str, found.reasons)) == [
        "direction: Raise → Lower",
        "number: 5 percent → ４ to 4-3/4 percent",
    ]
