"""EDGAR's complete submission: a header, then the filing and its exhibits as HTML or plain text."""

import re
from typing import Any

from phrasemover.readers.cover import STATED_NAMES
from phrasemover.readers.drafts import PICTURES, Draft, Reading
from phrasemover.readers.html import read_html
from phrasemover.readers.plain import text_drafts
from phrasemover.readers.xml import local_name, parse_xml
from phrasemover.text.characters import tidy

_FIELD = re.compile(r"(?m)^[ \t]*([A-Z][A-Z ]+):[ \t]+(\S.*)")
_HTML = re.compile(r"(?i)<(?:html|body|div|p|font)[\s>]")
# The SEC adds these for machines, from the inline XBRL that the filing itself shows.
_DERIVED = re.compile(r"EX-10[01]\..*|XML|JSON|ZIP|EXCEL")
_PAGE = re.compile(r"(?i)<PAGE>(?:[ \t]*\d+[ \t]*$)?", re.MULTILINE)
_LAYOUT_TAG = re.compile(r"(?i)</?(?:TABLE|CAPTION|S|C|FN|R|PRE|LEGEND)>")


def read_submission(text: str, reading: Reading) -> list[Draft]:
    header, *documents = re.split(r"(?i)<DOCUMENT>", text)
    for name, value in _FIELD.findall(header):
        if name in STATED_NAMES:
            reading.stated.setdefault(name, value)
    drafts: list[Draft] = []
    pages = 0
    for document in documents:
        head, *rest = re.split(r"(?i)<TEXT>", document, maxsplit=1)
        tags = {
            name.upper(): value.strip() for name, value in re.findall(r"<(\w+)>([^<\n]*)", head)
        }
        kind, body = tags.get("TYPE", ""), rest[0] if rest else ""
        body, *after = re.split(r"(?i)</TEXT>", body, maxsplit=1)
        if not after:
            reading.omit("the file is cut off", f"in {kind}")
        if drafts and _DERIVED.fullmatch(kind):
            continue
        if re.match(r"\s*(?:<PDF>\s*)?begin \d{3} ", body):
            reading.omit(PICTURES, tags.get("FILENAME", kind))
            continue
        found = _read_document(body, reading)
        if drafts and found:
            title = kind.replace("EX-", "Exhibit ")
            if found[0].text.casefold() != title.casefold():
                found.insert(0, Draft(title, page=found[0].page, level=1))
            found[0].restarts = True
        for draft in found:
            draft.page = pages + (draft.page or 1)
        drafts += found
        pages = (drafts[-1].page or 0) if drafts else 0
    if pages == 1:
        for draft in drafts:
            draft.page = None
    return drafts


def _form_fields(form: Any) -> list[Draft]:
    drafts = []
    for element in form.iterdescendants("{*}*"):
        named = element.getparent() if local_name(element.tag) == "value" else element
        if value := tidy(" ".join([*element.attrib.values(), element.text or ""])):
            drafts.append(Draft(f"{local_name(named.tag)}: {value}"))
    return drafts


def _read_document(body: str, reading: Reading) -> list[Draft]:
    if re.match(r"(?i)\s*<XML>", body):  # A form that was filled in, such as Form 4
        return _form_fields(parse_xml(re.sub(r"(?i)</?XML>|<\?xml.*?>", "", body).encode()))
    if _HTML.search(body, 0, 20_000):
        return read_html(re.sub(r"(?i)^\s*<XBRL>", "", body), reading)
    body = re.sub(r"(?m)^- (?=-)", "", body)  # The signed wrapper escapes a leading dash so.
    body = _LAYOUT_TAG.sub(lambda tag: " " * len(tag[0]), _PAGE.sub("\f", body))
    return text_drafts(re.sub(r"<F(\d+)>", r"(F\1)", body).lstrip("\n\f"))
