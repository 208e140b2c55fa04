"""What moved where, and what it cost."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.results.changes import WordChanges, word_changes
from phrasemover.results.units import AlignedText, Flow, Skipped


@dataclass(frozen=True, eq=False)
class Alignment:
    """Mass times cost over the flows, plus the terms, adds up to the distance."""

    distance: float
    source: AlignedText
    target: AlignedText
    flows: tuple[Flow, ...]
    terms: dict[str, float]
    """The parts of the distance that belong to no flow, by name."""
    skipped: tuple[Skipped, ...]
    method: str
    signature: str
    lang: str

    @property
    def similarity(self) -> float:
        return float(similarity(self.distance))

    @cached_property
    def plan(self) -> NDArray[np.float64]:
        """The mass moved from each source unit to each target unit."""
        plan = np.zeros((len(self.source.units), len(self.target.units)))
        plan[self.flow_places] = [flow.mass for flow in self.flows]
        return plan

    @cached_property
    def flow_places(self) -> tuple[list[int], list[int]]:
        """The row and the column of each flow in the plan."""
        rows = self.source.places([flow.source for flow in self.flows])
        return rows, self.target.places([flow.target for flow in self.flows])

    @cached_property
    def changes(self) -> WordChanges:
        """A change score for every word of `.source` and `.target`, skipped ones too."""
        return word_changes(self.source, self.target, self.flows, self.lang)

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        return {
            "distance": self.distance,
            "similarity": self.similarity,
            "flows": [asdict(flow) | {"cost": flow.cost} for flow in self.flows],
            "terms": dict(self.terms),
            "skipped": [asdict(word) for word in self.skipped],
            "signature": self.signature,
        }

    def to_html(self) -> str:
        """A page that needs no other file."""
        from phrasemover.render.pages.alignment import alignment_page

        return alignment_page(self)

    def _repr_html_(self) -> str:
        from phrasemover.render.pages.templating import framed

        return framed(self.to_html(), "Alignment")


def similarity(distance: Any) -> Any:
    """1 for identical texts, falling towards 0. Takes a number or an array."""
    return 1.0 / (1.0 + distance)
