"""Only what the two documents prove harmless is folded away."""

import pytest

from phrasemover.results.comparison import Comparison
from phrasemover.scoring.engine import Engine

REPORT = """Sales are given for the year ended December 31, {0}.

We had no debt as of December 31, {0}.

Hiring was slow in {0}.

"""
QUARTER = """Sales are given for the three months ended {0}.

We had no debt as of {0}.

Controls were sound as of {0}.

"""
報告書 = (
    "{0}年3月31日現在の従業員を示します。\n\n{0}年3月期の業績です。\n\n{0}年3月末の残高です。\n\n"
)
CONTRACT = "## {0}. Fees\n\nFees are due.\n\n## {1}. Secrecy\n\nIt is kept.\n\n## 9. Other\n\n"


def last(result):
    return result.in_order[-1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We opened no plant in 2023.", "We opened no plant in 2024."),
        ("Costs rose in 2023 compared to 2022.", "Costs rose in 2024 compared to 2023."),
        ("Costs rose in FY23.", "Costs rose in FY24."),
        ("Costs rose in Q4 2023.", "Costs rose in Q4 2024."),
        ("Stock was low at December 31, 2023.", "Stock was low at December 31, 2024."),
    ],
)
def test_a_period_that_moves_with_the_documents_is_routine(compared, old, new):
    result = compared(REPORT.format(2023) + old, REPORT.format(2024) + new)
    assert result.routine_counts == {"period": 4} and not result.findings
    assert last(compared(old, new)).routine is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We expect to be profitable in 2024.", "We expect to be profitable in 2025."),
        ("In 2023, we expect a profit.", "In 2024, we expect a profit."),
        ("The loan matures on December 31, 2023.", "The loan matures on December 31, 2024."),
        ("It is effective as of January 1, 2023.", "It is effective as of January 1, 2024."),
        ("The lease runs to 2030.", "The lease runs to 2031."),
        ("The plant was sold in 2009.", "The plant was sold in 2010."),
        ("The plant was sold on May 5, 2023.", "The plant was sold on May 5, 2024."),
        ("The plant was sold in 2022.", "The plant was sold in 2024."),
        ("The plant was sold in 2022.", "The plant was sold in 2023."),
        ("We expect a profit in fiscal 2023.", "We expect a profit in fiscal 2024."),
        ("The lease runs to December 31, 2023.", "The lease runs to December 31, 2024."),
        ("We opened no plant in 2023.", "We opened a plant in 2024."),
        ("The sale was put off and moved to 2023.", "The sale was put off and moved to 2024."),
        ("We agreed to repay it in 2023.", "We agreed to repay it in 2024."),
        ("The option lapses at December 31, 2023.", "The option lapses at December 31, 2024."),
        ("It is set and paid in 2023.", "It is set and paid in 2024."),
        ("The rate holds for fiscal 2023.", "The rate holds for fiscal 2024."),
        ("It is frozen as of December 31, 2023.", "It is frozen as of December 31, 2024."),
        ("It is available as of December 31, 2023.", "It is available as of December 31, 2024."),
        ("The patent was granted in 2023.", "The patent was granted in 2024."),
        ("We waived it for fiscal 2023.", "We waived it for fiscal 2024."),
        ("We owed nothing on the 2023 Term Loan.", "We owed nothing on the 2024 Term Loan."),
        ("Break-even in 2023", "Break-even in 2024"),
        ("Closing: December 31, 2023", "Closing: December 31, 2024"),
        ("|Debt|Maturity|\n|-|-|\n|Loan|2023|", "|Debt|Maturity|\n|-|-|\n|Loan|2024|"),
    ],
)
def test_other_dates_are_news_even_when_the_period_moves(compared, old, new):
    result = compared(REPORT.format(2023) + old, REPORT.format(2024) + new)
    assert [finding.lead for finding in result.findings] == [last(result)]
    assert last(result).kind == "changed"


@pytest.mark.parametrize(
    ("old", "new", "routine"),
    [
        ("Costs rose in the second quarter.", "Costs rose in the third quarter.", "period"),
        ("See the first six months of 2025.", "See the first nine months of 2025.", "period"),
        ("Costs rose in the second quarter.", "Costs rose in the fourth quarter.", None),
        ("Cover lasts for the first 6 months.", "Cover lasts for the first 9 months.", None),
        ("The plant opens in the third quarter.", "The plant opens in the fourth quarter.", None),
        ("We expect approval in Q2 2025.", "We expect approval in Q3 2025.", None),
    ],
)
def test_quarters(compared, old, new, routine):
    versions = QUARTER.format("March 29, 2025") + old, QUARTER.format("June 28, 2025") + new
    assert last(compared(*versions)).routine == routine


@pytest.mark.parametrize(
    ("text", "routine"),
    [
        ("第{1}期の配当です。", "period"),
        ("{0}年3月までに返済します。", None),
        ("{0}年3月期に黒字化を目指します。", None),
        ("開業を{0}年3月に延期しました。", None),
        ("黒字化は{0}年3月期です。", None),
        ("契約期間（自 2019年4月1日 至 {0}年3月31日）", None),
        ("{0}年3月期に設備の売却はありません。", "period"),
    ],
)
def test_japanese_periods(compared, text, routine):
    old, new = ((報告書 + text).format(2020 + n, 9 + n) for n in (0, 1))
    assert last(compared(old, new)).routine == routine


def test_a_stated_period_is_proof_enough_and_an_equal_one_is_disproof(compared):
    cover = "# Annual report {}\n\nHiring was slow in {}."
    assert last(compared(cover.format(2023, 2023), cover.format(2024, 2024))).routine == "period"
    old, new = ("# Annual report 2024\n\n" + REPORT.format(year) for year in (2023, 2024))
    assert not compared(old, new).routine_changes


def test_a_rolled_period_is_left_out_of_the_comparison(compared):
    old, new = "In 2023 the fee was due each month.", "In 2024 the fee was due each week."
    change = last(compared(REPORT.format(2023) + old, REPORT.format(2024) + new))
    assert list(map(str, change.reasons)) == ["meaning: month → week"]


@pytest.mark.parametrize(
    ("old", "new", "routine"),
    [
        ("Section 4", "Section 5", "numbering"),
        ("Sections 3 and 4(b)", "Sections 4 and 5(b)", "numbering"),
        ("Section 4(a)", "Section 5(b)", None),
        ("Section 3", "Section 5", None),
        ("Section 9", "Section 7", None),
        ("Section 3", "Section 4 or 5", None),
        ("Chapter 3", "Chapter 4", None),
        ("Sections 3 to 4", "Sections 4 to 5", "numbering"),
        ("Sections 1 through 4", "Sections 1 through 5", None),
        ("Sections 3 and 4", "Sections 3 and 5", None),
        ("Article 3 GDPR", "Article 4 GDPR", None),
        ("Revenue Code Section 3", "Revenue Code Section 4", None),
        ("Exhibit A, Section 3", "Exhibit A, Section 4", None),
        ("Section 3 thereof", "Section 4 thereof", None),
        ("Section 3 in the Master Lease", "Section 4 in the Master Lease", None),
        ("Section 3 of that lease", "Section 4 of that lease", None),
        ("Section 3 of the Clean Air Act", "Section 4 of the Clean Air Act", None),
    ],
)
def test_a_reference_is_renumbered_only_if_its_clause_moved_there(compared, old, new, routine):
    old, new = (f"The cap does not cover a breach of {cited} by a party." for cited in (old, new))
    assert (
        last(compared(CONTRACT.format(3, 4) + old, CONTRACT.format(4, 5) + new)).routine == routine
    )
    assert last(compared(CONTRACT.format(3, 4) + old, CONTRACT.format(3, 4) + new)).routine is None


def test_a_reference_is_followed_outside_the_section_compared(compared):
    old, new = CONTRACT.format(3, 4) + "See Section 4.", CONTRACT.format(4, 5) + "See Section 5."
    assert last(compared(old, new, section="Other")).routine == "numbering"


@pytest.mark.parametrize("numbers", [("5", "6", "7"), ("D.8", "D.9", "D.10")])
def test_japanese_references(compared, numbers):
    text = "第{0}条 秘密保持\n\n秘密を守ります。\n\n第20条 存続\n\n第{1}条の規定は存続します。"
    a, b, c = numbers
    assert last(compared(text.format(a, a), text.format(b, b))).routine == "numbering"
    assert last(compared(text.format(a, a), text.format(b, c))).routine is None
    for name, routine in (("本契約", "numbering"), ("原契約", None), ("就業規則の", None)):
        old, new = (text.replace("第{1}", name + "第{1}").format(n, n) for n in (a, b))
        assert last(compared(old, new)).routine == routine


@pytest.mark.parametrize(("between", "routine"), [("", None), ("- {} -", "furniture")])
def test_a_number_between_dashes_is_a_page_number_only_in_a_series(compared, between, routine):
    text = "Fees are due.\n\n- {} -\n\nIt is kept.\n\n" + between
    result = compared(text.format(25, 26), text.format(75, 76), ".txt")
    assert {change.routine for change in result.in_order if change.kind != "same"} == {routine}


@pytest.mark.parametrize(("notes", "routine"), [("23", "numbering"), ("12", None)])
def test_a_footnote_mark_is_renumbered_only_with_its_note(compared, notes, routine):
    text = "<p><sup>{}</sup> Rates may rise.<p><sup>{}</sup> Duties are extra.<p>Pay now.<sup>{}"
    result = compared(text.format(1, 2, 1), text.format(*notes, 2), ".html")
    assert (last(result).kind, last(result).routine) == ("changed", routine)


@pytest.mark.parametrize("mark", ["({})", "[{}]", "※{}", "（注{}）"])
def test_a_mark_follows_the_next_note_of_its_style(compared, mark):
    text = "<p>Pay now.{}<p>{} Rates may rise.<p>{} Duties are extra."

    def first(*numbers):
        old, new = (text.format(*map(mark.format, side)) for side in ((1, 1, 2), numbers))
        return compared(old, new, ".html").in_order[0]

    assert first(2, 2, 3).routine == "numbering"
    assert (first(2, 1, 2).routine, first(2, 1, 2).movements) == (None, ())


@pytest.mark.parametrize(
    ("signature", "date", "routine"),
    [("/s/ A. Lee", "2025", "period"), ("Meeting", "2025", None), ("/s/ A. Lee", "2026", None)],
)
def test_the_date_beside_a_signature_follows_the_period(compared, signature, date, routine):
    text = "# Annual report {}\n\n" + signature + "\n\nDate: February 3, {}"
    assert last(compared(text.format(2023, 2024), text.format(2024, date))).routine == routine


def test_a_nested_list_does_not_move_the_items_after_it(compared):
    text = "# Terms\n\n1.1 Pay in this order:\n\n1.1.1 First, {}\n\n1.1.2 Second, the bank."
    result = compared(text.format("the staff."), text.format("these:\n\n1.1.1.1 the staff."))
    assert last(result).kind == "same"


def test_a_term_is_known_by_its_capitals_however_it_is_defined(compared):
    text = "**Deliverables** are the reports.\n\nThe buyer owns the {}."
    change = last(compared(text.format("Deliverables"), text.format("deliverables")))
    assert [reason.kind for reason in change.reasons] == ["term"]


def test_a_figure_that_opens_a_line_is_no_clause_number(compared):
    change = last(compared("1.5 TB of storage is included.", "2.5 TB of storage is included."))
    assert (change.kind, change.routine) == ("changed", None)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("It binds its Affiliates.", "It binds its affiliates.", "term"),
        ("It is under US law.", "It is under us law.", "term"),
        ("We sell small-town halls.", "We sell small town-halls.", "grouping"),
        ("It binds its Agents.", "It binds its agents.", None),
        (
            "Packing for shipment or sale is exempt.",
            "Packing for shipment, or sale is exempt.",
            "grouping",
        ),
        ("We pay damages caused by staff.", "We pay damages, caused by staff.", "grouping"),
        ("Goods, which are late, are free.", "Goods which are late are free.", "grouping"),
        ("We sell pumps, valves and hoses.", "We sell pumps, valves, and hoses.", None),
        ("In addition we sell pumps and hoses.", "In addition, we sell pumps and hoses.", None),
        ("Pumps and hoses on May 5, 2024 sold.", "Pumps and hoses on May 5, 2024, sold.", None),
        ("The margin is – 5% now.", "The margin is 5% now.", "grouping"),
        ("The totals were as follows.", "The totals were as follows:", None),
    ],
)
def test_capitals_and_commas(compared, old, new, reason):
    terms = "“Affiliate” means a company under common control.\n\n"
    change = last(compared(terms + old, terms + new))
    assert [r.kind for r in change.reasons] == ([reason] if reason else [])
    assert (change.kind, change.routine) == (
        ("changed", None) if reason else ("reworded", "punctuation")
    )


@pytest.mark.parametrize(("foot", "findings"), [("Acme terms", 0), ("Acme draft terms", 2)])
def test_furniture_whose_words_changed_is_reported_once(compared, foot, findings):
    words = ["pumps", "valves", "hoses", "seals"]
    page = "We make {0}. We sell {0} too.\n\nWe repair the {0} that we sold.\n\n{1}\nPage {2}\n"
    old, new = (
        "\f".join(page.format(word, text, first + n) for n, word in enumerate(words))
        for text, first in (("Acme terms", 1), (foot, 2))
    )
    result = compared(old, new, ".txt")
    assert "furniture" in result.routine_counts and len(result.findings) == findings


def test_a_number_in_furniture_is_a_page_number_only_if_it_varies(compared):
    page = "We make {0}. We sell {0} too.\n\nWe repair the {0} that we sold.\n\nTerms version {1}\n"
    old, new = (
        "\f".join(page.format(word, number) for word in ("pumps", "valves", "hoses", "seals"))
        for number in (3, 4)
    )
    assert [item.lead.new for item in compared(old, new, ".txt").items] == ["Terms version 4"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (
            "Allowed:\n\n- cats\n- dogs\n\nBanned:\n\n- pigs",
            "Allowed:\n\n- cats\n\nBanned:\n\n- dogs\n- pigs",
            "place: Allowed: → Banned:",
        ),
        (
            "|Landlord|Tenant|\n|-|-|\n|Walls|Glass|\n|Roof||",
            "|Landlord|Tenant|\n|-|-|\n|Walls|Glass|\n||Roof|",
            "column: column 1 → column 2",
        ),
        (
            "# Buyer duties\n\nPay. Insure it.\n\n# Seller duties\n\nShip.",
            "# Buyer duties\n\nPay.\n\n# Seller duties\n\nShip. Insure it.",
            "place: Buyer duties → Seller duties",
        ),
        (
            "# Europe\n\nDemand was strong.\n\n# Asia\n\nDemand was weak.",
            "# Europe\n\nDemand was weak.\n\n# Asia\n\nDemand was strong.",
            "place: Europe → Asia",
        ),
        (
            "The loan is secured. The bond is not. It matures soon.",
            "The loan is secured. It matures soon. The bond is not.",
            "place: The bond is not. → The loan is secured.",
        ),
    ],
)
def test_the_same_words_in_another_setting_are_a_change(compared, old, new, reason):
    assert reason in [str(r) for f in compared(old, new).findings for r in f.lead.reasons]


def test_a_list_that_is_only_reordered_is_the_same(compared):
    assert not compared("Allowed:\n\n- cats\n- dogs", "Allowed:\n\n- dogs\n- cats").findings


def test_a_box_that_is_no_longer_filled_is_a_change(compared):
    assert compared("■ The buyer may cancel.", "□ The buyer may cancel.").findings


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ("It binds companies and affiliates.", "term: Affiliates → affiliates"),
        ("It binds firms and Affiliate.", "term: Affiliates → Affiliate"),
        ("It binds firms ~~and Affiliates~~.", "struck: (none) → and Affiliates"),
    ],
)
def test_a_rewording_hides_nothing_that_the_document_shows(compared, monkeypatch, new, reason):
    same = Comparison("same", 0.0)
    monkeypatch.setattr(Engine, "compare", lambda engine, olds, *_, **__: [same] * len(olds))
    terms = "“Affiliate” means a company under common control.\n\n"
    change = last(compared(terms + "It binds firms and Affiliates.", terms + new))
    assert (change.kind, *map(str, change.reasons)) == ("changed", reason)


def test_a_duty_that_passes_to_the_other_party_in_a_table(compared):
    roof = "The party shall repair the roof, the walls and the foundations at its own cost. " * 2
    glass = "The party shall insure the contents and the glass for their full value in law. " * 2
    table = "<table><tr><th>Matter<th>{}<th>Tenant<tr><td>Tax<td>1<td>2<tr><td>Duties<td>{}<td>{}"
    old = table.format("Landlord", roof, glass)
    result = compared(old, table.format("Landlord", glass, roof), ".html")
    assert "Landlord → Duties, Tenant" in " ".join(str(f.lead.reasons[0]) for f in result.findings)
    renamed = compared(old, table.format("Owner", roof, glass), ".html")
    assert [finding.is_table for finding in renamed.findings] == [True]


def test_the_months_of_a_quarter_roll_on_with_it(compared):
    table = QUARTER + "|Period|Shares|\n|-|-|\n|{1} to {2}|5|"
    old = table.format("March 29, 2025", "February 2, 2025", "March 1, 2025")
    assert not compared(old, table.format("June 28, 2025", "May 4, 2025", "May 31, 2025")).findings
