"""`check` with the default models. They are downloaded on the first run."""

import pytest

from phrasemover import Mover, check

TABLE = "| In millions | 2025 | 2024 |\n|---|---|---|\n| Net income | $72,880 | $29,760 |"
EXPORTS = "Exports were 53% and 56% of revenue in 2025 and 2024, respectively."
FIRMS = "Acme, of Ohio, is a maker of pumps. Beta is based in Texas. Beta's profit rose."
BANK = (
    "Net interest income rose 4% to $910 million in the third quarter of 2025. Fee income fell to "
    "$200 million. Loans grew in the first half of 2025."
)
RESULTS = (
    "売上高は32,746百万円（前期比3.3％増）、営業利益は10,420百万円（前期比9.5％減）となりました。"
)


@pytest.mark.parametrize(
    ("text", "source", "verdict"),
    [
        ("Net income was $72.9 billion in 2025.", TABLE, "supported"),
        ("Net income rose in 2025.", TABLE, "supported"),
        ("Net income fell in 2025.", TABLE, "contradicted"),
        ("Exports were 53% of revenue in 2025.", EXPORTS, "supported"),
        ("Exports were 56% of revenue in 2025.", EXPORTS, "contradicted"),
        ("Imports were 53% of revenue in 2025.", EXPORTS, "not found"),
        ("Acme makes pumps. It is based in Ohio.", FIRMS, "supported"),
        ("Acme makes pumps and valves.", FIRMS, "not found"),
        ("Acme pays dividends.", "Acme has a dividend policy.", "not found"),
        ("Acme pays dividends.", "Acme has never declared or paid any dividends.", "contradicted"),
        ("Revenue increased.", "If members leave, our revenue could fall.", "not found"),
        ("Acme's profit fell.", FIRMS, "not found"),
        ("NII rose 4% in 3Q25.", BANK, "supported"),
        ("NII was $200 million.", BANK, "contradicted"),
        ("1H25 loans grew.", BANK, "supported"),
        ("2H25 loans grew.", BANK, "not found"),
        ("Net interest income rose in Q2.", BANK, "not found"),
        ("profit rose", "Profit fell.", "contradicted"),
        ("営業利益が減少した。", RESULTS, "supported"),
        ("営業利益が増加した。", RESULTS, "contradicted"),
        ("Operating profit fell.", RESULTS, "supported"),
        ("2025年の純利益は728億ドルだった。", TABLE, "supported"),
    ],
)
def test_verdicts(text, source, verdict):
    assert check(text, source).verdict == verdict


def test_a_verdict_on_the_same_measure_in_other_words():
    source = "Deferred revenue decreased. Total sales increased by 8% over the year before."
    found = check("Revenue increased. Revenue decreased.", source).statements
    assert [statement.verdict for statement in found] == ["supported", "contradicted"]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Revenue increased.", "Deferred revenue increased by $40 million on early renewals."),
        ("Revenue increased.", "The increase in cost of revenues was due to higher freight."),
        ("Revenue decreased.", "Revenue per subscriber increased, as prices went up in May."),
        ("Inflation was 3% in May.", "In May, core inflation was 3%, the bureau said."),
        ("Revenue increased.", "Equipment sales increased by $3 million on higher prices."),
        ("Revenue increased.", "Other revenue increased by $3 million on higher fees."),
        ("Gross margin improved.", "Our Megapack gross margin improved on lower costs."),
        (
            "営業利益は163億円だった。",
            "当期純利益金額は16,306百万円、営業外収益は1,200百万円でした。",
        ),
        ("Operating income fell.", "Net income rose."),
        ("営業利益が増加した。", "経常利益は前期比で増加しました。"),
        ("経常利益は92億円だった。", "営業利益は原材料高により前期比5.1%減の92億円となりました。"),
        ("礼金は24万円である。", "敷金は24万円とし、明渡し後1か月以内に返還する。"),
        ("売上高が減少した。", "海外売上高は前期比で増加しました。"),
    ],
)
def test_another_measure_decides_nothing(text, source):
    assert check(text, source).verdict == "not found"


@pytest.mark.parametrize(
    ("text", "source"),
    [
        (
            "The customer may terminate the agreement at any time.",
            "The customer may terminate the agreement if the supplier fails to deliver.",
        ),
        (
            "The tenant is free to sublet the apartment to a student.",
            "The tenant may sublet the apartment to a student provided that the landlord agrees.",
        ),
        (
            "The bank always refunds the annual fee to the cardholder.",
            "In the event that the card is stolen, the bank refunds the annual fee to the holder.",
        ),
        ("Tenant may not sublet.", "Tenant may not sublet without the consent of Landlord."),
        ("買主はいつでも契約を解除できる。", "売主が納品を怠った場合、買主は契約を解除できる。"),
    ],
)
def test_a_dropped_condition_is_not_supported(text, source):
    assert check(text, source).verdict != "supported"


def test_a_paraphrase_needs_no_partner_for_each_word():
    source = "It will take time for the new plant to become profitable, the manager predicts."
    text = "It will be a while before the new factory turns a profit, the manager predicts."
    assert check(text, source).verdict == "supported"
    assert check(text.replace("a while", "two years"), source).verdict != "supported"


@pytest.mark.parametrize("ending", ["確実な連絡が取れるようにしておく", "連絡を取る場合も多い"])
def test_what_only_resembles_a_japanese_condition_may_be_dropped(ending):
    source = f"多くの家庭は、災害に備えて家族の連絡先を手帳に控えており、{ending}。"
    text = "多くの家庭は、災害に備えて家族の連絡先を手帳に控えています。"
    assert check(text, source).verdict == "supported"


def test_a_condition_may_be_reworded():
    source = "The customer may terminate the agreement if the supplier fails to deliver."
    text = "The customer may terminate the agreement in case the supplier fails to deliver."
    assert check(text, source).verdict == "supported"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Revenue was $391 billion in 2024.", "supported"),
        ("Revenue increased in 2024.", "supported"),
        ("Revenue was $383 billion in 2024.", "contradicted"),
    ],
)
def test_revenue_is_net_sales(text, verdict):
    source = "| In millions | 2024 | 2023 |\n|---|---|---|\n| Net sales | $391,035 | $383,285 |"
    assert check(text, source).verdict == verdict


def test_a_long_source_does_not_lend_its_words_to_a_false_statement():
    source = [f"The {n}th shipment left the warehouse on time." for n in range(4, 100)]
    source += ["Acme builds pumps in Germany for local customers.", "Acme exports valves to Chile."]
    text = "Acme builds valves in Chile and exports the pumps to customers in Germany."
    assert check(text, "\n\n".join(source)).verdict != "supported"


def test_a_long_source_in_another_language_contradicts_only_by_a_figure():
    source = "\n\n".join([RESULTS, *(f"第{n}工場は予定どおり稼働しています。" for n in range(30))])
    assert check("Operating profit rose.", source).verdict == "not found"
    assert check("Operating profit was ¥12 billion.", source).verdict == "contradicted"


def test_another_measure_in_another_language_is_no_support():
    assert check("Operating profit rose.", RESULTS).verdict != "supported"
    assert check("Operating profit was ¥10.4 billion.", RESULTS).verdict == "supported"
    assert check("Net profit was ¥10.4 billion.", RESULTS).verdict == "not found"


@pytest.mark.parametrize(
    ("denied", "verdict"), [("sell the bond", "supported"), ("copy the bond", "not found")]
)
def test_what_is_denied_must_be_mentioned(denied, verdict):
    source = "The bank shall not sell the bond, and the fund shall pay the price to the committee."
    assert check(f"The bank shall not {denied}.", source).verdict == verdict


@pytest.mark.parametrize("condition", ["if the price fell", "unless the bond market is weak"])
def test_a_statement_may_not_drop_a_condition(condition):
    source = f"The bank may raise the rate {condition}."
    assert check("The bank may raise the rate.", source).verdict == "not found"
    assert check(source, source).verdict == "supported"


@pytest.mark.parametrize("opening", ["The company expects", "The firm foresees", "We expect"])
def test_a_verb_in_the_present_tense_is_no_part_of_a_measure(opening):
    source = (
        "Earnings were $50 million. We anticipate that capital spending will be $40 million. "
        "We anticipate that deferred revenue will be $9 million."
    )
    assert check(f"{opening} capital spending of $40 million.", source).verdict == "supported"
    assert check(f"{opening} revenue of $9 million.", source).verdict != "supported"


GROUPED = """| In millions | 2025 |
|---|---|
| Revenues: | |
| Pump sales | $880 |
| Total revenues | 1,430 |
| Cost of revenues: | |
| Pump sales | 650 |

| In millions | 2025 |
|---|---|
| Net sales: | |
| Europe | $570 |
"""


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("Pump sales were $880 million in 2025.", True),
        ("Pump sales were $650 million in 2025.", False),
        ("The cost of pump sales was $650 million in 2025.", True),
        ("Net sales in Europe were $570 million in 2025.", True),
        ("Sales were $570 million in 2025.", False),
    ],
)
def test_a_row_is_named_with_its_group(text, is_true):
    assert (check(text, GROUPED).verdict == "supported") == is_true


@pytest.mark.parametrize("options", [{}, {"judge": False}])
def test_initials_that_are_spelled_by_chance_support_nothing(options):
    source = "After sales exceeded costs, regulators fined the bank."
    assert check("The SEC fined the bank.", source, Mover(**options)).verdict == "not found"
