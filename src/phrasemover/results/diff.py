"""What a diff of two documents found."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from phrasemover.results.changes import WordChanges
from phrasemover.results.units import Edit
from phrasemover.text.facts import Reason

Kind = Literal["changed", "added", "removed", "reworded", "same"]
Whole = Literal["paragraph", "passage", "section"]
Routine = Literal["period", "numbering", "furniture", "punctuation"]

ROW_COLUMNS = (
    *("rank", "kind", "distance", "routine", "relation", "reasons", "section"),
    *("old_page", "new_page", "old", "new", "block", "row_label", "old_figures", "new_figures"),
    "moved",
)
"""The keys of each of `Diff.to_rows()`, in order."""


@dataclass(frozen=True)
class Passage:
    """Where a change stands in one document: one sentence, or the parts of a split one."""

    start: int
    end: int
    sentences: range
    paragraph: int
    """Sentences and paragraphs are counted from 0."""
    section: tuple[str, ...] = ()
    """The headings that it stands under, outermost first. A heading is under itself."""
    page: int | None = None
    """Counted from 1, if the document has pages."""
    block: str = "paragraph"
    """What it is part of: a heading, paragraph, list item, table row or furniture."""
    caption: bool = False
    """Whether its paragraph is set wholly in bold or italics, as the title of a risk factor is."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"sentences": list(self.sentences), "section": list(self.section)}


@dataclass(frozen=True)
class Figures:
    """A table row's label, and the cells after it as written. An absent row has no cells."""

    label: str
    old: tuple[str, ...]
    new: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "old": list(self.old), "new": list(self.new)}


@dataclass(frozen=True)
class Change:
    """What became of one sentence, heading or table row."""

    kind: Kind
    old: str | None
    new: str | None
    """As written. An added sentence has no `old`, and a removed one no `new`."""
    distance: float
    """How much the change matters, from 0 to 1 under any method. Only `same` has 0."""
    old_place: Passage | None
    new_place: Passage | None
    method_distance: float | None = None
    """What the Mover's transport gives for the pair, if it scored both sides."""
    moved: bool = False
    reasons: tuple[Reason, ...] = ()
    """Why it is `changed`, the deciding reason first."""
    words: WordChanges | None = field(default=None, repr=False)
    """For `changed` and `reworded`: the words of `old` and `new`, with spans into those."""
    routine: Routine | None = None
    """Why the change is of no substance, or None if it is of some."""
    relation: str | None = None
    """With a judge, for edited prose: "same", "adds", "drops", "opposite" or "different"."""
    edits: tuple[Edit, ...] = field(default=(), repr=False)
    """The edits that the verdict rests on, largest first, with spans into `old` and `new`."""
    figures: Figures | None = None
    """Only a table row has these."""

    @property
    def place(self) -> Passage:
        """Where it stands in the new document or, if it was removed, in the old one."""
        place = self.new_place or self.old_place
        assert place is not None
        return place

    @property
    def section(self) -> tuple[str, ...]:
        return self.place.section

    @property
    def page(self) -> int | None:
        return self.place.page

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
            "routine": self.routine,
            "relation": self.relation,
            "section": list(self.section),
            "page": self.page,
            "reasons": [asdict(reason) for reason in self.reasons],
            "edits": [asdict(edit) for edit in self.edits],
            "figures": self.figures and self.figures.to_dict(),
            "old_place": self.old_place and self.old_place.to_dict(),
            "new_place": self.new_place and self.new_place.to_dict(),
            "old_words": [asdict(word) for word in words.source if word.edited],
            "new_words": [asdict(word) for word in words.target if word.edited],
        }

    def to_row(self) -> dict[str, Any]:
        """Plain values for one row of a table file."""
        figures = self.figures
        return {
            "kind": self.kind,
            "distance": self.distance,
            "routine": self.routine,
            "relation": self.relation,
            "reasons": "; ".join(map(str, self.reasons)),
            "section": " > ".join(self.section),
            "old_page": self.old_place and self.old_place.page,
            "new_page": self.new_place and self.new_place.page,
            "old": self.old,
            "new": self.new,
            "block": self.place.block,
            "row_label": figures and figures.label,
            "old_figures": figures and " | ".join(figures.old),
            "new_figures": figures and " | ".join(figures.new),
            "moved": self.moved,
        }


@dataclass(frozen=True)
class Finding:
    """One item of the ranked list: a change, or a passage that was added or removed whole."""

    changes: tuple[Change, ...]
    """In reading order."""
    whole: Whole | None = None
    """What was added or removed whole. A passage is several sentences or paragraphs in a row."""
    section: tuple[str, ...] = ()
    """The headings that it stands under. For a whole section, the last is its own."""

    @property
    def lead(self) -> Change:
        """The change that matters most, which gives the finding its kind and distance."""
        return max(self.changes, key=lambda change: change.distance)


@dataclass(frozen=True)
class Section:
    """One line of the outline. Its figures include those of its subsections."""

    path: tuple[str, ...]
    """Its heading, after those that enclose it. Text before the first heading has no path."""
    page: int | None
    first: int
    """The position in `Diff.in_order` at which it begins."""
    sentences: int
    changes: int
    """How many of its changes are neither `same` nor routine."""
    amount: float
    """The sum of the distances of those."""


@dataclass(frozen=True, eq=False)
class Diff:
    """Every sentence of both documents is in exactly one change.

    Each change that is not `same` is in one of `findings`, `table_changes` and `routine_changes`.
    """

    distance: float
    """The mean distance of the changes, weighted by their length."""
    in_order: list[Change] = field(repr=False)
    """In the new document's order, with removed sentences where they stood."""
    lang: str
    signature: str
    findings: list[Finding] = field(default_factory=list, repr=False)
    """The changes of substance to the prose, ranked."""
    outline: list[Section] = field(default_factory=list, repr=False)
    """The sections of both documents, in reading order."""
    judged: bool = False
    """Whether a judge read the pairs."""

    @property
    def changes(self) -> list[Change]:
        """Ranked by distance, largest first. Routine changes come just before the `same` ones."""
        return sorted(self.in_order, key=lambda change: -change.distance)

    @property
    def table_changes(self) -> list[Change]:
        """The table rows that changed in substance, in reading order."""
        return [c for c in self.in_order if c.figures and c.kind != "same" and not c.routine]

    @property
    def routine_changes(self) -> list[Change]:
        """In reading order."""
        return [change for change in self.in_order if change.routine]

    @property
    def counts(self) -> dict[str, int]:
        """The number of changes of each kind, routine ones included."""
        found = Counter(change.kind for change in self.in_order)
        return {kind: found[kind] for kind in get_args(Kind)}

    @property
    def routine_counts(self) -> dict[str, int]:
        """The number of routine changes for each cause that occurs."""
        return dict(Counter(str(c.routine) for c in self.routine_changes).most_common())

    def to_dict(self) -> dict[str, Any]:
        """What `phrasemover diff --json` prints. A finding lists positions in `changes`."""
        changes = self.changes
        ranks = {id(change): rank for rank, change in enumerate(changes)}
        findings = [
            {
                "kind": finding.lead.kind,
                "whole": finding.whole,
                "section": list(finding.section),
                "changes": [ranks[id(change)] for change in finding.changes],
            }
            for finding in self.findings
        ]
        counted = ("page", "sentences", "changes", "amount")
        return {
            "distance": self.distance,
            "counts": self.counts,
            "routine_counts": self.routine_counts,
            "judged": self.judged,
            "changes": [change.to_dict() for change in changes],
            "findings": findings,
            "outline": [
                {"path": list(section.path)} | {name: getattr(section, name) for name in counted}
                for section in self.outline
            ],
            "signature": self.signature,
        }

    def to_rows(self, unchanged: bool = False) -> list[dict[str, Any]]:
        """A row for each change, ranked, for a table file. `unchanged` adds the `same` ones."""
        listed = (c for c in self.changes if unchanged or c.kind != "same" or c.moved)
        return [{"rank": rank} | change.to_row() for rank, change in enumerate(listed, 1)]

    def to_html(self, old_name: str = "Old", new_name: str = "New") -> str:
        """A side-by-side page that needs no other file."""
        from phrasemover.render.pages.diff import diff_page

        return diff_page(self, old_name, new_name)

    def _repr_html_(self) -> str:
        from phrasemover.render.pages.templating import framed

        return framed(self.to_html(), "Diff")
