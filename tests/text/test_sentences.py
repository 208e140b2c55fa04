import random
import textwrap

import pytest

from phrasemover.text.sentences import split_sentences, unwrap

ENGLISH = [
    "Dr. Lee of Acme Inc. met J. P. Moreau in the U.S. Treasury on Jan. 5 at 2 p.m. to talk.",
    "Prices rose 2.5 percent, e.g. for No. 2 fuel oil, and most of all in the U.S.",
    'The chair asked, "Is that all?"',
    "Nobody answered, and the Federal Open Market Committee met again on July 31.",
    "It was late (too late).",
    "2025 will be different!",
]
JAPANESE = [
    "社長は「品質が第一だ。値上げはしない。」と述べた。",
    "山田商事（以下「当社」という。）の売上は３．５％増えた！",
    "「本当か。」",
    "誰もが驚いたが、来期の見通しについては説明がなかった。",
]


def texts(document):
    return [sentence.text for sentence in split_sentences(document)]


@pytest.mark.parametrize("joint", [" ", "  ", "\n", "\n\n", "\r\n"])
def test_english(joint):
    assert texts(joint.join(ENGLISH)) == ENGLISH


@pytest.mark.parametrize("joint", ["", "\u3000", "\n"])
def test_japanese(joint):
    assert texts(joint.join(JAPANESE)) == JAPANESE


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\r\n   ", "\n\n"])
@pytest.mark.parametrize("width", [48, 60, 72, 80])
def test_hard_wrapped_english(width, end):
    wrapped = end.join(textwrap.wrap(" ".join(ENGLISH), width))
    assert [unwrap(text)[0] for text in texts(wrapped)] == ENGLISH


@pytest.mark.parametrize("width", [15, 20, 35])
def test_hard_wrapped_japanese(width):
    whole = "".join(JAPANESE)
    wrapped = "\n".join(whole[at : at + width] for at in range(0, len(whole), width))
    assert [unwrap(text)[0] for text in texts(wrapped)] == JAPANESE


@pytest.mark.parametrize(
    "lines",
    [
        ["Outlook", "Growth was slow in the spring but picked up later.", "Risks", "They are few."],
        ["We will:", "- cut costs", "- hire staff", "1. Sell the plant.", "2. Repay the loan."],
        ["Sales rose sharply this year", "Costs fell slightly this year", "Profit was flat"],
        [
            "業績の概要",
            "当期の売上高は前期を大きく上回りました。",
            "イ．国内事業。",
            "・出店を続けた",
        ],
    ],
)
def test_headings_and_lists_stand_alone(lines):
    found = split_sentences("\n".join(lines))
    assert [(s.text, s.block) for s in found] == [(text, at) for at, text in enumerate(lines)]


def test_footnote_marks_lower_case_and_open_brackets():
    assert texts("It ends May 1, 2024.2 It was agreed.[3] So be it.") == [
        "It ends May 1, 2024.2",
        "It was agreed.[3]",
        "So be it.",
    ]
    assert texts("rates rose. prices fell.") == ["rates rose.", "prices fell."]
    assert texts("「閉じない。次の文。") == ["「閉じない。", "次の文。"]


def test_nothing_but_white_space_is_lost():
    rng = random.Random(0)
    parts = [*".!?。「」（）\"' \n\r\t\f\u2028\x1c-あA1", "U.S.", "Mr.", "word", "The", "\n\n"]
    for _ in range(2_000):
        document = "".join(rng.choices(parts, k=rng.randint(0, 30)))
        found = split_sentences(document)
        assert all(s.text and document[s.start : s.end] == s.text for s in found)
        assert "".join("".join(s.text for s in found).split()) == "".join(document.split())
        line, places = unwrap(document)
        assert all(c == " " or c == document[at] for c, at in zip(line, places, strict=True))
