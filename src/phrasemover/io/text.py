"""A source decoded as text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.io.charsets import detect_encoding
from phrasemover.io.source import InputFile, line_too_long

# A byte-order mark, also of a file that was appended to another, and the DOS end-of-file code.
_MARK, _END_OF_FILE = "\ufeff", "\x1a"


def check_length(text: str, place: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise too_long(place)
    return text


def too_long(place: str) -> PhrasemoverError:
    return PhrasemoverError(
        f"{place} is longer than the limit of {limits.TEXT_CHARACTERS:,} characters "
        "for one text: split it"
    )


class TextFile:
    """Text whose CR and CRLF line ends have become LF."""

    def __init__(self, source: InputFile, encoding: str | None) -> None:
        self.source = source
        self.name = source.name
        self.encoding = detect_encoding(source, encoding)

    def lines(self) -> Iterator[str]:
        """Every line, without its end."""
        longest = limits.LINE_CHARACTERS
        with self._open() as stream:
            number = 0
            while (line := stream.readline(longest + 1)) not in ("", _END_OF_FILE):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > longest:
                    raise line_too_long(self.name, number)
                yield line.removeprefix(_MARK)

    def document(self) -> str:
        return check_length(self.read(limits.TEXT_CHARACTERS), self.name)

    def read(self, characters: int) -> str:
        """The start of the text: more than that many characters only if there are more."""
        parts: list[str] = []
        with self._open() as stream:
            # In pieces, since one large read would reserve all that it might need.
            while characters >= 0 and (part := stream.read(min(characters + 2, 2**20))):
                parts.append(part if parts else part.removeprefix(_MARK))
                characters -= len(parts[-1])
        return "".join(parts).removesuffix(_END_OF_FILE)

    @contextmanager
    def _open(self) -> Iterator[io.TextIOWrapper]:
        try:
            with self.source.open() as stream, io.TextIOWrapper(stream, self.encoding) as text:
                yield text
        except UnicodeError as error:
            raise PhrasemoverError(
                f"{self.name}: line {self._first_bad_line()} is not valid {self.encoding}: "
                "repair it, or name the right encoding with --encoding"
            ) from error

    def _first_bad_line(self) -> int:
        number = 1
        with (
            self.source.open() as stream,
            io.TextIOWrapper(stream, self.encoding, "replace") as text,
            suppress(UnicodeError),  # UTF-16 without its byte-order mark fails at the start
        ):
            while (line := text.readline(limits.LINE_CHARACTERS)) and "\ufffd" not in line:
                number += line.endswith("\n")
        return number
