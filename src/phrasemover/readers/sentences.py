"""Sentences of English and Japanese documents. Only white space lies between them."""

import re
from itertools import pairwise
from typing import NamedTuple

from phrasemover.readers import Document, text_document
from phrasemover.text.hyphens import LINE_END_HYPHEN, Spelling
from phrasemover.text.sentence_ends import CJK, sentence_ends

_JAPANESE = re.compile(f"[{CJK}]")
_GAP = re.compile(rf"{LINE_END_HYPHEN.pattern}|\s{{2,}}|[^\S ]")


class Sentence(NamedTuple):
    text: str
    """As written, line breaks included; a page number or running head inside it is blanked."""
    start: int
    end: int
    block: int
    """The position of its block in the document, counted from 0."""


def split_sentences(text: str) -> list[Sentence]:
    return document_sentences(text_document(text))


def document_sentences(document: Document) -> list[Sentence]:
    """The sentences of every block. A heading, a table row or furniture is one sentence."""
    sentences = []
    for position, block in enumerate(document.blocks):
        text = document.readable[block.start : block.end]
        ends = sentence_ends(text) if block.kind in ("paragraph", "list item") else ()
        for start, end in pairwise([0, *ends, len(text)]):
            if written := text[start:end].strip():
                start = block.start + text.index(written[0], start)
                sentences.append(Sentence(written, start, start + len(written), position))
    return sentences


def unwrap(text: str) -> tuple[str, list[int]]:
    """The text on one line, and where each of its characters was.

    Japanese gains no spaces, and a word that a line end broke is whole again.
    """
    spelling = Spelling(text)
    parts: list[str] = []
    places: list[int] = []
    done = 0
    for gap in _GAP.finditer(text):
        start, end = gap.span()
        if gap[1]:
            filler = spelling.joint(gap)
        else:
            wraps = "\n" in gap[0] or "\r" in gap[0]
            beside = text[start - 1 : start] + text[end : end + 1]
            filler = "" if wraps and _JAPANESE.search(beside) else " "
        parts += [text[done:start], filler]
        places += range(done, start + len(filler))
        done = end
    return "".join(parts) + text[done:], [*places, *range(done, len(text))]
