"""What moved where, and what it cost."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from phrasemover import migrate
from phrasemover.results.units import AlignedText, Edit, Flow, Link, Skipped, WordChanges


class Explainer(Protocol):
    """Works out the parts of an alignment that need the model again."""

    def links(self, alignment: "Alignment") -> tuple[Link, ...]: ...

    def edits(self, alignment: "Alignment") -> tuple[Edit, ...]: ...

    def changes(self, alignment: "Alignment") -> WordChanges: ...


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
    similarity: float = np.nan
    relation: str | None = None
    """Under `claim`: "same", "adds", "drops", "opposite" or "different"."""
    explainer: Explainer | None = field(default=None, repr=False)
    """Internal."""

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The words and phrases that correspond. A word may have no link."""
        return self.explainer.links(self) if self.explainer else ()

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        """The differences between the texts, the one that matters most first."""
        return self.explainer.edits(self) if self.explainer else ()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a copy holds what the explainer finds, and not its model."""
        found = {"links": self.links, "edits": self.edits, "changes": self.changes}
        return {**vars(self), **found, "explainer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(migrate.alignment_state(state))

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
        return self.explainer.changes(self) if self.explainer else WordChanges([], [])

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        return {
            "distance": self.distance,
            "similarity": self.similarity,
            "relation": self.relation,
            "edits": [asdict(edit) for edit in self.edits] if self.method == "claim" else None,
            "links": [asdict(link) for link in self.links],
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
