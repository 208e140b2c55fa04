"""Which document format a file is in, and the reader for it."""

import re

from phrasemover import limits
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io.source import InputFile, NotTextError
from phrasemover.io.text import TextFile
from phrasemover.readers.assembly import assemble
from phrasemover.readers.document import Document
from phrasemover.readers.docx import docx_drafts
from phrasemover.readers.drafts import Draft
from phrasemover.readers.html import html_drafts
from phrasemover.readers.markdown import markdown_drafts
from phrasemover.readers.pdf.pages import pdf_document
from phrasemover.readers.xbrl import xbrl_drafts
from phrasemover.tables.stored import check_unpacked_size, reading_as

_PROLOGUE = rb"(?is)(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?:(?:<\?.*?>|<!--.*?-->)\s*)*+"
_XBRL = re.compile(_PROLOGUE + rb"(?:<!doctype[^[>]*(?:\[.*?\]\s*)?>\s*)?<(?:\w+:)?xbrl[\s>]")
# EDGAR wraps the HTML of older filings in <DOCUMENT>.
_HTML = re.compile(_PROLOGUE + rb"<(?:!doctype html|html|head|body|document>.{,500}<html)\b")
_SUFFIXES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    **dict.fromkeys((".md", ".markdown"), "Markdown"),
    ".xbrl": "XBRL",
    ".pdf": "PDF",
    ".docx": "DOCX",
}


def document_format(source: InputFile) -> str | None:
    """By content, or else by name; None for plain text and tables."""
    if re.match(rb"\s{,1000}%PDF-", source.head):
        return "PDF"
    if (
        source.head.startswith(b"PK\x03\x04")
        and b"word/" in source.head
        and b"xl/" not in source.head
    ):
        return "DOCX"
    if source.head.startswith(b"\xd0\xcf\x11\xe0"):
        return None  # An old or encrypted Office file, which the text reader refuses by name.
    markup = source.head.replace(b"\0", b"")  # UTF-16
    if _XBRL.match(markup):
        return "XBRL"
    return "HTML" if _HTML.match(markup) else _SUFFIXES.get(source.suffix)


def formatted_document(source: InputFile, kind: str, encoding: str | None) -> Document:
    """The document in a file whose format `document_format` has named."""
    try:
        data = source.read(limits.DOCUMENT_BYTES)
        if kind == "PDF":
            document = pdf_document(data, source.name)
        else:
            document = assemble(source.name, _drafts(source, data, kind, encoding))
    except PhrasemoverError as error:  # One unreadable document does not stop a folder.
        raise NotTextError(str(error)) from error
    for warning in document.warnings:
        warn(f"{source.name}: {warning}")
    return document


def _drafts(source: InputFile, data: bytes, kind: str, encoding: str | None) -> list[Draft]:
    if kind == "XBRL":
        return xbrl_drafts(data, source.name)
    if kind == "DOCX":
        with reading_as(source, "Word document") as stream:
            check_unpacked_size(stream, source.name, limits.DOCUMENT_BYTES)
            return docx_drafts(data, source.name)
    text = TextFile(source, encoding).read(limits.DOCUMENT_BYTES)
    return html_drafts(text) if kind == "HTML" else markdown_drafts(text)
