"""Statements that claim more by leaving something out, or that exchange two parties."""

import subprocess
import sys

import pytest

from phrasemover import check
from phrasemover.checking.parties import exchanged
from phrasemover.checking.widening import widened
from phrasemover.results.check import Passage

LOAN = "港銀行は、新工場の建設資金として、森田精工に対し総額80億円を融資した。"
SUIT = "森田精工は、特許権を侵害されたとして、大川電機を提訴した。"
WIDENED = [
    ("Acme has no material debt, and pays a dividend.", "Acme has no debt.", "debt"),
    ("Acme has never closed a large store.", "Acme has never closed a store.", "store"),
    ("The Buyer must insure all imported goods.", "The Buyer must insure all goods.", "goods"),
    ("Acme shall not incur secured debt.", "Acme shall not incur debt.", "debt"),
    ("Users shall not upload Restricted Data.", "Users shall not upload data.", "data"),
    (
        "Acme is not liable for special, indirect, or punitive damages.",
        "Acme is not liable for damages.",
        "damages",
    ),
    ("Our plans have not changed materially.", "Our plans have not changed.", "changed"),
    ("The fire had no material impact on sales.", "The fire had no impact on sales.", "impact"),
    ("Every store in Texas sells fuel.", "Every store sells fuel.", "store"),
    ("Acme is the oldest listed brewer.", "Acme is the oldest brewer.", "brewer"),
    (
        "Fees stop if a major outage occurs.",
        "Fees stop in the event that an outage occurs.",
        "outage",
    ),
    ("The mill will close in June or July.", "The mill will close in June.", "June"),
    ("The fee is due only if the deal closes.", "The fee is due if the deal closes.", "if"),
    (
        "If prices fall and demand weakens, the mill will close.",
        "If prices fall, the mill will close.",
        "If",
    ),
    ("Fees are final, except where the law requires a refund.", "Fees are final.", "final"),
    ("Unless the Buyer objects, the order renews yearly.", "The order renews yearly.", "yearly"),
    ("時価が著しく下落した場合には、減損処理を行う。", "減損処理を行う。", "処理"),
    ("法令に定めがあるものを除き、手数料は返還しない。", "手数料は返還しない。", "返還"),
    ("当社に重要な偶発債務はありません。", "当社に偶発債務はない。", "偶発"),
    ("すべての直営店舗で酒類を販売する。", "すべての店舗で酒類を販売する。", "店舗"),
    ("工場は6月又は7月に閉鎖する。", "工場は6月に閉鎖する。", "6月"),
    (
        "価格が下落し、かつ需要が減退した場合、工場を閉鎖する。",
        "価格が下落した場合、工場を閉鎖する。",
        "場合",
    ),
]


def widened_words(statement, source):
    return [token.text for token in widened(statement, Passage(source, 0, (), None, 0, 0))]


@pytest.mark.parametrize(("source", "statement", "word"), WIDENED)
def test_the_word_that_lost_its_limit_is_found(source, statement, word):
    assert widened_words(statement, source) == [word]
    assert widened_words(source, source) == []


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        ("Acme closed a large store.", "Acme closed a store."),
        ("Acme is the oldest listed brewer.", "Acme is a brewer."),
        ("Acme has no debt, and pays a large dividend.", "Acme has no debt, and pays a dividend."),
        ("Acme does not expect the new tax to hurt.", "Acme does not expect the tax to hurt."),
        ("Acme does not currently hedge.", "Acme does not hedge."),
        ("Acme shall not incur secured debt.", "Acme shall not have secured debt."),
        ("It replaces all prior or later deals.", "It replaces all prior deals."),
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
    ],
)
def test_other_omissions_widen_nothing(source, statement):
    assert widened_words(statement, source) == []


@pytest.mark.parametrize(
    ("source", "statement", "is_exchanged"),
    [
        (LOAN, "森田精工は港銀行に80億円を融資した。", True),
        (LOAN, "森田精工に、港銀行が80億円を融資した。", False),
        (LOAN, "森田精工は港銀行に80億円を借りた。", False),
        (SUIT, "大川電機は森田精工を提訴した。", True),
        (SUIT, "森田精工は大川電機に提訴された。", True),
        (SUIT, "大川電機は森田精工に提訴された。", False),
        ("森田精工は大川電機と提携した。", "大川電機は森田精工と提携した。", False),
        ("円安の進行により費用が増加した。", "費用の増加により円安が進行した。", True),
    ],
)
def test_particles_say_who_does_what(source, statement, is_exchanged):
    assert bool(exchanged(statement, source)) == is_exchanged


@pytest.mark.parametrize("judge", [None, False])
@pytest.mark.parametrize(("source", "statement", "word"), WIDENED)
def test_a_widened_statement_is_not_supported(source, statement, word, judge):
    assert check(source, source, judge=judge).verdict == "supported"
    assert check(statement, source, judge=judge).verdict != "supported"


def test_the_widened_word_is_marked():
    source = "The Buyer must insure all imported goods against theft, at its own cost."
    (statement,) = check("The Buyer must insure all goods.", source).statements
    assert [span.text for span in statement.unsupported] == ["goods"]


def test_exchanged_parties_are_not_supported():
    assert check("森田精工は大川電機を提訴した。", SUIT).verdict == "supported"
    assert check("森田精工は大川電機に提訴された。", SUIT).verdict != "supported"


def test_slower_growth_is_no_fall():
    assert check("売上は減少した。", "売上の伸びは鈍化した。").verdict != "supported"
    assert check("需要は減少した。", "国内の需要は、金利の影響で鈍化した。").verdict != "supported"


def test_a_long_run_of_participles_is_read():
    assert widened_words("no closed stores", "no " + "closed " * 3_000 + "stores") == []


def test_english_needs_no_japanese_dictionary():
    program = """import sys
sys.modules["sudachipy"] = None
from phrasemover import check
print(check("Acme has no debt.", "Acme has no material debt, and pays a dividend.").verdict)"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "not found\n"), run.stderr
