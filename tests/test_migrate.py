"""What earlier releases stored opens whole. Each sample was stored by the release of its format."""

import json
import pickle
import shutil
from functools import cache
from pathlib import Path

import pytest

from phrasemover import Index, Lexicon, Mover, methods

SAMPLES = Path(__file__).parent / "samples"
VECTORS = {
    "bank": (3, 1, 0),
    "fund": (2, 2, 1),
    "rates": (0, 3, 1),
    "rose": (1, 0, 3),
    "fell": (-1, 1, 2),
    "the": (1, 1, 1),
}
TEXTS = ["the bank rose", "the fund fell", "the rates rose", "bank rates", "the fund"]
IDIOM = Lexicon({"went south": "fell"})

# For each stored index: the arguments of its Mover, its texts, and a query.
INDEXES = {
    "v1-transformer": ({"method": "wrd"}, ["Orders rose 4%.", "Fog lifted.", ""], "Orders grew."),
    "v1-quantities": (
        {},
        ["Debt is $1.2 billion.", "Debt is $1,200 million.", "Debt is $1.2 million."],
        "We owe $1.2 billion.",
    ),
    "v1-japanese": (
        {"lang": "ja", "lexicon": Lexicon({"卵を一つのかごに盛るな": "分散して投資せよ"})},
        ["負債は3億円", "負債は3万円"],
        "借入金は3億円",
    ),
    "v1-structure": (
        {"method": methods.FGW(0.9, [4], [7])},
        ["banks sue funds", "funds sue banks"],
        "banks sue investors",
    ),
    "v1-order": ({"method": "order"}, ["banks owe 2 million", "funds owe banks"], "banks owe 2"),
    "v1-lexicon": ({"lexicon": "finance"}, ["It went belly up.", "A headwind."], "It failed."),
    "v1-fitted": ({"model": VECTORS, "method": "wrd"}, TEXTS[:4], "bank rates fell"),
}


@cache
def mover_of(kind):
    mover = Mover(**INDEXES[kind][0])
    return mover.fit(TEXTS) if kind == "v1-fitted" else mover


@pytest.fixture(scope="module", autouse=True)
def _free_the_models():
    yield
    mover_of.cache_clear()


def copied(kind, tmp_path):
    return shutil.copytree(SAMPLES / f"index-{kind}", tmp_path / kind)


@pytest.mark.parametrize("kind", INDEXES)
def test_an_old_index_takes_the_mover_that_built_it(kind, tmp_path):
    _, texts, query = INDEXES[kind]
    hits = Index.load(copied(kind, tmp_path), mover_of(kind)).search(query)
    assert {hit.position: hit.text for hit in hits} == {n: t for n, t in enumerate(texts) if t}


def test_a_method_file_of_version_1_keeps_its_weights():
    path = SAMPLES / "method-v1-minilm.json"
    weights = json.loads(path.read_bytes())["method"]["terms"]
    settings = Mover(method=path).engine.settings
    assert (settings.words, settings.sentence) == (weights["words"], weights["sentence"])


def test_a_scikit_learn_step_of_the_first_release():
    step = pickle.loads((SAMPLES / "neighbors-v1.pickle").read_bytes())
    assert step.transform(["We owe $1.2 billion."]).indices[0] == 0
    assert step.get_params()["n_neighbors"] == 2
