"""The moves that change what a sentence means: to another list, row or column."""

from collections.abc import Sequence

from phrasemover.diffing.version import Partners, Version, letters, single
from phrasemover.readers import Block
from phrasemover.readers.rows import Row
from phrasemover.results.diff import Reason


def find_moves(old: Version, new: Version, matches: Sequence[Partners]) -> dict[Partners, Reason]:
    """An item has moved if its old lead-in and its new one each stand in both versions."""
    lead_ins = _lead_ins(old), _lead_ins(new)
    names = [
        {place: letters(version.body(single(place))) for place in set(found.values()) - {-1}}
        for version, found in zip((old, new), lead_ins, strict=True)
    ]
    lasting = {
        letters(old.body(match.old))
        for match in matches
        if (match.old[0] in names[0] or match.new[0] in names[1])
        and letters(old.body(match.old)) == letters(new.body(match.new))
    }
    cells = _lasting_cells(old, new) | _lasting_cells(new, old)
    moves = {}
    for match in matches:
        a, b = (found.get(run[0], -1) for found, run in zip(lead_ins, match, strict=True))
        if len({names[0].get(a), names[1].get(b)} & lasting) == 2:
            moves[match] = Reason("place", (old.body(single(a)),), (new.body(single(b)),))
        elif reason := _other_cell(old, new, match, cells):
            moves[match] = reason
    return moves


def _lead_ins(version: Version) -> dict[int, int]:
    """For the sentences of list items, the place of the heading or colon that they complete."""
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
