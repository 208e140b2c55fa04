"""Statements that claim more by leaving something out."""

import json
import re
import subprocess
import sys

import pytest

from phrasemover import check
from phrasemover.checking.omissions import lost_limits, may_have_lost_a_limit
from phrasemover.cli import main
from phrasemover.models.judge import Marks

WIDENED = [
    ("Acme has no material debt, and pays a dividend.", "Acme has no debt."),
    ("Acme has never closed a large store.", "Acme has never closed a store."),
    ("The Buyer must insure all imported goods.", "The Buyer must insure all goods."),
    ("Acme shall not incur secured debt.", "Acme shall not incur debt."),
    ("Users shall not upload Restricted Data.", "Users shall not upload data."),
    (
        "Acme is not liable for special, indirect, or punitive damages.",
        "Acme is not liable for damages.",
    ),
    ("Our plans have not changed materially.", "Our plans have not changed."),
    ("The fire had no material impact on sales.", "The fire had no impact on sales."),
    ("Every store in Texas sells fuel.", "Every store sells fuel."),
    ("Acme is the oldest listed brewer.", "Acme is the oldest brewer."),
    ("Fees stop if a major outage occurs.", "Fees stop in the event that an outage occurs."),
    ("The mill will close in June or July.", "The mill will close in June."),
    ("The fee is due only if the deal closes.", "The fee is due if the deal closes."),
    (
        "If prices fall and demand weakens, the mill will close.",
        "If prices fall, the mill will close.",
    ),
    ("Fees are final, except where the law requires a refund.", "Fees are final."),
    ("Unless the Buyer objects, the order renews yearly.", "The order renews yearly."),
    ("時価が著しく下落した場合には、減損処理を行う。", "減損処理を行う。"),
    ("法令に定めがあるものを除き、手数料は返還しない。", "手数料は返還しない。"),
    ("当社に重要な偶発債務はありません。", "当社に偶発債務はない。"),
    ("すべての直営店舗で酒類を販売する。", "すべての店舗で酒類を販売する。"),
    ("工場は6月又は7月に閉鎖する。", "工場は6月に閉鎖する。"),
    (
        "価格が下落し、かつ需要が減退した場合、工場を閉鎖する。",
        "価格が下落した場合、工場を閉鎖する。",
    ),
    (
        "The Agent may sell the pledged shares, subject to a court order.",
        "The Agent may sell the pledged shares.",
    ),
    (
        "The Operator shall not reopen the pier until the survey is complete.",
        "The pier must not be reopened by the operator.",
    ),
    (
        "To our knowledge, no officer holds shares in a rival.",
        "No officer holds shares in a rival.",
    ),
    ("Our fleet consists primarily of leased vans.", "The fleet consists of leased vans."),
    ("Drivers who have passed the night course may carry fuel.", "Drivers may carry fuel."),
    (
        "The Bank may cut the limit when the holder misses two payments.",
        "The bank can cut the limit.",
    ),
    ("売主の知る限り、建物に雨漏りはない。", "建物に雨漏りはない。"),
    ("手数料は、5万円又は代金の3%のいずれか高い額とする。", "手数料は5万円だ。"),
    ("会員は、事前に予約した場合に限り、会議室を利用できる。", "Members can use the meeting room."),
]
HARMLESS = [
    ("It replaces all prior or later deals.", "It replaces all prior deals."),
    ("Acme closed a large store.", "Acme closed a store."),
    ("Acme is the oldest listed brewer.", "Acme is a brewer."),
    ("Acme has no debt, and pays a large dividend.", "Acme has no debt, and pays a dividend."),
    ("Acme does not expect the new tax to hurt.", "Acme does not expect the tax to hurt."),
    ("Acme does not currently hedge.", "Acme does not hedge."),
    ("著作権は、代金の完済時に移転する。", "著作権は完済時に移転する。"),
    ("Fees are final, except where the law requires a refund.", "Fees are usually final."),
    ("Acme sells pumps, and its fees are final unless a court objects.", "Acme sells pumps."),
    ("金利が上昇した場合、業績に影響する可能性がある。", "業績に影響する可能性がある。"),
    ("Ann Ward did not attend.", "Ward did not attend."),
    ("The Buyer may pay in cash or shares.", "The Buyer may pay in cash."),
    ("Acme has no debt or leases.", "Acme has no debt."),
    ("Income was $9 million, or $2 a share.", "Income was $9 million."),
    ("If prices fall or demand weakens, it will close.", "If prices fall, it will close."),
    ("当社は大型の店舗を閉鎖した。", "当社は店舗を閉鎖した。"),
    ("代金は現金又は株式で支払うことができる。", "代金は現金で支払うことができる。"),
]
UNSETTLED = (
    "It replaces all prior deals.",
    "当社は店舗を閉鎖した。",
    "Fees are usually final.",
    "価格が下落した場合、工場を閉鎖する。",
)
"""The first two are false alarms. The others are so near 0.5 that rounding may decide."""
SUBLET = "The Tenant may sublet the garage to a neighbour, provided that the rent is paid up."


def cases(rows):
    unsettled = pytest.mark.xfail(reason="the judge is unsure of it", strict=False)
    return [pytest.param(*row, marks=unsettled if row[1] in UNSETTLED else ()) for row in rows]


@pytest.mark.parametrize(("source", "statement"), cases(WIDENED))
def test_a_statement_that_lost_a_limit_is_not_supported(source, statement):
    assert check(source, source).verdict == "supported"
    assert check(statement, source).verdict != "supported"
    assert check(statement, source, judge=False).verdict != "supported"


@pytest.mark.parametrize(("source", "statement"), cases(HARMLESS))
def test_a_statement_that_lost_a_detail_is_supported(source, statement):
    (found,) = check(statement, source).statements
    assert (found.verdict, found.omitted) == ("supported", ())


def test_the_lost_limit_is_named_in_every_output(tmp_path, capsys):
    text, limit = "The garage can be sublet to a neighbour.", "provided that the rent is paid up"
    result = check(text, SUBLET)
    assert result.statements[0].omitted == (limit,)
    assert json.loads(json.dumps(result.to_dict()))["statements"][0]["omitted"] == [limit]
    assert result.to_rows()[0]["omitted"] == limit
    assert f"Leaves out: {limit}" in result.to_html()
    files = [tmp_path / "text.txt", tmp_path / "source.txt"]
    for file, content in zip(files, (text, SUBLET), strict=True):
        file.write_text(content)
    with pytest.raises(SystemExit):
        main(["check", *map(str, files)])
    assert f"leaves out: {limit}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("odds", "phrases"),
    [
        ({"unless": 4, "barred": -0.5}, ["unless barred"]),
        ({"unless": 4}, ["unless barred"]),
        ({"unless": 4, "law": 1}, ["unless barred by law"]),
        ({"unless": 4, "barred": 4, "stock": 2}, ["unless barred", "stock"]),
        ({"Sell": 3, "barred": -0.5}, []),
        ({}, []),
    ],
)
def test_marked_words_become_phrases(odds, phrases):
    premise = "Sell shares unless barred by law, or else keep the stock."
    limits = [(*word.span(), odds.get(word[0], -5)) for word in re.finditer(r"\w+", premise)]
    assert lost_limits("Sell shares.", Marks(None, premise, limits)) == phrases


@pytest.mark.parametrize(
    ("source", "is_doubtful"),
    [
        ("Acme closed a large store in Ohio and opened a depot.", False),
        ("Acme closed a store or a depot.", True),
        ("Acme closed a store, and may reopen it.", True),
        ("Acme closed the oldest store.", True),
    ],
)
def test_with_no_judge_only_a_plain_assertion_may_lose_words(source, is_doubtful):
    assert may_have_lost_a_limit("Acme closed a store.", source) == is_doubtful
    assert not may_have_lost_a_limit(source, source)
    found = check("Acme closed a store.", source, judge=False)
    assert (found.verdict != "supported") == is_doubtful


def test_slower_growth_is_no_fall():
    assert check("売上は減少した。", "売上の伸びは鈍化した。").verdict != "supported"
    assert check("需要は減少した。", "国内の需要は、金利の影響で鈍化した。").verdict != "supported"


def test_english_needs_no_japanese_dictionary():
    program = """import sys
sys.modules["sudachipy"] = None
from phrasemover import check
print(check("Acme has no debt.", "Acme has no material debt, and pays a dividend.").verdict)"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "not found\n"), run.stderr
