"""The words in which the terminal and the pages describe a diff."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from phrasemover.readers.sentences import unwrap
from phrasemover.results.diff import Change, Diff, Finding, Passage

ROUTINE_CAUSES = {
    "period": "period rolled forward",
    "numbering": "renumbering",
    "furniture": "page furniture",
    "punctuation": "punctuation",
    "update": "not repeated by the update",
    "ignored": "ignored as asked",
}
_HEADING_CHARACTERS = 70
_HEAD_ROWS = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def short_heading(heading: str) -> str:
    line = unwrap(heading)[0]
    return line if len(line) <= _HEADING_CHARACTERS else line[: _HEADING_CHARACTERS - 1] + "…"


def location(change: Change, section: Sequence[str] | None = None) -> str:
    """The two innermost headings above a change, its clause number and its page."""
    path = change.section if section is None else section
    page = f"{'p.' if change.new_place else 'old p.'} {change.page}" if change.page else ""
    headings = " › ".join(map(short_heading, path[-2:]))
    clause = change.place.clause
    return ", ".join(filter(None, [headings, clause and clause not in headings and clause, page]))


def citation(place: Passage) -> str:
    """The shortest way to point at a place: its clause number, else its heading, else its page."""
    heading = short_heading(place.section[-1]) if place.section else ""
    return place.clause or heading or (f"p. {place.page}" if place.page else "")


def finding_labels(finding: Finding) -> list[str]:
    """Its kind first, as in "added", "whole section of 4 sentences"."""
    if not finding.whole or len(finding.changes) == 1:
        return finding.lead.labels
    sentences = sum(change.place.block != "heading" for change in finding.changes)
    return [finding.lead.kind, f"whole {finding.whole} of {counted(sentences, 'sentence')}"]


def routine_summary(diff: Diff) -> str:
    causes = diff.routine_counts.items()
    return ", ".join(f"{ROUTINE_CAUSES.get(cause, cause)} ({count:,})" for cause, count in causes)


def paragraphs(finding: Finding, lang: str) -> list[tuple[str, bool]]:
    """The text of what was added or removed, by paragraph, each with whether it is a heading."""
    found = []
    for _, run in groupby(finding.changes, lambda change: change.place.paragraph):
        changes = list(run)
        sentences = (unwrap(change.new or change.old or "")[0] for change in changes)
        found.append((" "[: lang != "ja"].join(sentences), changes[0].place.block == "heading"))
    return found


def tables(diff: Diff) -> list[list[Change]]:
    """The table rows that changed, grouped by their section."""
    return [list(rows) for _, rows in groupby(diff.table_changes, lambda change: change.section)]


def column_heads(diff: Diff) -> dict[int, list[Change]]:
    """The rows that name a table's columns, by the id of the first of its rows that changed."""
    changed = set(map(id, diff.table_changes))
    heads = {}
    for _, run in groupby(diff.in_order, lambda change: (bool(change.figures), change.section)):
        rows = list(run)
        leading = list(takewhile(_names_columns, rows[:_HEAD_ROWS]))
        if first := next((row for row in rows[len(leading) :] if id(row) in changed), None):
            heads[id(first)] = [row for row in leading if id(row) not in changed]
    return heads


def _names_columns(row: Change) -> bool:
    cells = row.figures.new if row.figures else ()
    return bool(cells) and (row.routine == "period" or not any(map(str.isdigit, "".join(cells))))
