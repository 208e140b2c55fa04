"""XBRL instances, such as EDINET's, whose text blocks hold a report's sections as HTML."""

from phrasemover.errors import PhrasemoverError
from phrasemover.readers.drafts import Draft
from phrasemover.readers.html import html_drafts


def xbrl_drafts(data: bytes, name: str) -> list[Draft]:
    """The text blocks in order. One that repeats part of an enclosing block is passed over."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise PhrasemoverError(f"{name} is not readable XBRL: {error.msg}") from error
    drafts: list[Draft] = []
    enclosing = ""
    for element in root.iter(etree.Element):
        if element.tag.endswith("TextBlock"):
            own = html_drafts("".join(element.itertext()))
            letters = "".join(filter(str.isalnum, "".join(draft.text for draft in own)))
            if letters not in enclosing:
                enclosing = letters
                own[0].restarts = True  # The headings above it stand in no text block.
                drafts += own
    if not drafts:
        raise PhrasemoverError(f"{name} is XBRL without text blocks: it holds only figures")
    for draft in drafts:  # Each block would count its pages from 1.
        draft.page = None
    return drafts
