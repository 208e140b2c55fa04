"""Which encoding a file is in."""

import codecs
import re

from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import InputFile, NotTextError, notice

_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp932", "euc_jp", "euc_jis_2004", "iso2022_jp_ext", "cp1252"),
]
_MOST_CHAOS = 0.5
"""charset-normalizer's measure of how garbled a decoded text looks; ordinary text has about 0."""
_SAMPLE = 2**16
_DECLARATION = re.compile(rb"""(?i)<(?:meta|\?xml)[^<>]*(?:charset|encoding)\s*=\s*["']?([\w-]+)""")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = {
    rb"%PDF-": "a PDF file, where a table or a list is needed",
    rb"PK\x03\x04": "a zip archive or an Office file: save it as text or CSV",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as .xlsx or text",
    rb"\{\\rtf": "an RTF file: save it as plain text",
    rb"(?s).{257}ustar[\x00 ]": "a tar archive: unpack it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image, not text",
}


def detect_encoding(source: InputFile, stated: str | None) -> str:
    """The codec that reads the file: the stated one, or the one that charset-normalizer finds."""
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, source.head):
            raise NotTextError(f"{source.name} is {kind}")
    return _checked(stated) if stated else _encoding(source.head, source.sample(), source.name)


def decoded(data: bytes, name: str) -> str:
    """The text of a file that lies inside another."""
    return data.decode(_encoding(data, data, name)).removeprefix("\ufeff")


def _encoding(head: bytes, sample: bytes, name: str) -> str:
    """Markup may declare its encoding, but editors save it as UTF-8 without changing that."""
    import charset_normalizer

    declared = _declared(head)
    matches = charset_normalizer.from_bytes(
        sample,
        steps=1,  # Scattered chunks can miss every one of a text's few curly quotes.
        chunk_size=8_192,
        threshold=99,
        cp_isolation=["utf_8"] if declared else _ENCODINGS,
        preemptive_behaviour=False,
    )
    if any(match.encoding == "utf_8" and match.multi_byte_usage for match in matches):
        return "utf-8"
    if declared:
        return declared
    best = matches.best()
    text = str(best)[:_SAMPLE] if best else head[:_SAMPLE].decode("latin-1")
    if len(_CONTROL.findall(text)) > 8 + len(text) // 16:
        raise NotTextError(f"{name} holds binary data, not text")
    guessed = best is None or not (best.bom or best.encoding == "utf_8")
    if best is None or (guessed and best.chaos > _MOST_CHAOS):
        raise PhrasemoverError(
            f"{name} is not UTF-8 and its encoding is unclear: "
            "name it with --encoding, or save the file as UTF-8"
        )
    if guessed:
        notice(name, f"read as {best.encoding} (--encoding names another)")
    return codecs.lookup(best.encoding).name


def _declared(head: bytes) -> str | None:
    """The encoding other than Unicode's that markup names, as browsers understand the name."""
    import webencodings

    found = _DECLARATION.search(head, 0, 4096) if head.lstrip().startswith(b"<") else None
    encoding = webencodings.lookup(found[1].decode()) if found else None
    if encoding is None or encoding.name.startswith(("utf", "x-user", "replacement")):
        return None
    return _checked(encoding.codec_info.name)


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise PhrasemoverError(
            f"--encoding {encoding} is unknown: try utf-8, utf-16, cp932, euc-jp or cp1252"
        ) from None
    # What Windows calls Shift_JIS is its superset.
    return "cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding
