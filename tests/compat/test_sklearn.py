import pickle

import numpy as np
import pandas as pd
import pytest
import tiny
from sklearn.base import clone
from sklearn.cluster import DBSCAN
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from phrasemover import Mover, PhrasemoverError, PhrasemoverWarning
from phrasemover.compat.sklearn import NeighborsTransformer

pytestmark = pytest.mark.filterwarnings("error")

TRAIN, TEST = tiny.random_texts(80, 1), tiny.random_texts(20, 2)
LABELS = ["bank" in text or "cat" in text for text in TRAIN]


def knn(model, **settings):
    classifier = KNeighborsClassifier(3, metric="precomputed", weights="distance")
    return make_pipeline(NeighborsTransformer(3, model=model, **settings), classifier)


@pytest.mark.parametrize("method", ["meaning", "wmd", "cosine"])
def test_the_graph_holds_the_least_of_each_row_of_the_matrix(vector_file, method):
    texts = TEST + TRAIN[:3]
    graph = NeighborsTransformer(4, model=vector_file, method=method).fit(TRAIN).transform(texts)
    distances = Mover(vector_file, method).matrix(texts, TRAIN)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :5]
    assert graph.shape == distances.shape
    np.testing.assert_array_equal(graph.indices, nearest.ravel())
    np.testing.assert_array_equal(graph.data, np.take_along_axis(distances, nearest, 1).ravel())


def test_a_pipeline_predicts_as_from_the_whole_matrix(vector_file):
    mover = Mover(vector_file)
    dense = KNeighborsClassifier(3, metric="precomputed", weights="distance")
    expected = dense.fit(mover.matrix(TRAIN), LABELS).predict_proba(mover.matrix(TEST, TRAIN))
    pipeline = clone(knn(vector_file)).fit(pd.Series(TRAIN, index=range(5, 85)), LABELS)
    np.testing.assert_allclose(pipeline.predict_proba(np.array(TEST)), expected)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(pipeline)).predict_proba(TEST), expected)


def test_a_transformer_with_candidates_pickles(onnx_bert):
    pipeline = knn(onnx_bert, candidates=20).fit(TRAIN, LABELS)
    restored = pickle.loads(pickle.dumps(pipeline))
    np.testing.assert_allclose(restored.predict_proba(TEST), pipeline.predict_proba(TEST))


def test_grid_search_and_clustering():
    grid = {"neighborstransformer__method": ["wmd", "cosine"]}
    search = GridSearchCV(knn(tiny.random_vectors()), grid, cv=2, error_score="raise")
    assert len(set(search.fit(TRAIN, LABELS).cv_results_["mean_test_score"])) == 2
    graph = NeighborsTransformer(2, model=tiny.TOY, method="wmd")
    clusters = make_pipeline(graph, DBSCAN(0.1, min_samples=2, metric="precomputed"))
    assert clusters.fit_predict(["cat", "dog", "kitty", "fish"]).tolist() == [0, -1, 0, -1]


def test_unusable_texts_are_reported_and_are_no_neighbours(vector_file):
    with pytest.warns(PhrasemoverWarning, match="cannot be scored"):
        pipeline = knn(vector_file).fit(["zebra", *TRAIN], [True, *LABELS])
    assert 0 not in pipeline[0].transform(TEST).indices
    with pytest.warns(PhrasemoverWarning, match=r"1 of 2 texts .* X\[1\]: missing text"):
        assert pipeline.predict([TRAIN[0], None])[0] == LABELS[0]


def test_a_pickle_refuses_a_changed_model(tmp_path):
    path = tiny.write_vectors(tmp_path / "words.vec", tiny.random_vectors())
    stored = pickle.dumps(NeighborsTransformer(model=path).fit(TRAIN))
    tiny.write_vectors(path, tiny.random_vectors(seed=1))
    with pytest.raises(PhrasemoverError, match="fit it again"):
        pickle.loads(stored).transform(TEST)


def test_bad_input_is_refused(vector_file):
    with pytest.raises(NotFittedError):
        NeighborsTransformer().transform(TEST)
    for count, texts, cause in [
        (0, TRAIN, "whole number"),
        (5, ["cat"], "only 1"),
        (1, "cat", "str"),
    ]:
        with pytest.raises(PhrasemoverError, match=cause):
            NeighborsTransformer(count, model=vector_file).fit(texts)


@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_set_output_changes_the_container_and_no_prediction(vector_file, output):
    expected = knn(vector_file).fit(TRAIN, LABELS).predict_proba(TEST)
    pipeline = clone(knn(vector_file).set_output(transform=output)).fit(TRAIN, LABELS)
    np.testing.assert_allclose(pipeline.predict_proba(TEST), expected)
    graph = pipeline[0].transform(TEST)
    assert type(graph).__module__.startswith(output.replace("default", "scipy"))
    assert graph.shape == (len(TEST), len(pipeline[0].get_feature_names_out()))
