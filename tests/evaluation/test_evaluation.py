import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from tiny import WORDS, random_texts, random_vectors

from phrasemover import Mover, PhrasemoverError, evaluate, methods, tune
from phrasemover.evaluation import metrics, poster, weights
from phrasemover.evaluation.labelled import labelled

SAMPLES = Path(__file__).parent.parent / "samples"
VECTORS = random_vectors()
XS, YS = random_texts(80, 1), random_texts(80, 2)


def scrambles(count):
    """Label 1 moves a clause; label 0 swaps two words around the middle."""
    rng = np.random.default_rng(0)
    rows = []
    for place in range(count):
        a, b, c, d, e, f = rng.choice(WORDS, 6, replace=False)
        other = f"{d} {e} {f} {a} {b} {c}" if place % 2 else f"{a} {e} {c} {d} {b} {f}"
        rows.append((f"{a} {b} {c} {d} {e} {f}", other, place % 2))
    return list(zip(*rows, strict=True))


def test_metrics_match_scipy_and_sklearn_with_ties():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=300).astype(float)
    distances = (rng.normal(size=300) - labels).round(1)
    assert metrics.agreement(distances, labels) == pytest.approx(
        {
            "pearson": 100 * stats.pearsonr(-distances, labels).statistic,
            "spearman": 100 * stats.spearmanr(-distances, labels).statistic,
            "auc": 100 * roc_auc_score(labels, -distances),
        }
    )
    theirs = stats.bootstrap(
        (-distances, labels),
        lambda x, y: 100 * stats.spearmanr(x, y).statistic,
        paired=True,
        n_resamples=1_000,
        method="percentile",
        random_state=0,
    )
    ours = metrics.interval(metrics.bootstrap(distances, labels)["spearman"])
    assert ours == pytest.approx(tuple(theirs.confidence_interval), abs=1.5)
    assert np.isnan(metrics.agreement(np.full(300, 0.1), labels)["pearson"])


def test_evaluate_compares_methods_on_the_same_rows():
    labels = -Mover(VECTORS, "wmd").paired(XS, YS)
    mover = Mover(VECTORS, "wmd")
    evaluation = evaluate(
        mover, [*XS, "", "cat"], [*YS, "cat", "dog"], [*labels, 1, None], ["cosine"]
    )
    wmd, cosine = evaluation.results
    expected = 100 * stats.spearmanr(-Mover(VECTORS, "cosine").paired(XS, YS), labels).statistic
    assert (evaluation.pairs, evaluation.unscored) == (80, 2)
    assert wmd.spearman == pytest.approx(100) and wmd.auc is None
    assert cosine.spearman == evaluation.baseline.spearman == pytest.approx(expected)
    gain = wmd.versus_baseline["spearman"]
    assert 0 < gain.interval[0] < gain.value < gain.interval[1] and gain.p_value < 0.01
    assert cosine.versus_baseline["spearman"].interval == (0, 0)


@pytest.mark.parametrize(
    ("labels", "message"),
    [([1, 1, 1], "every label is 1"), ([1, 2], "differ in length"), ([1, "x", 2], r"labels\[1\]")],
)
def test_bad_labels(labels, message):
    with pytest.raises(PhrasemoverError, match=message):
        evaluate(Mover(VECTORS), XS[:3], YS[:3], labels)


def test_tuning_learns_order_and_the_file_gives_the_same_scores(tmp_path, onnx_bert):
    xs, ys, labels = scrambles(120)
    mover = Mover(onnx_bert, units="subwords", layer=0)
    tuned = tune(mover, xs, ys, labels)
    assert (
        tuned.report["held_out"] > 90
        and tuned.report["held_out"] > tuned.report["untuned"]["held_out"]
    )
    tuned.save(tmp_path / "method.json")
    distances = Mover(method=tmp_path / "method.json").paired(xs, ys)
    features = weights.features(mover.engine, labelled(xs, ys, labels), None)
    heads = [tuned.method.heads.get(head, 0) for head in weights.all_heads(mover.engine.model)]
    assert distances == pytest.approx(features @ [*tuned.method.terms.values(), *heads], abs=1e-4)
    with pytest.raises(PhrasemoverError, match=r"tuned for the model .*onnx-bert.*, not dict"):
        Mover(VECTORS, tmp_path / "method.json")
    with pytest.raises(PhrasemoverError, match="tuned with layer 0, not 1"):
        Mover(onnx_bert, tuned, layer=1)


def test_the_held_out_figure_is_not_the_training_figure(onnx_bert):
    noise = np.random.default_rng(0).integers(2, size=80)
    tuned = tune(Mover(onnx_bert), XS, YS, noise)
    seen = evaluate(Mover(onnx_bert, tuned), XS, YS, noise).results[0].auc
    assert tuned.report["held_out"] < min(seen, 65)


def test_the_posters_procedure_finds_the_head_behind_the_labels(onnx_bert, monkeypatch):
    monkeypatch.setattr(poster, "ALPHAS", (0.01, 0.5, 1.0))
    labels = -Mover(onnx_bert, methods.GW([1], [0])).paired(XS, YS)
    tuned = tune(Mover(onnx_bert), XS, YS, labels, "poster")
    assert tuned.method.alpha == 1.0 and tuned.method.layers == (1,) and 0 in tuned.method.heads
    assert tuned.report["held_out"] > tuned.report["untuned"]["held_out"]


def test_version_1_sample_opens_whole():
    table = dict(zip("abc", np.eye(3), strict=True))
    mover = Mover(table, SAMPLES / "method-v1.json")
    assert mover.distance("a b c", "c b a") == pytest.approx(2 / 3)
    assert mover.distance("a 1", "b 2") == pytest.approx(0.5 + 0.25 + 0.125)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4}, "version 4 needs a newer"),
        ({"format": "other"}, "format is not"),
        ({"method": {"kind": "fgw", "alpha": 7}}, "alpha must be"),
        ({"method": {"kind": "weighted", "terms": {"words": -1}, "heads": []}}, "0 or more"),
        ({"method": {"kind": "weighted", "terms": {"words": 1}}}, "lacks 'heads'"),
        ({"encoding": []}, "not a usable method file"),
    ],
)
def test_bad_method_files(tmp_path, change, message):
    content = json.loads((SAMPLES / "method-v1.json").read_text()) | {"version": 3} | change
    (tmp_path / "method.json").write_text(json.dumps(content))
    with pytest.raises(PhrasemoverError, match=message):
        Mover(VECTORS, tmp_path / "method.json")
