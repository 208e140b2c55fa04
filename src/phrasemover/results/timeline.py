"""How a document changed over a series of versions."""

from dataclasses import asdict, dataclass, field
from typing import Any

from phrasemover.results.diff import Change, Diff

_KINDS = ("changed", "added", "removed", "reworded", "same")
STEP_COLUMNS = (
    *("date", "old", "new", "distance", *_KINDS),
    *("entered", "left", "largest_change_old", "largest_change_new"),
)
PHRASE_COLUMNS = ("phrase", "entered", "left", "versions", "score", "sentence")
_LISTED_CHANGES = 5
_LISTED_PHRASES = 10


@dataclass(frozen=True)
class Edition:
    """One version's place in a timeline."""

    position: int
    """Counted from 0."""
    name: str
    date: str | None
    """From the name, and as exact as that is: 2024-03-20, 2024-03, 2024-Q1 or 2024."""
    label: str
    """The date, or the name if there is no date or another version has the same one."""


@dataclass(frozen=True)
class PhraseUse:
    """A run of versions that use a phrase. A phrase that comes back later has another."""

    text: str
    entered: Edition | None
    """The first version that has it, or None if it was there from the start."""
    left: Edition | None
    """The first version that no longer has it, or None if the last one still does."""
    versions: int
    """How many versions of the run have it."""
    score: float
    """Higher for a phrase that stayed long and is rare outside this run."""
    sentence: str
    """A sentence that has it, from the first version of the run."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_row(self) -> list[Any]:
        """The values of `PHRASE_COLUMNS`, for a table file."""
        dates = (edition and edition.label for edition in (self.entered, self.left))
        return [self.text, *dates, self.versions, self.score, self.sentence]


@dataclass(frozen=True, eq=False)
class Step:
    """From one version to the next."""

    old: Edition
    new: Edition
    diff: Diff = field(repr=False)
    entered: list[PhraseUse] = field(repr=False)
    left: list[PhraseUse] = field(repr=False)
    """The phrases that the new version brought and dropped, the most telling first."""

    @property
    def distance(self) -> float:
        return self.diff.distance

    def to_dict(self) -> dict[str, Any]:
        return {
            "old": asdict(self.old),
            "new": asdict(self.new),
            "distance": self.distance,
            "counts": self.diff.counts,
            "update": self.diff.update,
            "warnings": list(self.diff.warnings),
            "changes": [_change(item.lead) for item in self.diff.items[:_LISTED_CHANGES]],
            "entered": [phrase.text for phrase in self.entered],
            "left": [phrase.text for phrase in self.left],
        }

    def to_row(self) -> list[Any]:
        """The values of `STEP_COLUMNS`, for a table file."""
        counts = [self.diff.counts[kind] for kind in _KINDS]
        phrases = [
            "; ".join(phrase.text for phrase in uses[:_LISTED_PHRASES])
            for uses in (self.entered, self.left)
        ]
        lead = self.diff.findings[0].lead if self.diff.findings else None
        step = self.new.date, self.old.name, self.new.name, self.distance
        return [*step, *counts, *phrases, lead and lead.old, lead and lead.new]


def _change(change: Change) -> dict[str, Any]:
    kept = ("kind", "old", "new", "distance", "relation", "reasons", "movements", "section", "page")
    whole = change.to_dict()
    return {name: whole[name] for name in kept}


@dataclass(frozen=True, eq=False)
class Timeline:
    """The diffs between consecutive versions, and the phrases that came and went."""

    versions: list[Edition] = field(repr=False)
    steps: list[Step] = field(repr=False)
    """In order: one fewer than the versions."""
    phrases: list[PhraseUse] = field(repr=False)
    """The most telling first. A phrase that every version has is not listed."""
    lang: str
    signature: str

    @property
    def distances(self) -> list[float]:
        """From each version to the next."""
        return [step.distance for step in self.steps]

    @property
    def largest(self) -> list[Step]:
        """The steps in which anything changed, by distance, largest first."""
        return sorted((step for step in self.steps if step.distance), key=lambda s: -s.distance)

    @property
    def judged(self) -> bool:
        """Whether a judge read the edited sentences of every step."""
        return all(step.diff.judged for step in self.steps)

    def to_dict(self) -> dict[str, Any]:
        """What `phrasemover timeline --json` prints. `largest` lists positions in `steps`."""
        return {
            "versions": [asdict(version) for version in self.versions],
            "steps": [step.to_dict() for step in self.steps],
            "largest": [step.old.position for step in self.largest],
            "phrases": [phrase.to_dict() for phrase in self.phrases],
            "judged": self.judged,
            "signature": self.signature,
        }

    def to_html(self, title: str = "") -> str:
        """A page with a chart that leads to each diff. It needs no other file."""
        from phrasemover.render.pages.timeline import timeline_page

        return timeline_page(self, title)

    def _repr_html_(self) -> str:
        from phrasemover.render.pages.templating import framed

        return framed(self.to_html(), "Timeline")
