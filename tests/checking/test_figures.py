"""Figures, table rows and pronouns, against hand-worked values. No model is needed."""

import pytest

from phrasemover.checking.context import in_context
from phrasemover.checking.figures import figures, movements
from phrasemover.checking.holding import holders
from phrasemover.checking.passages import document_passages
from phrasemover.checking.rows import row_texts
from phrasemover.readers import read_document, text_document

ROW = "Net income | 2025: $72,880 million | 2024: $29,760 million"
LIST = "Exports were 53% and 56% of revenue in 2025 and 2024, respectively."
CARS = "In 2024, we produced 1,773,000 cars and delivered 1,789,000 cars."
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
        ("It delivered 1.79 million cars.", CARS, True),
        ("It produced 1.79 million cars.", CARS, False),
        ("It produced 1.77 million cars in 2023.", CARS, False),
        ("Sales rose $9 million.", "Sales were $97 million, an increase of $9 million.", True),
        ("Sales were $4 million in Asia.", "Sales were $5 million and $4 million in Asia.", True),
        ("Sales rose by $4 million.", "Sales rose 12% to $4 million.", False),
        ("Sales rose 2% in 2025.", "Share of sales | 2025: 2% | 2024: 3%", False),
        ("Sales rose 2% in 2025.", "Sales growth | 2025: 2% | 2024: 3%", True),
        ("Sales grew to $4 million.", "Sales rose 12% to $4 million.", True),
        ("営業利益は104億円だった。", JAPANESE, True),
        ("営業利益は100億円を超えた。", JAPANESE, True),
        ("営業利益は327億円だった。", JAPANESE, False),
        ("Operating profit was 10.4 billion yen.", JAPANESE, True),
    ],
)
def test_a_figure_is_held_by_value_period_and_item(statement, passage, is_held):
    (claimed,) = figures(statement)
    assert any(placed for _, placed in holders(claimed, statement, passage)) == is_held


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Sales | 2025: 3 | 2024: 5 | 2023: 4 | Change 2025 vs. 2024: 2", [(4, 5), (5, 3)]),
        ("Sales | Asia 2025: 3 | Europe 2025: 7 | Asia 2024: 5", [(5, 3)]),
        ("Net loss | 2025: -3 | 2024: -5", []),
        ("Sales | 3 | 5", []),
    ],
)
def test_movements_are_between_like_columns(row, expected):
    assert [(earlier.value, later.value) for earlier, later in movements(row)] == expected


def passages(text):
    return document_passages(text_document(text))


def test_a_row_has_its_headings_and_unit():
    table = "| In millions | 2025 | 2024 |\n|---|---|---|\n| Net income | $72,880 | $29,760 |"
    assert [passage.text for passage in passages(table)] == [ROW]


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
