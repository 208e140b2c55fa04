import random
import string
import textwrap
from pathlib import Path

import numpy as np
import pytest
import tiny

from phrasemover import Mover, PhrasemoverError, PhrasemoverWarning, diff, limits
from phrasemover.scoring.engine import Engine
from phrasemover.text.tokens import tokenize

EXAMPLES = Path(__file__).parents[2] / "examples"
_rng = random.Random(0)
WORDS = ["".join(_rng.choices(string.ascii_lowercase, k=6)) + "o" for _ in range(400)]


def random_table(words):
    rng = np.random.default_rng(0)
    return {word: rng.normal(size=48) for word in sorted(set(words))}


def sentences(count, seed):
    rng = random.Random(seed)
    return [" ".join(rng.sample(WORDS, 12)).capitalize() + " at 5 percent." for _ in range(count)]


def summary(result):
    return [(" ".join(c.labels), c.old, c.new) for c in result.in_order]


@pytest.fixture(scope="module")
def mover():
    return Mover(random_table([*WORDS, "at", "percent"]), "meaning")


@pytest.mark.parametrize("method", ["meaning", "wmd", "wrd", "cosine"])
def test_each_kind_of_edit(method, scripted):
    s = sentences(12, 1)
    number, merged = s[1].replace("5", "6"), f"{s[7][:-1]}, and {s[8].lower()}"
    words = s[4].split()
    split = f"{' '.join(words[:7])}. {' '.join(words[7:]).capitalize()}"
    new = [s[10], s[0], number, s[2], split, s[5], s[11], s[6], merged, s[9]]
    result = diff(" ".join(s[:11]), " ".join(new), Mover(random_table(WORDS), method))
    assert summary(result) == [
        ("same moved", s[10], s[10]),
        ("same", s[0], s[0]),
        ("changed", s[1], number),
        ("same", s[2], s[2]),
        ("removed", s[3], None),
        ("reworded split", s[4], split),
        ("same", s[5], s[5]),
        ("added", None, s[11]),
        ("same", s[6], s[6]),
        ("reworded merged", f"{s[7]} {s[8]}", merged),
        ("same", s[9], s[9]),
    ]
    distances = [change.distance for change in result.changes]
    assert distances == sorted(distances, reverse=True)
    assert 0 < result.distance < distances[0] <= 1


@pytest.mark.parametrize(
    ("lang", "name", "headline"),
    [("en", "statement-{}.txt", ("raise",)), ("ja", "report-{}-ja.txt", ("増加",))],
)
def test_the_examples_lead_with_the_flipped_direction(lang, name, headline):
    paths = [EXAMPLES / name.format(version) for version in ("old", "new")]
    words = [word for path in paths for word in tokenize(path.read_text("utf-8"))]
    result = diff(*paths, Mover(random_table(word.form for word in words), lang=lang))
    first = result.changes[0]
    reasons = {reason.kind: reason.old for reason in first.reasons}
    assert reasons.keys() == {"direction", "number"} and reasons["direction"] == headline
    assert result.counts["same"] == 2


@pytest.mark.filterwarnings("ignore:the model cannot score")
def test_every_sentence_appears_once_whatever_the_documents(mover):
    rng = random.Random(2)
    pool = [*sentences(8, 3), "* * *\n\n", "Qqq www.", "Qqq eee.", "5.\n\n", f"{WORDS[0]}!"]
    pool += [text.replace("5", "7") for text in pool[:4]] + [pool[0][:-1] + ", " + pool[1]]
    for _ in range(100):
        old, new = (" ".join(rng.choices(pool, k=rng.randint(0, 10))) for _ in range(2))
        result = diff(old, new, mover)
        olds = sorted((c.old_place.start, c.old_place.end, c.old) for c in result.changes if c.old)
        news = [(c.new_place.start, c.new_place.end, c.new) for c in result.in_order if c.new]
        for parts, document in ((olds, old), (news, new)):
            assert all(document[start:end] == text for start, end, text in parts)
            assert " ".join(text for *_, text in parts).split() == document.split()
        assert all((c.kind == "same") == (c.distance == 0) for c in result.changes)


def test_rewrapping_changes_nothing_and_spans_follow_the_lines(mover):
    old = " ".join(sentences(4, 4))
    wrapped = "\n  ".join(textwrap.wrap(old, 50))
    assert diff(old, wrapped, mover).counts["same"] == 4
    for change in diff(old, wrapped.replace("5", "6"), mover).changes:
        edited = [word for word in change.words.target if word.edited]
        assert [change.new[word.start : word.end] for word in edited] == ["6"]


def test_repeated_sentences_stay_with_their_neighbours(mover):
    a, b, c, again = sentences(4, 5)
    result = diff(" ".join([a, again, b, again, c]), " ".join([a, b, again, c]), mover)
    assert [change.labels for change in result.in_order] == [
        ["same"], ["removed"], ["same"], ["same"], ["same"]
    ]  # fmt: skip


def test_what_equal_vectors_hide_is_still_a_change():
    mover = Mover(tiny.random_vectors(), "wmd")
    for old, new in [
        ("The bank sued the qwerty.", "The bank sued the zxcvb."),
        ("The bank sued the fund.", "The fund sued the bank."),
    ]:
        (change,) = diff(old, new, mover).changes
        assert (change.kind, change.method_distance) == ("changed", 0)


def test_sentences_without_vectors_are_matched_by_their_words(mover):
    with pytest.warns(PhrasemoverWarning, match="cannot score 2 of the sentences"):
        (change,) = diff("Aa bb cc dd 4.", "Aa bb cc ee ff 5.", mover).changes
    assert (change.kind, change.method_distance) == ("changed", None)


def test_work_grows_with_the_length_not_its_square(mover, monkeypatch, scripted):
    old = sentences(200, 6)
    new = [text.replace("5", "6") for text in old]
    diff(old[0], new[0], mover)
    encoded, pairs = [], []
    encode, distances = Engine.encode, Engine.distances
    monkeypatch.setattr(
        Engine, "encode", lambda e, texts: encoded.extend(texts) or encode(e, texts)
    )
    monkeypatch.setattr(Engine, "distances", lambda *a: pairs.extend(a[3]) or distances(*a))
    result = diff(" ".join(old), " ".join(new), mover)
    assert summary(result) == [("changed", *pair) for pair in zip(old, new, strict=True)]
    assert sorted(encoded) == sorted(old + new)
    assert len(pairs) <= 5 * 400


@pytest.mark.parametrize("method", ["meaning", "fgw"])
def test_with_a_transformer(onnx_bert, method):
    old = "The bank rate rose to 5 percent. The cat sat on the mat."
    result = diff(old, old.replace("rose", "fell"), Mover(onnx_bert, method), judge=False)
    assert [change.kind for change in result.changes] == ["changed", "same"]


def test_bad_input(mover, monkeypatch):
    with pytest.raises(PhrasemoverError, match="old must be a document's text or a Path, not list"):
        diff(["a"], "b", mover)
    with pytest.raises(PhrasemoverError, match="expected a Mover"):
        diff("a", "b", "wmd")
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 3)
    with pytest.raises(PhrasemoverError, match="new has 4 characters"):
        diff("a", "abcd", mover)
