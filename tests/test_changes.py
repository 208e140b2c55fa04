import pytest
import tiny

from phrasemover import Lexicon, Mover

OLD = "the committee is to raise the target range to 5 percent in the market"


def top(words):
    return max(words, key=lambda word: word.score).text


@pytest.mark.parametrize("method", ["meaning", "wmd", "wrd", "mwmd", "cosine"])
@pytest.mark.parametrize(
    ("before", "after"), [("raise", "lower"), ("5", "6"), ("market", "zzyzx"), ("in", "on")]
)
def test_the_replaced_word_scores_highest(method, before, after):
    new = OLD.replace(f" {before}", f" {after}")
    changes = Mover(tiny.random_vectors(), method).align(OLD, new).changes
    assert (top(changes.source), top(changes.target)) == (before, after)
    assert [word.text for word in changes.target if word.edited] == [after]


@pytest.mark.parametrize(
    "options", [{"method": "fgw"}, {"units": "subwords", "special_tokens": True}, {}]
)
def test_every_word_has_a_span_with_a_transformer(onnx_bert, options):
    text = "The ｂａｎｋ's rates rose, 猫 said."
    words = Mover(onnx_bert, **options).align(text, "the bank fell").changes.source
    assert [word.text for word in words] == ["The", "ｂａｎｋ's", "rates", "rose", "猫", "said"]
    assert all(text[w.start : w.end] == w.text and 0 <= w.score <= 1 for w in words)


def test_words_inside_phrases_and_skipped_words_are_listed():
    mover = Mover(tiny.random_vectors(), lexicon=Lexicon({"kick the bucket": "die"}))
    words = mover.align("zzyzx kick the bucket", "he die").changes.source
    assert [word.text for word in words] == ["zzyzx", "kick", "the", "bucket"]


def test_identical_texts_score_zero():
    changes = Mover(tiny.random_vectors()).align(OLD, OLD).changes
    assert {word.score for word in changes.source + changes.target} == {0.0}


def test_a_synonym_scores_below_an_unrelated_word():
    mover = Mover(tiny.TOY, "wrd")
    synonym, unrelated = (mover.align("cat", new).changes.target[0] for new in ("kitty", "dog"))
    assert synonym.score < unrelated.score
