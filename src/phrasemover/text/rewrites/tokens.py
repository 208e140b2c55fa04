"""A sentence as a series of tokens, in which a number, a date or a reference is one token."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from phrasemover.text import fact_words
from phrasemover.text.facts import Statement
from phrasemover.text.quantities import Quantity, find_quantities
from phrasemover.text.wording import KeyedWord

_PARTS = (
    "item|note|section|article|clause|part|chapter|exhibit|schedule|appendix|annex|table|figure"
)
_NAMED_PART = re.compile(rf"(?i:{_PARTS}) \S+")
_NUMBER = r"\d+(?:[.-]\d+)*[A-Z]?(?:\(\w{1,3}\))*"
_REFERENCE = re.compile(
    rf"""(?:\b(?i:(?:{_PARTS})s|pages?|paragraphs?|footnotes?)\s|§§?\s?)
        {_NUMBER}(?:(?:,?\s(?:and|or|to|through)\s|,\s){_NUMBER})*
    | [(（](?:[注※]\s?)?(?:\d\d?|[a-zａ-ｚァ-ン]|[ivx]{{2,4}})[)）] | [①-⑳¹²³⁴-⁹](?<![\dm][²³])
    | (?:[(（]注[)）]|注記?|※)\s?\d\d?(?!\d) | 第\s?\d+\s?[条項号章節] | \d+\s?(?:ページ|頁)
    | (?<=「)第\s?\d\d?(?=[\s【])""",
    re.VERBOSE,
)
_OF_A_LAW = re.compile(r" of the (?:[A-Z]\S* ){1,6}(?:Act|Code)\b")
_PERIOD_WORDS = fact_words.word_set(
    "same compared period periods quarter quarters month months year years over fiscal first ended"
)
_PERIOD_CODE = re.compile(r"(?:Q[1-4]|[1-4]Q|H[12]|[12]H|[FC]Y)(?:(?:FY)?(?:20)?\d\d)?")
_REPORTED_SPAN = re.compile(r"(?i)(?:-? and \w+.months?)?(?: periods?)? (?:then )?end(?:ed|ing)\b")
_FISCAL_YEAR = re.compile("[前当](?:連結会計|事業)年度")
_COUNTED_PERIOD = re.compile(r"\s?(?:期|回|事業年度|連結会計年度)")


class Token(NamedTuple):
    start: int
    end: int
    kind: str
    """"word", "number", "identifier", "date", "period" or "reference".

    A period is a quarter or another reporting span. A reference numbers a part of the document.
    """
    value: str
    """Equal for all inflections of a word, and for all ways to write a quantity."""
    word: KeyedWord | None = None
    quantity: Quantity | None = None

    @property
    def slot(self) -> str:
        """What two sentences are aligned by: a word as written, or only the kind of a quantity."""
        return self.word.form if self.word else f"<{self.kind}>"

    @property
    def is_content(self) -> bool:
        """Whether adding or dropping it changes what the sentence says."""
        if self.word:
            return not self.word.function and self.word.form not in fact_words.FILLERS
        return self.kind != "reference"

    @property
    def names_a_period(self) -> bool:
        """Whether it can be part of the name of a reporting period, or of the one compared."""
        bare_year = self.kind == "date" and self.value.isdigit()
        return self.kind == "period" or bare_year or self.slot in _PERIOD_WORDS


def tokenize(statement: Statement, label: int = 0) -> list[Token]:
    """The tokens in order. The first `label` characters are a list or heading number."""
    text = statement.text
    found = [Token(0, label, "reference", text[:label])] if label else []
    found += [Token(*m.span(), "reference", m[0]) for m in _REFERENCE.finditer(text)]
    found += _quantities(statement)
    found += [Token(*m.span(), "period", m[0]) for m in _FISCAL_YEAR.finditer(text)]
    dates = (fact for fact in statement.of("date") if fact.value)
    found += [Token(*statement.span(fact), "date", str(fact.value)) for fact in dates]
    tokens: list[Token] = []
    covered = bytearray(len(text))
    for token in sorted(found, key=lambda token: (token.start, -token.end)):
        if not covered[token.start]:
            tokens.append(token)
            covered[token.start : token.end] = b"\1" * (token.end - token.start)
    for word in statement.words:
        # A Japanese word may reach into a quantity. What lies outside is then a word by itself.
        for rest in re.finditer(b"\0+", covered[word.start : word.end]):
            start, end = word.start + rest.start(), word.start + rest.end()
            if (start, end) == (word.start, word.end):
                tokens.append(Token(start, end, "word", word.key, word))
            elif part := text[start:end].strip():
                tokens.append(Token(start, end, "word", part, word._replace(form=part)))
    return sorted(tokens, key=lambda token: token.start)


def _quantities(statement: Statement) -> Iterator[Token]:
    for quantity in find_quantities(statement.text, statement.lang):
        kind = _kind(quantity, statement.text)
        first = kind == "period" and statement.text.endswith("first ", 0, quantity.start)
        yield Token(
            quantity.start - len("first ") * first,
            quantity.end,
            kind,
            quantity.standard,
            None,
            quantity,
        )


def _kind(quantity: Quantity, text: str) -> str:
    if quantity.kind == "identifier" and _NAMED_PART.fullmatch(quantity.standard):
        return "identifier" if _OF_A_LAW.match(text, quantity.end) else "reference"
    is_period = (
        _PERIOD_CODE.fullmatch(quantity.standard)
        or (quantity.unit == "th" and _COUNTED_PERIOD.match(text, quantity.end))
        or (quantity.unit in ("month", "day", "") and _REPORTED_SPAN.match(text, quantity.end))
        or (quantity.unit == "month" and text.endswith("first ", 0, quantity.start))
    )
    return "period" if is_period else quantity.kind
