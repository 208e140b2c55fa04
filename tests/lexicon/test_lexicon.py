import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from tiny import WORDS, random_vectors

from phrasemover import Lexicon, Mover, PhrasemoverError, PhrasemoverWarning
from phrasemover.lexicon import files as lexicon_files
from phrasemover.lexicon import wordnet
from phrasemover.lexicon.lexicon import Detector, built_in_phrases, combine
from phrasemover.lexicon.terms import learn_terms
from phrasemover.text.language import language
from phrasemover.text.normalise import normalise

SAMPLE = Path(__file__).parent.parent / "samples" / "lexicon-v1.tsv"


def found(lexicon, text, lang="en"):
    tongue, text = language(lang), normalise(text).text
    words = tongue.words(text)
    matches = Detector(lexicon, tongue).find(text, words)
    return [text[words[first].start : words[stop - 1].end] for first, stop, *_ in matches]


def test_version_1_sample_opens_whole_and_saves_again(tmp_path):
    expected = {
        "stock market": [],
        "kick the bucket": ["die"],
        "red tape": ["paperwork", "needless rules"],
        "営業利益": ["本業のもうけ"],
    }
    assert dict(Lexicon(SAMPLE)) == expected
    awkward = expected | {"#1 pick": ["=best"], '"big" short': []}
    Lexicon(awkward).save(tmp_path / "saved.tsv")
    assert dict(Lexicon(tmp_path / "saved.tsv")) == awkward


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# phrasemover lexicon 3\na b", "line 1: lexicon format 3 needs a newer"),
        ("a b\n\tmeaning", "line 2: a meaning without a phrase"),
        ("[ladder pace fast]\tquick", "is no rung"),
        ("# nothing\n", "no entries"),
        ("word " * 200, "200 words"),
    ],
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "bad.txt").write_text(content)
    with pytest.raises(PhrasemoverError, match=message):
        Mover({"a": [1]}, lexicon=tmp_path / "bad.txt")


def test_a_doubtful_separator_is_named(tmp_path):
    (tmp_path / "idioms.tsv").write_text("red herring;fish\nbig cat\nhot air\n")
    with pytest.warns(PhrasemoverWarning, match="line 1: commas and semicolons"):
        assert "red herring;fish" in Lexicon(tmp_path / "idioms.tsv")


def test_matching_through_inflection_case_and_width():
    lexicon = Lexicon(["kick the bucket", "dead-cat bounce", "lose one's shirt", "bear market"])
    text = "KICKED the buckets, ＤＥＡＤ cat bounces, lost their shirts; a bear. Market news"
    assert found(lexicon, text) == ["KICKED the buckets", "DEAD cat bounces", "lost their shirts"]


@pytest.mark.parametrize("ending", ["盛るな", "盛らない", "盛りません"])
def test_japanese_inflection(ending):
    phrase = f"卵を一つのかごに{ending}"
    assert found(Lexicon("finance"), f"私は{phrase}。", "ja") == [phrase]


def test_lexicon_phrases_come_before_compounds():
    lexicon = combine([Lexicon(["利益率"]), "compounds", Lexicon(["営業利益"])])
    text = "連結営業利益と設備投資"
    assert found(lexicon, text, "ja") == ["営業利益", "設備投資"]


def test_longest_match_agrees_with_brute_force_on_a_cached_lexicon():
    rng = random.Random(0)
    stock = ["cat", "dog", "fish", "bank", "fund", "bond", "mat", "up", "of", "in", "on", "by"]
    phrases = {tuple(rng.choices(stock, k=rng.randint(3, 6))) for _ in range(12_000)}
    phrases -= {phrase for phrase in phrases if len(phrase) == 3 and rng.random() < 0.8}
    words, expected, start = rng.choices(stock, k=600), [], 0
    while start < len(words):
        size = max(
            (n for n in range(2, 7) if tuple(words[start : start + n]) in phrases), default=1
        )
        expected += [" ".join(words[start : start + size])] * (size > 1)
        start += size
    lexicon = Lexicon(map(" ".join, phrases))
    assert len(expected) > 50
    assert found(lexicon, " ".join(words)) == found(lexicon, " ".join(words)) == expected


@pytest.mark.parametrize("method", ["meaning", "wmd", "wrd"])
def test_a_phrase_travels_as_the_sense_that_fits(method):
    vectors = dict(zip(WORDS, np.eye(len(WORDS)), strict=True))
    lexicon = Lexicon({"kick the bucket": ["die", "fell down"]})
    mover = Mover(vectors, method, lexicon=lexicon)
    for other, meaning in (("he die", "die"), ("he fell down", "fell down")):
        alignment = mover.align("he Kicked the bucket", other)
        phrase = alignment.source.units[1]
        assert alignment.distance == 0
        assert (phrase.text, phrase.start, phrase.meaning) == ("Kicked the bucket", 3, meaning)


def test_a_literal_reading_has_a_price_unless_the_context_speaks_for_it():
    axes = np.eye(4)
    vectors = {"red": axes[0], "tape": axes[1], "rules": axes[2], "more": axes[3]}
    vectors |= {"ribbon": axes[1], "crimson": axes[0]}
    mover = Mover(vectors, lexicon=Lexicon({"red tape": "rules"}))
    figurative = mover.align("more red tape", "more crimson ribbon")
    assert figurative.terms["literal reading"] > 0.1
    literal = mover.align("red tape ribbon", "crimson ribbon ribbon")
    assert literal.distance == pytest.approx(0, abs=1e-9)
    assert [(unit.phrase, unit.meaning) for unit in literal.source.units[:1]] == [(True, None)]


def test_spans_after_a_replaced_phrase_and_unknown_words_inside_one():
    mover = Mover(random_vectors(), "wrd", lexicon=Lexicon({"ＣＡＴ fish": "he", "weak yen": []}))
    text = "ﬁsh cat ﬁsh on weak yen mat"
    alignment = mover.align(text, "fish he on weak mat")
    assert [unit.text for unit in alignment.source.units] == [
        "ﬁsh",
        "cat ﬁsh",
        "on",
        "weak yen",
        "mat",
    ]
    assert [text[word.start : word.end] for word in alignment.skipped] == ["yen"]


WORDNET_NOUNS = """\
  1 The licence is indented.
00000001 04 n 01 rate 0 000 | a charge relative to some basis
00000002 04 n 01 interest_rate 0 001 @ 00000001 n 0000 | the interest paid on a loan
00000003 04 n 02 red_tape 0 paperwork 0 000 | needless rules that slow work; "cut the red tape"
00000004 05 n 02 black_cat 0 fisher 0 000 | a marten
00000005 15 n 02 Big_Apple 0 Gotham 0 000 | a city
"""


def test_wordnet_as_a_folder_or_a_zip_is_compiled_once(tmp_path, monkeypatch):
    files = dict.fromkeys(["data.adj", "data.adv"], "") | {"data.noun": WORDNET_NOUNS}
    files["data.verb"] = "00000001 30 v 02 die 0 kick_the_bucket 0 000 01 + 02 00 | stop living"
    with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
        for name, content in files.items():
            (tmp_path / name).write_text(content)
            archive.writestr(f"wordnet/{name}", content)
    expected = {
        "interest rate": [],
        "red tape": ["paperwork", "needless rules"],
        "black cat": [],
        "Big Apple": [],
        "kick the bucket": ["die", "stop living"],
    }
    monkeypatch.setattr(lexicon_files, "_WORTH_CACHING_BYTES", 0)
    assert dict(Lexicon(tmp_path)) == dict(Lexicon(tmp_path / "wordnet.zip")) == expected
    monkeypatch.delattr(wordnet, "read")
    assert dict(Lexicon(tmp_path)) == expected


def test_sudachi_synonyms(tmp_path):
    rows = [
        ("1", "0", "株式"),
        ("1", "0", "株"),
        ("1", "1", "銘柄"),
        ("1", "2", "禁句"),
        ("2", "0", "切り株"),
        ("2", "", "株"),
    ]
    lines = [f"00000{group},1,{expand},1,0,0,0,(),{word},," for group, expand, word in rows]
    (tmp_path / "synonyms.txt").write_text("\n" + "\n".join(lines), "utf-8")
    expected = {"株式": [], "株": ["株式", "切り株"], "銘柄": [], "切り株": []}
    assert dict(Lexicon(tmp_path / "synonyms.txt")) == expected


def test_learning_english_terms():
    rng = random.Random(0)
    filler = [word for word in WORDS if word not in ("rate", "rates", "fund", "bank")]
    frames = [
        "{} of the federal funds rate in {}",
        "{} and a central bank, {}",
        "{}; it remained low to {}",
    ]
    texts = [rng.choice(frames).format(*rng.sample(filler, 2)) for _ in range(200)]
    terms = learn_terms([*texts, "for Central Banks"], "en", 5)
    assert [term.text for term in terms] == ["federal funds rate", "central bank"]
    assert terms[1].occurrences == 1 + sum("central" in text for text in texts)


def test_learning_japanese_terms():
    texts = ["営業利益が増えた。"] * 4 + ["営業利益等と設備投資は横ばい。"] * 3 + ["為替差損が出た"]
    found_terms = [(term.text, term.occurrences) for term in learn_terms(texts, "ja", 2)]
    assert found_terms == [("営業利益", 7), ("設備投資", 3)]


@pytest.mark.parametrize("entry", ["猿も木から落ちる", "さるも木から落ちる", "サルも木から落ちる"])
@pytest.mark.parametrize("written", ["猿", "さる", "サル"])
def test_a_saying_matches_in_any_script(entry, written):
    mover = Mover({"失敗": (1.0, 0.0), "木": (0.0, 1.0)}, lang="ja", lexicon={entry: "失敗"})
    assert mover.distance(f"{written}も木から落ちる", "失敗") == 0


def test_other_kanji_with_the_same_sound_are_no_match():
    mover = Mover({"用心": (1.0, 0.0), "渡る": (0.0, 1.0)}, lang="ja", lexicon={"橋を渡る": "用心"})
    assert mover.distance("橋を渡る", "用心") == 0 < mover.distance("箸を渡る", "用心")


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_built_in_phrase_has_a_meaning_and_finds_itself(lang):
    lexicon, tongue = built_in_phrases(lang), language(lang)
    detector = Detector(lexicon, tongue)
    for phrase, listed in lexicon.items():
        words = tongue.words(text := normalise(phrase).text)
        (match,) = detector.find(text, words)
        assert match[:2] == (0, len(words)) and listed[0] in match.meanings, phrase


def test_built_in_phrases_keep_their_endings_and_do_not_start_a_longer_phrase():
    lexicon = built_in_phrases("en")
    assert found(lexicon, "A cut is on the cards; we were in the red last year.") == [
        "on the cards",
        "in the red",
    ]
    assert not found(lexicon, "The name on the card is hers, the one in the red dress.")
    assert not found(lexicon, "They met on the sidelines of the summit.")


def test_pronouns_and_particles_may_vary():
    lexicon = Lexicon(["show someone the door", "pull oneself together", "上値が重い"])
    text = "They showed him the door, and we pulled ourselves together."
    assert found(lexicon, text) == ["showed him the door", "pulled ourselves together"]
    assert found(lexicon, "上値の重い展開で、上値は重かった", "ja") == [
        "上値の重い",
        "上値は重かっ",
    ]


def test_a_meaning_of_ones_own_replaces_the_built_in_one():
    tongue, text = language("en"), "red tape and a red flag"
    lexicon = combine([built_in_phrases("en"), {"red tape": "sealing strip", "red flag": []}])
    matches = Detector(lexicon, tongue).find(text, tongue.words(text))
    assert [match.meanings for match in matches] == [("sealing strip",), ("warning sign",)]
