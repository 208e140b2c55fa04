"""`matrix` and `duplicates` under `claim`, whose distance has a judge's cost in it."""

import io

import numpy as np
import pytest
import tiny

from phrasemover import Mover, duplicates
from phrasemover.corpus import duplicates as finding
from phrasemover.corpus import matrix
from phrasemover.scoring.engine import Engine

BASES = ["the bank sued the fund in the bond market", "a cat sat on the mat by the slow dog"]
TEXTS = [f"{base} {end}" for base in BASES for end in ("", "and he", "and she", "zqa", "zqb")]
TEXTS += ["", TEXTS[1], "inflation"]


@pytest.fixture(scope="module")
def mover(tiny_judge):
    return Mover(tiny.random_vectors(), "claim", judge=tiny_judge)


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(matrix, "_SHARD_TEXTS", 4)
    monkeypatch.setattr(finding, "_SHARD_TEXTS", 4)


def test_the_written_matrix_is_the_movers(mover):
    stream = io.BytesIO()
    matrix.write_matrix(mover.engine, TEXTS, stream, None, lambda count: None)
    written = np.array(list(matrix.matrix_rows(stream)))
    np.testing.assert_allclose(written, mover.matrix(TEXTS), atol=1e-5)
    assert np.nanmax(written - Mover(tiny.random_vectors(), "claim", judge=False).matrix(TEXTS)) > 0


@pytest.mark.parametrize("similarity", [0.76, 0.6])  # a pair with one claim has at least 0.75
def test_duplicates_are_exact_and_only_open_pairs_are_judged(mover, similarity, monkeypatch):
    distances = mover.matrix(TEXTS)
    threshold = float(mover.engine.settings.grading.judged_distance(similarity))
    judged, whole = [], Engine.whole_distances
    monkeypatch.setattr(Engine, "whole_distances", lambda *a: judged.extend(a[3]) or whole(*a))
    expected = [(i, j, distances[i, j]) for i, j in np.argwhere(np.triu(distances <= threshold, 1))]
    found = list(duplicates(mover, TEXTS, threshold).pairs())
    np.testing.assert_allclose(found, expected, atol=1e-5)
    assert found and (max(judged) <= threshold) == (similarity > 0.75)


def test_pruning_loses_no_pair_under_the_default_models_learned_costs():
    mover, texts = Mover(method="claim", judge=False), [text for text in TEXTS if text]
    assert mover.engine.settings.learned
    distances = mover.matrix(texts)
    values = np.unique(distances.round(3))
    for threshold in values[[2, len(values) // 3, -3]] + 5e-4:
        expected = np.argwhere(np.triu(distances <= threshold, 1)).tolist()
        assert [[a, b] for a, b, _ in duplicates(mover, texts, threshold).pairs()] == expected
