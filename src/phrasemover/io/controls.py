"""Control codes, shown instead of obeyed."""

import re

# C0 and C1 controls but tab and line feed; line and paragraph separators; the codes that
# reorder text; and lone surrogates, which no encoding can write.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """The text with each code that a terminal would act on written as an escape like \\x1b.

    Tabs and line feeds stay.
    """
    return _UNSAFE.sub(escape, text)


def escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def visible_json(encoded: str) -> str:
    """The same for encoded JSON, whose value does not change."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", encoded)


def one_line(text: str) -> str:
    """Visible text that keeps to one line, for a message or a table cell."""
    return visible(text).replace("\n", " ").replace("\t", " ")
