"""The English and Japanese words that set a figure against another, or in another time."""

import re

COMPARING = re.compile("compare[sd]?|versus|vs|against")
"""These bring in the figure that another is set against."""
THAN = re.compile(r"(?<!rather )(?<!other )\bthan\b|(?<![にてをがはも、])より(?![、,])")
"""The mark of a comparative."""
OF_THE_PAST = re.compile("last|prior|previous|preceding|ago|earlier|[前昨][年度期間末同四半]*")
OF_A_PERIOD = re.compile(
    f"{OF_THE_PAST.pattern}|comparable|corresponding|fiscal|year|quarter|month|period|time|end(?:ed)?"
    "|[当同今本年度期間末四半連結会計事業累中月時点]+|対し"
)
"""The words from which the name of a period is made: "the prior-year quarter", 前連結会計年度末."""
FROM_TO = re.compile(
    r"\b(?:go|goes|went|gone|moved?|changed?|revised?|adjusted)\b.* from # (?:\w+ )*to #"
    r"|# (?:\w+ )?から # (?:\w+ )?[にへ]"
)
"""The words around two amounts, here each "#", that say that one became the other."""
_SINCE = r"\b(?:from|than|over|versus|vs\.?|with|to|on)\s(?:the\s|a\s)?"
_LAST = "(?:last|prior|previous|preceding|past)[- ]"
BASES = re.compile(
    rf"""(?P<year>year[- ](?:over|on)[- ]year|\byoy\b|year[- ](?:ago|earlier)
        | {_SINCE}(?:same\s\w+\s(?:of\s)?(?:the\s)?)?{_LAST}(?:fiscal\s)?year | 前年)
    | (?P<quarter>sequential|quarter[- ](?:over|on)[- ]quarter|\bqoq\b|{_SINCE}{_LAST}quarter
        | 前の?四半期)
    | (?P<month>month[- ](?:over|on)[- ]month|{_SINCE}{_LAST}month | 前月)""",
    re.VERBOSE | re.IGNORECASE,
)
"""The ways to say how long before the period is that a change is measured from."""
YEAR_BEFORE = re.compile(
    rf"(?i) (?:in |for )?(?:the |a )?(?:year[- ](?:ago|earlier|before)|{_LAST}(?:fiscal )?year)\b"
)
"""Right after an amount, this dates it."""
FORECAST = re.compile(
    r"(?i)\b(?:guid(?:ance|ed)|forecast|outlook|project(?:ed|ion)|expect|budget)"
    "|予想|予測|見込|見通|計画"
)
"""These say that a figure is yet to come."""
RANGE = re.compile(r"(?i)between # and #|# ?[-–~〜～] ?#|#\w?(?:から|[~〜～])#(?!\w?[にへ])")
"""The words around two amounts, here each "#", that make them the ends of a range."""
