"""Groups of duplicates: conflicts keep texts apart, and a large group takes linear work."""

import pickle
from itertools import combinations

import numpy as np
import pytest
import tiny

from phrasemover import Mover, duplicates
from phrasemover.corpus import duplicates as finding
from phrasemover.corpus import duplicates_pruning as pruning
from phrasemover.corpus import duplicates_tiles as tiles
from phrasemover.corpus.stances import conflict

LETTER = "the bank is {}to raise the price of the bond {}"


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(), "wrd")


@pytest.fixture
def solved(monkeypatch):
    """The pairs that reach the solver."""
    found, solve = [], pruning.reading_distances
    monkeypatch.setattr(pruning, "reading_distances", lambda *a: found.extend(a[3]) or solve(*a))
    return found


def opposed(*texts):
    return conflict(*sorted(texts)) is not None


def codes(count):
    return ["zq" + "".join(chr(97 + int(d)) for d in f"{number:05}") for number in range(count)]


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("the fund is strong", "the fund is not strong", "negation"),
        ("the fund is likely to die", "the fund is unlikely to die", "negation"),
        ("profit of the bank rose", "profit of the bank fell", "direction"),
        ("price rose and rate fell", "price fell and rate rose", "direction"),
        ("price rose and rate fell", "rate fell and price rose", None),
    ],
)
@pytest.mark.parametrize("copies", [[], ["."], [".", "!"]])
def test_a_conflict_is_marked_and_splits_the_group(mover, first, second, kind, copies):
    texts = [text + end for end in ["", *copies] for text in (first, second)]
    found = duplicates(mover, texts, 0.6)
    assert next(found.pairs())[:2] == (0, 1)
    assert (found.conflict(0, 1), found.has_conflicts) == (kind, kind is not None)
    everything = list(range(len(texts)))
    apart = [everything[::2], everything[1::2]] if copies else []
    assert found.groups == (apart if kind else [everything])


def test_a_chain_does_not_join_texts_that_conflict():
    vectors = {"sales": (0, 0), "rose": (2, 1), "moved": (0.5, 1), "fell": (-2, 1)}
    found = duplicates(
        Mover(vectors | {"sales": (0, 9)}, "wmd"), ["sales fell", "sales moved", "sales rose"], 1.3
    )
    assert [pair[:2] for pair in found.pairs()] == [(0, 1), (1, 2)]
    assert found.groups == [[1, 2]]  # the closer pair wins
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


def test_japanese_negation():
    mover = Mover({"敷金": (1, 0), "返還": (0, 1)}, "wmd", "ja")
    found = duplicates(
        mover, ["敷金は返還されます。", "敷金は返還されません。", "敷金を返還します。"]
    )
    assert (found.groups, found.conflict(0, 1)) == ([[0, 2]], "negation")


@pytest.mark.parametrize("seed", range(3))
def test_marks_and_groups_agree_with_testing_every_pair(mover, seed):
    rng = np.random.default_rng(seed)
    slots = [["profit", "price"], ["rose", "fell", "sat"], ["and"], ["he", "she"], ["is", "is not"]]
    slots += [["sued", "strong"], ["", "zqx", "in 2020"]]
    texts = [" ".join(rng.choice(words) for words in slots) for _ in range(50)]
    found = duplicates(mover, texts, 0.3)
    for a, b, _ in found.pairs():
        assert bool(found.conflict(a, b)) == opposed(texts[a], texts[b])
    assert found.has_conflicts and max(map(len, found.groups)) > 3
    for group in found.groups:
        assert not any(opposed(texts[a], texts[b]) for a, b in combinations(group, 2))


def test_letters_that_differ_in_an_unknown_code_are_compared_once(mover, solved, monkeypatch):
    monkeypatch.setattr(finding, "_SHARD_TEXTS", 200)
    found = duplicates(mover, [LETTER.format("", code) for code in codes(600)])
    assert found.groups == [list(range(600))]
    assert (found.pair_count, len(solved)) == (600 * 599 // 2, 3)


def test_a_negation_that_the_model_does_not_know_still_splits(monkeypatch):
    monkeypatch.setattr(finding, "_SHARD_TEXTS", 7)
    texts = [LETTER.format("never " * (at % 2), code) for at, code in enumerate(codes(20))]
    found = duplicates(Mover(tiny.random_vectors(), "meaning"), texts)
    assert found.groups == [list(range(0, 20, 2)), list(range(1, 20, 2))]


@pytest.mark.parametrize("denied", ["", "not "])
def test_a_large_group_of_different_texts_takes_few_solves(solved, monkeypatch, denied):
    monkeypatch.setattr(finding, "_SHARD_TEXTS", 200)
    monkeypatch.setattr(tiles, "_CROWDED_PAIRS", 1_000)
    rng, names = np.random.default_rng(0), codes(400)
    vectors = tiny.random_vectors() | {name: rng.normal(size=16) for name in names}
    texts = [LETTER.format(denied * (at % 2), name) for at, name in enumerate(names)]
    found = duplicates(Mover(vectors, "wrd"), texts, 0.5)
    everything = list(range(400))
    assert found.groups == ([everything[::2], everything[1::2]] if denied else [everything])
    assert len(solved) < 12 * 400 and not found.pairs_are_listed
    assert found.pair_count == 400 * 399 // 2
