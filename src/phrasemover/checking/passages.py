"""A document as passages that can each be read alone."""

import re
from collections.abc import Iterator

from phrasemover.checking.context import opening_pronoun
from phrasemover.readers import Block, Document
from phrasemover.readers.rows import Cell, Row
from phrasemover.readers.sentences import document_sentences, unwrap
from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import tokenize

CELL_JOINER, HEADING_JOINER, GROUP_JOINER = " | ", ": ", " › "
"""A table row is written "Net income | 2025: $72,880 million | 2024: $29,760 million"."""

_SCALES = {10**3: " thousand", 10**6: " million", 10**9: " billion"}
_JAPANESE_SCALES = {10**3: "千", 10**4: "万", 10**6: "百万", 10**8: "億", 10**9: "十億"}
_FIGURE = re.compile(r"([$€£¥]?)\s*([-−△▲(]?)\s*([$€£¥]?)\s*(\d[\d,.]*)\s*\)?\s*(%?)\)?")


def document_passages(document: Document, file: str | int | None = None) -> list[Passage]:
    """The sentences, headings and table rows, without running heads and list numbers."""
    passages = []
    lead_in = antecedent = ""
    for text, start, end, block in statements_of(document):
        if block.kind != "list item" and block.label is None:
            lead_in = ""
        lead = lead_in
        if block.table is not None:
            lead = document.tables[block.table].caption
        elif opening_pronoun(text):
            lead = antecedent
        else:
            antecedent = text
        page = document.page_at(start) or block.page
        source = {"company": document.company, "period": document.period}
        passages.append(Passage(text, file, block.section, page, start, end, lead=lead, **source))  # type: ignore[arg-type]
        if text.endswith((":", ":-", "：", "—")):
            lead_in = text
        elif text.endswith((".", "。")) and lead and not text[0].isupper():
            lead_in = ""  # the last item of a list that is one sentence
    return passages


def statements_of(document: Document) -> Iterator[tuple[str, int, int, Block]]:
    """Each sentence or table row on one line, with its span and its block."""
    column_dates: dict[int | None, dict[int, str]] = {}
    for sentence in document_sentences(document):
        block, start = document.blocks[sentence.block], sentence.start
        if block.kind == "list item":
            start = max(start, block.start + len(block.label or ""))
        text = written = document.readable[start : sentence.end].lstrip()
        is_header = block.row and block.row.role != "data" and _has_data(document, block)
        if block.kind in ("furniture", "link") or is_header or not any(map(str.isalnum, written)):
            continue
        if block.row and block.row.values:
            text = _row_text(block.row, column_dates.get(block.table, {}))
            column_dates.setdefault(block.table, _column_dates(block.row))
        yield unwrap(text)[0].strip(), sentence.end - len(written), sentence.end, block


def _column_dates(first: Row) -> dict[int, str]:
    """Where the columns are numbered terms, a first row of dates says when each of them ended."""
    for cell in first.values:
        kinds = [token.quantity and token.quantity.kind for token in tokenize(cell.text)]
        if kinds != ["date"] or len(first.values) < 2:
            return {}
    is_terms = all(re.search(r"\d", " ".join(cell.heading)) for cell in first.values)
    return {cell.column: cell.text for cell in first.values if is_terms}


def _has_data(document: Document, block: Block) -> bool:
    """Whether its table has rows that repeat a header's words in their own text."""
    rows = () if block.table is None else document.tables[block.table].rows
    return any((row := document.blocks[position].row) and row.values for position in rows)


def _row_text(row: Row, dates: dict[int, str]) -> str:
    cells = [
        (" ".join((*cell.heading, dates.get(cell.column, ""))).strip(), _with_unit(cell))
        for cell in row.values
    ]
    said = [HEADING_JOINER.join(filter(None, cell)) for cell in cells]
    return CELL_JOINER.join(filter(None, (row.name, *said)))


def _with_unit(cell: Cell) -> str:
    """In a table of millions, "$(500)" is "-$500 million"."""
    if not (figure := _FIGURE.fullmatch(cell.text)):
        return cell.text
    before, minus, after, digits, percent = figure.groups()
    written = f"{'-' if minus else ''}{before or after}{digits}{percent}"
    if is_japanese(cell.unit):
        return written + _JAPANESE_SCALES.get(cell.scale, "") + ("円" if "円" in cell.unit else "")
    return written + _SCALES.get(cell.scale, "")
