import os

import pytest
import tiny


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """A new cache for each run. Parallel workers share it, so each model is prepared once."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHRASEMOVER_CACHE", str(folder / "cache"))
        yield


@pytest.fixture(scope="session")
def vector_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "words.vec"
    return tiny.write_vectors(path, tiny.random_vectors())


@pytest.fixture(scope="session")
def onnx_bert(tmp_path_factory):
    return tiny.write_bert(tmp_path_factory.mktemp("onnx-bert"), onnx=True)


@pytest.fixture(scope="session")
def torch_bert(tmp_path_factory):
    """The same weights as onnx_bert."""
    return tiny.write_bert(tmp_path_factory.mktemp("torch-bert"), onnx=False)


@pytest.fixture(scope="session")
def tiny_judge(tmp_path_factory):
    return tiny.write_judge(tmp_path_factory.mktemp("judge"))
