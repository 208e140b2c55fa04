"""What a diff of two documents found."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from phrasemover.readers.document import Document
from phrasemover.results.diff_change import (
    MOVEMENT_COLUMNS,
    Change,
    Figures,
    Kind,
    Movement,
    Passage,
    Reason,
    Routine,
)

__all__ = ["ROW_COLUMNS", "Change", "Diff", "Figures", "Finding", "Item", "Kind", "Movement"]
__all__ += ["Passage", "Reason", "RiskFactor", "Routine", "Section", "Whole"]

Whole = Literal["paragraph", "passage", "section"]

ROW_COLUMNS = (
    *("rank", "kind", "distance", "routine", "relation", "reasons", "section"),
    *("old_page", "new_page", "old", "new", "block", "row_label", "old_figures", "new_figures"),
    *("moved", "clause", *MOVEMENT_COLUMNS),
)
"""The keys of each of `Diff.to_rows()`, in order."""
NO_NEWS = 0.1
"""The distance of "there have been no material changes". Rewordings lie below it."""
_SCORED_ITEMS = 10


@dataclass(frozen=True)
class Finding:
    """A change, a passage that was added or removed whole, or the changed rows of one table."""

    changes: tuple[Change, ...]
    """In reading order."""
    whole: Whole | None = None
    """What was added or removed whole. A passage is several sentences or paragraphs in a row."""
    section: tuple[str, ...] = ()
    """The headings that it stands under. For a whole section, the last is its own."""
    watched: tuple[str, ...] = ()
    """Those of the user's `watch` phrases that it mentions."""

    @property
    def lead(self) -> Change:
        """The change that matters most, which gives the finding its kind and distance."""
        return max(self.changes, key=lambda change: change.distance)

    @property
    def is_table(self) -> bool:
        """Whether its changes are rows of one table."""
        return all(change.figures for change in self.changes)


@dataclass(frozen=True)
class Item:
    """The findings on one subject, or those that make one edit, wherever they stand."""

    findings: tuple[Finding, ...]
    """Ranked. Most items have only one."""
    phrases: tuple[str, ...] = ()
    """What they are about, the most telling phrase or their heading first. There may be none."""
    edit: Reason | None = None
    """The edit that recurs in every finding, such as a new name, if that is what joins them."""

    @property
    def lead(self) -> Change:
        return self.findings[0].lead

    @property
    def count(self) -> int:
        return len(self.findings)


@dataclass(frozen=True)
class RiskFactor:
    """A risk factor that only one of the documents has."""

    title: str
    kind: Literal["added", "removed"]
    change: Change = field(repr=False)
    """The change of its title."""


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
    """Every sentence of both documents, or of the section compared, is in exactly one change.

    Each change that is not `same` is either in one of `findings` or among `routine_changes`, and
    each finding is in one of `items`.
    """

    distance: float
    """How much of the text changed: the mean distance of the changes, weighted by length."""
    in_order: list[Change] = field(repr=False)
    """In the new document's order, with removed sentences where they stood."""
    lang: str
    signature: str
    documents: tuple[Document, Document] = field(repr=False)
    """The old and the new one, whole. A `Passage` has offsets into their `text` and `blocks`."""
    findings: list[Finding] = field(default_factory=list, repr=False)
    """The changes of substance, ranked."""
    items: list[Item] = field(default_factory=list, repr=False)
    """The findings grouped by subject, ranked: the list that a reader is shown."""
    risk_factors: list[RiskFactor] = field(default_factory=list, repr=False)
    """The risk factors that are new or gone, in reading order."""
    outline: list[Section] = field(default_factory=list, repr=False)
    """The sections of both documents, in reading order."""
    judged: bool = False
    """Whether a judge read the pairs."""
    update: str | None = None
    """Why the new document, or part of it, is taken to update the old one and not to replace it."""
    warnings: tuple[str, ...] = ()
    """What the readers left out of either file, and anything else that limits the result."""

    @property
    def score(self) -> float:
        """How much the leading news matters, from 0 to 1, however much unchanged text there is.

        It is the mean distance of the first ten items, of which the nth counts 1/n. An item that
        is no news counts as 0.
        """
        ranked = enumerate((item.lead.distance for item in self.items[:_SCORED_ITEMS]), 1)
        most = sum(1 / rank for rank in range(1, _SCORED_ITEMS + 1))
        return sum(distance / rank for rank, distance in ranked if distance > NO_NEWS) / most

    @property
    def changes(self) -> list[Change]:
        """Ranked by distance, largest first. Routine changes come just before the `same` ones."""
        return sorted(self.in_order, key=lambda change: -change.distance)

    @property
    def table_changes(self) -> list[Change]:
        """The table rows that changed in substance, in reading order."""
        return [change for change in self.in_order if change.figures and change.is_substantive]

    @property
    def routine_changes(self) -> list[Change]:
        """In reading order."""
        return [change for change in self.in_order if change.routine]

    @property
    def movements(self) -> list[tuple[Movement, Change]]:
        """Every figure that moved, in prose and in tables, with its change; weightiest first."""
        found = [(m, c) for c in self.in_order if c.is_substantive for m in c.movements]
        return sorted(found, key=lambda pair: -pair[0].weight)

    @property
    def counts(self) -> dict[str, int]:
        """The number of changes of each kind, routine ones included; `omitted` only if any is."""
        found = Counter(change.kind for change in self.in_order)
        return {kind: found[kind] for kind in get_args(Kind) if found[kind] or kind != "omitted"}

    @property
    def routine_counts(self) -> dict[str, int]:
        """The number of routine changes for each cause that occurs."""
        return dict(Counter(str(c.routine) for c in self.routine_changes).most_common())

    def to_dict(self) -> dict[str, Any]:
        """What `phrasemover diff --json` prints.

        Findings and risk factors give positions in `changes`, and items give them in `findings`.
        """
        changes = self.changes
        ranks = {id(one): n for ranked in (changes, self.findings) for n, one in enumerate(ranked)}
        counted = ("page", "sentences", "changes", "amount")
        return {
            "distance": self.distance,
            "score": self.score,
            "counts": self.counts,
            "routine_counts": self.routine_counts,
            "judged": self.judged,
            "update": self.update,
            "warnings": list(self.warnings),
            "changes": [change.to_dict() for change in changes],
            "findings": [
                {
                    "kind": finding.lead.kind,
                    "whole": finding.whole,
                    "section": list(finding.section),
                    "watched": list(finding.watched),
                    "changes": [ranks[id(change)] for change in finding.changes],
                }
                for finding in self.findings
            ],
            "items": [
                {
                    "phrases": list(item.phrases),
                    "edit": item.edit and asdict(item.edit),
                    "findings": [ranks[id(finding)] for finding in item.findings],
                }
                for item in self.items
            ],
            "risk_factors": [
                {"title": risk.title, "kind": risk.kind, "change": ranks[id(risk.change)]}
                for risk in self.risk_factors
            ],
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

    def to_docx(self) -> bytes:
        """A Word file with tracked changes from the old text to the new, and comments."""
        from phrasemover.render.redline.writer import redline_file

        return redline_file(self)

    def _repr_html_(self) -> str:
        from phrasemover.render.pages.templating import framed

        return framed(self.to_html(), "Diff")
