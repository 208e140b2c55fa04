"""What a search of an index returns."""

from dataclasses import dataclass, field
from typing import Any

Id = int | str


@dataclass(frozen=True)
class Hit:
    id: Id
    """As given when the text was added; by default its position."""
    distance: float
    text: str
    position: int
    """From 0, among all the texts that were ever added."""
    extra: dict[str, Any] = field(default_factory=dict, hash=False)
    """The text's other columns."""
    approximate: bool = False
    """Whether the search may have missed nearer texts."""
    similarity: float = field(kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        names = "id", "distance", "similarity", "text", "position", "extra"
        return {name: getattr(self, name) for name in names}
