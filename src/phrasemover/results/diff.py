"""What a diff found."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from phrasemover.results.changes import WordChanges
from phrasemover.text.facts import Reason

Kind = Literal["changed", "added", "removed", "reworded", "same"]


@dataclass(frozen=True)
class Passage:
    """Where a change stands in one document: one sentence, or the parts of a split one."""

    start: int
    end: int
    sentences: range
    paragraph: int
    """Sentences and paragraphs are counted from 0."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"sentences": list(self.sentences)}


@dataclass(frozen=True)
class Change:
    kind: Kind
    old: str | None
    new: str | None
    """As written. An added sentence has no `old`, and a removed one no `new`."""
    distance: float
    """How far the meaning moved, from 0 to 1 under any method. Only `same` has 0."""
    old_place: Passage | None
    new_place: Passage | None
    method_distance: float | None = None
    """What the Mover gives for the pair, if it can score both sides."""
    moved: bool = False
    reasons: tuple[Reason, ...] = ()
    words: WordChanges | None = field(default=None, repr=False)
    """For `changed` and `reworded`: the words of `old` and `new`, with spans into those."""

    @property
    def split(self) -> bool:
        return self.new_place is not None and len(self.new_place.sentences) > 1

    @property
    def merged(self) -> bool:
        return self.old_place is not None and len(self.old_place.sentences) > 1

    @property
    def labels(self) -> list[str]:
        """The kind, then whichever of moved, split and merged apply."""
        return [self.kind, *(name for name in ("moved", "split", "merged") if getattr(self, name))]

    def to_dict(self) -> dict[str, Any]:
        plain = ("kind", "old", "new", "distance", "method_distance", "moved", "split", "merged")
        words = self.words or WordChanges([], [])
        return {name: getattr(self, name) for name in plain} | {
            "reasons": [asdict(reason) for reason in self.reasons],
            "old_place": self.old_place and self.old_place.to_dict(),
            "new_place": self.new_place and self.new_place.to_dict(),
            "old_words": [asdict(word) for word in words.source if word.edited],
            "new_words": [asdict(word) for word in words.target if word.edited],
        }


@dataclass(frozen=True, eq=False)
class Diff:
    """Every sentence of both documents is in exactly one change."""

    distance: float
    """The mean distance of the changes, weighted by their length."""
    in_order: list[Change] = field(repr=False)
    """In the new document's order, with removed sentences where they stood."""
    lang: str
    signature: str

    @property
    def changes(self) -> list[Change]:
        """Ranked by distance, largest first."""
        return sorted(self.in_order, key=lambda change: -change.distance)

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(change.kind for change in self.in_order)
        return {kind: found[kind] for kind in get_args(Kind)}

    def to_dict(self) -> dict[str, Any]:
        """What `phrasemover diff --json` prints."""
        return {
            "distance": self.distance,
            "counts": self.counts,
            "changes": [change.to_dict() for change in self.changes],
            "signature": self.signature,
        }

    def to_html(self, old_name: str = "Old", new_name: str = "New") -> str:
        """A side-by-side page that needs no other file."""
        from phrasemover.render.pages.diff import diff_page

        return diff_page(self, old_name, new_name)

    def _repr_html_(self) -> str:
        from phrasemover.render.pages.templating import framed

        return framed(self.to_html(), "Diff")
