"""Every command gives one answer for a pair, with the real default models."""

import pytest

from phrasemover import Index, Mover, diff, duplicates
from phrasemover.scoring.pricing import SIMILARITIES

CLAUSE = "Under this agreement {} for the goods that are delivered to its warehouse each month."
SERVICES = "We use the data that we collect from our customers to {} the services that we offer."
COVENANT = "借入金には特約があり、{}が一定額を下回った場合、返済を求められるおそれがあります。"
CHANGED = ("adds", "drops", "different")
PAIRS = [
    ("The drug is safe.", "The drug is not safe.", ("opposite",)),
    ("Profit rose.", "Profit fell.", ("opposite",)),
    ("The bank raised rates.", "Rates were lowered by the bank.", ("opposite",)),
    ("The bank raised rates.", "Rates were raised by the bank.", ("same",)),
    ("Our debt was $3.4 billion.", "Our debt was $3,400 million.", ("same",)),
    ("Revenue was $5 million.", "Revenue was $6 million.", ("opposite",)),
    ("Net income was $72.9 billion.", "Income tax expense was $11.1 billion.", ("different",)),
    ("Job gains were solid.", "Job gains were modest.", ("different",)),
    ("Sales rose sharply.", "Sales rose slightly.", ("different",)),
    ("The company plans to appeal.", "The company has appealed.", CHANGED),
    ("Our deadline to appeal is March 4.", "We appealed on March 4.", CHANGED),
    ("We fly from Paris to Rome.", "We fly from Rome to Paris.", ("opposite", "different")),
    (
        "Margin rose due to savings and mix, offset by currency.",
        "Margin rose due to savings, offset by mix and currency.",
        CHANGED,
    ),
    *(
        (CLAUSE.format(f"the buyer {old}"), CLAUSE.format(f"the buyer {new}"), relations)
        for old, new, relations in [
            ("may pay", "must pay", CHANGED),
            ("pays", "may pay", CHANGED),
            ("pays immediately", "pays promptly", CHANGED),
            ("pays on or before Friday", "pays before Friday", CHANGED),
            ("pays the lender's costs", "pays the lenders' costs", CHANGED),
            ("cuts the price by 5%", "cuts the price to 5%", (*CHANGED, "opposite")),
            ("pays our agents", "pays our agent", CHANGED),
            ("pays the assignor", "pays the assignee", (*CHANGED, "opposite")),
            ("is not obliged to pay", "is obliged not to pay", (*CHANGED, "opposite")),
            ("pays if it is billed", "pays whether or not it is billed", (*CHANGED, "opposite")),
            ("pays on termination", "pays on expiration", CHANGED),
            ("pays prior to Friday", "pays before Friday", ("same",)),
        ]
    ),
    (
        SERVICES.format("maintain, improve and enhance"),
        SERVICES.format("maintain, improve, enhance and promote"),
        ("adds",),
    ),
    (
        "The north coast beaches face the ocean and stretch from Elm Bay to Westport.",
        "The Venus beaches are on the ocean and run from Elm Bay to Westport.",
        (*CHANGED, "opposite"),
    ),
    (
        "Net cash used in investing activities was $140 million.",
        "Investing activities provided $140 million of cash.",
        (*CHANGED, "opposite"),
    ),
    ("Joblessness rose in May.", "Unemployment fell in May.", ("opposite",)),
    ("Inflation rose in May.", "Unemployment fell in May.", ("different",)),
    ("当期の営業利益が増加した。", "当期の経常利益が増加した。", CHANGED),
    (
        "本契約の費用は、出資者がその全額を負担する。",
        "本契約の費用は、営業者がその全額を負担する。",
        CHANGED,
    ),
    ("出荷量は前期から20%増加した。", "出荷量は前期から20%に増加した。", (*CHANGED, "opposite")),
    ("当期の配当は前期より増加した。", "当期の配当率は前期より増加した。", CHANGED),
    ("当期の配当率は前期より増加した。", "当期の配当は前期より増加した。", CHANGED),
    (COVENANT.format("純資産"), COVENANT.format("総資産"), CHANGED),
    (COVENANT.format("売上高"), COVENANT.format("売上原価"), CHANGED),
    ("当期は増収となった。", "当期は減収となった。", ("opposite",)),
    ("売上の伸びは鈍化した。", "売上は減少した。", (*CHANGED, "opposite")),
    ("当社は、決議により中間配当を行う。", "当社は、決議により中間配当を行える。", CHANGED),
    ("契約が終了した場合、乙は資料を返す。", "契約が解除された場合、乙は資料を返す。", CHANGED),
    ("売上高は増加した。", "営業利益は増加した。", CHANGED),
    ("設備投資は増加している。", "個人消費は減少している。", ("different",)),
    ("生産は下げ止まりつつある。", "生産は下げ止まっている。", CHANGED),
    ("当期の売上高は増加した。", "当期の売上高は増加しました。", ("same",)),
]


@pytest.fixture(scope="module")
def mover():
    return Mover()


@pytest.mark.parametrize(("old", "new", "allowed"), PAIRS)
def test_every_command_gives_one_answer(mover, old, new, allowed):
    alignment = mover.align(old, new)
    relation, is_same = alignment.relation, alignment.relation == "same"
    assert relation in allowed
    assert list(mover.relations([old], [new])) == [relation]
    assert SIMILARITIES[relation][0] - 1e-9 <= alignment.similarity <= SIMILARITIES[relation][1]
    kinds = {change.kind for change in diff(old, new, mover).changes if not change.routine}
    assert (kinds <= {"same", "reworded"}) == is_same
    assert bool(duplicates(mover, [old, new]).groups) == is_same
    if relation != "drops":  # a text supports a query that only says less
        assert bool(Index.build(mover, [old]).search(new, stance="agree")) == is_same


def test_a_short_text_is_further_from_its_denial_than_from_a_paraphrase(mover):
    denial, paraphrase = mover.paired(["It's cheap."] * 2, ["It's not cheap.", "It's not costly."])
    assert paraphrase < denial


def test_a_passive_has_one_edit(mover):
    (edit,) = mover.align("The bank raised rates.", "Rates were lowered by the bank.").edits
    assert (edit.source.text, edit.target.text, edit.reason) == ("raised", "lowered", "direction")


def test_the_first_edit_of_a_paraphrase_is_the_one_that_changes_it(mover):
    old = "Other subjects include the future state of Lisbon, which matters to both nations."
    new = "Other topics include the future status of Oslo, which matters to both countries."
    assert mover.align(old, new).edits[0].target.text == "Oslo"


def test_a_paraphrase_in_doubt_is_not_called_opposite(mover):
    assert mover.align("Profit rose sharply.", "Earnings jumped.").relation != "opposite"


@pytest.mark.parametrize(
    ("english", "right", "wrong"),
    [
        ("Net income fell.", "純利益は減少した。", "営業利益は減少した。"),
        (
            "The buyer may cancel it.",
            "買主は取り消すことができる。",
            "売主は取り消すことができる。",
        ),
        (
            "The seller must repair the roof.",
            "売主は屋根を修理しなければならない。",
            "売主は屋根の修理に努める。",
        ),
    ],
)
def test_a_translation_keeps_its_terms_and_its_certainty(mover, english, right, wrong):
    assert list(mover.relations([english] * 2, [right, wrong])) == ["same", "different"]


def test_a_negative_profit_is_a_loss_and_a_translation_is_the_same(mover):
    olds = ["営業利益は△50億円でした。", "The bank raised interest rates."]
    news = ["営業損失は50億円でした。", "銀行は金利を引き上げた。"]
    assert list(mover.relations(olds, news)) == ["same", "same"]
