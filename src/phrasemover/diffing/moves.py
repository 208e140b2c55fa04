"""The moves that change what a sentence means: to another list, heading, antecedent or cell."""

import re
from collections.abc import Sequence

from phrasemover.diffing.version import Partners, Version, letters, single
from phrasemover.readers import Block
from phrasemover.readers.rows import Row
from phrasemover.results.diff import Reason

_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|Such|Th(?:is|ese) [a-z]+)\b|これ[はらに]|当該|同社")
_SHORT_HEADING = 30


def find_moves(old: Version, new: Version, matches: Sequence[Partners]) -> dict[Partners, Reason]:
    """The matches whose sentences lean on something else now, although both still stand.

    A list item leans on its lead-in, and a sentence that opens with "It" on the one before.
    """
    supports = _supports(old), _supports(new)
    went = {a: match.new for match in matches for a in match.old}
    came = {b: match.old for match in matches for b in match.new}
    lasting = {letters(old.body(m.old)) for m in matches} & {
        letters(new.body(m.new)) for m in matches
    }
    cells = _lasting_cells(old, new) | _lasting_cells(new, old)
    crossings = {(old.titles[match.old[0]], new.titles[match.new[0]]) for match in matches}
    moves = {}
    for match in matches:
        a, b = (found.get(run[0], -1) for found, run in zip(supports, match, strict=True))
        texts = (old.body(single(a)), new.body(single(b))) if a in went and b in came else ()
        if len(set(map(letters, texts)) & lasting) == 2 and b not in went[a]:
            moves[match] = Reason("place", texts[:1], texts[1:])
        elif reason := _other_cell(old, new, match, cells) or _rival(old, new, match, crossings):
            moves[match] = reason
    return moves


def _rival(
    old: Version, new: Version, match: Partners, crossings: set[tuple[str, str]]
) -> Reason | None:
    """A move between two short headings of one series, as from "Buyer's duties" to "Seller's".

    They are a series if they end alike, or if sentences went both ways between them.
    """
    a, b = old.titles[match.old[0]], new.titles[match.new[0]]
    paths = old.blocks[match.old[0]].section, new.blocks[match.new[0]].section
    if (
        a == b
        or not (a and b)
        or not crossings >= {(a, a), (b, b)}
        or paths[0][:-1] != paths[1][:-1]
    ):
        return None
    is_series = a[-3:] == b[-3:] or (b, a) in crossings
    if is_series and len(a + b) <= 2 * _SHORT_HEADING and new.roles[match.new[0]] == "prose":
        return Reason("place", paths[0][-1:], paths[1][-1:])
    return None


def _supports(version: Version) -> dict[int, int]:
    """For each sentence that leans on another, the place of that heading, lead-in or sentence."""
    found, heading, colon = {}, -1, None
    for place, block in enumerate(version.blocks):
        if block.kind == "list item":
            is_own = colon is not None and version.blocks[colon] is block
            is_over = colon is not None and not _lies_under(
                block.clause, version.blocks[colon].clause
            )
            found[place] = heading if colon is None or is_own or is_over else colon
        elif block.kind not in ("furniture", "link"):
            heading, colon = place if block.kind == "heading" else heading, None
        if place and _LEANS_BACK.match(version.sentences[place].text):
            is_inside = version.blocks[place - 1] is block
            found.update({place: place - 1} if is_inside else {})
        if version.wordings[place].endswith(":"):
            colon = place
            found.pop(place, None)
    return found


def _lies_under(clause: str | None, outer: str | None) -> bool:
    return not clause or not outer or clause.startswith(outer)


def _other_cell(old: Version, new: Version, match: Partners, known: set[str]) -> Reason | None:
    """A text in another cell, or a row that fills other cells of a table of as many columns.

    A cell that is only called differently is not `known`: its new name is a change of its own.
    """
    blocks = a, b = old.blocks[match.old[0]], new.blocks[match.new[0]]
    if a.row and b.row and a.table is not None and b.table is not None:
        is_alike = old.document.tables[a.table].columns == new.document.tables[b.table].columns
        is_alike = is_alike and a.cells == b.cells and "header" not in (a.row.role, b.row.role)
        names = [_columns(row) for row in (a.row, b.row) if is_alike]
    else:
        names = [_cell(block) for block in blocks]
        names = names if known.issuperset(names) else []
    if len(names) < 2 or names[0] == names[1]:
        return None
    return Reason("column", (names[0],), (names[1],))


def _lasting_cells(version: Version, other: Version) -> set[str]:
    """The cells of one version whose row and column the other version also names."""
    blocks = [block for block in version.blocks if _cell(block)]
    texts = {t for b in other.blocks if blocks for t in (*b.cells, *_names(b))}
    return {_cell(block) for block in blocks if texts.issuperset(_names(block))}


def _names(block: Block) -> list[str]:
    return list(filter(None, (block.slot.label, *block.slot.heading))) if block.slot else []


def _cell(block: Block) -> str:
    """What the cell of a paragraph is called, or "" if it is in none."""
    if not block.slot or not block.slot.span:
        return ""
    column = [] if block.slot.heading else [f"column {block.slot.column + 1}"]
    return ", ".join(_names(block) + column)


def _columns(row: Row) -> str:
    spans = {cell.column: cell.span if cell in row.values else 1 for cell in row.cells}
    filled = (str(first + n + 1) for first, span in spans.items() for n in range(span))
    return f"column {', '.join(filled)}"
