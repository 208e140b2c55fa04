"""The numbers that a browser or a word processor puts before the items of a list."""

from collections.abc import Sequence
from string import ascii_lowercase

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
