"""The marks by which an answer cites its sources, which are no part of what it states."""

import re

from phrasemover.text.references import REPORTING, SOURCE_NAMES
from phrasemover.text.tokens import tokenize

_NUMBERS = r"\d{1,3}(?:(?:,|,?\ and|[-–、])\ ?\d{1,3})*(?!\d)"
_SOURCE = rf"(?:{SOURCE_NAMES})s?[\ :_]*{_NUMBERS}"
_SOURCES = rf"{_SOURCE}(?:(?:[,;]|\ and)\ {_SOURCE})*"
_CITATION = re.compile(
    rf"""\s*(?P<bare>(?:\[{_NUMBERS}\]\ ?)*\[{_NUMBERS}\])
    | \s*(?: \[\^\w+\] | 【[\d:]+(?:†[^】]*)?】 | [\[(（【](?:see\ )?{_SOURCES}[\])）】] )
    | (?: (?:according\ to|based\ on|as\ \w+ed\ in)\ {_SOURCES},
        | ^{_SOURCES}(?:\ also)?\ (?:{REPORTING})\ that
        | ^{_SOURCES}によ(?:ると|れば)、? )\s*
    | \s*\(\[[^]]*\]\(http[^)]*\)\) | (?<=\])\(http[^)]*\)""",
    re.VERBOSE | re.IGNORECASE,
)


def without_citations(text: str) -> str:
    """The sentence without marks such as "[2]", whose numbers are no figures.

    A number in square brackets stays where the sentence needs it, as in "within [30] days".
    """

    def kept(citation: re.Match[str]) -> str:
        if not citation["bare"] or not (before := tokenize(text[: citation.start()])):
            return ""
        last, after = before[-1], tokenize(text[citation.end() :])
        is_needed = last.text.isascii() and last.role in ("preposition", "article", "auxiliary")
        is_needed |= last.text in "$€£¥" or any(
            token.kind == "content" or token.text == "%" for token in after[:1]
        )
        return citation[0] if is_needed else ""

    claim = _CITATION.sub(kept, text).strip()
    return claim if any(map(str.isalnum, claim)) else text
