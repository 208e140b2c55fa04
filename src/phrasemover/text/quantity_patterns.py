"""The regular expressions that recognise numbers, dates and identifiers in normalised text."""

import re
from collections.abc import Iterable

from phrasemover.text import quantity_words as known


def _any(words: Iterable[str]) -> str:
    spellings = (re.escape(word).replace("_", r"[\s-]?") for word in words)
    return f"(?:{'|'.join(sorted(spellings, key=len, reverse=True))})"


def _after(words: str) -> str:
    return "(?:" + "|".join(rf"(?<=\b{word}\s)" for word in words.split()) + ")"


def _key(spelling: str) -> str:
    return re.sub(r"[\s_-]", "", spelling).lower()


def base_unit(spelling: str) -> tuple[str, float]:
    """The base unit of a unit that `NUMBER` matched, and how many of it that is."""
    return _UNITS_BY_KEY[_key(spelling)]


_UNITS = {
    spelling: (base, size)
    for base, multiples in known.UNITS.items()
    for size, spellings in multiples.items()
    for spelling in spellings.split()
}
_UNITS_BY_KEY = {_key(spelling): unit for spelling, unit in _UNITS.items()} | {"日": ("day", 1)}

DASH = "[-‐‑‒–—―−]"
KANJI = "〇一二三四五六七八九十百千"
YEAR = r"(?:1[7-9]|2[01])\d\d"
_END = "(?![A-Za-z0-9])"
_DAY, _COUNT, _FRACTIONS = r"(?:[12]\d|3[01]|0?[1-9])", rf"[\d{KANJI}]{{1,4}}", "¼-¾⅐-⅞"
_GROUPED = r"\d{1,3}(?:,\d{3}){1,9}|[1-9]\d{0,2}(?:,\s0\d\d){1,9}"  # "30, 000" cannot be a list
_DIGITS = rf"(?:(?:(?:{_GROUPED})(?!\d)|\d{{1,30}})(?:\.\d{{1,30}})?|\.\d{{1,30}})"
_CARDINAL, _ORDINAL, _TH = _any(known.CARDINALS), _any(known.ORDINALS), "(?:st|nd|rd|th)"
_SCALE = _any(word for word in known.SCALES if word.isascii())
_CURRENCY, _LABEL, _ERA = _any(known.CURRENCIES), _any(known.LABELS.split()), _any(known.ERAS)
_MONTH = (
    rf"(?:{_any([*known.MONTHS, *map(str.upper, known.MONTHS)])}"
    rf"|(?:Sept|{_any(month[:3] for month in known.MONTHS)})(?:\.(?=\s\d))?)"
)

# Where a quantity may begin. The other patterns are tried only there.
START = re.compile(
    rf"""(?<![A-Za-z0-9])
    (?: (?=[A-Za-z])
        (?: [A-Za-z]+{DASH}?\d | [A-D]{{1,3}}(?:[+$]|{DASH}|\b(?<=[A-D]{{2}})) | {_CURRENCY}
          | {_MONTH}\b | FY
          | (?ai:(?:{_CARDINAL}|{_ORDINAL}|minus|negative|half|a\s{_SCALE})\b|{_LABEL}\s) )
      | [\d{KANJI}{_FRACTIONS}第△▲$€£¥] | [(.]\d | {DASH}[\d.$€£¥] | {_ERA} | マイナス )""",
    re.VERBOSE,
)
NUMBER = re.compile(
    rf"""(?P<sign>{DASH}|[△▲]\s?|マイナス|(?ai:minus|negative)\s)?
    (?:(?P<currency>{_CURRENCY})\s?(?P<inner_sign>{DASH})?)?
    (?P<bracket>\(                                      # accounts put a loss in brackets
        (?={_DIGITS}\)(?:\s?%|\s{_SCALE})|\d+[.,][\d.,]+\)|(?(currency){_DIGITS}\)|(?!))))?
    (?: (?:(?P<whole>\d{{1,9}})(?:{DASH}|\s?))??        # 4-3/4 and 5½
        (?P<fraction>(?<!\d)\d\d?[/⁄][1-9]\d?(?![\d/])|[{_FRACTIONS}])
      | (?P<part>(?ai:half\sa(?=\s(?:{_SCALE}|per))     # half a million, two-thirds
          | {_CARDINAL}(?:-|\s(?!quarters?\b(?!\sof))){_any(known.DENOMINATORS)}s?))
        (?:\sof\sa(?=\s(?:{_SCALE}|per)))?
      | (?P<numeral>
            (?:(?:{_DIGITS}|[{KANJI}])\s?[十百千万億兆]{{1,3}}|[{KANJI}]){{1,12}}   # 1億2,000万
            (?:{_DIGITS}(?=\s?[円株人件]|(?![年月日])[ァ-ヶ一-龥]))?
          | {_DIGITS}(?![.,]?\d)
          | (?ai:(?:{_CARDINAL}|a(?=\s{_SCALE}))\b      # two hundred and twenty-five
              (?: (?<=ty)[\s-]{_CARDINAL}\b
                | \s{_SCALE}\b(?:\s(?:and\s(?!\w+\s\w+illion))?{_CARDINAL}\b)? ){{0,9}}))
        (?:(?<=[a-z])\s\([\d,]+\))? )                   # thirty (30)
    (?(bracket)\))
    (?:[\s-]?(?P<scale>(?ai:{_SCALE}|(?(currency){_any(known.MONEY_SCALES)}|(?<=\d)k))){_END})?
    (?: (?(currency)(?!))[\s-]?
        (?P<unit>(?ai:{_any(unit for unit in _UNITS if len(unit) > 3)})|{_any(_UNITS)}
          | 日(?=以内|以上|未満|前|後|[をが]?経過))s?       # otherwise 30日 may be a date
      | (?P<ordinal>{_TH}) )?
    (?:(?<![A-Za-z0-9])|{_END})""",
    re.VERBOSE,
)
NUMERAL_PART = re.compile(rf"{_DIGITS}|[a-z]+|\w")
SCALED = re.compile(rf"([\d.,]+\s?|[A-Za-z-]+\s)([十百千万億兆]+|{_SCALE})")
RANGE = re.compile(rf"\s?(?:{DASH}|[~〜]|to|and|or|から)\s?")
PRONOUN = re.compile(
    rf"(?i){_after('no the any this that each which')}one"
    r"|one(?:['’]|-(?!year|month|week|day|hour)|\s(?:of|another|who|that|can|could|may|might|must|should|would)\b)"
)
RANK = re.compile(
    rf"(?ai:{_after('the its our')}({_ORDINAL})\b(?![\s-]part(?:y|ies)))|第\s?(\d{{1,9}})"
)

_YEAR, _MONTH_NUMBER = f"(?P<year>{YEAR})", "(?P<month>1[0-2]|0?[1-9])"
_JAPANESE_MONTH = rf"(?P<month>{_COUNT})\s?月(?:\s?(?P<day>{_COUNT})\s?日)?"
DATES = [
    re.compile(pattern + r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9%]|(?<=\d)[.,]\d{1,3}\b))")
    for pattern in (
        rf"{_YEAR}([-/.]){_MONTH_NUMBER}\2(?P<day>{_DAY})",
        rf"{_MONTH_NUMBER}/(?P<day>{_DAY})/{_YEAR}",
        rf"(?P<day>{_DAY}){_TH}?\s(?:of\s)?(?P<month>{_MONTH})(?!\s{_DAY}\b)(?:,?\s{_YEAR})?",
        rf"(?P<month>{_MONTH})(?:\s(?P<day>{_DAY}){_TH}?)?(?:(?:,?|\sof)\s{_YEAR})?",
        rf"(?:(?P<era>{_ERA})\s?|(?=[\d{KANJI}]{{4}}\s?年))(?P<year>{_COUNT}|元)\s?年度?"
        rf"(?:\s?{_JAPANESE_MONTH})?",
        _JAPANESE_MONTH,
        rf"FY\s?['’]?(?P<year>{YEAR}|\d\d)",
        rf"(?P<year>{YEAR}|\d\d)[/.年]{_MONTH_NUMBER}月?(?=期)",  # 25/3期
    )
]
LAST_DAY = re.compile(rf"(?<=\d{DASH})(?P<day>{_DAY})(?:,?\s{_YEAR})?(?![\w%]|[.,]\d)")
"""The end of a range of days, as in "March 19–20, 2024"."""
QUARTER = re.compile(
    rf"""(?ai:({_ORDINAL}|[1-4]{_TH})(?:\sfiscal)?[\s-]quarter\b)
    | 第\s?([1-4一二三四])\s?四半期 | ([1-4])Q{_END}""",
    re.VERBOSE,
)
HALF = re.compile(rf"(?ai:(first|second|1st|2nd)[\s-]half\b)|([12])H{_END}")
_TERSE_YEAR, _PART = (
    rf"(?P<year>(?:FY|['’])?(?:{YEAR}|\d\d))",
    "(?P<part>[1-4]Q|[12]H|Q[1-4]|H[12])",
)
PARTS_WITH_YEAR = [
    re.compile(rf"(?![QH]\d\d){_PART}{_TERSE_YEAR}{_END}"),  # 3Q25 and H1'25, but Q400 is a code
    re.compile(rf"{_TERSE_YEAR}{_PART}(?<=\d){_END}"),  # 2025Q3
]
NAME = re.compile(
    rf"""(?ai:{_LABEL})\s(?:\d+(?:[.-]\d+)*(?:-?[A-Z])?|[IVX]+|[A-Z])(?:\([a-z0-9]\))*  # Item 1A
        {_END}(?![.,]\d|\s?%|\s(?:per|{_SCALE}))
    | [A-D]{{1,3}}(?:\+|{DASH})(?![A-Za-z0-9+]) | (?:AAA?|BBB?|CCC){_END}           # ratings
    | \d+(?:\.\d+){{2,}} | \d+(?:-\d+){{2,}} | 0\d+-\d+ | \d\d?:\d\d | \d+\([a-z]\)
    | \d+{DASH}[A-Z]{{1,2}}{_END}                                                   # 10-K""",
    re.VERBOSE,
)
CODE = re.compile(rf"(?:[A-Z]+{DASH}|[A-Za-z]*)\d[A-Za-z0-9]*(?:(?:\.|{DASH})\d[A-Za-z0-9]*)*")
