"""The moves that change what a sentence means: to another list, row or column."""

from collections.abc import Sequence

from phrasemover.diffing.version import Partners, Version, letters, single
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
    moves = {}
    for match in matches:
        a, b = (found.get(run[0], -1) for found, run in zip(lead_ins, match, strict=True))
        if len({names[0].get(a), names[1].get(b)} & lasting) == 2:
            moves[match] = Reason("place", (old.body(single(a)),), (new.body(single(b)),))
        elif reason := _other_cell(old, new, match):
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


def _other_cell(old: Version, new: Version, match: Partners) -> Reason | None:
    """The cells that a row fills in a table of as many columns, or the cell that a text is in."""
    sides = [
        (version, version.blocks[run[0]]) for version, run in zip((old, new), match, strict=True)
    ]
    places = []
    for version, block in sides:
        if block.row and block.row.role != "header" and block.table is not None:
            size = version.document.tables[block.table].columns
            spans = {c.column: c.span if c in block.row.values else 1 for c in block.row.cells}
            filled = [first + n + 1 for first, span in spans.items() for n in range(span)]
            places.append(((size, block.cells), f"column {', '.join(map(str, filled))}"))
        elif block.slot and block.slot.span:
            places.append(((), f"column {block.slot.column + 1}"))
    if len(places) < 2 or places[0][0] != places[1][0] or places[0][1] == places[1][1]:
        return None
    return Reason("column", (places[0][1],), (places[1][1],))
