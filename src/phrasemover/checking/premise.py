"""Evidence written out as the one text that a judge reads.

A judge cannot round or compare two figures, so that is done for it here.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from phrasemover.checking.coverage import Query, passage_keys, synonyms
from phrasemover.checking.figures import (
    Figure,
    figures,
    holds_date,
    is_a,
    movements,
    nearest_columns,
    same_period,
)
from phrasemover.checking.holding import hedge, holders
from phrasemover.checking.rows import CELL_JOINER, CHANGE, GROUP_JOINER, HEADING_JOINER
from phrasemover.lexicon.wordings import Term, find_synonyms
from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese
from phrasemover.text.references import QUARTERS
from phrasemover.text.tokens import Token, tokenize

_MOVES = ("decreased", "was unchanged", "increased")
_JAPANESE_MOVES = ("減少した", "変わらなかった", "増加した")


def premises(query: Query, evidence: Sequence[Passage]) -> Iterator[str]:
    """The evidence as one text, and then ever less of it, for a judge that cannot read so much.

    `evidence` has the most telling first. Of that one, the part with most of the statement is kept.
    """
    for count in range(len(evidence), 0, -1):
        yield _written(query, evidence[:count])
    text = _as_read(query, evidence[0].text)
    while len(tokens := tokenize(text)) > 4:
        quarter = len(tokens) // 4
        parts = text[: tokens[-quarter].start], text[tokens[quarter].start :]
        yield (text := max(parts, key=lambda part: len(query.keys & passage_keys(None, part))))


def _written(query: Query, evidence: Sequence[Passage]) -> str:
    """The passages in the order of their documents, each after its heading and its lead."""
    parts: list[str] = []
    speaker, heading = None, ""
    for passage in sorted(evidence, key=lambda passage: (str(passage.file), passage.start)):
        if passage.company and (passage.company, passage.period) != speaker:
            speaker = passage.company, passage.period
            year = f" ({passage.period.year})" if passage.period else ""
            verb = "の報告。" if is_japanese(passage.text) else " reports:"
            parts.append(passage.company + year + verb)
        if heading != (heading := "".join(passage.section[-1:])):
            parts.append(f"[{heading}]")
        for text in (passage.lead, passage.text):
            if (
                text.strip("# ") not in ("", heading)
                and (text := _as_read(query, text)) not in parts
            ):
                parts.append(text)
    return " ".join(parts)


def _as_read(query: Query, text: str) -> str:
    return _row_as_sentences(query, text) if CELL_JOINER in text else spelled_out(query, text)


def spelled_out(query: Query, text: str) -> str:
    """A passage with its values as the statement spells them: 72,880 million as $72.9 billion.

    Likewise 平成29年 is 2017年, the "three months" that a filing reports on are a quarter, and a
    term is its synonym.
    """
    statement, lexicon = query.text, query.engine.lexicon
    spellings: dict[Token | Term, str] = {}
    for ours, theirs in product(find_synonyms(lexicon, statement), synonyms(lexicon, text)):
        is_taken = any(term.end == theirs.end for term in spellings)
        if ours.key == theirs.key and not is_taken:
            written = statement[ours.start : ours.end]
            if not text[: theirs.end].casefold().endswith(written.casefold()):
                is_lower = text[theirs.start].islower() and written[1:].islower()
                spellings[theirs] = written.lower() if is_lower else written
    for said, own in product(tokenize(statement), tokenize(text)):
        if said.key in QUARTERS and own.key == "3 months":
            spellings[own] = "quarter"
        elif is_a("date", said) and is_a("date", own) and said.quantity and own.quantity:
            is_same = holds_date(said.quantity.value, [own.quantity.value])
            if is_same and said.text[:4].isdigit() and not own.text[0].isascii():
                spellings[own] = said.text
    for claimed in figures(statement):
        for held, placed in holders(claimed, statement, text):
            if placed and held.unit in ("", claimed.unit):
                sign = "-" if held.value < 0 <= claimed.value else ""
                is_equal = abs(held.value) == abs(claimed.value)
                written = claimed.token.text if is_equal else hedge(claimed, statement)[1]
                spellings[held.token] = sign + written
    for token, written in sorted(spellings.items(), key=lambda item: -item[0].start):
        text = text[: token.start] + written + text[token.end :]
    return text


def _row_as_sentences(query: Query, row: str) -> str:
    """The cells that the statement is about, and which way the row moved."""
    name, *cells = spelled_out(query, row).split(CELL_JOINER)
    held = [
        found
        for claimed in figures(query.text)
        for found, placed in holders(claimed, query.text, row)
        if placed and found.label
    ]
    chosen = held or nearest_columns([f for f in figures(row) if f.label], query.text)
    places = {row.count(CELL_JOINER, 0, figure.token.start) - 1 for figure in chosen}
    cells = [cell for place, cell in enumerate(cells) if place in places] or cells
    pairs = [cell.rpartition(HEADING_JOINER)[::2] for cell in cells]
    name = name.replace(GROUP_JOINER, ", ")
    if is_japanese(row):
        said = [f"{heading}に{value}" if heading else value for heading, value in pairs]
        values = f"{name}は、{'、'.join(said)}であった。"
    else:
        values = f"{name} was {'; '.join(_cell_in_words(*pair) for pair in pairs)}."
    moves = _moves(query, name, row, held) if any(query.directions) else ()
    return " ".join([values, *moves])


def _cell_in_words(heading: str, value: str) -> str:
    if CHANGE.search(heading):
        heading = CHANGE.sub("", heading).strip(", ")
        value = f"down {value[1:]}" if value.startswith("-") else f"up {value}"
    return f"{value} for {heading}" if heading else value


def _moves(query: Query, name: str, row: str, held: Sequence[Figure]) -> Iterator[str]:
    """The row's movements into the last period that the statement names, or else the latest."""
    dates = [token for token in query.tokens if is_a("date", token)]
    moves = movements(row)
    ends = held if any(later in held for _, later in moves) else [later for _, later in moves]
    nearest = nearest_columns(ends, query.text)
    moves = [move for move in moves if move[1] in nearest]
    if dates and moves:
        last = max(dates, key=lambda date: (date.quantity and date.quantity.value[0]) or 0)  # type: ignore[index]
        moves = [move for move in moves if same_period(Figure(last, (last,)), move[1])]
    else:
        latest = max((later.dates[-1][0] or 0 for _, later in moves), default=0)
        moves = [move for move in moves if (move[1].dates[-1][0] or 0) == latest]
    for earlier, later in moves:
        step = (later.value > earlier.value) - (later.value < earlier.value)
        new, old = (row[f.label[0].start : f.label[-1].end] for f in (later, earlier))
        if is_japanese(row):
            yield f"{name}は、{new}に{old}から{_JAPANESE_MOVES[step + 1]}。"
        else:
            yield f"{name} {_MOVES[step + 1]} in {new} from {old}."
