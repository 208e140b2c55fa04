"""The claim method: learned transport against oracles, and the judge's part."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import ot
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, duplicates, tune
from phrasemover.evaluation import learning, tuning
from phrasemover.evaluation.labelled import labelled
from phrasemover.methods import learned
from phrasemover.transport import learned as kernels

VECTORS = tiny.random_vectors()
TEXTS = list(dict.fromkeys([*tiny.random_texts(40, seed=3), "profit rose 5 percent", "not 5 cat"]))


def random_weights():
    weights = learning.Parameters.starting_from(None, 0.2)
    for network in (weights.mass, weights.cost):
        network.outer[:] *= 20
    return weights


def stage_one(model):
    """Learned transport with random weights, which hide no mistake behind small factors."""
    engine = Mover(model, "claim").engine
    method = random_weights().as_method(0.7, engine.settings.grading)
    return Mover(engine.model, tuning.bind(method, engine, {}), judge=False)


@pytest.fixture(scope="module", params=["static", "transformer"])
def mover(request, onnx_bert):
    return stage_one(VECTORS if request.param == "static" else onnx_bert)


def test_the_distance_is_optimal_transport_under_the_networks(mover):
    settings = mover.engine.settings
    for a, b in zip(TEXTS[:10], TEXTS[-10:], strict=True):
        clouds = mover.engine.encode([a, b]).clouds
        sides = np.split(clouds.rows, [clouds.starts[1]])
        p, q = (clouds.weights[rows] / clouds.weights[rows].sum() for rows in sides)
        pair = kernels.describe_pair(clouds, sides[0], p, clouds, sides[1], q)
        cells = map(np.ascontiguousarray, np.divmod(np.arange(len(p) * len(q)), len(q)))
        features, plain = kernels.cell_features(pair, *cells)
        gaps = 1 - clouds.table[sides[0]] @ clouds.table[sides[1]].T
        assert features[:, 0] == pytest.approx(gaps.ravel(), abs=1e-5)
        factors = 0.5 + np.logaddexp(0, learned.output(settings.learned.cost_network, features))
        expected = 0.7 * ot.emd2(p, q, (plain * factors).reshape(len(p), -1))
        alignment = mover.align(a, b)
        moved = sum(flow.mass * flow.cost for flow in alignment.flows)
        assert moved == pytest.approx(expected, abs=1e-5)
        assert moved + sum(alignment.terms.values()) == pytest.approx(
            mover.distance(b, a), abs=1e-5
        )
        assert not {"sentence", "judge"} & alignment.terms.keys()


def test_search_and_duplicates_are_exact(mover, tmp_path):
    matrix = mover.matrix(TEXTS)
    assert not matrix.diagonal().any()
    Index.build(mover, TEXTS).save(tmp_path / "index")
    index = Index.load(tmp_path / "index")
    assert index.signature == mover.signature
    for query in range(0, len(TEXTS), 6):
        found = [hit.distance for hit in index.search(TEXTS[query], 5)]
        assert found == pytest.approx(np.sort(matrix[query])[:5], abs=2e-3)
    distances = np.sort(matrix[np.triu_indices(len(TEXTS), 1)])
    threshold = distances[29:31].mean()
    assert duplicates(mover, TEXTS, threshold).pair_count == 30


def test_gradients_match_finite_differences():
    labels = np.random.default_rng(0).random(16)
    batch = learning.examples(Mover(VECTORS).engine, labelled(TEXTS[:16], TEXTS[-16:], labels))
    weights = random_weights()
    weights.cost.inner[12] = 0  # the gap between the centres is not differentiated in the masses
    gradients = weights.loss_and_gradients(batch)[1]
    for array, gradient in zip(weights.arrays, gradients, strict=True):
        place = np.unravel_index(np.abs(gradient).argmax(), gradient.shape)
        losses = []
        for step in (1e-3, -2e-3):
            array[place] += step
            losses.append(weights.loss_and_gradients(batch)[0])
        array[place] += 1e-3
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(gradient[place], rel=0.05)


def test_tune_learns_that_negation_matters(tmp_path):
    bases = [text.replace("not", "cat") for text in tiny.random_texts(80, seed=1)]
    edited = [f"{text} {'not' if place % 2 else 'bond market'}" for place, text in enumerate(bases)]
    labels = [1 - place % 2 for place in range(80)]
    tuned = tune(Mover(VECTORS, "claim"), bases, edited, labels, folds=2)
    assert tuned.report["procedure"] == "claim"
    assert tuned.report["held_out"] > 85 > 60 > tuned.report["untuned"]["held_out"]
    tuned.save(tmp_path / "mine.json")
    again, first = (Mover(VECTORS, m, judge=False) for m in (tmp_path / "mine.json", tuned))
    assert again.signature == first.signature
    assert again.distance("the cat sat", "the cat sat not") > again.distance(
        "the cat sat", "the cat sat bond market"
    )


def test_the_sample_method_file_scores_as_it_did():
    mover = Mover(VECTORS, Path(__file__).parent / "samples" / "method-v2.json", judge=False)
    assert mover.distance("profit rose 5 percent", "the profit fell not 6") == pytest.approx(
        0.350647, abs=1e-5
    )


@pytest.mark.parametrize(
    ("first", "second", "lang"),
    [
        (
            "profit rose to $3.4 billion in the market",
            "profit rose to $3,400 million in the market",
            "en",
        ),
        ("令和5年3月の利益は1億2,000万円", "2023年3月の利益は120百万円", "ja"),
    ],
)
def test_equal_quantities_are_no_distance_apart(first, second, lang):
    model = VECTORS | dict.fromkeys(("$", "billion", "million", "利益"), VECTORS["cat"])
    alignment = Mover(model, "claim", lang, judge=False).align(first, second)
    assert alignment.distance == 0
    assert {"$3,400 million", "120百万円"} & {unit.text for unit in alignment.target.units}


@pytest.fixture
def shown(monkeypatch):
    """The pairs that the judge reads. It finds "rose" against "fell" contradictory."""
    pairs = []

    def probabilities(self, premises, hypotheses, threads=None):
        asked = list(zip(premises, hypotheses, strict=True))
        assert all(self.can_read(asked))
        pairs.extend(asked)
        opposed = [{"rose", "fell"} <= {*a.split()} ^ {*b.split()} for a, b in asked]
        return np.array([[0.0, 0.0, 1.0] if own else [1.0, 0.0, 0.0] for own in opposed])

    tiny.script_judges(monkeypatch, probabilities)
    return pairs


def test_the_judge_adds_to_stage_one_in_every_call(tiny_judge, shown):
    mover, alone = (Mover(VECTORS, "claim", judge=judge) for judge in (tiny_judge, False))
    texts = [f"the stock price {word} in the market" for word in ("rose", "fell", "up")]
    alignment = mover.align(texts[0], texts[1])
    assert alignment.relation == "opposite" and alignment.terms["judge"] > 0.2
    assert alignment.distance == pytest.approx(
        alone.distance(*texts[:2]) + alignment.terms["judge"]
    )
    assert alignment.similarity == pytest.approx(mover.similarity(*texts[:2]))
    assert (alignment.edits[0].source.text, alignment.edits[0].target.text) == ("rose", "fell")
    assert mover.distance(texts[0], texts[2]) < alignment.distance
    assert mover.matrix(texts)[0] == pytest.approx(mover.paired(texts[:1] * 3, texts))
    assert np.isnan(mover.paired(["", texts[0]], texts[:2])).tolist() == [True, False]
    copy = pickle.loads(pickle.dumps(alignment))
    assert copy.to_dict() == alignment.to_dict() and copy.explainer is None


def test_the_judge_is_skipped_where_it_cannot_matter(tiny_judge, shown):
    mover = Mover(VECTORS, "claim", judge=tiny_judge)
    assert mover.align("the cat sat", "the cat sat").relation == "same"
    assert mover.similarity("the cat sat", "the cat sat") == 1
    assert mover.align("cat", "inflation").relation == "different"
    assert mover.align("profit was $2 billion", "profit was $2,000 million").relation == "same"
    assert not shown


def test_a_translation_is_judged_however_far_stage_one_puts_it(tiny_judge, shown):
    mover = Mover({"猫": (1.0, 0.0), "cat": (-1.0, 0.0)}, "claim", "ja", judge=tiny_judge)
    assert mover.align("猫", "cat").relation == "same"


def test_the_judge_is_shown_an_idiom_as_its_meaning(tiny_judge, shown):
    mover = Mover(VECTORS, "claim", lexicon={"kick the bucket": "die"}, judge=tiny_judge)
    mover.distance("the strong cat kick the bucket", "a strong cat die")
    assert ("the strong cat die", "a strong cat die") in shown


@pytest.mark.parametrize("stop", [". ", " "])
def test_long_texts_are_judged_whole(tiny_judge, shown, stop):
    sentences = [
        text.replace("rose", "up").replace("fell", "down") for text in tiny.random_texts(90)
    ]
    old, new = (
        stop.join(s.capitalize() for s in [*sentences, f"the stock price {word} in market", "cat"])
        for word in ("rose", "fell")
    )
    mover = Mover(VECTORS, "claim", judge=tiny_judge)
    assert mover.align(old, new).relation == "opposite"
    assert len(shown) <= 6


def test_a_judge_that_cannot_be_loaded_fails_at_first_use(tmp_path):
    mover = Mover(VECTORS, "claim", judge=tmp_path)
    with pytest.raises(PhrasemoverError):
        mover.distance("the cat sat", "the cat sat down")
    with pytest.raises(PhrasemoverError, match="judge must be"):
        Mover(VECTORS, judge=3)


def test_a_damaged_network_is_refused():
    transport = stage_one(VECTORS).engine.settings.learned
    with pytest.raises(ValueError, match="wrong shape"):
        replace(transport, cost=transport.cost[1:])
