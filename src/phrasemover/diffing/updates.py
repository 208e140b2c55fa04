"""Whether the new document only updates the old one, so that what it leaves out still stands."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from phrasemover.diffing.figures import find_figures
from phrasemover.diffing.periods import find_periods
from phrasemover.diffing.version import Partners, Version, letters, single
from phrasemover.diffing.vocabulary import NO_CHANGES, PART_OF_YEAR
from phrasemover.readers.sections import without_item

_ANNUAL = re.compile(r"(?i)10-K\w*|[24]0-F|有価証券報告書")
_INTERIM = re.compile(r"(?i)10-Q|[68]-K|半期報告書|臨時報告書")
_AMENDED = re.compile(r"(?i)/A$|^訂正")
_EARLIER_REPORT = re.compile(
    r"(?i)10-K|20-F|annual (?:and quarterly )?reports?|previously (?:disclosed|reported|described)"
    r"|有価証券報告書"
)
_EARLIER_UPDATE = re.compile(r"(?i)quarterly reports|10-Q for the|半期報告書に")
_AMENDMENT = re.compile(
    r"(?i)\bexcept as (?:\w+ ){0,3}(?:amended|modified)\b[^.]{0,200}\b(?:remains?|continues?)\b"
    r"|原契約[^。]{0,60}(?:効力を(?:有する|維持)|とおりと)"
)
_QUOTED = 160


class Update(NamedTuple):
    reason: str
    """A sentence for the user."""
    titles: frozenset[str] | None = None
    """The letters of the headings under which it holds, or None if it holds everywhere."""

    def covers(self, section: Sequence[str]) -> bool:
        return self.titles is None or not self.titles.isdisjoint(map(_title, section))


def is_interim(old: Version, new: Version) -> bool:
    """Whether the forms are those of an annual report and of a report on part of a year."""
    return bool(
        _ANNUAL.search(old.document.form or "") and _INTERIM.search(new.document.form or "")
    )


def sets_part_against_year(old: Version, new: Version, match: Partners) -> bool:
    """Whether the figures of a quarter or a half would be compared with those of a whole year."""
    texts = old.body(match.old), new.body(match.new)
    parts = [
        (any(m.kind == "span" for m in find_periods(t)), bool(PART_OF_YEAR.search(t)))
        for t in texts
    ]
    if parts[0] >= parts[1]:
        return False
    is_prose = new.roles[match.new[0]] == "prose"
    return is_prose and all(any(find_figures(text)) for text in texts)


def find_update(
    old: Version, new: Version, scope: Sequence[int], asked: bool | None
) -> Update | None:
    """Tell it from the forms, or from what the new version says in the sentences of `scope`."""
    if asked is not None:
        return Update("the new document is read as an update, as asked") if asked else None
    before, after = old.document.form or "", new.document.form or ""
    if is_interim(old, new):
        return Update(f"a {after} updates a {before}, and does not replace it")
    if _AMENDED.search(after) and not _AMENDED.search(before):
        return Update(f"a {after} restates only the parts that it amends")
    if _ANNUAL.search(after):
        return None
    # Two updates of one report replace each other, unless the later one builds on the earlier.
    updated_before = {_innermost(old, place) for place in range(len(old)) if _updates(old, place)}
    sentences: dict[str, str] = {}
    for place in scope:
        line, title = new.line(single(place)), _innermost(new, place)
        if _AMENDMENT.search(line) and not _AMENDMENT.search(old.document.text):
            return Update(_saying(line))
        builds_on_it = _EARLIER_UPDATE.search(new.blocks[place].text)
        if _updates(new, place) and (title not in updated_before or builds_on_it):
            sentences.setdefault(title, line)
    if not sentences:
        return None
    return Update(
        _saying(next(iter(sentences.values()))), None if "" in sentences else frozenset(sentences)
    )


def _updates(version: Version, place: int) -> bool:
    """Whether a sentence says that nothing changed, in a paragraph that names an earlier report."""
    found = NO_CHANGES.search(version.line(single(place)))
    return bool(found and _EARLIER_REPORT.search(version.blocks[place].text))


def _innermost(version: Version, place: int) -> str:
    return _title("".join(version.blocks[place].section[-1:]))


def _title(heading: str) -> str:
    """The letters of a heading without "Item 7A.", which another form numbers differently."""
    return letters(without_item(heading))


def _saying(sentence: str) -> str:
    shown = sentence if len(sentence) <= _QUOTED else sentence[: _QUOTED - 1] + "…"
    return f"the new document updates the old one where it says so: “{shown}”"
