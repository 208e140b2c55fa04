import random
import textwrap

import pytest

from phrasemover.readers import text_document
from phrasemover.readers.sentences import split_sentences, unwrap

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
        readable = text_document(document).readable
        assert all(s.text and readable[s.start : s.end] == s.text for s in found)
        spans = [document[s.start : s.end] for s in found]
        assert "".join("".join(spans).split()) == "".join(document.split())
        line, places = unwrap(document)
        assert all(c == " " or c == document[at] for c, at in zip(line, places, strict=True))


@pytest.mark.parametrize(
    "expected",
    [
        ["She joined the Mfg. & Eng. division."],
        ["It is in Bldg. Four of the plant."],
        ["Our plants are in the U.S.", "Demand there is weak."],
        ["We sell mostly in the U.K.", "Competition has grown."],
        ["We bought Acme Corp.", "Revenue rose sharply."],
        ["We believe that the U.S. Postal Service is sound."],
        ["Holdings in the U.S. Bancorp fund were sold."],
        ["We have invested in U.S. Treasury bills that are safe."],
        ["It was signed by J. Smith and is valid."],
        ["担当者は「障害が起きました！\n復旧を進めています！」と述べた。"],
        ["近い(徒歩5分。地図を参照)ので便利です。", "それは．．．違う。"],
        ["1) First item", "2) Second item"],
        ["Steps:", "a. Open it", "b. Close it"],
        ["1. Sell the plant.", "2. Repay the loan."],
        ["1. See Note 2.", "It has more."],
        ["It may (a) use the service; and (b) copy it."],
        ["It said that growth . . . Europe aside . . . was weak.", "We agree."],
        ["It said that growth ... Europe aside ... was weak...", "We agree."],
        ["It ended there. . . .", "Nobody came."],
    ],
)
def test_abbreviations_brackets_lists_and_ellipses(expected):
    assert texts(" ".join(expected)) == expected


def test_a_heading_may_begin_in_lower_case():
    blocks = text_document("iPad\n\niPad sales fell.").blocks
    assert [(block.kind, block.section) for block in blocks] == [
        ("heading", ("iPad",)),
        ("paragraph", ("iPad",)),
    ]


@pytest.mark.parametrize(
    "furniture",
    [
        "\n{}\n",
        "\n\n- {} -\n\n",
        "\n\nPage {} of 20\n\f",
        "\n\nAcme Inc. | 2024 Form 10-K | {}\n\n",
        "\n\n{}\n\fAcme Annual Report 2024\n\n",
        "\n\n{}\n\n有価証券報告書\n\n",
        "\n\f",
    ],
)
@pytest.mark.parametrize(
    "cut", ["We expect that demand for our pumps| will fall.", "当社の売上高は前期|より増えた。"]
)
def test_furniture_inside_a_sentence(furniture, cut):
    first, second = cut.split("|")
    wholes = [(first.replace(first[-2:], first[-2:] * n), second) for n in (1, 2, 3)]
    pages = [
        f"It is {'very ' * 50}long.\n\n{start}{furniture.format(number)}{end.strip()}"
        for number, (start, end) in enumerate(wholes, 12)
    ]
    found = [unwrap(sentence.text)[0] for sentence in split_sentences("\n\n".join(pages))]
    assert found[1::2] == [start + end for start, end in wholes]


def test_figures_on_lines_of_their_own_are_no_page_numbers():
    for text in [
        "Units sold\n12\n15\nTotal\n27",
        "Sales | 12\nCosts | 13",
        "12",
        "Cut by\n250\nmen.",
    ]:
        document = text_document(text)
        assert document.content.split() == text.split()


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("much un-\ncertainty", "much uncertainty"),
        ("much un\xad\r\n  certainty", "much uncertainty"),
        ("a third-\nparty and non-\nU.S. risk", "a third-party and non-U.S. risk"),
        ("short-\nand long-term", "short- and long-term"),
        ("re-\nsign, or re-sign", "re-sign, or re-sign"),
    ],
)
def test_hyphens_at_line_ends(broken, whole):
    line, places = unwrap(broken)
    assert line == whole
    assert all(c == " " or c == broken[at] for c, at in zip(line, places, strict=True))
