"""The figures of a row or a sentence that give one measure at two times, and so show a movement."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from phrasemover.checking.figures import PERIODS, Figure, Tokens, figures, is_separator, word_keys
from phrasemover.checking.rows import CELL_JOINER
from phrasemover.text.figure_words import COMPARING, FROM_TO, OF_A_PERIOD, OF_THE_PAST
from phrasemover.text.language import is_japanese
from phrasemover.text.references import PARTS_OF_YEAR
from phrasemover.text.tokens import Token, tokenize

Step = tuple[Figure, Figure]
"""The earlier figure and the later one."""


@lru_cache(maxsize=4_096)
def movements(text: str) -> list[Step]:
    """Each step that a measure took from one period to the next."""
    return _in_row(text) if CELL_JOINER in text else list(_in_sentence(text))


def _in_row(row: str) -> list[Step]:
    """The columns that differ only in period. Columns of changes are left out.

    A word that the headings have with one date alone, such as 前期 or "unaudited", is part of that
    date.
    """
    levels = [
        figure
        for figure in figures(row)
        if figure.dates and not figure.is_headed_as_change and _day(figure) == max(_days(figure))
    ]
    series: dict[tuple[str, frozenset[str]], list[Figure]] = {}
    for figure in levels:
        others = word_keys(
            t for other in levels if _day(other) != _day(figure) for t in other.label
        )
        kind = frozenset(word_keys(figure.label) & (others | PERIODS.keys()))
        series.setdefault((figure.unit, kind), []).append(figure)
    in_order = (sorted(found, key=_day) for found in series.values())
    steps = (list(pairwise(found)) for found in in_order)
    return [step for found in steps if all(_day(a) != _day(b) for a, b in found) for step in found]


def _days(figure: Figure) -> list[list[int]]:
    return [[part or 0 for part in date] for date in figure.dates]


def _day(figure: Figure) -> list[int]:
    return _days(figure)[-1]


class _Phrase(NamedTuple):
    """An amount of a sentence, with the words that lead up to it and those that complete it."""

    figure: Figure
    before: Tokens
    after: Tokens

    @property
    def kind(self) -> tuple[str, bool]:
        return self.figure.unit, any(token.form == "per" for token in self.after)

    @property
    def names(self) -> set[str]:
        """The words that say what is measured, and not when."""
        words = (t for t in self.before + self.after if t.kind == "content")
        return {t.key for t in words if not (_is(OF_A_PERIOD, t) or _is(COMPARING, t))}

    @property
    def span_of_time(self) -> set[str]:
        return word_keys(self.before + self.after) & (PARTS_OF_YEAR | PERIODS.keys())

    @property
    def is_base(self) -> bool:
        """Whether the words set it against another amount, or in the past.

        In Japanese an amount that follows "compared with" is a change: 前期に比べ5億円.
        """
        own = tuple(takewhile(lambda token: not is_separator(token), reversed(self.before)))
        if any(token.form.startswith("比") for token in own):
            return False
        after = tuple(token for token in self.after if token.text.isascii())
        return any(_is(COMPARING, t) for t in own) or any(_is(OF_THE_PAST, t) for t in own + after)

    @property
    def is_listed(self) -> bool:
        """Whether it continues a list or a range of amounts."""
        return all(is_separator(token) or token.form in ("to", "-") for token in self.before)

    def echoes(self, others: Sequence["_Phrase"]) -> bool:
        """Whether it names nothing that the others do not. 損失 echoes 純損失."""
        said = " ".join(name for other in others for name in other.names)
        return all(name in said for name in self.names)


def _is(pattern: re.Pattern[str], token: Token) -> bool:
    return bool(pattern.fullmatch(token.form))


def _phrases(sentence: str) -> list[_Phrase]:
    """A phrase ends at the next amount, or before that at a comma, a bracket or "compared"."""
    tokens, found, start = tokenize(sentence), [], 0
    amounts = {f.token: f for f in figures(sentence) if f.token.key not in (*PERIODS, "1 year")}

    def continues(token: Token) -> bool:
        is_break = is_separator(token) or token.form in "()" or _is(COMPARING, token)
        return not is_break and token not in amounts

    for place, token in enumerate(tokens):
        if token in amounts:
            after = tuple(takewhile(continues, tokens[place + 1 :]))
            found.append(_Phrase(amounts[token], tokens[start:place], after))
            start = place + 1 + len(after)
    return found


def _in_sentence(sentence: str) -> Iterator[Step]:
    """Amounts are of one measure if the second adds no words but those for another time."""
    phrases = _phrases(sentence)
    for place, (first, second) in enumerate(pairwise(phrases), 1):
        both = [first.figure, second.figure]
        is_alike = first.kind == second.kind and second.echoes([first])
        if is_alike and _is_from_to(first, second):
            yield first.figure, second.figure
        elif not second.before:
            continue  # nothing parts them, as in a table that was run together
        elif all(figure.dates for figure in both):
            is_alike &= first.span_of_time == second.span_of_time or not first.after
            if is_alike and all(len(f.dates) == 1 for f in both) and _day(both[0]) != _day(both[1]):
                yield min(both, key=_day), max(both, key=_day)
        elif second.is_base and not first.is_base:
            yield from _with_bases(phrases[:place], phrases[place:])
        elif is_alike and first.is_base and not second.is_base and is_japanese(sentence):
            yield first.figure, second.figure  # 前期の5億円に対し、6億円


def _is_from_to(first: _Phrase, second: _Phrase) -> bool:
    """As in "went from 9 to 8" and 9人から8人になった, but not in a range."""
    before, between, after = (
        " ".join(token.form for token in tokens)
        for tokens in (first.before, first.after + second.before, second.after)
    )
    return bool(FROM_TO.search(f"{before} # {between} # {after}"))


def _with_bases(reported: Sequence[_Phrase], following: Sequence[_Phrase]) -> Iterator[Step]:
    """Several bases run parallel to as many amounts: "$5 and $4, against $6 and $3"."""
    bases = [following[0], *takewhile(lambda phrase: phrase.is_listed, following[1:])]
    for kind in dict.fromkeys(base.kind for base in bases):
        earlier = [base for base in bases if base.kind == kind]
        alike = [phrase for phrase in reported if phrase.kind == kind]
        later = alike[-len(earlier) :]
        is_whole = alike == later or not later[0].is_listed
        if len(later) == len(earlier) and is_whole and all(b.echoes(later) for b in earlier):
            yield from ((a.figure, b.figure) for a, b in zip(earlier, later, strict=True))
