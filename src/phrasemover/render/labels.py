"""The words in which the terminal and the pages describe a diff."""

from collections.abc import Sequence
from itertools import groupby

from phrasemover.readers.sentences import unwrap
from phrasemover.render.excerpts import clipped
from phrasemover.render.translation import translate
from phrasemover.results.diff import Change, Finding, Passage

ROUTINE_CAUSES = {
    "period": "period rolled forward",
    "numbering": "renumbering",
    "furniture": "page furniture",
    "punctuation": "punctuation",
    "update": "not repeated by the update",
    "ignored": "ignored as asked",
}
_HEADING_CHARACTERS = 70


def short_heading(heading: str) -> str:
    return clipped(unwrap(heading)[0], _HEADING_CHARACTERS)


def location(change: Change, section: Sequence[str] | None = None, lang: str = "en") -> str:
    """The two innermost headings above a change, its clause number and its page."""
    path = change.section if section is None else section
    page = translate(lang, "p. {}" if change.new_place else "old p. {}", change.page)
    headings = " › ".join(map(short_heading, path[-2:]))
    clause = change.place.clause
    clause = None if clause and clause in headings else clause
    return ", ".join(filter(None, [headings, clause, page if change.page else None]))


def citation(place: Passage) -> str:
    """The shortest way to point at a place: its clause number, else its heading, else its page."""
    heading = short_heading(place.section[-1]) if place.section else ""
    return place.clause or heading or (f"p. {place.page}" if place.page else "")


def paragraphs(finding: Finding, lang: str) -> list[tuple[str, bool]]:
    """The text of what was added or removed, by paragraph, each with whether it is a heading."""
    found, space = [], "" if lang == "ja" else " "
    for _, run in groupby(finding.changes, lambda change: change.place.paragraph):
        changes = list(run)
        sentences = (unwrap(change.new or change.old or "")[0] for change in changes)
        found.append((space.join(sentences), changes[0].place.block == "heading"))
    return found
