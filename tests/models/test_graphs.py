"""The encoders that run from their weights, against transformers; and the cache of them."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tiny
import torch
import transformers

from phrasemover import Mover, PhrasemoverError
from phrasemover.cache import cache_dir
from phrasemover.models.backend import Request
from phrasemover.models.folder import ModelFolder
from phrasemover.models.graphs.builder import column_scales
from phrasemover.models.hub import LocalFiles
from phrasemover.models.load import load_model
from phrasemover.models.onnx_backend import OnnxBackend
from phrasemover.models.runner import ModelRunner
from phrasemover.models.runtime import avx2
from phrasemover.models.runtime.forward import KernelBackend

SIZES = {
    "vocab_size": 50,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 48,
    "max_position_embeddings": 202,
    "initializer_range": 0.2,
    "num_labels": 3,
}
V3 = {
    "relative_attention": True,
    "position_buckets": 16,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pooler_hidden_size": 32,
}
V2 = V3 | {"conv_kernel_size": 3, "conv_act": "gelu", "share_att_key": False, "type_vocab_size": 2}
CASES = {
    "bert": ("bert", {}, torch.float32),
    "bert-bfloat16-tanh-gelu": ("bert", {"hidden_act": "gelu_new"}, torch.bfloat16),
    "roberta-relu": ("roberta", {"hidden_act": "relu"}, torch.float32),
    "xlm-r-float16": ("xlm-roberta", {}, torch.float16),
    "deberta-v3-float16": ("deberta-v2", V3, torch.float16),
    "deberta-v2": ("deberta-v2", V2, torch.float32),
    "deberta-unbucketed": (
        "deberta-v2",
        V3
        | {"position_buckets": -1, "max_relative_positions": 9, "pos_att_type": ["c2p"]}
        | {"position_biased_input": True, "embedding_size": 24, "norm_rel_ebd": "none"},
        torch.float32,
    ),
}
EVERYTHING = Request((0, 1, 2), ((0, 0), (1, 0)))
LOGITS = Request((), logits=True)


def saved(folder, case, **saving):
    """A classifier whose biases and normalisations are random too."""
    kind, changes, dtype = CASES[case]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SIZES | changes)
    loader = transformers.AutoModelForSequenceClassification
    model = loader.from_config(config, attn_implementation="eager").eval().requires_grad_(False)
    for weights in model.parameters():
        weights += 0.1 * torch.randn_like(weights)
    model.to(dtype).save_pretrained(folder, **saving)
    return model.float()


def outputs_by_row(folder, precision, rows, request, threads=1, types=None):
    network = ModelRunner(ModelFolder(LocalFiles(folder, "made-up")), precision, None)
    found = {
        place: (outputs, row)
        for places, outputs in network.run(rows, request, threads, types)
        for row, place in enumerate(places)
    }
    assert isinstance(network._backend(request, threads), KernelBackend | OnnxBackend)
    return [found[place] for place in range(len(rows))]


def random_rows(*lengths):
    return [np.random.default_rng(seed).integers(2, 50, n) for seed, n in enumerate(lengths)]


@pytest.mark.parametrize("case", CASES)
def test_layers_attention_and_logits_are_those_of_transformers(tmp_path, case):
    model = saved(tmp_path, case, max_shard_size="30KB")
    rows = random_rows(1, 4, 23, 9, 200)  # the short ones are padded together
    types = [(np.arange(len(row)) > 2) * (model.config.type_vocab_size > 1) * 1 for row in rows]
    inner = outputs_by_row(tmp_path, "float32", rows, EVERYTHING, 2, types)
    classified = outputs_by_row(tmp_path, "float32", rows, LOGITS, 1, types)
    for ids, kinds, (outputs, row), (last, last_row) in zip(
        rows, types, inner, classified, strict=True
    ):
        expected = model(
            torch.tensor(ids[None]),
            token_type_ids=torch.tensor(kinds[None]),
            output_hidden_states=True,
            output_attentions=True,
        )
        size = len(ids)
        for ours, theirs in zip(outputs.states, expected.hidden_states, strict=True):
            np.testing.assert_allclose(ours[row, :size], theirs[0], atol=1e-4)
        for ours, theirs in zip(outputs.attention, expected.attentions, strict=True):
            np.testing.assert_allclose(ours[row, :, :size, :size], theirs[0], atol=1e-4)
        np.testing.assert_allclose(last.logits[last_row], expected.logits[0], atol=1e-4)


@pytest.mark.parametrize("case", ["bert", "deberta-v2", "export"])
def test_int8_is_near_float32_and_ignores_the_batch(tmp_path, onnx_bert, case):
    folder, request = onnx_bert if case == "export" else tmp_path, Request((2,))
    if case != "export":
        saved(folder, case)
    rows = random_rows(7, 7, 7, 7, 3, 20, 21)

    def states(precision, given, threads=1):
        found = outputs_by_row(folder, precision, given, request, threads)
        return [o.states[0][row, : len(ids)] for (o, row), ids in zip(found, given, strict=True)]

    together, exact = np.vstack(states("int8", rows, 3)), np.vstack(states("float32", rows))
    assert 1e-3 < np.linalg.norm(together - exact) / np.linalg.norm(exact) < 0.06
    assert np.array_equal(together, np.vstack([states("int8", [row])[0] for row in rows]))
    if case != "export":
        rounded, exact = (
            [found.logits[row] for found, row in outputs_by_row(folder, precision, rows, LOGITS)]
            for precision in ("int8", "float32")
        )
        assert 0 < np.linalg.norm(np.subtract(rounded, exact)) < 0.1 * np.linalg.norm(exact)


@pytest.mark.skipif(not avx2.is_fastest(), reason="this processor leaves it to onnxruntime")
@pytest.mark.parametrize("count", [1, 2, 33])
def test_the_avx2_product_is_exact_on_the_worst_inputs(count):
    rng = np.random.default_rng(count)
    matrix = rng.normal(size=(64, 48)).astype(np.float32)
    matrix[:, :16] = np.sign(matrix[:, :16])
    matrix[:, 0] = 1
    scales = np.maximum(column_scales(matrix), avx2.least_scales(matrix))
    integers = np.rint(matrix / scales).astype(np.int8)
    for sign in (1, -1):
        rows = 127 * sign * np.sign(integers.T[:count]).astype(np.int64)
        found = np.empty((count, 48), np.float32)
        avx2.multiply(
            (rows + 128).astype(np.uint8, order="C"), avx2.packed(integers), scales, found
        )
        assert np.array_equal(found, (rows @ integers).astype(np.float32) * scales)


def test_int8_is_the_same_on_onnxruntime(tmp_path, monkeypatch):
    saved(tmp_path, "deberta-v2")
    ((usual, _),) = outputs_by_row(tmp_path, "int8", random_rows(21), LOGITS)
    monkeypatch.setattr(avx2, "is_fastest", lambda: False)
    ((other, _),) = outputs_by_row(tmp_path, "int8", random_rows(21), LOGITS)
    assert np.array_equal(usual.logits, other.logits)


def test_an_inner_layer_is_reached_without_running_the_later_ones(
    onnx_bert, torch_bert, monkeypatch, tmp_path
):
    import onnx

    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path))
    Mover(onnx_bert, "wmd", layer=0).distance("cat", "dog")
    graphs = [onnx.load(path, load_external_data=False) for path in tmp_path.rglob("*.onnx")]
    layers = [sum(node.op_type == "Softmax" for node in model.graph.node) for model in graphs]
    assert sorted(layers) == [1, 3]  # the graph in use, and the whole one
    network = ModelRunner(ModelFolder(LocalFiles(torch_bert, "made-up")), "float32", None)
    assert {name[0] for name in network._backend(Request((1,)), 1)._matrices} == {"0"}


@pytest.mark.parametrize("model", ["torch_bert", "onnx_bert"])
def test_a_graph_is_prepared_once_and_again_if_damaged(
    model, request, monkeypatch, tmp_path, caplog
):
    folder = request.getfixturevalue(model)

    def distance(_=None):
        return Mover(folder, "wmd", threads=1).distance("cat sat", "dog")

    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path))
    with caplog.at_level("INFO", "phrasemover"), ThreadPoolExecutor(4) as pool:
        (first,) = set(pool.map(distance, range(4)))
    assert caplog.text.count("preparing") == 1
    for pattern in ("weights.bin", "*.onnx"):
        for path in cache_dir("onnx").rglob(pattern):
            path.write_bytes(b"cut off")
        assert distance() == first
    (weights,) = cache_dir("onnx").rglob("weights.bin")
    whole = weights.read_bytes()
    weights.write_bytes(whole[:1_000] + bytes(4_096) + whole[5_096:])
    assert distance() == first
    assert weights.read_bytes() == whole
    (weights.parent / "checksums.json").unlink()  # as after a kill while it was prepared
    (weights.parent / "unfinished").write_bytes(whole)
    assert distance() == first
    assert not list(tmp_path.rglob("unfinished"))


@pytest.mark.parametrize("changes", [{}, {"position_embedding_type": "alibi"}])
def test_missing_weights_are_refused_by_either_runtime(tmp_path, torch_bert, changes):
    from safetensors.numpy import load_file, save_file

    folder = shutil.copytree(torch_bert, tmp_path / "model")
    tensors = load_file(folder / "model.safetensors")
    renamed = {name.replace("intermediate.dense", "mlp"): own for name, own in tensors.items()}
    save_file(renamed, folder / "model.safetensors", {"format": "pt"})
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))
    with pytest.raises(PhrasemoverError, match=r"lacks weights.*intermediate\.dense"):
        Mover(folder, "wmd").distance("cat", "dog")


def test_a_cut_off_checkpoint_is_named(tmp_path):
    weights = tiny.write_judge(tmp_path) / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(PhrasemoverError, match="not a usable safetensors file"):
        Mover(tmp_path, "wmd").distance("cat", "dog")


def test_options_that_a_model_cannot_have(torch_bert):
    with pytest.raises(PhrasemoverError, match="float32 or int8, not 'int4'"):
        load_model(torch_bert, precision="int4")
    with pytest.raises(PhrasemoverError, match="int8 runs only on the cpu"):
        load_model(torch_bert, "cuda", "int8")
    with pytest.raises(PhrasemoverError, match="int8 needs a transformer"):
        load_model(tiny.TOY, precision="int8")
    with pytest.raises(PhrasemoverError, match="at most half"):
        load_model(torch_bert, prefix="cat " * 20)


def test_changed_weights_replace_their_graphs(monkeypatch, tmp_path):
    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path / "cache"))
    folders = (tiny.write_judge(tmp_path / "model", seed) for seed in (0, 1))
    assert len({Mover(folder, "wmd").distance("cat", "dog") for folder in folders}) == 2
    assert len(list(tmp_path.rglob("weights.bin"))) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_int8_finds_each_kind_of_product_in_an_export(tmp_path, monkeypatch, dtype):
    import onnx
    from onnx.helper import make_node, make_tensor_value_info

    rng = np.random.default_rng(0)
    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path / "cache"))
    shapes = {"table": (50, 16), "first": (24, 16), "second": (16, 24), "bias": (16,)}
    values = {name: rng.normal(size=shape).astype(dtype) for name, shape in shapes.items()}
    nodes = [
        make_node("Gather", ["table", "input_ids"], ["rows"]),
        make_node("Transpose", ["first"], ["turned"]),
        make_node("MatMul", ["rows", "turned"], ["inner"]),
        make_node("Flatten", ["inner"], ["flat"], axis=2),
        make_node("Gemm", ["flat", "second", "bias"], ["outer"], transB=1),
        make_node("Shape", ["rows"], ["shape"]),
        make_node("Reshape", ["outer", "shape"], ["out"]),
    ]
    ids = make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "tokens"])
    stored = [onnx.numpy_helper.from_array(own, name) for name, own in values.items()]
    graph = onnx.helper.make_graph(nodes, "", [ids], [onnx.ValueInfoProto(name="out")], stored)
    versions = {"opset_imports": [onnx.helper.make_opsetid("", 18)], "ir_version": 8}
    onnx.save(onnx.helper.make_model(graph, **versions), tmp_path / "model.onnx")
    (tmp_path / "config.json").write_text('{"num_hidden_layers": 1}')
    (row,) = random_rows(9)
    ((outputs, _),) = outputs_by_row(tmp_path, "int8", [row], Request((1,)))
    expected = values["table"][row] @ values["first"].T @ values["second"].T + values["bias"]
    assert np.linalg.norm(outputs.states[0] - expected) < 0.03 * np.linalg.norm(expected)
    (whole,) = tmp_path.rglob("whole.onnx")
    assert whole.read_bytes().count(b"MatMulIntegerToFloat") == 2
