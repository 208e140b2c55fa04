"""One version of a document, prepared for comparison with others."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from phrasemover.diffing.routine import is_page_line
from phrasemover.readers import Block, Document
from phrasemover.readers.sentences import document_sentences, unwrap
from phrasemover.results.diff import Passage
from phrasemover.scoring.measure import Measure
from phrasemover.text.facts import Statement
from phrasemover.text.normalise import normalise
from phrasemover.text.rewrites.tokens import Token, tokenize

_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—―−〜", "''\"\"------~")
_BULLET = re.compile(r"^(?:[•・●○■□◆◇▪◦‣·]\s*|[-*+]\s+)(?=\S)")
_LOOSE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_SENTENCE_IN_CELL = re.compile(r"(?:\S+ ){11}\S*[a-z)]\.(?: |$)|[^|]{24}。")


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


class Version:
    """A document's sentences. What is worked out for one of them is kept for later comparisons."""

    def __init__(self, document: Document, lang: str) -> None:
        self.document, self.lang = document, lang
        self.sentences = document_sentences(document)
        self.blocks: list[Block] = [document.blocks[s.block] for s in self.sentences]
        """The block of each sentence."""
        self.roles = [_role(block) for block in self.blocks]
        """How each sentence is compared: as "prose", as a "row" of figures, or as "furniture"."""
        self.titles = [letters("".join(block.section[-1:])) for block in self.blocks]
        """The heading over each sentence, without its numbers."""
        self.wordings = [wording(sentence.text) for sentence in self.sentences]
        self.measures: dict[str, Measure] = {}
        """The texts that have been encoded so far."""
        self._statements: dict[range, Statement] = {}
        self._tokens: dict[range, list[Token]] = {}

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def common_words(self) -> set[str]:
        """The words that the document writes in lower case somewhere."""
        return set(re.findall(r"\b[a-z]+\b", self.document.text))

    def place(self, run: range) -> Passage:
        first, last, block = self.sentences[run[0]], self.sentences[run[-1]], self.blocks[run[0]]
        page = self.document.page_at(first.start) or block.page
        return Passage(
            first.start, last.end, run, first.block, block.section, page, block.kind, block.caption
        )

    def written(self, run: range) -> str:
        """The text of some sentences, with any page number inside them blanked."""
        return self.document.readable[self.sentences[run[0]].start : self.sentences[run[-1]].end]

    def statement(self, run: range) -> Statement:
        """The sentences on one line, as the models read them."""
        if run not in self._statements:
            self._statements[run] = Statement(unwrap(self.written(run))[0], self.lang)
        return self._statements[run]

    def tokens(self, run: range) -> list[Token]:
        if run not in self._tokens:
            block, statement = self.blocks[run[0]], self.statement(run)
            label = " ".join((block.label or "").split())
            opens = self.sentences[run[0]].start == block.start and statement.text.startswith(label)
            numbered = opens and any(map(str.isalnum, label))
            self._tokens[run] = tokenize(statement, len(label) * numbered)
        return self._tokens[run]


def _role(block: Block) -> str:
    if block.kind == "table row":
        return "prose" if any(map(_SENTENCE_IN_CELL.search, block.cells)) else "row"
    return "furniture" if block.kind == "furniture" or is_page_line(block.text) else "prose"


@lru_cache(maxsize=256)
def letters(text: str) -> str:
    """The letters of a text in lower case, which stay the same when it is renumbered."""
    return "".join(filter(str.isalpha, normalise(text).text.casefold()))


def wording(text: str) -> str:
    """A key that is equal for texts that differ only in typesetting.

    That is spacing, line breaks, the width of letters, bullets, the borders of cells, and the
    style of quotes and dashes.
    """
    plain = normalise(unwrap(text)[0]).text.translate(_TYPOGRAPHY).replace(" | ", " ")
    return _LOOSE_SPACE.sub("", _BULLET.sub("", " ".join(plain.split())))
