"""Which encoding a file is in.

General detectors need a few hundred bytes of non-ASCII text, and a table may have one accent.
So the few encodings that English and Japanese files come in are tried here directly, and
charset-normalizer only suggests a name when none of them fits.
"""

import codecs
import logging
import re

from phrasemover.errors import PhrasemoverError
from phrasemover.files.source import Source, blocks

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    rb"%PDF-": "a PDF file: save its text as .txt",
    rb"PK\x03\x04": "a zip archive or an Office file: save it as text or CSV",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as .xlsx or text",
    rb"\{\\rtf": "an RTF file: save it as plain text",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf": "compressed, but not by gzip: unpack it",
    rb"(?s).{257}ustar[\x00 ]": "a tar archive: unpack it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image, not text",
}
_SAMPLE_BYTES = 2**17
_PLAUSIBLE = 0.5
_CLEAR_LEAD = 0.1

_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_KANA_OR_MARK = re.compile("[\u3000-\u30ff\uff01-\uff5e①-⑳○◎□▲△×]")
_KANA = re.compile("[ぁ-ヺ]")
_KANJI = re.compile("[一-鿿]")
_ASCII_OR_KANA = re.compile("[\t\n\r -~\u3000-\u30ff\uff01-\uff5e]")
_COMMON_WESTERN = frozenset(
    "àáâãäåæçèéêëìíîïñòóôõöøùúûüýßœšžŠÀÁÄÅÇÈÉÍÑÓÖØÚÜ‘’“”–—…•€£¥¢©®™°§±×µ«»¿¡½¼¾²·´\xad\xa0"
)


class NotTextError(PhrasemoverError):
    """The file is of a kind that holds no plain text."""


def detect_encoding(source: Source, stated: str | None) -> str:
    """The codec that reads the source: the stated one, or the one that its bytes point to."""
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, source.head):
            raise NotTextError(f"{source.name} is {kind}")
    if stated:
        return _checked(stated)
    if encoding := _evident(source.head):
        return encoding
    if len(_CONTROL_BYTES.findall(source.head)) > 8 + len(source.head) // 12:
        raise NotTextError(f"{source.name} holds binary data, not text")
    sample = _sample_unless_utf8(source)
    if sample is None or _is_damaged_utf8(sample):
        return "utf-8"  # Decoding names the damaged line.
    encoding = _legacy_encoding(sample, source.name)
    if encoding == "cp1252" and any(map(_is_utf8_beyond_ascii, sample.splitlines())):
        return "utf-8"  # Some lines are UTF-8 and some are not; no one codec reads both.
    logging.getLogger("phrasemover").info(
        "%s: read as %s (--encoding names another)", source.name, encoding
    )
    return encoding


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise PhrasemoverError(
            f"--encoding {encoding} is unknown: try utf-8, utf-16, cp932, euc-jp or cp1252"
        ) from None
    # What Windows calls Shift_JIS is its superset.
    return "cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding


def _evident(head: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if b"\0" in head:
        shares = {name: _familiar_share(head, name) for name in ("utf-16-le", "utf-16-be")}
        best = max(shares, key=shares.__getitem__)
        if shares[best] >= 0.25:
            return best
    if head.isascii() and b"\x1b$B" in head:
        return "iso2022_jp_ext"
    return None


def _familiar_share(head: bytes, encoding: str) -> float:
    """The share of familiar characters. Any bytes give some common kanji, so a few do not count."""
    text = head[:4096].decode(encoding, "replace")
    familiar = len(_ASCII_OR_KANA.findall(text))
    with_kanji = familiar + sum(_commonness(c) > 0.8 for c in _KANJI.findall(text))
    return (with_kanji if with_kanji > 0.7 * len(text) else familiar) / len(text)


def _sample_unless_utf8(source: Source) -> bytes | None:
    """The first lines that are not ASCII, wherever they are; None if the file is UTF-8."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        with source.open() as stream:
            for block in blocks(stream, source.name):
                decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        pass
    else:
        return None
    sample = bytearray()
    with source.open() as stream:
        while len(sample) < _SAMPLE_BYTES and (line := stream.readline(_SAMPLE_BYTES)):
            if not line.isascii():
                sample += line
    return bytes(sample)


def _is_utf8_beyond_ascii(line: bytes) -> bool:
    return not _decoded(line, "utf-8").isascii()


def _is_damaged_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    return sum(map(len, _NON_ASCII.findall(text))) - bad > 2 * bad


def _legacy_encoding(sample: bytes, name: str) -> str:
    # Plain EUC-JP lacks the circled digits that Windows programs write; the 2004 form has them.
    euc = "euc_jp" if _decoded(sample, "euc_jp") else "euc_jis_2004"
    scores = {encoding: _plausibility(sample, encoding) for encoding in ("cp932", euc, "cp1252")}
    best, second, _ = sorted(scores, key=scores.__getitem__, reverse=True)
    clear = scores[best] >= _PLAUSIBLE and scores[best] - scores[second] >= _CLEAR_LEAD
    if clear and not (best == euc and _is_other_euc(sample, euc)):
        return best
    rivals = not clear and scores[second] >= _PLAUSIBLE
    guess = f"{best} or {second}" if rivals else _suggestion(sample) or best
    raise PhrasemoverError(
        f"{name} is not UTF-8 and its encoding is unclear (perhaps {guess}): "
        "name it with --encoding, or save the file as UTF-8"
    )


def _is_other_euc(sample: bytes, euc: str) -> bool:
    """Korean and Chinese use the byte ranges of EUC-JP, and read as kanji with no kana."""
    text = _decoded(sample, euc)
    if len(_KANJI.findall(text)) < 16 or _KANA.search(text):
        return False
    return (_suggestion(sample) or "").startswith(("cp949", "euc_kr", "gb"))


def _suggestion(sample: bytes) -> str | None:
    import charset_normalizer

    match = charset_normalizer.from_bytes(sample, cp_exclusion=["utf_16_le", "utf_16_be"]).best()
    return match.encoding if match else None


def _decoded(sample: bytes, encoding: str) -> str:
    try:
        # A sample that was cut short may end inside a character.
        whole = len(sample) < _SAMPLE_BYTES
        return codecs.getincrementaldecoder(encoding)().decode(sample, final=whole)
    except UnicodeDecodeError:
        return ""


def _plausibility(sample: bytes, encoding: str) -> float:
    """From 0 to 1: how much the non-ASCII characters look like something a person wrote."""
    text = _decoded(sample, encoding)
    if encoding.startswith("euc") and re.search("[ｦ-ﾟ]{4}", text):
        return 1  # These take the same lead byte each, which CP932 text does not keep up.
    weigh = _western_weight if encoding == "cp1252" else _japanese_weight
    runs = list(_NON_ASCII.finditer(text))
    return sum(map(weigh, runs)) / max(1, sum(len(run[0]) for run in runs))


def _western_weight(run: re.Match[str]) -> float:
    """Accents and typographic marks come alone or in twos; misread Japanese in long runs."""
    common = sum(1 if character in _COMMON_WESTERN else 0.45 for character in run[0])
    if len(run[0]) == 1 or not run[0].strip("‘’“”–—…\xa0"):
        return common
    return common * (0.6 if len(run[0]) == 2 else 0.2)


def _japanese_weight(run: re.Match[str]) -> float:
    """A misread accent or apostrophe shows as a stray kanji stuck to a Latin word."""
    before = run.string[max(0, run.start() - 1) : run.start()]
    after = run.string[run.end() : run.end() + 1]
    stray = len(run[0]) == 1 and (before.isalpha() or after.isalpha())
    return sum(map(_commonness, run[0])) * (0.4 if stray else 1)


def _commonness(character: str) -> float:
    if _KANA_OR_MARK.match(character):
        return 1
    if "ｦ" <= character <= "ﾟ":
        return 0.65
    lead = character.encode("euc_jp", "ignore")[:1]
    if b"\xb0" <= lead <= b"\xcf":  # JIS level 1: the kanji in everyday use
        return 0.85
    return 0.6 if b"\xa1" <= lead <= b"\xa2" else 0.1  # symbols, or something rare
