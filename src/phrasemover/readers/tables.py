"""Table rows as drafts. Tables that only lay out bullets and paragraphs become prose again."""

import re
from collections.abc import Sequence
from dataclasses import replace

from phrasemover.readers.drafts import Draft
from phrasemover.readers.labels import is_marker
from phrasemover.text.characters import tidy, width
from phrasemover.text.sentence_ends import ENDED

Cell = list[Draft]
"""The paragraphs of one cell."""

_PROSE_WIDTH = 80
# Financial tables align figures by giving their signs cells of their own.
_BEFORE_FIGURE = re.compile(r"(?:^|(?<=\0))((?:US)?[$€£¥￥]|[△▲(])[\0 ]+(?=[\d(.—–-])")
_AFTER_FIGURE = re.compile(r"(?<=[\d)—–])[\0 ]+(\)?[%％]\)?|\))(?=\0|$)")
_FIGURE = re.compile(r"[\W\d]+")


def table_drafts(rows: Sequence[Sequence[Cell]]) -> list[Draft]:
    """A row for the short cells of each row, followed by the paragraphs of its long ones."""
    filled = [cells for row in rows if (cells := _with_marker([cell for cell in row if cell]))]
    if all(len(cells) == 1 for cells in filled):
        return [draft for (cell,) in filled for draft in cell]
    table = object()
    drafts = []
    for cells in filled:
        if short := [cell for cell in cells if not _is_prose(cell)]:
            texts = _figures_joined(
                [tidy("\n".join(draft.text for draft in cell)) for cell in short]
            )
            first = short[0][0]
            drafts.append(
                Draft(" | ".join(texts), first.style, first.page, cells=texts, table=table)
            )
        drafts += [draft for cell in cells if _is_prose(cell) for draft in cell]
    return drafts


def _with_marker(cells: list[Cell]) -> list[Cell]:
    """One cell in place of a bullet or a number and the text beside it."""
    if len(cells) != 2 or len(cells[0]) > 1 or not is_marker(cells[0][0].text):
        return cells
    (marker,), (first, *rest) = cells
    if first.cells or _FIGURE.fullmatch(first.text):
        return cells
    bullet = "•" if marker.text == "o" else marker.text
    return [[replace(first, text=f"{bullet} {first.text}"), *rest]]


def _is_prose(cell: Cell) -> bool:
    return any(
        draft.cells
        or draft.level
        or draft.text.endswith("。")
        or (width(draft.text) > _PROSE_WIDTH and ENDED.search(draft.text[-8:]))
        for draft in cell
    )


def _figures_joined(texts: list[str]) -> tuple[str, ...]:
    joined = _AFTER_FIGURE.sub(r"\1", _BEFORE_FIGURE.sub(r"\1", "\0".join(texts)))
    return tuple(joined.split("\0"))
