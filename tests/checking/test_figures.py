"""Figures, table rows and pronouns, against hand-worked values. No model is needed."""

import pytest

from phrasemover.checking.context import in_context
from phrasemover.checking.figures import figures
from phrasemover.checking.holding import holders
from phrasemover.checking.passages import document_passages
from phrasemover.checking.rows import row_texts
from phrasemover.readers import read_document, text_document

ROW = "Net income | 2025: $72,880 million | 2024: $29,760 million"
THREE_YEARS = (
    "Fees | 2025: $36 | 2024: $30 | 2023: $20"
    " | 2025 vs. 2024 Change: 20% | 2024 vs. 2023 Change: 50%"
)
LIST = "Exports were 53% and 56% of revenue in 2025 and 2024, respectively."
CARS = "In 2024, we produced 1,773,000 cars and delivered 1,789,000 cars."
YEARS = ("前々期", "前期", "当期")
TWO_YEARS = (
    "売上高 | 前連結会計年度（自 2023年4月1日 至 2024年3月31日）: 393億円"
    " | 当連結会計年度（自 2024年4月1日 至 2025年3月31日）: 405億円"
)
JAPANESE = "売上高は32,746百万円、営業利益は10,420百万円となりました。"


@pytest.mark.parametrize(
    ("statement", "passage", "is_held"),
    [
        ("Net income was $72.9 billion in 2025.", ROW, True),
        ("Net income was $73 billion in 2025.", ROW, True),
        ("Net income was $72.8 billion in 2025.", ROW, False),
        ("Net income was $72.9 million in 2025.", ROW, False),
        ("Net income was €72.9 billion in 2025.", ROW, False),
        ("Net income was $72.9 billion in 2024.", ROW, False),
        ("Net income was $70 billion.", ROW, False),
        ("Net income was roughly $70 billion.", ROW, True),
        ("Net income was over $70 billion.", ROW, True),
        ("Net income exceeded $70 billion.", ROW, True),
        ("Net income was under $70 billion.", ROW, False),
        ("Net income was nearly $30 billion.", ROW, True),
        ("Net income was at least $30 billion.", ROW, False),
        ("Exports were 53% of revenue in 2025.", LIST, True),
        ("Exports were 56% of revenue in 2025.", LIST, False),
        ("Asia had 40%.", "Asia and Europe had 40% and 25%, respectively.", True),
        ("Asia had 25%.", "Asia and Europe had 40% and 25%, respectively.", False),
        ("The top client gave 31%.", "In 2025, two clients gave 31% and 14%, respectively.", True),
        ("It delivered 1.79 million cars.", CARS, True),
        ("It produced 1.77 million cars in 2023.", CARS, False),
        ("Sales rose $9 million.", "Sales were $97 million, an increase of $9 million.", True),
        ("Sales were $4 million in Asia.", "Sales were $5 million and $4 million in Asia.", True),
        ("Sales rose by $4 million.", "Sales rose 12% to $4 million.", False),
        ("Sales rose 2% in 2025.", "Share of sales | 2025: 2% | 2024: 3%", False),
        ("Sales rose 2% in 2025.", "Sales growth | 2025: 2% | 2024: 3%", True),
        ("Sales grew to $4 million.", "Sales rose 12% to $4 million.", True),
        ("Debt fell to below $4 million.", "Debt fell below $4 million.", True),
        ("Debt fell by $4 million.", "Debt fell below $4 million.", False),
        ("Sales: -7%.", "Sales fell 7%, and costs rose 3%.", True),
        ("Costs: -3%.", "Sales fell 7%, and costs rose 3%.", False),
        ("Margin: -7%.", "The margin fell to 7%.", False),
        ("Result: -£45m.", "It made a loss of £45 million, after a profit of £9 million.", True),
        ("Result: -£9m.", "It made a loss of £45 million, after a profit of £9 million.", False),
        ("Result: -£45m.", "The loss grew by £45 million.", False),
        ("営業損益は▲45億円。", "営業損失は45億円となりました。", True),
        ("営業損益は▲45億円。", "営業利益は45億円となりました。", False),
        ("営業利益は▲1.2%。", "営業利益は684億円（同1.2％減）でした。", True),
        ("営業利益は▲1.2%。", "営業利益は684億円（同1.2％増）でした。", False),
        ("FY25 net income was $72.9 billion.", ROW, True),
        ("FY24 net income was $72.9 billion.", ROW, False),
        ("EPS rose 40% from the previous quarter.", "EPS was up 40% from last year's $2.", False),
        ("EPS rose 40% year over year.", "EPS was up 40% from last year's $2.", True),
        ("Sales rose 2% from a year ago.", "Sales rose 2% sequentially and 9% YoY.", False),
        ("Sales rose 9% from a year ago.", "Sales rose 2% sequentially and 9% YoY.", True),
        ("前年同月比1.2％上昇した。", "前月比1.2％上昇し、前年同月比では3.4％上昇した。", False),
        ("前月から1.2％上昇した。", "前月比1.2％上昇し、前年同月比では3.4％上昇した。", True),
        ("25/3期の売上高は405億円。", TWO_YEARS, True),
        ("23年3月期の売上高は405億円。", TWO_YEARS, False),
        ("Sales were $4 million in Q3.", "Sales rose from the second quarter to $4 million.", True),
        ("Sales were $4 million in Q3.", "Sales rose in the second quarter to $4 million.", False),
        ("3Q25 sales were $4 million.", "Sales were $4 million in the third quarter.", True),
        ("2Q25 sales were $4 million.", "Sales were $4 million in the third quarter.", False),
        ("1H25 sales were $4 million.", "Sales were $4 million in the first half of 2025.", True),
        ("1H24 sales were $4 million.", "Sales were $4 million in the first half of 2025.", False),
        ("2H25 sales were $4 million.", "Sales were $4 million in the first half of 2025.", False),
        ("Sales rose 4% from Q1.", "In Q3, sales rose 4% from the second quarter.", False),
        ("Sales rose 4% from Q2.", "In Q3, sales rose 4% from the second quarter.", True),
        ("Sales rose 4% in Q2.", "In Q3, sales rose 4% from the second quarter.", False),
        ("Pay in 30 business days.", "Payment is due within thirty (30) days.", False),
        ("Pay in 30 working days.", "Payment is due within thirty (30) Business Days.", True),
        ("Net income rose by about $73 billion.", ROW, False),
        ("Net income was no more than $70 billion.", ROW, False),
        ("Net income was not less than $70 billion.", ROW, True),
        ("営業利益を100億円強化した。", "営業利益は10,900百万円となりました。", False),
        ("Net income was just over $72 billion.", ROW, True),
        ("Net income was slightly under $72 billion.", ROW, False),
        ("当期の売上高は405億円だった。", TWO_YEARS, True),
        ("当期の売上高は393億円だった。", TWO_YEARS, False),
        ("前期の売上高は405億円だった。", TWO_YEARS, False),
        ("売上高は前期より多い405億円だった。", TWO_YEARS, True),
        ("営業利益は100億円余りだった。", JAPANESE, True),
        ("営業利益は100億円弱だった。", JAPANESE, False),
        ("売上高は330億円近くだった。", JAPANESE, True),
        ("客室は約1万8,700室ある。", "客室数は18,675室です。", True),
        ("3年に一度見直す。", "委員は3名です。", False),
        ("営業利益は104億円だった。", JAPANESE, True),
        ("営業利益は100億円を超えた。", JAPANESE, True),
        ("Operating profit was 10.4 billion yen.", JAPANESE, True),
        ("Fees grew 50% in 2024.", THREE_YEARS, True),
        ("Fees grew 50% between 2023 and 2024.", THREE_YEARS, True),
        ("Fees grew 50% between 2024 and 2025.", THREE_YEARS, False),
        ("Fees grew 50% in 2023.", THREE_YEARS, False),
        ("Fees grew 20% in 2024.", THREE_YEARS, False),
    ],
)
def test_a_figure_is_held_by_value_period_and_column(statement, passage, is_held):
    (claimed,) = figures(statement)
    assert any(placed for _, placed in holders(claimed, statement, passage)) == is_held


@pytest.mark.parametrize(
    ("statement", "passage", "expected"),
    [
        ("It rose to $72.9 billion at the end of 2025 from $29.8 billion.", ROW, [True, True]),
        ("Fees were $36 in 2025, after $30 the year before.", THREE_YEARS, [True, True]),
        ("Fees were $36 in 2025, after $20 the year before.", THREE_YEARS, [True, False]),
        ("Fees were $30 in 2024, against $36 a year earlier.", THREE_YEARS, [True, False]),
        ("Fees in 2024 were $30, up from $20 in the prior year.", THREE_YEARS, [True, True]),
        ("The range is 5 to 5.25 percent.", "The range is 5.25 to 5.5 percent.", [False, True]),
    ],
)
def test_each_of_two_figures_has_its_own_holder(statement, passage, expected):
    found = (holders(claimed, statement, passage) for claimed in figures(statement))
    assert [any(placed for _, placed in held) for held in found] == expected


def passages(text):
    return document_passages(text_document(text))


def test_a_row_has_its_headings_and_unit():
    table = "| In millions | 2025 | 2024 |\n|---|---|---|\n| Net income | $72,880 | $29,760 |"
    assert [passage.text for passage in passages(table)] == [ROW]


@pytest.mark.parametrize(
    "table",
    [
        "| 2025 | 2024 |\n| Net income | $72,880 | $29,760 |",
        "| 2025 | 2024 |\n| Net income | $ | 72,880 | $ | 29,760 |",
        "| In millions | 2025 | 2024 |\n| Net income | $ | 72,880 | $ | 29,760 |",
        "2025\t2024\nNet income\t$72,880\t$29,760",
    ],
)
def test_a_table_without_its_empty_cells_keeps_each_figure_under_its_year(table):
    assert passages(f"It earned (in millions):\n\n{table}")[-1].text == ROW


def test_a_heading_without_its_empty_cells_spans_its_columns():
    table = "| 2025 | 2024 |\n| High | Low | High | Low |\n| Price | 4 | 3 | 2 | 1 |"
    expected = "Price | 2025 High: 4 | 2025 Low: 3 | 2024 High: 2 | 2024 Low: 1"
    assert passages(table)[-1].text == expected


@pytest.mark.parametrize(
    ("last_end", "expected"),
    [
        ("2024-03-31", ["前々期（2023年3月）: 3円", "前期（2024年3月）: 4円"]),
        ("2024-09-30", ["前々期: 3円", "前期（2024年9月）: 4円"]),
        ("－", ["前々期: 3円", "前期: 4円"]),
    ],
)
def test_edinets_relative_years_have_the_dates_that_the_file_states(last_end, expected, tmp_path):
    lines = [
        "要素ID,項目名,コンテキストID,相対年度,連結・個別,単位,値",
        "jpcrp_cor:DocumentTitleCoverPage,提出書類,Now,提出日時点,その他,－,有価証券報告書",
        "jpdei_cor:CurrentPeriodEndDateDEI,終了日,Now,提出日時点,その他,－,2025-03-31",
        f"jpdei_cor:PreviousFiscalYearEndDateDEI,前の終了日,Now,提出日時点,その他,－,{last_end}",
        *(f"jppfs_cor:NetSales,売上高,Y{n},{y},連結,円,{n}" for n, y in enumerate(YEARS, 3)),
    ]
    (tmp_path / "report.csv").write_text("\n".join(lines), "utf-8")
    *_, row = row_texts(read_document(tmp_path / "report.csv")).values()
    assert row.split(" | ")[1:] == [*expected, "当期（2025年3月）: 5円"]


def edinet_passages(section, tmp_path):
    (tmp_path / "report.csv").write_text(
        "要素ID\t項目名\tコンテキストID\t相対年度\t連結・個別\t単位\t値\n"
        f"jpcrp_cor:NotesTextBlock\t注記\tNow\t当期\tその他\t－\t{section}",
        "utf-8",
    )
    return [passage.text for passage in document_passages(read_document(tmp_path / "report.csv"))]


@pytest.mark.parametrize(
    ("head", "columns"),
    [
        (
            "前事業年度（自 2023年4月1日 至 2024年3月31日）"
            "当事業年度（自 2024年4月1日 至 2025年3月31日）",
            ("前事業年度（2024年3月31日）: ", "当事業年度（2025年3月31日）: "),
        ),
        (
            "第9期第10期決算年月2024年3月2025年3月",
            ("第9期（2024年3月）: ", "第10期（2025年3月）: "),
        ),
        ("当事業年度前事業年度", ("当事業年度: ", "前事業年度: ")),
        ("当事業年度取得原価時価", ("", "")),
        ("前事業年度当事業年度報酬(千円)賞与(千円)報酬(千円)賞与(千円)", ("", "")),
    ],
)
def test_periods_that_are_run_together_head_the_columns(head, columns, tmp_path):
    row = edinet_passages(f"{head}建物1,200千円1,500千円備品3,400千円2,100千円", tmp_path)[-1]
    assert row == "備品 | {}3,400千円 | {}2,100千円".format(*columns)


def test_edinets_sections_are_unescaped(tmp_path):
    assert edinet_passages("当社はM&amp;Aを進めます。", tmp_path)[-1] == "当社はM&Aを進めます。"


def test_a_first_row_of_dates_dates_numbered_terms():
    table = "| 回次 | 第9期 | 第10期 |\n|---|---|---|\n| 決算年月 | 2017年3月 | 2018年3月 |\n"
    row = passages(table + "| 売上高 | 393 | 405 |")[-1]
    assert row.text == "売上高 | 第9期 2017年3月: 393 | 第10期 2018年3月: 405"


def test_a_passage_keeps_what_it_must_be_read_after():
    found = passages("Acme makes pumps. It is in Ohio.\n\nBuyer shall not:\n\n- copy the plans")
    assert [p.lead for p in found] == ["", "Acme makes pumps.", "", "Buyer shall not:"]


@pytest.mark.parametrize(
    ("previous", "text", "expected"),
    [
        ("Net income rose.", "It was $5.", "Net income was $5."),
        ("Acme's sales rose.", "Its profit fell.", "Acme's profit fell."),
        ("Acme makes pumps.", "In 2024, it grew.", "In 2024, Acme grew."),
        ("Acme makes pumps.", "It is likely that rates rise.", "It is likely that rates rise."),
        ("", "It grew.", "It grew."),
        ("トヨタは車を作る。", "同社は愛知にある。", "トヨタは愛知にある。"),
    ],
)
def test_an_opening_pronoun_is_the_last_subject(previous, text, expected):
    assert in_context(text, previous) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Acme has 9 plants [2].",
        "Acme has 9 plants.[2][3]",
        "Acme has 9 plants [1, 3] [4-6].",
        "Acme has 9 plants.[^note]",
        "Acme has 9 plants【4:0†report.pdf】.",
        "Acme has 9 plants [doc2].",
        "Acme has 9 plants (Passages 1 and 2).",
        "According to passage 1 and passage 2, Acme has 9 plants.",
        "Source 2 also states that Acme has 9 plants.",
        "Acme has 9 plants ([report](https://example.com/2024)).",
    ],
)
def test_a_citation_is_no_part_of_a_statement(text):
    assert in_context(text, "") == "Acme has 9 plants."


@pytest.mark.parametrize("verb", ["denies", "never says", "wrongly claims", "doubts"])
def test_a_source_that_does_not_vouch_stays_in_the_statement(verb):
    text = f"Passage 2 {verb} that Acme has 9 plants."
    assert in_context(text, "") == text


def test_a_japanese_citation_is_no_part_of_a_statement():
    assert in_context("[3]文書1によると、工場は9つです[2]。", "").endswith("工場は9つです。")
    assert in_context("文書1によると、工場は9つです（出典: 2）。", "") == "工場は9つです。"


@pytest.mark.parametrize(
    "text",
    [
        "Notice takes [30] days.",
        "The quorum is [5].",
        "The carry equals [20]%.",
        "Sales rose [2024].",
        "Acme lost (2) in one source (2 in all).",
        "[1]",
    ],
)
def test_a_figure_in_brackets_is_no_citation(text):
    assert in_context(text, "") == text


def test_a_quarter_is_named_by_its_year_to_date_and_a_change_by_its_period(tmp_path):
    (tmp_path / "report.md").write_text(
        "| | Three Months Ended June 30, 2024 | Three Months Ended June 30, 2025 | Change "
        "| Nine Months Ended June 30, 2025 | Change in control |\n|---|---|---|---|---|---|\n"
        "| Pay | 4 | 5 | 25% | 9 | 7 |\n",
        "utf-8",
    )
    (row,) = row_texts(read_document(tmp_path / "report.md")).values()
    assert row.split(" | ")[1:] == [
        "Three Months Ended June 30, 2024: 4",
        "Three Months Ended June 30, 2025 (third quarter): 5",
        "Three Months Ended June 30, 2025 (third quarter), Change: 25%",
        "Nine Months Ended June 30, 2025 (first nine months): 9",
        "Change in control: 7",
    ]


def test_a_lead_in_ends_with_its_section(tmp_path):
    file = tmp_path / "terms.md"
    file.write_text(
        "1. **Term**\n    1. Upon expiry:\n        1. Access ends.\n"
        "2. **Liability**\n    1. Damages are capped.\n"
    )
    leads = {p.text: p.lead for p in document_passages(read_document(file))}
    assert leads["Access ends."] == "Upon expiry:"
    assert leads["Damages are capped."] == ""
