"""The full number by which a clause is cited, such as 4.2(a)(ii), from the labels above it."""

import re

from phrasemover.readers.labels import Label

_ROMAN = re.compile(r"(?i)[ivx]+")


class ClauseNumbers:
    """Follows a document's labels in order."""

    def __init__(self) -> None:
        self._open: list[tuple[str, str]] = []
        """The series and the text of each label that is in force, outermost first."""

    def cite(self, label: Label | None, heading: bool) -> str | None:
        """The number of the clause that the next block begins or continues."""
        if label is None:
            if heading:
                self._open = []
        elif label.names_division or "0.0" in label.scheme:
            self._open = [(label.scheme, label.text.rstrip(".:． "))]
        else:
            series = self._series(label)
            depths = [depth for depth, (other, _) in enumerate(self._open) if other == series]
            del self._open[depths[0] if depths else len(self._open) :]
            self._open.append((series, label.text.rstrip(".． ")))
        parts = (
            text if text[0] in "(（" or not depth else f"({text.rstrip(')）')})"
            for depth, (_, text) in enumerate(self._open)
        )
        return "".join(parts) or None

    def _series(self, label: Label) -> str:
        """(i) follows (h) in a series of letters, and otherwise begins one of Roman numerals."""
        numeral = label.text.strip("().（）． ")
        if not _ROMAN.fullmatch(numeral):
            return label.scheme
        letters = [text.strip("().（）") for series, text in self._open if series == label.scheme]
        follows = len(numeral) == 1 and chr(ord(numeral) - 1) in letters
        return label.scheme if follows else f"Roman {label.scheme}"
