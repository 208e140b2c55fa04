"""The unit of each figure in a table, from its row, its column or the table's caption."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from phrasemover.readers.document import Block
from phrasemover.readers.rows import Cell, Row, Table

_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALES |= {"千": 10**3, "万": 10**4, "百万": 10**6, "億": 10**8, "十億": 10**9, "兆": 10**12}
_SCALE = re.compile("|".join(sorted(_SCALES, key=len, reverse=True)))
_SIZE = "(?:thousand|million|billion|trillion)"
_COUNTED = r"(?:百万|十億|[千万億兆])?(?:米?ドル|ユーロ|[円株人名倍件個台％%])"
UNIT = re.compile(
    rf"(?i)\b(?:in (?:[$€£¥]|US\$|USD )?{_SIZE}s?|{_SIZE}s of (?:[\w.]+ )?(?:dollars|yen|euros))\b"
    rf"|(?<=\()[$€£¥]? ?{_SIZE}s(?=[),])|[$€£¥]'?000s?\b"
    rf"|(?<=[(（:：]) ?{_COUNTED}(?=[)）、]|$)"
)
_BRACKETED = re.compile(r"[(（]([^()（）]*)[)）]")
_PER_UNIT = re.compile(
    r"(?i)per[- ](?:[\w-]+ ){0,2}(?:share|unit|RSU)|\bEPS\b|exercise price|grant[- ]date fair value"
    r"|percent|%|\bratio\b|\(in (?:years|dollars)\)|[1１一]株当た?り"
)
_COUNT = re.compile(
    r"(?i)\((?:in )?(?:number|no\.|#|count|days|months|years|times|x|FTEs?)\)|^days\b"
    r"|(?:\bnumber|\bno\.|#) of (?!.*\b(?:shares|units|options|awards|warrants|[PR]SUs)\b)"
    r"|\bheadcount\b|^(?:total |average |full-time )*employees$|(?:(?<![株式口])数|人員|率)$"
)
"""The label of a count, a length of time or a multiple, which no unit of money applies to."""
_MONEY = re.compile(r"(?i)[$€£¥円]|ドル|\b(?:dollars|euros|yen|USD)\b")
_RATE = re.compile(r"(?i)\bper\b|\baverage\b.*\bprice\b|当た?り|単価")
_CENTS = re.compile(r"\.\d\d\b")
_SHARES = re.compile(r"(?i)\bshares\b|\bRSUs\b")
_SHARES_UNIT = re.compile(rf"(?i)\bshares\b[^;]*?(in {_SIZE}s)")
_NOT_AN_AMOUNT = re.compile(r"[%％]|^(?:19|20)\d\d$|[^\W\d]{2}|[年月]")
_CAPTION_BLOCKS = 4
"""A statement's title, its unit and "(Unaudited)" may each take a line above the table."""


def with_units(blocks: Sequence[Block]) -> tuple[tuple[Block, ...], tuple[Table, ...]]:
    """The blocks with a unit for each figure, and the tables that their rows make up."""
    places: dict[int, list[int]] = {}
    for position, block in enumerate(blocks):
        if block.table is not None:
            places.setdefault(block.table, []).append(position)
    finished, tables = list(blocks), list[Table]()
    for positions in places.values():
        rows = [row for position in positions if (row := blocks[position].row)]
        above = _blocks_above(blocks, positions[0])
        titles = [text for text in above if not _BRACKETED.fullmatch(text)]
        heads = [cell.text for row in rows[:6] for cell in row.cells if _heads_all(cell, row)]
        unit = next(filter(None, map(_printed_unit, heads + above)), "")
        columns = max(cell.column + cell.span for row in rows for cell in row.cells)
        if not above and tables and tables[-1].columns == columns:  # It goes on after a page break.
            titles, unit = [tables[-1].caption], unit or tables[-1].unit
        tables.append(Table(tuple(positions), columns, titles[0] if titles else "", unit))
        has_money = any(map(_MONEY.search, (unit, *(c.text for row in rows for c in row.cells))))
        for position, row in zip(positions, rows, strict=True):
            if row.values:
                is_count = has_money and _COUNT.search(row.label)
                cells = tuple(
                    _with_unit(cell, row, "" if is_count and not _MONEY.search(cell.text) else unit)
                    for cell in row.cells
                )
                finished[position] = replace(blocks[position], row=replace(row, cells=cells))
    return tuple(finished), tuple(tables)


def _blocks_above(blocks: Sequence[Block], position: int) -> list[str]:
    """The texts that may be a table's caption, nearest first: back to a sentence or a table."""
    texts: list[str] = []
    for block in reversed(blocks[max(0, position - 3 * _CAPTION_BLOCKS) : position]):
        if block.row or len(texts) == _CAPTION_BLOCKS:
            break
        if block.kind not in ("furniture", "link"):
            texts.append(re.split(r"(?<=[a-z]{2}\.) (?=[A-Z])|(?<=。)(?=.)", block.text)[-1])
            if block.text.endswith((".", ":", "。")):
                break
    return texts


def _heads_all(cell: Cell, row: Row) -> bool:
    return row.role != "data" and (cell.column == 0 or len(row.cells) == 1)


@lru_cache(maxsize=1024)
def _printed_unit(text: str) -> str:
    found = UNIT.search(text)
    if not found:
        return ""
    return next((part for part in _BRACKETED.findall(text) if found[0] in part), found[0]).strip()


def _is_unit(text: str) -> bool:
    return bool(_printed_unit(text) and _BRACKETED.fullmatch(text))


def _with_unit(cell: Cell, row: Row, table_unit: str) -> Cell:
    if cell.column < row.label_columns:
        return cell
    near = (row.label, *reversed(cell.heading), *reversed(row.group))
    # No caption scales a rate that is printed in cents, such as "$71.20" per barrel.
    if _CENTS.search(cell.text) and any(map(_RATE.search, near)):
        table_unit = ""
    near = (*(text for text in near if _printed_unit(text) in ("%", "％")), *near)
    unit = "" if _NOT_AN_AMOUNT.search(cell.text) else _unit(near, "$" in cell.text, table_unit)
    size = _SCALE.search(unit)
    scale = _SCALES[size[0]] if size else 1000 if "000" in unit else 1
    if cell.fact and cell.fact.scale != scale and (cell.fact.scale > 1 or scale > 1):
        scale = max(1, cell.fact.scale)
        words = [word for word, size in _SCALES.items() if size == scale]
        in_yen = cell.fact.unit == "JPY" and not row.label.isascii()
        unit = "" if not words else f"{words[-1]}円" if in_yen else f"in {words[0]}s"
    heading = tuple(text for text in cell.heading if not _is_unit(text))
    return Cell(cell.text, cell.column, cell.span, cell.start, heading, unit, scale, cell.fact)


@lru_cache(maxsize=64)
def _unit(near: Sequence[str], is_money: bool, table_unit: str) -> str:
    """The nearest statement of a unit decides: the row's, the column's, then the table's."""
    stated = next(filter(None, map(_printed_unit, near)), "")
    if stated and "except" not in stated:
        table_unit, near = stated, near[: next(i for i, t in enumerate(near) if stated in t)]
    if not (table_unit := stated or table_unit):
        return ""
    near = [text for text in near if not _printed_unit(text)]
    for text in near:
        counted = _SHARES.search(text) and not is_money
        if counted and (for_shares := _SHARES_UNIT.search(table_unit)):
            if not re.search(r"(?i)\bstock\b.*\bshares\b", text):  # The row of a class of stock.
                return for_shares[1].lower()
        elif counted and re.search(r"(?i)except.*(?<!per[- ])\bshares?\b", table_unit):
            return ""
        elif counted:
            break
        elif _is_unscaled(text, table_unit):
            return ""
    found = UNIT.search(f"({table_unit})")
    return found[0].strip().lower() if found else ""


@lru_cache(maxsize=1024)
def _is_unscaled(label: str, table_unit: str) -> bool:
    return bool(_PER_UNIT.search(label)) or _is_excepted(label, table_unit)


def _is_excepted(label: str, table_unit: str) -> bool:
    """Whether "except" in a caption names the label, or exempts rates and the label is one."""
    exceptions = table_unit.lower().partition("except")[2]
    names = re.split(r",|\b(?:and|for|data|amounts|figures|numbers? of)\b", exceptions)
    named = [name.strip() for name in names if name.strip() and "share" not in name]
    is_named = label.lower().removeprefix("number of ").startswith((*named,))
    return is_named or bool(exceptions and " per " in label)
