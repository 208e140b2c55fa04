"""Which figures give one measure at two times, against hand-worked values."""

import pytest

from phrasemover.checking.movements import movements

TWO_YEARS = (
    "売上高 | 前連結会計年度（自 2023年4月1日 至 2024年3月31日）: 393億円"
    " | 当連結会計年度（自 2024年4月1日 至 2025年3月31日）: 405億円"
)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Sales | 2025: 3 | 2024: 5 | 2023: 4 | Change 2025 vs. 2024: 2", [(4, 5), (5, 3)]),
        ("Sales | Asia 2025: 3 | Europe 2025: 7 | Asia 2024: 5", [(5, 3)]),
        ("Net loss | 2025: -3 | 2024: -5", [(-5, -3)]),
        ("Cash | December 31, 2024: 3 | June 30, 2025 (unaudited): 5", [(3, 5)]),
        ("Sales | Three Months 2025: 3 | Six Months 2024: 5", []),
        ("Sales | Asia 2025: 3 | Europe 2025: 7 | Africa 2024: 5", []),
        ("Sales | 2025: 3 | 2025 vs. 2024: 2 | 2024 vs. 2023: 1", []),
        (TWO_YEARS, [(393e8, 405e8)]),
        ("Sales | 3 | 5", []),
    ],
)
def test_movements_are_between_like_columns(row, expected):
    assert [(earlier.value, later.value) for earlier, later in movements(row)] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Revenue was $4, compared with $5 a year ago.", [(5, 4)]),
        ("Margin came in at 41% versus 39% in the prior-year period.", [(39, 41)]),
        ("Our net loss was $12, compared with a net loss of $30 last year.", [(30, 12)]),
        ("Profit was $94 or $1 per share, against $106 or $2 per share.", [(106, 94), (2, 1)]),
        ("Sales were $5 and costs were $4, compared with $6 and $3.", [(6, 5), (3, 4)]),
        ("Sales were $5 and costs were $4, compared with $3 last year.", [(3, 4)]),
        ("Sales were $3 in 2024 and $2 in 2025.", [(3, 2)]),
        ("Sales were $4, $5 and $3 in 2025, 2024 and 2023, respectively.", [(5, 4), (3, 5)]),
        ("Headcount went from 900 to 840.", [(900, 840)]),
        ("営業利益は84円（前年同期は61円）でした。", [(61, 84)]),
        ("純損失は12円（前年同期は30円の損失）となりました。", [(30, 12)]),
        ("自己資本比率は前期末の42％に対し、39％となりました。", [(42, 39)]),
        ("従業員数は900人から840人になりました。", [(900, 840)]),
        # Two measures, two lengths of period, a range, or a change.
        ("Our net loss was $12, compared with net income of $30 last year.", []),
        ("Sales were $5 and costs were $4, compared with sales of $6.", []),
        ("Sales were $5, compared with guidance of $6.", []),
        ("Sales were $3 in 2025 and costs were $2 in 2024.", []),
        ("Sales were $3 in the fourth quarter of 2025 and $9 in 2024.", []),
        ("Sales were $3 in 2024 and $1 in the first quarter of 2025.", []),
        ("Profit should be between $1 and $4, compared with $3 last year.", []),
        ("Prices range from $5 to $6.", []),
        ("Sales rose $5 compared with last year and $3 compared with last quarter.", []),
        ("資金は95円の収入（前年同期は120円の支出）となりました。", []),
        ("売上高は203円と前期に比べ17円の減少となりました。", []),
        ("売上高は前期比20％増となり、営業利益は前期比47％増となりました。", []),
        ("価格は900円から1,200円までです。", []),
    ],
)
def test_a_sentence_moves_only_between_amounts_of_one_measure(sentence, expected):
    assert [(earlier.value, later.value) for earlier, later in movements(sentence)] == expected
