"""The default models, and files that the release stored, give the scores that they gave then."""

import json
import pickle
import shutil

import pytest
from released import cases, interface

from phrasemover import Index, Mover

SCORES, HITS = cases.recorded("scores"), cases.recorded("indexes")
TOLERANCE = 2e-4  # a transformer's last digits depend on the processor and the batch


def assert_same_hits(now, then):
    assert [key for key, _ in now] == [key for key, _ in then]
    assert dict(now) == pytest.approx(dict(then), abs=TOLERANCE)


@pytest.fixture(scope="module", autouse=True)
def _free_the_models():
    yield
    cases.index_mover.cache_clear()


@pytest.mark.parametrize("lang", cases.PAIRS)
def test_every_method_scores_as_before(lang):
    now = cases.all_scores(lang)
    for method, distances in SCORES[lang].items():
        assert now[method] == pytest.approx(distances, abs=TOLERANCE), method


def test_a_tuned_method_scores_as_before():
    (now,) = cases.scores(Mover(method=cases.TUNED), "en")
    assert now == pytest.approx(SCORES["tuned"], abs=TOLERANCE)


def test_a_pickled_scikit_learn_step_scores_as_before():
    fitted = pickle.loads(cases.NEIGHBOURS.read_bytes())
    (now,) = fitted.transform([cases.INDEXES["quantities"]["query"]]).toarray()
    assert now == pytest.approx(SCORES["neighbours"], abs=TOLERANCE)
    assert fitted.get_params()["n_neighbors"] == 2


@pytest.mark.parametrize("kind", cases.INDEXES)
def test_an_index_takes_the_same_mover_and_keeps_its_scores(kind, tmp_path):
    case, mover = cases.INDEXES[kind], cases.index_mover(kind)
    folder = shutil.copytree(cases.index_folder(kind), tmp_path / "index")
    index = Index.load(folder, mover)
    assert len(index) == len(case["texts"])
    assert_same_hits(cases.hits(index, kind), HITS[kind]["stored"])
    hit = index.search(case["query"])[-1]
    assert index.align(case["query"], hit).distance == pytest.approx(hit.distance, abs=1e-3)
    index.add([case["added"]])
    assert_same_hits(cases.hits(index, kind), HITS[kind]["after adding"])
    index.save(folder)
    assert_same_hits(cases.hits(Index.load(folder, mover), kind), HITS[kind]["after adding"])


@pytest.mark.parametrize("kind", cases.INDEXES)
def test_the_command_adds_with_the_same_flags_and_searches_with_none(kind, tmp_path):
    case = cases.INDEXES[kind]
    folder = shutil.copytree(cases.index_folder(kind), tmp_path / "index")
    (tmp_path / "more.txt").write_text(case["added"], "utf-8")
    interface.run("index", tmp_path / "more.txt", "-o", folder, "--add", *case["flags"])
    hits = json.loads(interface.run("search", folder, case["query"], "--json"))["hits"]
    assert_same_hits([[hit["id"], hit["distance"]] for hit in hits], HITS[kind]["after adding"])
