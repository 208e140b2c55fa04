"""The price of reading an idiom against its context.

If every reading were free, "he kicked the bucket" would be closest to "he kicked a pail", and
"she took a bath before bed" to "she suffered a heavy loss before bed". So the context decides: the
reading that it speaks against costs a share of the distance between the readings. Two signs speak
for the literal one: the rest of the text describes a physical scene, and the phrase's own words fit
it better than its meanings do.
"""

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from phrasemover.methods.settings import Settings
from phrasemover.scoring.distances import reading_distances
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import marginal
from phrasemover.scoring.weighing import weigh
from phrasemover.transport.clouds import Floats

if TYPE_CHECKING:
    from phrasemover.scoring.transport_engine import TransportEngine

# The evidence is in cosines. These were set on model-labelled sentences in both languages.
_FIT_WEIGHT = 0.5
_UNDECIDED_IF_OFTEN_LITERAL = 0.02
_UNDECIDED = 0.2
"""The evidence at which both readings are free. Most idioms are hardly ever meant literally."""
_SURELY_FIGURATIVE = 0.1
"""How far below that the literal reading reaches its full price."""
_SURELY_LITERAL = 0.03
"""How far above it a meaning costs all that it could save, so that it is no longer chosen."""

_PHYSICAL_AND_ABSTRACT = {
    "en": (
        ("A man is cooking dinner in the kitchen.", "The company expects profits to improve."),
        ("The dog ran across the garden into the pond.", "Investors worry about the outlook."),
        ("She washed her hands and put on a coat.", "The government changed its policy."),
        ("Children are playing on the beach.", "I think that decision was a serious mistake."),
        ("He fixed the wooden door with a screwdriver.", "Share prices fell after the results."),
        ("A truck drove up the mountain in the rain.", "Their relationship has become difficult."),
        ("Birds sat in the trees by the river.", "The plan needs more time, money and effort."),
        ("The boy hurt his knee and cried.", "Demand is weak and the situation is uncertain."),
    ),
    "ja": (
        ("男性が台所で夕食を作っている。", "同社は来期の利益の改善を見込んでいる。"),
        ("犬が庭を走って池に飛び込んだ。", "投資家は市場の先行きを心配している。"),
        ("彼女は手を洗って青いコートを着た。", "交渉が失敗し政府は方針を変えた。"),
        ("子どもたちが浜辺でボール遊びをしている。", "あの判断は重大な間違いだったと思う。"),
        ("彼は木のドアをドライバーで直した。", "決算発表の後で株価が下がった。"),
        ("トラックが雨の山道を走った。", "最近二人の関係は難しくなっている。"),
        ("川のそばの木に鳥が止まっている。", "その計画にはもっと時間と資金と努力が必要だ。"),
        ("少年が膝をけがして母親が手当てした。", "需要は弱く状況は不確実だ。"),
    ),
}
_directions: "WeakKeyDictionary[TransportEngine, Floats]" = WeakKeyDictionary()


def price_literal_readings(
    settings: Settings,
    batch: Batch,
    literal: Sequence[int],
    unusable: Container[int],
    threads: int,
    engine: "TransportEngine | None" = None,
) -> None:
    """Set the batch's surcharges. A text's other readings follow its literal one."""
    ends = batch.readings[np.searchsorted(batch.readings, literal, "right")].tolist()
    pairs = [
        (written, meant)
        for written, end in zip(literal, ends, strict=True)
        for meant in range(written + 1, end)
        if written not in unusable and meant not in unusable
    ]
    if not pairs:
        return
    a, b = np.array(pairs, np.int64).T.copy()
    gaps = reading_distances(settings, batch, batch, a, b, threads)
    written, starts, text_of = np.unique(a, return_index=True, return_inverse=True)
    physical = _physical_direction(engine) if engine else np.zeros(batch.clouds.table.shape[1])
    evidence = np.minimum.reduceat([_evidence(batch, *pair, physical) for pair in pairs], starts)
    literal_share = np.clip(-evidence / _SURELY_FIGURATIVE, 0.0, 1.0) * settings.literal
    batch.surcharges[written] = literal_share * np.minimum.reduceat(gaps, starts)
    batch.surcharges[b] = np.maximum(evidence / _SURELY_LITERAL, 0.0)[text_of] * gaps


def _evidence(batch: Batch, written: int, meant: int, physical: Floats) -> float:
    """Positive if the context speaks for the literal reading, and negative if for this meaning."""
    reading = batch.layouts[meant]().reading
    replaced = [phrase for phrase in reading.phrases if phrase.meaning]
    words, context = _directions_of(batch, written, [p.written for p in replaced])
    meanings, new_context = _directions_of(batch, meant, [(p.start, p.end) for p in replaced])
    better_fit = words @ context - meanings @ new_context
    often_literal = context.any() and all(m.often_literal for m in reading.matches if m.meanings)
    undecided = _UNDECIDED_IF_OFTEN_LITERAL if often_literal else _UNDECIDED
    # A transformer lets the phrase colour its context, so the context is seen in both readings.
    is_physical = (context + new_context) @ physical / 2
    return float(is_physical + _FIT_WEIGHT * better_fit - undecided)


def _directions_of(
    batch: Batch, reading: int, phrases: list[tuple[int, int]]
) -> tuple[Floats, Floats]:
    """The mean direction of the points inside some phrases and of the others; zeros for none."""
    points = marginal(batch, reading)
    last_characters = np.asarray(batch.layouts[reading]().spans)[:, 1] - 1
    inside = np.searchsorted(np.ravel(phrases), last_characters, "right") % 2 == 1
    weighted = batch.clouds.table[points.rows] * points.mass[:, None]
    return _unit(weighted[inside].sum(axis=0)), _unit(weighted[~inside].sum(axis=0))


def _physical_direction(engine: "TransportEngine") -> Floats:
    """Where physical scenes lie among the model's vectors, seen from abstract statements."""
    if engine not in _directions:
        texts = [text for pair in _PHYSICAL_AND_ABSTRACT[engine.lang] for text in pair]
        points = engine.encoder.points(texts, True, engine.threads)
        batch = weigh(points, engine.settings, engine.space, engine.fit)
        means = batch.centroids(np.arange(len(texts))).astype(np.float64)
        is_readable = np.diff(batch.clouds.starts).all()
        _directions[engine] = _unit((means[::2] - means[1::2]).sum(axis=0)) * is_readable
    return _directions[engine]


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1.0)
