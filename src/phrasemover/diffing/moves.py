"""The moves that change what a sentence means: to another list, heading, antecedent or cell."""

import re
from collections.abc import Sequence

from phrasemover.diffing.version import Partners, Version, letters, single
from phrasemover.readers import Block
from phrasemover.readers.rows import Row
from phrasemover.results.diff import Reason

_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|Such|Th(?:is|ese) [a-z]+)\b|これ[はらに]|当該|同社")
_SHORT_HEADING, _DEEPEST_LIST = 30, 20
_ENDING = 3
"""In letters."""

Setting = tuple[str, ...]
"""The texts that a sentence takes part of its meaning from."""


def find_moves(old: Version, new: Version, matches: Sequence[Partners]) -> dict[Partners, Reason]:
    """The matches whose setting is another one now, although both versions have both settings.

    A setting that is only worded differently is no move, since its edit is reported by itself.
    """
    settings = _settings(old), _settings(new)
    lasting = _texts(old) & _texts(new) | {"column"}
    crossings = {(old.titles[match.old[0]], new.titles[match.new[0]]) for match in matches}
    moves = {}
    for match in matches:
        blocks = old.blocks[match.old[0]], new.blocks[match.new[0]]
        a, b = (found.get(run[0], ()) for found, run in zip(settings, match, strict=True))
        keys = [*map(_key, a)], [*map(_key, b)]
        if a and b and keys[0] != keys[1] and lasting.issuperset(map(letters, a + b)):
            kind = "column" if blocks[1].slot else "place"
            moves[match] = Reason(kind, (", ".join(a),), (", ".join(b),))
        elif reason := _other_columns(old, new, match) or _rival(old, new, match, crossings):
            moves[match] = reason
    return moves


def _settings(version: Version) -> dict[int, Setting]:
    """A list item has its lead-in or heading, a cell its row and column, "It" its antecedent."""
    found: dict[int, Setting] = {}
    heading: Setting = ()
    colons: list[int] = []
    for place, block in enumerate(version.blocks):
        body = version.body(single(place))
        if block.kind == "list item":
            lead_ins = [n for n in colons if _leads(version.blocks[n], block)]
            found[place] = (version.body(single(lead_ins[-1])),) if lead_ins else heading
        elif block.kind not in ("furniture", "link"):
            heading, colons = (body,) if block.kind == "heading" else heading, []
        if block.slot and block.slot.span:
            column = block.slot.heading or (f"column {block.slot.column + 1}",)
            found[place] = tuple(filter(None, (block.slot.label, *column)))
        elif place and version.blocks[place - 1] is block and _LEANS_BACK.match(body):
            found[place] = (version.body(single(place - 1)),)
        if version.wordings[place].endswith(":"):
            colons = [*colons[-_DEEPEST_LIST:], place]
            found.pop(place, None)
    return found


def _leads(lead_in: Block, item: Block) -> bool:
    is_under = not item.clause or item.clause.startswith(lead_in.clause or "")
    return lead_in is not item and is_under


def _key(text: str) -> str:
    """Without the numbers that a new period or a renumbering changes, but with a column's."""
    return text if text.startswith("column ") else letters(text)


def _texts(version: Version) -> set[str]:
    """The letters of everything that could be part of a setting."""
    texts = [version.body(single(place)) for place in range(len(version))]
    for block in version.document.blocks:
        texts += [*block.cells, *((block.slot.label, *block.slot.heading) if block.slot else ())]
    return {letters(text) for text in texts if text}


def _rival(
    old: Version, new: Version, match: Partners, crossings: set[tuple[str, str]]
) -> Reason | None:
    """A move between two short headings of one series, as from "Buyer's duties" to "Seller's".

    They are a series if they end alike, or if sentences went both ways between them.
    """
    a, b = old.titles[match.old[0]], new.titles[match.new[0]]
    before, after = old.blocks[match.old[0]].section, new.blocks[match.new[0]].section
    if a == b or before[:-1] != after[:-1] or not crossings >= {(a, a), (b, b)}:
        return None
    is_series = a[-_ENDING:] == b[-_ENDING:] or (b, a) in crossings
    is_short = all(0 < len(title) <= _SHORT_HEADING for title in (a, b))
    is_prose = new.roles[match.new[0]] == "prose"
    return Reason("place", before[-1:], after[-1:]) if is_series and is_short and is_prose else None


def _other_columns(old: Version, new: Version, match: Partners) -> Reason | None:
    """A row that has the same cells in other columns of a table of as many columns."""
    a, b = old.blocks[match.old[0]], new.blocks[match.new[0]]
    if not (a.row and b.row) or a.table is None or b.table is None or a.cells != b.cells:
        return None
    is_alike = old.document.tables[a.table].columns == new.document.tables[b.table].columns
    if not is_alike or "header" in (a.row.role, b.row.role) or _columns(a.row) == _columns(b.row):
        return None
    return Reason("column", (_columns(a.row),), (_columns(b.row),))


def _columns(row: Row) -> str:
    spans = {cell.column: cell.span if cell in row.values else 1 for cell in row.cells}
    filled = (str(first + n + 1) for first, span in spans.items() for n in range(span))
    return f"column {', '.join(filled)}"
