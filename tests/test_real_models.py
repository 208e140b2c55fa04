"""The default models themselves. They are downloaded on the first run."""

from pathlib import Path

import numpy as np
import pytest

from phrasemover import Mover, methods
from phrasemover.models.folder import ModelFolder
from phrasemover.models.judge import DEFAULT_JUDGES
from phrasemover.models.load import DEFAULT_MODELS, load_model, open_files
from phrasemover.models.pair_tokenizer import PairTokenizer
from phrasemover.models.runtime.forward import KernelBackend
from phrasemover.models.torch_backend import TorchBackend

TORCH_TWIN = "sentence-transformers/all-MiniLM-L6-v2"
XS = ["The bank raised its rates.", "Naïve investors don't hedge!"]
YS = ["The lender lifted borrowing costs.", "It rained all day."]


@pytest.fixture(scope="module")
def english():
    return load_model(DEFAULT_MODELS["en"])


@pytest.fixture(scope="module")
def japanese():
    return load_model(DEFAULT_MODELS["ja"])


def test_a_default_model_is_loaded_once_for_each_precision(english):
    assert Mover(lang="en").engine.model is english
    others = ({"precision": "int8"}, {"prefix": "query: "})
    assert all(load_model(DEFAULT_MODELS["en"], **other) is not english for other in others)


def test_the_two_back_ends_agree(english):
    twin = load_model(DEFAULT_MODELS["en"], device="cpu:0")  # any device but "cpu" means PyTorch
    attention = methods.FGW(0.5, [4], [7])
    for method, layer in (("meaning", None), ("wmd", 2), ("order", None), (attention, None)):
        ours, torch = (Mover(m, method, layer=layer).paired(XS, YS) for m in (english, twin))
        assert ours == pytest.approx(torch, abs=1e-4)
    ends = ["Profit rose. " * 180 + end for end in ("Up", "Down")]  # two windows each
    ours, torch = (Mover(m, "wmd", layer=0).distance(*ends) for m in (english, twin))
    assert ours == pytest.approx(torch, abs=1e-4) and ours > 0
    assert {type(backend) for backend in twin._runner._backends.values()} == {TorchBackend}
    assert {type(backend) for backend in english._runner._backends.values()} == {KernelBackend}
    assert twin.fingerprint == english.fingerprint


def test_cosine_is_that_of_sentence_transformers(english):
    from sentence_transformers import SentenceTransformer

    x, y = SentenceTransformer(TORCH_TWIN).encode(XS + YS).reshape(2, 2, -1)
    expected = 1 - np.sum(x * y, axis=1)
    assert Mover(english, "cosine").paired(XS, YS) == pytest.approx(expected, abs=1e-5)


def test_order_tells_who_did_what(english, japanese):
    swapped, reworded = Mover(english, "order").matrix(
        ["the bank sued the fund"], ["the fund sued the bank", "the bank took the fund to court"]
    )[0]
    assert swapped > 2 * reworded
    swapped, moved = Mover(japanese, "order", "ja").matrix(
        ["銀行がファンドを訴えた"], ["ファンドが銀行を訴えた", "ファンドを銀行が訴えた"]
    )[0]
    assert swapped > 2 * moved


def test_order_compares_amounts_by_value(english):
    amounts = [f"Sales were {amount}" for amount in ("$1,200 million", "$1.2 million")]
    same, other = Mover(english, "order").matrix(["Sales were $1.2 billion"], amounts)[0]
    assert same == pytest.approx(0, abs=1e-4) and other > 0.2


def test_an_idiom_and_its_literal_use(english):
    mover = Mover(english, "meaning", lexicon=Path(__file__).parent / "samples" / "lexicon-v1.tsv")
    died, pail = mover.matrix(
        ["My uncle kicked the bucket"], ["My uncle died", "My uncle kicked a pail"]
    )[0]
    assert died < pail
    literal = mover.align("He kicked the bucket of water", "He kicked the pail of water")
    assert literal.source.units[1].meaning is None and "literal reading" not in literal.terms


def test_japanese_proverbs_compounds_and_widths(japanese):
    plain, knowing = (Mover(japanese, "meaning", lexicon=name) for name in (None, "finance"))
    pair = "卵を一つのかごに盛るな", "一つの投資先に依存するな"
    assert knowing.distance(*pair) < plain.distance(*pair)
    alignment = plain.align("営業利益とｺｽﾄは１２％増", "営業利益とコストは12%増")
    assert alignment.distance == pytest.approx(0, abs=1e-6)
    assert [unit.text for unit in alignment.source.units[:3]] == ["営業利益", "と", "ｺｽﾄ"]


def test_a_small_job_has_the_tokens_of_the_whole_vocabulary():
    tokenizer = PairTokenizer(ModelFolder(open_files(DEFAULT_JUDGES["en"], ""), is_plain=True))
    odd = ["", "  [SEP] a\n\tb [MASK] ", "ﬁne ＡＢ１２ ①½ 営業利益 🚀\U000e0041\U00030000 x\0y"]
    pairs = list(zip(XS + odd, odd + YS, strict=True))
    few = tokenizer.encode(pairs)
    assert "_whole" not in vars(tokenizer)
    for found, expected in zip(few, tokenizer._whole.encode_batch(pairs), strict=True):
        assert (found.ids.tolist(), found.types.tolist()) == (expected.ids, expected.type_ids)
