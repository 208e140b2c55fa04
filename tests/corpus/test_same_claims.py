"""The default search, with a comparison whose answers the test knows."""

import pickle
from itertools import combinations

import numpy as np
import pytest
import tiny

from phrasemover import Mover, duplicates
from phrasemover.corpus import duplicates_claims as claims


@pytest.fixture
def read(monkeypatch):
    """Two texts make the same claim if at most one word of each is not in the other."""
    pairs = []

    def reasons(engine, asked):
        pairs.extend(asked)
        return [None if same(*pair) else "meaning" for pair in asked], len(asked)

    monkeypatch.setattr(claims, "_reasons", reasons)
    monkeypatch.setattr(claims, "_SHARD_TEXTS", 7)
    return pairs


def same(old, new):
    return sum(a != b for a, b in zip(old.split(), new.split(), strict=True)) <= 1


@pytest.mark.parametrize("seed", range(3))
def test_every_two_members_of_a_group_make_the_same_claim(read, seed):
    rng = np.random.default_rng(seed)
    slots = [
        ["he", "she"],
        ["sued"],
        ["the"],
        ["bank", "fund", "cat"],
        ["in", "on"],
        ["bond", "mat"],
    ]
    texts = [" ".join(rng.choice(words) for words in slots) for _ in range(40)] + ["", "zqx", "zqx"]
    mover, done = Mover(tiny.random_vectors()), []
    found = duplicates(mover, texts, 5, progress=done.append)
    assert list(found.problems) == [40, 41, 42] and sum(done) == 43 * 42 // 2
    assert found.has_conflicts and len(read) == len(set(read))
    assert any(len({texts[place] for place in group}) > 1 for group in found.groups)
    for group in found.groups:
        assert all(same(texts[a], texts[b]) for a, b in combinations(group, 2))
    pairs = list(found.pairs())
    assert {pair for g in found.groups for pair in combinations(g, 2)} <= {p[:2] for p in pairs}
    for a, b, distance in pairs:
        assert same(texts[a], texts[b]) and found.conflict(a, b) is None
        assert distance == pytest.approx(mover.distance(texts[a], texts[b]), abs=1e-5)
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()


def test_a_large_group_takes_a_number_of_comparisons_that_is_linear_in_its_size(read):
    rng = np.random.default_rng(0)
    names = [f"zq{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(150)]
    vectors = tiny.random_vectors() | {name: rng.normal(size=16) for name in names}
    found = duplicates(Mover(vectors), [f"the bank sued {name}" for name in names], 5)
    assert found.groups == [list(range(150))] and len(read) < 20 * 150


def test_without_a_threshold_the_search_stops_when_enough_pairs_are_read(read, monkeypatch):
    texts = [" ".join(np.random.default_rng(n).choice(tiny.WORDS[:4], 5)) for n in range(80)]
    wide = duplicates(Mover(tiny.random_vectors()), texts)
    monkeypatch.setattr(claims, "_LEAST_PAIRS", 1)
    narrow = duplicates(Mover(tiny.random_vectors()), texts)
    assert narrow.threshold < wide.threshold and narrow.pair_count <= wide.pair_count


def test_the_default_models_group_rewordings_and_no_change_of_claim():
    texts = [
        "Book a flight from Paris to Rome.",
        "Book a flight from Rome to Paris.",
        "book a flight from Paris to Rome",
        "The tenant may pay the fee if the lease ends.",
        "The tenant must pay the fee if the lease ends.",
        "The tenant may pay the fee unless the lease ends.",
        "How do I enable the card?",
        "How do I disable the card?",
        "Can I top up with a cheque?",
        "Can I top up by cheque?",
    ]
    found = duplicates(Mover(), texts)
    assert found.groups == [[0, 2], [8, 9]] and found.conflict(6, 7)
