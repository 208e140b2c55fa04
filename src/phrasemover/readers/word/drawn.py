"""The text that Word draws for form fields, symbols and equations."""

import re
from typing import Any

from phrasemover.readers.marks import TICKED, UNTICKED, grouped, in_font, script
from phrasemover.readers.word.package import W, find, is_on, whole
from phrasemover.readers.xml import local_name


def form_value(start: Any) -> str:
    """What the check box or the drop-down list of a field shows."""
    if (box := find(start, "ffData/checkBox")) is not None:
        state = "default" if find(box, "checked") is None else "checked"
        return TICKED if is_on([box], state) else UNTICKED
    if (choices := find(start, "ffData/ddList")) is not None:
        entries = [entry.get(f"{W}val", "") for entry in choices.iter(f"{W}listEntry")]
        chosen = whole([choices], "result", whole([choices], "default", 0))
        return "".join(entries[chosen : chosen + 1])
    return ""


def symbol(element: Any) -> str:
    code = element.get(f"{W}char", "")
    if not re.fullmatch("(?i)[0-9a-cef][0-9a-f]{,3}|d[0-9a-f]", code):
        return ""
    return in_font(chr(int(code, 16)), element.get(f"{W}font", ""))


def link_target(instruction: str) -> str:
    """Where a HYPERLINK field leads outside the document; empty for any other field."""
    found = re.match(r'\s*HYPERLINK\s+"?([^"\\\s][^"]*)(?:.*?\\l\s+"([^"]*))?', instruction)
    return "#".join(part.strip() for part in found.groups() if part) if found else ""


def field_text(instruction: str) -> str:
    """What a field shows that has no stored result, such as a word with its reading above it."""
    if found := re.match(r'\s*SYMBOL\s+(\d{1,4})(?:.*?\\f\s*"?([\w ]+))?', instruction):
        return in_font(chr(int(found[1])), found[2] or "")
    if found := re.match(
        r"(?i)\s*EQ\b.*?\\o\b.*,([^,]*)\)\s*$|\s*(?:EQ|MACROBUTTON\s+\S+)\s(.*)", instruction[:2000]
    ):
        return found[1] or found[2] or ""
    return ""


def equation(element: Any) -> str:
    """An equation on one line, as in (a+b)/2."""
    name = local_name(element.tag)
    if name == "t":
        return element.text or ""
    if name in ("del", "moveFrom") or name.endswith("Pr"):
        return ""
    parts = [equation(child) for child in element if not child.tag.endswith("Pr")]
    signs = {
        local_name(sign.tag): next(iter(sign.attrib.values()), "")
        for child in element
        if child.tag.endswith("Pr")
        for sign in child
    }
    text = "".join(parts)
    if name == "d":
        return (
            signs.get("begChr", "(")
            + signs.get("sepChr", ",").join(parts)
            + signs.get("endChr", ")")
        )
    if name == "f":
        return "/".join(map(grouped, parts))
    if name in ("sup", "sub", "deg") and text:
        shifted = script(text, -1 if name == "sub" else 1) if text[-1].isdecimal() else text
        return shifted if shifted != text else ("_" if name == "sub" else "^") + grouped(text)
    if name == "rad" and parts:
        return "".join(parts[:-1]) + "√" + grouped(parts[-1])
    if name == "nary":
        return signs.get("chr", "∫") + " ".join(parts)
    return " ".join(parts) if name in ("m", "mr", "eqArr", "func") else text + signs.get("chr", "")
