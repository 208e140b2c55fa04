import io

import numpy as np
import pytest
import tiny

from phrasemover import Lexicon, Mover
from phrasemover.corpus import matrix as allpairs
from phrasemover.corpus.cluster import Workers
from phrasemover.corpus.shards import Shards
from phrasemover.transport.clouds import Ground, transport_pairs


def written(mover, texts):
    stream, done = io.BytesIO(), []
    problems = allpairs.write_matrix(mover.engine, texts, stream, None, done.append)
    assert sum(done) == len(texts) * (len(texts) - 1) // 2
    rows = list(allpairs.matrix_rows(stream))
    np.testing.assert_array_equal(rows, np.load(io.BytesIO(stream.getvalue())))
    return np.array(rows), problems


@pytest.mark.parametrize("dimensions", [3, 37, 300])
@pytest.mark.parametrize("method", ["meaning", "wmd", "wrd", "mwmd", "cosine"])
def test_tiles_have_the_bits_of_single_pairs(method, dimensions, monkeypatch):
    monkeypatch.setattr(allpairs, "_SHARD_TEXTS", 13)
    lexicon = Lexicon({"kick the bucket": ["die"]})
    mover = Mover(tiny.random_vectors(dimensions), method, lexicon=lexicon)
    texts = [*tiny.random_texts(28, longest=30), "zebra", "she kick the bucket", "", "cat", "cat"]
    result, problems = written(mover, texts)
    np.testing.assert_array_equal(result, mover.matrix(texts))
    assert list(problems) == [28, 30] and problems[30] == "empty text"
    # No two consecutive pairs here have the same first text, so none shares its word costs.
    alone = mover.paired(texts * len(texts), np.repeat(texts, len(texts)))
    np.testing.assert_array_equal(result.ravel(), alone)


def test_rows_of_long_texts_share_costs_in_parts():
    rng = np.random.default_rng(0)
    vectors = {f"w{k}": rng.normal(size=4) for k in range(6_000)}
    common = np.minimum(rng.zipf(1.1, (60, 400)), 10**9) % 6_000
    texts = [[f"w{k}" for k in row] for row in common]
    mover = Mover(vectors, "wmd", threads=1)

    clouds = mover.engine.encode(texts).clouds
    row = np.full(60, np.inf)
    transport_pairs(clouds, clouds, np.zeros(60, int), np.arange(60), Ground(False, 1.0), row)
    np.testing.assert_array_equal(row, mover.paired(texts, [texts[0]] * 60))


def test_a_transformer_with_structure(onnx_bert, monkeypatch):
    monkeypatch.setattr(allpairs, "_STRUCTURED_SHARD_TEXTS", 4)
    mover, texts = Mover(onnx_bert, "wsmd"), [*tiny.random_texts(9), ""]
    np.testing.assert_allclose(written(mover, texts)[0], mover.matrix(texts), atol=1e-4)


def test_long_texts_make_smaller_shards():
    texts = ["a" * 600_000] * 3 + ["a"] * 5
    shards = Shards(Workers(None), lambda engine, shard: len(shard), texts, 4)
    assert shards.parts == [slice(0, 2), slice(2, 6), slice(6, 8)] and shards.handles == [2, 4, 2]
