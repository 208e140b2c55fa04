"""XBRL instances, such as EDINET's: text blocks that hold HTML, shorter texts, and figures."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from phrasemover.readers.columns import GridCell
from phrasemover.readers.cover import STATED_NAMES
from phrasemover.readers.drafts import Draft, Reading
from phrasemover.readers.facts import Contexts, number
from phrasemover.readers.grid import grid_drafts
from phrasemover.readers.html import read_html
from phrasemover.readers.rows import Fact
from phrasemover.readers.xml import local_name, parse_xml
from phrasemover.text.characters import tidy

_STRUCTURE = ("context", "unit", "schemaRef", "linkbaseRef", "roleRef", "arcroleRef")
_MARKUP = re.compile(r"<(?:p|div|span|table|h\d|br)\b")
_PRINTED_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")
_LONGEST_VALUE = 60
_NOTHING_TO_REPORT = 20
"""A text this short, such as 該当事項はありません。, may well stand in two places."""


class Figure(NamedTuple):
    row: str
    column: str
    text: str
    fact: Fact


class Nesting:
    """A filing tags a section, and then parts of it again. Those are to be read only once."""

    def __init__(self) -> None:
        self._enclosing = ""

    def repeats(self, text: str, is_block: bool) -> bool:
        letters = re.sub(r"[\s|]", "", text)
        start = self._enclosing.find(letters)
        if letters == self._enclosing and len(letters) < _NOTHING_TO_REPORT:
            start = -1
        rest = self._enclosing[start + len(letters) :][:1]
        if start >= 0 and not (is_block and letters[-1:].isdigit() and rest.isdigit()):
            return True
        if is_block:
            self._enclosing = letters
        return False


def read_xbrl(data: bytes, reading: Reading) -> list[Draft]:
    """The texts in order, and then the figures that they do not show."""
    root, contexts, nesting = parse_xml(data), Contexts(), Nesting()
    for element in root.iterchildren("{*}context", "{*}unit"):
        parts = ((part.tag, part.text or "") for part in element.iter("{*}*"))
        contexts.define(local_name(element.tag), element.get("id", ""), parts)
    is_edinet = any(key and key.startswith("jpdei") for key in root.nsmap)
    drafts: list[Draft] = []
    figures: list[Figure] = []
    children = (
        child for child in root.iterchildren("{*}*") if local_name(child.tag) not in _STRUCTURE
    )
    for element in (element for child in children for element in child.iter("{*}*")):
        name, text = local_name(element.tag), (element.text or "").strip()
        if name in STATED_NAMES:
            reading.stated.setdefault(name, text)
        if name.endswith("TextBlock") or _MARKUP.search(text):
            found = read_html(text, reading, contexts, paged=False) if text else []
            if found and not nesting.repeats("".join(draft.text for draft in found), True):
                # The headings above a text block are not tagged.
                found[0].restarts = name.endswith("TextBlock")
                drafts += found
        elif not text or (
            number(text) is None
            and (is_edinet or len(text) > _NOTHING_TO_REPORT)
            and nesting.repeats(text, False)
        ):
            continue
        elif len(text) > _LONGEST_VALUE or text.endswith((".", "。")):
            # EDINET's sentences stand under a text block's heading. Elsewhere only a name says what
            # one is about.
            drafts += [] if is_edinet else [Draft(spaced(name), level=1)]
            drafts.append(Draft(tidy(text)))
        else:
            keys = (element.get("contextRef", ""), element.get("unitRef", ""))
            decimals = element.get("decimals", "")
            scale = 10 ** int(decimals[1:]) if re.fullmatch(r"-\d", decimals) else 1
            concept = f"{element.prefix}:{name}" if element.prefix else name
            figures.append(_figure(contexts.fact(concept, *keys, number(text), scale), text))
    if is_edinet:
        figures = [figure for figure in figures if not figure.text.startswith("※")]  # note marks
        figures = _not_printed(figures, drafts)
    if figures:
        drafts.append(Draft("Tagged facts", level=1, restarts=True))
    return drafts + figure_tables(figures)


def spaced(name: str) -> str:
    """A concept's name as words: "Net Sales" for jppfs_cor:NetSales."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", local_name(name).removesuffix("Member"))


def _figure(fact: Fact, text: str) -> Figure:
    row = " › ".join(map(spaced, (*fact.members, fact.concept)))
    row += f" ({fact.unit})" if fact.unit else ""
    period = " to ".join(str(day) for day in (fact.start, fact.end) if day)
    shown = f"{fact.value:,}" if fact.value is not None and fact.unit else tidy(text)
    return Figure(row, period, shown, fact)


def _not_printed(figures: list[Figure], drafts: list[Draft]) -> list[Figure]:
    """EDINET's text blocks print its figures too. A cell gets the one fact that it can be."""
    printed = set(_PRINTED_FIGURE.findall(" ".join(draft.text for draft in drafts)))
    facts: dict[str, set[Fact]] = {}
    others = []
    for figure in figures:
        if forms := printed.intersection(printed_forms(figure.fact.value)):
            facts.setdefault(max(forms, key=len), set()).add(figure.fact)
        else:
            others.append(figure)
    known = {text: found.pop() for text, found in facts.items() if len(found) == 1 and "," in text}
    for draft in drafts:
        if draft.row:
            cells = (
                replace(cell, fact=fact) if (fact := known.get(cell.text.lstrip("△"))) else cell
                for cell in draft.row.cells
            )
            draft.row = replace(draft.row, cells=tuple(cells))
    return others


def printed_forms(value: Decimal | None) -> list[str]:
    """The ways to print a value: in full, in thousands, in millions or as a percentage."""
    if value is None:
        return []
    size = abs(value)
    forms = [
        f"{size:,}",
        *(f"{size / unit:,f}" for unit in (10**3, 10**6) if size >= unit and not size % unit),
    ]
    return [*forms, f"{size.scaleb(2):,f}"] if size % 1 else forms


def figure_tables(figures: Iterable[Figure]) -> list[Draft]:
    """A row for each label, in a table with the rows next to it that have the same columns."""
    rows: dict[tuple[str, int], dict[str, Figure]] = {}
    copies: dict[tuple[str, str], list[str]] = {}
    for figure in figures:
        seen = copies.setdefault((figure.row, figure.column), [])
        if figure.text not in seen[-20:]:
            rows.setdefault((figure.row, len(seen)), {})[figure.column] = figure
            seen.append(figure.text)
    grids: list[list[list[GridCell]]] = []
    columns: list[str] = []
    for (label, _), row in rows.items():
        if not grids or not set(row) <= set(columns):
            columns = list(row)
            heads = enumerate(columns, 1)
            grids.append([[GridCell([Draft(text)], i, i + 1, header=True) for i, text in heads]])
        grids[-1].append([GridCell([Draft(label)], 0, 1)])
        for i, column in enumerate(columns, 1):
            if found := row.get(column):
                fact = replace(found.fact, scale=1)
                grids[-1][-1].append(GridCell([Draft(found.text)], i, i + 1, fact=fact))
    return [draft for grid in grids for draft in grid_drafts(grid)]
