"""An alignment with all its reasons: the judge's verdict now, links and edits when asked for."""

from dataclasses import replace
from typing import Self

import numpy as np

from phrasemover.results.alignment import Alignment
from phrasemover.results.units import Edit, Link
from phrasemover.scoring.edits import find_edits
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.links import find_links
from phrasemover.scoring.measure import Batch


class _EngineExplainer:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def __deepcopy__(self, memo: object) -> Self:
        """`dataclasses.asdict` copies every field, and must not copy the model."""
        return self

    def links(self, alignment: Alignment) -> tuple[Link, ...]:
        return find_links(self.engine, alignment.source, alignment.target)

    def edits(self, alignment: Alignment) -> tuple[Edit, ...]:
        engine = self.engine if self.engine.judges_distance else self.engine.with_judge(False)
        return find_edits(engine, alignment.source.text, alignment.target.text, alignment.links)


def reasoned_alignment(engine: Engine, batch: Batch, first: int, second: int) -> Alignment:
    alignment = replace(engine.align(batch, first, second), explainer=_EngineExplainer(engine))
    if not engine.judges_distance:
        return alignment
    texts = [alignment.source.text], [alignment.target.text]
    (cost,), (relation,) = engine.judged(*texts, np.array([alignment.distance]))
    distance = alignment.distance + float(cost)
    return replace(
        alignment,
        distance=distance,
        similarity=float(engine.similarity(distance)),
        terms=alignment.terms | {"judge": float(cost)},
        relation=relation,
    )
