"""The company, the form and the period that a filing states."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple

_COVER_CHARACTERS = 6_000
_FORM = re.compile(
    r"(?im)^\s*form\s+(\d{1,2}-[A-Z]{1,3}\d?(?:/A)?|[SF]-\d{1,2}(?:/A)?)\s*$|【提出書類】[ |]*(\S+)"
)
_COMPANY = re.compile(
    r"(?i)^[^\S\n]*+(\w[^\n]{1,100}?)[\s_=-]*\(exact name of (?:the )?registrant"
    r"|【会社名】[ |]*([^\n|【]+)",
    re.MULTILINE,
)
_PERIOD = re.compile(
    r"(?i)(?:(?:period|year|quarter)\s+ended|date of earliest event reported\))[:\s|]*"
    r"([a-z]{3,9}\.?\s+\d\d?\s*,?\s*\d{4})|【(?:事業年度|[四中]\w*期間)】[^【]*?至\s*([^)]+)"
)
_ERAS = {"": 0, "昭和": 1925, "平成": 1988, "令和": 2018}
# The names of the same facts in the SEC's and in EDINET's taxonomy, and in EDGAR's header.
_STATED = {
    "company": ("EntityRegistrantName", "FilerNameInJapaneseDEI", "COMPANY CONFORMED NAME"),
    "form": ("DocumentType", "DocumentTitleCoverPage", "CONFORMED SUBMISSION TYPE"),
    "period": ("DocumentPeriodEndDate", "CurrentPeriodEndDateDEI", "CONFORMED PERIOD OF REPORT"),
}
STATED_NAMES = frozenset(name for names in _STATED.values() for name in names)


class Cover(NamedTuple):
    company: str | None = None
    form: str | None = None
    period: date | None = None


def find_cover(text: str, stated: Mapping[str, str]) -> Cover:
    """From the facts that a file states by name, or else from the wording of its cover page."""
    page = unicodedata.normalize("NFKC", text[:_COVER_CHARACTERS])
    found = []
    for names, pattern in zip(_STATED.values(), (_COMPANY, _FORM, _PERIOD), strict=True):
        value = next((stated[name] for name in names if stated.get(name)), "")
        if not value and (printed := pattern.search(page)):
            value = printed[1] or printed[2]
        found.append(" ".join(unicodedata.normalize("NFKC", value).split()))
    company, form, period = found
    return Cover(company or None, form.upper() or None, stated_date(period) if form else None)


def stated_date(text: str) -> date | None:
    """A date as filings state one: 2025-06-28, 20250628, June 28, 2025 or 平成30年3月31日."""
    try:
        if japanese := re.search(r"(昭和|平成|令和|)\s*(\d+|元)\s*年\s*(\d+)\s*月\s*(\d+)", text):
            era, year, month, day = japanese.groups()
            return date(_ERAS[era] + int(year.replace("元", "1")), int(month), int(day))
        if english := re.fullmatch(r"([A-Za-z]{3})[A-Za-z.]* (\d+)[ ,]+(\d{4})", text):
            return datetime.strptime(" ".join(english.groups()), "%b %d %Y").date()
        return date.fromisoformat(text.strip()[:10])
    except (ValueError, OverflowError):
        return None
