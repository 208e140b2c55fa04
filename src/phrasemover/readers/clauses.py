"""The full number by which a clause is cited, such as 4.2(a)(ii), from the labels above it."""

import re
from itertools import takewhile
from typing import NamedTuple

from phrasemover.readers.labels import Label

_ROMAN = re.compile(r"(?i)[ivx]+")
_DEEPEST = 9


class _Level(NamedTuple):
    series: tuple[str, int]
    """The label's scheme, and how deep the format nests its list."""
    text: str
    numeral: str
    heading: bool


def _holds_paragraphs(level: _Level) -> bool:
    return level.heading or not level.numeral or level.text.isdecimal()


class ClauseNumbers:
    """Follows a document's labels in order."""

    def __init__(self) -> None:
        self._open: list[_Level] = []
        self._just_opened = False

    def cite(self, label: Label | None, heading: bool, depth: int) -> str | None:
        """The number of the clause that the next block begins or continues."""
        if label and (label.names_division or re.search(r"[0A]\.0", label.scheme)):
            self._open = [_Level((label.scheme, depth), label.text.rstrip(".:． "), "", heading)]
        elif label:
            numeral = label.text.strip("().（）． ")
            series = self._scheme(label, numeral), depth
            level = _Level(series, label.text.rstrip(".． "), numeral, heading)
            article = numeral.isdecimal() and "(" not in label.scheme and self._is_dotted()
            self._open[0 if article and heading else self._depth(level, label.is_first) :] = [level]
        elif heading:
            self._open = []
        self._just_opened = label is not None
        cited = ""
        # A paragraph after a list goes on with the clause that holds the list, not its last item.
        for level in self._open if label else takewhile(_holds_paragraphs, self._open):
            if cited[-1:].isdigit() and level.text.isdecimal():
                cited += f".{level.text}"
            else:
                cited += (
                    f"({level.numeral})"
                    if cited and level.text[0].isascii() and level.text[0] != "("
                    else level.text
                )
        return cited or None

    def _is_dotted(self) -> bool:
        return bool(self._open) and ".0" in self._open[0].series[0]

    def _depth(self, new: _Level, is_first: bool) -> int:
        """Where a label belongs: below the open ones, or in place of the one that it follows."""
        alike = [depth for depth, old in enumerate(self._open) if old.series == new.series]
        if not alike or (is_first and (self._just_opened or self._open[-1].heading)):
            return min(len(self._open), _DEEPEST)

        def fit(depth: int) -> tuple[bool, bool, int]:
            old = self._open[depth]
            numbers = old.numeral.isdecimal() and new.numeral.isdecimal()
            follows = numbers and int(old.numeral) + 1 == int(new.numeral)
            return follows, old.heading == new.heading, depth

        return max(alike, key=fit)

    def _scheme(self, label: Label, numeral: str) -> str:
        """(i) follows (h) in a series of letters, and otherwise begins one of Roman numerals."""
        if not _ROMAN.fullmatch(numeral):
            return label.scheme
        letters = [level.numeral for level in self._open if level.series[0] == label.scheme]
        follows = len(numeral) == 1 and chr(ord(numeral) - 1) in letters
        return label.scheme if follows else f"Roman {label.scheme}"
