"""The values of the numbers in a text, so that 4-3/4 and 4.75 are the same number."""

import re
from collections.abc import Iterable

from phrasemover.text.words import Word

_FRACTION = re.compile(r"(-?)(?:(\d{1,9})-)?(\d{1,3})/([1-9]\d{0,2})")
_DECIMAL = re.compile(r"(?:^-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,300}|(?=\.\d))(?:\.\d+)?")
_DIGIT = re.compile(r"\d")
_DASHES = str.maketrans("−‐", "--")
# "one" is left out: it is more often a pronoun or an article than a count.
_NAMED = {
    "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15,
    "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30,
    "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90, "zero": 0,
}  # fmt: skip


def values(word: Word) -> list[float]:
    """The numbers in a word. Sudachi's standard spelling gives 二千 as 2000."""
    form = word.normal if word.tag[1:2] == ("数詞",) else word.form
    if not _DIGIT.search(form):
        return [float(_NAMED[form.lower()])] if form.lower() in _NAMED else []
    form = form.translate(_DASHES)
    if fraction := _FRACTION.fullmatch(form):
        size = int(fraction[2] or 0) + int(fraction[3]) / int(fraction[4])
        return [-size if fraction[1] else size]
    return [
        float(number.replace(",", "")) for number in _DECIMAL.findall(form) if number.strip("-")
    ]


def distinct_values(words: Iterable[Word]) -> list[float]:
    """Sorted."""
    return sorted({value for word in words for value in values(word)})
