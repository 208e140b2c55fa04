"""Changes of no substance: a period rolled forward, new numbering, and page furniture."""

import re
from collections import Counter
from collections.abc import Sequence

from phrasemover.results.diff import Routine
from phrasemover.text.rewrites.revision import Revision
from phrasemover.text.rewrites.tokens import Token

_PAGE_LINE = re.compile(
    r"(?i)(?:page \d{1,4}(?: of \d{1,4})?|[-–—] ?\d{1,4} ?[-–—]"
    r"|[^.。]*\b(?:form|report|Q[1-4]|\d{4})\b.{0,40}\| ?(?:page )?\d{1,3})"
)
_REPORTED = re.compile(
    r"(?i)\b(?:as of|as at|at|ended|ending|end of|during|fiscal|year|quarter|period|half|since|met"
    r"|dated?|compared|months?)\b[^.;]{0,30}$"
)
_REPORTED_AFTER = re.compile(
    r"\s?(?:現在|末|時点|期|提出|[)）]|(?i:form|annual|quarterly|meeting)\b)"
)
_DEADLINE = re.compile(
    r"""\b(?:by|until|till|before|no\slater\sthan|deadline|due|ends|begins
        |(?:matur|expir|terminat)\w+)
        (?:\s(?:on|in|at|of|the|end|fiscal|year|date|is|early|late|mid))*[\s-]$
    | \b(?:will|shall|to|be)\s(?:\w+\s)?
        (?:complet|clos|open|launch|begin|start|commenc|deliver|finish|end|occur|resum|repa
        |become|achiev|reach)\w*\b[^.;,]{0,50}$
    | \b(?:will|shall|may|expect|extend|available|effective|valid)\w*\b[^.;,]{0,60}\sthrough\s$""",
    re.VERBOSE | re.IGNORECASE,
)
_DEADLINE_AFTER = re.compile(r"まで|を?(?:期限|満期|目途|めど)|[^。、]{0,15}(?:予定|見込み)")
_RANGE_START = re.compile(r"(?i)(?:\d{4}年[^。、]{0,8}から|from [^.;]{4,24} through )$")
_LONGEST_ROLL = 380
"""In days: a year, with room for fiscal years of 53 weeks."""


def is_page_line(text: str) -> bool:
    """Whether a line is a page number or running foot, even if it occurs only once."""
    return len(text) < 120 and bool(_PAGE_LINE.fullmatch(text))


def settle(revisions: Sequence[Revision], tabular: Sequence[bool]) -> None:
    """Record in each revision which of its substitutions are routine.

    A date is rolled forward if it moved by a year, if it names a reporting period, or if other
    sentences changed it in the same way. A deadline that moved is news whatever the evidence.
    """
    uses = Counter(
        values for r in revisions for values in {(a.value, b.value) for a, b in r.substitutions}
    )
    for revision, in_table in zip(revisions, tabular, strict=True):
        for old, new in revision.substitutions:
            if old.kind == "reference":
                revision.settled[old, new] = "numbering"
            elif old.kind in ("date", "period") and not _is_deadline(revision.new.text, new):
                common = uses[old.value, new.value] > 1
                if common or _is_roll(old, new, revision.new.text, in_table):
                    revision.settled[old, new] = "period"


def _is_deadline(text: str, date: Token) -> bool:
    before = text[max(0, date.start - 90) : date.start]
    if _RANGE_START.search(before) or before.endswith(("ended ", "as of ", "As of ")):
        return False
    return bool(_DEADLINE.search(before) or _DEADLINE_AFTER.match(text, date.end))


def _is_roll(old: Token, new: Token, text: str, in_table: bool) -> bool:
    if old.kind == "period":
        return True
    days = _days_between(old, new)
    if days is None or not 0 < days <= _LONGEST_ROLL:
        return False
    before = text[max(0, new.start - 50) : new.start]
    reported = _REPORTED.search(before) or _REPORTED_AFTER.match(text, new.end)
    return days > 355 or in_table or bool(reported)


def _days_between(old: Token, new: Token) -> int | None:
    """Roughly. A month with no year is taken as the next one of that name."""
    a, b = (token.quantity.value if token.quantity else None for token in (old, new))
    if not (isinstance(a, tuple) and isinstance(b, tuple)) or bool(a[0]) != bool(b[0]):
        return None
    sizes = zip(a, b, (365.0, 30.4, 1.0), strict=True)
    days = round(sum(size * (y - x) for x, y, size in sizes if x and y))
    return days if a[0] else days % 365


def routine_cause(revision: Revision) -> Routine | None:
    """Why a revision is routine, if nothing but periods, numbering and punctuation changed."""
    rewritten = [token for side in revision.rewritten for token in side]
    if len(revision.settled) < len(revision.substitutions):
        return None
    if any(token.kind != "reference" for token in rewritten):
        return None
    if revision.is_rolled:
        return "period"
    if revision.settled or rewritten:
        return "numbering"
    written = (
        [statement.text[token.start : token.end].casefold() for token in tokens]
        for statement, tokens in zip((revision.old, revision.new), revision.tokens, strict=True)
    )
    return "punctuation" if next(written) == next(written) else None
