"""The result of a check, for the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from phrasemover.io.controls import one_line
from phrasemover.render.excerpts import abridged, stretches
from phrasemover.results.check import Check, Passage, Statement

_STYLES = {"supported": "green", "contradicted": "red", "not found": "yellow"}
_SHOWN_CHARACTERS = 500


def pieces(statement: Statement) -> Iterator[tuple[str, bool]]:
    """The statement's text in pieces, each with whether it lacks support."""
    offset = statement.start
    spans = ((span.start - offset, span.end - offset) for span in statement.unsupported)
    return stretches(statement.text, spans)


def citation(passage: Passage) -> str:
    """The file, the page and the innermost headings."""
    return ", ".join(filter(None, (passage.location, " > ".join(passage.section[-2:]))))


def check_view(result: Check) -> RenderableType:
    parts: list[RenderableType] = []
    for number, statement in enumerate(result.statements, 1):
        style = _STYLES[statement.verdict]
        heading = f"{number:>2}. {statement.verdict}"
        parts.append(Text.assemble((heading, f"bold {style}"), f"   {statement.support:.2f}"))
        text = Text()
        for piece, marked in pieces(statement):
            text.append(one_line(piece), f"underline {style}" if marked else None)
        lines = [text]
        if statement.unsupported:
            words = "; ".join(span.text for span in statement.unsupported)
            lines.append(Text(one_line(f"no support for: {words}"), style))
        if statement.omitted:
            lines.append(Text(one_line(f"leaves out: {'; '.join(statement.omitted)}"), style))
        opening = "nearest: " if statement.verdict == "not found" else "> "
        for passage in statement.evidence[: statement.deciding]:
            lines.append(Text(opening + abridged(passage.text, _SHOWN_CHARACTERS), "dim"))
            lines.append(Text("  " + one_line(citation(passage)), "cyan"))
        parts += [*(Padding.indent(line, 4) for line in lines), Text()]
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in result.counts.items())
    parts.append(Text(counts, "bold"))
    if result.titles:
        titles = abridged("; ".join(title.text for title in result.titles), _SHOWN_CHARACTERS)
        parts.append(Text(f"headings, not checked: {titles}", "dim"))
    if not result.judge:
        parts.append(Text("no judge was used: only words and figures were compared", "yellow"))
    return Group(*parts)
