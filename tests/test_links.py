import tracemalloc

import numpy as np
import pytest
import tiny
from scipy.optimize import linear_sum_assignment

from phrasemover import Lexicon, Mover
from phrasemover.scoring.link_chances import partial_matching
from phrasemover.scoring.links import find_links

VECTORS = tiny.random_vectors(64)


def links(mover, first, second):
    alignment = mover.align(first, second)
    found = find_links(mover.engine, alignment.source, alignment.target)
    for link in found:
        assert first[link.source.start : link.source.end] == link.source.text
        assert second[link.target.start : link.target.end] == link.target.text
    return found


def texts(mover, first, second):
    return [(link.source.text, link.target.text) for link in links(mover, first, second)]


@pytest.mark.parametrize("seed", range(20))
def test_partial_matching_is_optimal(seed):
    rng = np.random.default_rng(seed)
    chances = rng.random(rng.integers(1, 9, 2)) ** 2
    gains = (chances - 0.4).clip(0)
    matched = partial_matching(chances, 0.4)
    assert max(matched.sum(axis=0).max(), matched.sum(axis=1).max()) <= 1
    best = gains[linear_sum_assignment(gains, maximize=True)].sum()
    assert (chances - 0.4)[matched].sum() == pytest.approx(best)


@pytest.mark.parametrize("method", ["meaning", "wmd", "cosine"])
def test_a_word_may_stay_unmatched(method):
    mover = Mover(VECTORS | {"kitty": VECTORS["cat"]}, method)
    found = texts(mover, "The cat sat on the mat, inflation market", "the kitty sat on the mat")
    assert [a for a, _ in found] == ["The", "cat", "sat", "on", "the", "mat"]
    assert [b for _, b in found] == ["the", "kitty", "sat", "on", "the", "mat"]
    assert texts(mover, "cat dog fish", "bank market stock") == []


def test_phrases_quantities_and_words_without_vectors():
    mover = Mover(VECTORS, lexicon=Lexicon({"kick the bucket": "die"}))
    assert ("kick the bucket", "die") in texts(mover, "he kick the bucket", "he die")
    found = texts(mover, "Acme profit was $1.2 billion", "Acme profit was 1,200 million dollars")
    assert found[0] == ("Acme", "Acme") and found[3:] == [("$1.2 billion", "1,200 million dollars")]


def test_swapping_the_texts_swaps_the_links():
    mover = Mover(VECTORS)
    for first, second in zip(tiny.random_texts(15, 1), tiny.random_texts(15, 2), strict=True):
        second = f"{second} {first[: len(first) // 2]}"
        forward = {(link.source, link.target) for link in links(mover, first, second)}
        assert forward == {(link.target, link.source) for link in links(mover, second, first)}


@pytest.mark.parametrize("options", [{}, {"units": "subwords", "special_tokens": True}])
def test_a_transformer_links_whole_words(onnx_bert, options):
    found = texts(Mover(onnx_bert, "wmd", **options), "the banks sued", "the banks sued a fund")
    assert found == [("the", "the"), ("banks", "banks"), ("sued", "sued")]


def test_a_long_text_is_linked_in_pieces():
    words = np.random.default_rng(0).choice(tiny.WORDS, 900).tolist()
    mover, first, second = Mover(VECTORS), " ".join(words), " ".join(words[450:] + words[:450])
    links(mover, "cat", "cat")
    tracemalloc.start()
    found = links(mover, first, second)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    turn = len(" ".join(words[:450])) + 1
    right = [(x.source.start - turn) % (len(first) + 1) == x.target.start for x in found]
    assert sum(right) > 865 and peak < 150e6
