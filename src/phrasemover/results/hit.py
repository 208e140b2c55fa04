"""What a search of an index returns."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from phrasemover.results.alignment import Alignment

Id = int | str
SECTION_JOINER = " > "
"""Stands between the headings of a section in filters and tables."""


@dataclass(frozen=True)
class Place:
    """Where a passage stands in a document."""

    file: Id
    """The document's id: for a file in a folder, its path within the folder."""
    section: tuple[str, ...]
    """The enclosing headings, outermost first."""
    page: int | None
    """From 1; None in a document without pages."""
    start: int
    end: int
    """The passage's span in the text of the document."""
    before: str = ""
    after: str = ""
    """The passages on either side of it."""
    extra: dict[str, Any] = field(default_factory=dict, hash=False)
    """The document's metadata."""

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"section": list(self.section)}


@dataclass(frozen=True)
class Hit:
    id: Id
    """As given when the text was added; by default its position. A passage has its document's."""
    distance: float
    text: str
    position: int
    """From 0, among all the texts that were ever added."""
    extra: dict[str, Any] = field(default_factory=dict, hash=False)
    """The text's other columns. A passage has the metadata of its first place."""
    approximate: bool = False
    """Whether the search may have missed nearer texts."""
    _: KW_ONLY
    similarity: float
    places: tuple[Place, ...] = ()
    """Every place of a passage that the filter lets through, in the order of the documents' ids."""
    relation: str | None = None
    """With a stance or under `claim`, as `Alignment.relation` from the query to the text."""

    @property
    def file(self) -> Id | None:
        """Of the first place, like `section`, `page` and `span`; None if it is no passage."""
        return self.places[0].file if self.places else None

    @property
    def section(self) -> tuple[str, ...] | None:
        return self.places[0].section if self.places else None

    @property
    def page(self) -> int | None:
        return self.places[0].page if self.places else None

    @property
    def span(self) -> tuple[int, int] | None:
        return (self.places[0].start, self.places[0].end) if self.places else None

    def to_dict(self) -> dict[str, Any]:
        names = "id", "distance", "similarity", "text", "position", "extra"
        data = {name: getattr(self, name) for name in names}
        if self.relation:
            data["relation"] = self.relation
        if self.places:
            places = [place.to_dict() for place in self.places]
            data |= {name: places[0][name] for name in ("file", "section", "page", "start", "end")}
            data["places"] = places
        return data


class Hits(list[Hit]):
    """A list of hits that also says how they were found."""

    def __init__(
        self,
        hits: Iterable[Hit] = (),
        searched: int = 0,
        judged: int = 0,
        caveat: str | None = None,
    ) -> None:
        super().__init__(hits)
        self.searched = searched
        """How many texts could have been hits, after the filter."""
        self.judged = judged
        """How many of them the judge read."""
        self.caveat = caveat
        """Why the search is approximate, if it is."""

    @property
    def approximate(self) -> bool:
        return self.caveat is not None


@dataclass(frozen=True)
class Answer:
    """One query of the search command, with its hits."""

    id: Id
    query: str
    hits: Hits
    where: Sequence[str] = ()
    stance: str | None = None
    alignments: Sequence[Alignment] = ()
    matches: Sequence[Sequence[tuple[int, int]]] = ()
    """The spans of each hit's text that match the query. Like `alignments`, empty unless asked."""
    status: str = "ok"
    """Or why the query cannot be scored."""

    def to_dict(self) -> dict[str, Any]:
        hits = [hit.to_dict() for hit in self.hits]
        for hit, alignment in zip(hits, self.alignments, strict=False):
            hit["alignment"] = alignment.to_dict()
        for hit, spans in zip(hits, self.matches, strict=False):
            hit["matches"] = [{"text": hit["text"][a:b], "start": a, "end": b} for a, b in spans]
        data = {"query_id": self.id, "query": self.query, "status": self.status, "hits": hits}
        return data | {"searched": self.hits.searched, "judged": self.hits.judged}
