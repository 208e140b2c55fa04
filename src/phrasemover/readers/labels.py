"""The numbers and bullets that headings and list items begin with: finding and writing them."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from phrasemover.text.characters import JAPANESE

# Word processors draw bullets from the private range of the Symbol and Wingdings fonts.
BULLET = re.compile(r"(?:[•・･●○■□▪▫◦◆◇‣⁃∙·►▶➢✓\uf020-\uf0ff]|[-*+–—](?=\s|$))\s*")

_NUMBER = r"\d{1,2}"
_KANJI_NUMBER = r"(?:\d{1,3}|[一二三四五六七八九十百]{1,4})"
_LETTERS = r"(?:[A-Za-zＡ-Ｚａ-ｚ]|[ivx]{2,4}|[IVX]{2,4}|[ァ-ン])"
_DIVISIONS = "part|item|chapter|article|section|note|exhibit|appendix|annex|schedule"
_DIVISION_NUMBER = r"(?:\d{1,3}(?:\.\d{1,2})*(?:[A-D]|\([a-d]\))?|[IVX]{1,5}|[A-Z](?:\.\d{1,2})?)"
_AND = r"\.?(?:,?\s+(?i:and|&|through|to)\s+|,\s*|\s?[-–]\s?)"
_LABEL = re.compile(
    rf"""
    (?P<word>(?i:{_DIVISIONS}))(?:(?i:s)\s+{_DIVISION_NUMBER}(?:{_AND}{_DIVISION_NUMBER}){{1,6}}
        | \s+(?:(?i:no)\.?\s*)?{_DIVISION_NUMBER})
        (?:[.:](?!\d)|(?=\s*[-–—]\s*[A-Z]|\s+[A-Z]|$))
    | 第\s?(?:[A-Z]\.)?{_KANJI_NUMBER}\s?(?:[部編章節条](?:の\d+)?(?=[\s【（(]|$)|(?=【)|(?<=\s))
    | [(（]\s?(?:{_NUMBER}|{_LETTERS})\s?[)）][.．]?
    | [(（]注\s?\d{{0,2}}[)）](?:\s?{_NUMBER}(?:[.．](?!\d)|(?=\s)))?
    | [※＊]\s?{_NUMBER}[.．]?(?!\d)
    | [①-⑳] | [ァ-ン](?=\s[{JAPANESE}])
    | {_NUMBER}(?:\.{_NUMBER}){{2,}}(?:\.(?=\s)|(?=\s|$))
    | (?:{_NUMBER}|[A-Z])(?:\.{_NUMBER})+(?:\.(?=\s)|(?=\s+["“A-Z{JAPANESE}]|$))
    | (?:{_NUMBER}|{_LETTERS})(?:[.)](?=\s|$|[{JAPANESE}])|[．）](?!\d))
    | {_NUMBER}(?=\s?【|\s[{JAPANESE}](?<![年月日名株件社円％個人百千万億]))
    """,
    re.VERBOSE,
)
_INITIAL = re.compile(r"[A-Z]\.\s+[A-Z]\.")
# The divisions of a filing or a statute, which enclose all other headings.
_RANKS = {"part": 1, "第0部": 1, "第0編": 1, "第0章": 2, "第0【": 2, "item": 3, "0【": 3}
_RANKS |= {"(0)【": 4, "○【": 5}
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_AIUEO = "アイウエオカキクケコサシスセソタチツテトナニヌネノ"
_IROHA = "イロハニホヘトチリヌルヲワカヨタレソツネナラム"
_SERIES: dict[str, Sequence[str]] = {
    "lowerLetter": [letter * times for times in (1, 2) for letter in ascii_lowercase],
    "decimalZero": [f"0{digit}" for digit in range(1, 10)],
    "decimalEnclosedCircle": [chr(code) for code in range(ord("①"), ord("⑳") + 1)],
    **dict.fromkeys(("aiueo", "aiueoFullWidth"), _AIUEO),
    **dict.fromkeys(("iroha", "irohaFullWidth"), _IROHA),
    "japaneseCounting": [
        (tens + units)
        for tens in ("", "十", *(digit + "十" for digit in "二三四五六七八九"))
        for units in ("", *"一二三四五六七八九")
    ][1:],
}


class Label(NamedTuple):
    text: str
    scheme: str
    """The same for all labels of one series: "(0)" for both (1) and (12)."""

    @property
    def rank(self) -> int | None:
        """How deep a main division such as Part or Item lies, from 1; None for other labels."""
        return _RANKS.get(self.scheme)

    @property
    def names_division(self) -> bool:
        """Whether the label marks a heading by itself, as "Note 5" does and "(5)" does not."""
        return (len(self.scheme) > 3 and self.scheme.isalpha()) or self.scheme.endswith(_HEADS)

    @property
    def is_first(self) -> bool:
        number = unicodedata.normalize("NFKC", self.text).strip("().※ ")
        return number in ("1", "a", "A", "i", "I", "ア", "イ")


_HEADS = ("【", "部", "編", "章", "節", "条")


def find_label(text: str) -> Label | None:
    """The label that the text begins with."""
    found = _LABEL.match(text)
    if not found or _INITIAL.match(text):
        return None
    if found["word"]:
        return Label(found[0], found["word"].lower())
    scheme = unicodedata.normalize("NFKC", re.sub("[①-⑳]", "○", found[0])).replace(" ", "")
    for pattern, symbol in (
        (_KANJI_NUMBER, "0"),
        ("[a-z]+", "a"),
        ("[A-Z]+", "A"),
        ("[ァ-ン]", "ア"),
    ):
        scheme = re.sub(pattern, symbol, scheme)
    bracket = "【" if text[found.end() :].lstrip().startswith("【") and "部" not in scheme else ""
    return Label(found[0].rstrip(), scheme.removesuffix(".").removesuffix("の0") + bracket)


def is_marker(text: str) -> bool:
    """Whether the text is a bullet or a label and nothing else."""
    label = find_label(text)
    return bool(BULLET.fullmatch(text) or text == "o" or (label and label.text == text))


def numeral(number: int, style: str) -> str:
    """The number in a style that is named as in Word's files; in digits if the style is unknown."""
    if style.startswith("upper"):
        return numeral(number, style.replace("upper", "lower")).upper()
    if style == "lowerRoman" and 0 < number < 4000:
        letters = ""
        for symbol, value in _ROMAN.items():
            count, number = divmod(number, value)
            letters += symbol * count
        return letters
    if style.startswith("decimalFullWidth"):
        return "".join(chr(ord("０") + int(digit)) for digit in str(abs(number)))
    series = _SERIES.get(style, [])
    return series[number - 1] if 0 < number <= len(series) else str(number)
