"""A source decoded as text, in the encoding that is stated, declared or detected."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import InputFile, line_too_long, notice

# A byte-order mark, also of a file that was appended to another, and the DOS end-of-file code.
_MARK, _END_OF_FILE = "\ufeff", "\x1a"
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp932", "euc_jp", "euc_jis_2004", "iso2022_jp_ext", "cp1252"),
]
_MOST_CHAOS = 0.5
"""charset-normalizer's measure of how garbled a decoded text looks; ordinary text has about 0."""
# Pages often claim UTF-8 or ASCII by default, so only the other names are taken for a declaration.
_DECLARATION = re.compile(
    rb"""(?is)\s*(?=<).{,4096}?<(?:meta|\?xml)[^<>]*(?:charset|encoding)\s*=\s*["']?"""
    rb"(?!utf|unicode|(?:us-)?ascii)([\w-]+)"
)
_NOT_TEXT = {
    rb"%PDF-": "a PDF file, where a table or a list is needed",
    rb"PK\x03\x04": "a zip archive or an Office file: save it as text or CSV",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as .xlsx or text",
    rb"\{\\rtf": "an RTF file: save it as plain text",
    rb"(?s).{257}ustar[\x00 ]": "a tar archive: unpack it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image, not text",
    rb"(?s).{,512}\0{16}": "binary data, not text",
}


def check_length(text: str, place: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise too_long(place)
    return text


def too_long(place: str) -> PhrasemoverError:
    return PhrasemoverError(
        f"{place} is longer than the limit of {limits.TEXT_CHARACTERS:,} characters "
        "for one text: split it"
    )


def _encoding(source: InputFile, stated: str | None) -> str:
    """The stated codec, else the one that the markup declares, else charset-normalizer's choice."""
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, source.head):
            raise PhrasemoverError(f"{source.name} is {kind}")
    declared = stated or _declared(source.head)
    return _checked(declared) if declared else _detected(source.sample(), source.name)


def decoded(data: bytes, name: str) -> str:
    """The text of a file that lies inside another."""
    return data.decode(_declared(data) or _detected(data, name)).removeprefix("\ufeff")


def _declared(head: bytes) -> str | None:
    """The encoding that markup names, as browsers understand the name."""
    import webencodings

    found = _DECLARATION.match(head)
    encoding = found and webencodings.lookup(found[1].decode())
    return encoding.codec_info.name if encoding else None


def _detected(sample: bytes, name: str) -> str:
    import charset_normalizer

    matches = charset_normalizer.from_bytes(
        sample,
        steps=1,  # Scattered chunks can miss every one of a text's few curly quotes.
        chunk_size=8_192,
        threshold=99,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    # The library ranks UTF-8 low for a text that is mostly signs, such as "x ≥ 3%".
    unicode = (match for match in matches if match.encoding == "utf_8" and match.multi_byte_usage)
    best = next(unicode, matches.best())
    guessed = best is None or not (best.bom or best.encoding == "utf_8")
    if best is None or (guessed and best.chaos > _MOST_CHAOS):
        raise PhrasemoverError(
            f"{name} is binary data, or text whose encoding is unclear: "
            "name that with --encoding, or save the file as UTF-8"
        )
    if guessed:
        notice(name, f"read as {best.encoding} (--encoding names another)")
    return codecs.lookup(best.encoding).name


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise PhrasemoverError(
            f"--encoding {encoding} is unknown: try utf-8, utf-16, cp932, euc-jp or cp1252"
        ) from None
    # What Windows calls Shift_JIS is its superset.
    return "cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding


class TextFile:
    """Text whose CR and CRLF line ends have become LF."""

    def __init__(self, source: InputFile, encoding: str | None) -> None:
        self.source = source
        self.name = source.name
        self.encoding = _encoding(source, encoding)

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
