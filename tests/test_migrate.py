"""What earlier releases stored opens whole. Each sample was stored by the release of its format."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from phrasemover import Index, Lexicon, Mover, PhrasemoverError, PhrasemoverWarning, methods
from phrasemover.cli import main
from phrasemover.compat.gensim import WmdSimilarity
from phrasemover.compat.sklearn import NeighborsTransformer
from phrasemover.search.store import building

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
WEIGHTS, CLAIM = SAMPLES / "method-v2-weights.json", SAMPLES / "method-v2-claim.json"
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
    "v2-claim": ({"method": "claim", "judge": False}, ["Orders rose 4%.", "Fog lifted."], "Orders"),
    "v2-weights": ({"model": VECTORS, "method": methods.Meaning(0.25, 0.5)}, TEXTS, "bank fell"),
    "v2-tuned": ({"model": VECTORS, "method": WEIGHTS}, TEXTS, "bank fell"),
    "v2-tuned-claim": ({"model": VECTORS, "method": CLAIM, "judge": False}, TEXTS, "bank fell"),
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


def assert_same_hits(first, second):
    def without_distances(hits):
        return [(h.id, h.position, h.text, h.extra, h.places) for h in hits]

    assert without_distances(first) == without_distances(second) and first
    assert [h.distance for h in first] == pytest.approx([h.distance for h in second], abs=2e-4)


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.*")}


@pytest.mark.filterwarnings("ignore:.*cannot be scored")
@pytest.mark.parametrize("kind", INDEXES)
def test_an_old_index_takes_its_mover_and_gives_the_hits_of_a_fresh_build(kind, tmp_path):
    (_, texts, query), folder, mover = INDEXES[kind], copied(kind, tmp_path), mover_of(kind)
    fresh = Index.build(mover, texts, compact=kind == "v2-claim")
    for _ in range(2):  # from the old files, and from those that replaced them
        index = Index.load(folder, mover)
        assert_same_hits(index.search(query), fresh.search(query))
        assert (index.problems, index.signature) == (fresh.problems, fresh.signature)
    assert json.loads((folder / "index.json").read_bytes())["version"] == 3


def test_ids_columns_removals_and_the_lexicon_carry_over(tmp_path):
    index = Index.load(copied("v1", tmp_path))
    hits = index.search("kitty")
    assert [(hit.id, hit.position, hit.text, hit.extra) for hit in hits] == [
        ("b", 1, "cat", {"legs": 4}),
        ("a", 0, "cat dog", {}),
        ("d", 3, "hot dog", {}),
    ]
    assert [hit.distance for hit in hits[:2]] == pytest.approx([0, 0.5**0.5])
    assert index.problems == {"e": "empty text"} and "lexicon:custom" in index.signature
    index.add(["dog"], ["new"], [{"legs": 4}])
    assert [(h.id, h.position) for h in index.search("dog", where="legs>2")] == [
        ("new", 5),
        ("b", 1),
    ]


def test_an_index_under_a_papers_method_is_not_encoded_again(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "encode_chunk", None)
    first, second = Index.load(copied("v2", tmp_path)).search("kitty", where="year>=2020")
    assert (first.text, first.distance, first.approximate) == ("Cat.", 0, True)
    assert [(p.file, p.start, p.end, p.extra) for p in first.places] == [
        ("a", 0, 4, {"year": 2020}),
        ("b", 5, 9, {"year": 2021}),
    ]
    assert (second.text, second.distance) == ("Dog.", pytest.approx(2**0.5))


@pytest.fixture
def fresh_passages(tmp_path):
    (docs := tmp_path / "docs").mkdir()
    (docs / "a.md").write_text("# The bank\n\nThe rates rose. The fund went south.\n")
    (docs / "b.txt").write_text("The bank fell. The rates rose.\n")
    metadata = {"a.md": {"year": 2023}, "b.txt": {"year": 2024}}
    mover = Mover(VECTORS, lexicon=IDIOM).fit(TEXTS)
    return Index.build(mover, docs, passages="sentence", metadata=metadata).search("fund fell")


def test_places_metadata_lexicon_and_fit_carry_over(fresh_passages, tmp_path, caplog):
    folder = copied("v2-passages", tmp_path)
    assert_same_hits(Index.load(folder).search("fund fell"), fresh_passages)
    assert "encoding its 5 texts again" in caplog.text
    with pytest.raises(SystemExit, match="0"):
        main(["index", str(tmp_path / "docs"), "-o", str(folder)])
    assert_same_hits(Index.load(folder).search("fund fell"), fresh_passages)


def test_rows_that_were_stored_without_columns_ask_for_a_new_run(tmp_path):
    index = Index.load(copied("v2-rows", tmp_path))
    with pytest.warns(PhrasemoverWarning, match="run `index` on the documents again"):
        assert "| bank | 40 |" in [passage.text for passage in index.passages_for("bank", 5)]


def test_meaning_asked_for_by_name_keeps_its_distances(tmp_path):
    mover = Mover(VECTORS, "meaning", lexicon=IDIOM).fit(TEXTS)
    for hit in Index.load(copied("v2-passages", tmp_path), mover).search("fund fell"):
        assert hit.distance == pytest.approx(mover.distance("fund fell", hit.text))


def test_a_read_only_folder_opens_and_stays_as_it_is(fresh_passages, tmp_path):
    folder = copied("v2-passages", tmp_path)
    folder.chmod(0o555)
    assert_same_hits(Index.load(folder).search("fund fell"), fresh_passages)
    assert files_of(folder) == files_of(SAMPLES / "index-v2-passages")
    folder.chmod(0o755)


@pytest.mark.parametrize("step", [(building, "encode_chunk"), (os, "fsync")])
def test_an_interrupted_migration_leaves_the_old_index_whole(step, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    folder = copied("v2-passages", tmp_path)
    monkeypatch.setattr(*step, interrupt)
    with pytest.raises(KeyboardInterrupt):
        Index.load(folder)
    assert files_of(folder) == files_of(SAMPLES / "index-v2-passages")


def test_another_model_is_refused_before_anything_is_written(tmp_path):
    folder = copied("v2-passages", tmp_path)
    with pytest.raises(PhrasemoverError, match="built with the model dict"):
        Index.load(folder, Mover({"bank": (1, 0, 0)}))
    assert files_of(folder) == files_of(SAMPLES / "index-v2-passages")


def unpickled(name):
    return pickle.loads((SAMPLES / f"{name}.pickle").read_bytes())


def test_pickled_indexes(fresh_passages):
    before = dict(sys.modules)
    assert_same_hits(unpickled("index-v2-static").search("fund fell"), fresh_passages)
    with pytest.raises((pickle.UnpicklingError, EOFError)):
        pickle.loads((SAMPLES / "index-v2-static.pickle").read_bytes()[:900])
    assert all(sys.modules[name] is module for name, module in before.items())
    texts, extras = ["Orders rose 4%.", "Fog lifted."], [{"year": 2023}, {"year": 2024}]
    fresh = Index.build(mover_of("v1-quantities"), texts, ["a", "b"], extras)
    assert_same_hits(unpickled("index-v2-transformer").search("Orders"), fresh.search("Orders"))


def test_a_pickle_opens_in_a_program_that_has_imported_nothing():
    program = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer)))"
    content = (SAMPLES / "index-v2-static.pickle").read_bytes()
    ran = subprocess.run([sys.executable, "-c", program], input=content, capture_output=True)
    assert ran.stdout.strip() == b"4", ran.stderr


def test_pickled_scikit_learn_steps():
    asked = "meaning", methods.Meaning(0.25), WEIGHTS, CLAIM
    for step, method in zip(unpickled("neighbors-v2"), asked, strict=True):
        fresh = NeighborsTransformer(2, model=VECTORS, method=method, lexicon=IDIOM, judge=False)
        expected = fresh.fit(TEXTS).transform(["fund went south"]).toarray()
        assert step.transform(["fund went south"]).toarray() == pytest.approx(expected, abs=1e-3)


def test_pickled_alignments_have_their_changes():
    for alignment in unpickled("alignments-v2"):  # the second had its changes read before
        assert [word.text for word in alignment.changes.target if word.edited] == ["fell"]
        assert [edit.target.text for edit in alignment.edits] == ["fell"]


def test_a_saved_wmd_similarity():
    loaded = WmdSimilarity.load(SAMPLES / "wmd-similarity-v2.pickle")
    assert (loaded[["bank", "rates"]][0], len(loaded), loaded.num_best) == ((3, 1.0), 5, 2)


def test_a_method_file_of_version_1_keeps_its_weights():
    path = SAMPLES / "method-v1-minilm.json"
    weights = json.loads(path.read_bytes())["method"]["terms"]
    settings = Mover(method=path).engine.settings
    assert (settings.words, settings.sentence) == (weights["words"], weights["sentence"])


def test_a_scikit_learn_step_of_the_first_release():
    step = pickle.loads((SAMPLES / "neighbors-v1.pickle").read_bytes())
    assert step.transform(["We owe $1.2 billion."]).indices[0] == 0
    assert step.get_params()["n_neighbors"] == 2


def test_a_tuned_claim_keeps_its_weights_wherever_it_was_stored(tmp_path):
    stored = json.loads(CLAIM.read_bytes())["method"]
    step = unpickled("neighbors-v2")[3]
    for mover in (
        Mover(VECTORS, CLAIM),
        Index.load(copied("v2-tuned-claim", tmp_path)).mover,
        Mover(VECTORS, step.method),
        Mover(VECTORS, pickle.loads(pickle.dumps(step)).method),
    ):
        settings = mover.engine.settings
        assert settings.grading == Mover(VECTORS).engine.settings.grading
        assert settings.words == stored["words"]
        assert list(map(list, settings.learned.cost)) == stored["transport"]["cost"]


def test_samples_of_todays_formats_open_as_they_are(fresh_passages, tmp_path):
    folder = copied("v3", tmp_path)
    for index in (Index.load(folder), unpickled("index-v3")):
        assert_same_hits(index.search("fund fell"), fresh_passages)
    assert files_of(folder) == files_of(SAMPLES / "index-v3")
    saved, upgraded = (Mover(VECTORS, path) for path in (SAMPLES / "method-v3.json", WEIGHTS))
    assert saved.signature == upgraded.signature
