"""A document as passages that can each be read alone."""

from collections.abc import Iterator

from phrasemover.checking.accounts import with_parents_part
from phrasemover.checking.context import opening_pronoun
from phrasemover.checking.rows import row_texts
from phrasemover.readers import Block, Document
from phrasemover.readers.sentences import document_sentences, unwrap
from phrasemover.results.check import Passage


def document_passages(document: Document, file: str | int | None = None) -> list[Passage]:
    """The sentences, headings and table rows, without running heads and list numbers."""
    passages: list[Passage] = []
    lead_in = antecedent = ""
    statements = list(statements_of(document))
    sections = with_parents_part(block.section for *_, block in statements)
    for (text, start, end, block), section in zip(statements, sections, strict=True):
        is_new_section = bool(passages) and passages[-1].section != section
        if is_new_section or (block.kind != "list item" and block.label is None):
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
        passages.append(Passage(text, file, section, page, start, end, lead=lead, **source))  # type: ignore[arg-type]
        if is_lead_in(text):
            lead_in = text
        elif text.endswith((".", "。")) and completes_lead(passages[-1]):
            lead_in = ""  # the last item of a list that is one sentence
    return passages


def is_lead_in(text: str) -> bool:
    """Whether the text opens a list, without which it is incomplete."""
    return text.endswith((":", ":-", "：", "—"))


def completes_lead(passage: Passage) -> bool:
    """Whether the passage is an item of a list that is one sentence with its lead-in."""
    return is_lead_in(passage.lead) and not passage.text[0].isupper()


def statements_of(document: Document) -> Iterator[tuple[str, int, int, Block]]:
    """Each sentence or table row on one line, with its span and its block."""
    rows = row_texts(document)
    for sentence in document_sentences(document):
        block, start = document.blocks[sentence.block], sentence.start
        if block.kind == "list item":
            start = max(start, block.start + len(block.label or ""))
        written = document.readable[start : sentence.end].lstrip()
        is_header = block.row and block.row.role != "data" and _has_data(document, block)
        if block.kind in ("furniture", "link") or is_header or not any(map(str.isalnum, written)):
            continue
        text = rows.get(sentence.block, written)
        yield unwrap(text)[0].strip(), sentence.end - len(written), sentence.end, block


def _has_data(document: Document, block: Block) -> bool:
    """Whether its table has rows that repeat a header's words in their own text."""
    rows = () if block.table is None else document.tables[block.table].rows
    return any((row := document.blocks[position].row) and row.values for position in rows)
