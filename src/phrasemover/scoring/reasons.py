"""An alignment with all its reasons: the relation now, and the rest when it is asked for."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phrasemover.results.alignment import Alignment
from phrasemover.results.comparison import UNRELATED, Comparison
from phrasemover.results.units import Edit, Link, WordChanges
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.links import find_links
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.pricing import added_distances
from phrasemover.scoring.word_changes import word_changes


@dataclass(frozen=True)
class _EngineExplainer:
    engine: Engine
    comparison: Comparison = UNRELATED
    """The comparison that gave the relation, if one was made."""

    def __deepcopy__(self, memo: object) -> Self:
        """`dataclasses.asdict` copies every field, and must not copy the model."""
        return self

    def links(self, alignment: Alignment) -> tuple[Link, ...]:
        return find_links(self.engine, alignment.source, alignment.target)

    def edits(self, alignment: Alignment) -> tuple[Edit, ...]:
        texts, found = ([alignment.source.text], [alignment.target.text]), self.comparison
        if found is UNRELATED:
            found = self.engine.with_judge(False).compare(*texts)[0]
        elif self.engine.has_judge and found.relation != "same" and len(found.edits) > 1:
            found = self.engine.compare(*texts, detail="edits")[0]
        return found.edits

    def changes(self, alignment: Alignment) -> WordChanges:
        return word_changes(alignment)


def reasoned_alignment(engine: Engine, batch: Batch, first: int, second: int) -> Alignment:
    alignment = replace(engine.align(batch, first, second), explainer=_EngineExplainer(engine))
    if not (grading := engine.settings.grading):
        return alignment
    stage_one = np.array([alignment.distance])
    (found,) = engine.compare_related([alignment.source.text], [alignment.target.text], stage_one)
    alignment = replace(
        alignment, relation=found.relation, explainer=_EngineExplainer(engine, found)
    )
    if not engine.has_judge:
        return alignment
    cost = float(added_distances(grading, stage_one, [found])[0])
    distance = alignment.distance + cost
    similarity, terms = float(engine.similarity(distance)), alignment.terms | {"judge": cost}
    return replace(alignment, distance=distance, similarity=similarity, terms=terms)
