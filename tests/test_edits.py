import random
from types import SimpleNamespace

import pytest
import tiny

from phrasemover import Mover
from phrasemover.scoring.edit_spans import differences, undone
from phrasemover.scoring.edits import MOST_TRIED, find_edits, find_edits_of_pairs


class WordJudge:
    """An engine whose judge sees a change only where "fell" or "not" is on one side alone."""

    lang, has_judge = "en", True

    def __init__(self):
        self.batches = []

    def verdicts(self, firsts, seconds, progress=None):
        self.batches.append(len(firsts))
        differing = ({*a.split()} ^ {*b.split()} for a, b in zip(firsts, seconds, strict=True))
        return [SimpleNamespace(change=float(bool(own & {"fell", "not"}))) for own in differing]


def texts(edits):
    return [(e.source and e.source.text, e.target and e.target.text) for e in edits]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Profit rose.", "Profit fell.", [("rose", "fell")]),
        ("We will act.", "We will not act.", [(None, "not")]),
        ("Very big firms left.", "Big firms left!", [("Very", None)]),
        ("It cost $1.2 billion.", "it cost 1,200 million dollars", []),
        ("It cost $1.2 billion.", "It cost $1.2 million.", [("$1.2 billion", "$1.2 million")]),
        ("Rated AA+, up 3.5%.", "Rated AA-, up –3.5%.", [("3.5%", "–3.5%"), ("AA+", "AA-")]),
        ("Buyer pays Seller.", "Seller pays Buyer.", [("Buyer", "Seller"), ("Seller", "Buyer")]),
        ("Only we sold it then.", "We sold it only then.", [("Only", "only")]),
        (
            "In May we said that it rose sharply.",
            "We said that it rose steeply in May.",
            [("sharply", "steeply"), ("In May", "in May")],
        ),
    ],
)
def test_kinds_of_edit(first, second, expected):
    assert texts(find_edits(WordJudge(), first, second)) == expected


def test_the_deciding_edit_comes_first_and_trials_are_one_batch():
    engine = WordJudge()
    first = "The large listed firms said that profit rose in the year."
    second = "The big public companies said that profit fell in the period."
    edits = find_edits(engine, first, second)
    assert texts(edits)[0] == ("rose", "fell") and edits[0].share > 0.95
    assert sum(edit.share for edit in edits) == pytest.approx(1) and len(engine.batches) == 1
    assert second[edits[0].target.start : edits[0].target.end] == "fell"


def test_two_deciding_edits_do_not_hide_each_other():
    edits = find_edits(
        WordJudge(),
        "Sales rose and big firms will hire",
        "Sales fell and large firms will not hire",
    )
    assert [round(edit.share, 1) for edit in edits] == [0.5, 0.5, 0.0]


def test_trials_are_bounded_and_no_edit_is_lost():
    engine = WordJudge()
    first, second = (" ".join(f"{word}{'x' * n} and so it is" for n in range(40)) for word in "ab")
    assert len(find_edits(engine, first, second)) == 40
    assert engine.batches[0] <= 2 * MOST_TRIED + 1
    many = find_edits_of_pairs(engine, [first, "it rose", "a"], [second, "it fell", "a"], 3)
    assert [len(edits) for edits in many] == [40, 1, 0] and engine.batches[1:] == [3]


def test_one_edit_in_a_long_text_of_few_words():
    words = random.Random(0).choices(tiny.WORDS, k=3000)
    first, second = (" ".join([*words[:900], word, *words[900:]]) for word in ("gain", "drop"))
    assert texts(find_edits(WordJudge(), first, second)) == [("gain", "drop")]


def test_undoing_every_difference_restores_the_words():
    rng = random.Random(0)
    for first, second in zip(tiny.random_texts(200, 1), tiny.random_texts(200, 2), strict=True):
        second = " ".join(rng.choice([w, w, "5%", second[:9].strip()]) for w in first.split())
        first = first.replace("rate ", "4% ")
        found = differences(first, second, "en", ())
        assert undone(first, second, found).replace("%", "% ").split() == first.split()
        assert undone(first, second, []) == second


def test_without_a_judge_the_distance_decides():
    vectors = tiny.random_vectors()
    engine = Mover(vectors | {"kitty": vectors["cat"]}, "wmd", judge=False).engine
    edits = find_edits(engine, "the cat sat on the mat", "the kitty sat on the dog")
    assert texts(edits) == [("mat", "dog"), ("cat", "kitty")] and edits[0].share > 0.95
