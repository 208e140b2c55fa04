"""The group's accounts and the parent company's, which a Japanese report gives side by side."""

import pytest

from phrasemover import check
from phrasemover.checking.accounts import accounts_named, with_parents_part

REPORT = """# 【連結貸借対照表】

当期末の総資産は9,200億円です。

# 【連結損益計算書】

当期の営業利益は560億円でした。

# 【貸借対照表】

当期末の総資産は4,100億円です。

# 【損益計算書】

当期の営業利益は310億円でした。

# 【提出会社の株式事務の概要】

単元株式数は100株です。
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("単体の営業利益", "parent"),
        ("個別 › 資本金（円） | 当期: 5円", "parent"),
        ("Non-consolidated sales rose.", "parent"),
        ("当連結会計年度の売上高", "consolidated"),
        ("親会社株主に帰属する当期純利益", "consolidated"),
        ("連結子会社と非連結子会社", None),
        ("債権を個別に検討する。", None),
        ("Income from unconsolidated affiliates rose.", None),
        ("連結では増収、単体では減収だった。", None),
    ],
)
def test_the_accounts_that_a_text_names(text, expected):
    assert accounts_named(text) == expected


def test_only_a_balance_sheet_after_the_groups_begins_the_parents_part():
    own, note, after = ("①【貸借対照表】",), ("（注記）",), ("第６【提出会社の株式事務の概要】",)
    assert list(with_parents_part([own, note])) == [own, note]
    found = list(with_parents_part([("【連結貸借対照表】",), note, own, note, after]))
    assert [section[0] == "【財務諸表等】" for section in found] == [0, 0, 1, 1, 0]


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("連結の営業利益は560億円だった。", True),
        ("連結の営業利益は310億円だった。", False),
        ("単体の営業利益は310億円だった。", True),
        ("単体の営業利益は560億円だった。", False),
        ("単体の総資産は9,200億円だ。", False),
    ],
)
def test_a_figure_is_of_one_set_of_accounts(text, is_true, tmp_path):
    (tmp_path / "report.md").write_text(REPORT, "utf-8")
    assert (check(text, tmp_path / "report.md").verdict == "supported") == is_true
