import json
import shutil

import onnx
import pytest
import torch
from safetensors.torch import load_file, save_file

from phrasemover import Index, Mover, PhrasemoverError
from phrasemover.models.load import load_model


@pytest.fixture
def folder(tmp_path, torch_bert):
    return shutil.copytree(torch_bert, tmp_path / "model")


def change_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def test_the_file_format_does_not_matter(folder, torch_bert, onnx_bert):
    tensors = load_file(folder / "model.safetensors")
    torch.save({f"bert.{name}": own for name, own in tensors.items()}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    change_json(
        folder / "config.json", lambda c: c.update(_name_or_path="x", hidden_dropout_prob=0)
    )
    change_json(folder / "tokenizer.json", lambda t: t.update(truncation=None))
    assert len({load_model(own).fingerprint for own in (folder, torch_bert, onnx_bert)}) == 1


def test_an_index_opens_after_its_folder_gains_an_export(folder, onnx_bert, tmp_path):
    Index.build(Mover(folder), ["the cat sat", "rates rose"]).save(tmp_path / "index")
    shutil.copy(onnx_bert / "model.onnx", folder)
    assert Index.load(tmp_path / "index").search("rates rose", 1)[0].text == "rates rose"


def swap_two_words(tokenizer):
    ids = tokenizer["model"]["vocab"]
    ids["cat"], ids["dog"] = ids["dog"], ids["cat"]


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("config.json", lambda config: config.update(num_attention_heads=4)),
        ("config.json", lambda config: config.update(hidden_act="relu")),
        ("tokenizer.json", swap_two_words),
        ("tokenizer.json", lambda tokenizer: tokenizer["normalizer"].update(lowercase=False)),
    ],
)
def test_other_settings_are_another_model(folder, file, change):
    before = load_model(folder).fingerprint
    change_json(folder / file, change)
    assert not load_model(folder).has_fingerprint(before)


def test_one_other_weight_is_another_model(folder):
    before = load_model(folder).fingerprint
    tensors = {name: own.clone() for name, own in load_file(folder / "model.safetensors").items()}
    tensors["encoder.layer.1.output.dense.weight"][3, 4] += 1e-3
    save_file(tensors, folder / "model.safetensors")
    assert not load_model(folder).has_fingerprint(before)


def test_external_weights_count(onnx_bert, tmp_path):
    folder = shutil.copytree(onnx_bert, tmp_path / "model")
    path, data = folder / "model.onnx", folder / "weights"
    onnx.save(onnx.load(path), path, save_as_external_data=True, location=data.name)
    before = Mover(folder, "meaning")
    assert before.engine.model.fingerprint == load_model(onnx_bert).fingerprint
    distance = before.distance("cat", "dog")
    data.write_bytes(data.read_bytes()[:-400] + bytes(400))
    assert Mover(folder, "meaning").signature != before.signature
    assert Mover(folder, "meaning").distance("cat", "dog") != distance
    data.unlink()
    with pytest.raises(PhrasemoverError, match="lacks a file of weights"):
        Mover(folder, "meaning").distance("cat", "dog")
