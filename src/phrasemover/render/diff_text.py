"""A diff of documents for the terminal."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from phrasemover.io.controls import one_line
from phrasemover.render import labels
from phrasemover.render.marking import Stretch, both_sides
from phrasemover.render.reasons import movement_in_words, movement_size, reason_in_words
from phrasemover.render.summaries import finding_labels
from phrasemover.render.translation import counted
from phrasemover.results.diff import Change, Diff, Finding, Item
from phrasemover.text.characters import width

_COLOURS = {
    "changed": "yellow",
    "added": "green",
    "removed": "red",
    "reworded": "blue",
    "same": "dim",
    "omitted": "dim",
}
_TABLE_COLUMNS = {"row": "", "column": "dim", "old": "red", "new": "green", "change": ""}
_PASSAGE_WIDTH = 400
"""How much of an added or removed passage is shown before it is folded, in terminal cells."""
_FOLDED = {"findings": 3, "figures": 4, "reasons": 4, "uses": 12}
"""How many of each a short list shows for one item."""


def diff_view(diff: Diff, every_sentence: bool = False, top: int | None = None) -> RenderableType:
    """New and dropped risk factors, then the ranked items. Routine changes are only counted.

    With `top`, only so many items are listed, and long ones are folded.
    """
    counts = ", ".join(f"{count:,} {kind}" for kind, count in diff.counts.items())
    parts: list[RenderableType] = [
        Text.assemble((f"distance {diff.distance:.4f}", "bold"), f"   {counts}")
    ]
    if diff.update:
        parts.append(Text(one_line(f"update: {diff.update} (--no-update compares it whole)")))
    for risk in diff.risk_factors:
        name = "new risk factor" if risk.kind == "added" else "risk factor gone"
        parts.append(Text.assemble((f"{name}: ", _COLOURS[risk.kind]), one_line(risk.title)))
    for item in diff.items[:top]:
        parts += item_view(item, diff.lang, folded=top is not None)
    if top is None:
        unchanged = (c for c in diff.in_order if c.kind == "same" and (every_sentence or c.moved))
        for change in [*(diff.routine_changes if every_sentence else ()), *unchanged]:
            parts += [Text(), *_finding_view(Finding((change,), None, change.section), diff.lang)]
    if notes := list(_unlisted(diff, every_sentence, top)):
        parts += [Text(), *(Text(note, "dim") for note in notes)]
    return Group(*parts)


def _unlisted(diff: Diff, every_sentence: bool, top: int | None) -> Iterator[str]:
    if top is not None and diff.items[top:]:
        yield f"not listed: {counted('en', len(diff.items[top:]), 'smaller change')}"
    if diff.routine_changes and not (every_sentence and top is None):
        routine = counted("en", len(diff.routine_changes), "routine change")
        causes = (f"{labels.ROUTINE_CAUSES[c]} ({n:,})" for c, n in diff.routine_counts.items())
        yield f"{routine}: {', '.join(causes)}; --all lists them"


def item_view(item: Item, lang: str, folded: bool = False) -> Iterator[RenderableType]:
    """An empty line, a title if it has several findings, and those. A recurring edit shows one."""
    yield Text()
    if item.count == 1:
        yield from _finding_view(item.findings[0], lang, folded)
        return
    title = reason_in_words(item.edit) if item.edit else ", ".join(item.phrases) or "the same news"
    yield Text(one_line(f"{title}, in {item.count:,} places"), "bold")
    shown = 1 if item.edit else _FOLDED["findings"] if folded else item.count
    for finding in item.findings[:shown]:
        yield from _finding_view(finding, lang, folded)
    if rest := item.findings[shown:]:
        places = list(dict.fromkeys(labels.citation(finding.lead.place) for finding in rest))
        yield Text(
            one_line(f"  and {len(rest):,} more: {_some(places, folded)}").rstrip(": "), "dim"
        )


def _some(places: list[str], folded: bool) -> str:
    shown = places[: _FOLDED["uses"]] if folded else places
    return "; ".join(filter(None, [*shown, "…" if shown != places else ""]))


def _finding_view(finding: Finding, lang: str, folded: bool = False) -> Iterator[RenderableType]:
    change = finding.lead
    names = change.labels if change.routine else finding_labels(finding, "en")
    if change.routine:
        names.append(f"routine ({change.routine})")
    names += [f"watched: {phrase}" for phrase in finding.watched]
    title = one_line(f"{change.distance:.2f} {', '.join(names)}")
    heading = Text.assemble((title, f"bold {_COLOURS[change.kind]}"))
    if place := labels.location(finding.changes[0], finding.section):
        heading.append(f"   {one_line(place)}", "dim")
    yield heading
    if finding.is_table and change.is_substantive:
        yield from _table(finding, folded)
        return
    lines = Table.grid(padding=(0, 1))
    lines.add_column(no_wrap=True)
    lines.add_column(overflow="fold")
    shown = _opening(finding) if folded and finding.whole else finding
    for line in _lines(shown, lang):
        lines.add_row(*line)
    if hidden := len(finding.changes) - len(shown.changes):
        lines.add_row("", Text(f"… and {counted('en', hidden, 'more sentence')}", "dim"))
    for note in _notes(change, folded):
        lines.add_row(Text("!"), Text(one_line(note)))
    yield lines


def _notes(change: Change, folded: bool) -> Iterator[str]:
    """The reasons in plain words, with each moved figure in place of the reason "number"."""
    movements = change.movements[: _FOLDED["figures"] if folded else None]
    for reason in change.reasons[: _FOLDED["reasons"] if folded else None]:
        if reason.kind == "number" and movements and change.movements[0].new in reason.new:
            yield from map(movement_in_words, movements)
            movements = ()
        else:
            yield reason_in_words(reason)
    if change.uses:
        places = list(dict.fromkeys(map(labels.citation, change.uses)))
        count = counted("en", len(change.uses), "other place")
        yield f"“{change.term}” is used in {count}: {_some(places, folded)}".rstrip(": ")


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
            yield sign, Text(one_line(text), "bold" if is_heading else "")
        return
    old, new = both_sides(change)
    if change.kind == "same":
        yield Text("="), _marked(new, "")
        return
    for mark, stretches, colour in (("-", old, "red"), ("+", new, "green")):
        if stretches:
            yield Text(mark, colour), _marked(stretches, f"bold underline {colour}")


def _marked(stretches: list[Stretch], style: str) -> Text:
    return Text.assemble(*((one_line(s.text), "" if s.score is None else style) for s in stretches))


def _table(finding: Finding, folded: bool) -> Iterator[RenderableType]:
    """A line for each figure that moved. A short list has only those of the weightiest rows."""
    rows = list(finding.changes)
    if folded:
        rows = sorted(rows, key=lambda row: -row.distance)[: _FOLDED["figures"]]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, style in _TABLE_COLUMNS.items():
        table.add_column(name, overflow="fold", style=style)
    for row in rows:
        assert row.figures
        lines = [
            (m.measure, m.column or m.old_column or "", m.old, m.new, movement_size(m))
            for m in row.movements
        ]
        if row.kind in ("added", "removed"):
            old, new = map(" | ".join, (row.figures.old, row.figures.new))
            lines = [(row.figures.label, "", old, new, row.kind)]
        elif not lines or len(row.reasons) > 1:  # its label or its headings changed too
            lines.append((row.figures.label, "", row.old or "", row.new or "", ""))
        for line in lines[: 1 if folded else None]:
            table.add_row(*(Text(one_line(text)) for text in line))
    yield table
    if hidden := len(finding.changes) - len(rows):
        yield Text(f"… and {counted('en', hidden, 'more row')}", "dim")
