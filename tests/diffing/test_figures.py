"""Figures that moved, in prose and in tables."""

import pytest

from phrasemover.diffing.figures import prose_movements
from phrasemover.render.reasons import movement_in_words

TITLE = "# Annual report {}\n\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "売上高は4,000億円（前年同期は3,000億円）でした。",
            "売上高は100億円（前年同期は4,000億円）でした。",
            ["売上高: 4,000億円 → 100億円 (−97.5%)"],
        ),
        (
            "Gross margin decreased from 30% to 20% in 2023.",
            "Gross margin decreased from 20% to 18% in 2024.",
            ["Gross margin: 20% → 18% (−2 points)"],
        ),
        (
            "Capital expenditures were $4 million and $5 million in 2022 and 2023.",
            "Capital expenditures were $5 million and $2 million in 2023 and 2024.",
            ["Capital expenditures: $5 million → $2 million (−60.0%)"],
        ),
        (
            "Export sales decreased 5% in Q3, and 8% for the year.",
            "Export sales increased 6% in Q3, and 9% for the year.",
            [
                "Export sales (change): −5% → 6% (+11 points)",
                "Export sales (change): −8% → 9% (+17 points)",
            ],
        ),
        (
            "As of May 3, we had deferred revenue of $8 million and 12 plants.",
            "As of May 3, we had deferred revenue of $10 million and 9 plants.",
            ["deferred revenue: $8 million → $10 million (+25.0%)", "plants: 12 → 9 (−25.0%)"],
        ),
        (
            "Sales were 5 and costs were 6.",
            "Sales were 6 and costs were 5.",
            ["Sales: 5 → 6 (+20.0%)", "costs: 6 → 5 (−16.7%)"],
        ),
        (
            "Cloud sales grew 27% in Q3 2022, and 32% for the nine months ended May 31, 2022.",
            "Cloud sales grew 12% in Q3 2023, and 13% for the nine months ended May 31, 2023.",
            [
                "Cloud sales (change): 27% → 12% (−15 points)",
                "Cloud sales (change, year to date): 32% → 13% (−19 points)",
            ],
        ),
        (
            "売上高は900億円（前期比4％増）、営業利益は80億円（前期比2％減）となりました。",
            "売上高は600億円、営業損失は20億円（前期は80億円の利益）となりました。",
            ["売上高: 900億円 → 600億円 (−33.3%)", "営業利益: 80億円 → −20億円 (−10 billion)"],
        ),
        (
            "We recorded an impairment loss of $5 million.",
            "We recorded an impairment loss of $10 million.",
            ["impairment loss: $5 million → $10 million (+100.0%)"],
        ),
        (
            "営業利益は10億円（5％）増加し210億円となりました。",
            "営業利益は42億円（20％）減少し168億円となりました。",
            [
                "営業利益（増減）: 5％ → −20％ (−25 points)",
                "営業利益: 210億円 → 168億円 (−20.0%)",
            ],
        ),
        (
            "The exposure, for which no loss is booked, is $4 million.",
            "The exposure, for which no loss is booked, is $6 million.",
            ["exposure: $4 million → $6 million (+50.0%)"],
        ),
        (
            "Cash was $96 and $58 as of December 31, 2021 and June 30, 2022.",
            "Cash was $70 and $64 as of December 31, 2022 and June 30, 2023.",
            ["Cash: $58 → $64 (+10.3%)"],
        ),
        (
            "営業活動の結果得られた資金は80億円でした。",
            "営業活動の結果使用した資金は15億円でした。",
            ["営業活動の結果得られた資金: 80億円 → −15億円 (−9.5 billion)"],
        ),
        ("Total use was $67 billion.", "Remaining availability was $4 billion.", []),
        ("Revenue was $4.", "Net sales were $5.", ["Net sales: $4 → $5 (+25.0%)"]),
        (
            "It went to repayments of debt of $4.",
            "It went to repayments of debt of $5.",
            ["repayments of debt: $4 → $5 (+25.0%)"],
        ),
        (
            "Rates negatively affected sales by $4.",
            "Rates positively affected sales by $4.",
            ["sales (change): −$4 → $4 (+8)"],
        ),
        (
            "営業利益は4億円でした。",
            "営業損失は開業費用が発生したことにより1億円でした。",
            ["営業利益: 4億円 → −1億円 (−500 million)"],
        ),
        (
            "これは税金等調整前当期純利益4億円によります。",
            "これは税金等調整前当期純利益5億円によります。",
            ["税金等調整前当期純利益: 4億円 → 5億円 (+25.0%)"],
        ),
        (
            "税引前利益は4億円でした。",
            "税引前利益は5億円でした。",
            ["税引前利益: 4億円 → 5億円 (+25.0%)"],
        ),
        ("Profit was $14 million.", "Without a sale (profit of $82 million), it fell.", []),
        ("We launched the Falcon 9 today.", "We launched the Falcon 12 today.", []),
        ("Rent was $5 and tax was $1.", "Travel was $6 and tax was $1.", []),
        ("See Sections 7 and 8.", "See Sections 7 and 9.", []),
    ],
)
def test_this_period_is_paired_with_this_period(old, new, expected):
    assert list(map(movement_in_words, prose_movements(old, new).movements)) == expected


def table(year, *rows):
    head = f"| (in millions) | {year} | {year - 1} |\n|---|---|---|\n"
    return TITLE.format(year) + head + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def test_a_row_gives_its_own_period_and_a_restated_comparative(compared):
    old = table(2023, ("Net sales", "$400", "$300"), ("Other", "(14)", "7"))
    new = table(2024, ("Net sales", "$100", "$400"), ("Other", "(14)", "(99)"))
    result = compared(old, new)
    assert [
        (m.row, m.old_column, m.column, m.old_value, m.new_value) for m, _ in result.movements
    ] == [
        ("Net sales", "2023", "2024", 4e8, 1e8),
        ("Other", "2023", "2023", -14e6, -99e6),
    ]
    (finding,) = result.findings
    assert finding.is_table and list(finding.changes) == result.table_changes
    row = result.to_rows()[0]
    assert (row["measure"], row["difference"], row["relative"]) == ("Net sales", -3e8, -0.75)
    assert result.to_dict()["changes"][0]["movements"][0]["new"] == "$100"


def test_a_value_that_changes_columns_names_both(compared):
    head = "| Cost | Landlord | Tenant |\n|---|---|---|\n| Tax | 1 | 2 |\n"
    (change,) = compared(head + "| Repairs | 500 | |", head + "| Repairs | | 500 |").table_changes
    assert list(map(str, change.reasons)) == ["column: 500 under Landlord → 500 under Tenant"]


def test_a_large_move_in_sales_ranks_above_new_terminology_and_small_moves(compared):
    text = TITLE + (
        "We invest our cash in {} securities. Cloud sales increased {}%. Rent was ${} million."
        " Travel costs were ${} million. Net sales were ${} million."
    )
    old = text.format(2023, "fixed income", 27, 10, 3, 900)
    new = text.format(2024, "marketable debt", 12, 15, 4, 905)
    assert compared(old, new).findings[0].lead.movements[0].measure == "Cloud sales (change)"


def test_a_quarter_and_the_year_to_date_each_pair_with_their_own_kind(compared):
    tax = "The tax rate for the {} of 2025 was lower due to {}."
    old = (
        tax.format("second quarter", "foreign earnings"),
        tax.format("first six months", "credits"),
    )
    new = (
        tax.format("first nine months", "foreign earnings"),
        tax.format("third quarter", "credits"),
    )
    result = compared(" ".join(old), " ".join(new))
    assert {(c.old, c.new) for c in result.in_order} == {(old[0], new[1]), (old[1], new[0])}


def test_sentences_pair_by_their_measures_and_not_by_their_explanations(compared):
    said = [
        "{} sales rose 5% on strong demand for pumps.",
        "{} sales fell 3% on weak valve orders.",
    ]
    text = " ".join(said)
    result = compared(text.format("Europe", "Asia"), text.format("Asia", "Europe"))
    assert all(c.old[:4] == c.new[:4] for c in result.in_order if c.old and c.new)


def test_the_only_sentences_on_a_measure_pair_however_they_explain_it(compared):
    aside = "The increase was offset by lower prices, a weaker mix and the cost of loans to buyers."
    old = "Pump revenue increased 17% as many more units left our two new plants in Ohio. " + aside
    new = "Pump revenue decreased 8% on lower prices, a weaker mix and the cost of loans to buyers."
    [(movement, _)] = compared(old, new).movements
    assert (movement.old_value, movement.new_value) == (17, -8)


def test_a_total_does_not_pair_with_a_segment(compared):
    old = table(2023, ("Pumps › Sales", "300", "200"), ("Sales", "300", "200"))
    new = table(2024, ("Hoses › Sales", "40", "11"), ("Pumps › Sales", "350", "300"))
    kinds = {change.figures.label: change.kind for change in compared(old, new).table_changes}
    assert kinds == {"Hoses › Sales": "added", "Pumps › Sales": "changed", "Sales": "removed"}


def test_a_sentence_pairs_with_last_periods_and_not_with_the_one_before(compared):
    debt = "At December 31, {}, we had debt of ${} billion and leases of ${} billion."
    said = {
        row[0]: debt.format(*row) for row in ((2022, 1.5, 0.2), (2023, 2.5, 1.2), (2024, 3.5, 2.2))
    }
    old, new = (TITLE.format(year) + f"{said[year]}\n\n{said[year - 1]}" for year in (2023, 2024))
    first = compared(old, new).findings[0].lead
    assert (first.old, first.new) == (said[2023], said[2024])


def test_a_quarter_is_not_set_against_a_year(compared):
    text = "FORM {}\n\nNet sales were ${} million in the {}. We have debt of ${} million."
    old = text.format("10-K", 400, "year ended December 31, 2024", 70)
    result = compared(old, text.format("10-Q", 110, "three months ended March 31, 2025", 90))
    assert [(m.measure, m.old_value, m.new_value) for m, _ in result.movements] == [
        ("debt", 7e7, 9e7)
    ]
