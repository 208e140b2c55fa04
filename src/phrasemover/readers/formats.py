"""Which document format a file is in, and the reader for it."""

import io
import os
import re
from pathlib import Path

from phrasemover import limits
from phrasemover.io.source import InputFile, StrPath, open_archive, reading_as, too_large
from phrasemover.io.text import TextFile
from phrasemover.readers import edinet
from phrasemover.readers.assembly import assemble
from phrasemover.readers.document import Document
from phrasemover.readers.drafts import Draft, Reading
from phrasemover.readers.edgar import read_submission
from phrasemover.readers.edinet_csv import read_edinet_csv
from phrasemover.readers.html import read_html
from phrasemover.readers.markdown import read_markdown
from phrasemover.readers.word import read_docx
from phrasemover.readers.xbrl import read_xbrl

_COMMENTS = rb"(?:(?:<\?.*?>|<!--.*?-->)\s*)*+"
_PROLOGUE = rb"(?is)(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*+" + _COMMENTS
_SIGNATURES = {
    "EDGAR submission": rb"(?:-----BEGIN PRIVACY.{,2000})?"
    rb"<(?:(?:SEC|IMS)-(?:DOCUMENT|HEADER)|SUBMISSION>\s*<ACCESSION-NUMBER|DOCUMENT>\s*<TYPE)>",
    "HTML file": rb"(?:<XBRL>\s*%b)?<(?:!doctype html|html|head|body)\b" % _COMMENTS,
    "XBRL instance": rb"(?:<!doctype[^[>]*(?:\[.*?\]\s*)?>\s*)?<(?:\w+:)?xbrl[\s>]",
}
_SUFFIXES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML file"),
    **dict.fromkeys((".md", ".markdown"), "Markdown file"),
    **dict.fromkeys((".docx", ".docm", ".dotx", ".dotm"), "Word document"),
    ".xbrl": "XBRL instance",
    ".pdf": "PDF",
}
_EDINET_HEADERS = [
    [name.encode(codec) for name in ("要素", "項目名", "コンテキスト")]
    for codec in ("utf-16-le", "utf-16-be", "utf-8", "cp932")
]


def document_format(source: InputFile) -> str | None:
    """By content, or else by name; None for plain text and tables."""
    head = source.head
    if re.match(rb"\s{,1000}%PDF-", head):
        return "PDF"
    if head.startswith(b"PK\x03\x04"):
        if re.search(rb"(?:PublicDoc|AuditDoc|XBRL_TO_CSV)[/\\]", head):
            return "EDINET archive"
        if b"word/" in head and b"xl/" not in head:
            return "Word document"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return None  # An old or encrypted Office file, which the text reader refuses by name.
    markup = head.replace(b"\0", b"")  # UTF-16
    for kind, signature in _SIGNATURES.items():
        if re.match(_PROLOGUE + signature, markup):
            return kind
    named = any(all(name in head[:1000] for name in names) for names in _EDINET_HEADERS)
    if named and source.suffix not in _SUFFIXES and re.search(rb"jp[\w-]+:", markup[:3000]):
        return "EDINET CSV"
    return _SUFFIXES.get(source.suffix)


def formatted_document(source: InputFile, kind: str, encoding: str | None) -> Document:
    """The document in a file whose format `document_format` has named."""
    with reading_as(source.name, kind):
        if kind == "PDF":
            from phrasemover.readers.pdf.pages import pdf_document  # It loads PDFium.

            return pdf_document(source.read(limits.DOCUMENT_BYTES), source.name)
        reading = Reading()
        return assemble(source.name, _drafts(source, kind, encoding, reading), reading)


def unpacked_filing(folder: StrPath) -> Document | None:
    """The document in a folder that one of EDINET's archives was unpacked into."""
    files = edinet.filing_files(Path(folder)) if str(folder) != "-" else []
    if not files:
        return None
    name, reading = os.fspath(folder), Reading()
    with reading_as(name, "EDINET filing"):
        if sum(file.stat().st_size for file in files) > limits.DOCUMENT_BYTES:
            raise too_large(name, limits.DOCUMENT_BYTES)
        paths = [file.absolute().as_posix() for file in files]
        drafts = edinet.read_filing(paths, lambda path: Path(path).read_bytes(), name, reading)
        return assemble(name, drafts, reading)


def _drafts(source: InputFile, kind: str, encoding: str | None, reading: Reading) -> list[Draft]:
    data = source.read(limits.DOCUMENT_BYTES)
    if kind == "XBRL instance":
        return read_xbrl(data, reading)
    if kind in ("Word document", "EDINET archive"):
        archive = open_archive(io.BytesIO(data), source.name)
        if kind == "Word document":
            return read_docx(archive, reading)
        return edinet.read_filing(archive.namelist(), archive.read, source.name, reading)
    text = TextFile(source, encoding).read(limits.DOCUMENT_BYTES)
    if kind == "EDGAR submission":
        return read_submission(text, reading)
    if kind == "EDINET CSV":
        return read_edinet_csv(text, source.name, reading)
    if kind == "Markdown file":
        return read_markdown(text, source.name, reading)
    return read_html(text, reading)
