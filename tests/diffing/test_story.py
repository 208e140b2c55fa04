"""What the first screen shows: items, risk factors, updates, and the user's own interests."""

import pytest

from phrasemover import PhrasemoverError, PhrasemoverWarning
from phrasemover.diffing import weights

BODY = """We make pumps for mines. The Water segment sells meters. Demand may fall in winter.

Staff of the Water segment work in Ohio. Steel is our largest cost. Our lease ends soon.

Results of the Water segment are seasonal. We own two plants."""
RISKS = """# Item 1A. Risk Factors

**Floods may close our roads.**

Our plants lie beside a river. Insurance covers only part of the damage.

**Strikes may stop our foundries.**

Most workers belong to a union. Talks resume each spring.
"""


def test_a_recurring_edit_is_one_item_and_a_new_subject_another(compared):
    new = BODY.replace("Water", "Utility").replace("in winter", "in winter or with tariffs")
    result = compared(BODY, new + "\n\nNew tariffs raised what we pay abroad.")
    tariffs, renamed = result.items
    assert (tariffs.count, tariffs.phrases[0], tariffs.edit) == (2, "tariffs", None)
    assert (renamed.count, renamed.edit.old, renamed.edit.new) == (3, ("Water",), ("Utility",))
    assert sorted(n for item in result.to_dict()["items"] for n in item["findings"]) == [*range(5)]


def test_a_new_subject_counts_for_more_than_new_words_on_an_old_one(compared):
    new = BODY.replace("for mines", "for mines and plants").replace(
        "largest cost", "largest cost after cobalt"
    )
    assert "cobalt" in compared(BODY, new).findings[0].lead.new


def test_watch_lifts_and_ignore_folds(compared):
    new = (
        BODY.replace("Water", "Utility").replace("ends soon", "ends later").replace("Ohio", "Iowa")
    )
    first = compared(BODY, new, watch="Leases").findings[0]
    assert (first.watched, first.lead.new) == (("Leases",), "Our lease ends later.")
    result = compared(BODY, new, ignore=["utility", "lease"])
    assert result.routine_counts == {"ignored": 3}
    assert ["Iowa" in finding.lead.new for finding in result.findings] == [True]
    with pytest.raises(PhrasemoverError, match="watch takes phrases"):
        compared(BODY, new, watch=[" "])


def test_risk_factors_are_listed_by_title_unless_only_the_title_is_new(compared):
    kept, _, _ = RISKS.partition("**Strikes")
    new = kept.replace("Floods may close our roads", "Weather is a hazard")
    new += "**Hackers could steal data.**\n\nServers hold customer records. Attacks grow daily.\n"
    assert [(risk.kind, risk.title) for risk in compared(RISKS, new).risk_factors] == [
        ("added", "Hackers could steal data."),
        ("removed", "Strikes may stop our foundries."),
    ]


def test_an_update_removes_nothing(compared):
    other = "\n# Item 2. Properties\n\nWe own two plants."
    update = "# Item 1A. Risk Factors\n\nThere have been no material changes since our Form 10-K.\n"
    old, new = RISKS + other + " We rent a mine.", update + other
    result = compared(old, new)
    assert "no material changes" in result.update and not result.risk_factors
    assert [c.old for c in result.changes if c.kind == "removed"] == ["We rent a mine."]
    assert result.findings[-1].lead.distance == weights.LEAST
    assert result.counts["omitted"] == result.routine_counts["update"] == 6
    whole = compared(old, new, update=False)
    assert (whole.update, whole.counts["removed"]) == (None, 7) and whole.score > result.score
    assert compared(old, other, update=True).counts["removed"] == 0
    assert compared(update + "We rent a mine.", update).counts["removed"] == 1


def test_the_score_does_not_depend_on_the_unchanged_text(compared):
    old, new = "We were in compliance.", "We were not in compliance."
    short, long = compared(old, new), compared(f"{BODY}\n\n{old}", f"{BODY}\n\n{new}")
    assert short.score == pytest.approx(long.score) and short.distance > 3 * long.distance


def test_a_changed_definition_lists_the_clauses_that_use_it(compared):
    text = "1.1 “Party” means a signer{}.\n\n1.2 Fees are due.\n\n1.3 The Parties share costs."
    change = compared(text.format(""), text.format(" or its parent")).findings[0].lead
    assert (change.place.clause, change.term) == ("1.1", "Party")
    assert [use.clause for use in change.uses] == ["1.3"]


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("# Items 1 and 2. Business and Properties", "Item 2"),
        ("# Items 7 and 7A. Discussion", "item 7a"),
        ("# Item No. 1A Risk Factors", "Item 1A"),
        (
            "|Item|Title|Page|\n|-|-|-|\n| Item 1A. | Risk Factors | 45 |\n\n# Risk Factors",
            "Item 1A",
        ),
    ],
)
def test_an_item_is_found_however_it_is_named(compared, heading, name):
    text = "# Item 6. Data\n\nWe keep {0} books.\n\n" + heading + "\n\nWe own {0} plants."
    result = compared(text.format("two"), text.format("six"), section=name)
    assert [finding.lead.new for finding in result.findings] == ["We own six plants."]


def test_an_item_that_only_points_elsewhere(compared):
    text = "# Item 7. Discussion\n\nRefer to {}.\n\n# Financial Review\n\nWe own {} plants."
    with pytest.warns(PhrasemoverWarning, match="compared with: Financial Review"):
        versions = (text.format("the Financial Review", n) for n in ("two", "six"))
        assert len(compared(*versions, section="Item 7").findings) == 1
    with pytest.warns(PhrasemoverWarning, match="which is not compared"):
        versions = (text.format("Exhibit 13", n) for n in ("two", "six"))
        assert len(compared(*versions, section="Item 7").warnings) == 2


def test_risk_factors_are_found_in_either_language(compared):
    text = "# ３【事業等のリスク】\n\n工場は{}つあります。\n\n# ４【設備】\n\n倉庫は{}つあります。"
    result = compared(text.format(2, 2), text.format(3, 3), section="Risk Factors")
    assert [finding.lead.new for finding in result.findings] == ["工場は3つあります。"]


REPORT = (
    """# Annual report {0}

## Results

Net sales were ${1} million. Rent was ${2} million. Travel was ${2} million. Tax was ${2} million.

## Legal Proceedings

A buyer sued us over a valve. {3}

## Business

"""
    + " ".join(f"We make big pumps of type T{n} in hall H{n}." for n in range(30))
    + " {4}"
)


def test_a_report_leads_with_results_and_events_and_a_lawsuit_is_one_item(compared):
    steps = "On May 5, 2024, a jury gave its verdict.\n\nBriefs come in autumn."
    old = REPORT.format(2023, 900, 10, "", "").replace("big", "large")
    result = compared(
        old, REPORT.format(2024, 700, 13, steps, "Our culture prizes bold curiosity.")
    )
    leading = {item.lead.new.split()[0]: len(item.findings) for item in result.items[:2]}
    assert leading == {"Net": 1, "On": 2}
    assert ("Legal Proceedings",) in [item.phrases[:1] for item in result.items]


def test_one_word_that_turns_a_standing_sentence_outranks_lesser_figures(compared):
    old = REPORT.format(2023, 900, 10, "", "We were in compliance.")
    result = compared(old, REPORT.format(2024, 905, 20, "", "We were not in compliance."))
    ranked = [item.lead.new.split()[0] for item in result.items]
    assert ranked.index("We") < ranked.index("Rent")


@pytest.mark.parametrize(
    ("greater", "lesser"),
    [
        (("", "On May 5, 2024, we won."), ("", "On May 5, 2024, we filed a brief.")),
        (
            ("We delivered 1,800,000 pumps.", "We delivered 1,700,000 pumps."),
            ("We booked sales of $1,800,000.", "We booked sales of $1,700,000."),
        ),
        (
            ("Sales increased on steel.", "Sales decreased on steel."),
            ("Sales increased on steel.", "Sales increased on hoses."),
        ),
    ],
)
def test_which_of_two_edits_of_a_report_matters_more(compared, greater, lesser):
    def distance(old, new):
        result = compared(
            REPORT.format(2023, 900, 10, old, ""), REPORT.format(2024, 700, 13, new, "")
        )
        return next(change.distance for change in result.changes if change.new == new)

    assert distance(*greater) > distance(*lesser)


def test_the_words_for_a_period_are_no_reason_beside_another(compared):
    text = "# Annual report {}\n\nPump orders {} during the {} of {}."
    old = text.format(2023, "increased", "fourth quarter and twelve months", 2023)
    change = compared(old, text.format(2024, "decreased", "fourth quarter", 2024)).findings[0].lead
    assert [reason.kind for reason in change.reasons] == ["direction"]


def test_dates_that_all_move_alike_rank_below_one_that_moves_alone(compared):
    parts = ("pump", "valve", "hose", "seal")
    text = "# Annual report {0}\n\n" + " ".join(
        f"The {p} launch was on May 5, {{0}}." for p in parts
    )
    text += " The plant opens in {1}."
    result = compared(text.format(2023, 2026), text.format(2024, 2030))
    assert result.findings[0].lead.new == "The plant opens in 2030."


def test_a_statement_of_no_changes_scores_nothing(compared):
    update = "# Item 1A. Risk Factors\n\nThere have been no material changes since our Form 10-K."
    result = compared(RISKS, update)
    assert (len(result.items), result.score) == (1, 0)
