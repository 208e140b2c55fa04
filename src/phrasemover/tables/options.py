"""What a user can say about a file when its content leaves room for doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

from phrasemover.errors import PhrasemoverError

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a command-line flag, and None means "work it out from the file"."""

    encoding: str | None = None
    delimiter: str | None = None
    """One character, a name such as "tab", or "none" for one text a line."""
    columns: str | Sequence[str | int] | None = None
    """Names, or numbers from 1: first, second and label for pairs; text and id for a corpus."""
    header: bool | None = None
    quotes: bool | None = None
    """Whether quotation marks enclose cells, as in CSV, or are plain text."""
    sheet: str | None = None
    """The sheet of a workbook, or the key of the list of records in a JSON object."""

    @property
    def separator(self) -> str | None:
        """The delimiter as a character; empty when lines are not to be split."""
        if self.delimiter is None:
            return None
        if self.delimiter.lower() == "none":
            return ""
        character = _DELIMITER_NAMES.get(self.delimiter.lower(), self.delimiter)
        if len(character) != 1 or character in '"\r\n':
            raise PhrasemoverError(
                f"--delimiter takes one character, tab, comma, semicolon, pipe or none, "
                f"not {self.delimiter!r}"
            )
        return character

    @property
    def wanted(self) -> list[str]:
        """The columns asked for, in order."""
        if not self.columns:
            return []
        parts = self.columns.split(",") if isinstance(self.columns, str) else self.columns
        return [str(part).strip() for part in parts]


DETECT = ReadOptions()
