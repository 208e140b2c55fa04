import shutil

import huggingface_hub
import pytest

from phrasemover import Mover, PhrasemoverError


@pytest.fixture
def offline(tmp_path, monkeypatch):
    def refuse(*arguments, **named):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "list_repo_files", refuse)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    return tmp_path


def test_a_cached_model_needs_no_network(offline, onnx_bert):
    repository, commit = offline / "models--made--up", "a" * 40
    shutil.copytree(onnx_bert, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    assert Mover("made/up").distance("cat", "dog") == Mover(onnx_bert).distance("cat", "dog")


def test_no_network_gives_one_line(offline):
    with pytest.raises(PhrasemoverError, match="'made/up' is not cached and cannot be downloaded"):
        Mover("made/up")


def test_a_misspelt_name(offline, monkeypatch):
    class NotFound(Exception):
        response = type("Response", (), {"status_code": 404})

    def not_found(name):
        raise NotFound

    monkeypatch.setattr(huggingface_hub, "list_repo_files", not_found)
    with pytest.raises(PhrasemoverError, match="check the spelling"):
        Mover("made/upp")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("model.onnx", "not a usable ONNX model"),
        ("config.json", "not valid JSON"),
        ("tokenizer.json", "no tokenizer"),
    ],
)
def test_a_damaged_folder(tmp_path, onnx_bert, name, message):
    folder = shutil.copytree(onnx_bert, tmp_path / "model")
    (folder / name).write_text("{damaged")
    with pytest.raises(PhrasemoverError, match=message):
        Mover(folder).distance("cat", "dog")
