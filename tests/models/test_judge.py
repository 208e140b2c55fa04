import pickle

import numpy as np
import pytest
import tiny

from phrasemover import PhrasemoverError
from phrasemover.models.judge import load_judge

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
