"""Search results for the terminal, and as plain data."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from phrasemover.render.alignment_text import alignment_view
from phrasemover.render.safe import one_line
from phrasemover.results.alignment import Alignment
from phrasemover.results.hit import Hit

_SHOWN_CHARACTERS = 400


def hits_view(
    hits: Sequence[Hit], alignments: Sequence[Alignment | None], candidates: int | None
) -> RenderableType:
    """Two lines for each hit, so that the text has the whole width."""
    parts: list[RenderableType] = []
    if candidates:
        parts.append(Text(f"approximate: the nearest of {candidates:,} candidates", "yellow"))
    for rank, (hit, alignment) in enumerate(zip(hits, alignments, strict=True), 1):
        heading = Text.assemble(
            (f"{rank:>2}. distance {hit.distance:.4f}", "bold"), f"   id {one_line(str(hit.id))}"
        )
        for name, value in hit.extra.items():
            heading.append(f"   {one_line(name)}: {_short(str(value))}", "dim")
        parts += [heading, Padding.indent(Text(_short(hit.text)), 4)]
        if alignment:
            parts.append(Padding.indent(alignment_view(alignment), 4))
    return Group(*parts) if hits else Text("no hits: the index has no usable text")


def _short(text: str) -> str:
    more = len(text) - _SHOWN_CHARACTERS
    shown = one_line(text[:_SHOWN_CHARACTERS])
    return f"{shown}… ({more:,} more characters; --json has all)" if more > 0 else shown
