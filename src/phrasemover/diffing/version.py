"""One version of a document, prepared for comparison with others."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from phrasemover.readers import Block, Document
from phrasemover.readers.rows import Row
from phrasemover.readers.sections import Headings
from phrasemover.readers.sentences import document_sentences, unwrap
from phrasemover.results.diff import Passage
from phrasemover.text.normalise import normalise
from phrasemover.text.tokens import Token, tokenize

Role = Literal["prose", "row", "furniture"]
"""How a sentence is compared: by what it claims, cell by cell, or as part of the page's layout."""

_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—―−〜", "''\"\"------~")
_BULLET = re.compile(r"^(?:[•・●■◆▪◦‣·]\s*|[-*+]\s+(?![\d$]))(?=\S)")
"""An empty box or ring is no bullet, since it may be a choice that was not ticked."""
_LOOSE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_SENTENCE_IN_CELL = re.compile(r"(?:\S+ ){11}\S*[a-z)]\.(?: |$)|^[^|]{24,}?。")
_AMBIGUOUS_LABEL = re.compile(r"([A-Za-z]{3,} )?(\d+(?:\.\d+)*)(?(1)[A-Z]?[.:]?)")
"""A label that could also be a quantity or a name, as in "2.5 GB" and "Chapter 11"."""


class Partners(NamedTuple):
    """Sentences of the old version, and those of the new one that they became."""

    old: range
    new: range

    @staticmethod
    def between(old: int, new: int) -> "Partners":
        return Partners(single(old), single(new))


def single(place: int) -> range:
    """The run of one sentence."""
    return range(place, place + 1)


def enclosing(section: Headings) -> list[Headings]:
    """The path of a section and of each one that encloses it, outermost first."""
    return [section[:depth] for depth in range(1, len(section) + 1)]


class Version:
    """A document's sentences. What is worked out for one of them is kept for later comparisons."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.sentences = document_sentences(document)
        self.blocks: list[Block] = [document.blocks[s.block] for s in self.sentences]
        """The block of each sentence."""
        self.roles = [_role(block) for block in self.blocks]
        self.titles = [letters("".join(block.section[-1:])) for block in self.blocks]
        """The heading over each sentence, without its numbers."""
        self.wordings = [
            wording(_with_bars(block.row) if block.row else sentence.text)
            for sentence, block in zip(self.sentences, self.blocks, strict=True)
        ]
        self._lines: dict[range, str] = {}
        self._tokens: dict[range, tuple[Token, ...]] = {}

    def __len__(self) -> int:
        return len(self.sentences)

    def place(self, run: range) -> Passage:
        first, last, block = self.sentences[run[0]], self.sentences[run[-1]], self.blocks[run[0]]
        page = self.document.page_at(first.start) or block.page
        return Passage(
            *(first.start, last.end, run, first.block, block.section, page),
            *(block.kind, block.caption, block.clause),
        )

    def written(self, run: range) -> str:
        """The sentences as the document has them, with their line breaks."""
        return self.document.readable[self.sentences[run[0]].start : self.sentences[run[-1]].end]

    def line(self, run: range) -> str:
        """The sentences on one line."""
        if run not in self._lines:
            self._lines[run] = unwrap(self.written(run))[0]
        return self._lines[run]

    def label(self, run: range) -> str:
        """The number of the heading or clause that the line begins with, or ""."""
        block, line = self.blocks[run[0]], self.line(run)
        label = " ".join((block.label or "").split())
        opens = self.sentences[run[0]].start == block.start and line.startswith(label)
        return label if opens and any(map(str.isalnum, label)) and self._is_in_series(label) else ""

    def body(self, run: range) -> str:
        """What the sentences say: the line without its label, unless that is all of it."""
        line = self.line(run)
        return line[len(self.label(run)) :].lstrip() or line

    def tokens(self, run: range) -> tuple[Token, ...]:
        """The tokens of the body."""
        if run not in self._tokens:
            self._tokens[run] = tokenize(self.body(run))
        return self._tokens[run]

    def columns(self, run: range) -> list[int]:
        """The columns in which a table row has values."""
        row = self.blocks[run[0]].row
        return [cell.column for cell in row.values] if row else []

    def has_page_number(self, place: int) -> bool:
        """Whether a number in furniture counts pages: it is alone, varies, or is in a list."""
        key = letters(self.wordings[place])
        beside = range(max(place - 2, 0), min(place + 3, len(self)))
        entries = sum(
            self.roles[n] == "furniture" and self.wordings[n][-1:].isdigit() for n in beside
        )
        return not key.strip("ivxf") or len(self._copies[key]) > 1 or entries > 2

    @cached_property
    def _copies(self) -> dict[str, set[str]]:
        """The different texts of the furniture, by their letters."""
        copies = defaultdict(set)
        for text, role in zip(self.wordings, self.roles, strict=True):
            if role == "furniture":
                copies[letters(text)].add(text)
        return copies

    def _is_in_series(self, label: str) -> bool:
        """Whether a label is surely one: it is unambiguous, or has a parent or a neighbour."""
        if not (number := _number(label)):
            return True
        word, *outer, last = number
        neighbours = [(word, *outer, last + step) for step in (-1, 1)]
        return not self._numbers.isdisjoint([*neighbours, (word, *outer), (*number, 1)])

    @cached_property
    def _numbers(self) -> set[tuple]:
        labels = (block.label.rstrip(".．") for block in self.document.blocks if block.label)
        return set(filter(None, map(_number, labels)))


def _number(label: str) -> tuple:
    """The word and the numbers of an ambiguous label, as ("section", 4, 2); else nothing."""
    found = _AMBIGUOUS_LABEL.fullmatch(label)
    return ((found[1] or "").lower(), *map(int, found[2].split("."))) if found else ()


def _with_bars(row: Row) -> str:
    """A bar for every column, since in plain text only white space shows which cells are empty."""
    ends = [1, *(cell.column + cell.span for cell in row.cells)]
    gaps = (max(cell.column - end, 0) for cell, end in zip(row.cells, ends, strict=False))
    return " | ".join("| " * gap + cell.text for gap, cell in zip(gaps, row.cells, strict=True))


def _role(block: Block) -> Role:
    if block.row:
        return "prose" if any(map(_SENTENCE_IN_CELL.search, block.cells)) else "row"
    return "furniture" if block.kind == "furniture" else "prose"


@lru_cache(maxsize=8_192)
def letters(text: str) -> str:
    """The letters of a text in lower case, which stay the same when it is renumbered."""
    return "".join(filter(str.isalpha, normalise(text).text.casefold()))


@lru_cache(maxsize=8_192)
def wording(text: str) -> str:
    """A key that is equal for texts that differ only in typesetting.

    That is spacing, line breaks, the width of letters, bullets, the borders of cells, and the
    style of quotes and dashes.
    """
    plain = normalise(unwrap(text)[0]).text.translate(_TYPOGRAPHY).replace(" | ", " ")
    return _LOOSE_SPACE.sub("", _BULLET.sub("", " ".join(plain.split())))
