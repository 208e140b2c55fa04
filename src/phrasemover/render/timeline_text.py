"""A timeline for the terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from phrasemover.io.controls import one_line
from phrasemover.render.diff_text import item_view
from phrasemover.results.timeline import PhraseUse, Timeline

_BAR_CELLS = 8
_STEP_PHRASES = 2
_LARGEST_STEPS = 5
_PHRASES = 20


def timeline_view(timeline: Timeline) -> RenderableType:
    """Every step on a line, then the largest changes, then the most telling phrases."""
    parts: list[RenderableType] = [_steps(timeline), *_largest(timeline)]
    if timeline.phrases:
        parts += [Text(), Text("Phrases that entered and left", "bold"), _phrases(timeline.phrases)]
    if (rest := len(timeline.phrases) - _PHRASES) > 0:
        parts.append(Text(f"{rest:,} more are on the page, in the JSON and in --phrases", "dim"))
    return Group(*parts)


def _steps(timeline: Timeline) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("version", overflow="fold")
    table.add_column("distance", no_wrap=True)
    table.add_column("entered", style="green", overflow="fold")
    table.add_column("left", style="red", overflow="fold")
    table.add_row(Text(one_line(timeline.versions[0].label)))
    largest = max(timeline.distances) or 1.0
    for step in timeline.steps:
        bar = "▇" * round(_BAR_CELLS * step.distance / largest)
        entered, left = (
            Text(one_line(", ".join(phrase.text for phrase in uses[:_STEP_PHRASES])))
            for uses in (step.entered, step.left)
        )
        distance = Text.assemble(f"{step.distance:.3f} ", (bar, "yellow"))
        table.add_row(Text(one_line(step.new.label)), distance, entered, left)
    return table


def _largest(timeline: Timeline) -> Iterator[RenderableType]:
    steps = [step for step in timeline.largest if step.diff.findings][:_LARGEST_STEPS]
    if steps:
        yield from (Text(), Text("Largest steps, each with its largest change", "bold"))
    for step in steps:
        names = one_line(f"{step.old.label} → {step.new.label}")
        yield from (Text(), Text.assemble((names, "bold"), f"   distance {step.distance:.3f}"))
        yield from list(item_view(step.diff.items[0], timeline.lang, folded=True))[1:]


def _phrases(phrases: Sequence[PhraseUse]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in ("phrase", "entered", "left"):
        table.add_column(name, overflow="fold")
    table.add_column("versions", justify="right")
    for phrase in sorted(phrases[:_PHRASES], key=lambda p: p.entered.position if p.entered else 0):
        entered = phrase.entered.label if phrase.entered else "from the start"
        left = phrase.left.label if phrase.left else "still there"
        cells = phrase.text, entered, left, str(phrase.versions)
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    return table
