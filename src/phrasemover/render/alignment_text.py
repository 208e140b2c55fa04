"""An alignment for the terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from phrasemover.io.controls import one_line
from phrasemover.render.reasons import LISTED_EDITS, RELATIONS, is_move, link_phrases, shown_edits
from phrasemover.results.alignment import Alignment
from phrasemover.results.units import Edit, Flow, Unit

_SMALL_SHARE = 0.4  # of its larger unit: such a flow only evens the masses out
_BAR_CELLS = 12
_RELATION_COLOURS = {"same": "green", "opposite": "red"}


def alignment_view(alignment: Alignment, every_flow: bool = False) -> RenderableType:
    """The relation and score, the edits and links, then the flows and terms of the distance."""
    parts: list[RenderableType] = []
    if alignment.relation:
        style = f"bold {_RELATION_COLOURS.get(alignment.relation, 'yellow')}"
        parts.append(
            Text.assemble((alignment.relation, style), f": {RELATIONS[alignment.relation]}")
        )
    parts.append(
        Text.assemble(
            (f"similarity {alignment.similarity:.4f}", "bold"),
            f"   distance {alignment.distance:.4f}   method {alignment.method}",
        )
    )
    if (reasons := _reasons(alignment, every_flow)).row_count:
        parts += [Text(), reasons]
    notes = [
        Text(f"no vector: {one_line(word.text)} ({word.side}; {one_line(word.reason)})", "yellow")
        for word in alignment.skipped
    ]
    return Group(*parts, _table(alignment, every_flow), *notes)


def _reasons(alignment: Alignment, everything: bool) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    edits, is_same = shown_edits(alignment), alignment.relation == "same"
    title = "reworded" if is_same else "edits"

    def share(some: Sequence[Edit]) -> str:
        """No edit of the same claim bears a share of any change."""
        return "" if is_same else f"{sum(edit.share for edit in some):4.0%}  "

    for place, edit in enumerate(listed := edits if everything else edits[:LISTED_EDITS]):
        grid.add_row("" if place else title, Text(share([edit])) + _edit(edit))
    if rest := edits[len(listed) :]:
        grid.add_row("", Text(f"{share(rest)}{len(rest)} more (--all lists them)", "dim"))
    links = [
        Text(one_line(old), "dim")
        if old.casefold() == new.casefold()
        else Text(one_line(f"{old} ↔ {new}"))
        for old, new in link_phrases(alignment)
    ]
    if links:
        grid.add_row("links", Text(" · ").join(links))
    return grid


def _edit(edit: Edit) -> Text:
    old, new = (one_line(span.text) if span else "" for span in (edit.source, edit.target))
    if is_move(edit):
        return Text.assemble(new, (" (moved)", "dim"))
    if old and new:
        return Text.assemble((old, "red"), " → ", (new, "green"))
    return Text.assemble((old, "red"), (new, "green"), (" (added)" if new else " (dropped)", "dim"))


def _table(alignment: Alignment, every_flow: bool) -> Table:
    structured = any(flow.structure_cost for flow in alignment.flows)
    costs = ["word cost", "structure"] if structured else ["cost"]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("first text", overflow="fold")
    table.add_column("second text", overflow="fold")
    for name in ("mass", *costs, "adds"):
        table.add_column(name, justify="right", no_wrap=True)
    table.add_column("", no_wrap=True, overflow="crop", style="red")

    def add(first: Text, second: Text, figures: list[float], adds: float) -> None:
        shown = [f"{figure:.3f}" for figure in figures] + [""] * (1 + len(costs) - len(figures))
        bar = "█" * round(_BAR_CELLS * adds / alignment.distance) if alignment.distance else ""
        table.add_row(first, second, *shown, f"{adds:.4f}", bar)

    small = set() if every_flow else _small_flows(alignment)
    source = None
    explained: set[Unit] = set()
    for flow in alignment.flows:
        if flow not in small:
            own = [flow.word_cost, flow.structure_cost] if structured else [flow.cost]
            first = Text("  ″", "dim") if flow.source == source else _label(flow.source, True)
            second = _label(flow.target, flow.target not in explained)
            add(first, second, [flow.mass, *own], flow.mass * flow.cost)
            source = flow.source
            explained.add(flow.target)
    if small:
        rest = Text(f"{len(small)} small flows", "dim"), Text("(--all lists them)", "dim")
        add(*rest, [sum(f.mass for f in small)], sum(f.mass * f.cost for f in small))
    for name, value in alignment.terms.items():
        add(Text(f"+ {name}", "italic"), Text(), [], value)
    return table


def _small_flows(alignment: Alignment) -> set[Flow]:
    """Those that can be summed in one row without hiding any unit's main partner."""
    sides = alignment.source, alignment.target
    given, taken = (dict(zip(side.units, side.mass, strict=True)) for side in sides)
    by_mass = sorted(alignment.flows, key=lambda flow: flow.mass)
    main = {*{f.source: f for f in by_mass}.values(), *{f.target: f for f in by_mass}.values()}
    small = {
        flow
        for flow in alignment.flows
        if flow not in main
        and flow.mass < _SMALL_SHARE * max(given[flow.source], taken[flow.target])
    }
    return small if len(small) > 1 else set()


def _label(unit: Unit, with_meaning: bool) -> Text:
    label = Text(one_line(unit.text), "bold" if unit.phrase else "")
    if unit.meaning and with_meaning:
        label.append(f" (= {one_line(unit.meaning)})", "not bold cyan")
    return label
