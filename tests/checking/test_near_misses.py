"""Statements that use a source's words and still say something else, with the default models."""

import pytest

from phrasemover import check

RESULTS = (
    "売上高は32,746百万円（前期比3.3％増）、営業利益は10,420百万円（前期比9.5％減）となりました。"
)
DEAL = "Acme agreed to acquire Nutwell for $640 million; the deal needs the regulator's approval."
DEBT = "Most of Acme's debt carries fixed rates, and matures after the end of the decade."
ROOF = "Landlord shall use reasonable efforts to repair the roof, and Tenant shall clean the hall."
FORECAST = "北辰電機は12日、連結営業利益が前期比15%増の340億円になる見通しだと発表した。"


@pytest.mark.parametrize(
    ("source", "hedged", "outright", "word"),
    [
        (DEAL, "Acme is to acquire Nutwell.", "Acme acquired Nutwell.", "acquired"),
        (
            DEBT,
            "Most of Acme's debt carries fixed rates.",
            "Acme's debt carries fixed rates.",
            "Acme's debt",
        ),
        (
            ROOF,
            "Landlord will try to repair the roof.",
            "Landlord shall repair the roof.",
            "repair",
        ),
        (
            FORECAST,
            "営業利益は340億円になる見込みだ。",
            "連結営業利益は340億円だった。",
            "340億円だった",
        ),
    ],
)
def test_a_statement_may_not_be_firmer_than_its_evidence(source, hedged, outright, word):
    assert check(hedged, source).verdict == "supported"
    (statement,) = check(outright, source).statements
    assert statement.verdict == "not found"
    assert word in [span.text for span in statement.unsupported]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Most of the debt carries fixed rates.", DEBT),
        ("Revenue rose.", "Acme's revenue rose."),
        ("The company's margin narrowed.", "Last year, Acme's margin narrowed to 8%."),
    ],
)
def test_the_only_owner_may_be_left_out(text, source):
    assert check(text, source).verdict == "supported"


@pytest.mark.parametrize(
    ("text", "is_true"),
    [("It delivered 1.79 million cars.", True), ("It produced 1.79 million cars.", False)],
)
def test_a_figure_belongs_to_its_own_clause(text, is_true):
    source = "In 2024, we produced 1,773,000 cars and delivered 1,789,000 cars."
    assert (check(text, source).verdict == "supported") == is_true


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("増収だった。", True),
        ("減収だった。", False),
        ("営業減益だった。", True),
        ("営業増益だった。", False),
        ("売上高は1年前より増えた。", True),
    ],
)
def test_a_japanese_movement_finds_its_row(text, is_true):
    source = (
        "| 単位：百万円 | 2024年3月期 | 2025年3月期 |\n|---|---|---|\n| 売上高 | 3,100 | 3,400 |\n"
        "| 売上原価 | 2,500 | 2,400 |\n| 営業利益 | 420 | 380 |\n| 受注高 | 3,600 | 2,900 |"
    )
    assert (check(text, source).verdict == "supported") == is_true


@pytest.mark.parametrize(
    "text",
    [
        "北辰電機は東和精工を提訴した。",
        "乙は、3か月前までに通知することにより本契約を解約できる。",
        "成果物の特許権は乙から甲に移転する。",
    ],
)
def test_a_japanese_statement_may_not_exchange_a_party_or_a_right(text):
    source = (
        "東和精工は北辰電機に対し、特許侵害を理由に損害賠償を求めて提訴した。"
        "甲は、3か月前までに通知することにより本契約を解約できる。"
        "成果物の著作権は、委託料の完済時に乙から甲に移転する。"
    )
    assert check(text, source).verdict != "supported"


CONTRACT = """Provider may copy and display the content that Customer uploads to the Product.

Provider will try to inform Customer before suspending the account.

Customer will not: (i) reverse engineer the Product; (ii) remove any notices or labels from its
pages; (iii) run security tests on it; or (iv) sell, lend or sublicense the Product.

Either party may terminate the agreement immediately:

- if the other party fails to cure a material breach.
"""


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("Customer may not sublicense the Product.", True),
        ("Customer may sublicense the Product.", False),
        ("Provider may not reverse engineer the Product.", False),
        ("Provider will inform Customer before suspending the account.", False),
        ("Either party may terminate the agreement immediately.", False),
    ],
)
def test_a_contract_keeps_its_parties_efforts_and_lists(text, is_true):
    assert (check(text, CONTRACT).verdict == "supported") == is_true


@pytest.mark.parametrize(
    ("text", "source"),
    [
        (
            "営業利益は321億円だった。営業利益は245億円だった。",
            "営業利益は、前期比24,558百万円（43.3％）減少し32,118百万円となりました。",
        ),
        (
            "Net income was $3.1 billion. Net income was $978 million.",
            "Net income for the year increased $978 million on higher prices, to $3,125 million.",
        ),
    ],
)
def test_a_change_is_not_a_level(text, source):
    found = check(text, source).statements
    assert [statement.verdict == "supported" for statement in found] == [True, False]


QUARTERLY = """Net sales by region were as follows (in millions):

| | Three Months Ended June 30, 2025 | Three Months Ended June 30, 2024 | Change \
| Six Months Ended June 30, 2025 | Six Months Ended June 30, 2024 | Change |
|---|---|---|---|---|---|---|
| Europe | $2,400 | $2,000 | 20% | $4,050 | $4,500 | (10)% |
| Asia | 900 | 1,000 | (10)% | 2,100 | 2,000 | 5% |

Europe net sales increased in the second quarter due mainly to higher prices.
Asia net sales decreased in the second quarter due mainly to a weaker yen.
"""


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("Europe sales were $2.4 billion in the second quarter of 2025.", True),
        ("Europe sales were $2.4 billion in the first quarter of 2025.", False),
        ("Europe sales were $2.4 billion in the first half of 2025.", False),
        ("Europe sales rose 20% in the second quarter.", True),
        ("Europe sales fell 10% in the first half of 2025.", True),
        ("Europe sales fell 10% in the second quarter of 2025.", False),
        ("Asia net sales fell because of a weaker yen.", True),
        ("Asia net sales fell because of higher prices.", False),
    ],
)
def test_a_quarterly_report_is_read_by_its_periods_and_causes(text, is_true, tmp_path):
    (tmp_path / "report.md").write_text(QUARTERLY, "utf-8")
    assert (check(text, tmp_path / "report.md").verdict == "supported") == is_true


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("営業利益は前期比9.5%減の104億円となった。", True),
        ("営業利益は前期比3.3%増の104億円となった。", False),
        ("営業利益は327億円だった。", False),
        ("売上高は約327億円だった。", True),
    ],
)
def test_a_japanese_figure_belongs_to_the_measure_before_it(text, is_true):
    assert (check(text, RESULTS).verdict == "supported") == is_true


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (
            "Adjusted EPS was $0.62, and that compares to $0.71 last year.",
            "Adjusted EPS decreased to $0.62.",
            "Adjusted EPS increased to $0.62.",
        ),
        (
            "Research costs were $410 million and $450 million in 2025 and 2024, respectively.",
            "Research costs fell in 2025.",
            "Research costs rose in 2025.",
        ),
        (
            "売上高は1,250億円（前年同期は1,310億円）となりました。",
            "売上高は前年同期より減少した。",
            "売上高は前年同期より増加した。",
        ),
        ("Sales were $9, compared with $7 last year.", "Sales did not fall.", "Sales fell."),
        ("従業員数は900人から840人になりました。", "従業員数は減った。", "従業員数は増えた。"),
    ],
)
def test_two_figures_say_which_way_a_measure_went(source, true, false):
    assert check(true, source).verdict == "supported"
    assert check(false, source).verdict != "supported"


def test_a_bound_does_not_contradict_a_figure_within_it():
    source = "Acme has more than 500 stores in Europe."
    assert check("Acme has 700 stores in Europe.", source).verdict == "not found"
    assert check("Acme has 300 stores in Europe.", source).verdict == "contradicted"


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        ("売上高は820億円でした。", "売上高は820億円だった。", "売上高は820億円に増加した。"),
        (
            "Net cash used in investing activities was $140 million.",
            "Investing activities used $140 million of cash.",
            "Investing activities provided $140 million of cash.",
        ),
        (
            "投資活動の結果、使用した資金は140億円でした。",
            "投資活動による支出は140億円だった。",
            "投資活動で140億円の資金を得た。",
        ),
        ("300人から400人を削減します。", "300〜400人を削減する。", "400人を削減する。"),
        ("乙は30日以内に納入する。", "乙は三十日以内に納入する。", "乙は30営業日以内に納入する。"),
        (
            "However, Customer is not responsible for Provider's income taxes.",
            "Customer is not responsible for Provider's income taxes.",
            "Customer is responsible for Provider's income taxes.",
        ),
    ],
)
def test_a_statement_adds_no_trend_or_precision_of_its_own(source, true, false):
    assert check(true, source).verdict == "supported"
    assert check(false, source).verdict != "supported"


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("受注高は減少する見込みだ。", True),
        ("受注高は減少した。", False),
        ("2026年3月期の経常利益は36億円の見通しだ。", True),
        ("経常利益は36億円だった。", False),
        ("経常利益は31億円だった。", True),
    ],
)
def test_a_forecast_column_is_no_result(text, is_true):
    source = (
        "| 単位：百万円 | 2025年3月期 実績 | 2026年3月期 予想 |\n|---|---|---|\n"
        "| 受注高 | 52,000 | 48,000 |\n| 経常利益 | 3,100 | 3,600 |"
    )
    assert (check(text, source).verdict == "supported") == is_true
