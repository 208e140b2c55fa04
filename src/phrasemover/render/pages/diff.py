"""The page for a diff of documents."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from phrasemover.diffing.version import enclosing
from phrasemover.render.pages.changes import MODULES, ChangesView
from phrasemover.render.pages.templating import render
from phrasemover.render.reasons import RELATIONS
from phrasemover.render.translation import translate
from phrasemover.results.diff import Change, Diff, Section

_OUTLINE_LINES = 30  # deeper headings are shown only while the outline stays this short
_LEAST_SENTENCES = 10  # a shorter section with no change, such as a cover line, is left out


class OutlineLine(NamedTuple):
    section: Section
    depth: int
    width: float
    """Its amount of change, in percent of the largest."""


def diff_page(diff: Diff, old_name: str, new_name: str) -> str:
    if (old_name, new_name) == ("Old", "New"):  # No names were given.
        old_name, new_name = translate(diff.lang, old_name), translate(diff.lang, new_name)
    outline = list(_outline(diff))
    paths = {line.section.path: place for place, line in enumerate(outline)}
    relations = {change.relation for change in diff.in_order if change.is_substantive}

    def within(change: Change) -> str:
        """The lines of the outline that a change stands under, for the filter by section."""
        prefixes = enclosing(change.section) or [()]
        return " ".join(str(paths[path]) for path in prefixes if path in paths)

    values = {
        "diff": diff,
        "view": ChangesView(diff),
        "lang": diff.lang,
        "old_name": old_name,
        "new_name": new_name,
        "within": within,
        "outline": outline,
        "found": Counter(finding.lead.kind for finding in diff.findings),
        "relations": [name for name in RELATIONS if name in relations],
    }
    return render("diff.html", MODULES | values)


def _outline(diff: Diff) -> Iterator[OutlineLine]:
    """The top headings, and under them the sections that changed most, while there is room."""
    sections = diff.outline
    if not any(section.path for section in sections):
        return
    # A heading that encloses all the others, such as a title, would only indent them.
    top = 1
    deepest = max(len(section.path) for section in sections)
    while top < deepest and sum(len(section.path) == top for section in sections) == 1:
        top += 1
    outer = [s for s in sections if len(s.path) in (0, top)]
    shown = {s.path for s in outer if s.changes or s.sentences >= _LEAST_SENTENCES}
    deeper = [s for s in sections if len(s.path) > top and s.changes]
    for section in sorted(
        deeper, key=lambda s: (min(len(s.path), top + 3), -s.amount, len(s.path))
    ):
        if len(shown) < _OUTLINE_LINES and section.path[:-1] in shown:
            shown.add(section.path)
    largest = max((s.amount for s in sections if s.path in shown), default=0.0) or 1.0
    for section in sections:
        if section.path in shown:
            yield OutlineLine(
                section, max(len(section.path) - top, 0), 100 * section.amount / largest
            )
