import pickle

import numpy as np
import pytest
import tiny
from safetensors.numpy import load_file, save_file

from phrasemover import PhrasemoverError
from phrasemover.models.folder import ModelFolder
from phrasemover.models.judge import Judge, load_judge
from phrasemover.models.load import open_files

PREMISES, HYPOTHESES = tiny.random_texts(6, 1) * 2, tiny.random_texts(6, 2) * 2


def test_probabilities_are_those_of_a_cross_encoder_in_our_order(tiny_judge):
    from sentence_transformers import CrossEncoder

    pairs = list(zip(PREMISES, HYPOTHESES, strict=True))
    expected = CrossEncoder(str(tiny_judge)).predict(pairs, apply_softmax=True)[:, [1, 2, 0]]
    judge = pickle.loads(pickle.dumps(load_judge(tiny_judge)))
    np.testing.assert_allclose(judge.probabilities(PREMISES, HYPOTHESES, 2), expected, atol=1e-4)
    assert judge.probabilities([], []).shape == (0, 3)
    broken, replaced = judge.probabilities(["cat \ud800", "cat \ufffd"], ["", ""])
    assert (broken == replaced).all()


@pytest.mark.parametrize("device", [None, "cpu:0"])
def test_a_span_has_the_mean_state_of_its_tokens_in_the_hypothesis(tiny_judge, device):
    from transformers import AutoModel, AutoTokenizer

    pair = "the cat sat", "a dog fell down"
    given = AutoTokenizer.from_pretrained(tiny_judge)(*pair, return_token_type_ids=True)
    given = given.convert_to_tensors("pt", prepend_batch_axis=True)
    output = AutoModel.from_pretrained(tiny_judge)(**given, output_hidden_states=True)
    states = output.hidden_states[0][0].detach().numpy()
    judge = load_judge(tiny_judge, device=device)
    (reading,) = judge.read([(*pair, ((2, 10), (0, 0)))], layer=0)
    expected = [states[-4:-2].mean(axis=0), np.zeros(16), states[0]]
    np.testing.assert_allclose(reading.states, expected, atol=1e-4)
    np.testing.assert_allclose(reading.probabilities, judge.probabilities(*zip(pair))[0])


def test_the_order_of_labels_comes_from_the_config(tiny_judge, tmp_path):
    labels = ("ENTAILMENT", "NEUTRAL", "CONTRADICTION")
    usual, other = load_judge(tiny_judge), load_judge(tiny.write_judge(tmp_path, labels=labels))
    expected = usual.probabilities(PREMISES, HYPOTHESES)[:, [2, 0, 1]]
    np.testing.assert_allclose(other.probabilities(PREMISES, HYPOTHESES), expected)


def test_a_judge_stays_loaded_until_its_files_change(tmp_path):
    first = load_judge(tiny.write_judge(tmp_path))
    assert load_judge(tmp_path) is first
    assert load_judge(tiny.write_judge(tmp_path, window=64)).window == 64


@pytest.mark.parametrize(
    "labels", [("LABEL_0",), ("negative", "neutral", "positive"), ("entailment", "other")]
)
def test_another_classifier_is_no_judge(tmp_path, labels):
    with pytest.raises(PhrasemoverError, match=f"not an entailment model.*{labels[0]}"):
        load_judge(tiny.write_judge(tmp_path, labels=labels))


def test_a_long_pair_is_refused_and_never_cut(tiny_judge):
    judge, text = load_judge(tiny_judge), "cat " * 124
    assert judge.can_read([(text, "dog"), (text, "dog sat")]) == [True, False]
    assert (np.ptp(judge.probabilities([text, text], ["dog", "fish"]), axis=0) > 0).all()
    with pytest.raises(PhrasemoverError, match="129 tokens is too long"):
        judge.probabilities([text], ["dog sat"])


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_an_adapter_gives_what_its_merged_weights_give(tmp_path, precision):
    plain, merged, rng = tmp_path / "plain", tmp_path / "merged", np.random.default_rng(0)
    for folder in (plain, merged):
        folder.mkdir()
        tiny.write_judge(folder, labels=("entailment", "neutral", "contradiction"))
    names = ["encoder.layer.0.attention.self.value", "encoder.layer.0.output.dense", "pooler.dense"]
    shapes = {"classifier.weight": (3, 16), "marker.weight": (2, 16), "marker.bias": (2,)}
    for name in names:
        shapes |= {f"{name}.up": (16, 2), f"{name}.down": (2, 16)}
    adapter = {name: rng.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    save_file(adapter, file := tmp_path / "adapter.safetensors")
    tensors = load_file(plain / "model.safetensors")
    for name in names:
        tensors[f"bert.{name}.weight"] += adapter[f"{name}.up"] @ adapter[f"{name}.down"]
    tensors["classifier.weight"] = adapter["classifier.weight"]
    save_file(tensors, merged / "model.safetensors")

    before = load_judge(plain, precision).probabilities(PREMISES, HYPOTHESES)
    judge = Judge(ModelFolder(open_files(plain, ""), adapter=file), precision)
    expected = load_judge(merged, precision).probabilities(PREMISES, HYPOTHESES)
    np.testing.assert_allclose(judge.probabilities(PREMISES, HYPOTHESES), expected, atol=1e-5)
    assert np.abs(expected - before).max() > 0.1
    unadapted = Judge(ModelFolder(open_files(plain, "")), precision)
    assert (unadapted.probabilities(PREMISES, HYPOTHESES) == before).all()
    (reading,) = judge.read([(PREMISES[0], HYPOTHESES[0], ((0, 3),))], layer=1)
    doubts = reading.states[:-1] @ adapter["marker.weight"][0] + adapter["marker.bias"][0]
    np.testing.assert_allclose(reading.marks.doubts, doubts, atol=1e-5)
