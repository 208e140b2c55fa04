"""What checking a text against its sources returns."""

from dataclasses import KW_ONLY, asdict, dataclass
from datetime import date
from typing import Any, Literal

from phrasemover.results.units import Span

Verdict = Literal["supported", "contradicted", "not found"]
VERDICTS: tuple[Verdict, ...] = ("supported", "not found", "contradicted")
"""From best to worst."""
ROW_COLUMNS = (
    *("statement", "verdict", "support", "unsupported", "omitted", "evidence"),
    *("file", "section", "page", "start", "end"),
)


@dataclass(frozen=True)
class Passage:
    """A sentence of a source, or a table row with the heading and the unit of each figure."""

    text: str
    file: str | int | None = None
    section: tuple[str, ...] = ()
    """The enclosing headings, outermost first."""
    page: int | None = None
    start: int = 0
    end: int = 0
    """Its span in the text of its document."""
    _: KW_ONLY
    company: str | None = None
    """Whom the document means by "we"."""
    period: date | None = None
    """The last day of the period that the document reports on."""
    lead: str = ""
    """What it must be read after: the lead-in of its list, or the sentence that "it" points to."""

    @property
    def location(self) -> str:
        """The file and the page, as a citation."""
        parts = None if self.file is None else str(self.file), self.page and f"page {self.page}"
        return ", ".join(part for part in parts if part)

    def to_dict(self) -> dict[str, Any]:
        names = "text", "file", "page", "start", "end", "lead"
        return {name: getattr(self, name) for name in names} | {"section": list(self.section)}


@dataclass(frozen=True)
class Statement(Span):
    """A sentence of the checked text, with what the sources say of it."""

    verdict: Verdict
    support: float
    """From 0 to 1. A statement is supported from 0.5 up."""
    evidence: tuple[Passage, ...]
    """Up to five passages, the most telling first."""
    deciding: int
    """How many of those, from the first, the verdict rests on. The others are related."""
    unsupported: tuple[Span, ...]
    """The words that the evidence does not cover. Their offsets are in the whole checked text."""
    read_as: str
    """The sentence as it was checked: on one line, with an opening pronoun spelled out."""
    omitted: tuple[str, ...] = ()
    """The words of the evidence that limit its claim, and that the sentence leaves out."""

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "evidence": [passage.to_dict() for passage in self.evidence],
            "unsupported": [asdict(span) for span in self.unsupported],
            "omitted": list(self.omitted),
        }


@dataclass(frozen=True)
class Check:
    text: str
    statements: tuple[Statement, ...]
    titles: tuple[Span, ...]
    """The headings that state nothing, and so were not checked."""
    lang: str
    judge: str | None
    """The name of the entailment model, or None if only words and figures were compared."""
    signature: str
    warnings: tuple[str, ...] = ()
    """What the files hold that was not read."""

    @property
    def counts(self) -> dict[str, int]:
        """How many statements have each verdict."""
        return {name: sum(s.verdict == name for s in self.statements) for name in VERDICTS}

    @property
    def verdict(self) -> Verdict:
        """The worst verdict of any statement."""
        return max((statement.verdict for statement in self.statements), key=VERDICTS.index)

    @property
    def support(self) -> float:
        """The least support of any statement."""
        return min(statement.support for statement in self.statements)

    def to_dict(self) -> dict[str, Any]:
        names = "verdict", "support", "counts", "judge", "signature"
        return {name: getattr(self, name) for name in names} | {
            "statements": [statement.to_dict() for statement in self.statements],
            "titles": [asdict(title) for title in self.titles],
            "warnings": list(self.warnings),
        }

    def to_rows(self) -> list[dict[str, Any]]:
        """A row for each statement. The file, section and page are those of its first evidence."""
        rows = []
        for statement in self.statements:
            deciding = statement.evidence[: statement.deciding]
            first = deciding[0] if deciding else Passage("")
            cells = (
                statement.text,
                statement.verdict,
                statement.support,
                "; ".join(span.text for span in statement.unsupported),
                "; ".join(statement.omitted),
                "\n".join(passage.text for passage in deciding),
                first.file,
                " > ".join(first.section),
                first.page,
                statement.start,
                statement.end,
            )
            rows.append(dict(zip(ROW_COLUMNS, cells, strict=True)))
        return rows

    def to_html(self, name: str = "") -> str:
        """A page that needs no other file, and shows each statement beside its evidence."""
        from phrasemover.render.pages.check import check_page

        return check_page(self, name)

    def _repr_html_(self) -> str:
        from phrasemover.render.pages.templating import framed

        return framed(self.to_html(), "Check")
