"""Folders of each layout, against sentence-transformers."""

import json
import multiprocessing
import shutil
import warnings

import numpy as np
import pytest
import tiny
import torch
import transformers
from safetensors.numpy import save_file
from sentence_transformers import SentenceTransformer

from phrasemover import Mover, PhrasemoverError, PhrasemoverWarning
from phrasemover.models.backend import Request
from phrasemover.models.load import load_model

A, B = "The bank 🚀 sued the Fund", "a CAT sat on 😭 the mat today"
JAPANESE = "ｶﾞｽの売上高は、①１２％　増加した。 ABC𠮷"
PIECES = "ガス の 売上 ##高 高 は 、 1 ##2 12 % 増 ##加 し た 。 A ##B ##C 売 上 加"


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def change_json(path, **changes):
    write_json(path, json.loads(path.read_text()) | changes)


def write_modules(folder, *modules):
    listed = [
        {"idx": n, "name": str(n), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for n, (kind, path) in enumerate(modules)
    ]
    write_json(folder / "modules.json", listed)


def with_pooling(folder, first="", **pooling):
    write_modules(folder, ("Transformer", first), ("Pooling", "pool"), ("Normalize", "norm"))
    write_json(folder / "pool/config.json", {"word_embedding_dimension": 32} | pooling)
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "[PAD]"}
    write_json(folder / first / "tokenizer_config.json", settings | {"sep_token": "[SEP]"})
    return folder


def assert_same_cosine(folder, texts=(A, B), **options):
    peer = SentenceTransformer(str(folder), local_files_only=True)
    a, b = peer.encode(list(texts), prompt=options.get("prefix"), normalize_embeddings=True)
    assert Mover(folder, "cosine", **options).distance(*texts) == pytest.approx(1 - a @ b, abs=1e-5)


@pytest.fixture
def folder(tmp_path, torch_bert):
    return shutil.copytree(torch_bert, tmp_path / "model")


@pytest.mark.parametrize("include_prompt", [True, False])
@pytest.mark.parametrize(
    "mode",
    ["cls_token", "max_tokens", "mean_sqrt_len_tokens", "weightedmean_tokens", "lasttoken"],
)
def test_pooling_with_a_default_prompt(folder, mode, include_prompt):
    with_pooling(folder, include_prompt=include_prompt, **{f"pooling_mode_{mode}": True})
    prompts = {"prompts": {"query": "price: "}, "default_prompt_name": "query"}
    write_json(folder / "config_sentence_transformers.json", prompts)
    assert_same_cosine(folder)


def test_joined_pooling_warns(folder):
    with pytest.warns(PhrasemoverWarning, match="joins several kinds of pooling"):
        Mover(with_pooling(folder, pooling_mode=["mean", "max"]))


def test_the_old_layout_with_lower_case(tmp_path, torch_bert):
    inner = shutil.copytree(torch_bert, tmp_path / "0_Transformer")
    change_json(inner / "tokenizer.json", normalizer=None)
    write_json(inner / "sentence_bert_config.json", {"do_lower_case": True})
    assert_same_cosine(with_pooling(tmp_path, "0_Transformer", pooling_mode="mean"))


def test_a_vocabulary_alone_is_a_tokenizer(folder, torch_bert):
    vocabulary = json.loads((folder / "tokenizer.json").read_text())["model"]["vocab"]
    (folder / "vocab.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)))
    (folder / "tokenizer.json").unlink()
    assert_same_cosine(folder)
    assert load_model(folder).fingerprint == load_model(torch_bert).fingerprint


def test_a_prefix_is_read_in_every_window_and_is_no_unit(folder):
    assert_same_cosine(with_pooling(folder), prefix="rate: ")
    long = " ".join(tiny.random_texts(12))
    for options in ({}, {"units": "subwords", "special_tokens": True}):
        plain, prefixed = (
            Mover(folder, "wmd", prefix=prefix, **options).align(long, "cat sat").source.units
            for prefix in (None, "rate: ")
        )
        assert [(u.text, u.start) for u in plain] == [(u.text, u.start) for u in prefixed]
    tokenizer = load_model(folder, prefix="rate: ").tokenizer
    (subwords,) = tokenizer.split([long])
    starts = [subwords.ids[window.tokens[:3]] for window in tokenizer.windows(subwords)]
    assert len(starts) > 1
    assert {tuple(map(tokenizer.name, ids)) for ids in starts} == {("[CLS]", "rate", ":")}


@pytest.mark.parametrize("layout", ["model2vec", "shared rows", "StaticEmbedding"])
def test_tables_of_subword_vectors(tmp_path, layout):
    path = "0_StaticEmbedding" if layout == "StaticEmbedding" else "."
    size, rng = tiny.write_tokenizer(tmp_path / path), np.random.default_rng(0)
    change_json(tmp_path / path / "tokenizer.json", truncation=None)
    table = rng.normal(size=(size, 8)).astype(np.float32)
    tensors = {"embedding.weight" if path != "." else "embeddings": table}
    if layout == "shared rows":
        tensors |= {"mapping": rng.integers(0, 30, size), "weights": rng.random(size)}
    if path == ".":
        write_json(tmp_path / "config.json", {"model_type": "model2vec", "hidden_dim": 8})
    save_file(tensors, tmp_path / path / "model.safetensors")
    write_modules(tmp_path, ("StaticEmbedding", path))
    assert_same_cosine(tmp_path)
    assert not Mover(tmp_path).engine.has_judge
    flows = Mover(tmp_path).align("banks sued", "sued banks").flows
    assert {(flow.source.text, flow.target.text) for flow in flows} == {
        ("banks", "banks"),
        ("sued", "sued"),
    }
    with pytest.raises(PhrasemoverError, match="compares attention"):
        Mover(tmp_path, "wsmd")


def test_a_t5_encoder(tmp_path):
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(vocab_size=tiny.write_tokenizer(tmp_path), **sizes)
    transformers.T5EncoderModel(config).save_pretrained(tmp_path)
    assert_same_cosine(with_pooling(tmp_path))


@pytest.mark.parametrize("subwords", ["wordpiece", "character"])
def test_tohoku_bert(folder, subwords):
    pieces = f"{PIECES} 営 業 営業 利 益 利益"
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "\u2028", *pieces.split()]
    (folder / "vocab.txt").write_text("\n".join(entries) + "\n", "utf-8")
    (folder / "tokenizer.json").unlink()
    settings = {"word_tokenizer_type": "mecab", "subword_tokenizer_type": subwords}
    settings |= {"tokenizer_class": "BertJapaneseTokenizer", "do_lower_case": False}
    write_json(folder / "tokenizer_config.json", settings)
    (split,) = load_model(folder).tokenizer.split([JAPANESE])
    assert split.ids.tolist() == transformers.AutoTokenizer.from_pretrained(folder).encode(JAPANESE)
    spelt = [JAPANESE[start:end] for start, end in split.spans[split.body]]
    assert "".join(spelt) == "".join(JAPANESE.split())
    assert spelt[0] == ("ｶﾞｽ" if subwords == "wordpiece" else "ｶﾞ")
    assert_same_cosine(folder, ("ガスの売上高は増加した。", "利益は12%増加"), lang="ja")


def write_pre_norm(folder, kind):
    """A model as safetensors in `folder`, and as ONNX in the folder that is returned."""
    sizes = {"hidden_size": 32, "intermediate_size": 16, "num_attention_heads": 2, "head_dim": 16}
    sizes |= {"num_hidden_layers": 2, "num_key_value_heads": 2, "initializer_range": 0.2}
    ids = {f"{token}_token_id": 0 for token in ("pad", "bos", "eos", "cls", "sep")}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=tiny.write_tokenizer(folder), use_cache=False, **sizes, **ids
    )
    model = transformers.AutoModel.from_config(config, attn_implementation="eager").eval()
    model.save_pretrained(folder)
    exported = shutil.copytree(
        folder, folder.with_name("onnx"), ignore=lambda *_: ["model.safetensors"]
    )

    class Encoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = model

        def forward(self, ids):
            return self.model(input_ids=ids, attention_mask=torch.ones_like(ids)).last_hidden_state

    with warnings.catch_warnings(action="ignore"):
        example, names = torch.arange(5, 12)[None], {"input_names": ["input_ids"]}
        torch.onnx.export(Encoder().eval(), example, exported / "model.onnx", dynamo=False, **names)
    return exported


@pytest.mark.parametrize("kind", ["modernbert", "qwen3"])
def test_both_runtimes_agree_on_a_model_that_normalises_first(tmp_path, kind):
    exported = write_pre_norm(tmp_path / "torch", kind)
    models = load_model(tmp_path / "torch"), load_model(exported)
    request = Request((0, 1, 2), ((1, 1),))
    ours, theirs = (next(m.encode(["the bank sued the fund"], request, 1))[1] for m in models)
    np.testing.assert_allclose(ours.states, theirs.states, atol=1e-4)
    np.testing.assert_allclose(ours.attention, theirs.attention, atol=1e-4)
    assert models[0].fingerprint == models[1].fingerprint


def test_pytorch_answers_in_a_forked_child(tmp_path):
    sizes = {"dim": 256, "hidden_dim": 256, "n_layers": 1, "n_heads": 2}
    config = transformers.DistilBertConfig(vocab_size=tiny.write_tokenizer(tmp_path), **sizes)
    transformers.DistilBertModel(config).save_pretrained(tmp_path)
    mover, texts = Mover(tmp_path, "cosine", threads=2), ("cat " * 300, "dog sat " * 100)
    expected = mover.distance(*texts)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(mover.distance(*texts)))
    child.start()
    try:
        assert results.get(timeout=60) == pytest.approx(expected, abs=1e-5)
    finally:
        child.kill()
