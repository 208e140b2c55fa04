"""The scripts that train the judges' adapters agree with the product that runs them."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from phrasemover.claims.judging import LAYER
from phrasemover.models.folder import ModelFolder
from phrasemover.models.judge import ADAPTED_JUDGES, adapter_file, load_adapted_judge
from phrasemover.models.load import open_files
from phrasemover.models.pair_tokenizer import PairTokenizer


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")


def test_each_wording_gives_a_statement_with_its_verdict_and_its_wrong_words(tmp_path):
    from written_statements import read

    (path := tmp_path / "en.txt").write_text(
        "> It rose.\nIt {rose|+grew|!fell|?may rise}.", "utf-8"
    )
    assert list(read(path)) == [
        ("It rose.", "It rose.", "supported", ()),
        ("It grew.", "It rose.", "supported", ()),
        ("It fell.", "It rose.", "contradicted", ((3, 7),)),
        ("It may rise.", "It rose.", "not found", ((3, 11),)),
    ]
    path.write_text("> It rose.\nIt {rose|grew}.", "utf-8")
    with pytest.raises(ValueError, match="later wordings begin"):
        list(read(path))


def test_an_edit_teaches_each_way_and_marks_the_new_words():
    import adapter_examples

    found = list(adapter_examples.edited("en", random.Random(0)))
    verdicts = Counter(example.verdicts for example in found)
    assert verdicts["supported",] > verdicts["not found",] > verdicts["contradicted",] > 0
    for example in found:
        assert not {*"{|}"} & {*example.premise, *example.statement}
        assert all(0 <= a < b <= len(example.statement) for a, b in example.wrong or ())


def test_an_adapted_judge_reads_alike_on_pytorch():
    pairs = ["The town plans to close two libraries."] * 2, ["It closed them.", "It has a plan."]
    ours, theirs = (
        np.log(load_adapted_judge("en", device).probabilities(*pairs)) for device in (None, "cpu:0")
    )
    np.testing.assert_allclose(ours, theirs, atol=0.7)


def test_a_written_line_gives_each_wording_with_its_limit_and_without():
    import lost_limits

    line = [
        "[If asked, ]we {gladly }help[ for free].",
        "Help is given[ on request].",
        "We may help.",
    ]
    found = list(lost_limits.omissions(line, random.Random(0)))
    assert {example.source for example in found} == {"If asked, we gladly help for free."}
    lost = {e.statement.replace("gladly ", ""): [e.source[a:b] for a, b in e.lost] for e in found}
    assert lost["We help."] == lost["Help is given."] == ["If asked, ", " for free"]
    assert lost["Help is given on request."] == lost["We may help."] == []


def test_every_written_line_is_well_formed():
    import lost_limits

    for line in (line for split in ("train", "fit", "held") for line in lost_limits.written(split)):
        assert "[" in line[0] or "[" not in "".join(line), line
        for found in lost_limits.omissions(line, random.Random(0)):
            assert not set(found.source + found.statement) & set("[]{}|"), line


def test_the_model_in_training_reads_as_the_product_does():
    from adapter_model import AdaptedJudge
    from safetensors.torch import load_file

    folder = ModelFolder(open_files(ADAPTED_JUDGES["en"], ""), is_plain=True)
    model, stored = AdaptedJudge(folder), load_file(adapter_file("en"))
    assert model.adapter().keys() == stored.keys()
    for name, weights in model.adapter().items():
        weights.copy_(stored[name])
    pair = "The town plans to close two libraries.", "The town closed libraries."
    (tokenized,) = PairTokenizer(folder).encode([pair])
    logits, marks = (found[0].detach().numpy() for found in model([tokenized.ids]))

    judge = load_adapted_judge("en")
    (reading,) = judge.read([(*pair, tuple(token[1:] for token in tokenized.second))], layer=LAYER)
    expected = np.log(reading.probabilities)
    np.testing.assert_allclose(logits - logits.max(), expected - expected.max(), atol=0.7)
    places = [token[0] for token in tokenized.second]
    np.testing.assert_allclose(marks[places, 0], reading.marks.doubts, atol=0.7)
    places, limits = [token[0] for token in tokenized.first], reading.marks.limits
    np.testing.assert_allclose(marks[places, 1], [odds for *_, odds in limits], atol=0.7)
