import pytest

from phrasemover.text.facts import Reason, Statement, conflicts
from phrasemover.text.language import is_japanese
from phrasemover.text.wording import keyed_words


def found(old, new):
    lang = "ja" if is_japanese(old) else "en"
    return conflicts(*(Statement(text, keyed_words(text, lang)) for text in (old, new)))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("number", "It cost $5 million.", "It cost $5 billion."),
        ("number", "It cost $5.", "It cost €5."),
        ("number", "by 25 basis points", "by 25 percent"),
        ("number", "Growth was -2%.", "Growth was 2%."),
        ("number", "The result was $1.5 million.", "The result was $(1.5) million."),
        ("number", "from 5 to 6", "from 6 to 5"),
        ("number", "Sales were 5 and costs were 6.", "Sales were 6 and costs were 5."),
        ("number", "for three months", "for three years"),
        ("number", "in the first quarter", "in the second quarter"),
        ("number", "at 5½ percent", "at 5¼ percent"),
        ("number", "We hired staff.", "We hired 40 staff."),
        ("date", "We meet in May.", "We meet in June."),
        ("date", "We meet on Monday.", "We meet on Friday."),
        ("date", "It ends in 2024.", "It ends in 2025."),
        ("date", "It ended last year.", "It ended this year."),
        ("negation", "We will act.", "We won’t act."),
        ("negation", "A move is likely.", "A move is unlikely."),
        ("negation", "We will hire and will not borrow.", "We will not hire and will borrow."),
        ("direction", "They raised rates.", "They lowered rates."),
        ("direction", "They kept rates.", "They cut rates."),
        ("direction", "Sales rose and costs fell.", "Sales fell and costs rose."),
        ("direction", "Terms tightened.", "Terms eased."),
        ("degree", "at a solid pace", "at a modest pace"),
        ("degree", "We will act.", "We may act."),
        ("number", "配当は三十円です。", "配当は四十円です。"),
        ("number", "損益は５億円です。", "損益は△５億円です。"),
        ("date", "四月に始めます。", "5月に始めます。"),
        ("date", "会議は月曜日です。", "会議は金曜日です。"),
        ("negation", "出店を行います。", "出店を行いません。"),
        ("direction", "売上が増加した。", "売上が減少した。"),
        ("direction", "物価の上昇率を見る。", "物価の下落率を見る。"),
    ],
)
def test_a_changed_fact_is_found_both_ways(kind, old, new):
    assert [reason.kind for reason in found(old, new)] == [kind]
    assert [reason.kind for reason in found(new, old)] == [kind]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("at 4-3/4 percent", "at 4.75%"),
        ("at 5½ per cent", "at 5.50 percent"),
        ("$1.5 billion", "1,500 million dollars"),
        ("$2.5bn", "$2.5 billion"),
        ("twenty-five firms", "25 firms"),
        ("on Sept. 5", "on 5 September"),
        ("It rose from 5 to 6.", "It climbed to 6 from 5."),
        ("We can't go.", "We cannot go."),
        ("Sales fell.", "Sales declined."),
        ("売上は二千円増えた。", "売上は２，０００円増加した。"),
        ("出店しない。", "出店しません。"),
    ],
)
def test_the_same_fact_in_other_words(old, new):
    assert found(old, new) == []


def test_reasons_quote_the_words_as_written():
    assert found(
        "Raise it to 5 percent by May 1.", "Lower it to ４ to 4-3/4 percent by May 1."
    ) == [
        Reason("direction", ("Raise",), ("Lower",)),
        Reason("number", ("5 percent",), ("４ to 4-3/4 percent",)),
    ]
