"""The `merge_phrases` and `device` options."""

import numpy as np
import pytest

from phrasemover import Index, Lexicon, Mover, PhrasemoverError, methods
from phrasemover.models.torch_backend import TorchBackend

VECTORS = {"bond": (1, 0), "market": (0, 1), "exchange": (1, 1)}
PAIR = "the bank sued the fund", "stock price fell"


def meaning(merge, model=VECTORS):
    method = methods.Meaning(sentence=0, merge_phrases=merge)
    return Mover(model, method, lexicon=Lexicon(["bond market"]))


def test_a_merged_phrase_moves_as_the_sum_of_its_words():
    # Each word is at 45 degrees to "exchange", and their sum points straight at it.
    assert meaning(False).distance("bond market", "exchange") == pytest.approx(1 - np.sqrt(0.5))
    assert meaning(True).distance("bond market", "exchange") == pytest.approx(0, abs=1e-6)


def test_merging_changes_only_texts_that_hold_a_phrase(onnx_bert):
    texts = ["market bond fell", "the bond market fell"]
    apart, merged = (
        meaning(m, onnx_bert).matrix(texts, ["stock rose"])[:, 0] for m in (False, True)
    )
    assert merged[0] == pytest.approx(apart[0], abs=1e-5)
    assert merged[1] != pytest.approx(apart[1], abs=1e-3)


def test_an_index_remembers_that_phrases_are_merged(tmp_path):
    Index.build(meaning(True), ["bond market"]).save(tmp_path)
    assert Index.load(tmp_path).search("exchange")[0].distance == pytest.approx(0, abs=1e-6)
    with pytest.raises(PhrasemoverError, match="method"):
        Index.load(tmp_path, meaning(False))


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])
def test_a_device_changes_neither_score_nor_signature(torch_bert, device):
    usual, placed = Mover(torch_bert, "meaning"), Mover(torch_bert, "meaning", device=device)
    assert placed.distance(*PAIR) == pytest.approx(usual.distance(*PAIR), abs=1e-6)
    assert placed.signature == usual.signature


@pytest.mark.parametrize("device", ["cuda:99", "abacus"])
def test_a_device_that_is_not_there_is_named(torch_bert, device):
    with pytest.raises(PhrasemoverError, match=f"on {device}: "):
        Mover(torch_bert, device=device).distance(*PAIR)


def test_the_judge_runs_on_the_device_too(torch_bert, tiny_judge, monkeypatch):
    asked, forward = [], TorchBackend.__call__

    def spy(backend, batch):
        outputs = forward(backend, batch)
        asked.append(outputs.logits is not None)
        return outputs

    monkeypatch.setattr(TorchBackend, "__call__", spy)
    pair = "the bank sued the fund", "the bank sued the market"
    usual, placed = (Mover(torch_bert, judge=tiny_judge, device=d) for d in (None, "cpu:0"))
    assert placed.distance(*pair) == pytest.approx(usual.distance(*pair), abs=1e-4)
    assert any(asked)


def test_a_device_other_than_the_cpu_needs_pytorch_weights(onnx_bert):
    assert Mover(onnx_bert, "meaning", device="cpu").distance(*PAIR) > 0
    with pytest.raises(PhrasemoverError, match="PyTorch"):
        Mover(onnx_bert, device="cuda")
