"""Search results for the terminal, as a page, and as the rows of a table."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from phrasemover.io.controls import one_line
from phrasemover.render.alignment_text import alignment_view
from phrasemover.render.excerpts import abridged, stretches
from phrasemover.render.pages.templating import render
from phrasemover.results.hit import SECTION_JOINER, Answer, Hit, Place

_SHOWN_CHARACTERS = 400
_NEIGHBOUR_CHARACTERS = 100
_SHOWN_PLACES = 3
_RELATION_STYLES = {"same": "green", "adds": "green", "opposite": "red"}
_COLUMNS = ("query_id", "query", "rank", "id", "distance", "similarity", "text", "search", "status")
_PLACE_COLUMNS = ("file", "section", "page", "start", "end", "places")


def remarks(answer: Answer) -> list[str]:
    """What a reader should know about how the hits were found."""
    hits, found = answer.hits, []
    if answer.status != "ok":
        return [f"not searched: {answer.status}"]
    if answer.stance and hits.searched:
        verb = "agree with" if answer.stance == "agree" else "oppose"
        found.append(
            f"judged the nearest {hits.judged:,} of {hits.searched:,} texts; "
            f"showing {len(hits):,} that {verb} the query"
        )
    if not hits.searched:
        cause = "no text meets the filter" if answer.where else "the index has no usable text"
        found.append(f"no hits: {cause}")
    return found + [f"approximate: {hits.caveat}"] * hits.approximate


def location(place: Place) -> str:
    return str(place.file) + (f", page {place.page}" if place.page else "")


def neighbours(place: Place, most: int) -> tuple[str, str]:
    """The end of the passage before and the start of the one after, cut between words."""
    before = "" if place.section[-1:] == (place.before,) else place.before
    if len(before) > most:
        before = "…" + re.sub(r"^\S{0,20}\s", "", before[-most:])
    if len(place.after) > most:
        return before, re.sub(r"\s\S{0,20}$", "", place.after[:most]) + "…"
    return before, place.after


def hits_page(answers: Sequence[Answer], index_name: str, lang: str, signature: str) -> str:
    values = {"answers": answers, "index_name": index_name, "lang": lang, "signature": signature}
    return render("hits.html", values, location, neighbours, remarks, stretches)


def answer_view(answer: Answer) -> RenderableType:
    parts: list[RenderableType] = [Text(one_line(remark), "yellow") for remark in remarks(answer)]
    for at, hit in enumerate(answer.hits):
        parts.append(_heading(at + 1, hit))
        body: list[RenderableType] = [_passage(hit, answer.matches[at] if answer.matches else ())]
        if hit.section:
            headings = ("…", *hit.section[-2:]) if hit.section[3:] else hit.section
            body.insert(0, Text(abridged(SECTION_JOINER.join(headings), _SHOWN_CHARACTERS), "cyan"))
        if others := hit.places[1:]:
            more = len(others) - _SHOWN_PLACES
            listed = "; ".join(map(location, others[:_SHOWN_PLACES]))
            listed += f"; and {more:,} more (--json has all)" * (more > 0)
            body.append(Text(one_line(f"also in {listed}"), "cyan"))
        if answer.alignments:
            body.append(alignment_view(answer.alignments[at]))
        parts += [Padding.indent(part, 4) for part in body]
    return Group(*parts)


def _heading(rank: int, hit: Hit) -> Text:
    heading = Text.assemble((f"{rank:>2}. distance {hit.distance:.4f}", "bold"))
    if hit.relation:
        heading.append(f"   {hit.relation}", _RELATION_STYLES.get(hit.relation))
    heading.append("   " + one_line(location(hit.places[0]) if hit.places else f"id {hit.id}"))
    for name, value in hit.extra.items():
        heading.append(f"   {one_line(name)}: {abridged(str(value), _SHOWN_CHARACTERS)}", "dim")
    return heading


def _passage(hit: Hit, matches: Sequence[tuple[int, int]]) -> RenderableType:
    """A passage stands between its neighbours, after a sign that shows without colour too."""
    if not hit.places:
        return Text(abridged(hit.text, _SHOWN_CHARACTERS))
    text, grid = Text(), Table.grid(padding=(0, 1))
    grid.add_column(width=1)
    grid.add_column(overflow="fold")
    for piece, marked in stretches(hit.text, matches):
        text.append(one_line(piece), "bold underline" if marked else None)
    before, after = neighbours(hit.places[0], _NEIGHBOUR_CHARACTERS)
    if before:
        grid.add_row("", Text(one_line(before), "dim"))
    grid.add_row(Text(">", "bold"), text)
    if after:
        grid.add_row("", Text(one_line(after), "dim"))
    return grid


class HitTable:
    """A row for each hit, and one for each query that has none."""

    def __init__(self, extras: list[str], passages: bool, stance: bool) -> None:
        self._extras = extras
        self._own = [*_COLUMNS, *("relation", "judged") * stance, *_PLACE_COLUMNS * passages]
        self.header = [*self._own, *(f"input_{n}" if n in self._own else n for n in extras)]

    def rows(self, answer: Answer) -> Iterator[list[Any]]:
        shared = {
            "query_id": answer.id,
            "query": answer.query,
            "search": "approximate" if answer.hits.approximate else "exact",
            "status": answer.status,
            "judged": answer.hits.judged,
        }
        if not answer.hits:
            yield [*map(shared.get, self._own), *[None] * len(self._extras)]
        for rank, hit in enumerate(answer.hits, 1):
            cells = shared | hit.to_dict() | {"rank": rank}
            cells["section"] = SECTION_JOINER.join(hit.section or ())
            cells["places"] = "; ".join(map(location, hit.places))
            yield [*map(cells.get, self._own), *map(hit.extra.get, self._extras)]
