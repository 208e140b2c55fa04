"""Evidence written out as the one text that a judge reads."""

from collections.abc import Callable, Sequence

from phrasemover.checking.coverage import passage_keys
from phrasemover.checking.figures import figures, hedge, holders
from phrasemover.checking.passages import CELL_JOINER, HEADING_JOINER
from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import tokenize


def premise(statement: str, evidence: Sequence[Passage], fits: Callable[[str], bool]) -> str:
    """The passages in the order of their documents, each after its lead.

    `evidence` has the most telling first. What does not fit the judge is left out from its end.
    """
    for count in range(len(evidence), 0, -1):
        if fits(text := _written(statement, evidence[:count])):
            return text
    return _best_stretch(statement, spelled_out(statement, evidence[0].text), fits)


def _written(statement: str, evidence: Sequence[Passage]) -> str:
    parts: list[str] = []
    speaker = None
    for passage in sorted(evidence, key=lambda passage: (str(passage.file), passage.start)):
        if passage.company and (passage.company, passage.period) != speaker:
            speaker = passage.company, passage.period
            year = f" ({passage.period.year})" if passage.period else ""
            verb = "の報告。" if is_japanese(passage.text) else " reports:"
            parts.append(passage.company + year + verb)
        for text in (passage.lead, passage.text):
            if text and (text := spelled_out(statement, text)) not in parts:
                parts.append(text)
    return " ".join(parts)


def spelled_out(statement: str, text: str, as_sentence: bool = True) -> str:
    """A passage with its figures spelled as the statement spells them, and a row as a sentence.

    Judges cannot tell that 72,880 million is $72.9 billion.
    """
    spellings = {}
    for claimed in figures(statement):
        for held, placed in holders(claimed, statement, text):
            if placed:
                sign = "-" if held.value < 0 <= claimed.value else ""
                is_equal = abs(held.value) == abs(claimed.value)
                written = claimed.token.text if is_equal else hedge(claimed, statement)[1]
                spellings[held] = sign + written
    for held, written in sorted(spellings.items(), key=lambda item: -item[0].token.start):
        text = text[: held.token.start] + written + text[held.token.end :]
    return _row_as_sentence(statement, text) if as_sentence and CELL_JOINER in text else text


def _row_as_sentence(statement: str, row: str) -> str:
    name, *cells = row.split(CELL_JOINER)
    pairs = [cell.rpartition(HEADING_JOINER)[::2] for cell in cells]
    name = name.replace(" › ", ", ")
    if is_japanese(row):
        said = [f"{heading}に{value}" if heading else value for heading, value in pairs]
        return f"{name}は、{'、'.join(said)}であった。"
    said = [f"{value} for {heading}" if heading else value for heading, value in pairs]
    return f"{name} was {'; '.join(said)}."


def _best_stretch(statement: str, text: str, fits: Callable[[str], bool]) -> str:
    """Of a passage too long for the judge, the part with the most words of the statement."""
    keys = passage_keys(None, statement)
    while not fits(text) and len(tokens := tokenize(text)) > 4:
        quarter = len(tokens) // 4
        parts = text[: tokens[-quarter].start], text[tokens[quarter].start :]
        text = max(parts, key=lambda part: len(keys & passage_keys(None, part)))
    return text if fits(text) else ""
