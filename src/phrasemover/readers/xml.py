"""XML, as Word, XBRL and EDGAR have it. No entity is resolved, and nothing is fetched."""

from typing import Any


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    options = {"resolve_entities": False, "no_network": True, "huge_tree": True}
    return etree.fromstring(data, etree.XMLParser(remove_comments=True, remove_pis=True, **options))


def local_name(name: str) -> str:
    """The name without its prefix or its namespace."""
    return name.rpartition("}")[2].rpartition(":")[2]
