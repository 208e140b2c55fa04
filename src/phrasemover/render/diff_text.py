"""A diff of documents for the terminal."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from phrasemover.render import labels
from phrasemover.render.marking import Stretch, both_sides
from phrasemover.render.safe import one_line
from phrasemover.results.diff import Change, Diff, Finding
from phrasemover.text.characters import width

_COLOURS = {
    "changed": "yellow",
    "added": "green",
    "removed": "red",
    "reworded": "blue",
    "same": "dim",
}
_PASSAGE_WIDTH = 400
"""How much of an added or removed passage is shown before it is folded, in terminal cells."""


def diff_view(diff: Diff, every_sentence: bool = False, top: int | None = None) -> RenderableType:
    """The ranked findings, then the table rows. Routine changes and the rest are only counted.

    With `top`, only so many findings are listed, long passages are folded, and the table rows are
    counted too.
    """
    counts = ", ".join(f"{count:,} {kind}" for kind, count in diff.counts.items())
    parts: list[RenderableType] = [
        Text.assemble((f"distance {diff.distance:.4f}", "bold"), f"   {counts}")
    ]
    for finding in diff.findings[:top]:
        parts += finding_view(finding, diff.lang, folded=top is not None)
    if top is None:
        for rows in labels.tables(diff):
            parts += [Text(), *_table(rows)]
        unchanged = (c for c in diff.in_order if c.kind == "same" and (every_sentence or c.moved))
        for change in [*(diff.routine_changes if every_sentence else ()), *unchanged]:
            parts += finding_view(Finding((change,), None, change.section), diff.lang)
    if notes := list(_unlisted(diff, every_sentence, top)):
        parts += [Text(), *(Text(note, "dim") for note in notes)]
    return Group(*parts)


def _unlisted(diff: Diff, every_sentence: bool, top: int | None) -> Iterator[str]:
    if top is not None and (diff.findings[top:] or diff.table_changes):
        smaller = labels.counted(len(diff.findings[top:]), "smaller change")
        yield f"not listed: {smaller} and {labels.counted(len(diff.table_changes), 'table row')}"
    if diff.routine_changes and not (every_sentence and top is None):
        routine = labels.counted(len(diff.routine_changes), "routine change")
        yield f"{routine}: {labels.routine_summary(diff)}; --all lists them"


def finding_view(finding: Finding, lang: str, folded: bool = False) -> Iterator[RenderableType]:
    change = finding.lead
    names = labels.finding_labels(finding)
    if change.routine:
        names.append(f"routine ({change.routine})")
    elif change.relation and change.relation != "same":
        names.append(change.relation)
    heading = Text.assemble(
        (f"{change.distance:.2f} {', '.join(names)}", f"bold {_COLOURS[change.kind]}")
    )
    if place := labels.location(finding.changes[0], finding.section):
        heading.append(f"   {one_line(place)}", "dim")
    lines = Table.grid(padding=(0, 1))
    lines.add_column(no_wrap=True)
    lines.add_column(overflow="fold")
    shown = _opening(finding) if folded and finding.whole else finding
    for line in _lines(shown, lang):
        lines.add_row(*line)
    if hidden := len(finding.changes) - len(shown.changes):
        lines.add_row("", Text(f"… and {labels.counted(hidden, 'more sentence')}", "dim"))
    yield from (Text(), heading, lines)


def _opening(finding: Finding) -> Finding:
    """The first sentences of a passage, as many as it takes to fill a few lines."""
    widths = accumulate(width(change.new or change.old or "") for change in finding.changes)
    return replace(
        finding, changes=finding.changes[: bisect_left(list(widths), _PASSAGE_WIDTH) + 1]
    )


def _lines(finding: Finding, lang: str) -> Iterator[tuple[Text, Text]]:
    change = finding.lead
    if finding.whole:
        sign = Text("+", "green") if change.kind == "added" else Text("-", "red")
        for text, is_heading in labels.paragraphs(finding, lang):
            yield sign, Text(one_line(text), "bold" * is_heading)
        return
    old, new = both_sides(change)
    if change.kind == "same":
        yield Text("="), _marked(new, "")
        return
    for mark, stretches, colour in (("-", old, "red"), ("+", new, "green")):
        if stretches:
            yield Text(mark, colour), _marked(stretches, f"bold underline {colour}")
    for reason in change.reasons:
        yield Text("!"), Text(one_line(str(reason)))


def _marked(stretches: list[Stretch], style: str) -> Text:
    return Text.assemble(*((one_line(s.text), "" if s.score is None else style) for s in stretches))


def _table(rows: list[Change]) -> Iterator[RenderableType]:
    yield Text.assemble(("table rows", "bold"), (f"   {one_line(labels.location(rows[0]))}", "dim"))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("row", overflow="fold")
    table.add_column("old", overflow="fold", style="red")
    table.add_column("new", overflow="fold", style="green")
    for row in rows:
        assert row.figures
        cells = (" | ".join(own) for own in (row.figures.old, row.figures.new))
        label = row.figures.label + (f" ({row.kind})" if row.kind in ("added", "removed") else "")
        table.add_row(*(Text(one_line(text)) for text in (label, *cells)))
    yield table
