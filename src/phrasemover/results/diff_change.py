"""What became of one sentence, heading or table row between two versions of a document."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from phrasemover.results.units import Edit, WordChanges

Kind = Literal["changed", "added", "removed", "reworded", "same", "omitted"]
"""`omitted` takes the place of `removed` when the new document only updates the old one."""
Routine = Literal["period", "numbering", "furniture", "punctuation", "update", "ignored"]


@dataclass(frozen=True)
class Passage:
    """Where a change stands in one document: one sentence, or the parts of a split one."""

    start: int
    end: int
    sentences: range
    paragraph: int
    """The position of its first block in `document.blocks`. Sentences too are counted from 0."""
    section: tuple[str, ...] = ()
    """The headings that it stands under, outermost first. A heading is under itself."""
    page: int | None = None
    """Counted from 1, if the document has pages."""
    block: str = "paragraph"
    """What it is part of: a heading, paragraph, list item, table row or furniture."""
    caption: bool = False
    """Whether its paragraph is set wholly in bold or italics, as the title of a risk factor is."""
    clause: str | None = None
    """The number by which it is cited, such as "14.7.3(a)" or "第5条", in a numbered document."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"sentences": list(self.sentences), "section": list(self.section)}


@dataclass(frozen=True)
class Reason:
    """A difference that makes a sentence `changed`."""

    kind: str
    """Such as "negation" or "number"; docs/diff.md lists them."""
    old: tuple[str, ...]
    new: tuple[str, ...]
    """The words at issue, as written. One side may have none."""
    step: int = 0
    """+1 or -1 where a graded wording became stronger or weaker, and otherwise 0."""

    def __str__(self) -> str:
        old, new = (", ".join(words) or "(none)" for words in (self.old, self.new))
        return f"{self.kind}: {old} → {new}"


@dataclass(frozen=True)
class Figures:
    """A table row's label, and the cells after it as written. An absent row has no cells."""

    label: str
    old: tuple[str, ...]
    new: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "old": list(self.old), "new": list(self.new)}


@dataclass(frozen=True)
class Movement:
    """A figure of the old document, and the one that took its place in the new document."""

    measure: str
    """What is measured: the subject of the sentence, or the label of the row with its group."""
    old: str
    new: str
    """As written. One of them is empty if a cell was filled or emptied."""
    old_value: float | None = None
    new_value: float | None = None
    """In whole units, so 94,036 in a table of millions is 9.4036e10. None if it is no number."""
    unit: str = ""
    """Such as "$", "%" or "day"."""
    row: str | None = None
    old_column: str | None = None
    column: str | None = None
    """In a table: the label of the row, and the heading of the column in each document."""
    weight: float = 0.0
    """From 0 to 1: how large and how unexpected the move is, and how much its measure matters."""

    @property
    def difference(self) -> float | None:
        """The new value less the old one. Of a percentage, this is in points."""
        if self.old_value is None or self.new_value is None:
            return None
        return float(f"{self.new_value - self.old_value:.12g}")

    @property
    def relative(self) -> float | None:
        """The difference as a share of the old value's size, so 0.25 is a rise by a quarter."""
        difference = self.difference
        return difference / abs(self.old_value) if difference and self.old_value else None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"difference": self.difference, "relative": self.relative}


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
    """Why the change is folded away, or None if it is of substance."""
    relation: str | None = None
    """For edited prose: "same", "adds", "drops", "opposite" or "different"."""
    edits: tuple[Edit, ...] = field(default=(), repr=False)
    """The edits that the verdict rests on, largest first, with spans into `old` and `new`."""
    figures: Figures | None = None
    """Only a table row has these."""
    movements: tuple[Movement, ...] = ()
    """The figures that moved, in a sentence or a table row, the weightiest first."""
    term: str | None = None
    """The term that the sentence defines, if it is a definition that changed."""
    uses: tuple[Passage, ...] = field(default=(), repr=False)
    """The other sentences of the new document that use that term."""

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
    def is_substantive(self) -> bool:
        """Whether it is reported in a finding."""
        return self.kind != "same" and not self.routine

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
            "clause": self.place.clause,
            "reasons": [asdict(reason) for reason in self.reasons],
            "edits": [asdict(edit) for edit in self.edits],
            "figures": self.figures and self.figures.to_dict(),
            "movements": [movement.to_dict() for movement in self.movements],
            "term": self.term,
            "uses": [use.to_dict() for use in self.uses],
            "old_place": self.old_place and self.old_place.to_dict(),
            "new_place": self.new_place and self.new_place.to_dict(),
            "old_words": [asdict(word) for word in words.source if word.edited],
            "new_words": [asdict(word) for word in words.target if word.edited],
        }

    def to_row(self) -> dict[str, Any]:
        """Plain values for one row of a table file. Of several figures, the weightiest is given."""
        figures, movement = self.figures, next(iter(self.movements), None)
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
            "clause": self.place.clause,
        } | {name: movement and getattr(movement, name) for name in MOVEMENT_COLUMNS}


MOVEMENT_COLUMNS = ("measure", "column", "old_value", "new_value", "unit", "difference", "relative")
