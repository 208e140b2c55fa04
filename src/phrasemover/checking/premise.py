"""Evidence written out as the one text that a judge reads.

A judge cannot round or compare two figures, so that is done for it here.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from phrasemover.checking.accounts import with_accounts
from phrasemover.checking.coverage import Query, passage_keys, synonyms
from phrasemover.checking.figures import (
    Figure,
    figures,
    holds_date,
    is_a,
)
from phrasemover.checking.holding import holders
from phrasemover.checking.movements import movements
from phrasemover.checking.precision import hedge
from phrasemover.checking.rows import CELL_JOINER, CHANGE, GROUP_JOINER, HEADING_JOINER
from phrasemover.checking.trends import chosen_figures, told_movements, trends
from phrasemover.lexicon.wordings import Term, find_synonyms
from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese
from phrasemover.text.references import QUARTERS
from phrasemover.text.tokens import Token, tokenize

_IF_NEGATIVE = re.compile(
    r" ?\((?:loss(?:es)?|deficit|expense|decrease|benefit(?: from)?|used (?:in|for))\)"
    r"|又は\w*損失（△）|（△は\w+）"
)
"""What a row is called where its figure is negative, as in "Net income (loss)"."""
_DATED_ASIDE = re.compile(r"(?<=\S)\s?[（(][^（()）]*年[^（()）]*月[^（()）]*[）)]")
"""As in 当連結会計年度（自 2024年4月1日 至 2025年3月31日）."""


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
        lead, text = (
            _as_read(query, text) if text.strip("# ") not in ("", heading) else ""
            for text in (passage.lead, passage.text)
        )
        for read in (lead, with_accounts(text, passage, query.text)):
            if read and read not in parts:
                parts.append(read)
    return " ".join(parts)


def _as_read(query: Query, text: str) -> str:
    return _row_as_sentences(query, text) if CELL_JOINER in text else _with_movements(query, text)


def _with_movements(query: Query, sentence: str) -> str:
    """If the statement says which way something went, so does each figure with an earlier one."""
    spellings = _spellings(query, sentence)
    for step in told_movements(query, sentence) if trends(query, query.text) else ():
        before, now = (spellings.get(figure.token, figure.token.text) for figure in step)
        wording = _movement(*step)[is_japanese(sentence)].format(before)
        aside = f"（{wording}）" if is_japanese(sentence) else f" ({wording})"
        spellings[step[1].token] = now + aside
    return _respelled(sentence, spellings)


def spelled_out(query: Query, passage: Passage) -> str:
    """A passage with its values as the statement spells them: 72,880 million as $72.9 billion.

    Likewise 平成29年 is 2017年 and 2025 is FY25, the "three months" that a filing reports on are a
    quarter, and a term is its synonym.
    """
    text = _respelled(passage.text, _spellings(query, passage.text))
    return with_accounts(text, passage, query.text)


def _respelled(text: str, spellings: dict[Token | Term, str]) -> str:
    for token, written in sorted(spellings.items(), key=lambda item: -item[0].start):
        text = text[: token.start] + written + text[token.end :]
    return text


def _spellings(query: Query, text: str) -> dict[Token | Term, str]:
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
            is_era = said.text[:4].isdigit() and not own.text[0].isascii()
            if own.key == said.key or (is_same and is_era):
                spellings[own] = said.text
    for claimed in figures(statement):
        for held, placed in holders(claimed, statement, text):
            is_signed_by_words = claimed.value < 0 < held.value
            # Only a cell leaves its unit out. In a sentence, "30 calendar days" has its own.
            is_alike = held.unit == claimed.unit or (not held.unit and CELL_JOINER in text)
            if placed and is_alike and not is_signed_by_words:
                sign = "-" if held.value < 0 <= claimed.value else ""
                is_equal = abs(held.value) == abs(claimed.value)
                written = claimed.token.text if is_equal else hedge(claimed, statement)[1]
                spellings[held.token] = written.replace(
                    claimed.token.text, sign + claimed.token.text
                )
    return spellings


def _row_as_sentences(query: Query, row: str) -> str:
    """The cells that the statement is about, each with its movement from the period before."""
    name, *cells = _respelled(row, _spellings(query, row)).split(CELL_JOINER)
    name, earlier = name.replace(GROUP_JOINER, ", "), {b: a for a, b in movements(row)}
    is_dated = any(is_a("date", token) for token in query.tokens)

    def in_words(cell: str) -> str:
        heading, _, value = cell.rpartition(HEADING_JOINER)
        if is_japanese(row):
            heading = heading if is_dated else _DATED_ASIDE.sub("", heading)
            return f"{heading}に{value}" if heading else value
        if CHANGE.search(heading):
            heading = CHANGE.sub("", heading).strip(", ")
            value = f"down {value[1:]}" if value.startswith("-") else f"up {value}"
        return f"{value} for {heading}" if heading else value

    def place(figure: Figure) -> int:
        return row.count(CELL_JOINER, 0, figure.token.start) - 1

    chosen = chosen_figures(query, row)
    if all(figure.value >= 0 for figure in chosen):
        name = _IF_NEGATIVE.sub("", name)
    compared = {place(earlier[figure]) for figure in chosen if figure in earlier}
    said = {}
    for figure in chosen:
        if before := earlier.get(figure):
            now, then = (in_words(cells[place(f)]) for f in (figure, before))
            moved = _movement(before, figure)[is_japanese(row)].format(then)
            said[place(figure)] = f"{now}で、{moved}" if is_japanese(row) else f"{now}, {moved}"
        elif place(figure) not in compared:
            said.setdefault(place(figure), in_words(cells[place(figure)]))
    parts = list(said.values()) or list(map(in_words, cells))
    if is_japanese(row):
        return f"{name}は、{'、'.join(parts)}。"
    is_forecast = bool(chosen) and all(figure.is_headed_as_forecast for figure in chosen)
    return f"{name} {'is expected to be' if is_forecast else 'was'} {'; '.join(parts)}."


def _movement(before: Figure, now: Figure) -> tuple[str, str]:
    """The wording in English and in Japanese. Of a negative amount, "up" would be ambiguous."""
    old, new = before.value, now.value
    if old == new:
        return "unchanged from {}", "{}から変わらなかった"
    if old < 0 and new < 0:
        english, japanese = ("larger", "拡大") if new < old else ("smaller", "縮小")
        return f"a {english} negative amount than {{}}", f"{{}}からマイナス幅が{japanese}した"
    if old < 0 < new:
        return "turning positive from {}", "{}の赤字から黒字に転じた"
    if new < 0 < old:
        return "turning negative from {}", "{}の黒字から赤字に転じた"
    english, japanese = ("an increase", "増加") if new > old else ("a decrease", "減少")
    if old and now.unit != "%":  # the size lets the judge weigh "soared" or "nearly halved"
        size = 100 * abs(new / old - 1)
        english += f" of {size:.0f}%" if size >= 1 else f" of {size:.1f}%"
    return f"{english} from {{}}", f"{{}}から{japanese}した"
