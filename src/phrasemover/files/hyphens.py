"""Words that a line end breaks: "un-certainty" loses its hyphen, and "third-party" keeps it."""

import re
from functools import cached_property

LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d_])([-‐\xad])[^\S\r\n]*[\r\n\f]\s*(?=[A-Za-zÀ-ÿ])")

_WORD = re.compile(r"[a-zß-ÿ]+(?:-[a-zß-ÿ]+)*")
_LEFT = re.compile(r"[A-Za-zÀ-ÿ-]*\Z")
_RIGHT = re.compile(r"[A-Za-zÀ-ÿ]+(?:-[A-Za-zÀ-ÿ]+)*")
# English word formation, for the words that the document has nowhere else.
_STARTS_COMPOUND = re.compile(
    r"non|self|cross|well|half|full|long|short|high|low|year|first|second|third|fourth"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|twelve"
)
_ENDS_COMPOUND = re.compile(r"based|related|term|year|month|day|owned|party|looking|bearing|free")
_AFFIX = re.compile(r".{1,2}|out|over|under|with|there|where|here|for|per|pro|able|less|ship")


class Spelling:
    """How a text spells its words where no line end breaks them."""

    def __init__(self, text: str = "") -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        # The mark spoils both halves of a broken word, which are no evidence.
        return set(_WORD.findall(LINE_END_HYPHEN.sub("ÿ", self._text).lower().replace("‐", "-")))

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether words are broken at all: many programs break lines at real hyphens only."""
        known = [self._known(*_halves(found)) for found in LINE_END_HYPHEN.finditer(self._text)]
        return known.count(True) < 3 or 10 * known.count(False) > known.count(True)

    def _known(self, left: str, right: str) -> bool | None:
        if f"{left}-{right}".lower() in self._words:
            return True
        return False if (left + right).lower() in self._words else None

    def joint(self, found: re.Match[str]) -> str:
        """What stands for a match of LINE_END_HYPHEN once the line is unwrapped."""
        left, right = _halves(found)
        if found[1] == "\xad":
            return ""
        if right in ("and", "or", "to"):  # "short- and long-term"
            return "- "
        known = self._known(left, right)
        return "-" if (self._is_compound(left, right) if known is None else known) else ""

    def _is_compound(self, left: str, right: str) -> bool:
        if not left or (right[0].isupper() != left[-1].isupper()) or not self._hyphenates:
            return True
        left, right = left.lower(), right.lower()
        if (
            "-" in left + right
            or _STARTS_COMPOUND.fullmatch(left)
            or _ENDS_COMPOUND.fullmatch(right)
        ):
            return True
        return all(half in self._words and not _AFFIX.fullmatch(half) for half in (left, right))


def _halves(found: re.Match[str]) -> tuple[str, str]:
    left = _LEFT.search(found.string, max(0, found.start() - 40), found.start())
    right = _RIGHT.match(found.string, found.end())
    assert left and right
    return left[0], right[0]
