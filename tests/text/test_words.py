import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from phrasemover.text.en import words as english
from phrasemover.text.ja import words as japanese
from phrasemover.text.language import detect_language
from phrasemover.text.normalise import normalise
from phrasemover.text.numbers import distinct_values
from phrasemover.text.tokens import tokenize


def forms(words):
    return [word.form for word in words]


def test_english_words():
    text = (
        "The U.S. didn't cut S&P's long-term rate: -0.25, 4-3/4%, $1,250.50 (2.5bn), 2019-2020 🙂."
    )
    expected = (
        "The U.S. didn't cut S&P's long term rate -0.25 4-3/4 % $ 1,250.50 2.5bn 2019 2020 🙂"
    )
    words = english.words(text)
    assert forms(words) == expected.split()
    assert all(text[word.start : word.end] == word.form for word in words)


@pytest.mark.parametrize(
    "family",
    [
        "kick kicks kicked Kicking",
        "raise raises raised raising",
        "cut cuts cutting",
        "rally rallies rallied",
        "catch catches caught",
        "die dies died dying",
        "rate rates rated rate's",
        "loss losses",
        "knife knives",
        "use uses used using",
        "price prices priced pricing",
        "add adds added",
        "control controlled",
        "bus buses",
    ],
)
def test_inflections_share_a_stem(family):
    assert len(set(map(english.stem, family.split()))) == 1


def test_other_words_do_not():
    words = ["hat", "hate", "new", "news", "organ", "organise", "rat", "rate", "ring", "red"]
    assert len(set(map(english.stem, words))) == len(words)


def test_normalising_agrees_with_nfkc_and_keeps_spans():
    rng = random.Random(0)
    parts = [
        "a",
        "a a",
        "Ｚ",
        "ｶﾞ",
        "ﾊﾟ",
        "ｱ",
        "e\u0301",
        "é",
        "か\u3099",
        "㈱",
        "…",
        "ﬁ",
        "円",
        "１",
    ]
    for _ in range(300):
        text = "".join(rng.choices(parts, k=8))
        folded = normalise(text)
        assert folded.text == unicodedata.normalize("NFKC", text)
        for place, character in enumerate(folded.text):
            start, end = folded.original_span(place, place + 1)
            assert character in unicodedata.normalize("NFKC", text[start:end])


def test_fractions_invisible_marks_and_surrogates():
    assert normalise("5½ 10² in\u00adflation \ud800").text == "5½ 10² inflation \ufffd"


def test_japanese_words_have_no_empty_units_or_punctuation():
    assert forms(japanese.words("と…と、book。")) == ["と", "と", "book"]


@pytest.mark.parametrize("sentence", ["営業利益が増加した。", "利益", "½"])
def test_japanese_past_sudachis_limit_keeps_offsets(sentence):
    text = sentence * (30_000 // len(sentence))
    words = japanese.words(text)
    assert all(text[word.start : word.end] == word.form for word in words)
    assert "".join(forms(words)) == text.replace("。", "")


def test_japanese_from_several_threads():
    texts = [f"売上高は{number}億円に増加した" * 20 for number in range(100)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(japanese.words, texts)) == list(map(japanese.words, texts))


def test_compound_nouns():
    words = japanese.words("当期の営業利益等は3億円、非製造業の設備投資も増えた")
    found = ["".join(forms(words[a:b])) for a, b in japanese.compound_nouns(words)]
    assert found == ["営業利益", "非製造業", "設備投資"]


def test_numbers():
    text = "4-3/4, 4.75, 1,250.50, -2, .5, Two, Q3, 1/4 and one"
    assert distinct_values(english.words(text)) == [-2, 0.25, 0.5, 2, 3, 4.75, 1250.5]
    assert distinct_values(japanese.words("二千円と2,000円と3億円")) == [2000, 3e8]


def test_language_detection():
    assert detect_language(["GDPは2%増", ""]) == "ja"
    assert detect_language(["The yen (円) fell against the dollar"]) == "en"
    assert detect_language([]) == "en"


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("⻑期の⻘い⼾", "長期の青い戸"),
        ("売 上\u3000高 は\n増 え た", "売上高は増えた"),
        ("Apple Inc の ＡＩ ＰＣ", "Apple Inc の AI PC"),
        ("un\xad\ncertainty", "uncertainty"),
    ],
)
def test_typesetting_is_undone(text, usual):
    folded = normalise(text)
    assert folded.text == usual
    assert folded.original_span(0, len(usual)) == (0, len(text))


@pytest.mark.parametrize(
    ("verb", "modals"),
    [
        ("支払える", ["える"]),
        ("使えません", ["え"]),
        ("譲れる", ["れる"]),
        ("支払う", []),
        ("与える", []),
    ],
)
def test_the_potential_ending_of_a_verb_is_a_modal(verb, modals):
    tokens = tokenize(f"代金を{verb}。")
    assert [token.text for token in tokens if token.role == "modal"] == modals
    assert "".join(token.text for token in tokens) == f"代金を{verb}。"
