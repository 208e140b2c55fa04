"""The page for one alignment."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.render import reasons
from phrasemover.render.excerpts import clipped
from phrasemover.render.pages.templating import render
from phrasemover.results.alignment import Alignment
from phrasemover.results.diff import Reason
from phrasemover.results.units import AlignedText, Edit, Unit

_LISTED_FLOWS = 12
_MOST_CELLS = 100  # along one side
_MOST_LABEL = 16
_CELL = 18
_FAINTEST = 0.02


class Piece(NamedTuple):
    """A stretch of a text: a unit, a skipped word, or what lies between them."""

    text: str
    unit: Unit | None = None
    place: int = 0
    skipped: str = ""
    mass: float = 0.0
    shade: float = 0.0


class LinkedPiece(NamedTuple):
    """A stretch of a text that is alike in its link and its edit."""

    text: str
    word: int | None
    """Where the linked word that it is part of starts."""
    share: float | None
    """The share of the edit that it is part of."""


def alignment_page(alignment: Alignment) -> str:
    source, target, flows = alignment.source, alignment.target, alignment.flows
    rows, columns = alignment.flow_places
    paid = np.array([flow.mass * flow.cost for flow in flows])
    costs = [
        np.bincount(np.array(places, int), paid, len(side.units)) / side.mass
        for places, side in ((rows, source), (columns, target))
    ]
    full = _full_shade(alignment, max(float(side.max()) for side in costs))
    names = [[unit.text for unit in side.units] for side in (source, target)]
    ranked = sorted(flows, key=lambda flow: -flow.mass * flow.cost)
    return render(
        "alignment.html",
        {
            "alignment": alignment,
            "lang": alignment.lang,
            "source": list(_pieces(alignment, source, "source", costs[0], full)),
            "target": list(_pieces(alignment, target, "target", costs[1], full)),
            "full": full,
            "linked": [list(_linked_words(alignment, name)) for name in ("source", "target")],
            "links": [[link.source.start, link.target.start] for link in alignment.links],
            "reasons": reasons,
            "why": lambda edit: _why(edit, alignment.lang),
            "flows": [
                [row, column, float(f"{flow.mass:.4g}"), round(flow.cost, 4)]
                for row, column, flow in zip(rows, columns, flows, strict=True)
            ],
            "listed": ranked[:_LISTED_FLOWS],
            "unlisted": ranked[_LISTED_FLOWS:],
            "unlisted_cost": sum(flow.mass * flow.cost for flow in ranked[_LISTED_FLOWS:]),
            "plan": heat_map(alignment.plan, *names) if flows else None,
            "attention": [
                heat_map(side.attention, words, words)
                for side, words in zip((source, target), names, strict=True)
                if side.attention is not None
            ],
        },
    )


def _why(edit: Edit, lang: str) -> str:
    old, new = ((span.text,) if span else () for span in (edit.source, edit.target))
    kind = "order" if reasons.is_move(edit) else edit.reason
    return reasons.reason_name(Reason(kind, old, new, edit.step), lang)


def _linked_words(alignment: Alignment, name: str) -> Iterator[LinkedPiece]:
    """The whole text of the "source" or the "target", once."""
    text = getattr(alignment, name).text
    words: list[int | None] = [None] * len(text)
    shares: list[float | None] = [None] * len(text)
    for span in (getattr(link, name) for link in alignment.links):
        words[span.start : span.end] = [span.start] * len(span.text)
    for edit in reasons.shown_edits(alignment):
        if span := getattr(edit, name):
            shares[span.start : span.end] = [edit.share] * len(span.text)
    for marks, places in groupby(range(len(text)), lambda i: (words[i], shares[i])):
        yield LinkedPiece("".join(text[i] for i in places), *marks)


def _full_shade(alignment: Alignment, largest: float) -> float:
    """The cost that gets the deepest colour: that of unrelated words, so close pairs stay pale."""
    rows, columns = alignment.flow_places
    ends = alignment.source.directions[rows], alignment.target.directions[columns]
    apart = 1.0 - np.einsum("ij,ij->i", *ends)
    return largest / float(np.clip(apart.max(initial=0.0), 0.2, 1.0)) or 1.0


def _pieces(
    alignment: Alignment, side: AlignedText, name: str, costs: NDArray[np.float64], full: float
) -> Iterator[Piece]:
    """The whole text, once. Subwords that share a character have it shown by the first."""
    skipped = [word for word in alignment.skipped if word.side == name]
    causes = {word.start: word.reason for word in skipped}
    spans = [(unit.start, unit.end, place) for place, unit in enumerate(side.units)]
    covered = np.zeros(len(side.text) + 1, bool)
    for start, end, _ in spans:
        covered[start:end] = True
    spans += [(word.start, word.end, -1) for word in skipped if not covered[word.start]]
    done = 0
    for start, end, place in sorted(spans):
        if start > done:
            yield Piece(side.text[done:start])
        text = side.text[max(start, done) : end]
        reason = next((causes[i] for i in range(start, end) if i in causes), "")
        if place < 0:
            yield Piece(text, skipped=reason)
        else:
            unit, mass, cost = side.units[place], float(side.mass[place]), float(costs[place])
            shown = text if start < end else unit.text
            yield Piece(shown, unit, place, reason, mass, cost / full)
        done = max(done, end)
    yield Piece(side.text[done:])


class HeatMap(NamedTuple):
    cells: list[tuple[int, int, float, float]]
    """Row, column, value, and shade from 0 to 1."""
    rows: list[str]
    columns: list[str]
    left: int
    top: int
    """The room for labels, in pixels."""
    cell: int
    step: int
    """How many units a row or column stands for."""


def heat_map(matrix: NDArray[np.float64], rows: list[str], columns: list[str]) -> HeatMap:
    """A large matrix is summed in blocks, each labelled with its first unit."""
    step = math.ceil(max(matrix.shape) / _MOST_CELLS)
    for axis in (0, 1):
        matrix = np.add.reduceat(matrix, np.arange(0, matrix.shape[axis], step), axis)
    shades = np.sqrt(matrix / (matrix.max() or 1.0))
    cells = [
        (row, column, float(matrix[row, column]), float(shades[row, column]))
        for row, column in np.argwhere(shades > _FAINTEST).tolist()
    ]
    rows, columns = ([clipped(n, _MOST_LABEL) for n in names[::step]] for names in (rows, columns))
    return HeatMap(cells, rows, columns, _room(rows), _room(columns), _CELL, step)


def _room(labels: list[str]) -> int:
    return 14 + max(sum(7 if ord(c) < 0x2E80 else 12 for c in label) for label in labels)
