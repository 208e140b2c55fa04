"""A diff of documents for the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from phrasemover.render.pages.diff import Stretch, both_sides
from phrasemover.render.safe import one_line
from phrasemover.results.diff import Change, Diff
from phrasemover.text.facts import Reason

_COLOURS = {
    "changed": "yellow",
    "added": "green",
    "removed": "red",
    "reworded": "blue",
    "same": "dim",
}


def diff_view(diff: Diff, every_sentence: bool = False) -> RenderableType:
    """The ranked changes. Sentences that are the same, and in their place, are only counted."""
    counts = ", ".join(f"{count:,} {kind}" for kind, count in diff.counts.items())
    heading = Text.assemble((f"distance {diff.distance:.4f}", "bold"), f"   {counts}")
    shown = (c for c in diff.changes if every_sentence or c.kind != "same" or c.moved)
    return Group(heading, *(part for change in shown for part in _entry(change)))


def _entry(change: Change) -> Iterator[RenderableType]:
    yield Text()
    yield Text(f"{change.distance:.2f} {', '.join(change.labels)}", f"bold {_COLOURS[change.kind]}")
    lines = Table.grid(padding=(0, 1))
    lines.add_column(no_wrap=True)
    lines.add_column(overflow="fold")
    old, new = both_sides(change)
    if change.kind == "same":
        lines.add_row("=", _marked(new, ""))
    else:
        for sign, stretches, colour in (("-", old, "red"), ("+", new, "green")):
            if stretches:
                lines.add_row(Text(sign, colour), _marked(stretches, f"bold underline {colour}"))
    for reason in change.reasons:
        lines.add_row("!", Text(_explained(reason)))
    yield lines


def _marked(stretches: list[Stretch], style: str) -> Text:
    return Text.assemble(*((one_line(s.text), "" if s.score is None else style) for s in stretches))


def _explained(reason: Reason) -> str:
    old, new = (", ".join(words) or "(none)" for words in (reason.old, reason.new))
    return one_line(f"{reason.kind}: {old} → {new}")
