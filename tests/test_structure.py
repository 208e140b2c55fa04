"""Transformers and attention, against transformers, POT and the four-index sum."""

import numpy as np
import ot
import pytest
import torch
from scipy.spatial.distance import cdist
from tiny import WINDOW, random_texts
from tokenizers import Tokenizer
from transformers import AutoModel

from phrasemover import Lexicon, Mover, PhrasemoverError, PhrasemoverWarning, limits, methods
from phrasemover.methods.files import Weighted
from phrasemover.scoring.engine import Engine

A, B = "the bank sued the fund", "a weak fund was sued by the market"
WEIGHTED = Weighted({"words": 0.5, "sentence": 0.2, "swap": 1.0, "crossing": 0.3}, {(1, 0): 0.7})
STRUCTURED = [
    "gw",
    "fgw",
    "wsmd",
    methods.FGW(0.9, [0, 2], [1], "attention", "absolute"),
    methods.WSMD("wrd", 0.3),
    WEIGHTED,
]


@pytest.fixture(scope="module")
def reference(torch_bert):
    """States (layers + 1, tokens, size) and attention (layers, heads, tokens, tokens)."""
    model = AutoModel.from_pretrained(torch_bert, attn_implementation="eager")
    tokenizer = Tokenizer.from_file(str(torch_bert / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()

    def run(text):
        with torch.no_grad():
            ids = torch.tensor([tokenizer.encode(text).ids])
            out = model(ids, output_hidden_states=True, output_attentions=True)
        return (torch.cat(part).double().numpy() for part in (out.hidden_states, out.attentions))

    return run


@pytest.fixture(params=["onnx_bert", "torch_bert"])
def bert(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("layer", [0, 1, None])
def test_wmd_on_subwords_of_any_layer(bert, reference, layer):
    state = -1 if layer is None else layer + 1
    x, y = (next(reference(text))[state] for text in (A, B))
    mover = Mover(bert, "wmd", units="subwords", special_tokens=True, layer=layer)
    assert mover.distance(A, B) == pytest.approx(ot.emd2([], [], cdist(x, y)), abs=1e-4)
    units = mover.align(A, B).source.units
    assert [(unit.text, unit.start) for unit in units[::6]] == [("[CLS]", 0), ("[SEP]", len(A))]


def test_cosine_is_the_mean_over_all_tokens(bert, reference):
    x, y = (next(reference(text))[-1].mean(axis=0) for text in (A + ".", B))
    expected = cdist([x], [y], "cosine")[0, 0]
    assert Mover(bert, "cosine").distance(A + ".", B) == pytest.approx(expected, abs=1e-5)


def test_words_and_phrases_are_pooled_from_subwords(bert, reference):
    text = "cats, stock market"  # [CLS] cat ##s , stock market [SEP]
    states, attention = reference(text)
    groups = [[1, 2], [4, 5]]
    x = [states[-1][[1, 2]].mean(axis=0), states[-1][[4, 5]].sum(axis=0)]
    y = next(reference("dog"))[-1][1:2]
    lexicon = Lexicon(["stock market"])
    distance = Mover(bert, "wmd", lexicon=lexicon).distance(text, "dog")
    assert distance == pytest.approx(cdist(x, y).mean(), abs=1e-4)
    side = (
        Mover(bert, methods.FGW(layers=[1], heads=[1]), lexicon=lexicon).align(text, "dog").source
    )
    pooled = [[attention[1, 1][np.ix_(i, j)].sum(axis=1).mean() for j in groups] for i in groups]
    assert [unit.text for unit in side.units] == ["cats", "stock market"]
    assert side.attention == pytest.approx(np.array(pooled), abs=1e-5)


def four_index(cost, a, b, plan, alpha):
    gaps = (a[:, None, :, None] - b[None, :, None, :]) ** 2
    return (1 - alpha) * (cost * plan).sum() + alpha * np.einsum("ijkl,ij,kl", gaps, plan, plan)


def pot_fused(cost, a, b, alpha):
    plan = ot.gromov.fused_gromov_wasserstein(cost, a, b, alpha=alpha, symmetric=False)
    return four_index(cost, a, b, plan, alpha)


def test_fgw_and_wsmd_match_pot(bert, reference):
    (x, own), (y, other) = reference(A), reference(B)
    cost = cdist(x[-1], y[-1])
    heads = list(zip(own[1], other[1], strict=True))

    def distance(method):
        return Mover(bert, method, units="subwords", special_tokens=True).distance(A, B)

    each = np.mean([pot_fused(cost, a, b, 0.9) for a, b in heads])
    assert distance(methods.FGW(0.9, [1])) == pytest.approx(each, rel=1e-4)
    once = pot_fused(cost, own[1].mean(axis=0), other[1].mean(axis=0), 0.9)
    assert distance(methods.FGW(0.9, [1], combine="attention")) == pytest.approx(once, rel=1e-4)
    scales = [(cost.mean() / (np.subtract.outer(a, b) ** 2).mean()) ** 0.5 for a, b in heads]
    wsmd = [pot_fused(cost, k * a, k * b, 0.5) for k, (a, b) in zip(scales, heads, strict=True)]
    assert distance(methods.WSMD(layers=[1])) == pytest.approx(np.mean(wsmd), rel=1e-4)


@pytest.mark.parametrize("method", [*STRUCTURED, "meaning"])
def test_symmetric_zero_on_itself_and_adds_up(onnx_bert, method):
    mover = Mover(onnx_bert, method, lexicon=Lexicon({"the": "a weak", "stock market": []}))
    xs, ys = mover.encode(random_texts(12, 1)), mover.encode(random_texts(12, 2))
    paired = mover.paired(xs, ys)
    assert (paired == mover.paired(ys, xs)).all() and (paired > 0).all()
    assert not mover.paired(xs, xs).any()
    for x, y, distance in zip(xs, ys, paired, strict=True):
        alignment = mover.align(x, y)
        parts = [flow.mass * (flow.word_cost + flow.structure_cost) for flow in alignment.flows]
        assert sum(parts) + sum(alignment.terms.values()) == pytest.approx(distance, abs=1e-8)
        assert alignment.plan.sum(axis=1) == pytest.approx(alignment.source.mass)


@pytest.mark.parametrize("method", ["wrd", "meaning", "fgw"])
def test_a_pair_scores_alike_alone_and_in_a_batch(bert, method):
    mover = Mover(bert, method)
    xs, ys = random_texts(15, 3), random_texts(15, 4)
    alone = [mover.distance(x, y) for x, y in zip(xs, ys, strict=True)]
    assert mover.paired(xs, ys) == pytest.approx(alone, abs=1e-4)


def test_many_pairs_go_in_stretches_and_each_text_is_encoded_once(onnx_bert, monkeypatch):
    mover = Mover(onnx_bert, "wrd")
    xs, ys = random_texts(30, 7), ["the cat", None, *random_texts(27, 8), "the cat"]
    whole = mover.paired(xs, ys)
    batches = []
    encode = Engine.encode
    monkeypatch.setattr("phrasemover.scoring.pairs._BATCH_CHARACTERS", 200)
    monkeypatch.setattr(Engine, "encode", lambda *given: batches.append(given[1]) or encode(*given))
    assert mover.paired(xs, ys) == pytest.approx(whole, abs=1e-5, nan_ok=True)
    assert len(batches) > 3 and sum(map(len, batches)) == len({*xs, *ys})


def test_a_swap_costs_and_a_moved_clause_does_not():
    table = dict(zip("abcd", np.eye(4), strict=True))
    mover = Mover(table, Weighted({"words": 1.0, "swap": 1.0}, {}))
    assert mover.distance("a b c d", "c d a b") == 0
    assert mover.distance("a b c", "c b a") == pytest.approx((1 / 3 * (1 / 9) ** 0.5) ** 0.5)


@pytest.mark.parametrize("method", ["wmd", "cosine", "meaning", "wsmd"])
def test_long_text_is_never_cut(bert, method):
    start = " ".join(random_texts(40, 5))
    assert len(start.split()) > 5 * WINDOW
    alignment = Mover(bert, method).align(f"{start} cat", f"{start} dog")
    assert alignment.distance > 0
    assert [unit.text for unit in alignment.source.units] == [*start.split(), "cat"]


def test_attention_stays_inside_a_window(onnx_bert):
    text = " ".join(random_texts(20, 6))
    mover = Mover(onnx_bert, "fgw", special_tokens=True)
    attention = mover.align(text, "cat").source.attention
    assert attention.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert ((attention > 0).sum(axis=1) == WINDOW).all()


@pytest.mark.parametrize("method", ["wmd", "meaning"])
def test_unknown_words_match_by_spelling_and_are_reported(onnx_bert, method):
    mover = Mover(onnx_bert, method)
    alignment = mover.align("the cat 🦀", "the cat 🐙")
    assert [(word.text, word.side) for word in alignment.skipped] == [
        ("🦀", "source"),
        ("🐙", "target"),
    ]
    assert alignment.distance > 0.01
    assert mover.distance("the cat 🦀", "The cat 🦀") == pytest.approx(0, abs=1e-5)
    with pytest.raises(PhrasemoverError, match="no word has a vector"):
        mover.distance("🦀", "cat")


def test_special_token_names_in_a_text_are_text(onnx_bert):
    units = Mover(onnx_bert, "wmd", units="subwords").align("[SEP]", "cat").source.units
    assert [unit.text for unit in units] == list("[SEP]")


def test_an_english_model_with_japanese_warns(onnx_bert):
    with pytest.warns(PhrasemoverWarning, match="lang is 'ja'"):
        Mover(onnx_bert, lang="ja")


def test_order_falls_back_to_wsmd_and_says_so(onnx_bert):
    with pytest.warns(PhrasemoverWarning, match="falls back to wsmd"):
        mover = Mover(onnx_bert, "order")
    assert mover.distance(A, B) == Mover(onnx_bert, "wsmd").distance(A, B)


def test_bad_layers_heads_and_sizes(onnx_bert, monkeypatch):
    with pytest.raises(PhrasemoverError, match="layers 0 to 2, not 3"):
        Mover(onnx_bert, layer=3)
    with pytest.raises(PhrasemoverError, match="not layer 0, head 2"):
        Mover(onnx_bert, methods.GW(heads=[2]))
    for bad in ({"alpha": 1.5}, {"layers": []}, {"combine": "mean"}, {"loss": "l2"}):
        with pytest.raises(PhrasemoverError, match=next(iter(bad))):
            methods.FGW(**bad)
    monkeypatch.setattr(limits, "STRUCTURE_UNITS", 4)
    problems = [
        text.problem for text in Mover(onnx_bert, "fgw").encode([A, "unheard-ofness", "cat"])
    ]
    assert "5 units" in problems[0] and "subwords are too many" in problems[1] and not problems[2]
