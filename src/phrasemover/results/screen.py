"""Which companies' filings changed most."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

LEADING_FINDINGS = 3


@dataclass(frozen=True)
class ScreenedPair:
    """A filing, compared with the company's one before."""

    company: str
    score: float
    """`Diff.score`: how much the leading news matters, from 0 to 1, whatever the length."""
    old: str
    new: str
    """The paths of the files within the folder."""
    old_period: str
    new_period: str
    old_form: str | None
    new_form: str | None
    distance: float
    """`Diff.distance`: how much of the text changed."""
    items: int
    new_risks: int
    gone_risks: int
    is_update: bool
    judged: bool
    page: str
    """The name of the diff's page, which lies beside the index page."""
    findings: list[str]
    """The leading items, each on one line."""
    warnings: list[str]
    lang: str
    signature: str


_PLAIN = [column.name for column in fields(ScreenedPair)][:-4]
SCREEN_COLUMNS = (
    *("rank", *_PLAIN[:2]),
    *(f"finding_{number + 1}" for number in range(LEADING_FINDINGS)),
    *(*_PLAIN[2:], "warnings"),
)


@dataclass(frozen=True, eq=False)
class Screen:
    pairs: list[ScreenedPair] = field(repr=False)
    """Ranked by score, highest first."""
    left_out: dict[str, str] = field(repr=False)
    """Each file that could not be read, paired or compared, with the reason."""
    section: str | None = None

    def to_rows(self) -> list[dict[str, Any]]:
        """A row for each pair, with the keys `SCREEN_COLUMNS`."""
        rows = []
        for rank, pair in enumerate(self.pairs, 1):
            row = asdict(pair) | {"rank": rank, "warnings": "; ".join(pair.warnings)}
            row |= {f"finding_{number}": text for number, text in enumerate(pair.findings, 1)}
            rows.append({column: row.get(column) for column in SCREEN_COLUMNS})
        return rows

    def to_dict(self) -> dict[str, Any]:
        """What `phrasemover screen --json` prints."""
        return asdict(self)
