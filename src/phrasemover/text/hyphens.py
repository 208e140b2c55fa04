"""Words that a line end breaks: "un-certainty" loses its hyphen, and "third-party" keeps it."""

import re
from functools import cached_property

LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d_])([-‐\xad])[^\S\r\n]*[\r\n\f]\s*(?=[A-Za-zÀ-ÿ])")

_WORD = re.compile(r"[a-zß-ÿ]+")
_PAIR = re.compile(r"(?<![a-zß-ÿ])(?=([a-zß-ÿ]+-[a-zß-ÿ]+))")
_LEFT = re.compile(r"[A-Za-zÀ-ÿ]*\Z")
_RIGHT = re.compile(r"[A-Za-zÀ-ÿ]+")
# English word formation, for the words that the text has nowhere else.
_STARTS_COMPOUND = re.compile(
    r"non|self|cross|well|half|full|long|short|high|low|year|first|second|third|fourth"
    r"|one|two|three|four|five|six|seven|eight|nine|twelve"
)
_ENDS_COMPOUND = re.compile(r"based|related|term|year|month|day|owned|party|looking|bearing|free")
_PREFIX = re.compile(r".{1,2}|con|com|dis|mis|out|over|under|with|there|where|here|for|per|pro")
_SUFFIX = re.compile(
    r"(?:.{1,2}|ing|[st]ion|ment|ness|[ai]ble|less|ship|ful|ties|ity|[ae]nce|tive)s?"
)
_LINES_TO_JUDGE_BY = 50


class Spelling:
    """How a text spells its words where no line end breaks them."""

    def __init__(self, text: str = "") -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        # The mark spoils both halves of a broken word, which are no evidence.
        text = LINE_END_HYPHEN.sub("ÿ", self._text).lower().replace("‐", "-")
        return {*_WORD.findall(text), *_PAIR.findall(text)}

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether words are broken at all: many programs break lines at real hyphens only."""
        known = [self._known(*_halves(found)) for found in LINE_END_HYPHEN.finditer(self._text)]
        too_short = self._text.count("\n") < _LINES_TO_JUDGE_BY
        return too_short or known.count(False) >= max(2, known.count(True) / 3)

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
        if known is None:
            begun = found.string.endswith("-", 0, found.start() - len(left))  # "one-to-two"
            known = (begun and len(right) > 2 and len(left) < 5) or self._is_compound(left, right)
        return "-" if known else ""

    def _is_compound(self, left: str, right: str) -> bool:
        if not left or right[0].isupper() != left[-1].isupper():
            return True
        left, right = left.lower(), right.lower()
        if _SUFFIX.fullmatch(right) and right not in ("up", "to", "in", "on", "of"):
            return False
        if _STARTS_COMPOUND.fullmatch(left) or _ENDS_COMPOUND.fullmatch(right):
            return True
        both_words = left in self._words and right in self._words
        return not _PREFIX.fullmatch(left) and (both_words or not self._hyphenates)


def broken_words(text: str) -> set[tuple[str, str]]:
    """The two halves of each word that has a hyphen at a line end."""
    return {_halves(found) for found in LINE_END_HYPHEN.finditer(text)}


def _halves(found: re.Match[str]) -> tuple[str, str]:
    left = _LEFT.search(found.string, max(0, found.start() - 40), found.start())
    right = _RIGHT.match(found.string, found.end())
    assert left and right
    return left[0], right[0]
